#include "characters/field.h"

// On the root, it asks for a scene.
TD_TRAIT(Journey, "journey", TD_STRING(to, ""));

static void travel(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(Journey, journey)) {
        TD_LOAD_SCENE(step->referee, journey->to);
        TD_REMOVE(step->world, it.entity, Journey);
    }
}

TD_PLUGIN(journeys_plugin, b, .name = "journeys", .description = "Loads the scene that a test asks for.") {
    TD_LIST_TRAIT(b, Journey);
    TD_SYSTEM(b, TD_RULES, travel);
}

static void list_game(td_builder *b) {
    list_characters(b);
    TD_USE_PLUGIN(b, journeys_plugin);
}

static void list_tuned_game(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin, TD_PROPS(td_physics_options, .gravity = 5));
    TD_USE_PLUGIN(
        b, td_characters_plugin,
        TD_PROPS(td_characters_options, .speed = 8, .acceleration = 16, .jumpHeight = 3, .stepHeight = 0));
    list_scenes(b);
}

static int open_field(void **state) {
    td_submit_join(make_yard(state, list_game, TD_ROLE_ALONE, "field")->world, 1, NULL, 0);
    return 0;
}

static int open_tuned_field(void **state) {
    td_submit_join(make_yard(state, list_tuned_game, TD_ROLE_ALONE, "field")->world, 1, NULL, 0);
    return 0;
}

#define FIELD_TEST(test) cmocka_unit_test_setup_teardown(test, open_field, close_yard)
#define PRESS(...) td_submit_input(WORLD, 1, TD_PROPS(td_input, __VA_ARGS__))
#define HERO character_of(WORLD, 1)

static void load(td_world *world, const char *scene) {
    TD_SET(world, TD_ROOT, Journey, .to = scene);
    advance(world, 2);
}

// Jumps once, and returns how far from the ground the character gets.
static float jump(td_world *world) {
    advance(world, 90);
    td_entity hero = character_of(world, 1);
    float ground = position_of(world, hero).y;
    float farthest = 0;
    for (int i = 0; i < 200; i++) {
        td_submit_input(world, 1, TD_PROPS(td_input, .jump = i < 30));
        advance(world, 1);
        farthest = fmaxf(farthest, fabsf(position_of(world, hero).y - ground));
    }
    assert_near(position_of(world, hero).y, ground, 1e-3);
    return farthest;
}

static void a_joining_player_owns_and_controls_a_character(void **state) {
    td_submit_join(WORLD, 2, NULL, 0);
    advance(WORLD, 1);
    td_entity second = character_of(WORLD, 2);
    assert_true(TD_HAS(WORLD, second, td_body) && TD_HAS(WORLD, second, td_wallet));
    assert_near(TD_GET(WORLD, second, td_health).current, 100, 0);
    assert_int_equal(TD_GET(WORLD, second, td_authority).mode, TD_AUTHORITY_CLIENT);
    assert_int_equal(TD_GET(WORLD, second, td_authority).owner, 2);
    assert_true(td_same(TD_GET(WORLD, td_seat(WORLD, 2), td_player).body, second));
    assert_near(td_v3_length(position_of(WORLD, second)), 0, 0);
}

static void a_character_goes_with_its_player_and_a_returning_one_starts_afresh(void **state) {
    td_submit_join(WORLD, 2, NULL, 0);
    advance(WORLD, 1);
    td_entity first = HERO;
    td_entity second = character_of(WORLD, 2);
    td_submit_leave(WORLD, 1);
    td_submit_leave(WORLD, 2);
    td_submit_join(WORLD, 2, NULL, 0);
    advance(WORLD, 1);
    assert_false(td_is_alive(WORLD, first) || td_is_alive(WORLD, second));
    assert_true(td_is_none(HERO));
    assert_true(td_is_alive(WORLD, character_of(WORLD, 2)));
}

static void each_step_changes_the_velocity_and_then_moves(void **state) {
    PRESS(.moveZ = -1);
    double distance = 0;
    for (int step = 1; step <= 27; step++) {
        advance(WORLD, 1);
        distance += fmin(5, step * 50.0 / 60) / 60;
        assert_near(position_of(WORLD, HERO).z, -distance, 1e-5);
        assert_int_equal(position_of(WORLD, HERO).z < -2, step == 27);
    }
    PRESS(.moveZ = 0);
    advance(WORLD, 7);
    assert_near(td_v3_length(velocity_of(WORLD, HERO)), 0, 0);
}

static void a_diagonal_is_no_faster_and_half_a_stick_is_half_as_fast(void **state) {
    PRESS(.moveX = 1, .moveZ = -1);
    advance(WORLD, 20);
    assert_near(velocity_of(WORLD, HERO).x, 5 / sqrt(2), 1e-5);
    assert_near(velocity_of(WORLD, HERO).z, -5 / sqrt(2), 1e-5);
    PRESS(.moveX = 0.5F, .moveZ = 0);
    advance(WORLD, 20);
    assert_near(td_v3_length(velocity_of(WORLD, HERO)), 2.5, 1e-5);
}

static void it_runs_relative_to_the_yaw_and_turns_to_face_that_way(void **state) {
    PRESS(.moveZ = -1, .yaw = 2);
    advance(WORLD, 3);
    assert_near(td_quat_yaw(TD_GET(WORLD, HERO, td_transform).rotation), 3 * 14 / 60.0, 1e-4);
    advance(WORLD, 20);
    assert_near(velocity_of(WORLD, HERO).x, -5 * sin(2), 1e-4);
    assert_near(velocity_of(WORLD, HERO).z, -5 * cos(2), 1e-4);
    PRESS(.moveZ = 0, .yaw = 0);
    advance(WORLD, 20);
    assert_near(td_quat_yaw(TD_GET(WORLD, HERO, td_transform).rotation), 2, 1e-3);
}

static void it_jumps_its_height_and_only_from_the_ground(void **state) {
    assert_near(jump(WORLD), 1.2, 2e-3);
}

static void it_jumps_down_from_a_ceiling(void **state) {
    put(WORLD, td_v3(0, 6.5F, 0), TD_COLLIDER(.size = {50, 1, 50}));
    advance(WORLD, 1);
    TD_SET(WORLD, HERO, td_gravity, .scale = -1);
    PRESS(.moveX = 1);
    assert_near(jump(WORLD), 1.2, 2e-3);
    td_quat rotation = TD_GET(WORLD, HERO, td_transform).rotation;
    assert_near(position_of(WORLD, HERO).y, 6, 1e-3);
    assert_near(td_quat_rotate(rotation, td_v3(0, 0, -1)).x, 1, 1e-4);
    assert_near(td_quat_rotate(rotation, td_v3(0, 1, 0)).y, -1, 1e-4);
}

static void options_tune_the_run_the_jump_and_the_body(void **state) {
    assert_near(jump(WORLD), 3, 2e-3);
    PRESS(.moveX = 1);
    advance(WORLD, 15);
    assert_near(velocity_of(WORLD, HERO).x, 4, 1e-4);
    advance(WORLD, 30);
    assert_near(velocity_of(WORLD, HERO).x, 8, 1e-4);
    assert_near(TD_GET(WORLD, HERO, td_body).stepHeight, 0, 0);
}

static void players_keep_their_characters_and_take_a_new_scenes_spawns_in_turn(void **state) {
    td_submit_join(WORLD, 2, NULL, 0);
    advance(WORLD, 1);
    td_entity hero = HERO;
    TD_SET(WORLD, hero, td_wallet, .coins = 3);
    load(WORLD, "arena");
    assert_int_equal(TD_GET(WORLD, hero, td_wallet).coins, 3);
    assert_near(position_of(WORLD, hero).x * position_of(WORLD, character_of(WORLD, 2)).x, -100, 0);
    td_transform at = TD_GET(WORLD, hero, td_transform);
    assert_near(td_quat_rotate(at.rotation, td_v3(0, 0, -1)).x, -at.position.x / 10, 1e-5);
}

static void a_newcomer_takes_the_spawn_that_a_leaver_had(void **state) {
    td_submit_join(WORLD, 2, NULL, 0);
    load(WORLD, "arena");
    td_entity vacated = td_spawn_of(WORLD, character_of(WORLD, 2));
    td_submit_leave(WORLD, 2);
    td_submit_join(WORLD, 3, NULL, 0);
    advance(WORLD, 1);
    assert_true(td_same(td_spawn_of(WORLD, character_of(WORLD, 3)), vacated));
    assert_near(position_of(WORLD, character_of(WORLD, 3)).x, 10, 0);
}

static void side_on_it_runs_along_x_alone_and_turns_at_once(void **state) {
    advance(WORLD, 1);
    TD_SET(WORLD, TD_ROOT, td_characters_options, .sideOn = true);
    PRESS(.moveX = -1, .moveZ = -1, .yaw = 1);
    advance(WORLD, 1);
    assert_near(td_quat_yaw(TD_GET(WORLD, HERO, td_transform).rotation), TD_PI / 2, 1e-3);
    advance(WORLD, 30);
    assert_near(velocity_of(WORLD, HERO).x, -5, 1e-4);
    assert_near(position_of(WORLD, HERO).z, 0, 0);
}

static void a_player_waits_for_a_scene_that_has_a_spawn(void **state) {
    load(WORLD, "bare");
    td_submit_join(WORLD, 2, NULL, 0);
    advance(WORLD, 5);
    assert_true(td_is_none(character_of(WORLD, 2)));
    load(WORLD, "field");
    assert_true(td_is_alive(WORLD, character_of(WORLD, 2)));
}

static void a_code_reload_leaves_a_character_where_it_runs(void **state) {
    PRESS(.moveZ = -1);
    advance(WORLD, 60);
    float before = position_of(WORLD, HERO).z;
    advance(reload(*state), 60);
    assert_near(position_of(WORLD, HERO).z, before - 5, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIELD_TEST(a_joining_player_owns_and_controls_a_character),
        FIELD_TEST(a_character_goes_with_its_player_and_a_returning_one_starts_afresh),
        FIELD_TEST(each_step_changes_the_velocity_and_then_moves),
        FIELD_TEST(a_diagonal_is_no_faster_and_half_a_stick_is_half_as_fast),
        FIELD_TEST(it_runs_relative_to_the_yaw_and_turns_to_face_that_way),
        FIELD_TEST(it_jumps_its_height_and_only_from_the_ground),
        FIELD_TEST(it_jumps_down_from_a_ceiling),
        cmocka_unit_test_setup_teardown(options_tune_the_run_the_jump_and_the_body, open_tuned_field,
                                        close_yard),
        FIELD_TEST(players_keep_their_characters_and_take_a_new_scenes_spawns_in_turn),
        FIELD_TEST(a_newcomer_takes_the_spawn_that_a_leaver_had),
        FIELD_TEST(side_on_it_runs_along_x_alone_and_turns_at_once),
        FIELD_TEST(a_player_waits_for_a_scene_that_has_a_spawn),
        FIELD_TEST(a_code_reload_leaves_a_character_where_it_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
