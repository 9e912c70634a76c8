// Seats that outlive their connections and clients, on the virtual network.
#include "support/stream.h"

#include "base/hash.h"

#define SECONDS TD_STEPS_PER_SECOND
#define GRACE (30 * SECONDS)

static const td_allocator heap;

static void set_rules(stream *s, tdi_host_def def) {
    tdi_host_destroy(s->host);
    def.world = s->room;
    s->host = tdi_host_create(&def, NULL);
}

// The client stays, and stands still as a page does. What was on the line is lost.
static void drop(stream *s, int index) {
    tdi_link *link = &s->links[index];
    tdi_host_drop(s->host, link->peer);
    link->peer = NULL;
    link->up.parcels.count = link->down.parcels.count = 0;
    s->is_stalled[index] = true;
}

static void reconnect(stream *s, int index) {
    tdi_link *link = &s->links[index];
    link->peer = tdi_host_connect(s->host, tdi_line_sink(&link->down), 0);
    tdi_client_reconnect(link->client);
    s->is_stalled[index] = false;
}

// Puts a new client on the link's connection.
static void renew_client(stream *s, int index, tdi_ticket ticket) {
    tdi_link *link = &s->links[index];
    tdi_client_destroy(link->client);
    link->client = tdi_client_create(
        &(tdi_client_def){
            .game = s->game, .send = tdi_line_sink(&link->up), .allocator = heap, .ticket = ticket},
        NULL);
}

static td_world *join_with(stream *s, int index, tdi_ticket ticket) {
    stream_connect(s, index, NULL);
    renew_client(s, index, ticket);
    stream_settle(s);
    return tdi_client_world(s->links[index].client);
}

static tdi_ticket ticket_of(const stream *s, int index) {
    return tdi_client_ticket(s->links[index].client);
}

static void assert_ended(const stream *s, int index, tdi_ending ending) {
    assert_int_equal(tdi_client_state_of(s->links[index].client), TDI_CLIENT_REFUSED);
    assert_string_equal(tdi_ending_name(tdi_client_ending(s->links[index].client)), tdi_ending_name(ending));
}

static float x_of(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position.x;
}

static void a_dropped_player_keeps_their_character_and_goes_on_in_the_same_world(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 1, NULL);
    td_world *world = stream_join(s, 0), *other = stream_join(s, 1);
    td_entity body = stream_give_body(s, 0);
    stream_settle(s);
    drop(s, 0);
    TD_SET(s->room, body, Score, .points = 99);
    stream_run(s, GRACE - 5 * SECONDS);
    assert_int_equal(td_owner(s->room, body), 1);
    assert_true(TD_GET(other, td_seat(other, 1), td_presence).isAway);
    assert_int_equal(tdi_host_dropped_count(s->host), 1);

    reconnect(s, 0);
    assert_false(tdi_client_is_connected(s->links[0].client));
    stream_run(s, GRACE);
    assert_true(tdi_client_is_connected(s->links[0].client));
    assert_ptr_equal(tdi_client_world(s->links[0].client), world);
    assert_int_equal(TD_GET(world, body, Score).points, 99);
    assert_false(TD_GET(other, td_seat(other, 1), td_presence).isAway);
    assert_int_equal(tdi_host_player_count(s->host), 2);
    assert_mirrors(s, 0);
    stream_close(s);
}

static void after_the_grace_time_the_player_has_left_and_the_ticket_is_void(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    stream_join(s, 0);
    drop(s, 0);
    stream_run(s, 10);
    tdi_host_note_pause(s->host, 10 * GRACE);
    tdi_host_note_sleep(s->host, GRACE - 20);
    stream_run(s, 9);
    assert_false(td_is_none(td_seat(s->room, 1)));
    stream_run(s, 1);
    assert_true(td_is_none(td_seat(s->room, 1)));

    reconnect(s, 0);
    assert_int_equal(td_local_player(join_with(s, 1, ticket_of(s, 0))), 2);
    assert_ended(s, 0, TDI_END_SEAT_GONE);
    stream_close(s);
}

static void
a_reload_while_the_old_connection_is_open_leaves_one_player_with_the_same_character(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 2, NULL);
    set_rules(s, TDI_HOST_DEF(.max_players = 1));
    stream_join(s, 0);
    td_entity body = stream_give_body(s, 0);
    TD_SET(s->room, body, Purse, .coins = 7);
    stream_settle(s);
    s->inputs[0].moveX = 1.0f / 16;
    s->inputs[0].action = true;
    stream_run(s, SECONDS);

    td_world *world = join_with(s, 1, ticket_of(s, 0));
    assert_int_equal(td_local_player(world), 1);
    assert_int_equal(tdi_host_player_count(s->host), 1);
    assert_int_equal(td_owner(world, body), 1);
    assert_int_equal(TD_GET(world, body, Purse).coins, 7);
    assert_false(TD_GET(s->room, td_seat(s->room, 1), td_input).action);
    assert_mirrors(s, 1);
    assert_ended(s, 0, TDI_END_REPLACED);
    tdi_link_close(&s->links[0]);

    float before = x_of(s->room, body);
    assert_true(before > 3);
    s->inputs[1].moveX = 1.0f / 16;
    stream_settle(s);
    assert_true(x_of(s->room, body) > before + 10);
    stream_close(s);
}

static void a_client_that_was_replaced_while_it_was_cut_off_cannot_take_the_seat_back(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    stream_join(s, 0);
    drop(s, 0);
    join_with(s, 1, ticket_of(s, 0));
    reconnect(s, 0);
    stream_settle(s);
    assert_ended(s, 0, TDI_END_REPLACED);
    assert_int_equal(tdi_peer_player(s->links[1].peer), 1);
    stream_close(s);
}

static void a_ticket_that_is_wrong_in_any_byte_takes_no_seat(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    stream_join(s, 0);
    for (uint32_t i = 0; i < sizeof ticket_of(s, 0).secret; i++) {
        tdi_ticket forged = ticket_of(s, 0);
        forged.secret[i] ^= 1;
        assert_int_equal(td_local_player(join_with(s, 1, forged)), 2 + i);
        tdi_link_close(&s->links[1]);
    }
    assert_true(tdi_client_is_connected(s->links[0].client));
    stream_close(s);
}

static void an_absent_player_s_input_rests_and_is_held_again_on_their_return(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    stream_join(s, 0);
    s->inputs[0] = (td_input){.moveZ = -1, .yaw = 2};
    stream_settle(s);
    drop(s, 0);
    stream_run(s, SECONDS / 2);
    td_input rested = TD_GET(s->room, td_seat(s->room, 1), td_input);
    assert_true(rested.moveZ == 0 && rested.yaw == 2);
    reconnect(s, 0);
    stream_settle(s);
    assert_true(TD_GET(s->room, td_seat(s->room, 1), td_input).moveZ == -1);
    stream_close(s);
}

static void assert_heard_each_once(td_world *world, uint32_t count, uint64_t seed) {
    Heard heard = TD_GET(world, TD_ROOT, Heard);
    bool is_right = heard.serials.count == count;
    for (uint32_t i = 0; is_right && i < count; i++) {
        is_right = heard.serials.items[i] == i + 1;
    }
    if (!is_right) {
        fail_msg("seed %d: %u events were heard of %u", (int)seed, heard.serials.count, count);
    }
}

static void no_event_is_lost_or_repeated_either_way_whenever_connections_drop(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        stream *s = stream_open(BAD_LINE, seed, NULL);
        td_world *world = stream_join(s, 0);
        stream_settle(s);
        uint32_t chimes = 0, wishes = 0;
        for (uint64_t turn = 0, random = seed; turn < 150; turn++) {
            random = tdi_hash_u64(random, turn);
            if (random % 8 == 0) {
                (s->links[0].peer ? drop : reconnect)(s, 0);
            }
            TD_SET(s->room, TD_ROOT, Order, .serial = ++chimes);
            if (s->links[0].peer && !TD_HAS(world, TD_ROOT, Order)) {
                TD_SET(world, TD_ROOT, Order, .serial = ++wishes);
            }
            stream_run(s, 1 + (int)((random >> 8) % 8));
        }
        if (!s->links[0].peer) {
            reconnect(s, 0);
        }
        stream_run(s, 10 * SECONDS);
        assert_heard_each_once(world, chimes, seed);
        assert_heard_each_once(s->room, wishes, seed);
        stream_close(s);
    }
}

static void a_drop_at_any_moment_of_joining_leaves_one_player(void **state) {
    (void)state;
    for (int ticks = 0; ticks < 40; ticks += 2) {
        stream *s = stream_open((td_line){.latency_ms = 100}, 1, NULL);
        stream_connect(s, 0, NULL);
        stream_run(s, ticks);
        drop(s, 0);
        reconnect(s, 0);
        stream_settle(s);
        assert_string_equal(tdi_client_refusal(s->links[0].client), "");
        assert_mirrors(s, 0);
        assert_int_equal(tdi_host_player_count(s->host), 1);
        stream_close(s);
    }
}

static void a_tab_that_is_hidden_for_minutes_is_sent_little_and_resumes_at_once(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    td_world *world = stream_join(s, 0);
    stream_settle(s);
    s->is_stalled[0] = true;
    stream_run(s, 10 * SECONDS);
    uint64_t received = tdi_client_stats_of(s->links[0].client).bytes_in;
    for (int second = 0; second < 5 * 60; second++) {
        TD_SET(s->room, TD_ROOT, Score, .points = second);
        stream_run(s, SECONDS);
    }
    s->is_stalled[0] = false;
    stream_run(s, SECONDS);
    assert_int_equal(TD_GET(world, TD_ROOT, Score).points, 299);
    assert_in_range(td_world_step_number(world), td_world_step_number(s->room) - 30,
                    td_world_step_number(s->room) + 60);
    assert_in_range(tdi_client_stats_of(s->links[0].client).bytes_in - received, 1, 2000);
    stream_close(s);
}

static void a_client_that_says_nothing_or_only_hello_does_not_hold_its_seat(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    set_rules(s, (tdi_host_def){.max_players = 4, .silent_seconds = 5});
    stream_join(s, 0);
    stream_join(s, 1);
    s->is_stalled[0] = true;
    stream_connect(s, 2, NULL);
    s->links[2].down.quality.loss_percent = 100;
    stream_run(s, 4 * SECONDS);
    assert_int_equal(tdi_host_player_count(s->host), 3);
    stream_run(s, 2 * SECONDS);
    assert_int_equal(tdi_host_player_count(s->host), 1);
    assert_ended(s, 0, TDI_END_SILENT);
    stream_close(s);
}

// Sends again, `count` times, a report that the client has just made.
static void repeat_report(stream *s, int index, int count) {
    tdi_link *link = &s->links[index];
    while (!link->up.parcels.count) {
        stream_run(s, 1);
    }
    for (int i = 0; i < count; i++) {
        tdi_host_receive(s->host, link->peer, tdi_written(&link->up.parcels.items[0].message));
    }
}

static void a_flood_is_refused_and_the_burst_after_a_long_stall_is_not(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    stream_join(s, 0);
    stream_join(s, 1);
    stream_settle(s);
    for (int stall = 0; stall < 3; stall++) {
        repeat_report(s, 0, 45 * SECONDS);
        stream_run(s, 20 * SECONDS);
    }
    assert_true(tdi_client_is_connected(s->links[0].client));
    for (int second = 0; second < 20 && tdi_peer_player(s->links[0].peer); second++) {
        repeat_report(s, 0, 400);
        stream_run(s, SECONDS);
    }
    assert_ended(s, 0, TDI_END_TOO_FAST);
    assert_string_equal(tdi_client_refusal(s->links[0].client),
                        "a client may send at most 200 messages a second");
    stream_settle(s);
    assert_true(td_is_none(td_seat(s->room, 1)));
    assert_mirrors(s, 1);
    stream_close(s);
}

static void move_to(stream *s, td_world *world) {
    s->host = tdi_host_move(s->host, &(tdi_host_def){.world = world}, NULL);
    td_world_destroy(s->room);
    s->room = world;
    for (int i = 0; i < STREAM_LINKS; i++) {
        s->links[i].host = s->links[i].host ? s->host : NULL;
    }
}

static void a_room_given_another_world_keeps_its_seats_for_new_clients(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    stream_join(s, 0);
    stream_join(s, 1);
    td_entity body = stream_give_body(s, 0);
    stream_settle(s);
    drop(s, 1);
    move_to(s, td_world_migrate(s->room, TD_WORLD_DEF(.game = s->game), NULL));
    move_to(s, td_world_migrate(s->room, TD_WORLD_DEF(.game = s->game), NULL));
    reconnect(s, 1);
    stream_run(s, SECONDS);
    for (int i = 0; i < 2; i++) {
        assert_ended(s, i, TDI_END_RESTART);
        renew_client(s, i, ticket_of(s, i));
        stream_settle(s);
        assert_int_equal(td_local_player(tdi_client_world(s->links[i].client)), i + 1);
        assert_mirrors(s, i);
    }
    assert_int_equal(td_owner(s->room, body), 1);

    // One that knows nothing of them, as after a rewind, is given their seats and loses any other.
    td_world *earlier = td_world_create(TD_WORLD_DEF(.game = s->game, .role = TD_ROLE_ROOM), NULL);
    assert_true(td_submit_join(earlier, 9, NULL, 0) && td_world_step(earlier, NULL));
    move_to(s, earlier);
    stream_run(s, 1);
    assert_true(td_is_none(td_seat(earlier, 9)) && !td_is_none(td_seat(earlier, 2)));
    stream_close(s);
}

static void a_new_client_can_succeed_another_on_its_connection(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    stream_join(s, 0);
    uint32_t first = ticket_of(s, 0).welcomes;
    for (uint32_t welcomes = first + 1; welcomes <= first + 2; welcomes++) {
        renew_client(s, 0, ticket_of(s, 0));
        stream_settle(s);
        assert_int_equal(ticket_of(s, 0).welcomes, welcomes);
        assert_int_equal(td_local_player(tdi_client_world(s->links[0].client)), 1);
        assert_mirrors(s, 0);
    }
    stream_close(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dropped_player_keeps_their_character_and_goes_on_in_the_same_world),
        cmocka_unit_test(after_the_grace_time_the_player_has_left_and_the_ticket_is_void),
        cmocka_unit_test(a_reload_while_the_old_connection_is_open_leaves_one_player_with_the_same_character),
        cmocka_unit_test(a_client_that_was_replaced_while_it_was_cut_off_cannot_take_the_seat_back),
        cmocka_unit_test(a_ticket_that_is_wrong_in_any_byte_takes_no_seat),
        cmocka_unit_test(an_absent_player_s_input_rests_and_is_held_again_on_their_return),
        cmocka_unit_test(no_event_is_lost_or_repeated_either_way_whenever_connections_drop),
        cmocka_unit_test(a_drop_at_any_moment_of_joining_leaves_one_player),
        cmocka_unit_test(a_tab_that_is_hidden_for_minutes_is_sent_little_and_resumes_at_once),
        cmocka_unit_test(a_client_that_says_nothing_or_only_hello_does_not_hold_its_seat),
        cmocka_unit_test(a_flood_is_refused_and_the_burst_after_a_long_stall_is_not),
        cmocka_unit_test(a_room_given_another_world_keeps_its_seats_for_new_clients),
        cmocka_unit_test(a_new_client_can_succeed_another_on_its_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
