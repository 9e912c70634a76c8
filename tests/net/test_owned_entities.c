// Entities that a client simulates and reports, and how the others draw them.
#include "support/stream.h"

#include "step/runtime.h"
#include <math.h>
#include <tandem/replay.h>
#include <tandem/snapshot.h>

static float x_of(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position.x;
}

static float drawn_x_of(td_world *world, td_entity entity) {
    return TD_HAS(world, entity, td_pose) ? TD_GET(world, entity, td_pose).position.x : x_of(world, entity);
}

static uint64_t corrections(const stream *s, int link) {
    return tdi_client_stats_of(s->links[link].client).corrections;
}

static void a_player_moves_at_once_and_is_never_set_back(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 1, NULL);
    td_world *client = stream_join(s, 0);
    stream_join(s, 1);
    td_entity body = stream_give_body(s, 0);
    stream_settle(s);
    s->inputs[0].moveX = 0.125f;
    for (int tick = 1; tick <= 200; tick++) {
        stream_run(s, 1);
        assert_true(x_of(client, body) == 0.125f * tick);
    }
    s->inputs[0].moveX = 0;
    stream_settle(s);
    assert_true(x_of(s->room, body) == 25);
    assert_mirrors(s, 1);
    assert_int_equal(corrections(s, 0), 0);
    stream_close(s);
}

static void a_teleport_stands_against_reports_in_flight(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    td_world *client = stream_join(s, 0);
    td_entity body = stream_give_body(s, 0);
    s->inputs[0].moveX = 0.125f;
    stream_settle(s);
    TD_SET(s->room, body, td_transform, .position = {1000, 0, 0});
    float last = 0;
    for (int tick = 0; tick < 120; tick++) {
        stream_run(s, 1);
        assert_true(x_of(s->room, body) >= 1000);
        assert_true(x_of(client, body) > last); // The ruling is repeated, but taken only once.
        last = x_of(client, body);
    }
    assert_true(x_of(s->room, body) > 1005);
    assert_int_equal(corrections(s, 0), 1);
    stream_close(s);
}

static void the_room_changing_one_field_leaves_the_others_with_the_client(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    td_world *client = stream_join(s, 0);
    td_entity body = stream_give_body(s, 0);
    stream_settle(s);
    s->inputs[0].moveX = 0.125f;
    for (int tick = 1; tick <= 80; tick++) {
        TD_SET(s->room, body, td_transform, .rotation = td_quat_from_yaw(0.01f * tick));
        stream_run(s, 1);
    }
    assert_true(x_of(client, body) == 10 && x_of(s->room, body) > 8);
    assert_true(td_quat_yaw(TD_GET(client, body, td_transform).rotation) > 0.6f);
    stream_close(s);
}

static void a_write_that_the_room_refuses_is_undone_on_the_client(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_world *client = stream_join(s, 0), *other = stream_join(s, 1);
    td_entity body = stream_give_body(s, 0);
    TD_SET(s->room, body, Stance, .height = 2);
    stream_settle(s);
    TD_SET(client, body, Stance, .height = 11);
    TD_SET(client, body, td_transform, .position = {NAN, 0, 0});
    for (int tick = 0; tick < 30; tick++) {
        stream_run(s, 1);
        assert_true(x_of(s->room, body) == 0 && x_of(other, body) == 0);
    }
    assert_int_equal(TD_GET(client, body, Stance).height, 2);
    assert_true(x_of(client, body) == 0);
    assert_int_equal(td_refused_commands(s->room), 2);
    stream_close(s);
}

static void a_client_cannot_write_what_is_not_its_own(void **state) {
    (void)state;
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    stream_join(s, 0);
    td_world *cheat = stream_join(s, 1);
    td_entity body = stream_give_body(s, 0);
    stream_settle(s);
    TD_SET(cheat, body, td_authority, .owner = 2);
    TD_SET(cheat, body, td_transform, .position = {9, 0, 0});
    stream_run(s, 30);
    assert_true(x_of(s->room, body) == 0);
    assert_true(td_refused_commands(s->room) > 0);
    assert_int_equal(corrections(s, 0), 0);
    stream_close(s);
}

static void after_authority_moves_only_the_new_holders_writes_count(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    td_world *first = stream_join(s, 0), *second = stream_join(s, 1);
    td_entity crate = td_spawn(s->room);
    TD_SET(s->room, crate, Stance, .height = 1);
    TD_SET(s->room, crate, td_authority, .mode = TD_AUTHORITY_CLIENT, .owner = 1);
    stream_settle(s);
    TD_SET(first, crate, Stance, .height = 5);
    TD_SET(s->room, crate, td_authority, .owner = 2);
    while (!td_simulates(second, crate)) {
        stream_run(s, 1);
    }
    assert_int_equal(TD_GET(first, crate, Stance).height, 1);
    TD_SET(second, crate, Stance, .height = 3);
    stream_settle(s);
    assert_int_equal(TD_GET(first, crate, Stance).height, 3);
    stream_close(s);
}

static void more_held_entities_than_fit_one_report_all_get_reported(void **state) {
    (void)state;
    enum { COUNT = 600 };
    td_entity held[COUNT];
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    td_world *client = stream_join(s, 0);
    for (int i = 0; i < COUNT; i++) {
        held[i] = td_spawn(s->room);
        TD_ADD(s->room, held[i], td_transform);
        TD_SET(s->room, held[i], td_authority, .mode = TD_AUTHORITY_CLIENT, .owner = 1);
    }
    stream_run(s, 30);
    for (int i = 0; i < COUNT; i++) {
        TD_SET(client, held[i], td_transform, .position = {i, 0, 0});
    }
    stream_run(s, 10);
    for (int i = 0; i < COUNT; i++) {
        assert_true(x_of(s->room, held[i]) == i);
    }
    stream_close(s);
}

static void every_press_of_one_step_reaches_the_room(void **state) {
    (void)state;
    stream *s = stream_open(BAD_LINE, 1, NULL);
    stream_join(s, 0);
    for (int tick = 0; tick < 200; tick++) {
        s->inputs[0].jump = tick % 2 == 0;
        stream_run(s, 1);
    }
    stream_settle(s);
    assert_int_equal(TD_GET(s->room, TD_ROOT, Heard).jumps, 100);
    stream_close(s);
}

static bool keep(void *writer, td_bytes bytes) {
    tdi_put(writer, bytes.data, bytes.size);
    return true;
}

static void a_rooms_recording_replays_without_its_clients(void **state) {
    (void)state;
    tdi_writer recording = {.allocator = &(td_allocator){0}};
    stream *s = stream_open(BAD_LINE, 1, TD_WORLD_DEF(.recording = {keep, &recording}));
    td_world *client = stream_join(s, 0);
    td_entity seat = td_seat(s->room, 1);
    td_submit_edit(s->room, seat, TD_PROPS(td_transform, .position = {1, 0, 0}));
    td_submit_edit(s->room, seat, TD_AUTHORITY(.mode = TD_AUTHORITY_CLIENT, .owner = 1));
    stream_settle(s);
    for (int tick = 1; tick <= 60; tick++) {
        TD_SET(client, seat, td_transform, .position = {0.1f * tick, 0, 0});
        TD_SET(client, TD_ROOT, Order, .serial = tick);
        s->inputs[0].yaw = 0.01f * tick;
        stream_run(s, 1);
    }
    stream_settle(s);

    td_replay *replay = td_replay_open(s->game, tdi_written(&recording), NULL);
    assert_non_null(replay);
    assert_int_equal(td_replay_seek(replay, td_world_step_number(s->room), NULL), TD_REPLAY_PLAYED);
    assert_int_equal(td_world_hash(td_replay_world(replay)), td_world_hash(s->room));
    assert_true(x_of(td_replay_world(replay), seat) == 0.1f * 60);
    td_replay_close(replay);
    stream_close(s);
    tdi_writer_free(&recording);
}

static void a_remote_entity_is_drawn_moving_evenly_behind_its_latest_state(void **state) {
    (void)state;
    stream *s = stream_open((td_line){.latency_ms = 100, .jitter_ms = 40, .loss_percent = 5}, 1, NULL);
    td_entity cart = td_spawn(s->room);
    TD_ADD(s->room, cart, td_transform);
    td_world *client = stream_join(s, 0);
    float last = 0;
    int uneven = 0;
    for (int tick = 1; tick <= 600; tick++) {
        TD_SET(s->room, cart, td_transform, .position = {0.125f * tick, 0, 0});
        stream_run(s, 1);
        float drawn = drawn_x_of(client, cart);
        assert_true(drawn >= last && drawn <= x_of(client, cart));
        uneven += tick > 60 && fabsf(drawn - last - 0.125f) > 0.02f;
        last = drawn;
    }
    assert_in_range(uneven, 0, 10);
    stream_settle(s);
    assert_false(TD_HAS(client, cart, td_pose));
    assert_true(x_of(client, cart) == 75);
    stream_close(s);
}

static void a_teleport_is_not_drawn_in_between(void **state) {
    (void)state;
    stream *s = stream_open(SLOW_LINE, 1, NULL);
    td_entity cart = td_spawn(s->room);
    TD_ADD(s->room, cart, td_transform);
    td_world *client = stream_join(s, 0);
    td_teleport(&tdi_runtime_of(s->room)->referee, cart, (td_transform){{5, 0, 0}, {0, 0, 0, 1}});
    for (int tick = 0; tick < 60; tick++) {
        stream_run(s, 1);
        assert_true(drawn_x_of(client, cart) == 0 || drawn_x_of(client, cart) == 5);
    }
    assert_true(drawn_x_of(client, cart) == 5);
    stream_close(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_moves_at_once_and_is_never_set_back),
        cmocka_unit_test(a_teleport_stands_against_reports_in_flight),
        cmocka_unit_test(the_room_changing_one_field_leaves_the_others_with_the_client),
        cmocka_unit_test(a_write_that_the_room_refuses_is_undone_on_the_client),
        cmocka_unit_test(a_client_cannot_write_what_is_not_its_own),
        cmocka_unit_test(after_authority_moves_only_the_new_holders_writes_count),
        cmocka_unit_test(more_held_entities_than_fit_one_report_all_get_reported),
        cmocka_unit_test(every_press_of_one_step_reaches_the_room),
        cmocka_unit_test(a_rooms_recording_replays_without_its_clients),
        cmocka_unit_test(a_remote_entity_is_drawn_moving_evenly_behind_its_latest_state),
        cmocka_unit_test(a_teleport_is_not_drawn_in_between),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
