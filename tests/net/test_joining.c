// Who gets into a room, what the others are told, and what bad bytes can do to either end.
#include "support/stream.h"

#include "base/hash.h"
#include "net/protocol.h"
#include "net/rig.h"
#include "step/runtime.h"

#include <stdlib.h>
#include <string.h>

TD_TRAIT(Extra, "extra", TD_U32(value, 0));
TD_TRAIT(OtherExtra, "extra", TD_U32(value, 1));
TD_TRAIT(Zeal, "zeal", TD_U32(value, 0));

static const td_trait *const *listed;

TD_PLUGIN(listed_plugin, b, .name = "listed", .description = "Lists the traits that a test chose.") {
    for (const td_trait *const *trait = listed; *trait; trait++) {
        td_list_trait(b, *trait);
    }
}

static void list_chosen(td_builder *b) {
    TD_USE_PLUGIN(b, listed_plugin);
}

#define TRAITS(...) ((const td_trait *const[]){__VA_ARGS__, NULL})

static td_game *game_with(const td_trait *const *traits) {
    listed = traits;
    td_game *game = td_game_create(TD_GAME_DEF(list_chosen), NULL);
    listed = NULL;
    assert_non_null(game);
    return game;
}

// Joins a room of one game with a client of another, and checks what it is told, or that it gets in.
static void assert_told(const td_trait *const *room_traits, const td_trait *const *client_traits,
                        const char *reason) {
    stream s = {.game = game_with(room_traits), .quality = BAD_LINE};
    td_game *client_game = game_with(client_traits);
    s.room = td_world_create(TD_WORLD_DEF(.game = s.game, .role = TD_ROLE_ROOM), NULL);
    s.host = tdi_host_create(&TDI_HOST_DEF(.world = s.room, .max_players = 1), NULL);
    TD_SET(s.room, TD_ROOT, Score, .points = 5);
    stream_connect(&s, 0, client_game);
    stream_settle(&s);
    if (reason) {
        assert_non_null(strstr(tdi_client_refusal(s.links[0].client), reason));
        assert_int_equal(tdi_host_player_count(s.host), 0);
    } else {
        assert_int_equal(TD_GET(tdi_client_world(s.links[0].client), TD_ROOT, Score).points, 5);
    }
    tdi_link_close(&s.links[0]);
    tdi_host_destroy(s.host);
    td_world_destroy(s.room);
    td_game_destroy(s.game);
    td_game_destroy(client_game);
}

static void traits_match_by_name_in_any_order_and_unsent_ones_do_not_count(void **state) {
    (void)state;
    assert_told(TRAITS(TD_TRAIT_OF(Score), TD_TRAIT_OF(Plan), TD_TRAIT_OF(Extra)),
                TRAITS(TD_TRAIT_OF(Glint), TD_TRAIT_OF(Extra), TD_TRAIT_OF(Score)), NULL);
}

static void a_client_of_another_build_is_told_which_trait_differs(void **state) {
    (void)state;
    const td_trait *score = TD_TRAIT_OF(Score), *extra = TD_TRAIT_OF(Extra);
    assert_told(TRAITS(score, extra), TRAITS(score, TD_TRAIT_OF(OtherExtra)),
                "trait 'extra' is defined differently");
    assert_told(TRAITS(score, extra), TRAITS(score), "trait 'extra' is sent by the room's");
    assert_told(TRAITS(score), TRAITS(score, extra), "trait 'extra' is sent by this one");
    assert_told(TRAITS(score), TRAITS(score, TD_TRAIT_OF(Zeal)), "trait 'zeal' is sent by this one");
    assert_told(TRAITS(score), TRAITS(score, TD_TRAIT_OF(Wish)), "event 'wish' is sent by this one");
}

static void assert_message_refused(td_bytes message, const char *reason) {
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    stream_join(s, 0);
    stream_join(s, 1);
    tdi_host_receive(s->host, s->links[0].peer, message);
    stream_settle(s);
    assert_non_null(strstr(tdi_client_refusal(s->links[0].client), reason));
    assert_true(td_is_none(td_seat(s->room, 1)));
    assert_mirrors(s, 1);
    stream_close(s);
}

static void a_bad_message_ends_only_its_own_connection_and_says_why(void **state) {
    (void)state;
    static const uint8_t oversized[TDI_MAX_PACKET + 1];
    assert_message_refused((td_bytes){(const uint8_t[]){TDI_HELLO, 99}, 2}, "version 99");
    assert_message_refused((td_bytes){oversized, sizeof oversized}, "at most 16384 bytes");
    assert_message_refused((td_bytes){0}, "could not read");
    assert_message_refused((td_bytes){(const uint8_t[]){TDI_REPORT, 127, 127, 0, 0, 0, 0, 0}, 8},
                           "could not read");
}

static void a_full_room_says_so_and_has_a_seat_once_someone_leaves(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 1, NULL);
    tdi_host_destroy(s->host);
    s->host = tdi_host_create(&TDI_HOST_DEF(.world = s->room, .max_players = 1), NULL);
    stream_join(s, 0);
    stream_connect(s, 1, NULL);
    stream_settle(s);
    assert_string_equal(tdi_client_refusal(s->links[1].client), "the room is full: it takes 1 at most");
    tdi_link_close(&s->links[0]);
    assert_int_equal(td_local_player(stream_join(s, 2)), 2);
    assert_mirrors(s, 2);
    stream_close(s);
}

// Changes a few bytes of some of the messages on a line, or cuts them short.
static void damage(tdi_line *line, uint64_t *random) {
    for (uint32_t i = 0; i < line->parcels.count; i++) {
        tdi_writer *message = &line->parcels.items[i].message;
        *random = tdi_hash_u64(*random, 0);
        if (message->size && *random % 16 < 2) {
            size_t at = (*random >> 8) % message->size;
            message->data[at] ^= (uint8_t)(*random % 16 ? 1u << (*random >> 40) % 8 : *random >> 40);
            message->size = (*random >> 50) % 8 ? message->size : at;
        }
    }
}

static void damaged_bytes_crash_neither_end_and_spare_other_players(void **state) {
    (void)state;
    stream *s = stream_open((td_line){.latency_ms = 20}, 1, NULL);
    stream_join(s, 0);
    td_entity body = TD_NONE;
    uint64_t random = 1;
    uint32_t refusals = 0;
    for (uint32_t tick = 0; tick < 6000; tick++) {
        tdi_link *link = &s->links[1];
        if (!link->client) {
            stream_connect(s, 1, NULL);
            s->is_stalled[1] = true; // It is stepped below, where an error from its world is no failure.
        }
        if (!td_is_alive(s->room, body) && tdi_peer_is_playing(link->peer)) {
            body = stream_give_body(s, 1);
        }
        TD_SET(s->room, body, Medley, .count = tick, .route = {1, {{{tick, 0, 0}, "sign", body}}});
        TD_SET(s->room, body, Purse, .coins = tick);
        TD_SET(s->room, TD_ROOT, Order, .to = tdi_peer_player(link->peer), .words = "words");
        if (tdi_client_world(link->client)) {
            TD_SET(tdi_client_world(link->client), TD_ROOT, Order, .words = "words");
        }
        tdi_link_step(link, &(td_input){.moveX = tick % 2, .jump = tick % 3 == 0}, NULL);
        stream_run(s, 1);
        damage(s->joins % 2 ? &link->up : &link->down, &random);
        if (tdi_client_state_of(link->client) == TDI_CLIENT_REFUSED || tick % 200 == 0) {
            refusals += tdi_client_state_of(link->client) == TDI_CLIENT_REFUSED;
            tdi_link_close(link);
            td_destroy(s->room, body);
        }
    }
    tdi_link_close(&s->links[1]);
    stream_settle(s);
    assert_true(refusals > 30);
    assert_mirrors(s, 0);
    stream_close(s);
}

typedef struct ration {
    int64_t allocations, fails_at;
} ration;

static void *rationed(void *context, void *memory, size_t size) {
    ration *r = context;
    if (size == 0) {
        free(memory);
        return NULL;
    }
    return r->allocations++ == r->fails_at ? NULL : realloc(memory, size);
}

static void a_steady_room_allocates_nothing(void **state) {
    (void)state;
    ration r = {.fails_at = -1};
    stream *s = stream_open(SLOW_LINE, 1, TD_WORLD_DEF(.allocator = {rationed, &r}));
    stream_join(s, 0);
    stream_give_body(s, 0);
    int64_t warm = 0;
    for (uint32_t tick = 0; tick < 600; tick++) {
        warm = tick == 300 ? r.allocations : warm;
        s->inputs[0].moveX = tick % 40 < 20 ? 1 : -1;
        TD_SET(s->room, TD_ROOT, Order, .serial = tick % 20);
        stream_run(s, 1);
    }
    assert_int_equal(r.allocations, warm);
    stream_close(s);
}

static void any_failed_allocation_is_survived(void **state) {
    (void)state;
    td_game *game = td_game_create(TD_GAME_DEF(stream_list_parts), NULL);
    int failures = 0;
    for (ration r = {0}; r.fails_at == 0 || r.allocations >= r.fails_at; r.fails_at++) {
        r.allocations = 0;
        td_rig_def def =
            *TD_RIG_DEF(.game = game, .allocator = {rationed, &r}, .players = 1, .is_room = true);
        td_error error = {0};
        td_rig *rig = td_rig_create(&def, &error);
        bool ok = rig != NULL;
        for (int tick = 0; ok && tick < 12; tick++) {
            td_world *room = td_rig_world(rig);
            TD_SET(room, TD_ROOT, td_transform, .position = {tick, 0, 0});
            TD_SET(room, TD_ROOT, Order, .serial = tick);
            TD_SET(room, td_seat(room, 1), td_authority, .mode = TD_AUTHORITY_CLIENT, .owner = 1);
            TD_ADD(room, td_seat(room, 1), Stance);
            ok = tdi_rig_tick(rig, &(td_input){.jump = tick % 2}, &error);
        }
        assert_true(ok || error.message[0]);
        failures += !ok;
        td_rig_destroy(rig);
    }
    assert_true(failures > 50);
    td_game_destroy(game);
}

static void a_leave_and_an_input_outlast_a_failed_allocation(void **state) {
    (void)state;
    ration r = {.fails_at = -1};
    stream *s = stream_open(PERFECT_LINE, 1, TD_WORLD_DEF(.allocator = {rationed, &r}));
    stream_join(s, 0);
    stream_join(s, 1);
    tdi_writer *commands = &tdi_runtime_of(s->room)->commands;
    tdi_writer_free(commands); // So that the next command needs memory.
    r.fails_at = r.allocations;
    tdi_link_close(&s->links[1]);
    assert_false(td_world_check(s->room, NULL));
    stream_run(s, 1);
    assert_true(td_is_none(td_seat(s->room, 2)));

    stream_settle(s);
    s->inputs[0].jump = true;
    stream_run(s, 1); // It arrives a step early.
    tdi_writer_free(commands);
    r.fails_at = r.allocations;
    tdi_host_before_step(s->host, NULL);
    assert_false(td_world_check(s->room, NULL));
    stream_settle(s);
    assert_true(TD_GET(s->room, td_seat(s->room, 1), td_input).jump);
    stream_close(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traits_match_by_name_in_any_order_and_unsent_ones_do_not_count),
        cmocka_unit_test(a_client_of_another_build_is_told_which_trait_differs),
        cmocka_unit_test(a_bad_message_ends_only_its_own_connection_and_says_why),
        cmocka_unit_test(a_full_room_says_so_and_has_a_seat_once_someone_leaves),
        cmocka_unit_test(damaged_bytes_crash_neither_end_and_spare_other_players),
        cmocka_unit_test(a_steady_room_allocates_nothing),
        cmocka_unit_test(any_failed_allocation_is_survived),
        cmocka_unit_test(a_leave_and_an_input_outlast_a_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
