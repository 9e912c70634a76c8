// Mods that misbehave, and mods that start again.
#include "mods/theatre.h"

#include "dev/timeline.h"
#include "mods/verbs.h"
#include "step/runtime.h"

static void assert_stopped(role who, const char *reason) {
    assert_contains(tdi_mods_fault(the.mods, who), reason);
    assert_contains(tdi_written_text(&the.log),
                    tdi_path_of("%s stopped: %s", NAMES[who], tdi_mods_fault(the.mods, who)).text);
    assert_int_equal(count_spawned(who, NULL, NULL), 0);
    must(DECLARER, "SPAWN 1 bell 0 0");
}

TEST(a_mod_that_misbehaves_is_stopped_and_named_and_leaves_nothing) {
    static const char *const cases[][2] = {
        {"FOREVER LOOP", "it ran out of fuel"},
        {"FOREVER FILL", "it ran out of fuel"},
        {"FOREVER NAG", "it ran out of fuel"},
        {"FOREVER CHURN", "it ran out of fuel"},
        {"FOREVER GROW", "it passed its cap of 16 MiB of memory"},
        {"FOREVER RECURSE", "call stack exhausted, in recurse"},
        {"FOREVER LEAK", "it passed its cap of 200 handles"},
        {"FOREVER FLOOD", "it passed its cap of 100 entities"},
        {"FOREVER NAME-ALL", "it passed its cap of 50 ids"},
        {"FOREVER TRAP", "unreachable"},
        {"RAW-SET 2 0 8000", "too much data"},
    };
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        the.modding = TD_DEFAULTS(tdi_modding);
        the.modding.maxHandles = 200, the.modding.maxEntities = 100, the.modding.maxIds = 50;
        open_room(1);
        uint32_t without_mailbox = td_entity_count(the.world) - 1;
        must(PAINTER, "SPAWN 1 declarer:thing 0 0");
        must(PAINTER, "SET %d label text text mine", JOINED_BODY);
        must(PAINTER, "PART 2 %d body/skin", JOINED_BODY);
        ask(PAINTER, "%s", cases[i][0]);
        assert_int_equal(td_entity_count(the.world), without_mailbox);
        assert_false(TD_HAS(the.world, body_of(2), td_label));
        assert_stopped(PAINTER, cases[i][1]);
        replay_and_close(NULL);
    }
}

// Twenty million turns of a loop take more than a millisecond of any processor's time.
TEST(a_mod_that_is_slow_within_its_fuel_is_stopped) {
    the.modding = TD_DEFAULTS(tdi_modding);
    the.modding.fuelPerStep = 1000000000, the.modding.msPerStep = 1;
    open_room(1);
    ask(SPAWNER, "DAWDLE");
    play_steps(20);
    assert_stopped(SPAWNER, "it passed its cap of 1 ms a step");
    replay_and_close(NULL);
}

TEST(what_is_despawned_or_dropped_no_longer_counts) {
    the.modding = TD_DEFAULTS(tdi_modding);
    the.modding.maxHandles = 16, the.modding.maxEntities = 4, the.modding.maxIds = 2;
    open_room(1);
    for (int i = 0; i < 20; i++) {
        must(SPAWNER, "SPAWN 1 thing 0 0");
        must(SPAWNER, "SET-ID 1 thing/%d", i);
        assert_string_equal(ask(SPAWNER, "FIND thing/"), "0");
        must(SPAWNER, "DESPAWN 1");
    }
    replay_and_close(NULL);
}

TEST(a_mod_that_traps_in_init_is_stopped) {
    cast(SPAWNER, the.puppet, "'bomb': {},");
    play_steps(1);
    assert_stopped(SPAWNER, "unreachable");
}

static void run_bytes_as_spawner(const void *bytes, size_t size) {
    tdi_mod_code code = *the.puppet;
    code.component = code.sandbox->compile((td_bytes){bytes, size}, &tdi_mod_imports, &code.fault);
    cast(SPAWNER, &code, "");
    play_steps(1);
    code.sandbox->free_component(code.component);
}

#define RUN_LITERAL(text) run_bytes_as_spawner(text, sizeof text - 1)

TEST(a_file_that_is_no_mod_is_stopped_with_what_it_is) {
    RUN_LITERAL("#!/bin/sh\necho hello\n");
    assert_stopped(SPAWNER, "its code is not WebAssembly");
    RUN_LITERAL("");
    assert_stopped(SPAWNER, "its code is not WebAssembly");
    RUN_LITERAL("\0asm\1\0\0\0");
    assert_stopped(SPAWNER, "a core WebAssembly module; make it a component");
    RUN_LITERAL("\0asm\15\0\1\0\1\177");
    assert_stopped(SPAWNER, "its code is not a valid component: ");
    RUN_LITERAL("\0asm\15\0\1\0");
    assert_stopped(SPAWNER, "it does not export tandem:mods/events@0.1.0");
}

static bool rename_at(uint8_t *at, size_t left, const char *from, const char *to) {
    return left >= strlen(from) && memcmp(at, from, strlen(from)) == 0 && memcpy(at, to, strlen(from));
}

// The puppet, as if built for a WIT in which three verbs had each other's names and `random` had another.
TEST(a_mod_built_for_another_interface_is_stopped_at_the_call_that_differs) {
    tdi_writer wasm = {.allocator = &tdi_heap};
    assert_true(tdi_read_file(PUPPET "/" TDI_MOD_COMPONENT, TDI_MIB, &wasm, NULL));
    for (size_t i = 0; i < wasm.size; i++) {
        uint8_t *at = wasm.data + i;
        size_t left = wasm.size - i;
        (void)(rename_at(at, left, "control", "release") || rename_at(at, left, "release", "despawn") ||
               rename_at(at, left, "despawn", "control") || rename_at(at, left, "random", "clocks"));
    }
    tdi_mod_code code = *the.puppet;
    code.component = code.sandbox->compile(tdi_written(&wasm), &tdi_mod_imports, &code.fault);
    tdi_writer_free(&wasm);
    static const char *const cases[][2] = {
        {"CONTROL 0 1", "it imports entity.release with another type than the host's"},
        {"RELEASE 0", "it imports entity.despawn with another type than the host's"},
        {"RANDOM", "unknown import: `tandem:mods/room@0.1.0#clocks`"},
    };
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        cast(GAMEMODE, &code, "");
        play_steps(1);
        must(GAMEMODE, "SPAWN 1 thing 0 0");
        ask(GAMEMODE, "%s", cases[i][0]);
        assert_stopped(GAMEMODE, cases[i][1]);
    }
    code.sandbox->free_component(code.component);
}

TEST(a_mods_log_is_plain_lines_and_not_too_many) {
    tdi_writer_clear(&the.log);
    must(STRANGER, "SAY one\ntwo\033[2J\xc2\x9bthree");
    assert_string_equal(tdi_written_text(&the.log), "stranger said: one two [2J three\n");

    tdi_writer_clear(&the.log);
    must(PAINTER, "CHATTER");
    play_steps(60);
    assert_in_range(the.log.size / strlen("painter said: chatter\n"), 109, 111);
    assert_null(tdi_mods_fault(the.mods, PAINTER));
}

// ---- Starting again

TEST(a_reloaded_mod_starts_afresh_among_the_same_players_and_mods) {
    td_entity own = body_of(1), others_mailbox = spawned(STRANGER, "mailbox");
    must(GAMEMODE, "SPAWN 1 walker 0 0");
    must(GAMEMODE, "CONTROL 1 1");
    cast(GAMEMODE, the.puppet, "'novelty': {},");
    play_steps(1);
    assert_same(body_of(1), own);
    assert_int_equal(count_spawned(GAMEMODE, NULL, NULL), 1);
    assert_string_equal(heard_by(GAMEMODE), "join 1; join 2; ");
    must(GAMEMODE, "SPAWN 1 novelty 0 0");
    assert_same(spawned(STRANGER, "mailbox"), others_mailbox);
}

TEST(a_mod_that_starts_as_a_player_joins_hears_of_them_once) {
    td_submit_join(the.world, 3, NULL, 0);
    play_steps(1);
    cast(SPAWNER, the.puppet, "");
    play_steps(2);
    assert_string_equal(heard_by(SPAWNER), "join 1; join 2; join 3; ");
}

TEST(a_stopped_mod_stays_so_until_it_is_reloaded) {
    ask(SPAWNER, "FOREVER TRAP");
    tdi_mods_restart(the.mods);
    play_steps(1);
    assert_stopped(SPAWNER, "unreachable");
    cast(SPAWNER, the.puppet, "");
    play_steps(1);
    must(SPAWNER, "SPAWN 1 thing 0 0");
}

TEST(mods_start_again_in_a_scene_that_is_loaded) {
    td_entity own = body_of(1);
    must(GAMEMODE, "SPAWN 1 walker 0 0");
    must(GAMEMODE, "CONTROL 1 1");
    td_submit_edit(the.world, TD_ROOT, TD_PROPS(Cue, .restarts = true));
    play_steps(3);
    assert_int_equal(count_spawned(GAMEMODE, NULL, NULL), 1);
    assert_string_equal(heard_by(GAMEMODE), "join 1; join 2; ");
    assert_same(body_of(1), own);
}

TEST(mods_start_again_only_once_players_are_at_the_new_spawns) {
    td_submit_edit(the.world, body_of(2), TD_PROPS(td_transform, .position = {9, 0, 9}));
    td_submit_edit(the.world, TD_ROOT, TD_PROPS(Cue, .restarts = true));
    play_steps(1);
    td_vec3 met_at = {0};
    for (int i = 0; i < 5 && !count_spawned(SPAWNER, "mailbox", NULL); i++) {
        met_at = TD_GET(the.world, body_of(2), td_transform).position;
        play_steps(1);
    }
    assert_string_equal(heard_by(SPAWNER), "join 1; join 2; ");
    assert_float_equal(met_at.x, 4, 0.01);
}

TEST(a_step_that_is_run_twice_obeys_its_orders_once) {
    td_submit_edit(the.world, spawned(SPAWNER, "mailbox"), TD_PROPS(Errand, .onTick = "SPAWN 1 ball 0 0"));
    for (int i = 0; i < 3; i++) {
        td_difference difference;
        tdi_mods_run(the.mods, the.set, the.world);
        assert_true(td_step_twice(the.world, &difference, NULL));
        assert_false(difference.found);
    }
    assert_int_equal(count_spawned(SPAWNER, "ball", NULL), 1);
}

static bool step_fresh_world(td_bytes commands, td_error *error) {
    td_world *world = td_world_create(
        TD_WORLD_DEF(.game = the.game, .content = tdi_written(&the.content), .role = TD_ROLE_ROOM), NULL);
    tdi_put(&tdi_runtime_of(world)->commands, commands.data, commands.size);
    bool ok = td_world_step(world, error);
    td_world_destroy(world);
    return ok;
}

// A recording may come from anyone. With any one byte changed, its orders fail the step or play, and no more.
TEST(damaged_orders_are_reported_or_harmless) {
    td_submit_edit(the.world, spawned(SPAWNER, "mailbox"), TD_PROPS(Errand, .onTick = "SPAWN 1 statue 0 0"));
    play_steps(1);
    tdi_mods_run(the.mods, the.set, the.world);
    tdi_writer *orders = &tdi_runtime_of(the.world)->commands;
    td_error error;
    assert_true(step_fresh_world(tdi_written(orders), &error));
    assert_false(step_fresh_world((td_bytes){orders->data, orders->size - 1}, &error));
    assert_contains(error.message, "damaged");
    uint64_t seed = 1;
    for (size_t i = 0; i < orders->size; i++) {
        uint8_t kept = orders->data[i];
        orders->data[i] = (uint8_t)roll(&seed, i % 2 ? 9 : 256);
        if (!step_fresh_world(tdi_written(orders), &error)) {
            assert_int_equal(error.status, TD_BAD_DATA);
        }
        orders->data[i] = kept;
    }
    run_steps(the.world, 1);
}

// Each step spawns, so each of the timeline's snapshots is taken next to an order.
static void play_on_timeline(tdi_timeline *timeline, int steps, uint64_t *hashes) {
    for (int i = 0; i < steps; i++) {
        td_submit_edit(the.world, spawned(SPAWNER, "mailbox"),
                       TD_PROPS(Errand, .onTick = "SPAWN 1 bell 0 0"));
        tdi_mods_run(the.mods, the.set, the.world);
        tdi_timeline_note_step(timeline);
        run_steps(the.world, 1);
        tdi_timeline_note_rest(timeline);
        hashes[i] = td_world_hash(the.world);
    }
}

TEST(the_devtools_timeline_goes_back_through_orders) {
    enum { STEPS = TDI_STEPS_PER_CHAPTER + 3 };
    uint64_t hashes[STEPS];
    int64_t start = td_world_step_number(the.world);
    tdi_timeline timeline;
    tdi_timeline_open(&timeline, the.world);
    tdi_timeline_note_rest(&timeline);
    play_on_timeline(&timeline, STEPS, hashes);
    for (int steps = STEPS - 1; steps >= STEPS - 4; steps--) {
        assert_true(tdi_timeline_rewind(&timeline, start + steps, NULL));
        assert_int_equal(td_world_hash(the.world), hashes[steps - 1]);
    }
    tdi_timeline_close(&timeline);
    assert_int_equal(count_spawned(SPAWNER, "bell", NULL), STEPS - 5);

    tdi_mods_restart(the.mods);
    play_steps(1);
    assert_int_equal(count_spawned(SPAWNER, NULL, NULL), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mod_that_misbehaves_is_stopped_and_named_and_leaves_nothing),
        cmocka_unit_test(a_mod_that_is_slow_within_its_fuel_is_stopped),
        cmocka_unit_test(what_is_despawned_or_dropped_no_longer_counts),
        ROOM_TEST(a_mod_that_traps_in_init_is_stopped),
        ROOM_TEST(a_file_that_is_no_mod_is_stopped_with_what_it_is),
        ROOM_TEST(a_mod_built_for_another_interface_is_stopped_at_the_call_that_differs),
        ROOM_TEST(a_mods_log_is_plain_lines_and_not_too_many),
        ROOM_TEST(a_reloaded_mod_starts_afresh_among_the_same_players_and_mods),
        ROOM_TEST(a_mod_that_starts_as_a_player_joins_hears_of_them_once),
        ROOM_TEST(a_stopped_mod_stays_so_until_it_is_reloaded),
        ROOM_TEST(mods_start_again_in_a_scene_that_is_loaded),
        ROOM_TEST(mods_start_again_only_once_players_are_at_the_new_spawns),
        ROOM_TEST(a_step_that_is_run_twice_obeys_its_orders_once),
        ROOM_TEST(damaged_orders_are_reported_or_harmless),
        ROOM_TEST(the_devtools_timeline_goes_back_through_orders),
    };
    return cmocka_run_group_tests(tests, build_game_and_puppet, free_game);
}
