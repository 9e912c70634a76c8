// Collectibles, storytellers and breakable floors.
#include "puzzle.h"

#include <stdio.h>

static td_authority_mode stated_mode;

static void gem_and_teller(td_scene *s) {
    td_props authority = TD_AUTHORITY(.mode = TD_AUTHORITY_SERVER);
    authority = stated_mode == TD_AUTHORITY_SERVER ? authority : (td_props){0};
    TD_ENTITY(s, .key = "gem", .position = {0, 0.7f, 0}, .collider = TD_COLLIDER(.sensor = true),
              .authority = authority) {
        TD_USE(s, td_collectible);
    }
    TD_ENTITY(s, .key = "teller", .position = {0, 0.7f, 0}, .authority = authority) {
        TD_USE(s, td_storyteller, .lines = TD_ITEMS(td_string, "one", "two", "three", "four"));
    }
}

static void start_at_gem(void **state, td_authority_mode mode) {
    stated_mode = mode;
    start_puzzle(state, gem_and_teller);
}

static bool is_collected(td_world *world) {
    return TD_GET(world, at("gem"), td_collectible).collected;
}

static int line_in(td_world *world) {
    return TD_GET(world, at("teller"), td_storyteller).line;
}

static void both_arrive_in_one_step(void **state, td_authority_mode mode) {
    start_at_gem(state, mode);
    go(1, 1);
    go(2, -1);
    WAIT_FOR(is_collected(screen(1)));
    assert_true(is_collected(screen(2)) || mode == TD_AUTHORITY_SERVER);
    assert_true(own_position(1).x < -0.7f || mode == TD_AUTHORITY_SERVER);
    WAIT_FOR(is_collected(screen(2)));
    go(1, 0);
    go(2, 0);
    for (int tick = 0; tick < SETTLED; tick++) {
        run(1);
        assert_true(is_collected(screen(1)) && is_collected(screen(2)));
        assert_true(line_in(screen(1)) == 0 && line_in(screen(2)) == 0);
    }
    assert_true(is_collected(the.room) && line_in(the.room) == 0);
    assert_int_equal(TD_GET(screen(1), TD_ROOT, Heard).collected, 1);
    assert_int_equal(TD_GET(screen(2), TD_ROOT, Heard).collected, 1);
    assert_in_range(TD_GET(screen(2), TD_ROOT, Heard).collector, 1, 2);
    assert_replays();
    end_puzzle();
}

PUZZLE(two_who_arrive_in_one_step_collect_once_and_turn_one_page) {
    both_arrive_in_one_step(state, TD_AUTHORITY_SHARED);
}

PUZZLE(the_room_works_them_itself_if_the_scene_says_so) {
    both_arrive_in_one_step(state, TD_AUTHORITY_SERVER);
}

PUZZLE(a_stale_state_does_not_undo_a_local_change) {
    start_at_gem(state, TD_AUTHORITY_SHARED);
    go(1, 1);
    int stale = 0;
    bool was_collected = false;
    for (uint32_t tick = 0; tick < 60 + SETTLED; tick++) {
        // The room sends both traits in every frame.
        TD_SET(the.room, at("gem"), td_collectible, .color = tick);
        TD_SET(the.room, at("teller"), td_storyteller, .range = (float)tick);
        td_color before = TD_GET(screen(1), at("gem"), td_collectible).color;
        run(1);
        assert_true(!was_collected || (is_collected(screen(1)) && line_in(screen(1)) == 0));
        stale += was_collected && TD_IS_PENDING(screen(1), at("gem"), td_collectible) &&
                 TD_GET(screen(1), at("gem"), td_collectible).color != before;
        was_collected = is_collected(screen(1));
    }
    assert_true(was_collected && (stale > 0 || the.how->line.latency_ms == 0));
    end_puzzle();
}

// Adds the bubble's text to `told`, if it has changed.
static void listen_to(tdi_stage *stage, char *told, size_t size) {
    const char *text = strstr(changes_on(stage), "\"bubble\",\"props\":{\"text\":\"");
    if (text) {
        text += strlen("\"bubble\",\"props\":{\"text\":\"");
        (void)snprintf(told + strlen(told), size - strlen(told), "%.*s ", (int)strcspn(text, "\""), text);
    }
}

PUZZLE(a_screen_that_missed_lines_shows_each_in_turn_and_the_last_stays) {
    start_at_gem(state, TD_AUTHORITY_SHARED);
    tdi_stage *stages[] = {tdi_stage_create(screen(1), NULL), tdi_stage_create(screen(2), NULL)};
    char told[2][64] = {"", ""};
    walk_to(1, -2);
    td_rig_stall(the.rig, 2, 150);
    for (int tick = 0; tick < 450; tick++) {
        float x = own_position(1).x;
        if (x < -1.2f || x > -0.7f) {
            go(1, x < -1 ? 1 : -1);
        }
        run(1);
        listen_to(stages[0], told[0], sizeof told[0]);
        listen_to(stages[1], told[1], sizeof told[1]);
    }
    assert_string_equal(told[0], "one two three four ");
    assert_string_equal(told[1], "one two three four ");
    tdi_stage_destroy(stages[0]);
    tdi_stage_destroy(stages[1]);
    end_puzzle();
}

// ---- Floors

static void ledge(td_scene *s) {
    TD_ENTITY(s, .key = "slab", .position = {-5, 2, 0}, .collider = TD_COLLIDER(.size = {2, 0.5f, 2})) {
        TD_USE(s, td_breakable_floor);
    }
}

static td_breakable_floor slab_in(td_world *world) {
    return TD_GET(world, at("slab"), td_breakable_floor);
}

PUZZLE(a_floor_gives_way_on_time_under_whoever_stands_on_it) {
    start_puzzle(state, ledge);
    TD_TAP(the.rig, 1, td_input, .jump = true);
    WAIT_FOR(TD_GET(screen(1), body(1), td_sensors).ceiling);
    run(SETTLED);
    assert_false(slab_in(the.room).cracked);

    put_at(1, td_v3(-5, 6, 0));
    WAIT_FOR(slab_in(screen(1)).cracked);
    assert_float_equal(own_position(1).y, 2.25, 0.03);
    int64_t cracked_at = td_rig_ticks(the.rig);
    WAIT_FOR(slab_in(screen(1)).broken);
    assert_in_range(td_rig_ticks(the.rig) - cracked_at, 29, 31);
    run(6);
    assert_true(own_position(1).y < 2.2f);
    for (int tick = 0; tick < SETTLED; tick++) {
        run(1);
        assert_true(slab_in(screen(1)).broken && !TD_GET(screen(1), at("slab"), td_collider).enabled);
    }
    assert_true(slab_in(screen(2)).broken && position_in(screen(2), body(1)).y < 0.05f);
    end_puzzle();
}

PUZZLE(a_floor_that_the_room_mends_holds_and_breaks_again) {
    start_puzzle(state, ledge);
    for (int round = 0; round < 2; round++) {
        put_at(1, td_v3(-5, 3, 0));
        WAIT_FOR(slab_in(screen(2)).broken);
        run(SETTLED);
        TD_SET(the.room, at("slab"), td_breakable_floor, .broken = false);
        run(SETTLED);
        for (uint32_t player = 1; player <= 2; player++) {
            assert_true(!slab_in(screen(player)).cracked &&
                        TD_GET(screen(player), at("slab"), td_collider).enabled);
        }
    }
    end_puzzle();
}

// ---- All of them

static void everything(td_scene *s) {
    stated_mode = TD_AUTHORITY_SHARED;
    gem_and_teller(s);
    ledge(s);
    TD_ENTITY(s, .key = "plate", .position = {-9, 0.05f, 0}, .collider = TD_COLLIDER(.size = {2, 0.1f, 2})) {
        TD_USE(s, td_pressure_plate);
    }
}

static int worked_in(td_world *world) {
    return is_collected(world) + (line_in(world) >= 0) +
           TD_GET(world, at("plate"), td_pressure_plate).triggered +
           (slab_in(world).broken || !TD_GET(world, at("slab"), td_collider).enabled);
}

PUZZLE(a_proposal_from_too_far_away_is_refused_and_undone) {
    start_puzzle(state, everything);
    const char *const places[] = {"gem", "teller", "plate", "slab"};
    for (size_t i = 0; i < TDI_COUNT(places); i++) {
        TD_SET(screen(2), TD_ROOT, Reach, .entity = at(places[i]));
        // On a perfect line it is undone within the tick.
        WAIT_FOR(worked_in(screen(2)) == 1 || the.how->line.latency_ms == 0);
        for (int tick = 0; tick < SETTLED; tick++) {
            run(1);
            assert_int_equal(worked_in(the.room) + worked_in(screen(1)), 0);
        }
        assert_int_equal(worked_in(screen(2)), 0);
        assert_int_equal(td_refusals_of(the.room, 2), i + 1);
    }
    close_puzzle();
}

PUZZLE(a_late_joiner_finds_things_as_they_are_and_sees_no_burst) {
    start_puzzle(state, everything);
    tdi_stage *early = tdi_stage_create(screen(2), NULL);
    assert_contains(changes_on(early), "\"sphere\",\"size\":[0.5,0.5,0.5]");
    put_at(1, td_v3(-5, 3, 0));
    WAIT_FOR(slab_in(screen(1)).broken);
    walk_to(1, 2);
    run(SETTLED);
    assert_contains(changes_on(early), "\"particles\"");
    tdi_stage_destroy(early);

    td_world *late = screen(join());
    tdi_stage *stage = tdi_stage_create(late, NULL);
    for (int tick = 0; tick < 10; tick++) {
        const char *changes = changes_on(stage);
        assert_true(!strstr(changes, "\"particles\"") && !strstr(changes, "[0.5,0.5,0.5]") &&
                    !strstr(changes, "[2,0.5,2]"));
        assert_true(is_collected(late) && slab_in(late).broken &&
                    !TD_GET(late, at("slab"), td_collider).enabled);
        run(1);
    }
    assert_int_equal(TD_GET(late, at("teller"), td_telling).line, 0);
    tdi_stage_destroy(stage);
    end_puzzle();
}

PUZZLE(a_new_scene_is_not_touched_from_where_the_last_one_left_a_player) {
    start_at_gem(state, TD_AUTHORITY_SHARED);
    // One of three steps is the one that a frame is sent of.
    for (int phase = 0; phase < 3; phase++) {
        walk_to(1, 0);
        run(SETTLED);
        WAIT_FOR(td_world_step_number(the.room) % 3 == phase);
        uint32_t loads = TD_GET(the.room, TD_ROOT, td_current_scene).loads;
        assert_true(td_restart_scene(td_rig_referee(the.rig)));
        for (int tick = 0; tick < SETTLED; tick++) {
            run(1);
            assert_false(is_collected(screen(1)));
            bool has_new_scene = TD_GET(screen(1), TD_ROOT, td_current_scene).loads == loads + 1;
            assert_float_equal(own_position(1).x, has_new_scene ? -5 : 0, 1);
        }
    }
    end_puzzle();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EVERYWHERE(two_who_arrive_in_one_step_collect_once_and_turn_one_page),
        IN(two_who_arrive_in_one_step_collect_once_and_turn_one_page, PREDICTED),
        IN(the_room_works_them_itself_if_the_scene_says_so, ALONE),
        IN(the_room_works_them_itself_if_the_scene_says_so, PERFECT),
        IN_ROOMS(a_stale_state_does_not_undo_a_local_change),
        IN(a_screen_that_missed_lines_shows_each_in_turn_and_the_last_stays, ROUGH),
        EVERYWHERE(a_floor_gives_way_on_time_under_whoever_stands_on_it),
        IN(a_floor_gives_way_on_time_under_whoever_stands_on_it, PREDICTED),
        IN(a_floor_that_the_room_mends_holds_and_breaks_again, ROUGH),
        IN_ROOMS(a_proposal_from_too_far_away_is_refused_and_undone),
        IN_ROOMS(a_late_joiner_finds_things_as_they_are_and_sees_no_burst),
        IN(a_new_scene_is_not_touched_from_where_the_last_one_left_a_player, PERFECT),
        IN(a_new_scene_is_not_touched_from_where_the_last_one_left_a_player, PREDICTED),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
