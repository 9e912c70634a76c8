#include "support/play.h"

#include <stdio.h>

TD_EVENT(Said, "said", TD_FROM_CLIENTS, TD_STRING(word, "default"), TD_I32(volume, 1, TD_RANGE(0, 10, 1)));
TD_SIGNAL(Won, "won");
TD_SIGNAL(Clicked, "clicked", TD_LOCAL);

// What each system has heard, as "step:word/sender ".
static char heard[3][256];
enum { EARLY, LATE, CLIENT };
static td_system_fn *server_does, *client_does;

static void listen(const td_step *step, char *log) {
    TD_EACH_EVENT(step, it, Said, said) {
        (void)snprintf(log + strlen(log), 64, "%d:%s/%u ", (int)step->number, said->word, it.sender);
    }
    TD_EACH_EVENT(step, it, Clicked, clicked) {
        (void)snprintf(log + strlen(log), 64, "%d:click ", (int)step->number);
    }
}

static void early(const td_step *step) {
    listen(step, heard[EARLY]);
}

static void speak(const td_step *step) {
    if (server_does && step->number == 1) {
        server_does(step);
    }
}

static void late(const td_step *step) {
    listen(step, heard[LATE]);
}

static void onScreen(const td_step *step) {
    if (client_does && step->number == 1) {
        client_does(step);
    }
    listen(step, heard[CLIENT]);
}

TD_PLUGIN(talk_plugin, b, .name = "talk") {
    TD_LIST_TRAIT(b, Said);
    TD_LIST_TRAIT(b, Won);
    TD_LIST_TRAIT(b, Clicked);
    TD_SYSTEM(b, TD_INPUT, early);
    TD_SYSTEM(b, TD_RULES, speak);
    TD_SYSTEM(b, TD_RULES, late);
    TD_SYSTEM(b, TD_PHYSICS, onScreen, .side = TD_CLIENT);
}

static void talk(td_builder *b) {
    TD_USE_PLUGIN(b, talk_plugin);
}

static play start(td_system_fn *server, td_system_fn *client) {
    memset(heard, 0, sizeof heard);
    server_does = server;
    client_does = client;
    play p = play_start(talk, NULL);
    td_submit_join(p.world, 1, NULL, 0);
    return p;
}

static void address_everyone(const td_step *step) {
    TD_EMIT(step, TD_TO_ROOM, Said, .word = "room");
    TD_EMIT(step, TD_TO_ALL, Said);
    TD_EMIT(step, 2, Said, .word = "two");
    TD_EMIT(step, 1, Said, .word = "one");
}

TEST(each_system_hears_each_event_for_it_once_and_in_order) {
    play p = start(address_everyone, NULL);
    run_steps(p.world, 4);
    assert_string_equal(heard[LATE], "1:room/0 1:default/0 1:two/0 1:one/0 ");
    assert_string_equal(heard[EARLY], "2:room/0 2:default/0 2:two/0 2:one/0 ");
    assert_string_equal(heard[CLIENT], "1:default/0 1:one/0 ");
    play_stop(p);
}

static void click_and_say(const td_step *step) {
    TD_EMIT(step, TD_TO_ROOM, Clicked);
    TD_EMIT(step, TD_TO_ROOM, Said, .word = "hi");
}

TEST(a_clients_event_names_its_sender_and_a_local_one_stays_local) {
    play p = start(NULL, click_and_say);
    run_steps(p.world, 4);
    assert_string_equal(heard[EARLY], "2:hi/1 ");
    assert_string_equal(heard[LATE], "2:hi/1 ");
    assert_string_equal(heard[CLIENT], "2:click ");
    play_stop(p);
}

static void claim_victory(const td_step *step) {
    TD_EMIT(step, TD_TO_ROOM, Won);
}

TEST(a_client_may_send_only_what_is_declared_for_clients) {
    play p = start(NULL, claim_victory);
    assert_contains(step_error(p.world), "TD_FROM_CLIENTS");
    td_submit_event(p.world, 1, TD_PROPS(Won));
    td_submit_event(p.world, 1, TD_PROPS(Said, .volume = 11));
    td_submit_event(p.world, 2, TD_PROPS(Said));
    run_steps(p.world, 2);
    assert_int_equal(td_refused_commands(p.world), 3);
    assert_string_equal(heard[LATE], "");
    play_stop(p);
}

TEST(pending_events_are_hashed_and_survive_a_restore_and_a_reload) {
    play quiet = start(NULL, NULL);
    run_steps(quiet.world, 1);
    play p = start(address_everyone, NULL);
    run_steps(p.world, 1);
    assert_int_not_equal(td_world_hash(p.world), td_world_hash(quiet.world));

    td_snapshot *snapshot = td_snapshot_create(p.world, NULL);
    run_steps(p.world, 3);
    assert_true(td_snapshot_restore(snapshot, NULL));
    td_world *reloaded = td_world_migrate(p.world, TD_WORLD_DEF(.game = quiet.game), NULL);
    memset(heard, 0, sizeof heard);
    run_steps(reloaded, 2);
    assert_string_equal(heard[EARLY], "2:room/0 2:default/0 2:two/0 2:one/0 ");
    assert_string_equal(heard[LATE], "");
    td_world_destroy(reloaded);
    play_stop(p);
    play_stop(quiet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_system_hears_each_event_for_it_once_and_in_order),
        cmocka_unit_test(a_clients_event_names_its_sender_and_a_local_one_stays_local),
        cmocka_unit_test(a_client_may_send_only_what_is_declared_for_clients),
        cmocka_unit_test(pending_events_are_hashed_and_survive_a_restore_and_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
