// Rooms with their saves in a real file, and what can go wrong with that.
#include "house.h"

#include <errno.h>
#include <stdatomic.h>

#define FIXTURES TEST_SOURCE_DIR "/tests/saves/fixtures/"
#define assert_logged(text) assert_contains(tdi_written_text(&the.log), text)

static void play_a_visit(void) {
    open_house();
    assert_null(refusal_of(join(0, "main", "guest:ada")));
    assert_ok(close_house(&error));
}

TEST(a_guest_is_known_by_a_secret_that_is_not_stored_and_stopping_saves) {
    play_a_visit();
    open_house();
    the.venue.settings.saveSeconds = 3600;
    assert_int_equal(purse_of(join(0, "side", "guest:ada")).visits, 2);
    assert_int_equal(purse_of(join(1, "side", "guest:bo")).visits, 1);
    assert_int_equal(purse_of(join(2, "side", "guest:ada")).visits, 1); // A second tab.
    assert_ok(close_house(&error));
    assert_int_equal(stored_totals().visits, 4);
    assert_int_equal(stored_totals().coins_made, 0);
    tdi_writer file = {.allocator = &tdi_heap};
    assert_ok(tdi_read_file(the.file.text, TDI_MIB, &file, &error));
    assert_null(memmem(file.data, file.size, "guest:ada", strlen("guest:ada")));
    tdi_writer_free(&file);
}

TEST(a_new_tab_takes_a_dropped_guest_s_seat_and_another_room_takes_the_guest) {
    open_house();
    go(join(0, "main", "guest:ada"), false);
    visitor *back = join(0, "main", "guest:ada");
    assert_int_equal(tdi_peer_player(tdi_guest_peer(back->guest)), 1);
    assert_int_equal(purse_of(join(1, "side", "guest:ada")).visits, 2);
    assert_int_equal(tdi_peer_ending(tdi_guest_peer(back->guest)), TDI_END_REPLACED);

    tdi_room *side = the.visitors[1].room;
    go(&the.visitors[1], false);
    RUN_UNTIL(!tdi_room_is_awake(side));
    assert_int_equal(purse_of(join(1, "main", "guest:ada")).visits, 3);
    assert_true(td_is_none(td_seat(tdi_room_world(side), 1)));

    go(&the.visitors[1], true);
    RUN_UNTIL(tdi_clerk_vault(the.venue.clerk)->slots.count == 2); // Only the rooms' are still in memory.
    assert_int_equal(purse_of(join(1, "main", "guest:ada")).visits, 4);
    assert_ok(close_house(&error));
}

// ---- Trouble while it runs

static atomic_bool is_disk_full;

static ssize_t write_unless_full(int descriptor, const void *bytes, size_t size, off64_t offset) {
    errno = ENOSPC;
    return is_disk_full ? -1 : pwrite64(descriptor, bytes, size, offset);
}

// The room plays on through the trouble, and a player who leaves and returns has lost nothing.
static void play_through_failure(const char *why) {
    totals before = stored_totals();
    td_world *world = tdi_room_world(the.visitors[0].room);
    int64_t step = td_world_step_number(world);
    RUN_UNTIL(the.venue.counters.save_failures > 0);
    assert_logged("\"level\":\"error\",\"event\":\"savesFailed\"");
    assert_logged(why);
    // A write that was under way may have failed before the next step.
    RUN_UNTIL(td_world_step_number(world) > step && tdi_rooms_gauges(&the.rooms).saves_unstored == 2);
    go(&the.visitors[0], true);
    assert_int_equal(purse_of(join(0, "main", "guest:ada")).visits, 3);
    totals after = stored_totals();
    assert_true(after.visits == before.visits && after.coins_made == 0);
}

static void start_second_visit(void) {
    play_a_visit();
    open_house();
    join(0, "main", "guest:ada");
    RUN_UNTIL(stored_totals().visits == 2);
}

TEST(a_full_disk_is_reported_and_all_is_stored_once_there_is_room) {
    start_second_visit();
    is_disk_full = true;
    play_through_failure("disk is full");
    is_disk_full = false;
    RUN_UNTIL(strstr(tdi_written_text(&the.log), "savesRecovered") && stored_totals().visits == 3);

    go(&the.visitors[0], true);
    is_disk_full = true;
    join(0, "main", "guest:ada");
    td_error error;
    assert_false(close_house(&error));
    is_disk_full = false;
    assert_contains(error.message, "disk is full; the latest changes to 2 of them are lost");
    assert_true(stored_totals().visits == 3 && stored_totals().coins_made == 0);
}

TEST(a_lock_holds_up_no_step_and_all_is_stored_once_it_ends) {
    start_second_visit();
    sqlite3 *other;
    sqlite3_open(the.file.text, &other);
    sqlite3_busy_timeout(other, 60000);
    assert_int_equal(sqlite3_exec(other, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    td_world *world = tdi_room_world(the.visitors[0].room);
    int64_t step = td_world_step_number(world);
    RUN_UNTIL(the.venue.counters.save_failures > 0);
    assert_true(td_world_step_number(world) > step);
    play_through_failure("database is locked; another program is writing to it");
    sqlite3_close(other);
    assert_ok(close_house(&error));
    assert_int_equal(stored_totals().visits, 3);
}

TEST(a_damaged_row_turns_away_only_whom_it_concerns_and_is_left_alone) {
    play_a_visit();
    run_sql("UPDATE saves SET save = x'0100000000000000000000000000' WHERE key LIKE 'guest:%';"
            "INSERT INTO saves VALUES ('room:side', x'01', 0);"
            "CREATE TRIGGER guard BEFORE UPDATE ON saves WHEN length(old.save) < 15 BEGIN SELECT raise(FAIL, "
            "'no'); END");
    open_house();
    assert_string_equal(refusal_of(join(0, "main", "guest:ada")), "your save was not opened: it is damaged");
    assert_string_equal(refusal_of(join(1, "side", "guest:bo")),
                        "the room's save was not opened: it is damaged");
    assert_null(refusal_of(join(2, "main", "guest:bo")));
    assert_int_equal(td_world_step_number(tdi_room_world(the.visitors[1].room)), 0);
    assert_logged("\"event\":\"saveRefused\",\"room\":\"side\",\"key\":\"room:side\"");
    assert_ok(close_house(&error));
}

TEST(each_damaged_save_is_logged_by_its_key) {
    open_house();
    join(0, "main", "guest:ada");
    join(1, "main", "guest:bo");
    RUN_UNTIL(stored_totals().visits == 2);
    assert_ok(close_house(&error));
    run_sql("UPDATE saves SET save = x'01' WHERE key LIKE 'guest:%'");
    open_house();
    join(2, "main", NULL);
    assert_non_null(refusal_of(join(0, "main", "guest:ada")));
    assert_non_null(refusal_of(join(1, "main", "guest:bo")));
    assert_int_equal(the.venue.counters.save_failures, 2);
    assert_ok(close_house(&error));
}

TEST(a_save_that_cannot_be_fetched_is_not_taken_for_an_empty_one) {
    play_a_visit();
    open_house();
    join(0, "main", NULL);
    run_sql("PRAGMA busy_timeout = 60000; ALTER TABLE saves RENAME TO hidden");
    assert_contains(refusal_of(join(1, "main", "guest:ada")), "the server cannot read its saves");
    run_sql("PRAGMA busy_timeout = 60000; ALTER TABLE hidden RENAME TO saves");
    RUN_UNTIL(tdi_clerk_vault(the.venue.clerk)->slots.count == 1);
    assert_int_equal(purse_of(join(2, "main", "guest:ada")).visits, 2);
    assert_ok(close_house(&error));
}

// ---- Trouble at the start

static tdi_writer read_whole(const char *path) {
    tdi_writer bytes = {.allocator = &tdi_heap};
    assert_ok(tdi_read_file(path, TDI_MIB, &bytes, &error));
    return bytes;
}

static void assert_not_opened(const char *why) {
    tdi_writer before = read_whole(the.file.text);
    td_error error;
    assert_null(tdi_sqlite_open(the.file.text, &error));
    assert_contains(error.message, why);
    assert_contains(error.message, the.file.text);
    tdi_writer after = read_whole(the.file.text);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.data, before.data, before.size);
    tdi_writer_free(&before);
    tdi_writer_free(&after);
}

TEST(a_file_that_is_taken_locked_newer_foreign_or_damaged_is_refused_and_left_alone) {
    play_a_visit();
    tdi_writer good = read_whole(the.file.text);
    tdi_storage *first = tdi_sqlite_open(the.file.text, NULL);
    assert_not_opened("another server is using");
    first->close(first);

    sqlite3 *other;
    sqlite3_open(the.file.text, &other);
    assert_int_equal(sqlite3_exec(other, "BEGIN EXCLUSIVE", NULL, NULL, NULL), SQLITE_OK);
    assert_not_opened("database is locked");
    sqlite3_close(other);

    run_sql("PRAGMA user_version = 2");
    assert_not_opened("a newer build");
    run_sql("PRAGMA application_id = 0");
    assert_not_opened("another program's database");

    assert_ok(tdi_replace_file(the.file.text, (td_bytes){good.data, good.size - 5000}, &error));
    assert_not_opened("from a backup");
    memset(good.data + 4096, 0xff, 16);
    assert_ok(tdi_replace_file(the.file.text, tdi_written(&good), &error));
    assert_not_opened("from a backup");
    memset(good.data, 'x', 16);
    assert_ok(tdi_replace_file(the.file.text, tdi_written(&good), &error));
    assert_not_opened("not a database");
    tdi_writer_free(&good);

    td_error error;
    assert_null(tdi_sqlite_open(tdi_path_of("%s/no/such.db", the.folder.text).text, &error));
    assert_contains(error.message, "No such file or directory");
}

// ---- Format 1. These two files are never made again.

TEST(saves_of_format_1_open) {
    tdi_writer fixture = read_whole(FIXTURES "format-1.db");
    assert_ok(tdi_replace_file(the.file.text, tdi_written(&fixture), &error));
    tdi_writer_free(&fixture);
    assert_int_equal(stored_totals().coins_made, 0);
    open_house();
    assert_int_equal(purse_of(join(0, "main", "guest:ada")).visits, 3);
    assert_ok(close_house(&error));
    assert_int_equal(stored_totals().coins_made, 0);
}

TEST(a_replay_of_format_1_plays_with_the_saves_that_it_loaded) {
    tdi_writer fixture = read_whole(FIXTURES "format-1.replay");
    td_replay *replay;
    assert_ok(replay = td_replay_open(the.game, tdi_written(&fixture), &error));
    uint32_t visits = 0;
    td_replay_status status;
    td_world *world = td_replay_world(replay);
    while ((status = td_replay_step(replay, NULL)) == TD_REPLAY_PLAYED) {
        visits |= TD_GET(world, td_seat(world, 1), Purse).visits;
    }
    assert_int_equal(status, TD_REPLAY_ENDED);
    assert_int_equal(visits, 2);
    assert_true(TD_GET(world, TD_ROOT, Bank).steps > td_world_step_number(world));
    td_replay_close(replay);
    tdi_writer_free(&fixture);
}

int main(void) {
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    system->xSetSystemCall(system, "pwrite64", (sqlite3_syscall_ptr)write_unless_full);
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_guest_is_known_by_a_secret_that_is_not_stored_and_stopping_saves),
        IN_A_FOLDER(a_new_tab_takes_a_dropped_guest_s_seat_and_another_room_takes_the_guest),
        IN_A_FOLDER(a_full_disk_is_reported_and_all_is_stored_once_there_is_room),
        IN_A_FOLDER(a_lock_holds_up_no_step_and_all_is_stored_once_it_ends),
        IN_A_FOLDER(a_damaged_row_turns_away_only_whom_it_concerns_and_is_left_alone),
        IN_A_FOLDER(each_damaged_save_is_logged_by_its_key),
        IN_A_FOLDER(a_save_that_cannot_be_fetched_is_not_taken_for_an_empty_one),
        IN_A_FOLDER(a_file_that_is_taken_locked_newer_foreign_or_damaged_is_refused_and_left_alone),
        IN_A_FOLDER(saves_of_format_1_open),
        IN_A_FOLDER(a_replay_of_format_1_plays_with_the_saves_that_it_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
