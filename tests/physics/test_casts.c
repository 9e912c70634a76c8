#include "physics/workshop.h"

static const td_vec3 EYE = {0, 1, 0}, EAST = {1, 0, 0};

static td_entity put_block(td_world *world, float x, td_props collider) {
    return put(world, td_v3(x, 1, 0), collider);
}

static td_entity first_east(const td_body_filter *filter) {
    return td_cast_ray(shop.world, EYE, EAST, INFINITY, filter).entity;
}

TEST(a_ray_gives_the_first_body_with_its_distance_point_and_normal) {
    td_world *world = start(NULL);
    put_block(world, 9, TD_COLLIDER());
    td_entity near = put_block(world, 4, TD_COLLIDER(.shape = TD_COLLIDER_SPHERE));
    advance(world, 1);
    td_hit hit = td_cast_ray(world, EYE, td_v3(7, 0, 0), 10, NULL);
    assert_true(td_same(hit.entity, near));
    assert_near(hit.distance, 3.5, 1e-5);
    assert_near(td_v3_distance(hit.point, td_v3(3.5F, 1, 0)), 0, 1e-5);
    assert_near(hit.normal.x, -1, 1e-5);

    hit = td_cast_ray(world, EYE, EAST, 3.4F, NULL);
    assert_true(td_is_none(hit.entity) && isinf(hit.distance));
    hit = td_cast_ray(world, td_v3(4, 1, 0), EAST, 10, NULL);
    assert_true(td_same(hit.entity, near) && hit.distance == 0 && hit.normal.x == -1);
    assert_true(td_is_none(td_cast_ray(world, EYE, td_v3(0, 0, 0), 10, NULL).entity));
}

TEST(a_filter_chooses_by_kind_sensor_walker_layer_and_entity) {
    td_world *world = start(NULL);
    td_entity walker = put(world, td_v3(2, 0, 0), TD_BODY(.collidesWith = TD_ITEMS(td_string, "default")));
    td_entity sensor = put_block(world, 4, TD_COLLIDER(.sensor = true));
    td_entity bullet = put_block(world, 6, TD_COLLIDER(.kind = TD_DYNAMIC, .layer = "bullets"));
    td_entity lift = put_block(world, 8, TD_COLLIDER(.kind = TD_KINEMATIC));
    td_entity wall = put_block(world, 10, TD_COLLIDER(.layer = "walls"));
    advance(world, 1);
    assert_true(td_same(first_east(NULL), bullet));
    assert_true(td_same(first_east(TD_BODY_FILTER(.kinds = TD_FIND_WALKERS)), walker));
    assert_true(td_same(first_east(TD_BODY_FILTER(.sensors = true)), sensor));
    assert_true(td_same(first_east(TD_BODY_FILTER(.kinds = TD_FIND_KINEMATIC, .sensors = true)), lift));
    assert_true(td_same(first_east(TD_BODY_FILTER(.kinds = TD_FIND_FIXED)), wall));
    assert_true(td_same(first_east(TD_BODY_FILTER(.ignore = bullet)), lift));
    assert_true(td_same(first_east(TD_BODY_FILTER(.like = walker)), lift));
    assert_true(td_same(first_east(TD_BODY_FILTER(.layers = TD_LAYERS("doors", "walls"))), wall));
    assert_true(td_is_none(first_east(TD_BODY_FILTER(.layers = TD_LAYERS("doors")))));
}

TEST(a_shape_hits_what_a_ray_would_miss) {
    td_world *world = start(NULL);
    td_entity block = put(world, td_v3(5, 1, 0.8F), TD_COLLIDER());
    advance(world, 1);
    assert_true(td_is_none(first_east(NULL)));
    td_hit hit = td_cast_shape(world, TD_VOLUME(.extent = {1, 1, 1}, .position = EYE), EAST, INFINITY, NULL);
    assert_true(td_same(hit.entity, block));
    assert_near(hit.distance, 4, 1e-3);
    assert_near(hit.point.x, 4.5, 1e-3);
    assert_near(hit.normal.x, -1, 1e-3);

    td_volume *plank = TD_VOLUME(.extent = {2, 0.2F, 0.2F}, .position = EYE);
    assert_true(td_is_none(td_cast_shape(world, plank, EAST, 20, NULL).entity));
    plank->rotation = td_quat_from_yaw(TD_PI / 2);
    assert_near(td_cast_shape(world, plank, EAST, 20, NULL).distance, 4.4, 1e-3);
}

TEST(ties_and_overlaps_go_by_entity_index) {
    td_world *world = start(NULL);
    td_entity blocks[9];
    for (int i = 0; i < 9; i++) {
        blocks[i] = td_spawn(world);
    }
    for (int i = 0; i < 9; i++) {
        TD_SET(world, blocks[i * 4 % 9], td_transform, .position = {5, 1, 0});
        TD_ADD(world, blocks[(i * 4 + 5) % 9], td_collider);
        advance(world, 1);
    }
    assert_true(td_same(first_east(NULL), blocks[0]));
    td_volume *ball = TD_VOLUME(.shape = TD_COLLIDER_SPHERE, .extent = {1, 1, 1}, .position = {4.1F, 1, 0});
    td_entity found[4];
    assert_int_equal(td_overlap(world, ball, NULL, found, 4), 9);
    assert_memory_equal(found, blocks, sizeof found);
    assert_int_equal(td_overlap(world, ball, NULL, NULL, 0), 9);
    ball->position = td_v3(4.1F, 1.9F, 0);
    assert_int_equal(td_overlap(world, ball, NULL, found, 4), 0);
}

static td_hit seen;

static void look_down(const td_step *step) {
    seen = td_cast_ray(step->world, td_v3(0, 5, 0), td_v3(0, -1, 0), 20, NULL);
    td_overlap(step->world, TD_VOLUME(.extent = {9, 9, 9}), NULL, NULL, 0);
}

TEST(rules_see_a_body_from_its_first_step_to_its_last) {
    td_world *world = start(NULL);
    shop.rules = look_down;
    advance(world, 1);
    assert_true(td_same(seen.entity, shop.floor));
    td_entity block = put_block(world, 0, TD_COLLIDER());
    advance(world, 1);
    assert_near(seen.distance, 3.5, 1e-5);
    TD_SET(world, block, td_transform, .position = {0, 3, 0});
    advance(world, 1);
    assert_near(seen.distance, 1.5, 1e-5);
    advance(world = reload_workshop(), 1);
    assert_near(seen.distance, 1.5, 1e-5);
    td_destroy(world, block);
    advance(world, 1);
    assert_true(td_same(seen.entity, shop.floor));
}

TEST(asking_changes_no_hash) {
    uint64_t hashes[2];
    for (int asks = 0; asks < 2; asks++) {
        td_world *world = start(NULL);
        shop.rules = asks ? look_down : NULL;
        for (int i = 0; i < 10; i++) {
            put_ball(world, 0.1F * (float)i, 1 + (float)i, 0);
        }
        advance(world, 120);
        hashes[asks] = td_world_hash(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_bad_question_is_an_error_that_finds_nothing) {
    td_world *world = start(NULL);
    advance(world, 1);
    assert_true(td_is_none(td_cast_ray(world, td_v3(NAN, 0, 0), EAST, 1, NULL).entity));
    expect_words(failure_of_step(world), "a query must start within");
    assert_true(td_is_none(td_cast_ray(world, EYE, td_v3(0, -INFINITY, 0), 9, NULL).entity));
    expect_words(failure_of_step(world), "finite direction");
    assert_int_equal(td_overlap(world, TD_VOLUME(.extent = {1, 0, 1}), NULL, NULL, 0), 0);
    expect_words(failure_of_step(world), "extent must be from 0.001 to 10000 m, not 1, 0, 1");
    assert_int_equal(td_overlap(world, TD_VOLUME(.shape = TD_COLLIDER_HULL), NULL, NULL, 0), 0);
    expect_words(failure_of_step(world), "a volume is a box");
}

// How many of the changes that were heard cover a point.
static int changes_at(float x, td_collider_kind kind) {
    int count = 0;
    for (int i = 0; i < shop.change_count; i++) {
        td_solids_changed change = shop.changes[i];
        count += change.kind == kind && change.min.x <= x && x <= change.max.x;
    }
    return count;
}

static void hear_changes(void) {
    shop.change_count = 0;
    advance(shop.world, 3);
}

TEST(a_change_of_solids_is_announced_where_it_was_and_where_it_is) {
    td_world *world = start(NULL);
    hear_changes();
    td_entity wall = put_block(world, 10, TD_COLLIDER());
    td_entity lift = put_block(world, 30, TD_COLLIDER(.kind = TD_KINEMATIC));
    hear_changes();
    assert_true(changes_at(10, TD_FIXED) == 1 && changes_at(30, TD_KINEMATIC) == 1 && shop.change_count == 2);
    TD_SET(world, wall, td_transform, .position = {20, 1, 0});
    TD_SET(world, lift, td_transform, .position = {35, 1, 0});
    hear_changes();
    assert_true(changes_at(10, TD_FIXED) && changes_at(20, TD_FIXED) && !changes_at(15, TD_FIXED));
    assert_true(changes_at(30, TD_KINEMATIC) && changes_at(35, TD_KINEMATIC));
    TD_SET(world, wall, td_collider, .enabled = false);
    hear_changes();
    assert_true(changes_at(20, TD_FIXED) == 1 && shop.change_count == 1);

    put_ball(world, 0, 3, 0);
    put_walker(world, 5, 3, 0);
    put_block(world, 8, TD_COLLIDER(.sensor = true));
    hear_changes();
    assert_int_equal(shop.change_count, 0);
}

TEST(many_changes_are_covered_by_few_events) {
    td_world *world = start(NULL);
    hear_changes();
    for (int i = 0; i < 100; i++) {
        put_block(world, 2 * (float)i, TD_COLLIDER());
    }
    hear_changes();
    assert_true(shop.change_count <= 16);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(changes_at(2 * (float)i, TD_FIXED), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHOP_TEST(a_ray_gives_the_first_body_with_its_distance_point_and_normal),
        SHOP_TEST(a_filter_chooses_by_kind_sensor_walker_layer_and_entity),
        SHOP_TEST(a_shape_hits_what_a_ray_would_miss),
        SHOP_TEST(ties_and_overlaps_go_by_entity_index),
        SHOP_TEST(rules_see_a_body_from_its_first_step_to_its_last),
        SHOP_TEST(asking_changes_no_hash),
        SHOP_TEST(a_bad_question_is_an_error_that_finds_nothing),
        SHOP_TEST(a_change_of_solids_is_announced_where_it_was_and_where_it_is),
        SHOP_TEST(many_changes_are_covered_by_few_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
