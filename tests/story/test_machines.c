#include "story.h"

static void guard(td_scene *s) {
    TD_ENTITY(s, .key = "it", .position = {5, 0, 0}) {
        TD_USE(s, td_health);
        TD_USE(s, td_machine,
               .states =
                   TD_ITEMS(td_string, "calm/rest", "calm/stroll/out", "calm/stroll/back", "flee", "gone"),
               .transitions =
                   TD_ITEMS(td_transition, {.from = "calm", .to = "gone", .on = "poke"},
                            {.from = "calm/rest", .to = "calm/stroll", .on = "poke"},
                            {.from = "calm/stroll/out", .to = "calm/stroll/back", .after = 0.5F},
                            {.from = "calm/stroll", .to = "calm/rest", .after = 2},
                            {.from = "calm", .to = "flee", .when = "health.current < 20"},
                            {.from = "flee", .to = "calm", .on = "safe", .when = "health.current >= 20"},
                            {.from = "flee", .to = "flee", .on = "poke"}, {.to = "gone", .on = "vanish"}));
    }
}

static int64_t steps_until(const char *state) {
    int64_t since = TD_GET(the.world, at("it"), td_machine_state).since.items[1];
    WAIT_FOR(td_is_in_state(the.world, at("it"), state));
    return td_world_step_number(the.world) - since;
}

static void the_innermost_transition_wins_and_each_state_keeps_its_own_time(void **state) {
    start(state, guard, 1);
    assert_heard("+calm +calm/rest ");
    assert_true(order("send", "poke", 0));
    assert_heard("-calm/rest +calm/stroll +calm/stroll/out ");
    assert_int_equal(steps_until("calm/stroll/back"), 30);
    WAIT_FOR(td_is_in_state(the.screen, at("it"), "calm/stroll/back"));
    assert_false(TD_HAS(the.screen, at("it"), td_machine) && *state);
    assert_int_equal(steps_until("calm/rest"), 120);
    assert_heard("-calm/stroll/out +calm/stroll/back -calm/stroll/back -calm/stroll +calm/rest ");
    assert_false(td_is_in_state(the.world, at("it"), "cal") || order("send", "unheard", 0) ||
                 order("send", "", 0));
    assert_true(order("send", "poke", 0));
    finish();
}

static void conditions_guard_events_and_a_state_can_be_entered_again(void **state) {
    start(state, guard, 1);
    edit(at("it"), TD_PROPS(td_health, .current = 10));
    assert_heard("+calm +calm/rest -calm/rest -calm +flee ");
    assert_false(order("send", "safe", 0));
    assert_true(order("send", "poke", 0));
    assert_heard("-flee +flee ");
    edit(at("it"), TD_PROPS(td_health, .current = 20));
    assert_true(order("send", "safe", 0) && td_is_in_state(the.world, at("it"), "calm/rest"));
    assert_true(order("send", "vanish", 0));
    assert_false(order("send", "vanish", 0));
    assert_true(order("go", "calm/stroll", 0) && td_is_in_state(the.world, at("it"), "calm/stroll/out"));
    finish();
}

static void an_edited_machine_keeps_its_state_if_it_still_has_it(void **state) {
    start(state, guard, 1);
    order("go", "flee", 0);
    edit(at("it"),
         TD_PROPS(td_machine, .states = TD_ITEMS(td_string, "idle", "flee/fast"), .transitions = {0}));
    assert_true(td_is_in_state(the.world, at("it"), "flee/fast"));
    edit(at("it"), TD_PROPS(td_machine, .states = TD_ITEMS(td_string, "idle")));
    assert_true(td_is_in_state(the.world, at("it"), "idle"));
    finish();
}

TEST(a_condition_reads_the_entity_then_its_seat_then_the_root) {
    the.declare = nothing;
    play p = play_start(list_story, TD_WORLD_DEF(.scene = "declared"));
    td_submit_join(p.world, 1, NULL, 0);
    run_steps(p.world, 1);
    td_entity seat = td_seat(p.world, 1), body = TD_GET(p.world, seat, td_player).body;
    TD_SET(p.world, body, td_health, .current = 0.1F);
    TD_SET(p.world, seat, Order, .number = -7, .text = "a && b");
    TD_SET(p.world, TD_ROOT, Order, .number = 3);
    TD_SET(p.world, TD_ROOT, td_round_status, .phase = TD_ROUND_WON);
    static const char *const truths[] = {"",
                                         "health",
                                         " ! fallen ",
                                         "health.current == 0.1",
                                         "health.current<health.maximum",
                                         "order.number == -7",
                                         "order.text == 'a && b'",
                                         "roundStatus.phase != 'lost'",
                                         "fallen && health || wallet",
                                         "collider.collidesWith == 1",
                                         "order.answer == false"};
    static const char *const lies[] = {"fallen",       "!order.text",      "order.number > -7",
                                       "wallet.coins", "health && fallen", "roundStatus.phase == 'wo'"};
    for (size_t i = 0; i < sizeof truths / sizeof *truths; i++) {
        assert_true(td_holds(p.world, body, truths[i]));
    }
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++) {
        assert_false(td_holds(p.world, body, lies[i]));
    }
    assert_true(td_holds(p.world, TD_NONE, "order.number >= 3"));
    assert_ok(td_world_check(p.world, &error));

    static const char *const mistakes[][2] = {
        {"health || helth", "not list, 'helth'"},   {"health.curent", "not have, 'curent'"},
        {"health.current = 1", "its end at '= 1'"}, {"order.text == 'a", "closing quote"},
        {"order.text < 'a'", "text only"},          {"order.text == 1", "text only"},
        {"transform.position", "not 'position'"},   {"health &&", "needs a trait"}};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_false(td_holds(p.world, body, mistakes[i][0]));
        assert_contains(kept_error(p.world), mistakes[i][1]);
    }
    play_stop(p);
}

static td_machine mistaken;

static void mistaken_machine(td_scene *s) {
    TD_ENTITY(s, .key = "it") {
        td_use(s, TD_WHOLE(td_machine, mistaken), (td_source)TD_HERE);
    }
}

TEST(a_mistake_is_reported_at_once_with_its_place) {
    mistaken = (td_machine){TD_ITEMS(td_string, "a", "b"), TD_ITEMS(td_transition, {"a", "c", .on = ""})};
    assert_contains(mistake_in(mistaken_machine),
                    "the machine of 'it' has a transition to a state that it does not list, 'c'");
    mistaken.transitions.items[0] = (td_transition){"b", "a", .when = "helth"};
    assert_contains(mistake_in(mistaken_machine), "'helth'");
    mistaken.states.items[0] = "a/b/c/d/e";
    assert_contains(mistake_in(mistaken_machine), "unlike 'a/b/c/d/e'");
}

TEST(listing_the_plugins_changes_nothing_in_a_scene_that_uses_none) {
    the.declare = nothing;
    play plain = play_start(list_basics, TD_WORLD_DEF(.scene = "declared"));
    play listed = play_start(list_story, TD_WORLD_DEF(.scene = "declared"));
    td_submit_join(plain.world, 1, NULL, 0);
    td_submit_join(listed.world, 1, NULL, 0);
    run_steps(plain.world, 30);
    run_steps(listed.world, 30);
    assert_int_equal(td_world_hash(plain.world), td_world_hash(listed.world));
    assert_null(td_find_trait(plain.world, "machine"));
    play_stop(plain);
    play_stop(listed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(the_innermost_transition_wins_and_each_state_keeps_its_own_time),
        BOTH_WAYS(conditions_guard_events_and_a_state_can_be_entered_again),
        BOTH_WAYS(an_edited_machine_keeps_its_state_if_it_still_has_it),
        cmocka_unit_test(a_condition_reads_the_entity_then_its_seat_then_the_root),
        cmocka_unit_test(a_mistake_is_reported_at_once_with_its_place),
        cmocka_unit_test(listing_the_plugins_changes_nothing_in_a_scene_that_uses_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
