#include "support/play.h"

#include <math.h>

TEST(sine_and_cosine_are_as_close_as_promised) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        float angle = ((float)roll(&seed, 2000001) / 1000000 - 1) * (i % 2 ? 7.0f : 100000.0f);
        assert_true(fabs(td_sin(angle) - sin((double)angle)) < 2e-7);
        assert_true(fabs(td_cos(angle) - cos((double)angle)) < 2e-7);
    }
    assert_true(td_sin(0) == 0 && td_cos(0) == 1);
}

TEST(arctangent_is_right_in_every_quadrant) {
    for (int y = -20; y <= 20; y++) {
        for (int x = -20; x <= 20; x++) {
            assert_true(fabs(td_atan2((float)y, (float)x) - atan2(y, x)) < 3e-7);
        }
    }
}

static void assert_within_a_bit(float got, double exact) {
    assert_true(got == (float)exact || got == nextafterf((float)exact, got));
}

TEST(powers_and_logarithms_are_right_to_the_last_bit) {
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        float x = (float)roll(&seed, 2000001) / 1000000 - 1;
        float positive = ldexpf(1.5f + x / 2, (int)roll(&seed, 240) - 120);
        assert_within_a_bit(td_exp(110 * x), exp((double)(110 * x)));
        assert_within_a_bit(td_log(positive), log((double)positive));
        assert_within_a_bit(td_log(1 + x / 64), log((double)(1 + x / 64)));
        assert_within_a_bit(td_pow(positive, x), pow((double)positive, (double)x));
        assert_within_a_bit(td_tan(1.5f * x), tan((double)(1.5f * x)));
        assert_true(fabs(td_asin(x) - asin((double)x)) < 3e-7 && fabs(td_acos(x) - acos((double)x)) < 3e-7);
    }
}

TEST(powers_are_exact_where_they_can_be_and_never_nan) {
    assert_true(td_pow(2, 10) == 1024 && td_pow(-3, 3) == -27 && td_pow(-3, 2) == 9 && td_pow(10, 3) == 1000);
    assert_true(td_pow(0, 0) == 1 && td_pow(0, 2) == 0 && td_pow(1, INFINITY) == 1 && isinf(td_pow(0, -1)));
    assert_true(td_pow(-8, 0.5f) == 0 && td_log(-1) == 0 && td_log(NAN) == 0 && td_exp(NAN) == 0);
    assert_true(td_exp(0) == 1 && td_log(1) == 0 && td_exp(-INFINITY) == 0 && td_log(0) == -INFINITY);
    assert_true(td_acos(1.001f) == 0 && td_asin(-2) == td_asin(-1));
}

typedef struct ranked {
    uint32_t rank, arrival;
} ranked;

static int by_rank(const void *a, const void *b) {
    return (int)((const ranked *)a)->rank - (int)((const ranked *)b)->rank;
}

TEST(a_sort_keeps_equal_items_in_their_order) {
    uint64_t seed = 3;
    for (uint32_t count = 0; count <= 200; count++) {
        ranked items[200];
        for (uint32_t i = 0; i < count; i++) {
            items[i] = (ranked){(uint32_t)roll(&seed, 1 + count % 23), i};
        }
        td_sort(items, count, sizeof *items, by_rank);
        for (uint32_t i = 1; i < count; i++) {
            assert_true(items[i - 1].rank * 200 + items[i - 1].arrival <
                        items[i].rank * 200 + items[i].arrival);
        }
    }
}

TEST(a_quarter_turn_of_yaw_faces_left) {
    td_quat turn = td_quat_from_yaw(TD_PI / 2);
    assert_near(td_quat_rotate(turn, td_v3(0, 0, -1)), td_v3(-1, 0, 0));
    assert_float_equal(td_quat_yaw(turn), TD_PI / 2, 1e-6);
    assert_float_equal(td_quat_yaw(td_quat_mul(turn, td_quat_from_axis(td_v3(0, 5, 0), 0.25f))),
                       TD_PI / 2 + 0.25f, 1e-6);
}

TEST(a_blend_takes_the_shorter_way_round) {
    td_quat halfway = td_quat_lerp(td_quat_from_yaw(3), td_quat_from_yaw(-3), 0.5f);
    assert_near(td_quat_rotate(halfway, td_v3(0, 0, -1)), td_v3(0, 0, 1));
}

TEST(seeing_a_transform_from_a_frame_undoes_composing_it) {
    td_transform frame = {{1, 2, 3}, td_quat_from_axis(td_v3(1, 2, -1), 1)};
    td_transform inner = {{-4, 0, 2}, td_quat_from_yaw(2)};
    td_transform back = td_transform_within(frame, td_transform_compose(frame, inner));
    assert_near(back.position, inner.position);
    assert_float_equal(td_quat_yaw(back.rotation), 2, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_are_as_close_as_promised),
        cmocka_unit_test(arctangent_is_right_in_every_quadrant),
        cmocka_unit_test(powers_and_logarithms_are_right_to_the_last_bit),
        cmocka_unit_test(powers_are_exact_where_they_can_be_and_never_nan),
        cmocka_unit_test(a_sort_keeps_equal_items_in_their_order),
        cmocka_unit_test(a_quarter_turn_of_yaw_faces_left),
        cmocka_unit_test(a_blend_takes_the_shorter_way_round),
        cmocka_unit_test(seeing_a_transform_from_a_frame_undoes_composing_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
