#include "physics/yard.h"

#include "physics/rulings.h"
#include "step/commands.h"
#include "step/moves.h"

#include <tandem/moves.h>

static td_entity put_walker(td_world *world, float x, float y, float z) {
    return put(world, td_v3(x, y, z), TD_BODY());
}

static void walk(td_world *world, td_entity walker, float x, float z, int steps) {
    for (int i = 0; i < steps; i++) {
        TD_SET(world, walker, td_velocity, .linear = {x, velocity_of(world, walker).y, z});
        advance(world, 1);
    }
}

static void a_radius_above_half_the_height_is_cut_and_stored(void **state) {
    td_entity walker = put(WORLD, td_v3(0, 0, 0), TD_BODY(.radius = 2, .height = 1));
    advance(WORLD, 1);
    assert_near(TD_GET(WORLD, walker, td_body).radius, 0.5, 0);
    assert_near(position_of(WORLD, walker).y, 0, 1e-6);
}

static void a_walker_climbs_what_its_own_body_allows(void **state) {
    put(WORLD, td_v3(0, 0.4F, -12), TD_COLLIDER(.size = {20, 0.8F, 20}));
    td_entity plain = put_walker(WORLD, 0, 0, 0);
    td_entity nimble = put(WORLD, td_v3(3, 0, 0), TD_BODY(.stepHeight = 0.8F));
    walk(WORLD, plain, 0, -5, 60);
    walk(WORLD, nimble, 0, -5, 60);
    assert_near(position_of(WORLD, plain).z, -1.65, 1e-3);
    assert_near(position_of(WORLD, nimble).z, -5, 1e-3);
}

static void assert_senses(td_world *world, td_entity walker, td_sensors expected) {
    td_sensors sensors = TD_GET(world, walker, td_sensors);
    assert_memory_equal(&sensors, &expected, sizeof sensors);
}

static void sensors_follow_the_walkers_facing_and_up(void **state) {
    put(WORLD, td_v3(0.85F, 0, 0), TD_COLLIDER(.size = {1, 20, 20}));
    td_entity walker = put_walker(WORLD, 0, 1, 0);
    advance(WORLD, 1);
    assert_senses(WORLD, walker, (td_sensors){.wallRight = true});
    TD_SET(WORLD, walker, td_transform, .rotation = td_quat_from_yaw(-TD_PI / 2));
    advance(WORLD, 30);
    assert_senses(WORLD, walker, (td_sensors){.ground = true, .wallAhead = true});

    TD_SET(WORLD, walker, td_transform, .rotation = td_quat_identity());
    TD_SET(WORLD, walker, td_gravity, .scale = -1);
    advance(WORLD, 1);
    assert_senses(WORLD, walker, (td_sensors){.ceiling = true, .wallLeft = true});
}

static void reversed_gravity_stands_a_walker_on_the_ceiling(void **state) {
    put(WORLD, td_v3(0, 6.5F, 0), TD_COLLIDER(.size = {50, 1, 50}));
    td_entity walker = put_walker(WORLD, 0, 0, 0);
    TD_SET(WORLD, walker, td_gravity, .scale = -1);
    walk(WORLD, walker, 1, 0, 120);
    assert_near(position_of(WORLD, walker).y, 6, 1e-3);
    assert_near(position_of(WORLD, walker).x, 2, 1e-3);
    assert_near(td_quat_rotate(TD_GET(WORLD, walker, td_transform).rotation, td_v3(0, 1, 0)).y, -1, 1e-6);
    assert_senses(WORLD, walker, (td_sensors){.ground = true});
    TD_REMOVE(WORLD, walker, td_gravity);
    advance(WORLD, 120);
    assert_near(position_of(WORLD, walker).y, 0, 1e-3);
}

static void a_walker_rides_a_lift_up_along_and_down(void **state) {
    td_vec3 at = {0, 1, 0};
    td_entity lift = put(WORLD, at, TD_COLLIDER(.kind = TD_KINEMATIC, .size = {2, 0.5F, 2}));
    td_entity walker = put_walker(WORLD, 0, 1.25F, 0);
    advance(WORLD, 1);
    const td_vec3 legs[] = {{0, 4, 0}, {3, 0, -2}, {0, 0, 0}, {-1, -4, 0}};
    for (int i = 0; i < 4 * 60; i++) {
        at = td_v3_add(at, td_v3_scale(legs[i / 60], 1 / 60.0F));
        TD_SET(WORLD, lift, td_transform, .position = at);
        advance(WORLD, 1);
        assert_near(td_v3_distance(position_of(WORLD, walker), td_v3(at.x, at.y + 0.25F, at.z)), 0, 2e-3);
        assert_true(TD_GET(WORLD, walker, td_sensors).ground);
    }
}

static void a_walker_pushes_a_ball_ahead_at_nearly_its_own_speed(void **state) {
    td_entity ball = put_ball(WORLD, 0, 0.5F, -3);
    td_entity walker = put_walker(WORLD, 0, 0, 0);
    walk(WORLD, walker, 0, -5, 120);
    assert_near(position_of(WORLD, walker).z, -9.7, 0.3);
    assert_near(position_of(WORLD, ball).z - position_of(WORLD, walker).z, -0.85, 0.05);
}

static void a_body_too_heavy_to_push_blocks_like_a_wall(void **state) {
    td_entity safe = put(WORLD, td_v3(0, 0.5F, -3), TD_COLLIDER(.kind = TD_DYNAMIC, .mass = 500));
    td_entity walker = put_walker(WORLD, 0, 0, 0);
    walk(WORLD, walker, 0, -5, 120);
    assert_near(position_of(WORLD, safe).z, -3, 0.02);
    assert_near(position_of(WORLD, walker).z, -2.15, 0.02);
    TD_SET(WORLD, walker, td_body, .pushForce = 20000);
    walk(WORLD, walker, 0, -5, 60);
    assert_true(position_of(WORLD, safe).z < -6);
}

static void a_crate_is_not_pushed_through_a_wall(void **state) {
    put(WORLD, td_v3(0, 2, -5), TD_COLLIDER(.size = {10, 4, 0.1F}));
    td_entity crate = put(WORLD, td_v3(0, 0.5F, -3), TD_COLLIDER(.kind = TD_DYNAMIC));
    td_entity walker = put_walker(WORLD, 0, 0, 0);
    walk(WORLD, walker, 0, -5, 300);
    assert_near(position_of(WORLD, crate).z, -4.45, 0.03);
    assert_near(position_of(WORLD, walker).z, -3.6, 0.03);
}

static void a_walker_stands_on_a_dynamic_crate(void **state) {
    td_entity crate = put(WORLD, td_v3(0, 0.5F, 0), TD_COLLIDER(.kind = TD_DYNAMIC));
    td_entity walker = put_walker(WORLD, 0.2F, 3, 0);
    advance(WORLD, 300);
    assert_near(td_v3_distance(position_of(WORLD, walker), td_v3(0.2F, 1, 0)), 0, 0.01);
    assert_near(td_v3_distance(position_of(WORLD, crate), td_v3(0, 0.5F, 0)), 0, 0.01);
}

static void a_ball_stops_against_a_walker_without_moving_it(void **state) {
    td_entity ball = put_ball(WORLD, 0, 0.5F, -3);
    td_entity walker = put_walker(WORLD, 0, 0, 0);
    TD_SET(WORLD, ball, td_velocity, .linear = {0, 0, 8});
    advance(WORLD, 120);
    assert_true(position_of(WORLD, ball).z < -0.8);
    assert_near(td_v3_length(position_of(WORLD, walker)), 0, 1e-6);
}

static void walkers_pass_through_each_other(void **state) {
    put_walker(WORLD, 0, 0, -2);
    td_entity walker = put_walker(WORLD, 0, 0, 0);
    walk(WORLD, walker, 0, -5, 60);
    assert_near(position_of(WORLD, walker).z, -5, 1e-3);
}

static void an_endless_fall_stops_gaining_speed(void **state) {
    td_entity walker = put_walker(WORLD, 500, 0, 0);
    advance(WORLD, 600);
    assert_near(velocity_of(WORLD, walker).y, -55, 0.4);
}

static int open_room(void **state) {
    td_submit_join(make_yard(state, list_physics, TD_ROLE_ROOM, NULL)->world, 1, NULL, 0);
    return 0;
}

static td_entity give_to_client(td_world *world, td_entity entity) {
    TD_SET(world, entity, td_authority, .mode = TD_AUTHORITY_CLIENT, .owner = 1);
    return entity;
}

static void in_a_room_what_a_client_owns_waits_for_it_until_handed_back(void **state) {
    td_entity owned[] = {give_to_client(WORLD, put_walker(WORLD, 0, 5, 0)),
                         give_to_client(WORLD, put_ball(WORLD, 3, 5, 0))};
    advance(WORLD, 30);
    for (size_t i = 0; i < 2; i++) {
        assert_near(position_of(WORLD, owned[i]).y, 5, 0);
        TD_SET(WORLD, owned[i], td_authority, .mode = TD_AUTHORITY_SERVER);
        advance(WORLD, 90);
        assert_near(position_of(WORLD, owned[i]).y, 0.5 * i, 0.01);
    }
}

// Reports a step of a run toward -z, by a client that holds the update of step `known`.
static void report(td_world *world, td_entity walker, td_vec3 feet, int64_t known, int64_t flags) {
    tdi_move move = {0};
    tdi_set_move_state(&move, (td_transform){feet, td_quat_identity()}, (td_velocity){.linear = {0, 0, -5}});
    move.numbers[TDI_MOVE_EPOCH] = TD_GET(world, walker, tdi_ruling).epoch;
    move.numbers[TDI_MOVE_STEP] = td_world_step_number(world);
    move.numbers[TDI_MOVE_KNOWN] = known;
    move.numbers[TDI_MOVE_FLAGS] = TDI_ON_GROUND | flags;
    tdi_submit_move(world, 1, walker, &move);
}

static td_entity put_runner(td_world *world) {
    td_entity walker = give_to_client(world, put_walker(world, 0, 0, 0));
    TD_SET(world, walker, td_move_limits, .speed = 5);
    return walker;
}

static void in_a_room_one_report_of_many_steps_pushes_a_ball_on_the_way(void **state) {
    td_entity ball = put_ball(WORLD, 0.6F, 0.5F, -2);
    td_entity bystander = put_ball(WORLD, -1.25F, 0.5F, -2);
    td_entity walker = put_runner(WORLD);
    advance(WORLD, 60);
    // On the client the ball stood still, so the walker slid round it.
    for (int i = 1; i <= 64; i++) {
        float gone = (float)i / 64;
        report(WORLD, walker, td_v3(-gone * (1 - gone), 0, -4 * gone), td_world_step_number(WORLD), 0);
    }
    advance(WORLD, 1);
    assert_true(velocity_of(WORLD, ball).x > 2 && velocity_of(WORLD, ball).z < -1);
    assert_true(td_v3_length(velocity_of(WORLD, ball)) < 5);
    assert_near(td_v3_length(velocity_of(WORLD, bystander)), 0, 0);
    advance(WORLD, 30);
    assert_near(position_of(WORLD, walker).z, -4, 0);
}

static void in_a_room_a_ball_is_pushed_where_the_client_still_sees_it(void **state) {
    td_entity rolling = put_ball(WORLD, 0, 0.5F, -0.86F);
    td_entity resting = put_ball(WORLD, 0.95F, 0.5F, -0.7F);
    td_entity walker = put_runner(WORLD);
    advance(WORLD, 2);
    int64_t seen = td_world_step_number(WORLD);
    TD_SET(WORLD, rolling, td_velocity, .linear = {0, 0, -3});
    advance(WORLD, 14);
    report(WORLD, walker, td_v3(0, 0, 0), seen, 0);
    advance(WORLD, 1);
    assert_true(velocity_of(WORLD, rolling).z > -3);
    report(WORLD, walker, td_v3(0, 0, 0), seen, TDI_WALL_AHEAD);
    advance(WORLD, 1);
    assert_near(velocity_of(WORLD, rolling).z, -5, 0.01);
    assert_near(velocity_of(WORLD, resting).z, 0, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        YARD_TEST(a_radius_above_half_the_height_is_cut_and_stored),
        YARD_TEST(a_walker_climbs_what_its_own_body_allows),
        YARD_TEST(sensors_follow_the_walkers_facing_and_up),
        YARD_TEST(reversed_gravity_stands_a_walker_on_the_ceiling),
        YARD_TEST(a_walker_rides_a_lift_up_along_and_down),
        YARD_TEST(a_walker_pushes_a_ball_ahead_at_nearly_its_own_speed),
        YARD_TEST(a_body_too_heavy_to_push_blocks_like_a_wall),
        YARD_TEST(a_crate_is_not_pushed_through_a_wall),
        YARD_TEST(a_walker_stands_on_a_dynamic_crate),
        YARD_TEST(a_ball_stops_against_a_walker_without_moving_it),
        YARD_TEST(walkers_pass_through_each_other),
        YARD_TEST(an_endless_fall_stops_gaining_speed),
        cmocka_unit_test_setup_teardown(in_a_room_what_a_client_owns_waits_for_it_until_handed_back,
                                        open_room, close_yard),
        cmocka_unit_test_setup_teardown(in_a_room_one_report_of_many_steps_pushes_a_ball_on_the_way,
                                        open_room, close_yard),
        cmocka_unit_test_setup_teardown(in_a_room_a_ball_is_pushed_where_the_client_still_sees_it, open_room,
                                        close_yard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
