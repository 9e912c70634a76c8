// A server on loopback, with its patience cut to seconds.
#include "support/play.h"

#include "room/door.h"
#include "room/server.h"

#include <stdlib.h>
#include <unistd.h>

#define SECONDS_TO_HANG_UP 3

enum { PING = 0x89, PONG = 0x8a, MASKED = 0x80 };

typedef struct served {
    uv_loop_t loop;
    tdi_venue venue;
    tdi_rooms rooms;
    tdi_door door;
    tdi_channel channel;
    tdi_server *server;
} served;

static void start(served *s, bool limits_loopback) {
    uv_loop_init(&s->loop);
    s->venue =
        (tdi_venue){.loop = &s->loop, .settings = TD_DEFAULTS(tdi_room_settings), .log.least = TDI_LOG_ERROR};
    s->rooms = (tdi_rooms){.venue = &s->venue};
    s->door = (tdi_door){.rooms = &s->rooms};
    s->channel = tdi_door_channel(&s->door);
    s->server = tdi_server_open(&(tdi_server_def){.loop = &s->loop,
                                                  .host = "127.0.0.1",
                                                  .seconds_to_hang_up = SECONDS_TO_HANG_UP,
                                                  .limits_loopback = limits_loopback},
                                NULL);
    assert_true(s->server && tdi_threads_open(&s->venue.threads, &s->loop, 1, NULL) &&
                tdi_server_start(s->server, &s->venue.threads,
                                 &(tdi_routes){.channels = &s->channel, .channel_count = 1}, NULL));
}

static void stop(served *s) {
    tdi_server_close(s->server);
    assert_int_equal(s->door.sockets.total, 0);
    tdi_door_free(&s->door);
    tdi_threads_close(&s->venue.threads);
    assert_int_equal(uv_loop_close(&s->loop), 0);
}

static int open_websocket(const tdi_server *server) {
    static const char request[] = "GET /room HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n"
                                  "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                                  "Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n\r\n";
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", (int)strtol(strrchr(tdi_server_url(server), ':') + 1, NULL, 10), &address);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(write(fd, request, sizeof request - 1), sizeof request - 1);
    return fd;
}

// Reads what has come, and returns false once the server has hung up. The server's pings are empty.
static bool hear(int fd, bool answers, int *pings) {
    uint8_t bytes[1024];
    ssize_t size = recv(fd, bytes, sizeof bytes, MSG_DONTWAIT);
    if (size > 0 && memchr(bytes, PING, (size_t)size)) {
        (*pings)++;
        const uint8_t pong[6] = {PONG, MASKED};
        assert_true(!answers || write(fd, pong, sizeof pong) == sizeof pong);
    }
    return size != 0;
}

TEST(it_hangs_up_on_a_socket_that_answers_no_ping_and_keeps_one_that_does) {
    served s;
    start(&s, false);
    int dead = open_websocket(s.server), live = open_websocket(s.server);
    int unanswered = 0, answered = 0;
    uint64_t deadline = uv_now(&s.loop) + 20000; // Before either is closed for not joining.
    while (hear(dead, false, &unanswered) || answered <= SECONDS_TO_HANG_UP) {
        assert_true(hear(live, true, &answered));
        assert_true(uv_now(&s.loop) < deadline);
        uv_run(&s.loop, UV_RUN_ONCE);
    }
    assert_true(unanswered > 0);
    close(dead);
    close(live);
    stop(&s);
}

// Opens a socket, and runs the server until it has sent that text.
static int open_and_hear(served *s, const char *text) {
    int fd = open_websocket(s->server);
    char heard[1024];
    uint64_t deadline = uv_now(&s->loop) + 2000;
    for (size_t size = 0; !memmem(heard, size, text, strlen(text));) {
        uv_run(&s->loop, UV_RUN_NOWAIT);
        ssize_t more = recv(fd, heard + size, sizeof heard - size, MSG_DONTWAIT);
        size += more > 0 ? (size_t)more : 0;
        if (more <= 0 && uv_now(&s->loop) > deadline) {
            fail_msg("no '%s' in: %.*s", text, (int)size, heard);
        }
    }
    return fd;
}

TEST(one_address_has_only_its_share_of_sockets_and_connections_until_it_closes_some) {
    served s;
    start(&s, true);
    s.venue.settings.maxSocketsPerAddress = 1;
    tdi_server_set_limits(s.server, 0, 2);
    for (int round = 0; round < 2; round++) {
        int fds[3];
        fds[0] = open_and_hear(&s, "101 Switching");
        assert_int_equal(s.door.sockets.total, 1);
        fds[1] = open_and_hear(&s, "one address may have at most 1 connections");
        fds[2] = open_and_hear(&s, "503 Service Unavailable");
        for (int i = 0; i < 3; i++) {
            close(fds[i]);
        }
        for (int turn = 0; turn < 4 || s.door.sockets.total; turn++) {
            uv_run(&s.loop, UV_RUN_NOWAIT);
        }
    }
    stop(&s);
}

static tdi_address address_of(const char *text) {
    struct sockaddr_in6 address;
    assert_true(uv_ip6_addr(text, 0, &address) == 0 ||
                uv_ip4_addr(text, 0, (struct sockaddr_in *)&address) == 0);
    return tdi_address_of((struct sockaddr *)&address);
}

TEST(an_address_is_an_ipv4_one_or_an_ipv6_network_and_loopback_has_no_limit) {
    assert_true(address_of("192.0.2.1") == address_of("::ffff:192.0.2.1"));
    assert_true(address_of("192.0.2.1") != address_of("192.0.2.2"));
    assert_true(address_of("2001:db8::1") == address_of("2001:db8::ffff:2"));
    assert_true(address_of("2001:db8::1") != address_of("2001:db8:0:1::1"));
    assert_true(address_of("::2") != TDI_LOCAL_ADDRESS);
    tdi_tally tally = {0};
    const char *const local[] = {"127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1"};
    for (size_t i = 0; i < 2 * TDI_COUNT(local); i++) {
        assert_int_equal(tdi_tally_add(&tally, address_of(local[i / 2]), 1, UINT32_MAX), TDI_COUNTED);
    }
    tdi_tally_free(&tally);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_hangs_up_on_a_socket_that_answers_no_ping_and_keeps_one_that_does),
        cmocka_unit_test(one_address_has_only_its_share_of_sockets_and_connections_until_it_closes_some),
        cmocka_unit_test(an_address_is_an_ipv4_one_or_an_ipv6_network_and_loopback_has_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
