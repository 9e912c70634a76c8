// Leaving and coming back, through the API that a game's own tests use.
#include "support/ledger_game.h"

#include "saves/save.h"
#include "saves/vault.h"

static const td_rig_def ALONE = {.size = sizeof(td_rig_def)};
static const td_rig_def IN_A_ROOM = {sizeof(td_rig_def), .is_room = true,
                                     .line = {.latency_ms = 40, .jitter_ms = 20, .loss_percent = 10}};
static td_game *game;

static td_rig *start(void **state, td_saves *saves, const char *room, uint32_t players) {
    td_rig_def def = *(const td_rig_def *)*state;
    def.game = game;
    def.saves = saves;
    def.room = room;
    def.players = players;
    td_rig *rig;
    assert_ok(rig = td_rig_create(&def, &error));
    return rig;
}

static Purse purse_of(td_world *world, uint32_t player) {
    return TD_GET(world, td_seat(world, player), Purse);
}

// The coins in every save, counting those of each room that has one.
static int64_t coins_made(const td_saves *saves) {
    tdi_grove grove = tdi_grove_of(&saves->allocator);
    tdi_props_list traits = {0};
    int64_t coins = 0;
    for (uint32_t i = 0; i < saves->slots.count; i++) {
        assert_ok(tdi_save_read(&grove, game, tdi_written(&saves->slots.items[i]->save), &traits, &error));
    }
    for (uint32_t i = 0; i < traits.count; i++) {
        td_props held = traits.items[i];
        coins += strcmp(held.trait->name, "bank") == 0
                     ? (int64_t)((const Bank *)held.record)->coins - COINS_IN_ALL
                     : ((const Purse *)held.record)->coins;
    }
    TDI_FREE_ARRAY(&saves->allocator, &traits);
    tdi_grove_free(&grove);
    return coins;
}

static void a_player_comes_back_with_their_save_and_another_starts_afresh(void **state) {
    td_rig *rig = start(state, NULL, NULL, 1);
    td_world *world = td_rig_world(rig);
    assert_ok(td_rig_run(rig, 5, &error));
    td_rig_leave(rig, 1);
    assert_int_equal(td_rig_rejoin(rig, 1, NULL), 2);
    assert_int_equal(td_rig_rejoin(rig, 2, NULL), 3);
    assert_int_equal(td_rig_join(rig, NULL), 4);
    // Alone, no step came between the two, so the second visit had nothing to save.
    uint32_t visits = *state == &ALONE ? 2 : 3;
    assert_ok(TD_RUN_UNTIL(rig, purse_of(td_rig_screen(rig, 3), 3).visits == visits, 120, &error));
    assert_int_equal(purse_of(world, 4).visits, 1);
    assert_true(td_is_none(td_seat(world, 1)) && td_is_none(td_seat(world, 2)));
    td_rig_destroy(rig);
}

static void the_room_and_its_players_are_there_tomorrow_and_a_crash_costs_under_a_second(void **state) {
    td_saves *saves = td_saves_create();
    td_rig *rig = start(state, saves, NULL, 2);
    assert_ok(td_rig_run(rig, 70, &error));
    uint32_t steps = TD_GET(td_rig_world(rig), TD_ROOT, Bank).steps;
    td_rig_destroy(rig);

    rig = start(state, saves, NULL, 2);
    assert_ok(TD_RUN_UNTIL(rig, td_world_step_number(td_rig_world(rig)) == 250, 250, &error));
    assert_int_equal(TD_GET(td_rig_world(rig), TD_ROOT, Bank).steps, steps + 250);
    assert_int_equal(purse_of(td_rig_world(rig), 2).visits, 2);
    td_rig_crash(rig);

    rig = start(state, saves, NULL, 0);
    assert_ok(td_rig_run(rig, 1, &error));
    assert_int_equal(TD_GET(td_rig_world(rig), TD_ROOT, Bank).steps, steps + 240 + 1);
    td_error error;
    assert_null(td_rig_create(TD_RIG_DEF(.game = game, .saves = saves), &error));
    assert_contains(error.message, "the room's save was not opened: it is in use");
    td_rig_destroy(rig);
    td_saves_destroy(saves);
}

static void joining_another_room_takes_a_player_out_of_the_first_with_all_that_they_had(void **state) {
    td_saves *saves = td_saves_create();
    td_rig *here = start(state, saves, "here", 0), *there = start(state, saves, "there", 0);
    assert_int_equal(td_rig_join_as(here, "ada", NULL), 1);
    assert_ok(td_rig_run(here, 7, &error));
    assert_int_equal(td_rig_join_as(there, "ada", NULL), 1);
    assert_ok(td_rig_run(here, 1, &error) && td_rig_run(there, 1, &error));
    assert_true(td_is_none(td_seat(td_rig_world(here), 1)));
    assert_int_equal(purse_of(td_rig_world(there), 1).visits, 2);
    assert_string_equal(TD_GET(td_rig_world(there), td_seat(td_rig_world(there), 1), td_identity).id, "ada");
    td_rig_destroy(there);
    td_rig_crash(here);
    assert_int_equal(coins_made(saves), 0);
    td_saves_destroy(saves);
}

static void no_order_of_joins_leaves_drops_and_crashes_makes_or_loses_a_coin(void **state) {
    static const char *const rooms[] = {"here", "there"}, *const people[] = {"ada", "bo", "cy"};
    uint64_t seed = 9;
    td_saves *saves = td_saves_create();
    td_rig *rigs[] = {start(state, saves, rooms[0], 0), start(state, saves, rooms[1], 0)};
    uint32_t last[] = {0, 0};
    for (int turn = 0; turn < 250; turn++) {
        uint32_t r = roll(&seed, 2), deed = roll(&seed, 10);
        bool is_there = td_rig_screen(rigs[r], last[r]) != NULL;
        if (deed < 3) {
            assert_ok(last[r] = td_rig_join_as(rigs[r], people[roll(&seed, 3)], &error));
        } else if (deed == 3 && is_there) {
            td_rig_leave(rigs[r], last[r]);
        } else if (deed == 4 && is_there && *state == &IN_A_ROOM) {
            td_rig_drop(rigs[r], last[r]);
        } else if (deed == 5) {
            (roll(&seed, 2) ? td_rig_crash : td_rig_destroy)(rigs[r]);
            rigs[r] = start(state, saves, rooms[r], 0);
        } else {
            assert_ok(td_rig_run(rigs[r], roll(&seed, 45), &error));
        }
        assert_int_equal(coins_made(saves), 0);
    }
    assert_int_equal(saves->slots.count, 5);
    td_rig_destroy(rigs[0]);
    td_rig_destroy(rigs[1]);
    td_saves_destroy(saves);
}

static void a_recording_holds_what_the_saves_loaded(void **state) {
    td_saves *saves = td_saves_create();
    td_rig *rig = start(state, saves, NULL, 1);
    assert_ok(td_rig_run(rig, 20, &error));
    td_rig_destroy(rig);

    tape recording = {0};
    td_rig_def def = *(const td_rig_def *)*state;
    def.recording = tape_sink(&recording);
    def.checks_determinism = true;
    rig = start(&(void *){&def}, saves, NULL, 1);
    assert_ok(td_rig_run(rig, 9, &error) && td_rig_rejoin(rig, 1, &error) && td_rig_run(rig, 9, &error));
    assert_false(td_rig_difference(rig)->found);
    uint64_t hash = td_world_hash(td_rig_world(rig));
    td_rig_destroy(rig);
    td_saves_destroy(saves);

    td_replay *replay = td_replay_open(game, tape_bytes(&recording), NULL);
    assert_int_equal(td_replay_seek(replay, td_replay_about(replay)->last_step, NULL), TD_REPLAY_PLAYED);
    assert_int_equal(td_world_hash(td_replay_world(replay)), hash);
    assert_int_equal(purse_of(td_replay_world(replay), 2).visits, 3);
    td_replay_close(replay);
    tape_free(&recording);
}

static void a_saved_trait_that_no_save_holds_is_an_error(void **state) {
    td_rig *rig = start(state, NULL, NULL, 1);
    td_world *world = td_rig_world(rig);
    assert_ok(td_rig_run(rig, 2, &error));
    td_entity stray = td_spawn(world);
    TD_ADD(world, stray, Purse);
    td_error failure;
    assert_false(td_rig_run(rig, 2, &failure));
    assert_contains(failure.message, "Purse is TD_SAVED, but is on an entity, which no save holds");
    td_world_check(world, NULL);
    td_give_control(td_rig_referee(rig), 1, stray);
    assert_false(td_rig_run(rig, 2, &failure));
    assert_contains(failure.message, "is on the body of player 1");
    td_world_check(world, NULL);
    TD_REMOVE(world, stray, Purse);
    assert_ok(td_rig_run(rig, 2, &error));
    td_rig_destroy(rig);
}

TEST(memory_that_runs_out_at_any_point_splits_no_step) {
    for (long fail_at = 1, most = 1; fail_at <= most; fail_at++) {
        budget counts = {.fail_at = fail_at};
        td_saves saves = {.allocator = budget_allocator(&counts)};
        td_rig *rig = td_rig_create(TD_RIG_DEF(.game = game, .saves = &saves, .players = 2), NULL);
        for (uint32_t player = 1; rig && player <= 2; player++) {
            td_rig_run(rig, 61, NULL);
            td_rig_rejoin(rig, player, NULL);
        }
        td_rig_destroy(rig);
        most = counts.allocations >= fail_at ? fail_at + 1 : most;
        counts.fail_at = 0;
        assert_int_equal(coins_made(&saves), 0);
        tdi_vault_free(&saves);
        assert_int_equal(counts.live, 0);
    }
}

#define BOTH_WAYS(test)                                          \
    {#test, test, NULL, NULL, (void *)&ALONE}, {                 \
        #test "_in_a_room", test, NULL, NULL, (void *)&IN_A_ROOM \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_player_comes_back_with_their_save_and_another_starts_afresh),
        BOTH_WAYS(the_room_and_its_players_are_there_tomorrow_and_a_crash_costs_under_a_second),
        BOTH_WAYS(joining_another_room_takes_a_player_out_of_the_first_with_all_that_they_had),
        BOTH_WAYS(no_order_of_joins_leaves_drops_and_crashes_makes_or_loses_a_coin),
        BOTH_WAYS(a_recording_holds_what_the_saves_loaded),
        BOTH_WAYS(a_saved_trait_that_no_save_holds_is_an_error),
        cmocka_unit_test(memory_that_runs_out_at_any_point_splits_no_step),
    };
    game = td_game_create(TD_GAME_DEF(list_ledger), NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    td_game_destroy(game);
    return failures;
}
