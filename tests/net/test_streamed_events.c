// Events between a room and its clients.
#include "support/stream.h"

#include "net/host_state.h"

#include <string.h>

// The world's systems have met exactly the serials from `first` to `last`, in steps of `stride`.
static void assert_heard(td_world *world, uint32_t first, uint32_t last, uint32_t stride) {
    Heard heard = TD_GET(world, TD_ROOT, Heard);
    assert_int_equal(heard.serials.count, (last - first) / stride + 1);
    for (uint32_t i = 0; i < heard.serials.count; i++) {
        assert_int_equal(heard.serials.items[i], first + i * stride);
    }
    assert_int_equal(heard.early, 0);
}

static void events_arrive_once_in_order_and_only_for_their_player(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 1, NULL);
    td_world *first = stream_join(s, 0), *second = stream_join(s, 1);
    for (uint32_t serial = 1; serial <= 300; serial++) {
        TD_SET(s->room, TD_ROOT, Order, .to = serial % 2 ? 1 : TD_TO_ALL, .serial = serial);
        stream_run(s, 1);
    }
    TD_SET(s->room, TD_ROOT, Order, .to = TD_TO_ROOM, .serial = 301);
    stream_settle(s);
    assert_heard(first, 1, 300, 1);
    assert_heard(second, 2, 300, 2);
    assert_int_equal(s->host->source.log.events.count, 0);
    stream_close(s);
}

static void an_unreliable_event_may_be_lost_but_is_never_repeated(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 1, NULL);
    td_world *client = stream_join(s, 0);
    for (uint32_t serial = 1; serial <= 300; serial++) {
        TD_SET(s->room, TD_ROOT, Order, .serial = serial, .isSpark = true);
        stream_run(s, 1);
    }
    stream_settle(s);
    Heard heard = TD_GET(client, TD_ROOT, Heard);
    assert_in_range(heard.serials.count, 100, 299);
    for (uint32_t i = 1; i < heard.serials.count; i++) {
        assert_true(heard.serials.items[i] > heard.serials.items[i - 1]);
    }
    stream_close(s);
}

static void a_late_joiner_gets_every_event_from_its_join_and_none_before(void **state) {
    (void)state;
    for (uint32_t joins_at = 30; joins_at < 33; joins_at++) {
        stream *s = stream_open(PERFECT_LINE, 1, NULL);
        stream_join(s, 0);
        s->is_stalled[0] = true; // So the room still holds the earlier events.
        for (uint32_t serial = 1; serial <= 60; serial++) {
            if (serial == joins_at) {
                stream_connect(s, 1, NULL);
            }
            TD_SET(s->room, TD_ROOT, Order, .serial = serial);
            stream_run(s, 1);
        }
        stream_settle(s);
        assert_heard(tdi_client_world(s->links[1].client), joins_at, 60, 1);
        stream_close(s);
    }
}

static void a_clients_events_reach_the_room_once_in_order_with_their_sender(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 1, NULL);
    stream_join(s, 0);
    td_world *client = stream_join(s, 1);
    char words[2000] = {0};
    memset(words, 'w', sizeof words - 1);
    for (uint32_t serial = 1; serial <= 200; serial++) {
        TD_SET(client, TD_ROOT, Order, .serial = serial, .words = serial % 8 ? "" : words);
        stream_run(s, 1);
    }
    stream_settle(s);
    assert_heard(s->room, 1, 200, 1);
    assert_int_equal(TD_GET(s->room, TD_ROOT, Heard).sender, 2);
    stream_close(s);
}

static void an_event_too_large_for_a_report_is_an_error_that_names_it(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_world *client = stream_join(s, 0);
    char words[10000] = {0};
    memset(words, 'w', sizeof words - 1);
    TD_SET(client, TD_ROOT, Order, .words = words);
    td_error error;
    assert_false(tdi_client_step(s->links[0].client, NULL, &error));
    assert_non_null(strstr(error.message, "wish"));
    stream_settle(s);
    assert_mirrors(s, 0);
    stream_close(s);
}

static void a_hidden_tab_is_sent_nothing_and_then_catches_up(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_world *client = stream_join(s, 0);
    s->is_stalled[0] = true;
    stream_settle(s);
    uint64_t before = tdi_client_stats_of(s->links[0].client).bytes_in;
    for (uint32_t serial = 1; serial <= 500; serial++) {
        TD_SET(s->room, TD_ROOT, Order, .serial = serial);
        stream_run(s, 20);
    }
    assert_int_equal(tdi_client_stats_of(s->links[0].client).bytes_in, before);
    s->is_stalled[0] = false;
    stream_run(s, 10);
    assert_heard(client, 1, 500, 1);
    assert_mirrors(s, 0);
    stream_close(s);
}

static void a_client_that_falls_too_far_behind_must_start_afresh_and_the_others_play_on(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    stream_join(s, 0);
    td_world *other = stream_join(s, 1);
    s->is_stalled[0] = true;
    static char words[20000];
    memset(words, 'w', sizeof words - 1);
    for (uint32_t serial = 1; serial <= 300; serial++) {
        TD_SET(s->room, TD_ROOT, Order, .serial = serial, .words = words);
        stream_run(s, 1);
        assert_true(s->host->source.log.bytes.size < TDI_MAX_EVENT_BACKLOG + 4 * sizeof words);
    }
    stream_settle(s);
    assert_int_equal(tdi_client_ending(s->links[0].client), TDI_END_RESTART);
    assert_false(td_is_none(td_seat(s->room, 1)));
    assert_heard(other, 1, 300, 1);
    stream_close(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_arrive_once_in_order_and_only_for_their_player),
        cmocka_unit_test(an_unreliable_event_may_be_lost_but_is_never_repeated),
        cmocka_unit_test(a_late_joiner_gets_every_event_from_its_join_and_none_before),
        cmocka_unit_test(a_clients_events_reach_the_room_once_in_order_with_their_sender),
        cmocka_unit_test(an_event_too_large_for_a_report_is_an_error_that_names_it),
        cmocka_unit_test(a_hidden_tab_is_sent_nothing_and_then_catches_up),
        cmocka_unit_test(a_client_that_falls_too_far_behind_must_start_afresh_and_the_others_play_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
