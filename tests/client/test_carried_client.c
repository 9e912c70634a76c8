// A td_client on a carrier of the test's own, which leads straight to a host. Time is the test's to give.
#include "client/lawn.h"

#include "net/host.h"
#include "net/line.h"
#include "scene/content.h"

#include <math.h>

#define STEP (1.0 / TD_STEPS_PER_SECOND)

static const td_allocator heap = {0};

static struct {
    td_game *game;
    tdi_writer content;
    td_world *world;
    tdi_host *host;
    tdi_peer *peer; // NULL while there is no connection.
    td_line quality;
    tdi_line up, down;
    bool is_cut, is_silent; // Connections fail at once; or they open, and carry nothing.
    int opens, closes;
    td_client *client;
    double now;
} the;

// ---- The carrier

static void open_line(void *context) {
    (void)context;
    assert_int_equal(the.opens++, the.closes);
    the.up = the.down = (tdi_line){.allocator = &heap, .quality = the.quality};
    the.up.random = 1;
    the.peer = tdi_host_connect(the.host, tdi_line_sink(&the.down), 0);
}

static td_carrier_state poll_line(void *context, td_sink messages, td_error *why) {
    (void)context;
    if (the.is_cut) {
        td_fail(why, TD_IO_FAILED, "the line is cut");
        return TD_CARRIER_LOST;
    }
    for (td_bytes message; !the.is_silent && tdi_line_take(&the.down, &message);) {
        messages.write(messages.context, message);
    }
    return TD_CARRIER_OPEN;
}

static void send_up(void *context, td_bytes message) {
    (void)context;
    if (!the.is_silent) {
        tdi_line_sink(&the.up).write(&the.up, message);
    }
}

static void close_line(void *context, bool is_leaving) {
    (void)context;
    assert_int_equal(++the.closes, the.opens);
    (is_leaving ? tdi_host_disconnect : tdi_host_drop)(the.host, the.peer);
    the.peer = NULL;
    tdi_line_free(&the.up);
    tdi_line_free(&the.down);
}

#define LINE                                                                               \
    TD_CARRIER(.open = open_line, .poll = poll_line, .send = send_up, .close = close_line, \
               .is_lossless = true)

// ---- The room

static int open_room(void **state) {
    (void)state;
    memset(&the, 0, sizeof the);
    the.content.allocator = &heap;
    tdi_content_begin(&the.content);
    tdi_content_add_model(&the.content,
                          &(tdi_model){"gnome", "models/gnome.glb", {-1, -2, -1}, {1, 3, 1}, .lift = 2},
                          &(tdi_geometry){0});
    tdi_content_add_medium(&the.content, &(tdi_medium){TD_MEDIA_SCRIPT, "script", "script.js", .digest = 1});
    tdi_content_add_medium(&the.content,
                           &(tdi_medium){TD_MEDIA_IMAGE, "gnome", "images/gnome.png", .frameWidth = 16});
    assert_ok(
        (the.game = td_game_create(TD_GAME_DEF(list_lawn), &error)) &&
        (the.world = td_world_create(TD_WORLD_DEF(.game = the.game, .scene = "lawn", .role = TD_ROLE_ROOM,
                                                  .content = tdi_written(&the.content)),
                                     &error)) &&
        (the.host = tdi_host_create(&TDI_HOST_DEF(.world = the.world, .max_players = 4), &error)) &&
        (the.client = td_client_create(TD_CLIENT_DEF(.game = the.game, .carrier = LINE), &error)));
    return 0;
}

static int close_room(void **state) {
    (void)state;
    td_client_destroy(the.client);
    assert_int_equal(the.opens, the.closes);
    tdi_host_destroy(the.host);
    td_world_destroy(the.world);
    td_game_destroy(the.game);
    tdi_writer_free(&the.content);
    return 0;
}

static void run_room(double seconds) {
    the.now += seconds;
    while (td_world_step_number(the.world) < (int64_t)(the.now / STEP + 0.001)) {
        for (td_bytes message; the.peer && tdi_line_take(&the.up, &message);) {
            tdi_host_receive(the.host, the.peer, message);
        }
        the.up.now++;
        the.down.now++;
        assert_ok(tdi_host_before_step(the.host, &error) && td_world_step(the.world, &error) &&
                  tdi_host_after_step(the.host, &error));
    }
}

static void run_frame(double seconds) {
    run_room(seconds);
    assert_ok(td_client_update(the.client, seconds, &error));
}

static void run_for(double seconds) {
    for (double end = the.now + seconds; the.now < end;) {
        run_frame(STEP);
    }
}

#define RUN_UNTIL(condition)                              \
    for (double deadline = the.now + 60; !(condition);) { \
        assert_true(the.now < deadline);                  \
        run_frame(STEP);                                  \
    }

static void join(void) {
    RUN_UNTIL(plays(the.client));
    run_for(1);
}

static const char *mistake(void) {
    static td_error error;
    assert_false(td_client_update(the.client, 0, &error));
    assert_true(td_client_update(the.client, 0, NULL));
    return error.message;
}

static const td_drawing *first_of(td_drawings drawings, const td_trait *kind) {
    for (uint32_t i = 0; i < drawings.count; i++) {
        if (td_drawn_as(drawings.items[i], kind)) {
            return drawings.items[i];
        }
    }
    return NULL;
}

// ---- The picture

TEST(before_it_plays_it_has_nothing_to_show) {
    assert_int_equal(status(the.client)->state, TD_CLIENT_JOINING);
    assert_string_equal(status(the.client)->reason, "");
    assert_null(td_client_world(the.client));
    assert_null(td_client_asset(the.client, 0));
    assert_int_equal(td_client_drawings(the.client).count + td_client_ticket(the.client).size, 0);
    assert_true(td_client_pose(the.client, TD_ROOT).rotation.w == 1);
    assert_false(TD_CLIENT_SEND(the.client, Shout));

    RUN_UNTIL(td_client_world(the.client));
    assert_true(status(the.client)->is_new_world);
    assert_int_equal(status(the.client)->player, 1);
    run_frame(STEP);
    assert_false(status(the.client)->is_new_world);
    assert_true(status(the.client)->bytes_in > the.content.size && status(the.client)->bytes_out > 0);
}

TEST(it_lists_what_scenes_and_views_draw_as_records_at_their_entities_poses) {
    TD_CLIENT_HOLD(the.client, td_input, .moveX = 1);
    join();
    td_drawings all = td_client_drawings(the.client);
    assert_int_equal(all.count, 3);
    const td_drawing *flag = first_of(all, TD_TRAIT_OF(Flag)), *cone = first_of(all, TD_TRAIT_OF(td_shape));
    assert_string_equal(TD_DRAWN_AS(flag, Flag)->motto, "Keep off");
    assert_same(flag->entity, TD_ROOT);
    assert_null(TD_DRAWN_AS(flag, td_text));
    assert_int_equal(TD_DRAWN_AS(cone, td_shape)->form, TD_FORM_CONE);
    assert_int_equal(TD_DRAWN_AS(cone, td_shape)->color, TD_DEFAULTS(td_shape).color);
    assert_same(cone->entity, status(the.client)->character);
    assert_true(cone->frame.position.x > 0.5F);
    assert_near(cone->frame.position, td_client_pose(the.client, cone->entity).position);
    assert_int_equal(td_client_changes(the.client).count, 0);
}

TEST(a_change_and_an_effect_are_each_reported_in_one_update) {
    join();
    uint32_t id = first_of(td_client_drawings(the.client), TD_TRAIT_OF(td_text))->id;
    TD_CLIENT_TAP(the.client, Tools, .ring = true);
    RUN_UNTIL(td_client_changes(the.client).count);
    td_drawings changes = td_client_changes(the.client), effects = td_client_effects(the.client);
    assert_int_equal(changes.count, 1);
    assert_int_equal(changes.items[0]->id, id);
    assert_string_equal(TD_DRAWN_AS(changes.items[0], td_text)->text, "1 rings");
    assert_int_equal(effects.count, 1);
    assert_int_equal(TD_DRAWN_AS(effects.items[0], td_particles)->endColor, 0xffcc00);
    run_frame(STEP);
    assert_int_equal(td_client_changes(the.client).count + td_client_effects(the.client).count, 0);

    td_destroy(the.world, status(the.client)->character);
    RUN_UNTIL(td_client_changes(the.client).count);
    changes = td_client_changes(the.client);
    assert_int_equal(changes.count, 2);
    assert_true(!changes.items[0]->kind && !changes.items[1]->kind);
    assert_int_equal(td_client_drawings(the.client).count, 1);
}

TEST(an_entity_without_a_view_moves_evenly_on_a_screen_that_is_faster_than_the_steps) {
    join();
    run_for(5);
    td_entity cloud = td_find_place(td_client_world(the.client), "cloud");
    float last = td_client_pose(the.client, cloud).position.z;
    for (int frame = 0; frame < 144; frame++) {
        run_frame(1.0 / 144);
        td_vec3 at = td_client_pose(the.client, cloud).position;
        assert_float_equal((at.z - last) * 144, CLOUD_SPEED, CLOUD_SPEED / 5);
        assert_float_equal(at.y, 9, 0.01);
        last = at.z;
    }
}

TEST(it_lists_the_rooms_models_and_images_but_not_the_pages_script) {
    join();
    const td_asset *model = td_client_find_asset(the.client, TD_ASSET_MODEL, "gnome");
    assert_string_equal(model->url, "models/gnome.glb");
    assert_true(model->lift == 2 && model->max.y == 3);
    assert_int_equal(td_client_find_asset(the.client, TD_ASSET_IMAGE, "gnome")->frame_width, 16);
    assert_null(td_client_find_asset(the.client, TD_ASSET_SOUND, "gnome"));
    assert_non_null(td_client_asset(the.client, 1));
    assert_null(td_client_asset(the.client, 2));
}

// ---- Input and events

TEST(a_tap_counts_for_one_step_however_short_or_long_the_frames_are) {
    TD_CLIENT_TAP(the.client, td_input, .jump = true); // Too early.
    join();
    const double frames[] = {0.001, STEP, 0.2};
    for (uint32_t i = 0; i < TDI_COUNT(frames); i++) {
        TD_CLIENT_TAP(the.client, td_input, .jump = true);
        TD_CLIENT_HOLD(the.client, td_input, .jump = false);
        td_client_tap_action(the.client, "ring", 1);
        run_frame(frames[i]);
        run_for(1);
        assert_int_equal(pawn_of(the.client).jumps, i + 1);
        assert_int_equal(pawn_of(the.client).rings, i + 1);
    }
}

TEST(fields_are_held_each_by_itself_until_they_are_released) {
    td_client_hold_action(the.client, "tools.slot", 3);
    TD_CLIENT_HOLD(the.client, Tools, .ring = true);
    join();
    assert_true(pawn_of(the.client).slot == 3 && pawn_of(the.client).rings > 30);
    td_client_release(the.client);
    RUN_UNTIL(pawn_of(the.client).slot == 0);
    uint32_t rings = pawn_of(the.client).rings;
    run_for(1);
    assert_int_equal(pawn_of(the.client).rings, rings);
}

static int count_echoes(void) {
    int count = 0;
    TD_CLIENT_EACH_EVENT(the.client, it, Echo, echo) {
        assert_string_equal(echo->text, "<b>'hi'</b>");
        assert_int_equal(echo->from, 1);
        count++;
    }
    return count;
}

TEST(events_go_both_ways_once_through_a_lost_connection_and_a_frozen_program) {
    join();
    int heard = 0;
    for (int frame = 0; frame < 600; frame++) {
        the.is_cut = frame >= 100 && frame < 130;
        assert_true(frame >= 300 || TD_CLIENT_SEND(the.client, Shout, .text = "<b>'hi'</b>"));
        run_frame(frame == 250 ? 2 : STEP);
        heard += count_echoes();
        assert_false(status(the.client)->is_new_world);
    }
    assert_true(the.opens > 1);
    assert_int_equal(heard, 300);
}

TEST(events_go_both_ways_once_on_a_carrier_that_loses_repeats_and_reorders_messages) {
    td_carrier carrier = *LINE;
    carrier.is_lossless = false;
    the.quality = (td_line){.latency_ms = 60, .jitter_ms = 50, .loss_percent = 20, .repeat_percent = 10};
    td_client_destroy(the.client);
    assert_ok(the.client = td_client_create(TD_CLIENT_DEF(.game = the.game, .carrier = &carrier), &error));
    join();
    int heard = 0;
    for (int frame = 0; frame < 400; frame++) {
        assert_true(frame >= 100 || TD_CLIENT_SEND(the.client, Shout, .text = "<b>'hi'</b>"));
        run_frame(STEP);
        heard += count_echoes();
    }
    assert_int_equal(heard, 100);
}

TD_TRAIT(Unlisted, "unlisted", TD_PLAYER_INPUT, TD_BOOL(isOn, false));

TEST(a_mistake_in_a_call_is_reported_once_and_play_goes_on) {
    static char long_text[10000];
    memset(long_text, 'a', sizeof long_text - 1);
    join();
    TD_CLIENT_HOLD(the.client, Pawn, .rings = 9);
    assert_contains(mistake(), "'pawn' is no input");
    TD_CLIENT_HOLD(the.client, Unlisted, .isOn = true);
    assert_contains(mistake(), "unlisted");
    td_client_hold_action(the.client, "rign", 1);
    assert_contains(mistake(), "did you mean 'ring'?");
    assert_false(TD_CLIENT_SEND(the.client, Echo));
    assert_contains(mistake(), "only if it is TD_FROM_CLIENTS");
    assert_false(TD_CLIENT_SEND(the.client, Pawn));
    assert_contains(mistake(), "is a trait");
    assert_false(TD_CLIENT_SEND(the.client, Shout, .volume = 11));
    assert_contains(mistake(), "volume");
    assert_false(TD_CLIENT_SEND(the.client, Shout, .text = long_text));
    assert_contains(mistake(), "at most 8128");
    assert_false(td_client_update(the.client, NAN, NULL));
    assert_false(td_client_update(the.client, -1, NULL));
    run_for(1);
    assert_true(plays(the.client));
}

// ---- Trouble

TEST(a_stall_of_any_length_runs_few_steps_and_does_not_blame_the_connection) {
    join();
    int64_t before = td_world_step_number(td_client_world(the.client));
    assert_ok(td_client_update(the.client, INFINITY, &error));
    assert_int_equal(td_world_step_number(td_client_world(the.client)), before + 30);
    assert_true(plays(the.client) && the.opens == 1);
}

TEST(after_ten_silent_seconds_it_reconnects_to_the_same_seat_and_world) {
    join();
    td_world *world = td_client_world(the.client);
    the.is_silent = true;
    double since = the.now;
    RUN_UNTIL(status(the.client)->state == TD_CLIENT_RECONNECTING);
    assert_float_equal(the.now - since, 10, 0.5);
    assert_int_equal(status(the.client)->cause, TD_CAUSE_UNREACHABLE);
    the.is_silent = false;
    RUN_UNTIL(plays(the.client));
    assert_ptr_equal(td_client_world(the.client), world);
    assert_int_equal(status(the.client)->player, 1);
    assert_string_equal(status(the.client)->reason, "");
}

TEST(it_waits_twice_as_long_after_each_failure_and_in_the_end_stops_until_it_is_asked) {
    join();
    the.is_cut = true;
    run_frame(STEP);
    for (int failures = 1; !has_stopped(the.client); failures++) {
        assert_int_equal(status(the.client)->state, TD_CLIENT_RECONNECTING);
        double waited = 0, longest = fmin(ldexp(0.125, failures), 8);
        for (int opens = the.opens; the.opens == opens;) {
            waited += 0.01;
            assert_true(td_client_update(the.client, 0.01, NULL) && waited < 9);
        }
        assert_true(waited >= 0.75 * longest && waited <= longest + 0.02);
    }
    assert_int_equal(the.opens, 40);
    assert_string_equal(status(the.client)->reason, "the line is cut");
    assert_int_equal(td_client_drawings(the.client).count, 3);

    the.is_cut = false;
    run_for(1);
    assert_int_equal(the.opens, 40);
    td_client_join_again(the.client);
    RUN_UNTIL(plays(the.client));
    assert_int_equal(status(the.client)->player, 1);
}

// A renderer that keeps the kind of each drawing by its id, from the changes alone.
static void follow_changes(const td_trait *kept[8]) {
    td_drawings changes = td_client_changes(the.client), all = td_client_drawings(the.client);
    for (uint32_t i = 0; i < changes.count; i++) {
        kept[changes.items[i]->id] = changes.items[i]->kind;
    }
    uint32_t count = 0;
    for (uint32_t id = 0; id < 8; id++) {
        count += kept[id] != NULL;
    }
    assert_int_equal(count, all.count);
    for (uint32_t i = 0; i < all.count; i++) {
        assert_ptr_equal(kept[all.items[i]->id], all.items[i]->kind);
    }
}

TEST(a_room_that_restarts_its_clients_brings_a_new_world_in_which_the_keys_are_still_held) {
    const td_trait *kept[8] = {0};
    TD_CLIENT_HOLD(the.client, Tools, .slot = 2);
    RUN_UNTIL((follow_changes(kept), plays(the.client)));
    tdi_host_restart(the.host, the.peer);
    run_frame(STEP);
    assert_int_equal(status(the.client)->cause, TD_CAUSE_RESTARTING);
    assert_int_equal(td_client_drawings(the.client).count, 3);
    assert_false(TD_CLIENT_SEND(the.client, Shout));
    td_destroy(the.world, status(the.client)->character);

    RUN_UNTIL((follow_changes(kept), status(the.client)->is_new_world));
    assert_int_equal(td_client_drawings(the.client).count, 1);
    run_for(1);
    assert_int_equal(status(the.client)->state, TD_CLIENT_PLAYING);
    assert_int_equal(TD_GET(the.world, td_seat(the.world, 1), Tools).slot, 2);
    assert_int_equal(the.opens, 1);
}

TEST(each_allocation_may_fail_and_the_program_hears_of_it_and_nothing_leaks) {
    static budget counts;
    bool has_failed = true;
    for (long fail_at = 1; has_failed; fail_at++) {
        td_client_destroy(the.client);
        counts = (budget){.fail_at = fail_at};
        td_error error = {0};
        the.client = td_client_create(
            TD_CLIENT_DEF(.game = the.game, .carrier = LINE, .allocator = budget_allocator(&counts)), &error);
        for (int frame = 0; the.client && frame < 30; frame++) {
            TD_CLIENT_TAP(the.client, Tools, .ring = true);
            TD_CLIENT_SEND(the.client, Shout);
            run_room(STEP);
            td_client_update(the.client, STEP, &error);
        }
        has_failed = counts.allocations >= fail_at;
        assert_true(has_failed || (plays(the.client) && pawn_of(the.client).rings > 0));
        assert_true(error.status == TD_OK || error.status == TD_OUT_OF_MEMORY);
        if (!error.status && !plays(the.client)) {
            assert_int_equal(status(the.client)->cause, TD_CAUSE_FAULT);
        }
        td_client_destroy(the.client);
        the.client = NULL;
        tdi_host_clear(the.host, TDI_END_CLOSING, "");
        assert_int_equal(counts.live, 0);
    }
}

#define IN_A_ROOM(test) cmocka_unit_test_setup_teardown(test, open_room, close_room)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_ROOM(before_it_plays_it_has_nothing_to_show),
        IN_A_ROOM(it_lists_what_scenes_and_views_draw_as_records_at_their_entities_poses),
        IN_A_ROOM(a_change_and_an_effect_are_each_reported_in_one_update),
        IN_A_ROOM(an_entity_without_a_view_moves_evenly_on_a_screen_that_is_faster_than_the_steps),
        IN_A_ROOM(it_lists_the_rooms_models_and_images_but_not_the_pages_script),
        IN_A_ROOM(a_tap_counts_for_one_step_however_short_or_long_the_frames_are),
        IN_A_ROOM(fields_are_held_each_by_itself_until_they_are_released),
        IN_A_ROOM(events_go_both_ways_once_through_a_lost_connection_and_a_frozen_program),
        IN_A_ROOM(events_go_both_ways_once_on_a_carrier_that_loses_repeats_and_reorders_messages),
        IN_A_ROOM(a_mistake_in_a_call_is_reported_once_and_play_goes_on),
        IN_A_ROOM(a_stall_of_any_length_runs_few_steps_and_does_not_blame_the_connection),
        IN_A_ROOM(after_ten_silent_seconds_it_reconnects_to_the_same_seat_and_world),
        IN_A_ROOM(it_waits_twice_as_long_after_each_failure_and_in_the_end_stops_until_it_is_asked),
        IN_A_ROOM(a_room_that_restarts_its_clients_brings_a_new_world_in_which_the_keys_are_still_held),
        IN_A_ROOM(each_allocation_may_fail_and_the_program_hears_of_it_and_nothing_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
