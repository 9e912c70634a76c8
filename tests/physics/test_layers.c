#include "physics/workshop.h"

static void haunted(td_scene *s) {
    TD_ENTITY(s, .key = "ghost",
              .body = TD_BODY(.layer = "ghosts", .collidesWith = TD_ITEMS(td_string, "default", "wards"))) {
    }
    TD_ENTITY(s, .key = "knight", .position = {0, 0, 1}, .body = TD_BODY()) {
    }
    TD_ENTITY(s, .key = "wall", .position = {3, 1, 0},
              .collider = TD_COLLIDER(.size = {1, 2, 9}, .layer = "walls")) {
    }
    TD_ENTITY(s, .key = "ward", .position = {6, 1, 0},
              .collider =
                  TD_COLLIDER(.size = {1, 2, 9}, .layer = "wards",
                              .collidesWith = TD_ITEMS(td_string, "ghosts", "bullets", "characters"))) {
    }
}

TEST(a_walker_meets_only_what_both_sides_collide_with) {
    td_world *world = start(haunted);
    td_entity ghost = td_find_place(world, "ghost");
    td_entity knight = td_find_place(world, "knight");
    steer(world, ghost, 5, 0, 120);
    steer(world, knight, 5, 0, 120);
    assert_near(position_of(world, ghost).x, 5.15, 1e-3);
    assert_near(position_of(world, knight).x, 2.15, 1e-3);
    TD_SET(world, td_find_place(world, "wall"), td_collider, .enabled = false);
    steer(world, knight, 5, 0, 120);
    assert_near(position_of(world, knight).x, 12.15, 1e-3);
}

TEST(a_sleeping_body_falls_once_its_shelf_is_no_longer_in_its_way) {
    for (int way = 0; way < 4; way++) {
        td_world *world = start(NULL);
        td_entity shelf = put(world, td_v3(0, 3, 0), TD_COLLIDER(.layer = "shelves"));
        td_entity ball = put_ball(world, 0, 4, 0);
        advance(world, 400);
        assert_near(position_of(world, ball).y, 4, 0.01);
        switch (way) {
        case 0:
            TD_SET(world, shelf, td_collider, .collidesWith = TD_ITEMS(td_string, "bullets"));
            break;
        case 1:
            TD_SET(world, ball, td_collider, .collidesWith = TD_ITEMS(td_string, "default"));
            break;
        case 2:
            TD_SET(world, shelf, td_collider, .enabled = false);
            break;
        default:
            TD_SET(world, shelf, td_transform, .position = {9, 3, 0});
        }
        advance(world, 120);
        assert_near(position_of(world, ball).y, 0.5, 0.01);
    }
}

TEST(an_empty_list_of_layers_meets_nothing_and_all_meets_everything) {
    td_world *world = start(NULL);
    td_entity ghost = put_ball(world, 0, 2, 0);
    td_entity ball = put_ball(world, 3, 2, 0);
    TD_SET(world, ghost, td_collider, .collidesWith = {0});
    TD_SET(world, ball, td_collider, .collidesWith = TD_ITEMS(td_string, "bullets", TD_ALL_LAYERS));
    advance(world, 120);
    assert_true(position_of(world, ghost).y < -10);
    assert_near(position_of(world, ball).y, 0.5, 0.01);
}

static td_props mistake;

static void mistaken(td_scene *s) {
    haunted(s);
    TD_ENTITY(s, .key = "oops", .collider = mistake) {
    }
}

static void expect_refusal(td_props collider, const char *cause) {
    mistake = collider;
    assert_null(try_scene(mistaken));
    expect_words(shop.error.message, "test_layers.c:");
    expect_words(shop.error.message, cause);
}

TEST(a_bad_layer_or_label_is_refused_at_load) {
    expect_refusal(TD_COLLIDER(.collidesWith = TD_ITEMS(td_string, "walls", "gosts")),
                   "at 'oops': collidesWith names the layer 'gosts'");
    expect_words(shop.error.message, "did you mean 'ghosts'?");
    expect_refusal(TD_COLLIDER(.layer = "red-team"),
                   "at 'oops': the layer name 'red-team' must match [a-z][A-Za-z0-9]*");
    expect_refusal(TD_COLLIDER(.layer = "all"), "'all' stands for every layer");
    expect_refusal(TD_COLLIDER(.collidesWith = TD_ITEMS(td_string, "Walls")), "'Walls' must match");
    char label[TD_MAX_LABEL + 2] = {0};
    expect_refusal(TD_COLLIDER(.label = memset(label, 'x', TD_MAX_LABEL + 1)), "longer than 63 bytes");
}

static int layers_wanted;
static int first_layer;

static void layered(td_scene *s) {
    for (int i = 0; i < layers_wanted; i++) {
        TD_ENTITY(s, .collider = TD_COLLIDER(.layer = td_key(s, "layer%d", first_layer + i))) {
        }
    }
}

static void go_on_to_other_layers(const td_step *step) {
    first_layer += layers_wanted;
    TD_LOAD_SCENE(step->referee, "tested");
    shop.rules = NULL;
}

TEST(each_scene_may_use_32_layers) {
    layers_wanted = 29; // beside "default", "characters" and the game's own
    td_world *world = start(layered);
    shop.rules = go_on_to_other_layers;
    advance(world, 3);
    td_volume *origin = TD_VOLUME(.extent = {1, 1, 1});
    assert_int_equal(td_overlap(world, origin, TD_BODY_FILTER(.layers = TD_LAYERS("layer57")), NULL, 0), 1);
    layers_wanted++;
    assert_null(try_scene(layered));
    expect_words(shop.error.message, "one layer more than the 32");
}

TEST(a_bad_layer_from_a_system_fails_the_step) {
    td_world *world = start(NULL);
    put(world, td_v3(0, 3, 0), TD_BODY(.layer = "Ghosts"));
    expect_words(failure_of_step(world), "the layer name 'Ghosts' must match");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHOP_TEST(a_walker_meets_only_what_both_sides_collide_with),
        SHOP_TEST(a_sleeping_body_falls_once_its_shelf_is_no_longer_in_its_way),
        SHOP_TEST(an_empty_list_of_layers_meets_nothing_and_all_meets_everything),
        SHOP_TEST(a_bad_layer_or_label_is_refused_at_load),
        SHOP_TEST(each_scene_may_use_32_layers),
        SHOP_TEST(a_bad_layer_from_a_system_fails_the_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
