// The rig that `tandem simulate` drives, and the virtual network under it.
#include "support/stream.h"

#include "net/rig.h"

#include <string.h>

static int make_game(void **state) {
    *state = td_game_create(TD_GAME_DEF(stream_list_parts), NULL);
    return *state == NULL;
}

static int destroy_game(void **state) {
    td_game_destroy(*state);
    return 0;
}

static bool count_bytes(void *total, td_bytes bytes) {
    *(size_t *)total += bytes.size;
    return true;
}

static void alone_the_joins_and_first_inputs_are_part_of_step_1(void **state) {
    td_rig *rig = td_rig_create(TD_RIG_DEF(.game = *state, .players = 2), NULL);
    td_world *world = td_rig_world(rig);
    assert_true(tdi_rig_tick(rig, (td_input[]){{.jump = true}, {.moveX = 1}}, NULL));
    assert_int_equal(td_world_step_number(world), 1);
    assert_int_equal(TD_GET(world, TD_ROOT, Heard).jumps, 1);
    assert_true(TD_GET(world, td_seat(world, 2), td_input).moveX == 1);
    assert_null(tdi_rig_client(rig, 1));
    td_rig_destroy(rig);
}

static size_t recorded_size(const td_game *game, bool is_room, td_input input) {
    size_t size = 0;
    td_rig_def def =
        *TD_RIG_DEF(.game = game, .recording = {count_bytes, &size}, .players = 1, .is_room = is_room);
    td_rig *rig = td_rig_create(&def, NULL);
    for (int tick = 0; tick < 300; tick++) {
        assert_true(tdi_rig_tick(rig, &input, NULL));
    }
    td_rig_destroy(rig);
    return size;
}

static void a_held_input_is_recorded_once(void **state) {
    for (int is_room = 0; is_room <= 1; is_room++) {
        size_t idle = recorded_size(*state, is_room, (td_input){0});
        assert_in_range(recorded_size(*state, is_room, (td_input){.moveX = 0.3f}) - idle, 1, 200);
    }
}

static uint64_t bytes_over_a_bad_line(const td_game *game, uint64_t seed) {
    td_rig_def def = *TD_RIG_DEF(.game = game, .seed = seed, .players = 3, .is_room = true, .line = BAD_LINE,
                                 .checks_determinism = true);
    td_rig *rig = td_rig_create(&def, NULL);
    for (uint32_t player = 1; player <= 3; player++) {
        assert_int_equal(td_local_player(tdi_client_world(tdi_rig_client(rig, player))), player);
    }
    for (int tick = 0; tick < 100; tick++) {
        assert_true(tdi_rig_tick(rig, (td_input[3]){{.moveX = tick % 2}}, NULL));
    }
    assert_false(td_rig_difference(rig)->found);
    uint64_t bytes = tdi_client_stats_of(tdi_rig_client(rig, 2)).bytes_in;
    td_rig_destroy(rig);
    return bytes;
}

static void a_room_seats_players_in_order_and_its_network_follows_the_seed(void **state) {
    assert_int_equal(bytes_over_a_bad_line(*state, 1), bytes_over_a_bad_line(*state, 1));
    assert_int_not_equal(bytes_over_a_bad_line(*state, 1), bytes_over_a_bad_line(*state, 2));
}

static void a_line_that_loses_everything_is_an_error(void **state) {
    td_error error;
    td_rig_def def = *TD_RIG_DEF(.game = *state, .players = 1, .is_room = true, .line.loss_percent = 100);
    assert_null(td_rig_create(&def, &error));
    assert_non_null(strstr(error.message, "player 1 could not join"));
}

static void a_line_delays_loses_repeats_and_reorders_as_asked(void **state) {
    (void)state;
    tdi_line line = {.allocator = &(td_allocator){0}, .quality = {100, 50, 20, 10}};
    td_sink sink = tdi_line_sink(&line);
    int arrivals = 0, overtaken = 0;
    for (int64_t newest = 0, sent_at; line.now < 10000; line.now++) {
        sink.write(sink.context, (td_bytes){(const uint8_t *)&line.now, sizeof line.now});
        for (td_bytes message; tdi_line_take(&line, &message); arrivals++) {
            memcpy(&sent_at, message.data, sizeof sent_at);
            assert_in_range(line.now - sent_at, 3, 9);
            overtaken += sent_at < newest;
            newest = sent_at > newest ? sent_at : newest;
        }
    }
    assert_in_range(arrivals, 8600, 9000);
    assert_true(overtaken > 1000);
    tdi_line_free(&line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alone_the_joins_and_first_inputs_are_part_of_step_1),
        cmocka_unit_test(a_held_input_is_recorded_once),
        cmocka_unit_test(a_room_seats_players_in_order_and_its_network_follows_the_seed),
        cmocka_unit_test(a_line_that_loses_everything_is_an_error),
        cmocka_unit_test(a_line_delays_loses_repeats_and_reorders_as_asked),
    };
    return cmocka_run_group_tests(tests, make_game, destroy_game);
}
