#include "physics/course.h"

// A ramp whose surface leaves the ground at z = -2 and rises toward -z.
static void add_ramp(course *c, float angle) {
    td_vec3 along = {0, sinf(angle), -cosf(angle)};
    td_vec3 normal = {0, cosf(angle), sinf(angle)};
    td_vec3 centre = td_v3_add(td_v3(0, 0, -2), td_v3_sub(td_v3_scale(along, 15), td_v3_scale(normal, 0.5F)));
    add_turned_box(c, centre, td_v3(40, 1, 40), turn(td_v3(1, 0, 0), angle));
}

// A block whose near face is at z = -2.
static void add_block(course *c, float height) {
    add_box(c, td_v3(0, c->walker.up * height / 2, -22), td_v3(80, height, 40));
}

static void speed_and_height_are_exact_across_a_kilometre_box(void **state) {
    course *c = *state;
    add_box(c, td_v3(0, -0.5F, 0), td_v3(1000, 1, 1000));
    c->walker.feet = td_v3(-300, 0, -300);
    for (int i = 0; i < 12000; i++) {
        run_unhindered(c, 3.5F, 3.5F, 1);
        assert_near(c->walker.feet.y, 0, 1e-6);
    }
}

static void seams_between_level_tiles_cost_nothing(void **state) {
    course *c = *state;
    for (int i = 0; i < 400; i++) {
        add_box(c, td_v3(i % 20, -0.5F, floorf(i / 20.0F)), td_v3(1, 1, 1));
    }
    for (int i = 0; i < 250; i++) {
        run_unhindered(c, 4, 3, 1);
        assert_near(c->walker.feet.y, 0, 1e-6);
    }
}

static void a_two_centimetre_edge_at_a_slant_keeps_speed_and_heading(void **state) {
    course *c = *state;
    add_floor(c);
    add_block(c, 0.02F);
    run_unhindered(c, 4, -3, 90);
    assert_near(c->walker.feet.y, 0.02, 2e-4);
    run_unhindered(c, 4, 3, 90);
    assert_near(c->walker.feet.y, 0, 2e-4);
}

static void a_full_step_is_climbed_and_descended_at_any_speed_and_slant(void **state) {
    course *c = *state;
    add_floor(c);
    add_block(c, 0.6F);
    const td_vec3 velocities[] = {{0, 0, 5}, {0, 0, 0.3F}, {4.9F, 0, 1}, {3, 0, 4}};
    for (size_t i = 0; i < 4; i++) {
        td_vec3 v = velocities[i];
        c->walker.feet = td_v3(0, 0, 0);
        run_unhindered(c, v.x, -v.z, (int)(180 / v.z));
        assert_near(c->walker.feet.y, 0.6, 2e-4);
        run_unhindered(c, v.x, v.z, (int)(180 / v.z));
        assert_near(c->walker.feet.y, 0, 2e-4);
    }
}

static void a_log_is_crossed_if_it_is_no_higher_than_a_step(void **state) {
    course *c = *state;
    add_floor(c);
    for (int i = 1; i <= 7; i++) {
        tdi_body_edit log = fixed_box(c, td_v3(0, 0.05F * i, -2 * i), td_v3(0.1F * i, 10, 0));
        log.def.form.shape = TDI_SHAPE_CYLINDER;
        log.state.rotation = turn(td_v3(0, 0, 1), 90 * DEGREES);
        apply(c, log);
    }
    run_unhindered(c, 0, -5, 156);
    run(c, 0, -5, 60);
    assert_near(c->walker.feet.z, -13.3, 0.01);
}

static void a_higher_step_is_a_wall(void **state) {
    course *c = *state;
    add_floor(c);
    add_block(c, 0.62F);
    run(c, 0, -5, 90);
    assert_near(c->walker.feet.z, -1.65, 1e-3);
    assert_near(c->walker.feet.y, 0, 1e-6);
    assert_true(c->walker.velocity.z == 0);
}

static void stairs_are_run_up_and_down_without_leaving_them(void **state) {
    course *c = *state;
    add_floor(c);
    for (int i = 0; i < 10; i++) {
        add_box(c, td_v3(0, 0.125F + 0.25F * i, -7 - 0.3F * i), td_v3(4, 0.25F, 10));
    }
    run_unhindered(c, 0, -5, 80);
    assert_near(c->walker.feet.y, 2.5, 2e-4);
    run_unhindered(c, 0, 5, 80);
    assert_near(c->walker.feet.y, 0, 2e-4);
}

static void a_wall_of_low_bricks_is_no_stair(void **state) {
    course *c = *state;
    add_floor(c);
    for (int i = 0; i < 5; i++) {
        add_box(c, td_v3(0, 0.2F + 0.4F * i, -2.5F), td_v3(10, 0.4F, 1));
    }
    for (int i = 0; i < 90; i++) {
        assert_true(stride(c, 0, -5).y == 0);
    }
    assert_near(c->walker.feet.z, -1.65, 1e-3);
}

static void a_step_without_headroom_is_not_entered(void **state) {
    course *c = *state;
    add_floor(c);
    add_block(c, 0.5F);
    add_box(c, td_v3(0, 1.51F, 0), td_v3(80, 0.02F, 80));
    run(c, 3, -4, 90);
    assert_near(c->walker.feet.z, -1.65, 1e-3);
    assert_near(c->walker.feet.x, 4.5, 1e-3);
}

static void a_slope_of_50_degrees_is_run_up_and_down_and_stood_on(void **state) {
    course *c = *state;
    add_floor(c);
    add_ramp(c, 50 * DEGREES);
    run_unhindered(c, 0, -5, 84);
    assert_near(c->walker.feet.y, 5 * tanf(50 * DEGREES) + 0.35 * (1 / cosf(50 * DEGREES) - 1), 1e-3);
    for (int i = 0; i < 60; i++) {
        assert_true(td_v3_length(stride(c, 0, 0)) == 0);
    }
    run_unhindered(c, 0, 5, 84);
    assert_near(c->walker.feet.y, 0, 2e-4);
}

static void a_steeper_slope_is_not_climbed_and_sheds_the_walker(void **state) {
    course *c = *state;
    add_floor(c);
    add_ramp(c, 53 * DEGREES);
    run(c, 0, -5, 120);
    assert_near(c->walker.feet.y, 0, 2e-4);
    c->walker.feet = td_v3(0, 5, -5);
    run(c, 0, -5, 120);
    assert_near(c->walker.feet.y, 0, 2e-4);
}

static void a_wall_of_many_blocks_is_slid_along_at_full_speed(void **state) {
    course *c = *state;
    add_floor(c);
    for (int i = 0; i < 20; i++) {
        add_box(c, td_v3(i, 1, -0.85F), td_v3(1, 2, 1));
    }
    for (int i = 0; i < 300; i++) {
        assert_near(stride(c, 3, -4).x, 3 * DT, 1e-4);
        assert_near(c->walker.feet.z, 0, 2e-4);
        assert_near(c->walker.velocity.x, 3, 1e-3);
    }
}

static void a_sharp_corner_holds_the_walker_still(void **state) {
    course *c = *state;
    add_floor(c);
    add_turned_box(c, td_v3(0, 1, -8), td_v3(0.2F, 2, 20), turn(td_v3(0, 1, 0), 15 * DEGREES));
    add_turned_box(c, td_v3(0, 1, -8), td_v3(0.2F, 2, 20), turn(td_v3(0, 1, 0), -15 * DEGREES));
    run(c, 0.5F, -5, 120);
    assert_near(c->walker.feet.z, -8 + 0.45 / sinf(15 * DEGREES), 2e-3);
    for (int i = 0; i < 30; i++) {
        assert_true(td_v3_length(stride(c, 0.5F, -5)) == 0);
        assert_near(td_v3_length(c->walker.velocity), 0, 1e-3);
    }
}

static void no_speed_passes_through_a_thin_wall_or_floor(void **state) {
    course *c = *state;
    add_box(c, td_v3(0, -0.005F, 0), td_v3(100, 0.01F, 100));
    add_box(c, td_v3(0, 10, -2), td_v3(100, 20, 0.01F));
    for (int speed = 10; speed <= 400; speed += 13) {
        c->walker.feet = td_v3(0, 3, 0);
        c->walker.velocity.y = -speed;
        run(c, 0, -speed, 30);
        assert_near(c->walker.feet.z, -1.645, 1e-3);
        assert_near(c->walker.feet.y, 0, 2e-4);
    }
}

static void a_moving_wall_shoves_the_walker_but_not_through_a_fixed_one(void **state) {
    course *c = *state;
    add_floor(c);
    add_box(c, td_v3(0, 1, -2), td_v3(10, 2, 0.01F));
    tdi_body_edit press = fixed_box(c, td_v3(0, 1, 3), td_v3(10, 2, 4));
    press.def.kind = TDI_BODY_KINEMATIC;
    press.def.role = TDI_ROLE_MOVING;
    apply(c, press);
    press.kind = TDI_EDIT_MOVE;
    for (int i = 1; i <= 90; i++) {
        press.state.position.z -= 0.05F;
        apply(c, press);
        stride(c, 0, 0);
        assert_true(c->walker.feet.z > -1.646);
        assert_true(i != 40 || fabsf(c->walker.feet.z + 1.35F) < 1e-3);
    }
}

static void a_ceiling_ends_a_jump(void **state) {
    course *c = *state;
    add_floor(c);
    add_box(c, td_v3(0, 2.5F, 0), td_v3(10, 1, 10));
    c->walker.velocity.y = 7;
    float highest = 0;
    for (int i = 0; i < 24; i++) {
        stride(c, 0, 0);
        highest = fmaxf(highest, c->walker.feet.y);
    }
    assert_near(highest, 0.6, 1e-3);
    assert_true(c->walker.is_grounded);
}

static void a_walker_falls_from_a_cliff(void **state) {
    course *c = *state;
    add_box(c, td_v3(0, -5, 0), td_v3(4, 10, 4));
    run(c, 0, -5, 29);
    assert_false(c->walker.is_grounded);
    assert_true(c->walker.feet.y > -0.2);
    run(c, 0, -5, 30);
    assert_true(c->walker.feet.y < -2.5);
}

static void a_cleft_between_steep_slopes_counts_as_ground(void **state) {
    course *c = *state;
    add_turned_box(c, td_v3(0, 0, 0), td_v3(10, 0.2F, 20), turn(td_v3(1, 0, 0), 65 * DEGREES));
    add_turned_box(c, td_v3(0, 0, 0), td_v3(10, 0.2F, 20), turn(td_v3(1, 0, 0), -65 * DEGREES));
    c->walker.feet = td_v3(0, 4, 0.5F);
    run(c, 0, 0, 90);
    run_unhindered(c, 0, 0, 10);
    assert_near(c->walker.feet.y, 0.45 / cosf(65 * DEGREES) - 0.35, 2e-3);
}

static void a_walker_put_inside_the_ground_comes_out_on_top(void **state) {
    course *c = *state;
    add_box(c, td_v3(0, -10, 0), td_v3(100, 20, 100));
    c->walker.feet.y = -5;
    run(c, 0, 0, 10);
    assert_near(c->walker.feet.y, 0, 2e-4);
}

static void an_upside_down_walker_falls_to_the_ceiling_and_climbs_its_steps(void **state) {
    course *c = *state;
    c->walker.up = -1;
    c->walker.feet.y = -2;
    add_box(c, td_v3(0, 0.5F, 0), td_v3(200, 1, 200));
    add_block(c, 0.6F);
    run(c, 0, 0, 40);
    assert_near(c->walker.feet.y, 0, 2e-4);
    run_unhindered(c, 0, -5, 60);
    assert_near(c->walker.feet.y, -0.6, 2e-4);
}

static float random_between(uint32_t *seed, float low, float high) {
    *seed = *seed * 1664525U + 1013904223U;
    return low + (high - low) * (float)(*seed >> 8) / (1 << 24);
}

static td_vec3 random_vector(uint32_t *seed, float low, float high) {
    float x = random_between(seed, low, high);
    float y = random_between(seed, low, high);
    return td_v3(x, y, random_between(seed, low, high));
}

static void add_cluttered_cell(course *c, uint32_t *seed) {
    for (int side = -1; side <= 1; side += 2) {
        add_box(c, td_v3(6 * side, 3, 0), td_v3(0.02F, 7, 13));
        add_box(c, td_v3(0, 3, 6 * side), td_v3(13, 7, 0.02F));
        add_box(c, td_v3(0, 3 + 3 * side, 0), td_v3(13, 0.02F, 13));
    }
    for (int i = 0; i < 40; i++) {
        td_vec3 centre = random_vector(seed, -6, 6);
        centre.y = fabsf(centre.y) / 4;
        tdi_body_edit edit = fixed_box(c, centre, random_vector(seed, 0.05F, 2));
        edit.def.form.shape = i % 4;
        if (i % 3) {
            td_vec3 axis = random_vector(seed, -1, 1);
            edit.state.rotation = turn(axis, random_between(seed, 0, 3));
        }
        apply(c, edit);
    }
}

static void a_random_run_through_clutter_never_ends_a_step_inside_anything(void **state) {
    for (uint32_t first = 1; first <= 20; first++) {
        course *c = clear_course(*state);
        uint32_t seed = first;
        add_cluttered_cell(c, &seed);
        c->walker.feet.y = 4.4F;
        td_vec3 wish = {0, 0, 0};
        for (int i = 0; i < 1000; i++) {
            if (i % 25 == 0) {
                wish = td_v3_scale(random_vector(&seed, -1, 1), i % 100 ? 6 : 60);
                c->walker.velocity.y += c->walker.is_grounded && wish.y > 0 ? 7 : 0;
            }
            stride(c, wish.x, wish.z);
            td_vec3 feet = c->walker.feet;
            bool is_clear = fabsf(feet.x) < 6 && fabsf(feet.z) < 6 && feet.y > 0 && feet.y < 6;
            for (size_t k = 0; k < c->contacts.near.count; k++) {
                is_clear = is_clear && c->contacts.near.items[k].gap > -0.01F;
            }
            if (!is_clear) {
                fail_msg("seed %u, step %d: at %g %g %g", first, i, feet.x, feet.y, feet.z);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COURSE_TEST(speed_and_height_are_exact_across_a_kilometre_box),
        COURSE_TEST(seams_between_level_tiles_cost_nothing),
        COURSE_TEST(a_two_centimetre_edge_at_a_slant_keeps_speed_and_heading),
        COURSE_TEST(a_full_step_is_climbed_and_descended_at_any_speed_and_slant),
        COURSE_TEST(a_log_is_crossed_if_it_is_no_higher_than_a_step),
        COURSE_TEST(a_higher_step_is_a_wall),
        COURSE_TEST(stairs_are_run_up_and_down_without_leaving_them),
        COURSE_TEST(a_wall_of_low_bricks_is_no_stair),
        COURSE_TEST(a_step_without_headroom_is_not_entered),
        COURSE_TEST(a_slope_of_50_degrees_is_run_up_and_down_and_stood_on),
        COURSE_TEST(a_steeper_slope_is_not_climbed_and_sheds_the_walker),
        COURSE_TEST(a_wall_of_many_blocks_is_slid_along_at_full_speed),
        COURSE_TEST(a_sharp_corner_holds_the_walker_still),
        COURSE_TEST(no_speed_passes_through_a_thin_wall_or_floor),
        COURSE_TEST(a_moving_wall_shoves_the_walker_but_not_through_a_fixed_one),
        COURSE_TEST(a_ceiling_ends_a_jump),
        COURSE_TEST(a_walker_falls_from_a_cliff),
        COURSE_TEST(a_cleft_between_steep_slopes_counts_as_ground),
        COURSE_TEST(a_walker_put_inside_the_ground_comes_out_on_top),
        COURSE_TEST(an_upside_down_walker_falls_to_the_ceiling_and_climbs_its_steps),
        COURSE_TEST(a_random_run_through_clutter_never_ends_a_step_inside_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
