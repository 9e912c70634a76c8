#include "physics/workshop.h"

enum { SQUARES = 24, CORNERS = SQUARES + 1 };

// A grid of triangles 12 m across, whose height is a function of x. A mirrored one is wound the other way.
static void add_terrain(float (*height)(float x), bool is_mirrored) {
    static td_vec3 vertices[CORNERS * CORNERS];
    static uint32_t triangles[SQUARES * SQUARES * 2][3];
    for (uint32_t i = 0; i < CORNERS * CORNERS; i++) {
        uint32_t row = i / CORNERS;
        float x = (float)(i % CORNERS) / 2 - 6;
        vertices[i] = td_v3(x, height(x), ((float)row / 2 - 6) * (is_mirrored ? -1 : 1));
    }
    for (size_t i = 0; i < (size_t)SQUARES * SQUARES; i++) {
        uint32_t corner = i / SQUARES * CORNERS + i % SQUARES;
        uint32_t halves[2][3] = {{corner, corner + CORNERS, corner + 1},
                                 {corner + 1, corner + CORNERS, corner + CORNERS + 1}};
        memcpy(triangles[2 * i], halves, sizeof halves);
    }
    add_test_model(&shop.content,
                   &(test_model){is_mirrored ? "mirrored" : "terrain", vertices, TDI_COUNT(vertices),
                                 (const uint32_t(*)[3])triangles, TDI_COUNT(triangles), NULL, 0});
}

static float level(float x) {
    return 0 * x;
}

static float hill(float x) {
    return fmaxf(0, 3 - fabsf(x) * 0.8F);
}

static td_entity put_modelled(td_world *world, td_vec3 position, const char *model, td_props body) {
    td_entity entity = put(world, position, body);
    TD_SET(world, entity, td_model, .name = model);
    return entity;
}

static float height_at(td_world *world, float x) {
    return td_cast_ray(world, td_v3(x, 50, 0.1F), td_v3(0, -1, 0), 99, NULL).point.y;
}

TEST(a_hull_stands_as_its_model_is_drawn_and_ignores_size) {
    td_world *world = start(NULL);
    td_entity crate = put_modelled(world, td_v3(4, 0, 0), "crate",
                                   TD_COLLIDER(.shape = TD_COLLIDER_HULL, .size = {9, 9, 9}));
    td_entity walker = put_walker(world, 0, 0, 0);
    steer(world, walker, 5, 0, 60);
    assert_near(position_of(world, walker).x, 2.65, 1e-3);
    assert_near(height_at(world, 4), 1, 1e-4);
    TD_SET(world, crate, td_model, .name = "hero");
    advance(world, 1);
    assert_near(height_at(world, 4), 1.1, 1e-4);
}

TEST(a_dynamic_hull_comes_to_rest_on_its_lowest_point) {
    td_world *world = start(NULL);
    td_entity crate = put_modelled(world, td_v3(0, 3, 0), "crate",
                                   TD_COLLIDER(.shape = TD_COLLIDER_HULL, .kind = TD_DYNAMIC));
    advance(world, 200);
    assert_near(position_of(world, crate).y, 0, 0.01);
}

TEST(the_hull_of_a_flat_model_holds_a_walker_and_a_ball) {
    add_box_model(&shop.content, "rug", td_v3(6, 0.01F, 6));
    td_world *world = start(NULL);
    put_modelled(world, td_v3(0, 3, 0), "rug", TD_COLLIDER(.shape = TD_COLLIDER_HULL));
    td_entity walker = put_walker(world, 1, 9, 0);
    td_entity ball = put_ball(world, -1, 9, 0);
    advance(world, 200);
    assert_near(position_of(world, walker).y, 3.01, 1e-3);
    assert_near(position_of(world, ball).y, 3.51, 0.01);
}

TEST(triangle_seams_cost_a_walker_nothing_whichever_way_they_are_wound) {
    add_terrain(level, false);
    add_terrain(level, true);
    for (int i = 0; i < 16; i++) {
        td_world *world = start(NULL);
        put_modelled(world, td_v3(0, 2, 0), i % 2 ? "mirrored" : "terrain",
                     TD_COLLIDER(.shape = TD_COLLIDER_MESH));
        td_vec3 way = td_quat_rotate(td_quat_from_yaw(TD_PI / 16 * (float)i), td_v3(5, 0, 0));
        td_entity walker = put_walker(world, -way.x, 2, -way.z);
        for (int step = 1; step <= 120; step++) {
            steer(world, walker, way.x, way.z, 1);
            td_vec3 wanted = td_v3_add(td_v3_scale(way, (float)step / 60 - 1), td_v3(0, 2, 0));
            assert_near(td_v3_distance(position_of(world, walker), wanted), 0, 1e-3);
            td_sensors sensors = TD_GET(world, walker, td_sensors);
            assert_true(sensors.ground && !sensors.wallAhead && !sensors.wallLeft && !sensors.wallRight);
        }
        assert_int_equal(shop.contact_count, 1);
        assert_near(td_cast_ray(world, td_v3(0.1F, 9, 0.2F), td_v3(0, -1, 0), 99, NULL).normal.y, 1, 1e-5);
    }
}

TEST(a_walker_crosses_a_mesh_hill_at_full_speed_without_leaving_it) {
    add_terrain(hill, false);
    td_world *world = start(NULL);
    put_modelled(world, td_v3(0, 0, 0), "terrain", TD_COLLIDER(.shape = TD_COLLIDER_MESH));
    td_entity walker = put_walker(world, -7, 0, -2);
    float highest = 0;
    for (int step = 1; step <= 170; step++) {
        steer(world, walker, 5, 1, 1);
        assert_near(position_of(world, walker).x, -7 + step / 12.0, 1e-3);
        assert_true(TD_GET(world, walker, td_sensors).ground);
        highest = fmaxf(highest, position_of(world, walker).y);
    }
    assert_near(highest, 3, 0.02);
}

TEST(a_mesh_is_a_step_if_it_is_low_and_else_a_wall_to_slide_along) {
    add_box_model(&shop.content, "kerb", td_v3(2, 0.5F, 40));
    add_box_model(&shop.content, "wall", td_v3(2, 0.9F, 40));
    td_world *world = start(NULL);
    put_modelled(world, td_v3(3, 0, 0), "kerb", TD_COLLIDER(.shape = TD_COLLIDER_MESH));
    put_modelled(world, td_v3(8, 0, 0), "wall", TD_COLLIDER(.shape = TD_COLLIDER_MESH));
    td_entity walker = put_walker(world, 0, 0, -15);
    steer(world, walker, 3, 4, 420);
    assert_near(td_v3_distance(position_of(world, walker), td_v3(6.65F, 0, 13)), 0, 0.01);
    steer(world, walker, 300, 0, 5);
    assert_near(position_of(world, walker).x, 6.65, 0.01);
}

TEST(a_box_slides_over_a_mesh_without_tripping_whichever_way_it_is_wound) {
    add_terrain(level, false);
    add_terrain(level, true);
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        td_world *world = start(NULL);
        put_modelled(world, td_v3(0, 2, 0), mirrored ? "mirrored" : "terrain",
                     TD_COLLIDER(.shape = TD_COLLIDER_MESH));
        td_entity box = put(world, td_v3(-5, 2.5F, 0.1F), TD_COLLIDER(.kind = TD_DYNAMIC, .friction = 0));
        TD_SET(world, box, td_velocity, .linear = {5, 0, 0});
        advance(world, 120);
        assert_near(td_v3_distance(position_of(world, box), td_v3(5, 2.5F, 0.1F)), 0, 0.05);
    }
}

TEST(the_colliders_of_a_mirrored_model_point_outward) {
    static const td_vec3 tent[] = {{0, 2, 0}, {2, 0, -2}, {2, 0, 2}, {-2, 0, 2}, {-2, 0, -2}};
    static const uint32_t inward[][3] = {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1}};
    add_test_model(&shop.content, &(test_model){"tent", tent, 5, inward, 4, NULL, 0});
    for (td_collider_shape shape = TD_COLLIDER_HULL; shape <= TD_COLLIDER_MESH; shape++) {
        td_world *world = start(NULL);
        put_modelled(world, td_v3(0, 0, 0), "tent", TD_COLLIDER(.shape = shape));
        td_entity ball = put_ball(world, 0.8F, 4, 0);
        advance(world, 120);
        assert_true(position_of(world, ball).x > 2.1F);
        td_hit hit = td_cast_ray(world, td_v3(-9, 1, 0.1F), td_v3(1, 0, 0), 20, NULL);
        assert_near(td_v3_dot(hit.normal, td_v3_normalize(td_v3(-1, 1, 0))), 1, 1e-4);
    }
}

TEST(triangles_without_area_do_no_harm) {
    static const td_vec3 corners[] = {{-4, 0, -4}, {0, 0, 4}, {4, 0, -4}, {0, 0, 0}, {0, 0, -4}, {0, 0, 0}};
    static const uint32_t triangles[][3] = {{3, 5, 3}, {1, 3, 4}, {0, 1, 2}};
    add_test_model(&shop.content, &(test_model){"sliver", corners, 6, triangles, 1, NULL, 0});
    add_test_model(&shop.content, &(test_model){"deck", corners, 6, triangles, 3, NULL, 0});
    td_world *world = start(NULL);
    put_modelled(world, td_v3(0, 2, 0), "deck", TD_COLLIDER(.shape = TD_COLLIDER_MESH));
    td_entity walker = put_walker(world, -1, 2, -1);
    td_entity ball = put_ball(world, 0, 3, -3);
    steer(world, walker, 2, 0, 60);
    assert_near(td_v3_distance(position_of(world, walker), td_v3(1, 2, -1)), 0, 1e-3);
    assert_near(position_of(world, ball).y, 2.5, 0.02);
    put_modelled(world, td_v3(0, 2, 0), "sliver", TD_COLLIDER(.shape = TD_COLLIDER_MESH));
    expect_words(failure_of_step(world), "too thin or too small");
}

static void expect_capsule(td_world *world, td_entity walker, float radius, float height) {
    assert_near(TD_GET(world, walker, td_body).radius, radius, 1e-6);
    assert_near(TD_GET(world, walker, td_body).height, height, 1e-6);
}

TEST(a_capsule_is_fitted_to_its_model_unless_the_game_says) {
    add_box_model(&shop.content, "card", td_v3(1, 2, 0));
    td_world *world = start(NULL);
    td_vec3 here = {0, 0, 0};
    td_entity bare = put(world, here, TD_BODY());
    td_entity fitted = put_modelled(world, here, "hero", TD_BODY());
    td_entity tall = put_modelled(world, here, "hero", TD_BODY(.height = 1.4F));
    td_entity wide = put_modelled(world, here, "hero", TD_BODY(.radius = 0.35F));
    td_entity flat = put_modelled(world, here, "card", TD_BODY());
    advance(world, 1);
    expect_capsule(world, bare, 0.35F, 1.4F);
    expect_capsule(world, fitted, 0.3F, 1.1F);
    expect_capsule(world, tall, 0.3F, 1.4F);
    expect_capsule(world, wide, 0.35F, 1.1F);
    expect_capsule(world, flat, 0.05F, 2);
    assert_int_equal(shop.warning_count, 0);
}

static void fat_walker(td_scene *s) {
    TD_ENTITY(s, .key = "fat", .body = TD_BODY(.radius = 2, .height = 1)) {
    }
}

TEST(a_radius_that_is_cut_is_stored_with_one_warning) {
    td_world *world = start(fat_walker);
    td_difference difference;
    assert_true(td_step_twice(world, &difference, NULL));
    advance(world = reload_workshop(), 10);
    expect_capsule(world, td_find_place(world, "fat"), 0.5F, 1);
    assert_int_equal(shop.warning_count, 1);
    expect_words(shop.warning,
                 "'fat': its radius of 2 is more than half its height of 1, so it was cut to 0.5");
}

static td_node_def mistake;

static void mistaken(td_scene *s) {
    TD_ENTITY(s, .key = "shed") {
        td_node_begin(s, &mistake);
        td_node_end(s);
    }
}

static void expect_refusal(const td_node_def *node, const char *cause) {
    mistake = *node;
    assert_null(try_scene(mistaken));
    expect_words(shop.error.message, "test_modelled_bodies.c:");
    expect_words(shop.error.message, "at 'shed/0'");
    expect_words(shop.error.message, cause);
}

TEST(a_collider_that_cannot_be_made_is_refused_at_load) {
    static const td_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    add_test_model(&shop.content, &(test_model){.name = "rock", .vertices = corners, .vertex_count = 4});
    expect_refusal(TD_NODE(.collider = TD_COLLIDER(.shape = TD_COLLIDER_HULL)),
                   "a hull collider takes its shape from a model");
    expect_refusal(TD_NODE(.collider = TD_COLLIDER(.shape = TD_COLLIDER_MESH)),
                   "a mesh collider takes its shape from a model");
    expect_refusal(
        TD_NODE(.model = "crate", .collider = TD_COLLIDER(.shape = TD_COLLIDER_MESH, .kind = TD_KINEMATIC)),
        "must be fixed");
    expect_refusal(TD_NODE(.model = "rock", .collider = TD_COLLIDER(.shape = TD_COLLIDER_MESH)),
                   "the triangles of the model 'rock'");
    expect_refusal(TD_NODE(.collider = TD_COLLIDER(), .body = TD_BODY()), "both a body and a collider");
}

TEST(a_system_that_asks_for_an_impossible_hull_fails_the_step) {
    static const td_vec3 dot[4] = {{0, 0, 0}};
    add_test_model(&shop.content, &(test_model){.name = "dot", .vertices = dot, .vertex_count = 4});
    td_world *world = start(NULL);
    td_entity thing = put(world, td_v3(0, 1, 0), TD_COLLIDER(.shape = TD_COLLIDER_HULL));
    expect_words(failure_of_step(world), "give the entity a model");
    TD_SET(world, thing, td_model, .name = "dot");
    expect_words(failure_of_step(world), "too thin or too small");
    advance(world, 1);
    assert_near(height_at(world, 0), 0, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHOP_TEST(a_hull_stands_as_its_model_is_drawn_and_ignores_size),
        SHOP_TEST(a_dynamic_hull_comes_to_rest_on_its_lowest_point),
        SHOP_TEST(the_hull_of_a_flat_model_holds_a_walker_and_a_ball),
        SHOP_TEST(triangle_seams_cost_a_walker_nothing_whichever_way_they_are_wound),
        SHOP_TEST(a_walker_crosses_a_mesh_hill_at_full_speed_without_leaving_it),
        SHOP_TEST(a_mesh_is_a_step_if_it_is_low_and_else_a_wall_to_slide_along),
        SHOP_TEST(a_box_slides_over_a_mesh_without_tripping_whichever_way_it_is_wound),
        SHOP_TEST(the_colliders_of_a_mirrored_model_point_outward),
        SHOP_TEST(triangles_without_area_do_no_harm),
        SHOP_TEST(a_capsule_is_fitted_to_its_model_unless_the_game_says),
        SHOP_TEST(a_radius_that_is_cut_is_stored_with_one_warning),
        SHOP_TEST(a_collider_that_cannot_be_made_is_refused_at_load),
        SHOP_TEST(a_system_that_asks_for_an_impossible_hull_fails_the_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
