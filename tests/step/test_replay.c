#include "busy.h"

enum { STEPS = 700 };
static uint64_t hashes[STEPS + 1];

static td_game *record(tape *t, int steps) {
    play p = play_start(busy, TD_WORLD_DEF(.scene = "field", .seed = 9, .recording = tape_sink(t)));
    hashes[0] = td_world_hash(p.world);
    play_script(p.world, steps, hashes);
    td_world_destroy(p.world);
    return p.game;
}

static td_replay_status play_out(td_replay *replay, td_error *error) {
    td_replay_status status;
    while ((status = td_replay_step(replay, error)) == TD_REPLAY_PLAYED) {
    }
    return status;
}

static void assert_at(td_replay *replay, int64_t step) {
    assert_int_equal(td_world_step_number(td_replay_world(replay)), step);
    assert_int_equal(td_world_hash(td_replay_world(replay)), hashes[step]);
}

TEST(a_restored_world_goes_on_as_the_run_that_never_stopped) {
    static uint64_t again[STEPS + 1];
    play p = play_start(busy, TD_WORLD_DEF(.scene = "field"));
    td_snapshot *snapshot = td_snapshot_create(p.world, NULL);
    for (int step = 0; step < 300; step += 37) {
        play_script(p.world, step + 90, hashes);
        assert_true(td_snapshot_restore(snapshot, NULL));
        play_script(p.world, step + 37, again);
        assert_memory_equal(&hashes[step + 1], &again[step + 1], 37 * sizeof(uint64_t));
        assert_true(td_snapshot_save(snapshot, NULL));
    }
    Tally sums = TD_GET(p.world, TD_ROOT, Tally);
    assert_true(sums.gone > 10 && sums.heard > 100);
    play_stop(p);
}

TEST(a_recording_plays_to_the_same_hashes_and_any_step_can_be_sought) {
    tape t = {0};
    td_game *game = record(&t, STEPS);
    td_replay *replay = td_replay_open(game, tape_bytes(&t), NULL);
    assert_false(td_replay_about(replay)->is_cut_off || td_replay_about(replay)->is_other_build);
    assert_int_equal(play_out(replay, NULL), TD_REPLAY_ENDED);
    assert_at(replay, STEPS);
    const int64_t targets[] = {0, 650, 299, 300, 301, 1, STEPS};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        assert_int_equal(td_replay_seek(replay, targets[i], NULL), TD_REPLAY_PLAYED);
        assert_at(replay, targets[i]);
    }
    assert_int_equal(td_replay_seek(replay, STEPS + 1, NULL), TD_REPLAY_ENDED);
    td_replay_close(replay);
    td_game_destroy(game);
    tape_free(&t);
}

TEST(a_recording_cut_anywhere_plays_up_to_the_cut) {
    tape t = {0};
    td_game *game = record(&t, 12);
    int64_t longest = -1;
    for (size_t size = 0; size < t.size; size++) {
        td_replay *replay = td_replay_open(game, (td_bytes){t.data, size}, NULL);
        assert_true(replay || longest < 0);
        if (replay) {
            assert_true(td_replay_about(replay)->is_cut_off);
            assert_in_range(td_replay_about(replay)->last_step - longest, 0, 1);
            longest = td_replay_about(replay)->last_step;
            assert_int_equal(play_out(replay, NULL), TD_REPLAY_ENDED);
            assert_at(replay, longest);
        }
        td_replay_close(replay);
    }
    assert_int_equal(longest, 12);

    memset(t.data + t.size - 40, 0, 40);
    td_replay *replay = td_replay_open(game, tape_bytes(&t), NULL);
    assert_true(td_replay_about(replay)->is_cut_off);
    td_replay_close(replay);
    td_game_destroy(game);
    tape_free(&t);
}

TEST(a_damaged_byte_anywhere_is_reported_and_never_played) {
    tape t = {0};
    td_game *game = record(&t, 12);
    for (size_t i = 0; i < t.size; i++) {
        t.data[i] ^= 0x10;
        td_error error;
        td_replay *replay = td_replay_open(game, tape_bytes(&t), &error);
        assert_true(!replay || play_out(replay, &error) == TD_REPLAY_FAILED);
        assert_int_equal(error.status, TD_BAD_DATA);
        td_replay_close(replay);
        t.data[i] ^= 0x10;
    }
    td_game_destroy(game);
    tape_free(&t);
}

TEST(another_build_opens_a_recording_and_says_where_the_hashes_part) {
    tape t = {0};
    td_game_destroy(record(&t, 20));
    td_game_def def = *TD_GAME_DEF(busy);
    def.build_id = "later";
    td_game *later = td_game_create(&def, NULL);
    td_replay *replay = td_replay_open(later, tape_bytes(&t), NULL);
    assert_int_equal(td_replay_seek(replay, 10, NULL), TD_REPLAY_PLAYED);
    outside_wind = 1;
    td_error error;
    td_replay_status status = play_out(replay, &error);
    outside_wind = 0;
    assert_int_equal(status, TD_REPLAY_PARTED);
    assert_contains(error.message, "the hashes part on step 11");
    assert_contains(error.message, "Another build made the recording");
    td_replay_close(replay);
    td_game_destroy(later);
    tape_free(&t);
}

TEST(a_reload_goes_on_unchanged_and_starts_a_recording_of_its_own) {
    static uint64_t again[STEPS + 1];
    tape t = {0};
    play p = play_start(busy, TD_WORLD_DEF(.scene = "field"));
    play_script(p.world, 60, hashes);
    td_world *reloaded =
        td_world_migrate(p.world, TD_WORLD_DEF(.game = p.game, .recording = tape_sink(&t)), NULL);
    play_script(p.world, 160, hashes);
    play_script(reloaded, 160, again);
    assert_memory_equal(&hashes[61], &again[61], 100 * sizeof(uint64_t));
    td_world_destroy(reloaded);

    td_replay *replay = td_replay_open(p.game, tape_bytes(&t), NULL);
    assert_int_equal(td_replay_about(replay)->first_step, 60);
    assert_int_equal(play_out(replay, NULL), TD_REPLAY_ENDED);
    assert_at(replay, 160);
    td_replay_close(replay);
    play_stop(p);
    tape_free(&t);
}

TEST(a_world_that_is_rewound_records_the_run_that_went_on) {
    tape t = {0};
    play p = play_start(busy, TD_WORLD_DEF(.scene = "field", .recording = tape_sink(&t)));
    play_script(p.world, 10, hashes);
    td_snapshot *snapshot = td_snapshot_create(p.world, NULL);
    play_script(p.world, 40, hashes);
    td_snapshot_restore(snapshot, NULL);
    td_submit_leave(p.world, 1);
    play_script(p.world, 20, hashes);
    td_replay *replay = td_replay_open(p.game, tape_bytes(&t), NULL);
    assert_int_equal(play_out(replay, NULL), TD_REPLAY_ENDED);
    assert_at(replay, 20);
    td_replay_close(replay);
    play_stop(p);
    tape_free(&t);
}

static bool write_until_full(void *context, td_bytes bytes) {
    (void)bytes;
    return --*(int *)context >= 0;
}

TEST(a_recording_that_cannot_be_written_is_reported_and_play_goes_on) {
    int room = 2;
    play p = play_start(busy, TD_WORLD_DEF(.scene = "field", .recording = {write_until_full, &room}));
    run_steps(p.world, 1);
    assert_contains(step_error(p.world), "could not be written");
    run_steps(p.world, 1);
    play_stop(p);
}

static void complain(const td_step *step) {
    td_error error;
    assert_null(td_snapshot_create(step->world, &error));
    assert_contains(error.message, "only between steps");
    td_world_fail(step->world, TD_BAD_DATA, "the level's data is wrong");
}

TD_PLUGIN(complaints_plugin, b, .name = "complaints") {
    TD_SYSTEM(b, TD_RULES, complain);
}

static void complaining(td_builder *b) {
    TD_USE_PLUGIN(b, complaints_plugin);
}

TEST(a_step_whose_system_failed_plays_again_as_it_was_recorded) {
    tape t = {0};
    play p = play_start(complaining, TD_WORLD_DEF(.recording = tape_sink(&t)));
    assert_contains(step_error(p.world), "the level's data is wrong");
    td_replay *replay = td_replay_open(p.game, tape_bytes(&t), NULL);
    assert_int_equal(td_replay_step(replay, NULL), TD_REPLAY_PLAYED);
    td_replay_close(replay);
    play_stop(p);
    tape_free(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_world_goes_on_as_the_run_that_never_stopped),
        cmocka_unit_test(a_recording_plays_to_the_same_hashes_and_any_step_can_be_sought),
        cmocka_unit_test(a_recording_cut_anywhere_plays_up_to_the_cut),
        cmocka_unit_test(a_damaged_byte_anywhere_is_reported_and_never_played),
        cmocka_unit_test(another_build_opens_a_recording_and_says_where_the_hashes_part),
        cmocka_unit_test(a_reload_goes_on_unchanged_and_starts_a_recording_of_its_own),
        cmocka_unit_test(a_world_that_is_rewound_records_the_run_that_went_on),
        cmocka_unit_test(a_recording_that_cannot_be_written_is_reported_and_play_goes_on),
        cmocka_unit_test(a_step_whose_system_failed_plays_again_as_it_was_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
