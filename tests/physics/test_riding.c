#include "physics/workshop.h"

static td_entity platform;
static td_vec3 drift;
static float spin;

static void drive(const td_step *step) {
    float seconds = (float)step->number * step->dt;
    TD_SET(step->world, platform, td_transform,
           .position = td_v3_add(td_v3(0, 50, 0), td_v3_scale(drift, seconds)),
           .rotation = td_quat_from_yaw(spin * seconds));
}

// A walker 2 m from the middle of a platform that has been moving for half a second.
static td_entity board(td_vec3 velocity, float radians_a_second) {
    td_world *world = start(NULL);
    drift = velocity;
    spin = radians_a_second;
    shop.rules = drive;
    platform = put(world, td_v3(0, 50, 0), TD_COLLIDER(.kind = TD_KINEMATIC, .size = {6, 0.5F, 6}));
    td_entity walker = put_walker(world, 2, 50.25F, 0);
    TD_SET(world, walker, td_sensors, .ground = true);
    advance(world, 30);
    return walker;
}

static td_transform aboard(td_entity walker) {
    return td_transform_within(TD_GET(shop.world, platform, td_transform),
                               TD_GET(shop.world, walker, td_transform));
}

TEST(a_rider_keeps_its_spot_and_facing_however_the_platform_moves) {
    const struct {
        td_vec3 drift;
        float spin;
    } ways[] = {{{0, 2, 0}, 0}, {{0, 12, 0}, 0}, {{0, -8, 0}, 0},
                {{6, 0, 3}, 0}, {{0, 0, 0}, 2},  {{3, 1, 0}, -1}};
    for (size_t i = 0; i < TDI_COUNT(ways); i++) {
        td_entity walker = board(ways[i].drift, ways[i].spin);
        for (int step = 0; step < 300; step++) {
            advance(shop.world, 1);
            assert_near(td_v3_distance(aboard(walker).position, td_v3(2, 0.25F, 0)), 0, 0.02);
            assert_true(TD_GET(shop.world, walker, td_sensors).ground);
        }
        assert_near(td_quat_yaw(aboard(walker).rotation), 0, 0.01);
        assert_int_equal(shop.contact_count, 1);
    }
}

TEST(a_jump_from_a_moving_platform_clears_it_and_comes_down_on_the_same_spot) {
    td_entity walker = board(td_v3(6, 5, 0), 0);
    TD_SET(shop.world, walker, td_velocity, .linear = {0, 7, 0});
    float highest = 0;
    for (int step = 0; step < 60; step++) {
        advance(shop.world, 1);
        highest = fmaxf(highest, aboard(walker).position.y - 0.25F);
    }
    assert_near(highest, 1.17, 0.05);
    assert_near(td_v3_distance(aboard(walker).position, td_v3(2, 0.25F, 0)), 0, 0.05);
}

TEST(a_teleport_leaves_the_speed_of_the_platform_behind) {
    td_entity walker = board(td_v3(6, 0, 0), 0);
    TD_SET(shop.world, walker, td_transform, .position = {-20, 5, 0});
    advance(shop.world, 60);
    assert_near(td_v3_distance(position_of(shop.world, walker), td_v3(-20, 0, 0)), 0, 1e-3);
}

TEST(solid_walkers_that_start_in_one_place_can_walk_apart) {
    td_world *world = start(NULL);
    td_entity first = put(world, td_v3(0, 0, 0), TD_BODY(.solid = true));
    td_entity second = put(world, td_v3(0, 0, 0), TD_BODY(.solid = true));
    advance(world, 10);
    steer(world, first, 5, 0, 60);
    assert_near(td_v3_distance(position_of(world, first), td_v3(5, 0, 0)), 0, 1e-3);
    assert_near(td_v3_length(position_of(world, second)), 0, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHOP_TEST(a_rider_keeps_its_spot_and_facing_however_the_platform_moves),
        SHOP_TEST(a_jump_from_a_moving_platform_clears_it_and_comes_down_on_the_same_spot),
        SHOP_TEST(a_teleport_leaves_the_speed_of_the_platform_behind),
        SHOP_TEST(solid_walkers_that_start_in_one_place_can_walk_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
