#include "story.h"

static td_round_status status_on(td_world *world) {
    return TD_GET(world, TD_ROOT, td_round_status);
}

static int64_t steps_until(td_round_phase phase) {
    int64_t before = td_world_step_number(the.world);
    WAIT_FOR(status_on(the.world).phase == phase);
    return td_world_step_number(the.world) - before;
}

static void for_two(td_scene *s) {
    TD_ENTITY(s, .key = "it") {
        TD_USE(s, td_round, .target = 5, .seconds = 2, .minPlayers = 2, .readySeconds = 2,
               .restartSeconds = 1.5F);
    }
}

static void a_round_waits_for_players_is_won_at_its_target_and_starts_again(void **state) {
    start(state, for_two, 1);
    RUN(130);
    assert_true(draws(the.screen, "Waiting for players"));
    assert_false(order("score", "", 1) || order("end", "", true));
    td_rig_join(the.rig, NULL);
    WAIT_FOR(draws(the.screen, "Starts in 1"));
    steps_until(TD_ROUND_PLAYING);
    assert_true(order("score", "", 4) && order("score", "", -1));
    WAIT_FOR(draws(the.screen, "3 / 5"));
    assert_true(td_is_round_playing(the.screen) && draws(the.screen, "\"0:0"));

    td_entity first = at("it");
    assert_true(order("score", "", 2));
    assert_int_equal(status_on(the.world).phase, TD_ROUND_WON);
    assert_false(order("score", "", 1));
    WAIT_FOR(draws(td_rig_screen(the.rig, 2), "Round won"));
    steps_until(TD_ROUND_READY);
    assert_false(td_is_alive(the.world, first));
    uint32_t loads = TD_GET(the.world, TD_ROOT, td_current_scene).loads;
    assert_int_equal(steps_until(TD_ROUND_PLAYING), 121);
    assert_int_equal(steps_until(TD_ROUND_LOST), 120);
    assert_int_equal(TD_GET(the.world, TD_ROOT, td_current_scene).loads, loads);
    assert_true(status_on(the.world).number == 2 && status_on(the.world).score == 0);
    assert_heard("began won began lost ");
    finish();
}

static void survival(td_scene *s) {
    TD_ENTITY(s, .key = "it") {
        TD_USE(s, td_round, .seconds = 3, .winsOnTime = true, .readySeconds = 0, .restartSeconds = 0,
               .reloadsScene = false, .drawn = false);
    }
}

static void a_game_can_end_and_restart_its_rounds_itself(void **state) {
    start(state, survival, 1);
    td_entity first = at("it");
    steps_until(TD_ROUND_PLAYING);
    assert_true(order("score", "", INT32_MAX) && order("score", "", 1));
    assert_int_equal(status_on(the.world).score, INT32_MAX);
    steps_until(TD_ROUND_WON);
    RUN(60);
    assert_true(status_on(the.screen).phase == TD_ROUND_WON && status_on(the.screen).secondsLeft == -1);
    assert_false(draws(the.screen, "Round"));
    assert_true(order("restart", "", 0));
    steps_until(TD_ROUND_PLAYING);
    assert_true(order("end", "", false) && td_is_alive(the.world, first));
    assert_heard("began won began lost ");

    assert_true(order("load", "declared", 0));
    steps_until(TD_ROUND_PLAYING);
    assert_int_equal(status_on(the.world).number, 3);
    assert_true(order("load", "nothing", 0));
    WAIT_FOR(!TD_HAS(the.screen, TD_ROOT, td_round_status));
    assert_false(order("restart", "", 0));
    finish();
}

static void two_rounds(td_scene *s) {
    survival(s);
    TD_ENTITY(s, .key = "other") {
        TD_USE(s, td_round);
    }
}

TEST(a_scene_has_one_round) {
    assert_contains(mistake_in(two_rounds), "'other' is the scene's second round");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_round_waits_for_players_is_won_at_its_target_and_starts_again),
        BOTH_WAYS(a_game_can_end_and_restart_its_rounds_itself),
        cmocka_unit_test(a_scene_has_one_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
