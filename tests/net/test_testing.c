// The public testing header, used as a game's own test would use it.
#include "support/play.h"

#include <tandem/plugins/characters.h>
#include <tandem/testing.h>

TD_TRAIT(Horn, "horn", TD_PLAYER_INPUT, TD_BOOL(blown, false));
TD_TRAIT(Noise, "noise", TD_U32(steps, 0));

static void hearHorns(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(Horn, horn)) {
        TD_SET(step->world, TD_ROOT, Noise, .steps = TD_GET(step->world, TD_ROOT, Noise).steps + horn->blown);
    }
}

static void meadow(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {200, 1, 200})) {
    }
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn);
    }
}

TD_PLUGIN(horns_plugin, b, .name = "horns") {
    TD_LIST_TRAIT(b, Horn);
    TD_LIST_TRAIT(b, Noise);
    TD_SYSTEM(b, TD_RULES, hearHorns);
}

static void list_parts(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, horns_plugin);
    TD_SCENE(b, meadow);
}

static td_game *game;
static td_rig *rig;
static td_error error;

#define assert_ok(call)                \
    if (!(call)) {                     \
        fail_msg("%s", error.message); \
    }

static void start(bool is_room, uint32_t players) {
    td_rig_destroy(rig);
    assert_ok(rig = td_rig_create(TD_RIG_DEF(.game = game, .scene = "meadow", .players = players,
                                             .is_room = is_room, .line.latency_ms = 100),
                                  &error));
    assert_ok(td_rig_run(rig, 1, &error));
}

static float z_seen_by(uint32_t viewer, uint32_t player) {
    return TD_GET(td_rig_screen(rig, viewer), td_rig_body(rig, player), td_transform).position.z;
}

TEST(one_player_sees_another_walk_and_stop) {
    for (int is_room = 0; is_room <= 1; is_room++) {
        start(is_room, 2);
        TD_HOLD(rig, 1, td_input, .moveZ = -1);
        assert_ok(td_rig_run(rig, 60, &error));
        td_rig_release(rig, 1);
        assert_ok(TD_RUN_UNTIL(rig, z_seen_by(2, 1) < -4.99f, 60, &error));
        assert_ok(td_rig_run(rig, 60, &error));
        assert_float_equal(z_seen_by(2, 1), -5, 0.01);
        assert_int_equal(td_rig_stats(rig, 2)->bytes_in > 0, is_room);
    }
}

TEST(a_tap_of_a_games_own_input_lasts_one_step) {
    for (int is_room = 0; is_room <= 1; is_room++) {
        start(is_room, 1);
        for (int i = 0; i < 3; i++) {
            TD_TAP(rig, 1, Horn, .blown = true);
            assert_ok(td_rig_run(rig, 1 + i % 2, &error));
        }
        assert_ok(td_rig_run(rig, 30, &error));
        assert_int_equal(TD_GET(td_rig_screen(rig, 1), TD_ROOT, Noise).steps, 3);
    }
}

TEST(players_join_late_and_leave) {
    for (int is_room = 0; is_room <= 1; is_room++) {
        start(is_room, 1);
        td_entity first = td_rig_body(rig, 1);
        assert_int_equal(td_rig_join(rig, &error), 2);
        assert_true(td_is_alive(td_rig_screen(rig, 2), first));
        td_rig_leave(rig, 1);
        assert_null(td_rig_screen(rig, 1));
        assert_ok(TD_RUN_UNTIL(rig, !td_is_alive(td_rig_screen(rig, 2), first), 30, &error));
    }
}

TEST(a_stalled_client_neither_steps_nor_hears_and_then_catches_up) {
    start(true, 2);
    TD_HOLD(rig, 1, td_input, .moveZ = -1);
    td_rig_stall(rig, 2, 60);
    int64_t step = td_world_step_number(td_rig_screen(rig, 2));
    assert_ok(td_rig_run(rig, 60, &error));
    assert_int_equal(td_world_step_number(td_rig_screen(rig, 2)), step);
    assert_true(z_seen_by(2, 1) == 0);
    assert_ok(TD_RUN_UNTIL(rig, z_seen_by(2, 1) < -3, 2, &error));
}

TEST(a_line_can_be_cut_and_mended) {
    start(true, 2);
    td_rig_set_line(rig, 1, (td_line){.loss_percent = 100});
    TD_TAP(rig, 1, Horn, .blown = true);
    assert_false(TD_RUN_UNTIL(rig, TD_GET(td_rig_world(rig), TD_ROOT, Noise).steps, 60, &error));
    assert_contains(error.message, "still false at tick 61: TD_GET(td_rig_world(rig), TD_ROOT, Noise).steps");
    td_rig_set_line(rig, 1, (td_line){0});
    assert_ok(TD_RUN_UNTIL(rig, TD_GET(td_rig_screen(rig, 2), TD_ROOT, Noise).steps, 60, &error));
}

TEST(a_dropped_player_comes_back_to_their_character) {
    start(true, 2);
    td_entity body = td_rig_body(rig, 1);
    td_world *screen = td_rig_screen(rig, 1);
    td_rig_drop(rig, 1);
    TD_TAP(rig, 2, Horn, .blown = true);
    assert_ok(td_rig_run(rig, 600, &error));
    assert_int_equal(TD_GET(screen, TD_ROOT, Noise).steps, 0);
    assert_ok(td_rig_reconnect(rig, 1, &error));
    assert_int_equal(TD_GET(screen, TD_ROOT, Noise).steps, 1);
    assert_in_range(td_rig_stats(rig, 1)->lead, 6, 10); // The reports that were lost add two for a while.

    assert_ok(td_rig_reload(rig, 1, &error));
    assert_same(td_rig_body(rig, 1), body);
    TD_HOLD(rig, 1, td_input, .moveZ = -1);
    assert_ok(TD_RUN_UNTIL(rig, z_seen_by(2, 1) < -1, 60, &error));
}

TEST(a_player_who_stays_away_loses_their_seat_and_can_start_again) {
    start(true, 1);
    td_entity body = td_rig_body(rig, 1);
    td_rig_drop(rig, 1);
    assert_ok(TD_RUN_UNTIL(rig, !td_is_alive(td_rig_world(rig), body), 31 * 60, &error));
    assert_false(td_rig_reconnect(rig, 1, &error));
    assert_contains(error.message, "player 1 is out of the room");
    assert_ok(td_rig_reload(rig, 1, &error));
    assert_true(td_is_alive(td_rig_screen(rig, 1), td_rig_body(rig, 1)));
}

static const char *next_error(void) {
    assert_false(td_rig_run(rig, 1, &error));
    return error.message;
}

TEST(a_mistake_is_reported_by_the_next_run) {
    start(false, 1);
    TD_HOLD(rig, 2, Horn, .blown = true);
    assert_contains(next_error(), "TD_HOLD: player 2 is not in the game");
    TD_TAP(rig, 1, Noise, .steps = 1);
    assert_contains(next_error(), "'noise' is no input");
    td_rig_stall(rig, 1, 10);
    assert_contains(next_error(), "td_rig_stall needs a room");
    start(true, 1);
    td_rig_set_line(rig, 1, (td_line){.latency_ms = -1});
    assert_contains(next_error(), "latency_ms must be from 0 to 10000");
    assert_ok(td_rig_run(rig, 1, &error));
}

int main(void) {
    game = td_game_create(TD_GAME_DEF(list_parts), NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_player_sees_another_walk_and_stop),
        cmocka_unit_test(a_tap_of_a_games_own_input_lasts_one_step),
        cmocka_unit_test(players_join_late_and_leave),
        cmocka_unit_test(a_stalled_client_neither_steps_nor_hears_and_then_catches_up),
        cmocka_unit_test(a_line_can_be_cut_and_mended),
        cmocka_unit_test(a_dropped_player_comes_back_to_their_character),
        cmocka_unit_test(a_player_who_stays_away_loses_their_seat_and_can_start_again),
        cmocka_unit_test(a_mistake_is_reported_by_the_next_run),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    td_rig_destroy(rig);
    td_game_destroy(game);
    return failures;
}
