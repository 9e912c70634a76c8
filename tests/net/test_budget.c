// How many bytes a client is sent, and what goes first when they are short.
#include "net/host_state.h"
#include "net/meadow.h"

#include <math.h>
#include <string.h>

enum { CROWD = 200, SECOND = TD_STEPS_PER_SECOND };

static td_entity crowd[CROWD];

static void gather_crowd(void) {
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = spawn_at(0, 0);
    }
}

// Moves that no forecast can follow. Each entity's count and x always agree.
static float x_at(int32_t tick, int i) {
    return (float)((tick * tick + i) * 37 % 101) / 8;
}

static void stir(int32_t tick) {
    for (int i = 0; i < CROWD; i++) {
        put_at(crowd[i], x_at(tick, i), 0);
        TD_SET(room, crowd[i], Tally, .count = tick);
    }
    run(1);
}

static int32_t seen_tick(td_entity entity) {
    return TD_GET(screen(1), entity, Tally).count;
}

// Stirs for some seconds, and counts how often each entity changes on the client.
static void count_changes(int seconds, int *changes) {
    int32_t last[CROWD] = {0};
    for (int32_t tick = 1; tick <= seconds * SECOND; tick++) {
        stir(tick);
        for (int i = 0; i < CROWD; i++) {
            int32_t seen = seen_tick(crowd[i]);
            assert_true(seen >= last[i]);
            assert_true(!seen || TD_GET(screen(1), crowd[i], td_transform).position.x == x_at(seen, i));
            changes[i] += seen != last[i];
            last[i] = seen;
        }
    }
}

static void a_client_keeps_to_its_budget_sees_whole_steps_of_each_entity_and_ends_current(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 2, .bytes_per_second = 4000, .line = {.latency_ms = 50, .loss_percent = 5});
    TD_SET(room, td_seat(room, 2), td_viewpoint, .bytesPerSecond = 1000000);
    gather_crowd();
    uint64_t before = bytes_in(1);
    int changes[CROWD] = {0};
    count_changes(5, changes);
    assert_in_range(bytes_in(1) - before, 4000 * 4, 4000 * 5.6);
    assert_true(bytes_in(2) > 3 * bytes_in(1));
    run(3 * SECOND);
    for (int i = 0; i < CROWD; i++) {
        assert_true(changes[i] > 0);
        assert_int_equal(seen_tick(crowd[i]), 5 * SECOND);
    }
}

static void priority_buys_bytes_and_the_least_of_all_still_gets_some(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .bytes_per_second = 6000);
    gather_crowd();
    TD_SET(room, crowd[10], td_interest, .priority = 50);
    TD_SET(room, crowd[11], td_interest, .priority = 0.2f);
    TD_SET(room, crowd[12], td_authority, .mode = TD_AUTHORITY_SHARED);
    td_give_control(td_rig_referee(rig), 1, crowd[13]);
    int changes[CROWD] = {0};
    count_changes(8, changes);
    assert_in_range(changes[11], 1, changes[20] / 2);
    assert_true(changes[10] > 3 * changes[20]);
    assert_true(changes[12] > 8 * 18 && changes[13] >= 8 * 20 - 1); // Those two never wait.
}

static void an_entity_larger_than_the_budget_arrives_and_so_do_those_behind_endless_events(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .bytes_per_second = 2000);
    static char text[3000];
    memset(text, 'n', sizeof text - 1);
    td_entity tome = spawn_at(0, 0), cart = spawn_at(0, 0);
    TD_SET(room, tome, Tally, .note = text);
    for (int32_t tick = 1; tick <= 10 * SECOND; tick++) {
        TD_SET(room, TD_ROOT, Clash, .words = text + sizeof text - 200);
        TD_SET(room, cart, Tally, .count = tick);
        run(1);
    }
    assert_string_equal(TD_GET(screen(1), tome, Tally).note, text);
    assert_true(seen_tick(cart) > 9 * SECOND);
}

static void an_entity_whose_slot_is_taken_goes_at_once_though_its_heir_must_wait(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .bytes_per_second = 3000);
    gather_crowd();
    run(2 * SECOND);
    int changes[CROWD] = {0};
    count_changes(1, changes);
    td_entity old = crowd[50];
    td_destroy(room, old);
    crowd[50] = spawn_at(0, 0);
    assert_int_equal(crowd[50].index, old.index);
    for (int32_t tick = 61; tick <= 63; tick++) {
        stir(tick);
    }
    assert_false(sees(1, old) || sees(1, crowd[50]));
    run(3 * SECOND);
    assert_true(sees(1, crowd[50]));
}

static void a_joiner_is_sent_its_whole_view_at_once_whatever_its_budget(void **state) {
    (void)state;
    OPEN_MEADOW(.bytes_per_second = 1000);
    gather_crowd();
    stir(9);
    assert_int_equal(td_rig_join(rig, NULL), 1);
    for (int i = 0; i < CROWD; i++) {
        assert_int_equal(seen_tick(crowd[i]), 9);
    }
}

static void a_room_sends_at_its_rate_and_a_still_one_stays_under_400_bytes_a_second(void **state) {
    const uint32_t rates[] = {1, 10, 30, 60};
    for (size_t r = 0; r < TDI_COUNT(rates); r++) {
        OPEN_MEADOW(.players = 1, .send_rate = rates[r]);
        td_entity clock = spawn_at(0, 0);
        uint32_t changes = 0;
        for (int32_t tick = 1; tick <= 2 * SECOND; tick++) {
            int32_t before = seen_tick(clock);
            TD_SET(room, clock, Tally, .count = tick);
            run(1);
            changes += seen_tick(clock) != before;
        }
        assert_int_equal(changes, 2 * rates[r]);
        run(SECOND);
        uint64_t before = bytes_in(1);
        run(SECOND);
        assert_in_range(bytes_in(1) - before, 1, 399);
        close_meadow(state);
    }
}

// Bits for each mover in each frame, with all that the client is sent counted against them.
static uint64_t cost_of_motion(td_transform (*place)(int i, float seconds)) {
    OPEN_MEADOW(.players = 1, .line = {.latency_ms = 150});
    gather_crowd();
    uint64_t before = 0;
    for (int tick = 0; tick < 3 * SECOND; tick++) {
        before = tick == SECOND ? bytes_in(1) : before;
        for (int i = 0; i < CROWD; i++) {
            TD_PUT(room, crowd[i], td_transform, place(i, (float)tick / SECOND));
        }
        run(1);
    }
    uint64_t bits = (bytes_in(1) - before) * 8 / (CROWD * 2 * 20);
    run(SECOND);
    for (int i = 0; i < CROWD; i++) {
        td_transform exact = TD_GET(room, crowd[i], td_transform),
                     held = TD_GET(screen(1), crowd[i], td_transform);
        assert_true(held.position.x == roundf(exact.position.x * 512) / 512);
        assert_true(held.rotation.y == roundf(exact.rotation.y * 2048) / 2048);
        assert_true(held.rotation.w == roundf(exact.rotation.w * 2048) / 2048);
    }
    close_meadow(NULL);
    return bits;
}

static td_transform straight(int i, float seconds) {
    td_quat heading = td_quat_from_yaw((float)i);
    return (td_transform){td_quat_rotate(heading, td_v3((float)i, 0, -5 * seconds)), heading};
}

static td_transform tumbling(int i, float seconds) {
    td_vec3 axis = td_v3_normalize(td_v3(1, (float)(i % 5), (float)(i % 3)));
    return (td_transform){{3 * seconds, 50 - 5 * seconds * seconds, (float)i},
                          td_quat_from_axis(axis, 3 * seconds)};
}

static void steady_motion_costs_a_few_bits_however_long_the_line(void **state) {
    (void)state;
    assert_in_range(cost_of_motion(straight), 4, 9);
    assert_in_range(cost_of_motion(tumbling), 10, 40);
}

static void the_room_counts_each_traits_bits_only_when_asked(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 2);
    gather_crowd();
    tdi_host *host = tdi_rig_host(rig);
    uint32_t tally = tdi_schema_trait(room->schema, "tally")->id,
             aim = tdi_schema_trait(room->schema, "aim")->id;
    stir(1);
    run(SECOND);
    assert_true(tdi_host_meter(host, true));
    assert_int_equal(tdi_host_trait_bits(host, tally), 0);
    TD_SET(room, crowd[0], Tally, .note = "0123456789");
    run(SECOND);
    assert_int_equal(tdi_host_trait_bits(host, tally), 2 * (8 + 10 * 8)); // Its length, and its text.
    assert_int_equal(tdi_host_trait_bits(host, aim), 0);
    assert_string_equal(TD_GET(screen(2), crowd[0], Tally).note, "0123456789");
}

static bool swallow(void *context, td_bytes bytes) {
    (void)context;
    return bytes.size > 0;
}

static void a_client_that_talks_but_stops_reading_costs_a_bounded_queue_and_then_catches_up(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 2);
    gather_crowd();
    tdi_peer *peer = tdi_rig_host(rig)->peers.items[0];
    assert_int_equal(peer->player, 1);
    td_sink line = peer->send;
    peer->send.write = swallow;
    for (int32_t tick = 1; tick <= 6 * SECOND; tick++) {
        stir(tick);
        assert_true(peer->channel.segments.count <= TDI_CHANNEL_WINDOW);
        assert_true(TD_GET(screen(2), crowd[0], Tally).count > tick - 3);
    }
    peer->send = line;
    run(2 * SECOND);
    for (int i = 0; i < CROWD; i++) {
        assert_int_equal(seen_tick(crowd[i]), 6 * SECOND);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        meadow_test(a_client_keeps_to_its_budget_sees_whole_steps_of_each_entity_and_ends_current),
        meadow_test(priority_buys_bytes_and_the_least_of_all_still_gets_some),
        meadow_test(an_entity_larger_than_the_budget_arrives_and_so_do_those_behind_endless_events),
        meadow_test(an_entity_whose_slot_is_taken_goes_at_once_though_its_heir_must_wait),
        meadow_test(a_joiner_is_sent_its_whole_view_at_once_whatever_its_budget),
        cmocka_unit_test(a_room_sends_at_its_rate_and_a_still_one_stays_under_400_bytes_a_second),
        cmocka_unit_test(steady_motion_costs_a_few_bits_however_long_the_line),
        meadow_test(the_room_counts_each_traits_bits_only_when_asked),
        meadow_test(a_client_that_talks_but_stops_reading_costs_a_bounded_queue_and_then_catches_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
