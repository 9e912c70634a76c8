// Stats, cooldowns and resources, and that none of the six plugins touches a scene that does not use it.
#include "gear/camp.h"
#include "step/runtime.h"

#include <math.h>

static void athlete(td_scene *s) {
    TD_USE(s, td_resources,
           .pools = TD_ITEMS(td_pool, {.name = "mana", .maximum = 100, .regeneration = 30, .delay = 0.5f},
                             {.name = "health", .regeneration = 20, .delay = 1}));
    TD_USE(s, td_stats,
           .stats = TD_ITEMS(td_stat, {.name = "power", .base = 10, .minimum = 2, .maximum = 90},
                             {.name = "speed", .base = 1, .drives = "pace.factor"},
                             {.name = "vigour", .base = 100, .drives = "health.maximum"},
                             {.name = "wisdom", .base = 100, .drives = "resources.mana.maximum"},
                             {.name = "wealth", .base = 2.6f, .drives = "wallet.coins"}));
}

static void modify(td_modifier modifier, float seconds) {
    assert_true(td_add_modifier(the.referee, the.body, modifier, seconds));
}

static float power(td_world *world) {
    return td_stat_of(world, the.body, "power");
}

// ---- Stats

TEST(flat_and_percent_add_up_and_more_multiplies) {
    start(athlete, NULL, with_players(SETTING, 2));
    modify((td_modifier){"power", "sword", .flat = 4, .percent = 0.25f}, 0);
    modify((td_modifier){"power", "ring", .flat = 2, .percent = 0.25f, .more = 1}, 0);
    modify((td_modifier){"power", "curse", .more = -0.25f}, 0);
    modify((td_modifier){"luck", "charm", .flat = 1000}, 0);
    assert_true(power(the.room) == 16 * 1.5f * 2 * 0.75f);
    run_until(power(td_rig_screen(the.rig, 2)) == 36, 90);
    assert_true(!SETTING.is_room || !TD_HAS(td_rig_screen(the.rig, 2), the.body, td_modifiers));
    assert_true(td_stat_of(the.room, td_rig_body(the.rig, 2), "power") == 10);
    assert_true(td_stat_of(the.room, the.body, "luck") == 0);

    assert_int_equal(td_remove_modifiers(the.referee, the.body, "ring"), 1);
    assert_int_equal(td_remove_modifiers(the.referee, the.body, "ring"), 0);
    run_until(power(the.screen) == 14 * 1.25f * 0.75f, 90);
}

TEST(a_stat_is_held_to_its_range) {
    start(athlete, NULL, ALONE);
    modify((td_modifier){"power", "a", .flat = 500}, 0);
    assert_true(power(the.room) == 90);
    modify((td_modifier){"power", "b", .more = -3}, 0);
    assert_true(power(the.room) == 2);
    for (int i = 0; i < 12; i++) {
        modify((td_modifier){"speed", "c", .more = 3e38f}, 0);
    }
    run(1);
    assert_true(isfinite(td_stat_of(the.room, the.body, "speed")));
    assert_true(TD_GET(the.room, the.body, td_pace).factor == 20);
}

TEST(a_modifier_ends_on_time_and_leaves_nothing) {
    start(athlete, NULL, SETTING);
    modify((td_modifier){"power", "tonic", .flat = 5}, 0.5f);
    run(29);
    assert_true(power(the.room) == 15);
    run(1);
    assert_true(TD_GET(the.room, the.body, td_stats).stats.items[0].value == 10);
    assert_false(TD_HAS(the.room, the.body, td_modifiers));
}

TEST(stats_drive_fields_and_items_of_lists) {
    start(athlete, NULL, SETTING);
    assert_int_equal(TD_GET(the.screen, the.body, td_wallet).coins, 3);
    assert_false(TD_HAS(the.room, at("start"), td_health));
    modify((td_modifier){"vigour", "fever", .percent = -0.4f}, 0);
    modify((td_modifier){"wisdom", "hat", .flat = 50}, 0);
    run(1);
    assert_true(health_of(the.body) == 60);
    run_until(td_resource_of(the.screen, the.body, "mana").maximum == 150, 90);
}

static void hardy(td_scene *s) {
    TD_USE(s, td_stats,
           .stats = TD_ITEMS(td_stat, {.name = "vigour", .base = 250, .drives = "health.maximum"}));
}

static void giants(td_scene *s) {
    TD_ENTITY(s, .key = "giant") {
        hardy(s);
    }
    TD_ENTITY(s, .key = "wounded") {
        hardy(s);
        TD_USE(s, td_health, .current = 30);
    }
}

TEST(health_starts_full_under_a_driven_maximum_and_later_growth_heals_nothing) {
    start(hardy, giants, ALONE);
    assert_true(health_of(the.body) == 250 && health_of(at("giant")) == 250 &&
                health_of(at("wounded")) == 30);
    modify((td_modifier){"vigour", "helmet", .flat = 50}, 0);
    run(1);
    assert_true(TD_GET(the.room, the.body, td_health).maximum == 300 && health_of(the.body) == 250);
}

TEST(a_stat_that_drives_run_speed_satisfies_the_movement_filter) {
    setting given = LOSSY;
    given.client_moves = true;
    start(athlete, NULL, given);
    TD_HOLD(the.rig, 1, td_input, .moveZ = -1);
    modify((td_modifier){"speed", "wings", .more = 2}, 2);
    run(100);
    assert_float_equal(TD_GET(the.room, the.body, td_velocity).linear.z, -15, 0.1);
    run(50);
    modify((td_modifier){"speed", "mud", .more = -0.8f}, 2);
    run(100);
    assert_float_equal(TD_GET(the.room, the.body, td_velocity).linear.z, -1, 0.1);
    assert_float_equal(TD_GET(the.room, the.body, td_move_limits).speed, 1, 0.001);
    run(90);
    assert_float_equal(TD_GET(the.room, the.body, td_velocity).linear.z, -5, 0.1);
    assert_int_equal(td_refusals_of(the.room, 1), 0);
    assert_int_equal(corrections(), 0);
}

static const char *driven;

static void misdriven(td_scene *s) {
    TD_USE(s, td_stats, .stats = TD_ITEMS(td_stat, {.name = "speed", .drives = driven}));
}

TEST(a_wrong_field_to_drive_is_named) {
    static const char *const cases[][2] = {{"pace", "a trait and a field"},
                                           {"paces.factor", "no trait 'paces'"},
                                           {"pace.speed", "no number named 'speed'"},
                                           {"body.label", "no number named 'label'"},
                                           {"resources.mana.maximum", "no item named 'mana'"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        driven = cases[i][0];
        assert_contains(mistake_in(misdriven, NULL), cases[i][1]);
    }
}

TEST(modifiers_past_the_limit_or_not_finite_are_refused) {
    start(athlete, NULL, ALONE);
    assert_false(td_add_modifier(the.referee, the.body, (td_modifier){"power", .flat = NAN}, 0));
    assert_contains(kept_error(the.room), "finite");
    for (int i = 0; i < TD_MAX_MODIFIERS; i++) {
        modify((td_modifier){"power", .flat = 1}, 0);
    }
    assert_false(td_add_modifier(the.referee, the.body, (td_modifier){"power", .flat = 1}, 0));
    assert_true(power(the.room) == 10 + TD_MAX_MODIFIERS);
}

// ---- Cooldowns

TEST(a_cooldown_runs_for_its_steps_and_only_its_owner_knows) {
    start(NULL, NULL, with_players(SETTING, 2));
    assert_true(td_start_cooldown(the.room, the.body, "dash", 2));
    assert_true(td_start_cooldown(the.room, the.body, "blink", 0.001f));
    assert_int_equal(td_cooldown_left(the.room, the.body, "blink"), 1);
    run(60);
    assert_int_equal(td_cooldown_left(the.room, the.body, "dash"), 60);
    assert_true(td_cooldown_progress(the.room, the.body, "dash") == 0.5f);
    assert_int_equal(td_cooldown_left(the.screen, the.body, "dash"),
                     60 - (td_world_step_number(the.screen) - td_world_step_number(the.room)));
    assert_true(!SETTING.is_room || !TD_HAS(td_rig_screen(the.rig, 2), the.body, td_cooldowns));
    assert_true(td_start_cooldown(the.room, the.body, "dash", 0));
    assert_true(td_cooldown_progress(the.room, the.body, "dash") == 1);
    assert_int_equal(TD_GET(the.room, the.body, td_cooldowns).timers.count, 0);
}

TEST(a_gauge_is_exact_in_a_room_that_has_run_for_months) {
    start(NULL, NULL, ALONE);
    tdi_runtime_of(the.room)->number = 1 << 30;
    assert_true(td_start_cooldown(the.room, the.body, "dash", 0.5f));
    tdi_runtime_of(the.room)->number += 15;
    assert_true(td_cooldown_progress(the.room, the.body, "dash") == 0.5f);
}

TEST(only_running_cooldowns_count_toward_the_limit) {
    start(NULL, NULL, ALONE);
    for (int i = 0; i < TD_MAX_COOLDOWNS; i++) {
        assert_true(td_start_cooldown(the.room, the.body, (char[]){(char)('A' + i), 0}, 0.1f));
    }
    assert_false(td_start_cooldown(the.room, the.body, "more", 1));
    assert_contains(kept_error(the.room), "at most 32");
    assert_false(td_start_cooldown(the.room, the.body, "A", NAN));
    assert_contains(kept_error(the.room), "must be from 0");
    run(6);
    assert_true(td_start_cooldown(the.room, the.body, "more", 1));
}

// ---- Resources

static float mana(td_world *world) {
    return td_resource_of(world, the.body, "mana").current;
}

TEST(a_resource_is_spent_whole_or_not_at_all_and_grows_back_after_its_delay) {
    start(athlete, NULL, SETTING);
    assert_true(td_spend(the.room, the.body, "mana", 70));
    assert_false(td_spend(the.room, the.body, "mana", 30.5f));
    assert_false(td_spend(the.room, the.body, "mana", -1));
    assert_false(td_spend(the.room, the.body, "mana", NAN));
    assert_false(td_spend(the.room, the.body, "rage", 1));
    run(29);
    assert_true(mana(the.room) == 30);
    run(60);
    assert_true(mana(the.room) == 60);
    assert_true(mana(the.screen) >= 60 && mana(the.screen) < 70);
    assert_true(td_restore(the.referee, the.body, "mana", 1000) == 40);
    run(10);
    assert_true(mana(the.room) == 100);
}

TEST(health_is_a_resource_that_spending_cannot_end) {
    start(athlete, NULL, SETTING);
    assert_false(td_spend(the.room, the.body, TD_HEALTH, 100));
    assert_true(td_spend(the.room, the.body, TD_HEALTH, 30));
    run(40);
    td_damage(the.referee, the.body, 30, TD_NONE);
    run(60);
    assert_true(health_of(the.body) == 40);
    run(60);
    assert_float_equal(td_resource_of(the.room, the.body, TD_HEALTH).current, 60, 0.01);
    run_until(td_resource_of(the.screen, the.body, TD_HEALTH).current == 100, 200);
}

TEST(pools_rest_while_fallen_and_are_full_on_return) {
    start(athlete, NULL, SETTING);
    td_spend(the.room, the.body, "mana", 100);
    td_damage(the.referee, the.body, 100, TD_NONE);
    run(120);
    assert_true(mana(the.room) == 0 && health_of(the.body) == 0);
    run_until(!TD_HAS(the.room, the.body, td_fallen), 100);
    run(1);
    assert_true(mana(the.room) == 100);
}

// ---- All of them

static void strain(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_HAVING(td_character)) {
        if (TD_INPUT_OF(step->world, it.entity, Hands).cast &&
            td_cooldown_left(step->world, it.entity, "strain") == 0 &&
            td_spend(step->world, it.entity, "mana", 20)) {
            td_start_cooldown(step->world, it.entity, "strain", 0.7f);
            td_damage(step->referee, it.entity, 5, TD_NONE);
            td_add_modifier(step->referee, it.entity, (td_modifier){"speed", "strain", .percent = 0.5f}, 1);
        }
    }
}

TEST(they_survive_snapshots_replays_and_a_reload) {
    start(athlete, NULL, checked(SETTING));
    the.rule = strain;
    TD_HOLD(the.rig, 1, Hands, .cast = true);
    TD_HOLD(the.rig, 1, td_input, .moveX = 1);
    run(100);
    assert_true(TD_GET(the.room, the.body, td_pace).factor > 1 && mana(the.room) < 100);
    assert_survives(90);
}

static void coins(td_scene *s) {
    TD_ENTITY(s, .position = {0, 0, -3}) {
        TD_USE(s, td_pickup);
        TD_USE(s, td_health);
    }
}

TEST(listing_them_changes_nothing_in_a_scene_that_uses_none) {
    open_camp(NULL, coins, SETTING);
    td_game *bare = td_game_create(TD_GAME_DEF(list_bare_camp), &the.error);
    td_rig *other = td_rig_create(TD_RIG_DEF(.game = bare, .scene = "camp", .players = 1,
                                             .is_room = SETTING.is_room, .line = SETTING.line),
                                  &the.error);
    assert_ok(other);
    TD_HOLD(the.rig, 1, td_input, .moveZ = -1, .action = true);
    TD_HOLD(other, 1, td_input, .moveZ = -1, .action = true);
    for (int i = 0; i < 90; i++) {
        run(1);
        assert_ok(td_rig_run(other, 1, &the.error));
        assert_int_equal(td_world_hash(td_rig_world(other)), td_world_hash(the.room));
    }
    assert_int_equal(TD_GET(the.room, td_rig_body(the.rig, 1), td_wallet).coins, 1);
    td_rig_destroy(other);
    td_game_destroy(bare);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(flat_and_percent_add_up_and_more_multiplies),
        ONCE(a_stat_is_held_to_its_range),
        BOTH_WAYS(a_modifier_ends_on_time_and_leaves_nothing),
        BOTH_WAYS(stats_drive_fields_and_items_of_lists),
        ONCE(health_starts_full_under_a_driven_maximum_and_later_growth_heals_nothing),
        ONCE(a_stat_that_drives_run_speed_satisfies_the_movement_filter),
        ONCE(a_wrong_field_to_drive_is_named),
        ONCE(modifiers_past_the_limit_or_not_finite_are_refused),
        BOTH_WAYS(a_cooldown_runs_for_its_steps_and_only_its_owner_knows),
        ONCE(a_gauge_is_exact_in_a_room_that_has_run_for_months),
        ONCE(only_running_cooldowns_count_toward_the_limit),
        BOTH_WAYS(a_resource_is_spent_whole_or_not_at_all_and_grows_back_after_its_delay),
        BOTH_WAYS(health_is_a_resource_that_spending_cannot_end),
        BOTH_WAYS(pools_rest_while_fallen_and_are_full_on_return),
        BOTH_WAYS(they_survive_snapshots_replays_and_a_reload),
        BOTH_WAYS(listing_them_changes_nothing_in_a_scene_that_uses_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
