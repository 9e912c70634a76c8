// Who may do what to which entity, and what becomes of handles.
#include "mods/theatre.h"

typedef enum target { OWN, SHARED, MAP_CONTENT, BODY, BODY_IN_EVENT, BODY_IN_OTHERS_EVENT, TARGETS } target;

static const char *const TARGET_NAMES[] = {"its own entity",
                                           "the spawner's entity of the declarer's archetype",
                                           "map content",
                                           "a body",
                                           "a body in its player's event",
                                           "a body in another player's event"};

// Each verb in turn, on the handle in OTHER. A letter in the table says that it is granted.
static const struct {
    char letter;
    const char *line;
} VERBS[] = {
    {'g', "GET 9 transform position"},
    {'s', "SET 9 transform position vec3 1000 0 9000"},
    {'l', "SET 9 label text text hi"},
    {'p', "PART 1 9 body/skin"},
    {'i', "SET-ID 9 mine"},
    {'c', "CONTROL 9 2"},
    {'r', "RELEASE 9"},
    {'d', "DESPAWN 9"},
};

// clang-format off
static const char *const GRANTED[ROLES][TARGETS] = {
    //            own         shared    map   body  in its event  in another's
    [SPAWNER]  = {"gslpid",   "gslpid", "",   "",   "gslp",       ""},
    [DECLARER] = {"gslpid",   "gslpi",  "",   "",   "gslp",       ""},
    [STRANGER] = {"gslpid",   "",       "",   "",   "gslp",       ""},
    [GAMEMODE] = {"gslpicrd", "cr",     "cr", "cr", "gslpcr",     "cr"},
    [PAINTER]  = {"gslpid",   "",       "",   "lp", "gslp",       "lp"},
};
// clang-format on

static td_entity make_target(role who, target which) {
    if (which == OWN || which == SHARED) {
        role spawner = which == OWN ? who : SPAWNER;
        must(spawner, "SPAWN 2 %sthing 0 0", which == OWN ? "" : "declarer:");
        return spawned(spawner, "thing");
    }
    return which == MAP_CONTENT ? td_find_place(the.world, "monument") : body_of(1);
}

// The mailboxes and the step number are all that a refused call may change.
static uint64_t digest_of(td_entity entity) {
    td_transform at = TD_GET(the.world, entity, td_transform);
    return (uint64_t)td_entity_count(the.world) << 32 | (uint64_t)(at.position.z == 9) << 16 |
           TD_GET(the.world, entity, td_control).player << 8 | TD_HAS(the.world, entity, td_label);
}

static void try_verbs(role who, target which) {
    td_entity entity = make_target(who, which);
    show(who, entity);
    uint32_t player = which == BODY_IN_EVENT ? 1 : which == BODY_IN_OTHERS_EVENT ? 2 : 0;
    for (size_t v = 0; v < TDI_COUNT(VERBS); v++) {
        uint64_t before = digest_of(entity);
        const char *reply = ask_during(player, who, "%s", VERBS[v].line);
        bool is_granted = strchr(GRANTED[who][which], VERBS[v].letter);
        bool is_right = is_granted ? *reply && !strchr(reply, ':')
                                   : strstr(reply, "not-permitted: ") == reply && digest_of(entity) == before;
        if (!is_right) {
            fail_msg("the %s, on %s: %s gave \"%s\"", NAMES[who], TARGET_NAMES[which], VERBS[v].line, reply);
        }
    }
    assert_int_equal(td_is_alive(the.world, entity), !strchr(GRANTED[who][which], 'd'));
}

TEST(each_caller_gets_exactly_its_verbs_on_each_target) {
    for (role who = 0; who < ROLES; who++) {
        for (target which = 0; which < TARGETS; which++) {
            set_up(NULL);
            try_verbs(who, which);
            replay_and_close(NULL);
        }
    }
}

TEST(a_body_is_given_only_in_its_players_event) {
    assert_contains(ask(STRANGER, "BODY-OF 1 1"), "not-permitted: ");
    assert_contains(ask(GAMEMODE, "BODY-OF 1 0"), "not-permitted: ");
    assert_contains(ask_during(2, STRANGER, "BODY-OF 1 1"), "not-permitted: ");
    // Keeping player 2's resource grants nothing either.
    assert_string_equal(ask(STRANGER, "RAW-BODY"), "refused with 0");
    assert_string_equal(ask_during(1, STRANGER, "RAW-BODY"), "refused with 0");
    assert_string_equal(ask_during(2, STRANGER, "RAW-BODY"), "ok");
    assert_string_equal(ask_during(2, STRANGER, "BODY-OF 1 2"), "ok");
    assert_string_equal(ask_during(2, STRANGER, "GET 1 transform position"), "4 0 0 0");
    assert_contains(ask(STRANGER, "GET 1 transform position"), "not-permitted: ");
}

TEST(the_parts_of_a_body_hide_where_it_is_as_the_body_does) {
    must(PAINTER, "PART 1 %d body/skin", JOINED_BODY);
    must(PAINTER, "SET 1 material color rgba 1000 0 0 1000");
    assert_string_equal(ask(PAINTER, "GET 1 material color"), "1 0 0 1");
    assert_contains(ask(PAINTER, "GET 1 transform position"), "not-permitted: ");
}

TEST(what_a_player_controls_is_a_body_even_to_its_spawner) {
    must(GAMEMODE, "SPAWN 1 thing 0 0");
    must(GAMEMODE, "PART 2 1 body");
    must(GAMEMODE, "CONTROL 1 1");
    assert_contains(ask(GAMEMODE, "GET 1 transform position"), "not-permitted: ");
    assert_contains(ask(GAMEMODE, "GET 2 transform position"), "not-permitted: ");
    must(GAMEMODE, "RELEASE 1");
    assert_string_equal(ask(GAMEMODE, "GET 2 transform position"), "0 1 -10 0");
}

TEST(a_part_is_neither_despawned_nor_controlled_alone) {
    must(GAMEMODE, "SPAWN 1 thing 0 0");
    must(GAMEMODE, "PART 2 1 body");
    assert_contains(ask(GAMEMODE, "CONTROL 2 1"), "not-permitted: a player controls a whole entity");
    assert_contains(ask(GAMEMODE, "DESPAWN 2"), "not-permitted: a part goes only with");
}

static void assert_every_verb_finds_it_gone(void) {
    for (size_t v = 0; v < TDI_COUNT(VERBS); v++) {
        assert_string_equal(ask(GAMEMODE, "%s", VERBS[v].line), "gone: the entity is gone");
    }
}

TEST(a_handle_outlives_its_entity_and_reaches_nothing) {
    must(GAMEMODE, "SPAWN 1 thing 0 0");
    show(GAMEMODE, spawned(GAMEMODE, "thing"));
    must(GAMEMODE, "DESPAWN 1");
    assert_every_verb_finds_it_gone();
}

TEST(a_handle_does_not_reach_whatever_takes_its_slot) {
    must(GAMEMODE, "SPAWN 1 thing 0 0");
    td_entity first = spawned(GAMEMODE, "thing");
    show(GAMEMODE, first);
    must(GAMEMODE, "DESPAWN 1");
    must(GAMEMODE, "SPAWN 1 thing 5000 0");
    td_entity second = spawned(GAMEMODE, "thing");
    assert_int_equal(second.index, first.index);
    assert_every_verb_finds_it_gone();
    assert_near(TD_GET(the.world, second, td_transform).position, td_v3(5, 0, -10));
    assert_false(TD_HAS(the.world, second, td_label));
}

TEST(a_refused_despawn_spends_the_handle_and_keeps_the_entity) {
    must(SPAWNER, "SPAWN 1 declarer:thing 0 0");
    td_entity thing = spawned(SPAWNER, "thing");
    show(DECLARER, thing);
    assert_contains(ask(DECLARER, "DESPAWN %d", OTHER), "not-permitted: ");
    assert_contains(ask(DECLARER, "GET %d transform position", OTHER), "not-held: ");
    // Past the SDK, it is a number that the mod no longer has.
    ask(DECLARER, "RAW-USE %d", OTHER);
    assert_contains(tdi_mods_fault(the.mods, DECLARER), "unknown handle");
    assert_true(td_is_alive(the.world, thing));
}

TEST(a_spent_handle_is_not_taken_for_the_next_that_is_issued) {
    must(SPAWNER, "SPAWN 1 thing 0 0");
    must(SPAWNER, "DESPAWN 1");
    must(SPAWNER, "SPAWN 2 thing 0 0");
    assert_contains(ask(SPAWNER, "DESPAWN 1"), "not-held: ");
    assert_int_equal(count_spawned(SPAWNER, "thing", NULL), 1);
}

// ---- Control

TEST(a_controlled_walker_runs_on_its_players_input_until_it_is_released) {
    td_entity own = body_of(1);
    must(GAMEMODE, "SPAWN 1 walker 0 0");
    td_entity walker = spawned(GAMEMODE, "walker");
    must(GAMEMODE, "CONTROL 1 1");
    assert_same(body_of(1), walker);
    assert_true(TD_HAS(the.world, walker, td_predicted));
    td_submit_input(the.world, 1, TD_PROPS(td_input, .moveX = 1));
    play_steps(30);
    assert_true(TD_GET(the.world, walker, td_transform).position.x > 2);

    must(GAMEMODE, "RELEASE 1");
    assert_same(body_of(1), own);
    assert_false(TD_HAS(the.world, walker, td_predicted));
    assert_int_equal(td_owner(the.world, walker), 0);
}

TEST(a_body_that_is_possessed_is_released_first) {
    td_entity own = body_of(1);
    must(GAMEMODE, "SPAWN 1 walker 0 0");
    must(GAMEMODE, "CONTROL 1 1");
    must(GAMEMODE, "CONTROL 1 2");
    assert_same(body_of(1), own);
    assert_same(body_of(2), spawned(GAMEMODE, "walker"));
    assert_contains(ask(GAMEMODE, "CONTROL 1 3"), "no-player: there is no player 3");
}

TEST(despawning_a_controlled_body_sends_its_player_home) {
    td_entity own = body_of(1);
    must(GAMEMODE, "SPAWN 1 walker 0 0");
    must(GAMEMODE, "SPAWN 2 walker 3000 0");
    must(GAMEMODE, "CONTROL 1 1");
    must(GAMEMODE, "CONTROL 2 1");
    must(GAMEMODE, "DESPAWN 2");
    assert_same(body_of(1), own);
}

TEST(players_have_their_own_bodies_back_when_the_gamemode_stops) {
    td_entity first = body_of(1), second = body_of(2);
    show(GAMEMODE, first);
    must(GAMEMODE, "CONTROL %d 2", OTHER);
    must(GAMEMODE, "CONTROL %d 1", JOINED_BODY);
    assert_same(body_of(1), second);
    assert_same(body_of(2), first);
    assert_int_equal(TD_GET(the.world, first, td_authority).owner, 2);

    ask(GAMEMODE, "FOREVER TRAP");
    assert_same(body_of(1), first);
    assert_same(body_of(2), second);
    assert_int_equal(TD_GET(the.world, first, td_authority).owner, 1);
    assert_int_equal(TD_GET(the.world, first, td_authority).mode, TD_AUTHORITY_CLIENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_caller_gets_exactly_its_verbs_on_each_target),
        ROOM_TEST(a_body_is_given_only_in_its_players_event),
        ROOM_TEST(the_parts_of_a_body_hide_where_it_is_as_the_body_does),
        ROOM_TEST(what_a_player_controls_is_a_body_even_to_its_spawner),
        ROOM_TEST(a_part_is_neither_despawned_nor_controlled_alone),
        ROOM_TEST(a_handle_outlives_its_entity_and_reaches_nothing),
        ROOM_TEST(a_handle_does_not_reach_whatever_takes_its_slot),
        ROOM_TEST(a_refused_despawn_spends_the_handle_and_keeps_the_entity),
        ROOM_TEST(a_spent_handle_is_not_taken_for_the_next_that_is_issued),
        ROOM_TEST(a_controlled_walker_runs_on_its_players_input_until_it_is_released),
        ROOM_TEST(a_body_that_is_possessed_is_released_first),
        ROOM_TEST(despawning_a_controlled_body_sends_its_player_home),
        ROOM_TEST(players_have_their_own_bodies_back_when_the_gamemode_stops),
    };
    return cmocka_run_group_tests(tests, build_game_and_puppet, free_game);
}
