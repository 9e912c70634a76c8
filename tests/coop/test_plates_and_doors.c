#include "puzzle.h"

static void plate(td_scene *s, const char *key, float x) {
    TD_ENTITY(s, .key = key, .position = {x, 0.05f, 0}, .collider = TD_COLLIDER(.size = {2, 0.1f, 2})) {
        TD_USE(s, td_pressure_plate);
    }
}

static void one_plate(td_scene *s) {
    plate(s, "plate", 0);
}

static bool is_triggered(td_world *world) {
    return TD_GET(world, at("plate"), td_pressure_plate).triggered;
}

// Runs, and counts how often each player's screen changes its mind about the plate.
static void watch(int ticks, int changes[2]) {
    for (int tick = 0; tick < ticks; tick++) {
        bool before[] = {is_triggered(screen(1)), is_triggered(screen(2))};
        run(1);
        changes[0] += before[0] != is_triggered(screen(1));
        changes[1] += before[1] != is_triggered(screen(2));
    }
}

PUZZLE(a_plate_answers_at_once_and_never_flickers_as_a_player_runs_over_it) {
    start_puzzle(state, one_plate);
    go(1, 1);
    WAIT_FOR(is_triggered(screen(1)));
    assert_true(own_position(1).x < -0.9f);
    int changes[2] = {0};
    while (is_triggered(screen(1))) {
        watch(1, changes);
    }
    assert_float_equal(own_position(1).x, 1.25, 0.25);
    go(1, 0);
    watch(SETTLED, changes);
    assert_int_equal(changes[0], 1);
    assert_int_equal(changes[1], the.how->is_room ? 2 : 1);
    assert_replays();
    end_puzzle();
}

PUZZLE(one_of_two_leaving_does_not_release_it) {
    start_puzzle(state, one_plate);
    go(1, 1);
    go(2, -1);
    run(60);
    go(1, 0);
    go(2, 0);
    run(SETTLED);
    int changes[2] = {0};
    go(1, -1);
    watch(SETTLED, changes);
    assert_true(own_position(1).x < -3 && is_triggered(the.room) && !changes[0] && !changes[1]);
    go(2, 1);
    watch(SETTLED + 20, changes);
    assert_true(!is_triggered(the.room) && changes[0] == 1 && changes[1] == 1);
    end_puzzle();
}

PUZZLE(stale_news_of_the_other_leaving_does_not_lift_it_under_a_player) {
    start_puzzle(state, one_plate);
    walk_to(2, 0.5f);
    walk_to(1, -3);
    run(SETTLED);
    go(2, 1);
    go(1, 1);
    WAIT_FOR(own_position(1).x > -1);
    assert_true(own_position(2).x > 1.5f);
    go(1, 0);
    for (int tick = 0; tick < SETTLED; tick++) {
        assert_true(is_triggered(screen(1)));
        run(1);
    }
    end_puzzle();
}

static void block_plate(td_scene *s) {
    TD_ENTITY(s, .key = "plate", .position = {0, 0.4f, 0}, .collider = TD_COLLIDER(.size = {2, 0.8f, 2})) {
        TD_USE(s, td_pressure_plate);
    }
}

PUZZLE(leaning_on_a_plate_is_not_resting_on_it) {
    start_puzzle(state, block_plate);
    go(1, 1);
    run(60 + SETTLED);
    assert_true(TD_GET(screen(1), body(1), td_sensors).wallAhead && !is_triggered(the.room));
    TD_TAP(the.rig, 1, td_input, .jump = true);
    WAIT_FOR(is_triggered(the.room));
    end_puzzle();
}

// A body at or near each plate of a row.
static const struct load {
    const char *plate;
    bool is_plate_modelled, triggers, is_plain;
    const char *model;
    td_vec3 size, offset;
    td_quat rotation;
} LOADS[] = {
    {"under a modelled box", .triggers = true, .model = "crate", .offset = {0, 0.2f, 0}},
    {"under a toppled box", .triggers = true, .size = {1, 1, 0.2f}, .offset = {0, 0.3f, 0},
     .rotation = {0.70710678f, 0, 0, 0.70710678f}},
    {"under a plain body", .triggers = true, .is_plain = true, .size = {1, 1, 1}, .offset = {0, 0.7f, 0}},
    {"beside a tall box", .size = {1, 2, 1}, .offset = {0, 1, 1.5f}},
    {"modelled, under a box", true, .triggers = true, .size = {1, 1, 1}, .offset = {0, 0.8f, 0}},
    {"modelled, beside a box", true, .size = {1, 2, 1}, .offset = {0, 1, 1.5f}},
};

static void loaded_plates(td_scene *s) {
    for (size_t i = 0; i < TDI_COUNT(LOADS); i++) {
        const struct load *load = &LOADS[i];
        td_vec3 foot = td_v3(4 * (float)i - 10, 0, 6);
        if (load->is_plate_modelled) {
            TD_ENTITY(s, .key = load->plate, .position = foot, .model = "slab",
                      .collider = TD_COLLIDER(.shape = TD_COLLIDER_HULL)) {
                TD_USE(s, td_pressure_plate);
            }
        } else {
            TD_ENTITY(s, .key = load->plate, .position = td_v3(foot.x, 0.05f, foot.z),
                      .collider = TD_COLLIDER(.size = {2, 0.1f, 2})) {
                TD_USE(s, td_pressure_plate);
            }
        }
        TD_ENTITY(s, .position = td_v3_add(foot, load->offset), .rotation = load->rotation,
                  .model = load->model,
                  .collider = load->model ? TD_COLLIDER(.kind = TD_DYNAMIC, .shape = TD_COLLIDER_HULL)
                                          : TD_COLLIDER(.kind = TD_DYNAMIC, .size = load->size)) {
            if (!load->is_plain) {
                TD_USE(s, td_box);
            }
        }
    }
}

PUZZLE(a_body_of_any_shape_triggers_a_plate_from_above_and_not_from_beside) {
    start_puzzle(state, loaded_plates);
    for (size_t i = 0; i < TDI_COUNT(LOADS); i++) {
        td_entity entity = at(LOADS[i].plate);
        if (TD_GET(the.room, entity, td_pressure_plate).triggered != LOADS[i].triggers ||
            TD_GET(screen(1), entity, td_pressure_plate).triggered != LOADS[i].triggers) {
            fail_msg("the plate %s", LOADS[i].plate);
        }
    }
    end_puzzle();
}

static void bodiless_pieces(td_scene *s) {
    plate(s, "sound", 0);
    TD_ENTITY(s, .key = "a") {
        TD_USE(s, td_pressure_plate);
    }
    TD_ENTITY(s, .key = "b") {
        TD_USE(s, td_breakable_floor);
    }
}

PUZZLE(a_plate_or_a_floor_without_a_collider_is_named_once) {
    start_puzzle(state, bodiless_pieces);
    static const char said[] = "the pressurePlate at 'a' has no collider, so nothing can stand on it"
                               "the breakableFloor at 'b' has no collider, so nothing can stand on it";
    td_bytes warnings = tape_bytes(&the.warnings);
    assert_int_equal(warnings.size, strlen(said));
    assert_memory_equal(warnings.data, said, warnings.size);
    end_puzzle();
}

static void two_doors(td_scene *s) {
    TD_ENTITY(s, .key = "wing") {
        plate(s, "left", -8);
        TD_ENTITY(s, .key = "either", .position = {0, 1.5f, 0},
                  .collider = TD_COLLIDER(.size = {0.4f, 3, 4})) {
            TD_USE(s, td_door, .plates = TD_ITEMS(td_string, "left", "right"));
        }
    }
    plate(s, "right", 8);
    TD_ENTITY(s, .key = "both", .position = {0, 1.5f, 9}, .collider = TD_COLLIDER(.size = {0.4f, 3, 4})) {
        TD_USE(s, td_door, .plates = TD_ITEMS(td_string, "wing/left", "right"), .needs = TD_NEEDS_ALL);
    }
}

static bool is_open(td_world *world, const char *place) {
    bool open = TD_GET(world, at(place), td_door).open;
    assert_int_equal(TD_GET(world, at(place), td_collider).enabled, !open);
    return open;
}

PUZZLE(a_door_needs_any_or_all_of_its_plates) {
    start_puzzle(state, two_doors);
    assert_int_equal(td_relation_to(screen(1), at("both")), TD_RELATION_REMOTE);
    assert_int_equal(td_relation_to(screen(1), at("right")), TD_RELATION_SHARED);
    assert_false(is_open(screen(2), "wing/either"));
    walk_to(1, -8);
    run(SETTLED);
    assert_true(is_open(screen(2), "wing/either") && !is_open(screen(2), "both"));
    walk_to(2, 8);
    WAIT_FOR(is_open(screen(1), "both"));
    walk_to(1, -5);
    run(SETTLED);
    assert_true(is_open(screen(2), "wing/either") && !is_open(screen(2), "both"));
    assert_replays();
    end_puzzle();
}

PUZZLE(a_door_waits_for_whoever_is_in_it_and_then_blocks) {
    start_puzzle(state, two_doors);
    walk_to(1, -8);
    WAIT_FOR(is_open(screen(2), "wing/either"));
    walk_to(2, 0);
    walk_to(1, -5);
    run(SETTLED);
    assert_true(is_open(the.room, "wing/either"));
    walk_to(2, -2);
    WAIT_FOR(!is_open(screen(2), "wing/either"));
    go(2, 1);
    run(2 * SETTLED);
    assert_true(own_position(2).x < -0.5f && !is_open(the.room, "wing/either"));
    end_puzzle();
}

static void free_door(td_scene *s) {
    TD_ENTITY(s, .key = "door", .position = {0, 1.5f, 0}, .collider = TD_COLLIDER(.size = {0.4f, 3, 4})) {
        TD_USE(s, td_door, .open = true);
    }
}

PUZZLE(a_door_without_plates_is_the_games_to_shut) {
    start_puzzle(state, free_door);
    walk_to(1, 0);
    TD_SET(the.room, at("door"), td_door, .open = false);
    run(10);
    assert_false(TD_GET(the.room, at("door"), td_collider).enabled);
    walk_to(1, 2);
    assert_false(is_open(the.room, "door"));
    end_puzzle();
}

static void misspelt_door(td_scene *s) {
    plate(s, "plate", 0);
    TD_ENTITY(s, .key = "door") {
        TD_USE(s, td_door, .plates = TD_ITEMS(td_string, "plat"));
    }
}

PUZZLE(a_door_names_the_plate_that_is_not_there) {
    open_puzzle(state, misspelt_door);
    td_error error;
    assert_false(td_rig_run(the.rig, 1, &error));
    assert_contains(error.message, "the door at 'door' lists 'plat'");
    close_puzzle();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EVERYWHERE(a_plate_answers_at_once_and_never_flickers_as_a_player_runs_over_it),
        IN(a_plate_answers_at_once_and_never_flickers_as_a_player_runs_over_it, PREDICTED),
        EVERYWHERE(one_of_two_leaving_does_not_release_it),
        IN(one_of_two_leaving_does_not_release_it, PREDICTED),
        IN_ROOMS(stale_news_of_the_other_leaving_does_not_lift_it_under_a_player),
        IN(stale_news_of_the_other_leaving_does_not_lift_it_under_a_player, PREDICTED),
        IN(leaning_on_a_plate_is_not_resting_on_it, ALONE),
        IN(a_body_of_any_shape_triggers_a_plate_from_above_and_not_from_beside, ALONE),
        IN(a_body_of_any_shape_triggers_a_plate_from_above_and_not_from_beside, PERFECT),
        IN(a_plate_or_a_floor_without_a_collider_is_named_once, PERFECT),
        IN(a_door_needs_any_or_all_of_its_plates, ROUGH),
        EVERYWHERE(a_door_waits_for_whoever_is_in_it_and_then_blocks),
        IN(a_door_without_plates_is_the_games_to_shut, ALONE),
        IN(a_door_names_the_plate_that_is_not_there, ALONE),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
