// Shared entities: proposals that show at once and never flicker, and the guards that judge them.
#include "support/play.h"
#include "support/stream.h"

#include "step/runtime.h"

// clang-format off
TD_TRAIT(Dial, "dial",
         TD_I32(notch, 0, TD_RANGE(0, 1000, 1), TD_CLIENT_WRITABLE),
         TD_F32(angle, 0, TD_PRECISION(0.25), TD_CLIENT_WRITABLE),
         TD_STRING(motto, "", TD_CLIENT_WRITABLE),
         TD_U32(wear, 0));
// clang-format on

// On a dial: what this machine's Both or Client system proposes in its next step.
TD_TRAIT(Turn, "turn", TD_LOCAL, TD_U32(player, 0), TD_I32(notch, 0), TD_BOOL(isFromClient, false));

// On TD_ROOT: what the room's systems have heard.
TD_TRAIT(Log, "log", TD_U32(accepted, 0), TD_U32(lastPlayer, 0), TD_U32(guarded, 0));

enum { UNLUCKY = 13, ONLY_FOR_PLAYER_2 = 22, ONLY_FROM_5 = 55 };

static bool may_turn(const td_write *write) {
    const Dial *old = write->old, *proposed = write->proposed;
    return proposed->notch != UNLUCKY && (proposed->notch != ONLY_FOR_PLAYER_2 || write->player == 2) &&
           (proposed->notch != ONLY_FROM_5 || old->notch == 5) && proposed->wear == old->wear;
}

static void turn(const td_step *step, bool is_from_client) {
    TD_READ_EACH(step->world, it, TD_WITH(Turn, wanted)) {
        if (wanted->isFromClient == is_from_client) {
            TD_PROPOSE(step, wanted->player, it.entity, Dial, .notch = wanted->notch);
            TD_REMOVE(step->world, it.entity, Turn);
        }
    }
}

static void turnOnBoth(const td_step *step) {
    turn(step, false);
}

static void turnOnClient(const td_step *step) {
    turn(step, true);
}

static void keepLog(const td_step *step) {
    TD_UPDATE_EACH(step->world, root, TD_WITH(Log, log)) {
        TD_EACH_EVENT(step, it, td_accepted, accepted) {
            log->accepted += strcmp(accepted->trait, "dial") == 0;
            log->lastPlayer = accepted->player;
        }
        TD_EACH_EVENT(step, it, td_refused, refused) {
            log->guarded += refused->reason == TD_REFUSED_BY_GUARD;
        }
    }
}

TD_PLUGIN(dials_plugin, b, .name = "dials", .description = "Dials that any player may turn.") {
    TD_GUARD(b, Dial, may_turn);
    TD_LIST_TRAIT(b, Turn);
    TD_LIST_TRAIT(b, Log);
    TD_SYSTEM(b, TD_RULES, turnOnBoth, .side = TD_BOTH);
    TD_SYSTEM(b, TD_RULES, turnOnClient, .side = TD_CLIENT);
    TD_SYSTEM(b, TD_RULES, keepLog);
}

static void one_dial(td_scene *s) {
    TD_ENTITY(s, .key = "dial", .authority = TD_AUTHORITY(.mode = TD_AUTHORITY_SHARED)) {
    }
}

static void build(td_builder *b) {
    TD_USE_PLUGIN(b, dials_plugin);
    TD_SCENE(b, one_dial);
}

static td_entity dial;

static void fit_dial(td_world *world) {
    dial = td_find_place(world, "dial");
    td_submit_edit(world, dial, TD_PROPS(Dial, .notch = 0));
    td_submit_edit(world, TD_ROOT, TD_PROPS(Log, .accepted = 0));
}

static stream *open_room(td_line line, uint64_t seed, td_sink recording) {
    stream *s =
        stream_open_game(build, line, seed, TD_WORLD_DEF(.scene = "one_dial", .recording = recording));
    fit_dial(s->room);
    stream_join(s, 0);
    stream_join(s, 1);
    stream_run(s, 60);
    return s;
}

static td_world *client_of(const stream *s, int link) {
    return tdi_client_world(s->links[link].client);
}

static void propose(const stream *s, int link, int notch) {
    td_world *client = client_of(s, link);
    TD_SET(client, dial, Turn, .player = td_local_player(client), .notch = notch, .isFromClient = notch % 2);
}

static int notch_of(td_world *world) {
    return TD_GET(world, dial, Dial).notch;
}

TEST(a_proposal_shows_at_once_and_older_states_do_not_undo_it) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        stream *s = open_room(BAD_LINE, seed, (td_sink){0});
        td_world *client = client_of(s, 0);
        for (int tick = 0; tick < 200; tick++) {
            // It is sent whole when its owner changes, and in part when it wears.
            TD_SET(s->room, dial, td_authority, .owner = tick / 7);
            TD_SET(s->room, dial, Dial, .wear = tick);
            int notch = 100 + (tick < 40 ? tick / 4 : 10);
            propose(s, 0, notch);
            stream_run(s, 1);
            assert_int_equal(notch_of(client), notch);
            assert_true(tick > 0 || TD_IS_PENDING(client, dial, Dial));
        }
        assert_in_range(TD_GET(client, dial, Dial).wear, 150, 200);
        assert_false(TD_IS_PENDING(client, dial, Dial));
        assert_int_equal(notch_of(client_of(s, 1)), 110);
        assert_int_equal(TD_GET(s->room, TD_ROOT, Log).accepted, 11);
        assert_int_equal(td_refused_commands(s->room), 0);
        stream_close(s);
    }
}

TEST(a_guard_sees_the_player_and_both_values_and_what_it_refuses_is_undone) {
    stream *s = open_room(SLOW_LINE, 1, (td_sink){0});
    static const struct {
        int link, notch, result;
    } turns[] = {{0, UNLUCKY, 0},
                 {0, ONLY_FOR_PLAYER_2, 0},
                 {1, ONLY_FOR_PLAYER_2, ONLY_FOR_PLAYER_2},
                 {0, ONLY_FROM_5, ONLY_FOR_PLAYER_2},
                 {0, 5, 5},
                 {0, ONLY_FROM_5, ONLY_FROM_5}};
    for (size_t i = 0; i < TDI_COUNT(turns); i++) {
        propose(s, turns[i].link, turns[i].notch);
        stream_run(s, 1);
        assert_int_equal(notch_of(client_of(s, turns[i].link)), turns[i].notch);
        for (int tick = 0; tick < 60; tick++) {
            stream_run(s, 1);
            assert_true(notch_of(client_of(s, !turns[i].link)) != turns[i].notch ||
                        turns[i].notch == turns[i].result);
        }
        assert_int_equal(notch_of(s->room), turns[i].result);
        assert_mirrors(s, 0);
        assert_mirrors(s, 1);
    }
    assert_int_equal(td_refusals_of(s->room, 1), 3);
    assert_int_equal(td_refusals_of(s->room, 2), 0);
    assert_int_equal(TD_GET(s->room, TD_ROOT, Log).guarded, 3);
    stream_close(s);
}

TEST(of_two_proposals_over_one_value_the_first_wins_and_the_other_is_undone) {
    stream *s = open_room(SLOW_LINE, 1, (td_sink){0});
    propose(s, 1, 2);
    stream_run(s, 6);
    propose(s, 0, 1);
    stream_run(s, 1);
    int last = 1, changes = 0;
    for (int tick = 0; tick < 90; tick++) {
        stream_run(s, 1);
        assert_int_equal(notch_of(client_of(s, 1)), 2);
        changes += notch_of(client_of(s, 0)) != last;
        last = notch_of(client_of(s, 0));
    }
    assert_true(last == 2 && changes == 1 && notch_of(s->room) == 2);
    assert_int_equal(TD_GET(s->room, TD_ROOT, Log).lastPlayer, 2);
    assert_int_equal(td_refused_commands(s->room), 0);
    stream_close(s);
}

TEST(two_players_who_propose_the_same_change_make_it_once) {
    stream *s = open_room(BAD_LINE, 1, (td_sink){0});
    propose(s, 0, 1);
    propose(s, 1, 1);
    for (int tick = 0; tick < 120; tick++) {
        stream_run(s, 1);
        assert_true(notch_of(client_of(s, 0)) == 1 && notch_of(client_of(s, 1)) == 1);
    }
    assert_int_equal(TD_GET(s->room, TD_ROOT, Log).accepted, 1);
    stream_close(s);
}

TEST(a_proposal_for_another_player_or_an_entity_that_is_not_shared_does_nothing) {
    stream *s = open_room(PERFECT_LINE, 1, (td_sink){0});
    TD_SET(client_of(s, 0), dial, Turn, .player = 2, .notch = 1);
    TD_SET(client_of(s, 1), dial, Turn, .player = 0, .notch = 2);
    TD_SET(s->room, dial, Turn, .player = 1, .notch = 3);
    stream_run(s, 1);
    assert_true(!notch_of(s->room) && !notch_of(client_of(s, 0)) && !notch_of(client_of(s, 1)));
    TD_SET(s->room, dial, Turn, .player = 0, .notch = UNLUCKY);
    assert_true(td_hand_over(&tdi_runtime_of(s->room)->referee, dial, 2));
    stream_run(s, 30);
    propose(s, 0, 4);
    stream_run(s, 1);
    assert_int_equal(notch_of(client_of(s, 0)), UNLUCKY);
    assert_int_equal(td_relation_to(client_of(s, 0), dial), TD_RELATION_REMOTE);
    assert_int_equal(td_relation_to(client_of(s, 1), dial), TD_RELATION_LOCAL);
    assert_int_equal(td_relation_to(s->room, dial), TD_RELATION_REMOTE);
    assert_false(td_hand_over(&tdi_runtime_of(s->room)->referee, dial, 3));
    stream_close(s);
}

TEST(a_proposal_goes_with_its_entity) {
    stream *s = open_room(SLOW_LINE, 1, (td_sink){0});
    td_destroy(s->room, dial);
    propose(s, 0, 1);
    stream_run(s, 60);
    assert_false(TD_IS_PENDING(client_of(s, 0), dial, Dial));
    assert_mirrors(s, 0);
    stream_close(s);
}

TEST(no_client_may_write_a_shared_entitys_other_fields_or_move_it) {
    stream *s = open_room(PERFECT_LINE, 1, (td_sink){0});
    td_submit_write(s->room, 1, dial, TD_PROPS(Dial, .wear = 9));
    td_submit_write(s->room, 1, dial, TD_PROPS(Dial, .notch = 1001));
    td_submit_write(s->room, 1, dial, TD_PROPS(td_transform, .position = {9, 0, 0}));
    td_submit_write(s->room, 1, dial, TD_AUTHORITY(.mode = TD_AUTHORITY_CLIENT, .owner = 1));
    stream_run(s, 1);
    assert_int_equal(td_refusals_of(s->room, 1), 4);
    assert_true(TD_GET(s->room, dial, Dial).wear == 0 && notch_of(s->room) == 0);
    assert_near(TD_GET(s->room, dial, td_transform).position, td_v3(0, 0, 0));
    assert_int_equal(td_relation_to(s->room, dial), TD_RELATION_SHARED);
    stream_close(s);
}

static void expect_replay(const td_game *game, td_world *world, const tape *recording) {
    td_replay *replay = td_replay_open(game, tape_bytes(recording), NULL);
    assert_int_equal(td_replay_seek(replay, td_world_step_number(world), NULL), TD_REPLAY_PLAYED);
    assert_int_equal(td_world_hash(td_replay_world(replay)), td_world_hash(world));
    td_replay_close(replay);
}

TEST(clients_that_turn_at_random_come_to_agree_and_the_room_replays) {
    tape recording = {0};
    stream *s = open_room(BAD_LINE, 1, tape_sink(&recording));
    uint64_t seed = 1;
    for (int turns = 0; turns < 100; turns++) {
        propose(s, (int)roll(&seed, 2), 10 + (int)roll(&seed, 5));
        stream_run(s, 1 + (int)roll(&seed, 12));
    }
    stream_settle(s);
    assert_mirrors(s, 0);
    assert_mirrors(s, 1);
    assert_in_range(TD_GET(s->room, TD_ROOT, Log).accepted, 5, 100);
    expect_replay(s->game, s->room, &recording);
    stream_close(s);
    tape_free(&recording);
}

TEST(played_alone_the_same_code_meets_the_same_guards) {
    play p = play_start(build, TD_WORLD_DEF(.scene = "one_dial"));
    fit_dial(p.world);
    td_submit_join(p.world, 1, NULL, 0);
    td_submit_join(p.world, 2, NULL, 0);
    run_steps(p.world, 1);
    assert_int_equal(td_relation_to(p.world, dial), TD_RELATION_SHARED);
    for (int is_from_client = 0; is_from_client < 2; is_from_client++) {
        TD_SET(p.world, dial, Turn, .player = 1, .notch = 1 + is_from_client, .isFromClient = is_from_client);
        run_steps(p.world, 2);
        TD_SET(p.world, dial, Turn, .player = 1, .notch = UNLUCKY, .isFromClient = is_from_client);
        run_steps(p.world, 2);
        assert_int_equal(notch_of(p.world), 1 + is_from_client);
    }
    TD_SET(p.world, dial, Turn, .player = 2, .notch = ONLY_FOR_PLAYER_2);
    run_steps(p.world, 1);
    assert_int_equal(notch_of(p.world), ONLY_FOR_PLAYER_2);
    assert_int_equal(td_refusals_of(p.world, 1), 2);
    play_stop(p);
}

static void guard_what_no_client_writes(td_builder *b) {
    TD_GUARD(b, Log, may_turn);
}

TEST(mistakes_with_guards_and_proposals_are_named) {
    assert_contains(game_error(guard_what_no_client_writes), "a guard on 'log' needs");
    play p = play_start(build, TD_WORLD_DEF(.scene = "one_dial"));
    td_step step = {.world = p.world};
    assert_false(TD_PROPOSE(&step, 1, dial, Dial, .wear = 1));
    assert_contains(kept_error(p.world), "dial.wear cannot be proposed");
    assert_false(TD_PROPOSE(&step, 1, dial, Turn, .notch = 1));
    assert_contains(kept_error(p.world), "'turn' cannot be proposed");
    assert_false(TD_PROPOSE(&step, 1, dial, Dial, .notch = -1));
    assert_contains(kept_error(p.world), "notch");
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_proposal_shows_at_once_and_older_states_do_not_undo_it),
        cmocka_unit_test(a_guard_sees_the_player_and_both_values_and_what_it_refuses_is_undone),
        cmocka_unit_test(of_two_proposals_over_one_value_the_first_wins_and_the_other_is_undone),
        cmocka_unit_test(two_players_who_propose_the_same_change_make_it_once),
        cmocka_unit_test(a_proposal_for_another_player_or_an_entity_that_is_not_shared_does_nothing),
        cmocka_unit_test(a_proposal_goes_with_its_entity),
        cmocka_unit_test(no_client_may_write_a_shared_entitys_other_fields_or_move_it),
        cmocka_unit_test(clients_that_turn_at_random_come_to_agree_and_the_room_replays),
        cmocka_unit_test(played_alone_the_same_code_meets_the_same_guards),
        cmocka_unit_test(mistakes_with_guards_and_proposals_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
