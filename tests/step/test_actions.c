#include "step/actions.h"
#include "support/play.h"

TD_TRAIT(Weapons, "weapons", TD_PLAYER_INPUT, TD_BOOL(fire, false), TD_U8(slot, 0, TD_RANGE(0, 4, 1)),
         TD_BOOL(jump, false));

TD_PLUGIN(weapons_plugin, b, .name = "weapons") {
    TD_LIST_TRAIT(b, Weapons);
}

static void armed(td_builder *b) {
    TD_USE_PLUGIN(b, weapons_plugin);
}

static Weapons act(play p, const char *name, double value) {
    tdi_action action;
    td_field_set passed;
    assert_true(tdi_find_action(p.game, name, &action, NULL));
    assert_true(td_submit_input(p.world, 1, tdi_action_props(action, value, &(Weapons){0}, &passed)));
    run_steps(p.world, 1);
    return TD_GET(p.world, td_seat(p.world, 1), Weapons);
}

TEST(an_action_sets_its_own_field_alone_within_its_range) {
    play p = play_start(armed, NULL);
    td_submit_join(p.world, 1, NULL, 0);
    assert_true(act(p, "fire", 0.3).fire);
    Weapons weapons = act(p, "slot", 9);
    assert_true(weapons.fire && weapons.slot == 4);
    assert_true(act(p, "weapons.jump", 1).jump);
    assert_false(act(p, "weapons.fire", 0).fire);
    play_stop(p);
}

TEST(a_name_that_is_no_action_or_two_is_refused_with_what_to_write) {
    play p = play_start(armed, NULL);
    tdi_action action;
    td_error error;
    assert_false(tdi_find_action(p.game, "fira", &action, &error));
    assert_contains(error.message, "did you mean 'fire'?");
    assert_false(tdi_find_action(p.game, "jump", &action, &error));
    assert_contains(error.message, "'input.jump' or 'weapons.jump'");
    assert_false(tdi_find_action(p.game, "number", &action, &error));
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_action_sets_its_own_field_alone_within_its_range),
        cmocka_unit_test(a_name_that_is_no_action_or_two_is_refused_with_what_to_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
