// Characters that the room moves from their inputs, and that their clients predict.
#include "prediction/range.h"

#include "net/rollback.h"

#include <math.h>

TEST(a_player_moves_at_once_and_ends_where_they_would_alone) {
    td_vec3 ends[2];
    for (int is_alone = 0; is_alone <= 1; is_alone++) {
        START(.line = {.latency_ms = 200}, .is_alone = is_alone);
        run(10);
        TD_HOLD(the.rig, 1, td_input, .moveZ = -1, .moveX = 0.3f);
        run(8);
        assert_true(where(the.screen, the.body).z < -0.3f);
        assert_true(is_alone || where(the.room, the.body).z == 0);
        TD_TAP(the.rig, 1, td_input, .jump = true);
        run(50);
        td_rig_release(the.rig, 1);
        run(60);
        ends[is_alone] = where(the.room, the.body);
        assert_at_one_place(the.body);
        assert_int_equal(stats().corrections, 0);
    }
    assert_memory_equal(&ends[0], &ends[1], sizeof *ends);
    assert_int_equal(TD_GET(the.room, the.body, td_authority).mode, TD_AUTHORITY_SERVER);
}

// Nothing here is where the stream's rounding would leave it.
static void rubble(td_scene *s) {
    uint64_t seed = 7;
    for (int i = 0; i < 40; i++) {
        td_vec3 place = {0.013f * (float)roll(&seed, 1000) - 6.5f, 0.07f,
                         0.013f * (float)roll(&seed, 1000) - 6.5f};
        td_quat tilt =
            td_quat_from_axis(td_v3_normalize(td_v3(0.3f, 1, 0.1f * (float)(i % 5))), 0.37f * (float)i);
        if (td_v3_length(place) > 2) {
            TD_ENTITY(s, .position = place, .rotation = tilt,
                      .collider = TD_COLLIDER(.shape = i % 4, .kind = i % 7 ? TD_FIXED : TD_KINEMATIC,
                                              .size = {1.3f, 1.3f + 0.4f * (float)(i % 3), 1.7f})) {
            }
        }
    }
}

// Changes the input at random, and keeps to the middle.
static void wander(uint32_t player, uint64_t *seed) {
    td_vec3 from = where(td_rig_screen(the.rig, player), td_rig_body(the.rig, player));
    float yaw = td_v3_length(from) > 6 ? td_atan2(from.x, from.z) : 0.01f * (float)roll(seed, 628) - 3.14f;
    TD_HOLD(the.rig, player, td_input, .moveZ = -1, .yaw = yaw, .jump = roll(seed, 4) == 0);
}

TEST(a_steady_line_needs_no_rollback_among_slanted_solids) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        START(.scene = rubble, .line = STEADY, .has_two = true);
        uint64_t replayed = stats().replayed_steps, random = seed;
        int touches = 0;
        for (int turn = 0; turn < 30; turn++) {
            wander(1, &random);
            wander(2, &random);
            run(25);
            td_sensors sensors = TD_GET(the.room, the.body, td_sensors);
            touches += sensors.wallAhead || (sensors.ground && where(the.room, the.body).y > 0.1f);
        }
        assert_true(touches > 3);
        assert_int_equal(stats().corrections + td_rig_stats(the.rig, 2)->corrections, 0);
        assert_int_equal(stats().replayed_steps, replayed);
    }
}

static void lifts(td_scene *s) {
    TD_ENTITY(s, .key = "lift", .rotation = td_quat_from_yaw(0.3f),
              .collider = TD_COLLIDER(.size = {9, 0.4f, 9})) {
        TD_USE(s, td_track_mover, .speed = 1.3f,
               .points = TD_ITEMS(td_vec3, {0.1f, -0.21f, 0}, {1.3f, 3.1f, -2.2f}), .loop = false);
    }
    TD_ENTITY(s, .key = "raft", .position = {30.3f, 1.1f, 0.7f},
              .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {9, 0.4f, 9})) {
        TD_USE(s, td_bob, .height = 0.6f);
    }
}

static void fidget(int turns) {
    for (int turn = 0; turn < turns; turn++) {
        TD_HOLD(the.rig, 1, td_input, .moveX = turn % 2 ? 1 : -1, .jump = turn % 5 == 0);
        run(17);
        td_rig_release(the.rig, 1);
        run(13);
    }
}

TEST(riding_walking_and_jumping_on_lifts_needs_no_correction) {
    START(.scene = lifts, .line = STEADY);
    fidget(15);
    assert_true(where(the.room, the.body).y > 0.5f);
    assert_int_equal(stats().corrections, 0);

    td_teleport_character(td_rig_referee(the.rig), the.body, (td_transform){{30, 2, 0}, td_quat_identity()});
    fidget(12);
    assert_true(where(the.room, the.body).y > 0.5f);
    assert_int_equal(stats().corrections, 1);
}

TEST(a_lift_that_is_stopped_ends_where_the_room_has_it) {
    START(.scene = lifts, .line = STEADY);
    run(47);
    TD_REMOVE(the.room, at("lift"), td_track_mover);
    TD_REMOVE(the.room, at("raft"), td_bob);
    run(60);
    assert_true(td_v3_distance(drawn(at("lift")), where(the.room, at("lift"))) < 0.002f);
    assert_true(td_v3_distance(drawn(at("raft")), where(the.room, at("raft"))) < 0.002f);
    assert_true(td_v3_distance(drawn(the.body), where(the.room, the.body)) < 0.002f);
}

TEST(a_push_is_one_correction_that_the_picture_takes_gradually) {
    START(.line = STEADY);
    td_push_character(td_rig_referee(the.rig), the.body, td_v3(10, 0, 0));
    run_until(stats().corrections, 30);
    assert_true(where(the.screen, the.body).x > 0.8f);
    assert_true(drawn(the.body).x < 0.001f);
    for (int tick = 0; tick < 60; tick++) {
        float before = drawn(the.body).x;
        run(1);
        assert_in_range(lroundf(100 * (drawn(the.body).x - before)), 0, 20);
    }
    assert_false(TD_HAS(the.screen, the.body, td_pose));
    assert_at_one_place(the.body);
    assert_int_equal(stats().corrections, 1);
}

TEST(a_teleport_is_not_blended) {
    START(.line = STEADY);
    td_teleport(td_rig_referee(the.rig), the.body, (td_transform){{1, 0, 0}, td_quat_identity()});
    run_until(stats().corrections, 30);
    assert_true(drawn(the.body).x == 1);
}

TEST(what_a_client_writes_to_its_character_moves_nothing) {
    START(.line = STEADY);
    TD_SET(the.screen, the.body, td_transform, .position = {50, 0, 0});
    run(60);
    assert_true(where(the.room, the.body).x == 0);
    assert_at_one_place(the.body);
}

TEST(standing_still_costs_a_heartbeat) {
    START(.scene = rubble, .line = STEADY);
    run(60);
    uint64_t before = stats().bytes_in;
    run(300);
    assert_in_range((stats().bytes_in - before) / 5, 1, 399);
}

static void rubble_and_lifts(td_scene *s) {
    rubble(s);
    lifts(s);
}

TEST(client_and_room_agree_after_any_trouble) {
    uint64_t corrections = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        START(.scene = seed % 2 ? rubble : rubble_and_lifts, .line = ROUGH, .seed = seed);
        uint64_t random = seed;
        for (int turn = 0; turn < 20; turn++) {
            wander(1, &random);
            if (roll(&random, 5) == 0) {
                td_rig_stall(the.rig, 1, roll(&random, 100));
            } else if (roll(&random, 5) == 0) {
                td_rig_set_line(the.rig, 1,
                                (td_line){roll(&random, 300), roll(&random, 100), roll(&random, 50), 10});
            }
            run(1 + roll(&random, 30));
        }
        td_rig_set_line(the.rig, 1, STEADY);
        td_rig_release(the.rig, 1);
        run(180);
        td_teleport(td_rig_referee(the.rig), the.body, (td_transform){{-50, 1, 0}, td_quat_identity()});
        run(60);
        corrections += stats().corrections;
        uint64_t before = stats().corrections;
        fidget(2);
        run(60);
        if (stats().corrections != before ||
            td_v3_distance(drawn(the.body), where(the.room, the.body)) != 0) {
            fail_msg("seed %d does not settle", (int)seed);
        }
    }
    assert_true(corrections > 12);
}

TEST(a_line_that_is_longer_than_a_rollback_still_ends_in_agreement) {
    START(.line = {.latency_ms = 1200});
    assert_true(stats().lead > TDI_REMEMBERED_STEPS / 2);
    td_vec3 start = where(the.room, the.body);
    TD_HOLD(the.rig, 1, td_input, .moveZ = -1);
    run(60);
    td_rig_release(the.rig, 1);
    run(6 * TDI_REMEMBERED_STEPS);
    assert_true(where(the.room, the.body).z < start.z - 2);
    assert_at_one_place(the.body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_player_moves_at_once_and_ends_where_they_would_alone),
        CASE(a_steady_line_needs_no_rollback_among_slanted_solids),
        CASE(riding_walking_and_jumping_on_lifts_needs_no_correction),
        CASE(a_lift_that_is_stopped_ends_where_the_room_has_it),
        CASE(a_push_is_one_correction_that_the_picture_takes_gradually),
        CASE(a_teleport_is_not_blended),
        CASE(what_a_client_writes_to_its_character_moves_nothing),
        CASE(standing_still_costs_a_heartbeat),
        CASE(client_and_room_agree_after_any_trouble),
        CASE(a_line_that_is_longer_than_a_rollback_still_ends_in_agreement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
