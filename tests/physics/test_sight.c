#include "physics/sight.h"
#include "physics/yard.h"

#include <math.h>

static const td_vec3 EYES = {0, 1.6F, 0};
static const td_vec3 BACK = {0, 0, 1};

static float clearance(td_world *world) {
    advance(world, 1);
    return tdi_camera_clearance(world, EYES, BACK, 7);
}

static void a_camera_stops_short_of_a_wall_and_of_the_ground(void **state) {
    assert_float_equal(clearance(WORLD), 7, 0);
    put(WORLD, td_v3(0, 2, 4.5F), TD_COLLIDER(.size = {10, 4, 1}));
    assert_float_equal(clearance(WORLD), 4 - TDI_CAMERA_RADIUS, 0.01);
    assert_float_equal(tdi_camera_clearance(WORLD, EYES, td_v3(0, -1, 0), 7), EYES.y - TDI_CAMERA_RADIUS,
                       0.01);
}

static void it_passes_poles_sensors_and_loose_things_but_not_a_wall_behind_them(void **state) {
    put(WORLD, td_v3(0, 2, 1), TD_COLLIDER(.shape = TD_COLLIDER_CYLINDER, .size = {0.2F, 4, 0.2F}));
    put(WORLD, td_v3(0, 2, 2), TD_COLLIDER(.size = {4, 4, 0.5F}, .sensor = true));
    put(WORLD, td_v3(0, 1.5F, 4), TD_COLLIDER(.size = {3, 3, 1}, .kind = TD_DYNAMIC));
    assert_float_equal(clearance(WORLD), 7, 0);
    put(WORLD, td_v3(0, 2, 6.5F), TD_COLLIDER(.size = {10, 4, 1}));
    assert_float_equal(clearance(WORLD), 6 - TDI_CAMERA_RADIUS, 0.01);
}

static void a_wall_that_it_starts_against_stops_it_only_on_its_way_there(void **state) {
    put(WORLD, td_v3(0, 2, -0.6F), TD_COLLIDER(.size = {10, 4, 1}));
    assert_float_equal(clearance(WORLD), 7, 0);
    assert_float_equal(tdi_camera_clearance(WORLD, EYES, td_v3(0, 0, -1), 7), 0, 0);
}

static void the_pointer_meets_the_first_body_past_what_it_skips(void **state) {
    put(WORLD, td_v3(0, 2, 2.5F), TD_COLLIDER(.size = {10, 4, 1}));
    put(WORLD, td_v3(0, 2, 8.5F), TD_COLLIDER(.size = {10, 4, 1}));
    advance(WORLD, 1);
    assert_float_equal(tdi_pointed_at(WORLD, EYES, BACK, 0).z, 2, 0.01);
    assert_float_equal(tdi_pointed_at(WORLD, EYES, BACK, 4).z, 8, 0.01);
    assert_float_equal(tdi_pointed_at(WORLD, EYES, td_v3(0, 0, -1), 0).z, -TDI_POINTER_REACH, 0.01);
}

static void a_camera_that_is_nowhere_fails_no_step(void **state) {
    advance(WORLD, 1);
    tdi_camera_clearance(WORLD, td_v3(NAN, 0, 0), BACK, 7);
    tdi_camera_clearance(WORLD, EYES, BACK, NAN);
    tdi_pointed_at(WORLD, td_v3(0, 1e9F, 0), BACK, 0);
    assert_true(td_world_step(WORLD, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        YARD_TEST(a_camera_stops_short_of_a_wall_and_of_the_ground),
        YARD_TEST(it_passes_poles_sensors_and_loose_things_but_not_a_wall_behind_them),
        YARD_TEST(a_wall_that_it_starts_against_stops_it_only_on_its_way_there),
        YARD_TEST(the_pointer_meets_the_first_body_past_what_it_skips),
        YARD_TEST(a_camera_that_is_nowhere_fails_no_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
