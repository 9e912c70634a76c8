// A whole service on several threads, with its saves in a file, and players on real sockets. It is also built
// with ThreadSanitizer: see docs/building.md.
#include "house.h"

#include "cli/service.h"
#include "net/protocol.h"
#include "room/dialer.h"

#include <signal.h>
#include <stdio.h>

enum { PLAYERS = 6, MOST_CALLS = 1000, MS_BETWEEN_STEPS = 8 };

typedef struct player {
    char token[16];
    tdi_room_url url;
    tdi_client *client;
    struct call *call;
} player;

typedef struct call {
    tdi_outcall call;
    tdi_socket *socket;
    player *player; // NULL once they have no more use for it.
} call;

static struct {
    tdi_service service;
    tdi_project project;
    uv_thread_t home;
    bool is_saved;

    uv_loop_t loop; // The players'.
    tdi_dialer *dialer;
    player players[PLAYERS];
    call calls[MOST_CALLS];
    uint32_t call_count;
} now;

static const tdi_counters *const counters = &now.service.venue.counters;

// ---- The server

static void serve(void *unused) {
    (void)unused;
    tdi_service_run(&now.service);
    now.is_saved = tdi_service_close(&now.service, NULL);
}

static void start_server(uint32_t threads, uint32_t rooms) {
    memset(&now, 0, sizeof now);
    tdi_service *s = &now.service;
    tdi_service_options(s, (tdi_option[TDI_MAX_SERVICE_OPTIONS]){0});
    s->flags.port = 0;
    s->flags.saves = the.file.text;
    s->venue.log.sink = (td_sink){keep_line, &the.log};
    now.project = (tdi_project){.game = the.game, .settings.room = TD_DEFAULTS(tdi_room_settings)};
    now.project.settings.room.threads = threads;
    now.project.settings.room.maxRooms = rooms;
    now.project.settings.room.saveSeconds = 0;
    uv_loop_init(&now.loop);
    assert_ok((now.dialer = tdi_dialer_open(&now.loop, false, NULL, &error)) && tdi_service_open(s, &error) &&
              tdi_service_open_saves(s, "", &error) && tdi_service_set_project(s, &now.project, &error) &&
              tdi_service_listen(s, NULL, &error));
    for (int i = 0; i < PLAYERS; i++) {
        (void)snprintf(now.players[i].token, sizeof now.players[i].token, TDI_GUEST_TOKEN "%d", i);
        assert_ok(tdi_room_url_parse(&now.players[i].url, tdi_server_url(s->server), &error));
    }
    assert_int_equal(uv_thread_create(&now.home, serve, NULL), 0);
}

static bool is_logged(const char *text) {
    pthread_mutex_lock(&now.service.venue.log.lock);
    bool is_there = strstr(tdi_written_text(&the.log), text) != NULL;
    pthread_mutex_unlock(&now.service.venue.log.lock);
    return is_there;
}

// As a monitor reads it.
static long metric(const char *name) {
    static const char request[] = "GET /metrics HTTP/1.1\r\n\r\n";
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", now.players[0].url.port, &address);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(write(fd, request, sizeof request - 1), sizeof request - 1);
    char text[16384] = "";
    assert_true(recv(fd, text, sizeof text - 1, MSG_WAITALL) > 0);
    close(fd);
    const char *line = strstr(text, tdi_path_of("\ntandem_%s ", name).text);
    return line ? strtol(strchr(line, ' '), NULL, 10) : -1;
}

// ---- The players

static void *on_open(void *context, tdi_socket *socket, const char *rest) {
    (void)rest;
    call *c = context;
    c->socket = socket;
    return c;
}

static void on_message(void *context, td_bytes message, bool is_text) {
    const call *c = context;
    assert_false(is_text);
    if (c->player) {
        tdi_client_receive(c->player->client, message);
    }
}

static void on_close(void *context, uint16_t code) {
    (void)code;
    ((call *)context)->socket = NULL;
}

static void on_failure(void *context, const char *reason) {
    (void)context;
    fail_msg("%s", reason);
}

static bool send_message(void *context, td_bytes message) {
    const call *c = ((const player *)context)->call;
    return c->socket && tdi_socket_send(c->socket, message, false);
}

// With a code of 0 the connection is left open, for the server to end.
static void hang_up(player *p, uint16_t code) {
    if (p->call) {
        p->call->player = NULL;
    }
    if (p->call && p->call->socket && code) {
        tdi_socket_end(p->call->socket, code, "");
    }
}

// The server cannot tell the room from a roundabout path until a thread has taken the connection, as under
// TLS.
static void dial(player *p, bool is_roundabout) {
    assert_true(now.call_count < MOST_CALLS);
    call *c = p->call = &now.calls[now.call_count++];
    *c = (call){.call = {.channel = {.context = c,
                                     .max_message = TDI_MAX_PACKET,
                                     .max_queue = TDI_MAX_SOCKET_QUEUE,
                                     .open = on_open,
                                     .receive = on_message,
                                     .close = on_close},
                         .fail = on_failure},
                .player = p};
    (void)snprintf(p->url.folder, sizeof p->url.folder, "%s", is_roundabout ? "/./" : "/");
    tdi_dial(now.dialer, &p->url, &c->call);
}

static void go_to(player *p, const char *room, bool is_roundabout) {
    hang_up(p, 0);
    tdi_client_destroy(p->client);
    p->client = tdi_client_create(
        &(tdi_client_def){.game = the.game, .send = {send_message, p}, .token = p->token}, NULL);
    (void)snprintf(p->url.room, sizeof p->url.room, "%s", room);
    dial(p, is_roundabout);
}

static void run_players(void) {
    uv_sleep(MS_BETWEEN_STEPS);
    uv_run(&now.loop, UV_RUN_NOWAIT);
    for (player *p = now.players; p < now.players + PLAYERS; p++) {
        assert_true(!p->call || !p->call->socket || tdi_client_step(p->client, NULL, NULL));
    }
}

#define PLAY_UNTIL(condition)                                                                    \
    for (uint64_t deadline = uv_hrtime() + UINT64_C(60000000000); !(condition); run_players()) { \
        assert_true(uv_hrtime() < deadline);                                                     \
    }

static bool is_answered(const player *p) {
    return tdi_client_is_connected(p->client) || *tdi_client_refusal(p->client);
}

static const char *refusal_at(player *p, const char *room, bool is_roundabout) {
    go_to(p, room, is_roundabout);
    PLAY_UNTIL(is_answered(p));
    return tdi_client_refusal(p->client);
}

// As SIGTERM does. Whoever is playing must be told.
static void stop_server(void) {
    kill(getpid(), SIGTERM);
    for (player *p = now.players; p < now.players + PLAYERS; p++) {
        if (p->call && p->call->player && !*tdi_client_refusal(p->client)) {
            PLAY_UNTIL(!p->call->socket);
            assert_int_equal(tdi_client_ending(p->client), TDI_END_CLOSING);
        }
    }
    tdi_dialer_close(now.dialer);
    uv_thread_join(&now.home);
    assert_true(now.is_saved);
    assert_int_equal(counters->players + counters->rooms_awake + counters->sockets_relayed, 0);
    for (player *p = now.players; p < now.players + PLAYERS; p++) {
        tdi_client_destroy(p->client);
    }
    assert_int_equal(uv_loop_close(&now.loop), 0);
}

// ---- Tests

TEST(rooms_that_open_together_are_spread_and_each_socket_is_on_its_room_s_thread) {
    start_server(3, 10);
    for (int i = 0; i < PLAYERS; i++) {
        go_to(&now.players[i], (const char *[]){"a", "b", "c"}[i / 2], false);
    }
    for (int i = 0; i < PLAYERS; i++) {
        PLAY_UNTIL(tdi_client_is_connected(now.players[i].client));
    }
    for (int i = 0; i < 3; i++) {
        assert_int_equal(now.service.venue.threads.items[i].guests, 2);
    }
    assert_int_equal(metric("threads"), 3);
    assert_int_equal(metric("rooms_awake"), 3);
    assert_int_equal(metric("players"), PLAYERS);
    assert_int_equal(metric("sockets_relayed"), 0);
    stop_server();
}

TEST(a_socket_on_another_thread_is_relayed_both_ways_and_told_why_it_ends) {
    start_server(2, 10);
    player *p = now.players;
    // Both threads have a connection for each guest, so the third goes to the first.
    assert_string_equal(refusal_at(&p[0], "a", false), "");
    assert_string_equal(refusal_at(&p[1], "b", false), "");
    assert_string_equal(refusal_at(&p[2], "b", true), "");
    assert_int_equal(metric("sockets_relayed"), 1);
    assert_int_equal(td_local_player(tdi_client_world(p[2].client)), 2);
    tdi_socket_send(p[2].call->socket, (td_bytes){(const uint8_t *)"hello", 5}, true);
    PLAY_UNTIL(!p[2].call->socket);
    assert_string_equal(tdi_client_refusal(p[2].client), "the room takes only binary messages");
    PLAY_UNTIL(!counters->sockets_relayed);
    stop_server();
}

TEST(the_limit_of_rooms_is_the_process_s_and_an_empty_room_on_another_thread_makes_way) {
    start_server(2, 2);
    player *p = now.players;
    assert_string_equal(refusal_at(&p[0], TDI_MAIN_ROOM, false), "");
    assert_string_equal(refusal_at(&p[1], "a", false), "");
    assert_true(is_logged("\"roomOpened\",\"room\":\"a\",\"thread\":1"));
    assert_contains(refusal_at(&p[2], "b", false), "it takes 2 rooms at most");
    hang_up(&p[0], TDI_CLOSE_LEAVING);
    hang_up(&p[1], TDI_CLOSE_LEAVING);
    const tdi_thread *threads = now.service.venue.threads.items;
    PLAY_UNTIL(!counters->rooms_awake && !threads[0].connections && !threads[1].connections);
    PLAY_UNTIL(!*refusal_at(&p[2], "c", false));
    assert_true(is_logged("\"roomOpened\",\"room\":\"c\",\"thread\":0"));
    PLAY_UNTIL(is_logged("\"roomClosed\",\"room\":\"a\""));
    assert_int_equal(metric("rooms"), 2);
    stop_server();
}

static void move_somewhere(player *p, uint64_t *seed) {
    char room[16];
    do {
        (void)snprintf(room, sizeof room, "r%u", roll(seed, 2 * PLAYERS));
    } while (strcmp(room, p->url.room) == 0);
    go_to(p, room, roll(seed, 2));
}

// They reconnect, or move: having left, having dropped, or with the old connection still open.
static void stir(player *p, uint64_t *seed) {
    uint32_t choice = p->client ? roll(seed, 4) : 0;
    hang_up(p, (uint16_t[]){0, TDI_CLOSE_LEAVING, LWS_CLOSE_STATUS_GOINGAWAY,
                            LWS_CLOSE_STATUS_GOINGAWAY}[choice]);
    if (choice < 3) {
        move_somewhere(p, seed);
    } else {
        tdi_client_reconnect(p->client);
        dial(p, roll(seed, 2));
    }
}

TEST(players_who_move_between_threads_have_one_seat_each_and_no_coin_is_made_or_lost) {
    start_server(3, PLAYERS + 3);
    uint64_t seed = 3;
    for (int round = 0; round < 12; round++) {
        for (player *p = now.players; p < now.players + PLAYERS; p++) {
            stir(p, &seed);
        }
        for (player *p = now.players; p < now.players + PLAYERS; p++) {
            PLAY_UNTIL(is_answered(p));
            assert_int_equal(stored_totals().coins_made, 0);
            // The rooms that the others are leaving may not be empty yet.
            while (*tdi_client_refusal(p->client)) {
                assert_int_equal(tdi_client_ending(p->client), TDI_END_FULL);
                move_somewhere(p, &seed);
                PLAY_UNTIL(is_answered(p));
            }
        }
        PLAY_UNTIL(metric("players") == PLAYERS);
        assert_true(metric("rooms") <= PLAYERS + 3);
    }
    assert_true(counters->returns > 0 && counters->turned_away[TDI_END_REPLACED] > 0);
    assert_true(counters->rooms_opened > PLAYERS + 3);
    stop_server();
    assert_int_equal(counters->leaves, counters->joins);
    assert_int_equal(stored_totals().visits, counters->joins);
    assert_int_equal(stored_totals().coins_made, 0);
}

static tdi_place *hold(tdi_places *places, const char *name) {
    return tdi_places_hold(places, name, TDI_HELD_BY_CONNECTION, 2);
}

TEST(a_new_room_goes_where_steps_cost_least_and_a_sleeping_one_weighs_nothing) {
    tdi_places places = {0};
    tdi_place *asleep = tdi_places_hold(&places, "asleep", TDI_HELD_BY_ROOM, 2);
    tdi_place *held[] = {hold(&places, "heavy"), hold(&places, "light"), NULL, NULL};
    assert_true(asleep->thread == 0 && held[0]->thread == 0 && held[1]->thread == 1);
    held[0]->step_ns = 9000;
    held[1]->step_ns = 1000;
    held[2] = hold(&places, "third");
    held[2]->step_ns = 1000;
    held[3] = hold(&places, "fourth");
    assert_true(held[2]->thread == 1 && held[3]->thread == 1);
    tdi_places_let_go(&places, asleep, TDI_HELD_BY_ROOM);
    for (size_t i = 0; i < TDI_COUNT(held); i++) {
        tdi_places_let_go(&places, held[i], TDI_HELD_BY_CONNECTION);
    }
    assert_int_equal(places.list.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_room_goes_where_steps_cost_least_and_a_sleeping_one_weighs_nothing),
        IN_A_FOLDER(rooms_that_open_together_are_spread_and_each_socket_is_on_its_room_s_thread),
        IN_A_FOLDER(a_socket_on_another_thread_is_relayed_both_ways_and_told_why_it_ends),
        IN_A_FOLDER(the_limit_of_rooms_is_the_process_s_and_an_empty_room_on_another_thread_makes_way),
        IN_A_FOLDER(players_who_move_between_threads_have_one_seat_each_and_no_coin_is_made_or_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
