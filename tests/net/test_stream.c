// What a client comes to hold of its room.
#include "support/stream.h"

#include "base/hash.h"
#include "net/host_state.h"
#include "net/protocol.h"
#include "step/runtime.h"

#include <math.h>
#include <string.h>
#include <tandem/prediction.h>

static const char *text_of_length(size_t length) {
    static char text[TD_MAX_TEXT + 1];
    for (size_t i = 0; i < length; i++) {
        text[i] = (char)('a' + i % 23);
    }
    text[length] = 0;
    return text;
}

static uint64_t bytes_in(const stream *s, int link) {
    return tdi_client_stats_of(s->links[link].client).bytes_in;
}

static void every_kind_of_field_arrives_at_its_extremes(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_entity e = td_spawn(s->room);
    TD_SET(s->room, e, Medley, .on = false, .tiny = INT8_MIN, .huge = INT64_MIN, .count = UINT16_MAX,
           .exact = -0.0f, .coarse = 1e30f, .fine = 1e-300, .rough = -7.3, .mood = MOOD_WILD,
           .tint = 0xffffff, .text = "naïve", .target = e, .weights = {0.3f, -0.01f, 9}, .names = {"", "b"},
           .route = {2, {{{1.1f, 2, 3}, "north", e}, {{0, 0, -0.4f}, "", {0, 0}}}});
    TD_SET(s->room, e, Score, .points = INT32_MAX, .total = UINT64_MAX);
    TD_ADD(s->room, e, Marked);
    td_world *client = stream_join(s, 0);
    assert_mirrors(s, 0);
    assert_true(signbit(TD_GET(client, e, Medley).exact));

    TD_SET(s->room, e, Medley, .coarse = INFINITY, .exact = NAN, .route = {0});
    stream_settle(s);
    assert_mirrors(s, 0);
    assert_true(isinf(TD_GET(client, e, Medley).coarse) && isnan(TD_GET(client, e, Medley).exact));
    stream_close(s);
}

static void a_client_holds_the_value_rounded_to_its_precision(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_entity e = td_spawn(s->room);
    TD_SET(s->room, e, td_transform, .position = {1.0013f, -1.0005f, 3000.3f});
    td_vec3 held = TD_GET(stream_join(s, 0), e, td_transform).position;
    assert_true(held.x == 513.0f / 512 && held.y == -1 && held.z == 1536154.0f / 512);
    stream_close(s);
}

static void traits_of_64_65_and_100_fields_arrive_field_by_field(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_entity e = td_spawn(s->room);
    stream_join(s, 0);
    const td_trait *traits[] = {TD_TRAIT_OF(Wide64), TD_TRAIT_OF(Wide65), TD_TRAIT_OF(Wide100)};
    for (size_t t = 0; t < TDI_COUNT(traits); t++) {
        for (uint32_t field = 0; field < traits[t]->field_count; field++) {
            uint16_t record[TD_MAX_FIELDS];
            td_get(s->room, e, traits[t], record);
            record[field] = (uint16_t)(1000 + field);
            td_put(s->room, e, traits[t], record);
            stream_run(s, 2 * TDI_STEPS_PER_FRAME);
            assert_mirrors(s, 0);
        }
    }
    stream_close(s);
}

static void long_strings_arrive_whole(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 1, NULL);
    td_world *client = stream_join(s, 0);
    const size_t lengths[] = {127, 128, 255, 256, TDI_MAX_PACKET, TD_MAX_TEXT, 0};
    for (size_t i = 0; i < TDI_COUNT(lengths); i++) {
        TD_SET(s->room, TD_ROOT, Medley, .text = text_of_length(lengths[i]));
        stream_settle(s);
        assert_string_equal(TD_GET(client, TD_ROOT, Medley).text, text_of_length(lengths[i]));
    }
    stream_close(s);
}

static void a_lost_change_arrives_though_later_frames_are_acknowledged(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_entity e = td_spawn(s->room);
    td_world *client = stream_join(s, 0);
    // The room learns of the first loss from the client. After that, any later packet makes up for one.
    for (int32_t frames = 3; frames > 0; frames -= 2) {
        s->links[0].down.quality.loss_percent = 100;
        TD_SET(s->room, e, Score, .points = frames);
        stream_run(s, 9);
        assert_int_not_equal(TD_GET(client, e, Score).points, frames);
        s->links[0].down.quality.loss_percent = 0;
        stream_run(s, frames * TDI_STEPS_PER_FRAME);
        assert_int_equal(TD_GET(client, e, Score).points, frames);
    }
    stream_close(s);
}

static void what_came_and_went_before_it_was_acknowledged_is_gone(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    TD_ADD(s->room, TD_ROOT, Score);
    td_world *client = stream_join(s, 0);
    s->links[0].up.quality.loss_percent = 100;
    td_entity brief = td_spawn(s->room);
    TD_ADD(s->room, TD_ROOT, Marked);
    TD_SET(s->room, TD_ROOT, Score, .points = 8);
    stream_run(s, 6);
    assert_true(td_is_alive(client, brief));
    td_destroy(s->room, brief);
    TD_REMOVE(s->room, TD_ROOT, Marked);
    TD_SET(s->room, TD_ROOT, Score, .points = 7);
    stream_run(s, 6);
    assert_mirrors(s, 0);
    stream_close(s);
}

static void a_slot_reused_between_two_sends_holds_only_the_new_entity(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_entity old = td_spawn(s->room), neighbour = td_spawn(s->room);
    TD_SET(s->room, old, Score, .points = 3);
    TD_ADD(s->room, old, Marked);
    TD_SET(s->room, neighbour, Medley, .target = old);
    td_world *client = stream_join(s, 0);
    td_destroy(s->room, old);
    td_entity new = td_spawn(s->room);
    assert_int_equal(new.index, old.index);
    TD_SET(s->room, new, Score, .points = 3);
    stream_run(s, TDI_STEPS_PER_FRAME);
    assert_mirrors(s, 0);
    assert_false(td_is_alive(client, TD_GET(client, neighbour, Medley).target));
    stream_close(s);
}

static void a_field_that_points_at_a_local_entity_reads_as_none(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_world *client = stream_join(s, 0);
    TD_SET(s->room, TD_ROOT, Medley, .target = td_spawn(client), .count = 1);
    stream_settle(s);
    assert_int_equal(TD_GET(client, TD_ROOT, Medley).count, 1);
    assert_true(td_is_none(TD_GET(client, TD_ROOT, Medley).target));
    stream_close(s);
}

static void a_world_of_many_packets_arrives_a_whole_step_at_a_time(void **state) {
    (void)state;
    enum { COUNT = 3000 };
    static td_entity entities[COUNT];
    stream *s = stream_open(BAD_LINE, 1, NULL);
    s->host->source.settings.bytes_per_second = UINT32_MAX;
    for (int i = 0; i < COUNT; i++) {
        entities[i] = td_spawn(s->room);
        TD_SET(s->room, entities[i], Medley, .text = text_of_length(400));
    }
    td_world *client = stream_join(s, 0);
    assert_true(bytes_in(s, 0) > (uint64_t)TDI_CHANNEL_WINDOW * TDI_MAX_PACKET);
    assert_mirrors(s, 0);

    uint64_t seen = 0, changes = 0;
    for (uint64_t tick = 1; tick <= 180; tick++) {
        for (int i = 0; i < COUNT; i++) {
            TD_SET(s->room, entities[i], Score, .total = tdi_hash_u64(tick, 0));
        }
        stream_run(s, 1);
        uint64_t first = TD_GET(client, entities[0], Score).total;
        for (int i = 0; i < COUNT; i += 7) {
            assert_int_equal(TD_GET(client, entities[i], Score).total, first);
        }
        changes += first != seen;
        seen = first;
    }
    assert_true(changes >= 10); // Several for each round trip.
    stream_close(s);
}

static void counters_past_32_bits_do_not_wrap(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 1, NULL);
    s->host->frame = UINT32_MAX - 60;
    tdi_runtime_of(s->room)->number = UINT32_MAX - 180;
    TD_ADD(s->room, TD_ROOT, Score);
    td_world *client = stream_join(s, 0);
    stream_settle(s);
    TD_SET(s->room, TD_ROOT, Score, .points = 1);
    stream_settle(s);
    assert_mirrors(s, 0);
    assert_true(td_world_step_number(client) > UINT32_MAX);
    stream_close(s);
}

static void an_entity_idle_for_more_than_32_bits_of_frames_takes_its_next_change(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_entity e = td_spawn(s->room);
    stream_join(s, 0);
    for (int32_t bits = 15; bits <= 33; bits++) {
        TD_SET(s->room, e, Score, .points = bits);
        stream_run(s, 3 * TDI_STEPS_PER_FRAME);
        assert_mirrors(s, 0);
        s->host->frame += (UINT64_C(1) << bits) + 1;
    }
    stream_close(s);
}

static void a_client_keeps_just_ahead_of_its_rooms_step_number(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    stream_run(s, 500);
    td_world *client = stream_join(s, 0);
    assert_int_equal(td_world_step_number(client), td_world_step_number(s->room));
    s->is_stalled[0] = true;
    stream_run(s, 1000);
    s->is_stalled[0] = false;
    stream_run(s, 10);
    assert_int_equal(td_world_step_number(client), td_world_step_number(s->room) + 1);
    stream_close(s);
}

static void a_still_world_costs_under_400_bytes_a_second(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    s->host->frame = 20 * 86400 * 30; // A month old, when the counters take more bytes.
    tdi_runtime_of(s->room)->number = 60 * 86400 * 30;
    td_entity e = TD_NONE;
    for (int i = 0; i < 600; i++) {
        e = td_spawn(s->room);
        TD_SET(s->room, e, td_transform, .position = {i, 0, 0});
    }
    stream_join(s, 0);
    stream_give_body(s, 0);
    stream_settle(s);
    uint64_t before = bytes_in(s, 0);
    for (int tick = 0; tick < TD_STEPS_PER_SECOND; tick++) {
        TD_SET(s->room, e, td_transform, .position = {599, tick * 1e-5f, 0}); // Less than its precision.
        stream_run(s, 1);
    }
    assert_in_range(bytes_in(s, 0) - before, 20, 399);
    stream_close(s);
}

// A digest of all that player 2 is sent, while the data that is not for them depends on `secret`.
static uint64_t overheard(uint32_t secret, uint32_t public) {
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    stream_join(s, 0);
    td_entity body = stream_give_body(s, 0);
    stream_connect(s, 1, NULL);
    uint64_t digest = 0;
    for (uint32_t tick = 0; tick < 120; tick++) {
        TD_SET(s->room, body, Score, .points = (int32_t)public);
        TD_SET(s->room, body, Purse, .coins = secret * tick, .note = text_of_length(secret));
        TD_SET(s->room, body, Plan, .goal = secret * tick);
        TD_SET(s->room, body, Glint, .phase = secret * tick);
        TD_SET(s->room, body, Unnamed, .value = secret * tick);
        TD_SET(s->room, TD_ROOT, Order, .to = tick % 2, .words = text_of_length(secret));
        s->inputs[0].yaw = (float)(secret * tick) / 4096;
        stream_run(s, 1);
        for (uint32_t i = 0; i < s->links[1].down.parcels.count; i++) {
            const tdi_writer *message = &s->links[1].down.parcels.items[i].message;
            digest = tdi_hash(message->data, message->size, digest);
        }
    }
    stream_settle(s);
    assert_mirrors(s, 0);
    assert_mirrors(s, 1);
    stream_close(s);
    return digest;
}

static void private_data_never_changes_another_clients_bytes(void **state) {
    (void)state;
    assert_int_equal(overheard(0, 1), overheard(99, 1));
    assert_int_not_equal(overheard(0, 1), overheard(0, 2));
}

static void owner_only_traits_follow_their_entity_to_a_new_owner(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 1, NULL);
    td_world *first = stream_join(s, 0), *second = stream_join(s, 1);
    td_entity chest = td_spawn(s->room);
    TD_SET(s->room, chest, Purse, .coins = 5);
    for (uint32_t owner = 1; owner <= 2; owner++) {
        td_give_control(&tdi_runtime_of(s->room)->referee, owner, chest);
        stream_settle(s);
        assert_int_equal(TD_GET(owner == 1 ? first : second, chest, Purse).coins, 5);
        assert_false(TD_HAS(owner == 1 ? second : first, chest, Purse));
    }
    stream_close(s);
}

static void owner_only_traits_leave_a_player_whose_spawn_key_is_removed(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_world *client = stream_join(s, 0);
    td_entity dropped = td_spawn(s->room);
    TD_SET(s->room, dropped, Purse, .coins = 5);
    TD_SET(s->room, dropped, td_spawn_key, .player = 1);
    stream_settle(s);
    assert_int_equal(TD_GET(client, dropped, Purse).coins, 5);
    TD_REMOVE(s->room, dropped, td_spawn_key);
    stream_settle(s);
    assert_false(TD_HAS(client, dropped, Purse));
    stream_close(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_field_arrives_at_its_extremes),
        cmocka_unit_test(a_client_holds_the_value_rounded_to_its_precision),
        cmocka_unit_test(traits_of_64_65_and_100_fields_arrive_field_by_field),
        cmocka_unit_test(long_strings_arrive_whole),
        cmocka_unit_test(a_lost_change_arrives_though_later_frames_are_acknowledged),
        cmocka_unit_test(what_came_and_went_before_it_was_acknowledged_is_gone),
        cmocka_unit_test(a_slot_reused_between_two_sends_holds_only_the_new_entity),
        cmocka_unit_test(a_field_that_points_at_a_local_entity_reads_as_none),
        cmocka_unit_test(a_world_of_many_packets_arrives_a_whole_step_at_a_time),
        cmocka_unit_test(counters_past_32_bits_do_not_wrap),
        cmocka_unit_test(an_entity_idle_for_more_than_32_bits_of_frames_takes_its_next_change),
        cmocka_unit_test(a_client_keeps_just_ahead_of_its_rooms_step_number),
        cmocka_unit_test(a_still_world_costs_under_400_bytes_a_second),
        cmocka_unit_test(private_data_never_changes_another_clients_bytes),
        cmocka_unit_test(owner_only_traits_follow_their_entity_to_a_new_owner),
        cmocka_unit_test(owner_only_traits_leave_a_player_whose_spawn_key_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
