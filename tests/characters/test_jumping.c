#include "characters/field.h"

#define TEST(name) static void name(void **state)

static void list_strict_game(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin, TD_PROPS(td_characters_options, .jumpEarly = 0, .solid = true));
    list_scenes(b);
}

static void list_lenient_game(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin, TD_PROPS(td_characters_options, .jumpLate = 0.1F));
    list_scenes(b);
}

static td_world *stand(void **state, void (*list)(td_builder *)) {
    if (*state) {
        close_yard(state);
    }
    td_world *world = make_yard(state, list, TD_ROLE_ALONE, "field")->world;
    td_submit_join(world, 1, NULL, 0);
    advance(world, 5);
    return world;
}

static void tap_jump(td_world *world) {
    td_submit_input(world, 1, TD_PROPS(td_input, .jump = true));
    advance(world, 1);
    td_submit_input(world, 1, TD_PROPS(td_input, .jump = false));
}

static bool is_grounded(td_world *world) {
    return TD_GET(world, character_of(world, 1), td_sensors).ground;
}

static bool is_rising(td_world *world) {
    return velocity_of(world, character_of(world, 1)).y > 0;
}

static bool jumps_after_losing_the_floor(void (*list)(td_builder *), int steps_late) {
    void *state = NULL;
    td_world *world = stand(&state, list);
    td_destroy(world, td_find_place(world, "floor"));
    advance(world, steps_late);
    assert_false(is_grounded(world));
    tap_jump(world);
    bool jumped = is_rising(world);
    close_yard(&state);
    return jumped;
}

TEST(a_jump_counts_after_a_ledge_only_for_as_long_as_the_game_allows) {
    (void)state;
    assert_true(jumps_after_losing_the_floor(list_lenient_game, 6));
    assert_false(jumps_after_losing_the_floor(list_lenient_game, 7));
    assert_false(jumps_after_losing_the_floor(list_characters, 1));
}

// A fall of 1.2 m ends on its 21st step.
static bool jumps_on_landing(void (*list)(td_builder *), int steps_early) {
    void *state = NULL;
    td_world *world = stand(&state, list);
    TD_SET(world, character_of(world, 1), td_transform, .position = {0, 1.2F, 0});
    TD_SET(world, character_of(world, 1), td_sensors, .ground = false);
    advance(world, 21 - steps_early);
    assert_false(is_grounded(world));
    tap_jump(world);
    advance(world, steps_early);
    bool jumped = is_rising(world);
    close_yard(&state);
    return jumped;
}

TEST(a_jump_counts_for_a_tenth_of_a_second_before_a_landing) {
    (void)state;
    assert_true(jumps_on_landing(list_characters, 6));
    assert_false(jumps_on_landing(list_characters, 7));
    assert_false(jumps_on_landing(list_strict_game, 1));
}

TEST(a_second_tap_just_after_taking_off_adds_nothing) {
    td_world *world = stand(state, list_characters);
    tap_jump(world);
    advance(world, 2);
    tap_jump(world);
    float highest = 0;
    for (int i = 0; i < 45; i++) {
        advance(world, 1);
        highest = fmaxf(highest, position_of(world, character_of(world, 1)).y);
    }
    assert_near(highest, 1.2, 0.005);
    assert_true(is_grounded(world));
    close_yard(state);
}

TEST(characters_block_each_other_only_if_the_game_asks) {
    for (int asks = 0; asks < 2; asks++) {
        td_world *world = stand(state, asks ? list_strict_game : list_characters);
        TD_SET(world, character_of(world, 1), td_transform, .position = {-2, 0, 0});
        td_submit_join(world, 2, NULL, 0);
        td_submit_input(world, 1, TD_PROPS(td_input, .moveX = 1));
        advance(world, 60);
        assert_near(position_of(world, character_of(world, 1)).x, asks ? -0.7 : 2.79, 0.01);
    }
    close_yard(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_counts_after_a_ledge_only_for_as_long_as_the_game_allows),
        cmocka_unit_test(a_jump_counts_for_a_tenth_of_a_second_before_a_landing),
        cmocka_unit_test(a_second_tap_just_after_taking_off_adds_nothing),
        cmocka_unit_test(characters_block_each_other_only_if_the_game_asks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
