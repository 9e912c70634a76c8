// Two builds of one small game, and what carries over from one to the other.
#include "support/play.h"

TD_ENUM_TYPE(OldTool, TD_CHOICE(OLD_HAND, "hand"), TD_CHOICE(OLD_AXE, "axe"), TD_CHOICE(OLD_SAW, "saw"));
TD_ENUM_TYPE(NewTool, TD_CHOICE(NEW_HAND, "hand"), TD_CHOICE(NEW_SAW, "saw"));
TD_TRAIT(OldBelt, "belt", TD_ARRAY(OldTool, slots, 3));
TD_TRAIT(NewBelt, "belt", TD_ARRAY(NewTool, slots, 3));
TD_TRAIT(Crouch, "crouch", TD_PLAYER_INPUT, TD_BOOL(isDown, false));

static void old_game(td_builder *b) {
    TD_LIST_TRAIT(b, OldBelt);
}

static void new_game(td_builder *b) {
    TD_LIST_TRAIT(b, NewBelt);
    TD_LIST_TRAIT(b, Crouch);
}

static play reload_as(play before, void (*build)(td_builder *)) {
    play after = {.game = td_game_create(TD_GAME_DEF(build), NULL)};
    after.world = td_world_migrate(before.world, TD_WORLD_DEF(.game = after.game), NULL);
    assert_non_null(after.world);
    play_stop(before);
    return after;
}

TEST(an_arrays_items_keep_their_positions_when_one_is_dropped) {
    play p = play_start(old_game, NULL);
    TD_SET(p.world, TD_ROOT, OldBelt, .slots = {OLD_AXE, OLD_SAW, OLD_HAND});
    p = reload_as(p, new_game);
    NewBelt belt = TD_GET(p.world, TD_ROOT, NewBelt);
    assert_int_equal(belt.slots[0], NEW_HAND);
    assert_int_equal(belt.slots[1], NEW_SAW);
    play_stop(p);
}

TEST(seated_players_get_an_input_that_a_reload_adds) {
    play p = play_start(old_game, NULL);
    td_submit_join(p.world, 1, NULL, 0);
    run_steps(p.world, 1);
    p = reload_as(p, new_game);
    assert_true(TD_HAS(p.world, td_seat(p.world, 1), Crouch));
    play_stop(p);
}

TD_TRAIT(Weather, "weather", TD_F32(wind, 1), TD_F32(rain, 2), TD_F32(fog, 3));
extern const td_plugin weather_plugin;
TD_PLUGIN(weather_plugin, b, .name = "weather", .description = "Has options.",
          .options = TD_TRAIT_OF(Weather)) {
}

static void stormy_game(td_builder *b) {
    TD_USE_PLUGIN(b, weather_plugin, TD_PROPS(Weather, .wind = 10, .rain = 20, .fog = 30));
}

static void calmer_game(td_builder *b) {
    TD_USE_PLUGIN(b, weather_plugin, TD_PROPS(Weather, .rain = 20, .fog = 31));
}

static void plain_game(td_builder *b) {
    TD_USE_PLUGIN(b, weather_plugin);
}

static td_vec3 weather_of(play p) {
    Weather weather = TD_GET(p.world, TD_ROOT, Weather);
    return td_v3(weather.wind, weather.rain, weather.fog);
}

TEST(an_option_is_written_when_it_changes_and_reset_when_it_is_dropped) {
    play p = play_start(stormy_game, NULL);
    TD_SET(p.world, TD_ROOT, Weather, .rain = 7, .fog = 7);
    p = reload_as(p, calmer_game);
    assert_near(weather_of(p), td_v3(1, 7, 31));
    p = reload_as(p, plain_game);
    assert_near(weather_of(p), td_v3(1, 2, 3));
    p = reload_as(p, stormy_game);
    assert_near(weather_of(p), td_v3(10, 20, 30));
    play_stop(p);
}

static void old_yard(td_scene *s) {
    TD_ENTITY(s, .key = "crate", .collider = TD_COLLIDER(.size = {1, 1, 1}, .friction = 1)) {
    }
    TD_ENTITY(s, .key = "ghost", .collider = TD_COLLIDER(.mass = 1),
              .authority = TD_AUTHORITY(.mode = TD_AUTHORITY_SHARED)) {
    }
    TD_ENTITY(s, .key = "post") {
    }
}

static void new_yard(td_scene *s) {
    TD_ENTITY(s, .key = "crate", .collider = TD_COLLIDER(.size = {2, 3, 4}, .friction = 1)) {
    }
    TD_ENTITY(s, .key = "ghost") {
    }
    TD_ENTITY(s, .key = "post", .collider = TD_COLLIDER(.mass = 1)) {
    }
}

static void list_yard(td_builder *b, td_scene_fn *declare) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    td_list_scene(b, &(td_scene_def){.size = sizeof(td_scene_def), .declare = declare, .name = "yard"});
}

static void old_yard_game(td_builder *b) {
    list_yard(b, old_yard);
}

static void new_yard_game(td_builder *b) {
    list_yard(b, new_yard);
}

TEST(a_reload_brings_what_has_changed_of_a_nodes_collider_and_authority) {
    play p = play_start(old_yard_game, TD_WORLD_DEF(.scene = "yard"));
    td_entity crate = td_find_place(p.world, "crate"), ghost = td_find_place(p.world, "ghost");
    TD_SET(p.world, crate, td_collider, .friction = 5);
    p = reload_as(p, new_yard_game);
    assert_near(TD_GET(p.world, crate, td_collider).size, td_v3(2, 3, 4));
    assert_true(TD_GET(p.world, crate, td_collider).friction == 5);
    assert_false(TD_HAS(p.world, ghost, td_collider));
    assert_true(TD_HAS(p.world, ghost, td_authority));
    assert_int_equal(TD_GET(p.world, ghost, td_authority).mode, TD_AUTHORITY_SERVER);
    assert_true(TD_HAS(p.world, td_find_place(p.world, "post"), td_collider));
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arrays_items_keep_their_positions_when_one_is_dropped),
        cmocka_unit_test(seated_players_get_an_input_that_a_reload_adds),
        cmocka_unit_test(an_option_is_written_when_it_changes_and_reset_when_it_is_dropped),
        cmocka_unit_test(a_reload_brings_what_has_changed_of_a_nodes_collider_and_authority),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
