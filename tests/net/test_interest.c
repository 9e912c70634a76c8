// Which entities each player is sent.
#include "net/meadow.h"

#include <math.h>
#include <string.h>

#define SOON 12 // Ticks in which a change is sure to show on a perfect line.

static const td_line ROUGH = {.latency_ms = 80, .jitter_ms = 40, .loss_percent = 15, .repeat_percent = 10};

static void without_a_radius_everything_is_seen(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1);
    td_entity far = spawn_at(90000, -90000);
    run(SOON);
    assert_true(sees(1, far));
}

static void an_entity_enters_at_the_radius_and_leaves_a_tenth_further_out(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .interest_radius = 40);
    td_entity e = td_spawn(room);
    const struct {
        float x;
        bool is_seen;
    } walk[] = {{43, false},    {40.1f, false}, {39.9f, true}, {43.9f, true},
                {44.1f, false}, {41, false},    {NAN, false}};
    for (size_t i = 0; i < sizeof walk / sizeof *walk; i++) {
        put_at(e, walk[i].x, 0);
        run(SOON);
        assert_int_equal(sees(1, e), walk[i].is_seen);
    }
}

static void a_view_is_exactly_what_is_within_the_radius_wherever_the_player_is(void **state) {
    (void)state;
    enum { COUNT = 1500 };
    OPEN_MEADOW(.players = 1, .interest_radius = 60);
    td_entity all[COUNT];
    for (int i = 0; i < COUNT; i++) {
        all[i] = spawn_at(td_random_between(room, -500, 500), td_random_between(room, -500, 500));
        TD_SET(room, all[i], td_interest, .reach = i % 10 ? 0 : (float)(i % 300));
    }
    uint32_t seen = 0;
    for (int hop = 0; hop < 12; hop++) {
        td_vec3 at = {td_random_between(room, -550, 550), 0, td_random_between(room, -550, 550)};
        put_at(td_rig_body(rig, 1), at.x, at.z);
        run(SOON);
        for (int i = 0; i < COUNT; i++) {
            float distance = td_v3_distance(at, TD_GET(room, all[i], td_transform).position) -
                             TD_GET(room, all[i], td_interest).reach;
            assert_true(sees(1, all[i]) ? distance < 66.01f : distance > 59.99f);
            seen += sees(1, all[i]);
        }
    }
    assert_in_range(seen, 200, 1000);
}

static void the_radius_measures_to_a_colliders_turned_bounds(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .scene = "field", .interest_radius = 20);
    td_entity floor = td_find_place(room, "floor");
    assert_true(sees(1, floor));
    put_at(td_rig_body(rig, 1), 400, 300); // Nearer its middle than its ends are.
    run(SOON);
    assert_false(sees(1, floor));
    TD_SET(room, floor, td_transform, .rotation = td_quat_from_yaw(TD_PI / 2));
    run(SOON);
    assert_true(sees(1, floor));
    TD_SET(room, floor, td_collider, .size = {100, 1, 20});
    run(SOON);
    assert_false(sees(1, floor));
}

static void no_radius_applies_to_what_is_always_sent_has_no_place_or_is_the_players_own(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 2, .interest_radius = 10);
    td_entity moon = spawn_at(5000, 0), rules = td_spawn(room), cart = spawn_at(5000, 0);
    TD_SET(room, moon, td_interest, .always = true);
    TD_SET(room, cart, td_authority, .mode = TD_AUTHORITY_CLIENT, .owner = 1);
    run(SOON);
    assert_true(sees(2, moon) && sees(2, rules) && sees(2, td_seat(room, 1)));
    assert_true(sees(1, cart) && !sees(2, cart));
    TD_REMOVE(room, moon, td_interest);
    run(SOON);
    assert_false(sees(2, moon));
}

static void a_viewpoint_gives_one_player_another_focus_and_radius(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 2);
    td_entity drone = spawn_at(500, 0), beside = spawn_at(520, 0), home = spawn_at(1, 0);
    TD_SET(room, td_seat(room, 1), td_viewpoint, .focus = drone, .radius = 25);
    run(SOON);
    assert_true(sees(1, beside) && !sees(1, home) && sees(2, beside) && sees(2, home));
    td_destroy(room, drone);
    run(SOON);
    assert_true(!sees(1, beside) && sees(1, home));
}

static void rules_show_and_hide_for_each_player_and_hiding_wins(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 2, .interest_radius = 10);
    td_entity spy = spawn_at(1, 0), flare = spawn_at(900, 0), both = spawn_at(900, 0);
    TD_SET(room, spy, Cloak, .friend = 1);
    TD_SET(room, flare, Beacon, .player = 2);
    TD_SET(room, both, Beacon, .player = 2);
    TD_ADD(room, both, Cloak);
    TD_ADD(room, td_rig_body(rig, 1), Cloak);
    run(SOON);
    assert_true(sees(1, spy) && !sees(2, spy));
    assert_true(!sees(1, flare) && sees(2, flare) && !sees(2, both));
    assert_true(sees(1, td_rig_body(rig, 1)) && !sees(2, td_rig_body(rig, 1)));
}

static void a_child_brings_its_ancestors_and_goes_with_a_hidden_one(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .interest_radius = 10);
    td_entity crane = spawn_at(200, 0), arm = spawn_at(100, 0), hook = spawn_at(5, 0), cab = spawn_at(201, 0);
    assert_true(td_attach(room, arm, crane) && td_attach(room, hook, arm) && td_attach(room, cab, crane));
    run(SOON);
    assert_true(sees(1, hook) && sees(1, arm) && sees(1, crane) && !sees(1, cab));
    assert_true(td_same(TD_GET(screen(1), hook, td_parent).entity, arm));
    TD_ADD(room, crane, Cloak);
    run(SOON);
    assert_true(!sees(1, hook) && !sees(1, arm) && !sees(1, crane));
}

static void each_joiner_gets_a_whole_and_current_view_though_state_changed_between_joins(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .interest_radius = 10, .line = ROUGH);
    td_entity stays = spawn_at(1, 0), goes = spawn_at(2, 0), comes = spawn_at(50, 0), hides = spawn_at(3, 0);
    for (int32_t player = 2; player <= 3; player++) {
        TD_SET(room, stays, Tally, .count = player);
        TD_SET(room, comes, Tally, .count = -player);
        assert_int_equal(td_rig_join(rig, NULL), player);
        bool is_late = player == 3;
        assert_int_equal(TD_GET(screen(player), stays, Tally).count, player);
        assert_int_equal(TD_GET(screen(player), comes, Tally).count, is_late ? -player : 0);
        assert_true(sees(player, goes) != is_late && sees(player, hides) != is_late);
        put_at(goes, 50, 0);
        put_at(comes, 2, 0);
        TD_ADD(room, hides, Cloak);
    }
}

static void a_field_reads_none_until_its_target_arrives_and_after_it_has_gone(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .interest_radius = 10);
    td_entity archer = spawn_at(1, 0), near = spawn_at(2, 0), far = spawn_at(50, 0);
    TD_SET(room, archer, Aim, .target = far, .others = TD_ITEMS(td_entity, near, far));
    for (int visit = 0; visit < 4; visit++) {
        run(SOON);
        Aim aim = TD_GET(screen(1), archer, Aim);
        td_entity expected = visit % 2 ? far : TD_NONE;
        assert_true(td_same(aim.target, expected) && td_same(aim.others.items[1], expected));
        assert_true(aim.others.count == 2 && td_same(aim.others.items[0], near));
        put_at(far, visit % 2 ? 50 : 5, 0);
    }
    TD_SET(room, archer, Aim, .target = TD_NONE);
    put_at(far, 5, 0);
    run(SOON);
    assert_true(td_is_none(TD_GET(screen(1), archer, Aim).target));
}

static bool is_solid(uint32_t player, td_entity entity) {
    td_vec3 above = td_v3_add(TD_GET(room, entity, td_transform).position, td_v3(0, 5, 0));
    return td_same(td_cast_ray(screen(player), above, td_v3(0, -1, 0), 10, NULL).entity, entity);
}

static void an_entity_that_returns_is_whole_current_bound_and_solid(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .scene = "field", .interest_radius = 20, .line = ROUGH);
    td_entity crate = td_find_place(room, "crate");
    TD_ADD(room, crate, Aim);
    run(120);
    assert_true(is_solid(1, crate));
    put_at(td_rig_body(rig, 1), 100, 0);
    run(120);
    assert_false(sees(1, crate) || is_solid(1, crate));
    TD_REMOVE(room, crate, Aim);
    TD_SET(room, crate, Tally, .count = 3);
    TD_SET(room, crate, td_transform, .position = {8, 1, 0});
    put_at(td_rig_body(rig, 1), 0, 0);
    run(120);
    assert_true(TD_GET(screen(1), crate, Tally).count == 3 && !TD_HAS(screen(1), crate, Aim));
    assert_true(td_same(td_find_place(screen(1), "crate"), crate) && is_solid(1, crate));
    assert_int_equal(TD_GET(screen(1), crate, Polish).shine, 7);
}

static void one_that_leaves_and_returns_while_its_client_is_frozen_keeps_its_private_traits(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .scene = "field", .interest_radius = 20);
    td_entity crate = td_find_place(room, "crate");
    run(SOON);
    td_rig_stall(rig, 1, 3 * SOON);
    put_at(td_rig_body(rig, 1), 100, 0);
    run(SOON);
    put_at(td_rig_body(rig, 1), 0, 0);
    run(4 * SOON);
    assert_int_equal(TD_GET(screen(1), crate, Polish).shine, 7);
    assert_true(is_solid(1, crate));
}

static void one_that_returns_in_motion_is_smoothed_as_before(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .interest_radius = 20);
    td_entity cart = spawn_at(0, 0);
    int ticks_seen = 0, even = 0;
    float last = 0;
    for (int tick = 1; tick <= 240; tick++) {
        put_at(cart, tick / 16.0f, tick > 80 && tick < 140 ? 100 : 0);
        run(1);
        ticks_seen = sees(1, cart) ? ticks_seen + 1 : 0;
        if (ticks_seen > SOON) {
            assert_true(fabsf(drawn_x(1, cart) - last - 1 / 16.0f) < 0.01f);
            even += tick > 140;
        }
        last = drawn_x(1, cart);
    }
    assert_true(even > 80);
}

static Clash heard_after(uint32_t to, td_entity first, td_entity second) {
    TD_REMOVE(screen(1), TD_ROOT, Clash);
    TD_SET(room, TD_ROOT, Clash, .to = to, .first = first, .second = second);
    run(SOON);
    return TD_GET(screen(1), TD_ROOT, Clash);
}

static void events_do_not_give_away_what_is_unseen(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .interest_radius = 10);
    td_entity near = spawn_at(1, 0), far = spawn_at(50, 0);
    run(SOON);
    assert_int_equal(heard_after(TD_TO_ALL, far, TD_NONE).heard, 0);
    assert_int_equal(heard_after(TD_TO_ALL, TD_NONE, TD_NONE).heard, 1);
    Clash clash = heard_after(TD_TO_ALL, far, near);
    assert_true(clash.heard == 1 && td_is_none(clash.first) && td_same(clash.second, near));
    clash = heard_after(1, far, TD_NONE);
    assert_true(clash.heard == 1 && td_is_none(clash.first));

    // An event may tell of the end of what was seen, or come with the arrival of what it names.
    td_destroy(room, near);
    td_entity newcomer = spawn_at(1, 0);
    clash = heard_after(TD_TO_ALL, near, newcomer);
    assert_true(td_same(clash.first, near) && td_same(clash.second, newcomer));
    td_destroy(room, far);
    assert_int_equal(heard_after(TD_TO_ALL, far, TD_NONE).heard, 0);
}

// The bytes that player 2 has had after each tick, while what it may not see depends on `secret`.
static void overhear(uint32_t secret, uint64_t *bytes, int ticks) {
    OPEN_MEADOW(.players = 2, .interest_radius = 30, .bytes_per_second = 1500);
    td_entity spy = spawn_at(1, 0), far = spawn_at(100, 0), crowd[60];
    TD_SET(room, spy, Cloak, .friend = 1);
    for (int i = 0; i < 60; i++) {
        crowd[i] = spawn_at(0, 0);
    }
    for (int tick = 0; tick < ticks; tick++) {
        uint32_t code = tick % 7 < 3 ? secret * (uint32_t)tick : 0;
        for (int i = 0; i < 60; i++) {
            put_at(crowd[i], (float)(tick * i % 23), 0);
            TD_SET(room, crowd[i], Scheme, .code = code);
        }
        put_at(spy, (float)(code % 9), 0);
        put_at(far, 100 + (float)code, 0);
        put_at(td_rig_body(rig, 1), tick / 64.0f, 0);
        TD_SET(room, td_rig_body(rig, 1), Secret, .code = code, .note = code ? "a long and secret note" : "");
        if (code) {
            TD_SET(room, TD_ROOT, Clash, .first = tick % 2 ? spy : far);
        }
        run(1);
        bytes[tick] = bytes_in(2);
    }
    assert_true(TD_HAS(screen(1), td_rig_body(rig, 1), Secret) && sees(2, td_rig_body(rig, 1)));
}

static void nothing_private_or_unseen_changes_what_another_client_is_sent_under_a_budget(void **state) {
    uint64_t plain[150], secret[150];
    overhear(0, plain, 150);
    close_meadow(state);
    overhear(77, secret, 150);
    assert_memory_equal(plain, secret, sizeof plain);
}

static void rule_without_function(td_builder *b) {
    TD_INTEREST_RULE(b, Cloak, NULL);
}

static void a_rule_without_a_function_is_refused_by_name(void **state) {
    (void)state;
    td_error error;
    assert_null(td_game_create(TD_GAME_DEF(rule_without_function), &error));
    assert_non_null(strstr(error.message, "Cloak"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        meadow_test(without_a_radius_everything_is_seen),
        meadow_test(an_entity_enters_at_the_radius_and_leaves_a_tenth_further_out),
        meadow_test(a_view_is_exactly_what_is_within_the_radius_wherever_the_player_is),
        meadow_test(the_radius_measures_to_a_colliders_turned_bounds),
        meadow_test(no_radius_applies_to_what_is_always_sent_has_no_place_or_is_the_players_own),
        meadow_test(a_viewpoint_gives_one_player_another_focus_and_radius),
        meadow_test(rules_show_and_hide_for_each_player_and_hiding_wins),
        meadow_test(a_child_brings_its_ancestors_and_goes_with_a_hidden_one),
        meadow_test(each_joiner_gets_a_whole_and_current_view_though_state_changed_between_joins),
        meadow_test(a_field_reads_none_until_its_target_arrives_and_after_it_has_gone),
        meadow_test(an_entity_that_returns_is_whole_current_bound_and_solid),
        meadow_test(one_that_leaves_and_returns_while_its_client_is_frozen_keeps_its_private_traits),
        meadow_test(one_that_returns_in_motion_is_smoothed_as_before),
        meadow_test(events_do_not_give_away_what_is_unseen),
        meadow_test(nothing_private_or_unseen_changes_what_another_client_is_sent_under_a_budget),
        cmocka_unit_test(a_rule_without_a_function_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
