#include "physics/space.h"
#include "physics/yard.h"

#include <string.h>

static size_t count_awake(td_world *world) {
    size_t count;
    tdi_rapier_moved(tdi_space_of(world)->rapier, &count);
    return count;
}

static void assert_step_fails(td_world *world, const char *cause, const char *place) {
    td_error error;
    assert_false(td_world_step(world, &error));
    if (!strstr(error.message, cause) || !strstr(error.message, place)) {
        fail_msg("%s", error.message);
    }
}

static void only_a_dynamic_body_falls(void **state) {
    td_entity ball = put_ball(WORLD, 0, 20, 0);
    td_entity lift = put(WORLD, td_v3(3, 20, 0), TD_COLLIDER(.kind = TD_KINEMATIC));
    td_entity wall = put(WORLD, td_v3(6, 20, 0), TD_COLLIDER());
    advance(WORLD, 60);
    assert_near(position_of(WORLD, ball).y, 10, 0.1);
    assert_near(velocity_of(WORLD, ball).y, -20, 1e-3);
    assert_near(position_of(WORLD, lift).y, 20, 0);
    assert_near(position_of(WORLD, wall).y, 20, 0);
}

static void each_shape_rests_at_half_its_full_size(void **state) {
    const float heights[] = {[TD_COLLIDER_BOX] = 1.5F,
                             [TD_COLLIDER_SPHERE] = 1,
                             [TD_COLLIDER_CAPSULE] = 1.5F,
                             [TD_COLLIDER_CYLINDER] = 1.5F};
    for (td_collider_shape shape = TD_COLLIDER_BOX; shape <= TD_COLLIDER_CYLINDER; shape++) {
        td_entity body =
            put(WORLD, td_v3(5.0F * shape, 2, 0),
                TD_COLLIDER(.shape = shape, .kind = TD_DYNAMIC, .size = {2, 3, 2},
                            .lockAxes = TD_ITEMS(td_lock, TD_LOCK_ROTATION_X, TD_LOCK_ROTATION_Z)));
        advance(WORLD, 90);
        assert_near(position_of(WORLD, body).y, heights[shape], 0.01);
    }
}

static void bodies_at_rest_sleep_with_no_velocity_until_the_floor_goes(void **state) {
    td_entity ball = put_ball(WORLD, 0, 1, 0);
    TD_SET(WORLD, ball, td_velocity, .linear = {1, 0, 0});
    advance(WORLD, 900);
    assert_int_equal(count_awake(WORLD), 0);
    assert_near(td_v3_length(velocity_of(WORLD, ball)), 0, 0);
    td_destroy(WORLD, ((yard *)*state)->floor);
    advance(WORLD, 30);
    assert_true(position_of(WORLD, ball).y < -1);
}

static void writing_a_transform_or_velocity_moves_a_sleeping_body(void **state) {
    td_entity moved = put_ball(WORLD, 0, 0.5F, 0);
    td_entity kicked = put_ball(WORLD, 5, 0.5F, 0);
    advance(WORLD, 120);
    TD_SET(WORLD, moved, td_transform, .position = {-9, 4, 0});
    TD_SET(WORLD, kicked, td_velocity, .linear = {0, 10, 0});
    advance(WORLD, 30);
    assert_near(position_of(WORLD, moved).x, -9, 0);
    assert_near(position_of(WORLD, moved).y, 1.5, 0.1);
    assert_near(position_of(WORLD, kicked).y, 3, 0.1);
}

static void a_body_put_back_on_every_step_stays_there(void **state) {
    td_entity ball = put_ball(WORLD, 0, 5, 0);
    for (int i = 0; i < 30; i++) {
        TD_PUT(WORLD, ball, td_transform, (td_transform){{0, 5, 0}, {0, 0, 0, 1}});
        TD_PUT(WORLD, ball, td_velocity, TD_DEFAULTS(td_velocity));
        advance(WORLD, 1);
        assert_near(position_of(WORLD, ball).y, 5, 0.01);
    }
}

static void changing_or_removing_a_collider_changes_its_body(void **state) {
    td_entity shelf = put(WORLD, td_v3(0, 3, 0), TD_COLLIDER());
    td_entity ball = put_ball(WORLD, 0, 4, 0);
    advance(WORLD, 90);
    TD_SET(WORLD, shelf, td_collider, .size = {1, 0.2F, 1});
    advance(WORLD, 90);
    assert_near(position_of(WORLD, ball).y, 3.6, 0.01);
    TD_SET(WORLD, shelf, td_transform, .position = {0, 2, 0});
    advance(WORLD, 90);
    assert_near(position_of(WORLD, ball).y, 2.6, 0.01);
    TD_REMOVE(WORLD, shelf, td_collider);
    advance(WORLD, 90);
    assert_near(position_of(WORLD, ball).y, 0.5, 0.01);
}

static void a_body_does_not_outlive_its_entity_into_a_reused_slot(void **state) {
    td_entity shelf = put(WORLD, td_v3(0, 3, 0), TD_COLLIDER());
    td_entity ball = put_ball(WORLD, 0, 4, 0);
    advance(WORLD, 5);
    td_destroy(WORLD, shelf);
    td_entity successor = put(WORLD, td_v3(0, 1, 0), TD_COLLIDER());
    assert_int_equal(successor.index, shelf.index);
    advance(WORLD, 90);
    assert_near(position_of(WORLD, ball).y, 2, 0.01);
}

static void a_sensor_blocks_nothing(void **state) {
    put(WORLD, td_v3(0, 2, 0), TD_COLLIDER(.size = {9, 1, 9}, .sensor = true));
    td_entity ball = put_ball(WORLD, 0, 4, 0);
    td_entity walker = put(WORLD, td_v3(3, 4, 0), TD_BODY());
    advance(WORLD, 90);
    assert_near(position_of(WORLD, ball).y, 0.5, 0.01);
    assert_near(position_of(WORLD, walker).y, 0, 1e-3);
}

static void a_kinematic_body_carries_what_rests_on_it(void **state) {
    td_entity tray = put(WORLD, td_v3(0, 2, 0), TD_COLLIDER(.kind = TD_KINEMATIC, .size = {4, 1, 4}));
    td_entity crate = put(WORLD, td_v3(0, 3, 0), TD_COLLIDER(.kind = TD_DYNAMIC));
    for (int i = 0; i <= 300; i++) {
        TD_SET(WORLD, tray, td_transform, .position = {i / 60.0F, 2 + i / 120.0F, 0});
        advance(WORLD, 1);
    }
    assert_near(position_of(WORLD, crate).x, 5, 0.1);
    assert_near(position_of(WORLD, crate).y, 5.5, 0.02);
}

static td_entity launch(td_world *world, td_vec3 position, td_velocity velocity, td_props collider) {
    td_entity entity = put(world, position, collider);
    TD_SET(world, entity, td_collider, .kind = TD_DYNAMIC);
    TD_PUT(world, entity, td_velocity, velocity);
    return entity;
}

static void friction_and_restitution_decide_the_slide_and_the_bounce(void **state) {
    td_velocity sideways = {.linear = {5, 0, 0}};
    td_entity rough = launch(WORLD, td_v3(0, 0.5F, 0), sideways, TD_COLLIDER());
    td_entity icy = launch(WORLD, td_v3(0, 0.5F, 3), sideways, TD_COLLIDER(.friction = 0));
    td_entity rubber = launch(WORLD, td_v3(0, 3, 6), TD_DEFAULTS(td_velocity),
                              TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .restitution = 0.8F));
    advance(WORLD, 55);
    assert_near(position_of(WORLD, rough).x, 1.25, 0.1);
    assert_near(velocity_of(WORLD, icy).x, 5, 0.01);
    assert_near(position_of(WORLD, rubber).y, 0.5 + 2.5 * 0.64, 0.2);
}

static void mass_shares_out_the_momentum_of_a_collision(void **state) {
    td_entity heavy =
        launch(WORLD, td_v3(0, 50, 0), (td_velocity){.linear = {4, 0, 0}}, TD_COLLIDER(.mass = 3));
    launch(WORLD, td_v3(2, 50, 0), TD_DEFAULTS(td_velocity), TD_COLLIDER());
    advance(WORLD, 40);
    assert_near(velocity_of(WORLD, heavy).x, 3, 0.1);
}

static void damping_takes_speed_and_spin_at_its_rate(void **state) {
    td_entity body = launch(WORLD, td_v3(0, 50, 0), (td_velocity){{1, 0, 0}, {0, 1, 0}},
                            TD_COLLIDER(.linearDamping = 2, .angularDamping = 0.5F));
    advance(WORLD, 60);
    assert_near(velocity_of(WORLD, body).x, exp(-2), 0.01);
    assert_near(TD_GET(WORLD, body, td_velocity).angular.y, exp(-0.5), 0.01);
}

static void locked_axes_hold_even_against_a_written_velocity(void **state) {
    td_entity body =
        launch(WORLD, td_v3(0, 3, 0), (td_velocity){{2, 0, 2}, {3, 3, 3}},
               TD_COLLIDER(.lockAxes = TD_ITEMS(td_lock, TD_LOCK_Z, TD_LOCK_ROTATION_X, TD_LOCK_ROTATION_Y)));
    advance(WORLD, 60);
    td_transform transform = TD_GET(WORLD, body, td_transform);
    assert_true(transform.position.x > 0.5 && fabsf(transform.rotation.z) > 0.1);
    assert_near(transform.position.z, 0, 0);
    assert_near(transform.rotation.x, 0, 1e-4);
    assert_near(transform.rotation.y, 0, 1e-4);
}

static void a_2d_body_rubs_to_a_halt_and_sleeps_and_cannot_be_knocked_off_its_plane(void **state) {
    td_entity crate =
        launch(WORLD, td_v3(0, 0.5F, 0), (td_velocity){.linear = {6, 0, 0}},
               TD_COLLIDER(.lockAxes = TD_ITEMS(td_lock, TD_LOCK_Z, TD_LOCK_ROTATION_X, TD_LOCK_ROTATION_Y)));
    advance(WORLD, 300);
    td_vec3 rest = position_of(WORLD, crate);
    assert_near(rest.x, 6 * 6 / (2 * 0.5 * 20), 0.3);
    assert_int_equal(count_awake(WORLD), 0);

    td_entity ball = put_ball(WORLD, rest.x, 0.5F, -2);
    TD_SET(WORLD, ball, td_velocity, .linear = {0, 0, 8});
    for (int i = 0; i < 120; i++) {
        advance(WORLD, 1);
        assert_near(position_of(WORLD, crate).z, 0, 0);
        assert_true(position_of(WORLD, ball).z < -0.8);
    }
}

static void a_body_follows_its_own_gravity_and_the_worlds(void **state) {
    put(WORLD, td_v3(0, 6.5F, 0), TD_COLLIDER(.size = {50, 1, 50}));
    td_entity ball = put_ball(WORLD, 0, 0.5F, 0);
    advance(WORLD, 90);
    TD_SET(WORLD, ball, td_gravity, .scale = -1);
    advance(WORLD, 120);
    assert_near(position_of(WORLD, ball).y, 5.5, 0.01);
    TD_REMOVE(WORLD, ball, td_gravity);
    advance(WORLD, 6);
    assert_near(velocity_of(WORLD, ball).y, -2, 0.1);
    TD_SET(WORLD, TD_ROOT, td_physics_options, .gravity = 2);
    advance(WORLD, 30);
    assert_near(velocity_of(WORLD, ball).y, -3, 0.1);
    TD_REMOVE(WORLD, TD_ROOT, td_physics_options);
    advance(WORLD, 6);
    assert_near(velocity_of(WORLD, ball).y, -5, 0.1);
}

static void a_fast_ball_does_not_pass_through_a_thin_wall(void **state) {
    put(WORLD, td_v3(10, 5, 0), TD_COLLIDER(.size = {0.02F, 10, 10}));
    td_entity ball = launch(WORLD, td_v3(0, 3, 0), (td_velocity){.linear = {190, 0, 0}},
                            TD_COLLIDER(.shape = TD_COLLIDER_SPHERE));
    advance(WORLD, 30);
    assert_true(position_of(WORLD, ball).x < 10);
}

static void a_bad_value_is_named_and_the_world_goes_on(void **state) {
    td_entity ball = put_ball(WORLD, 0, 3, 0);
    TD_SET(WORLD, ball, td_place, .path = "yard/ball");
    const struct {
        td_props props;
        const char *field;
    } faults[] = {{TD_COLLIDER(.size = {0, 1, 1}), "size"},
                  {TD_COLLIDER(.mass = NAN), "mass"},
                  {TD_PROPS(td_gravity, .scale = INFINITY), "scale"},
                  {TD_PROPS(td_velocity, .angular = {0, INFINITY, 0}), "angular"},
                  {TD_PROPS(td_transform, .rotation = {NAN, 0, 0, 1}), "rotation"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        td_set(WORLD, ball, faults[i].props);
        assert_step_fails(WORLD, faults[i].field, "yard/ball");
        advance(WORLD, 20);
    }
    assert_near(position_of(WORLD, ball).y, 0.5, 0.01);
    TD_ADD(WORLD, ball, td_body);
    assert_step_fails(WORLD, "both a body and a collider", "yard/ball");
}

static void huge_values_are_held_to_the_limits(void **state) {
    td_entity bodies[] = {put_ball(WORLD, 0, 0, 0), put(WORLD, td_v3(0, 0, 0), TD_BODY())};
    for (size_t i = 0; i < 2; i++) {
        TD_SET(WORLD, bodies[i], td_transform, .position = {3e38F, 0, 0}, .rotation = {0, 3e38F, 0, 3e38F});
        TD_SET(WORLD, bodies[i], td_velocity, .linear = {-3e38F, 0, 0});
        advance(WORLD, 1);
        assert_near(position_of(WORLD, bodies[i]).x, TD_MAX_DISTANCE - TD_MAX_SPEED / 60.0, 0.3);
        assert_near(TD_GET(WORLD, bodies[i], td_transform).rotation.y, sqrt(0.5), 1e-4);
    }
}

static float any_of(td_world *world, float least, float usual, float most) {
    return (const float[]){least, usual, usual, most}[td_random_below(world, 4)];
}

static td_vec3 any_vector(td_world *world, float least, float usual, float most) {
    float x = any_of(world, least, usual, most);
    float y = any_of(world, least, usual, most);
    return td_v3(x, y, any_of(world, least, usual, most));
}

static td_entity put_extreme_body(td_world *world) {
    td_entity entity = td_spawn(world);
    if (td_random_below(world, 4) == 0) {
        TD_SET(world, entity, td_body, .radius = any_of(world, 0.05F, 0.35F, 50));
        TD_SET(world, entity, td_body, .height = any_of(world, 0.1F, 1.4F, 100));
    } else {
        TD_SET(world, entity, td_collider, .shape = (td_collider_shape)td_random_below(world, 4));
        TD_SET(world, entity, td_collider, .kind = (td_collider_kind)td_random_below(world, 3));
        TD_SET(world, entity, td_collider, .size = any_vector(world, 0.001F, 1, 10000));
        TD_SET(world, entity, td_collider, .mass = any_of(world, 0.001F, 1, 1e6F));
    }
    TD_SET(world, entity, td_gravity, .scale = any_of(world, -100, 1, 100));
    TD_SET(world, entity, td_velocity, .linear = any_vector(world, -400, 0, 400));
    TD_SET(world, entity, td_velocity, .angular = any_vector(world, -400, 0, 400));
    return entity;
}

static void bodies_at_the_ends_of_every_range_stay_finite(void **state) {
    td_entity bodies[8] = {{0}};
    for (int round = 0; round < 150; round++) {
        td_destroy(WORLD, bodies[round % 8]);
        bodies[round % 8] = put_extreme_body(WORLD);
        td_entity moved = bodies[td_random_below(WORLD, 8)];
        TD_SET(WORLD, moved, td_transform, .position = any_vector(WORLD, -1, 0, TD_MAX_DISTANCE));
        advance(WORLD, 3);
        for (int i = 0; i < 8; i++) {
            assert_true(td_v3_length(position_of(WORLD, bodies[i])) < 2 * TD_MAX_DISTANCE);
        }
    }
}

static void a_world_without_bodies_makes_no_physics_world(void **state) {
    td_destroy(WORLD, ((yard *)*state)->floor);
    put(WORLD, td_v3(0, 3, 0), TD_PROPS(td_gravity, .scale = 2));
    advance(WORLD, 3);
    assert_null(tdi_space_of(WORLD));
}

static void a_reloaded_world_rebuilds_its_bodies_in_flight(void **state) {
    td_entity ball = put_ball(WORLD, 0, 20, 0);
    td_entity walker = put(WORLD, td_v3(3, 20, 0), TD_BODY());
    advance(WORLD, 30);
    advance(reload(*state), 30);
    assert_near(position_of(WORLD, ball).y, 10, 0.1);
    advance(WORLD, 120);
    assert_near(position_of(WORLD, ball).y, 0.5, 0.01);
    assert_near(position_of(WORLD, walker).y, 0, 1e-3);
}

// Bodies come, go and get kicked, while a walker circles through them. It depends only on the world.
static uint64_t stir(td_world *world, td_entity walker) {
    int64_t step = td_world_step_number(world);
    if (step % 7 == 0) {
        put(world, td_v3(td_random_between(world, -2, 2), 3, td_random_between(world, -2, 2)),
            TD_COLLIDER(.shape = (td_collider_shape)(step % 4), .kind = TD_DYNAMIC));
    }
    TD_READ_EACH(world, it, TD_HAVING(td_collider), TD_HAVING(td_velocity)) {
        uint32_t fate = td_random_below(world, 400);
        if (fate == 0) {
            td_destroy(world, it.entity);
        } else if (fate == 1) {
            TD_SET(world, it.entity, td_velocity, .linear = {0, 4, 0});
        }
    }
    TD_SET(world, walker, td_velocity, .linear = {3 * td_cos(step / 30.0F), -1, 3 * td_sin(step / 30.0F)});
    advance(world, 1);
    return td_world_hash(world);
}

static void a_restored_snapshot_steps_to_the_hashes_of_the_unbroken_run(void **state) {
    enum { STEPS = 400, EVERY = 40 };
    td_entity walker = put(WORLD, td_v3(0, 0, -1.5F), TD_BODY());
    td_snapshot *snapshots[STEPS / EVERY];
    uint64_t hashes[STEPS];
    for (int i = 0; i < STEPS; i++) {
        if (i % EVERY == 0) {
            snapshots[i / EVERY] = td_snapshot_create(WORLD, NULL);
        }
        hashes[i] = stir(WORLD, walker);
    }
    for (int from = STEPS - EVERY; from >= 0; from -= EVERY) {
        assert_true(td_snapshot_restore(snapshots[from / EVERY], NULL));
        for (int i = from; i < STEPS && i < from + 3 * EVERY; i++) {
            assert_int_equal(stir(WORLD, walker), hashes[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        YARD_TEST(only_a_dynamic_body_falls),
        YARD_TEST(each_shape_rests_at_half_its_full_size),
        YARD_TEST(bodies_at_rest_sleep_with_no_velocity_until_the_floor_goes),
        YARD_TEST(writing_a_transform_or_velocity_moves_a_sleeping_body),
        YARD_TEST(a_body_put_back_on_every_step_stays_there),
        YARD_TEST(changing_or_removing_a_collider_changes_its_body),
        YARD_TEST(a_body_does_not_outlive_its_entity_into_a_reused_slot),
        YARD_TEST(a_sensor_blocks_nothing),
        YARD_TEST(a_kinematic_body_carries_what_rests_on_it),
        YARD_TEST(friction_and_restitution_decide_the_slide_and_the_bounce),
        YARD_TEST(mass_shares_out_the_momentum_of_a_collision),
        YARD_TEST(damping_takes_speed_and_spin_at_its_rate),
        YARD_TEST(locked_axes_hold_even_against_a_written_velocity),
        YARD_TEST(a_2d_body_rubs_to_a_halt_and_sleeps_and_cannot_be_knocked_off_its_plane),
        YARD_TEST(a_body_follows_its_own_gravity_and_the_worlds),
        YARD_TEST(a_fast_ball_does_not_pass_through_a_thin_wall),
        YARD_TEST(a_bad_value_is_named_and_the_world_goes_on),
        YARD_TEST(huge_values_are_held_to_the_limits),
        YARD_TEST(bodies_at_the_ends_of_every_range_stay_finite),
        YARD_TEST(a_world_without_bodies_makes_no_physics_world),
        YARD_TEST(a_reloaded_world_rebuilds_its_bodies_in_flight),
        YARD_TEST(a_restored_snapshot_steps_to_the_hashes_of_the_unbroken_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
