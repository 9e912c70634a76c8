// Pickup, interact, trigger and health.
#include "behaviours/playground.h"

static int begun, ended;

static void on_begin(const td_step *step, td_entity entity) {
    assert_true(td_is_alive(step->world, entity));
    assert_int_equal(begun++, ended);
}

static void on_end(const td_step *step, td_entity entity) {
    (void)step, (void)entity;
    assert_int_equal(++ended, begun);
}

static void coin_between(td_scene *s) {
    arena(s);
    if (TD_STATE(s, Switches).isOn) {
        TD_ENTITY(s, .key = "coin") {
            TD_USE(s, td_pickup, .reward = 5, .radius = 10);
        }
    }
}

TEST(a_pickup_pays_once_and_a_tie_goes_to_the_lower_player) {
    start(coin_between, for_two(SETTING));
    edit(TD_ROOT, TD_PROPS(Switches, .isOn = true));
    play(60);
    assert_int_equal(TD_GET(the.screen, player(1), td_wallet).coins, 5);
    assert_int_equal(TD_GET(the.world, player(2), td_wallet).coins, 0);
    assert_true(td_is_none(at("coin")));
    assert_int_equal(the.pickups, 1);
}

static void levers(td_scene *s) {
    field(s);
    block(s, "wall", td_v3(0.5F, 0, 0), td_v3(0.1F, 2, 1));
    TD_ENTITY(s, .key = "walled", .position = {0.8F, 0, 0}) {
        TD_USE(s, td_interact);
    }
    TD_ENTITY(s, .key = "far", .position = {-1.9F, 0, 0}) {
        TD_USE(s, td_interact, .prompt = "Far");
    }
    TD_ENTITY(s, .key = "near", .position = {0, 0.5F, -1.5F}, .collider = TD_COLLIDER()) {
        TD_USE(s, td_interact, .prompt = "Near");
        TD_USE(s, td_interact_prompt);
        TD_ON(s, td_interact_prompt, "show", on_begin);
        TD_ON(s, td_interact_prompt, "hide", on_end);
    }
}

static uint32_t uses_of(const char *place) {
    return TD_GET(the.world, at(place), td_interact).uses;
}

TEST(each_press_uses_the_nearest_in_reach_and_sight_once) {
    begun = ended = 0;
    start(levers, SETTING);
    play(5);
    for (int i = 0; i < 20; i++) {
        hold((td_input){.interact = true}, i == 0 ? 60 : 1);
        play(1 + i % 3);
    }
    play(60);
    assert_int_equal(uses_of("near"), 20);
    assert_int_equal(the.uses, 20);
    teleport(player(1), 0, 0, 9);
    play(40);
    hold((td_input){.interact = true}, 40);
    assert_int_equal(uses_of("near") + uses_of("far") + uses_of("walled"), 20);
}

TEST(a_character_can_press_in_the_step_in_which_it_appears) {
    begun = ended = 0;
    start(levers, SETTING);
    hold((td_input){.interact = true}, 60);
    assert_int_equal(uses_of("near"), 1);
}

TEST(the_prompt_passes_to_the_next_when_its_entity_goes) {
    begun = ended = 0;
    start(levers, SETTING);
    play(30);
    assert_true(TD_HAS(the.screen, at("near"), td_prompting));
    td_destroy(the.world, at("near"));
    for (int i = 0; i < 60 && !strstr(the.drawn, "Far"); i++) {
        play(1);
    }
    assert_non_null(strstr(the.drawn, "Far"));
    assert_int_equal(ended, 1);
}

static void porch(td_scene *s) {
    field(s);
    TD_ENTITY(s, .key = "mat", .position = {0, 0, -1}) {
        TD_USE(s, td_trigger);
        TD_ON(s, td_trigger, "enter", on_begin);
        TD_ON(s, td_trigger, "exit", on_end);
    }
}

static void restart(const td_step *step) {
    td_restart_scene(step->referee);
}

static void load_field(const td_step *step) {
    TD_LOAD_SCENE(step->referee, "field");
}

static void settle_at(int enters, int exits) {
    play(50);
    assert_int_equal(begun, enters);
    assert_int_equal(ended, exits);
}

TEST(each_enter_has_one_exit_however_it_ends) {
    begun = ended = 0;
    start(porch, SETTING);
    settle_at(1, 0);
    hold((td_input){.moveX = 1}, 40);
    settle_at(1, 1);
    rule(restart);
    settle_at(2, 1);
    rule(restart);
    settle_at(3, 2);
    td_destroy(the.world, at("mat"));
    settle_at(3, 3);
    rule(restart);
    settle_at(4, 3);
    td_destroy(the.world, player(1));
    settle_at(4, 4);
    rule(restart);
    settle_at(5, 4);
    rule(load_field);
    settle_at(5, 5);
}

TEST(a_code_reload_repeats_no_enter) {
    begun = ended = 0;
    start(porch, ALONE);
    settle_at(1, 0);
    td_world *reloaded = td_world_migrate(the.world, TD_WORLD_DEF(.game = the.game), NULL);
    advance(reloaded, 2);
    td_destroy(reloaded, at("mat"));
    advance(reloaded, 2);
    td_world_destroy(reloaded);
    assert_int_equal(begun + ended, 2);
}

static void targets(td_scene *s) {
    field(s);
    TD_ENTITY(s, .key = "ogre") {
        TD_USE(s, td_health, .maximum = 250);
    }
    TD_ENTITY(s, .key = "crate", .position = {3, 0.5F, 0}, .collider = TD_COLLIDER()) {
        TD_USE(s, td_health, .current = 10);
        TD_USE(s, td_respawn, .seconds = 2);
    }
}

static void slay_ogre(const td_step *step) {
    assert_near(td_damage(step->referee, at("ogre"), 30, TD_NONE), 30, 0);
    assert_near(td_damage(step->referee, at("ogre"), NAN, TD_NONE), 0, 0);
    assert_near(td_heal(step->referee, at("ogre"), 50), 30, 0);
    assert_near(td_damage(step->referee, at("ogre"), 999, player(1)), 250, 0);
    assert_near(td_heal(step->referee, at("ogre"), 50) + td_damage(step->referee, at("ogre"), 1, TD_NONE), 0,
                0);
}

TEST(health_starts_full_stays_in_bounds_and_ends_in_one_death) {
    start(targets, SETTING);
    assert_near(TD_GET(the.screen, at("ogre"), td_health).current, 250, 0);
    edit(at("ogre"), TD_PROPS(td_health, .current = 900));
    assert_near(TD_GET(the.world, at("ogre"), td_health).current, 250, 0);
    rule(slay_ogre);
    assert_true(td_is_none(at("ogre")));
    play(40);
    assert_int_equal(the.deaths, 1);
    assert_true(td_same(the.death.by, player(1)));
}

TEST(a_respawner_is_gone_for_its_seconds_and_returns_where_it_began) {
    start(targets, SETTING);
    play(1);
    teleport(at("crate"), 6, 0.5F, 0);
    edit(at("crate"), TD_PROPS(td_health, .current = 0));
    play(119);
    assert_false(TD_GET(the.world, at("crate"), td_collider).enabled);
    assert_true(TD_HAS(the.screen, at("crate"), td_undrawn));
    play(1);
    assert_near(TD_GET(the.world, at("crate"), td_health).current, 100, 0);
    assert_true(TD_GET(the.world, at("crate"), td_collider).enabled);
    assert_at(where(at("crate")), 3, 0.5F, 0, 0);
    play(40);
    assert_false(TD_HAS(the.screen, at("crate"), td_undrawn));
    assert_int_equal(the.returns, 1);
}

TEST(a_fallen_character_cannot_move_and_comes_back_at_its_spawn) {
    start(field, SETTING);
    hold((td_input){.moveX = 1}, 60);
    edit(player(1), TD_PROPS(td_health, .current = 0));
    play(50);
    td_vec3 grave = where(player(1));
    hold((td_input){.moveX = 1, .jump = true}, 100);
    assert_at(where(player(1)), grave.x, grave.y, grave.z, 1e-3);
    assert_true(td_is_none(td_nearest_character(the.world, grave).entity));
    play(90);
    assert_at(position_of(the.screen, player(1)), 0, 0, 0, 0.01);
    assert_near(TD_GET(the.screen, player(1), td_health).current, 100, 0);
}

TEST(listing_the_plugin_changes_nothing_in_a_scene_that_does_not_use_it) {
    uint64_t hashes[2];
    for (int is_listed = 0; is_listed < 2; is_listed++) {
        td_world *world =
            make_yard(state, is_listed ? list_behaviours : list_characters, TD_ROLE_ALONE, "pitch")->world;
        td_submit_join(world, 1, NULL, 0);
        td_submit_input(world, 1, TD_PROPS(td_input, .moveZ = -1, .interact = true));
        advance(world, 60);
        hashes[is_listed] = td_world_hash(world);
        close_yard(state);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_pickup_pays_once_and_a_tie_goes_to_the_lower_player),
        BOTH_WAYS(each_press_uses_the_nearest_in_reach_and_sight_once),
        BOTH_WAYS(a_character_can_press_in_the_step_in_which_it_appears),
        BOTH_WAYS(the_prompt_passes_to_the_next_when_its_entity_goes),
        BOTH_WAYS(each_enter_has_one_exit_however_it_ends),
        ONCE(a_code_reload_repeats_no_enter),
        BOTH_WAYS(health_starts_full_stays_in_bounds_and_ends_in_one_death),
        BOTH_WAYS(a_respawner_is_gone_for_its_seconds_and_returns_where_it_began),
        BOTH_WAYS(a_fallen_character_cannot_move_and_comes_back_at_its_spawn),
        ONCE(listing_the_plugin_changes_nothing_in_a_scene_that_does_not_use_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
