// A venue's rooms, with clients wired straight to them. The tests step a room themselves.
#include "support/play.h"

#include "files/disk.h"
#include "room/dialer.h"
#include "room/rooms.h"

#include "net/client.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ELSEWHERE ((tdi_address)7)

TD_TRAIT(Pass, "pass", TD_SERVER_ONLY, TD_U32(level, 0));

static bool admitVeterans(td_world *world, const td_applicant *applicant, td_error *refusal) {
    const Pass *pass = applicant->claims;
    return pass->level >= 10 || applicant->player || td_is_none(td_seat(world, 1)) ||
           td_fail(refusal, TD_BAD_CALL, "%s is for veterans, '%s'", applicant->room, applicant->identity.id);
}

static void list_parts(td_builder *b) {
    TD_ADMISSION(b, admitVeterans, .claims = TD_TRAIT_OF(Pass));
}

typedef struct house {
    uv_loop_t loop;
    tdi_venue venue;
    tdi_rooms rooms;
    td_game *game;
    tdi_writer log;
} house;

static bool keep_line(void *log, td_bytes line) {
    tdi_put(log, line.data, line.size);
    return true;
}

static house *open_house(void) {
    house *h = calloc(1, sizeof *h);
    assert_non_null(h);
    uv_loop_init(&h->loop);
    h->log.allocator = &tdi_heap;
    h->venue = (tdi_venue){
        .loop = &h->loop, .settings = TD_DEFAULTS(tdi_room_settings), .log.sink = {keep_line, &h->log}};
    h->rooms.venue = &h->venue;
    h->game = td_game_create(TD_GAME_DEF(list_parts), NULL);
    assert_true(tdi_rooms_set_game(&h->rooms, TD_WORLD_DEF(.game = h->game), NULL));
    return h;
}

static void close_house(house *h) {
    tdi_rooms_free(&h->rooms);
    uv_run(&h->loop, UV_RUN_NOWAIT);
    assert_int_equal(uv_loop_close(&h->loop), 0);
    td_game_destroy(h->game);
    tdi_writer_free(&h->log);
    free(h);
}

// Why a newcomer from that address cannot have the room, or "".
static td_error try_room(house *h, const char *name, tdi_address address) {
    td_error reason = {0};
    tdi_room *room =
        tdi_rooms_admit(&h->rooms, name, &(tdi_hello){.token = ""}, address, &(tdi_ending){0}, &reason);
    assert_int_equal(room != NULL, reason.status == TD_OK);
    return reason;
}

static void assert_no_room(house *h, const char *name, tdi_address address, const char *why) {
    td_error reason = try_room(h, name, address);
    assert_contains(reason.message, why);
}

typedef struct player {
    tdi_room *room;
    tdi_guest *guest;
    tdi_client *client;
    tdi_writer token;
    tdi_line down; // A client must not be handed a message while it steps.
} player;

static bool send_up(void *context, td_bytes message) {
    tdi_guest_receive(((player *)context)->guest, message);
    return true;
}

static void step_client(player *p) {
    assert_true(tdi_client_step(p->client, NULL, NULL));
    for (td_bytes message; tdi_line_take(&p->down, &message);) {
        tdi_client_receive(p->client, message);
    }
}

// `claims` is the JSON of a token, or NULL for a guest.
static void connect_player(player *p, house *h, const char *room, const char *claims) {
    *p = (player){
        .room = tdi_rooms_find(&h->rooms, room), .token.allocator = &tdi_heap, .down.allocator = &tdi_heap};
    if (claims) {
        cJSON *parsed = cJSON_Parse(claims);
        cJSON_AddNumberToObject(parsed, "exp", (double)time(NULL) + 600);
        tdi_token_sign(&p->token, &h->venue.key, parsed);
        cJSON_Delete(parsed);
    }
    p->guest = tdi_room_enter(p->room, tdi_line_sink(&p->down));
    p->client = tdi_client_create(
        &(tdi_client_def){.game = h->game, .send = {send_up, p}, .token = tdi_written_text(&p->token)}, NULL);
}

static void join(player *p, house *h, const char *room, const char *claims) {
    connect_player(p, h, room, claims);
    for (int i = 0; i < 12; i++) {
        step_client(p);
        tdi_room_step(p->room);
    }
}

static void leave(player *p, bool is_for_good) {
    tdi_guest_leave(p->guest, is_for_good);
    tdi_client_destroy(p->client);
    tdi_line_free(&p->down);
    tdi_writer_free(&p->token);
}

TEST(at_the_limit_of_rooms_the_oldest_empty_one_makes_way_and_a_kept_seat_does_not) {
    house *h = open_house();
    h->venue.settings.maxRooms = 3;
    try_room(h, "a", ELSEWHERE);
    try_room(h, "b", ELSEWHERE);
    player first, second;
    join(&first, h, "a", NULL);
    leave(&first, false);
    while (tdi_room_is_awake(first.room)) {
        uv_run(&h->loop, UV_RUN_ONCE);
    }
    assert_int_equal(try_room(h, "c", ELSEWHERE).status, TD_OK);
    assert_true(tdi_rooms_find(&h->rooms, "a") && !tdi_rooms_find(&h->rooms, "b"));
    join(&second, h, "c", NULL);
    assert_no_room(h, "d", ELSEWHERE, "3 rooms at most");
    assert_int_equal(try_room(h, TDI_MAIN_ROOM, ELSEWHERE).status, TD_OK);
    leave(&second, true);
    close_house(h);
}

TEST(one_address_opens_only_its_share_of_rooms_and_loopback_any_number) {
    house *h = open_house();
    h->venue.settings.maxRoomsPerAddress = 1;
    assert_int_equal(try_room(h, "a", ELSEWHERE).status, TD_OK);
    assert_no_room(h, "b", ELSEWHERE, "one address");
    assert_int_equal(try_room(h, "b", TDI_LOCAL_ADDRESS).status, TD_OK);
    assert_int_equal(try_room(h, "c", TDI_LOCAL_ADDRESS).status, TD_OK);
    assert_int_equal(try_room(h, "b", ELSEWHERE).status, TD_OK);
    uint32_t drawn = td_random_bits(tdi_room_world(tdi_rooms_find(&h->rooms, "a")));
    assert_int_not_equal(drawn, td_random_bits(tdi_room_world(tdi_rooms_find(&h->rooms, "b"))));
    close_house(h);
}

TEST(a_stopping_server_tells_its_players_lets_the_game_hear_them_leave_and_takes_no_more) {
    house *h = open_house();
    player p;
    join(&p, h, TDI_MAIN_ROOM, NULL);
    tdi_rooms_drain(&h->rooms);
    step_client(&p);
    assert_int_equal(tdi_client_ending(p.client), TDI_END_CLOSING);
    assert_true(td_is_none(td_seat(tdi_room_world(p.room), 1)));
    assert_no_room(h, TDI_MAIN_ROOM, TDI_LOCAL_ADDRESS, "stopping");
    leave(&p, false);
    close_house(h);
}

TEST(the_game_admits_by_claims_and_finds_the_identity_on_a_seat_that_no_client_is_sent) {
    house *h = open_house();
    h->venue.key = (tdi_token_key){"0123456789abcdef0123456789abcdef", 32};
    h->venue.settings.allowGuests = true;
    player p[5];
    join(&p[0], h, TDI_MAIN_ROOM, "{\"sub\":\"ada\",\"name\":\"Ada\",\"level\":3}");
    join(&p[1], h, TDI_MAIN_ROOM, NULL);
    join(&p[2], h, TDI_MAIN_ROOM, "{\"sub\":\"bo\\n\",\"level\":9}");
    join(&p[3], h, TDI_MAIN_ROOM, "{\"sub\":\"cy\",\"level\":10}");
    join(&p[4], h, TDI_MAIN_ROOM, "{\"sub\":\"ada\"}");
    assert_string_equal(tdi_client_refusal(p[1].client), "main is for veterans, ''");
    assert_int_equal(tdi_client_ending(p[2].client), TDI_END_NOT_ADMITTED);
    assert_contains(tdi_written_text(&h->log),
                    "\"cause\":\"notAdmitted\",\"reason\":\"main is for veterans, 'bo\\u000a'\"}\n");

    td_world *world = tdi_room_world(p[0].room), *screen = tdi_client_world(p[4].client);
    assert_int_equal(tdi_host_player_count(tdi_room_host(p[0].room)), 2);
    assert_int_equal(td_local_player(screen), 1);
    assert_string_equal(TD_GET(world, td_seat(world, 1), td_identity).name, "Ada");
    assert_string_equal(TD_GET(world, td_seat(world, 2), td_identity).id, "cy");
    assert_int_equal(TD_GET(world, td_seat(world, 2), Pass).level, 10);
    assert_false(TD_HAS(screen, td_seat(screen, 1), td_identity));
    for (size_t i = 0; i < TDI_COUNT(p); i++) {
        leave(&p[i], true);
    }
    close_house(h);
}

static void list_two_admissions(td_builder *b) {
    list_parts(b);
    TD_ADMISSION(b, NULL);
}

TEST(a_game_has_one_admission) {
    td_error error;
    assert_null(td_game_create(TD_GAME_DEF(list_two_admissions), &error));
    assert_contains(error.message, "a game has one admission");
}

TEST(a_paused_room_stands_still_while_its_virtual_line_runs) {
    house *h = open_house();
    tdi_room *room = tdi_rooms_find(&h->rooms, TDI_MAIN_ROOM);
    tdi_room_pause(room, true);
    tdi_room_set_line(room, 0, (td_line){.latency_ms = 100});
    player p;
    uint64_t start = uv_hrtime();
    connect_player(&p, h, TDI_MAIN_ROOM, NULL);
    step_client(&p);
    while (!tdi_peer_player(tdi_guest_peer(p.guest))) {
        uv_run(&h->loop, UV_RUN_ONCE);
    }
    assert_true(uv_hrtime() - start > 60000000);
    assert_int_equal(td_world_step_number(tdi_room_world(room)), 0);
    tdi_room_pause(room, false);
    while (!tdi_client_world(p.client)) {
        uv_run(&h->loop, UV_RUN_ONCE);
        step_client(&p);
    }
    leave(&p, true);
    close_house(h);
}

// The parts that a URL gives, or the start of why it is refused.
static void assert_url(const char *text, const char *wanted) {
    tdi_room_url url;
    td_error error;
    if (tdi_room_url_parse(&url, text, &error)) {
        td_fail(&error, TD_OK, "%d %s %u %s %s", url.is_secure, url.name, url.port, url.folder, url.room);
        assert_string_equal(error.message, wanted);
    } else {
        assert_contains(error.message, wanted);
    }
}

TEST(a_link_or_a_socket_s_url_names_a_room) {
    assert_url("http://127.0.0.1:8080/", "0 127.0.0.1 8080 / ");
    assert_url("http://localhost:81?room=a", "0 localhost 81 / a");
    assert_url("https://play.example/game/index.html?x=1&room=a-1#token=t", "1 play.example 443 /game/ a-1");
    assert_url("ws://[::1]:9/room", "0 ::1 9 / ");
    assert_url("wss://play.example/game/room/a", "1 play.example 443 /game/ a");
    assert_url("http://localhost/?room=a%20b", "a room's name is");
    assert_url("ftp://localhost:21/", "not a room's link");
    assert_url("http://localhost:99999/", "not a room's link");
    assert_url("http:///", "not a room's link");
}

static bool count_line(void *count, td_bytes line) {
    (void)line;
    return ++*(int *)count;
}

TEST(lines_past_a_thousand_a_second_are_dropped_and_counted) {
    for (bool is_one_second = false; !is_one_second;) {
        int written = 0;
        tdi_log log = {.sink = {count_line, &written}};
        TDI_LOG(&log, TDI_LOG_INFO, "first", {"line", .number = 1});
        int64_t second = log.second;
        for (int line = 2; line <= 1001; line++) {
            TDI_LOG(&log, TDI_LOG_INFO, "next", {"line", .number = line});
        }
        is_one_second = log.second == second;
        assert_true(!is_one_second || (written == 1000 && log.dropped == 1));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_the_limit_of_rooms_the_oldest_empty_one_makes_way_and_a_kept_seat_does_not),
        cmocka_unit_test(one_address_opens_only_its_share_of_rooms_and_loopback_any_number),
        cmocka_unit_test(a_stopping_server_tells_its_players_lets_the_game_hear_them_leave_and_takes_no_more),
        cmocka_unit_test(the_game_admits_by_claims_and_finds_the_identity_on_a_seat_that_no_client_is_sent),
        cmocka_unit_test(a_game_has_one_admission),
        cmocka_unit_test(lines_past_a_thousand_a_second_are_dropped_and_counted),
        cmocka_unit_test(a_paused_room_stands_still_while_its_virtual_line_runs),
        cmocka_unit_test(a_link_or_a_socket_s_url_names_a_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
