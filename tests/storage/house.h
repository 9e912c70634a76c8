// A venue that keeps the ledger game's saves in a file of its own, with clients wired straight to its rooms.
#pragma once

#include "support/ledger_game.h"

#include "files/disk.h"
#include "net/client.h"
#include "room/rooms.h"
#include "saves/save.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct visitor {
    tdi_room *room; // NULL once it has gone.
    tdi_guest *guest;
    tdi_client *client;
    tdi_line down;
} visitor;

static struct {
    tdi_path folder, file;
    td_game *game;
    uv_loop_t loop;
    tdi_venue venue;
    tdi_rooms rooms;
    tdi_writer log;
    visitor visitors[4];
} the;

static inline int make_folder(void **state) {
    (void)state;
    the.folder = tdi_path_of("/tmp/tandem saves XXXXXX");
    the.file = tdi_path_of("%s/saves.db", mkdtemp(the.folder.text));
    the.game = td_game_create(TD_GAME_DEF(list_ledger), NULL);
    the.log.allocator = &tdi_heap;
    return 0;
}

static inline int remove_folder(void **state) {
    (void)state;
    static const char *const endings[] = {"", "-lock", "-wal", "-shm", "-journal"};
    for (size_t i = 0; i < TDI_COUNT(endings); i++) {
        unlink(tdi_path_of("%s%s", the.file.text, endings[i]).text);
    }
    td_game_destroy(the.game);
    tdi_writer_free(&the.log);
    return rmdir(the.folder.text);
}

#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

static inline bool keep_line(void *log, td_bytes line) {
    tdi_put(log, line.data, line.size);
    return true;
}

// Its rooms save on every step.
static inline void open_house(void) {
    uv_loop_init(&the.loop);
    the.venue = (tdi_venue){
        .loop = &the.loop, .settings = TD_DEFAULTS(tdi_room_settings), .log.sink = {keep_line, &the.log}};
    the.venue.settings.saveSeconds = 0;
    the.rooms = (tdi_rooms){.venue = &the.venue};
    assert_ok(
        tdi_venue_open_saves(&the.venue, tdi_sqlite_open(the.file.text, &error), &error) &&
        tdi_rooms_set_game(&the.rooms, TD_WORLD_DEF(.game = the.game, .seed = (uint64_t)getpid()), &error));
}

static inline void go(visitor *v, bool is_for_good) {
    if (v->room) {
        tdi_guest_leave(v->guest, is_for_good);
        tdi_client_destroy(v->client);
        tdi_line_free(&v->down);
    }
    v->room = NULL;
}

// As a signal stops a server.
static inline bool close_house(td_error *error) {
    tdi_rooms_drain(&the.rooms);
    for (size_t i = 0; i < TDI_COUNT(the.visitors); i++) {
        go(&the.visitors[i], false);
    }
    tdi_rooms_free(&the.rooms);
    bool is_stored = tdi_venue_close_saves(&the.venue, error);
    uv_run(&the.loop, UV_RUN_NOWAIT);
    assert_int_equal(uv_loop_close(&the.loop), 0);
    return is_stored;
}

static inline bool send_up(void *context, td_bytes message) {
    tdi_guest_receive(((visitor *)context)->guest, message);
    return true;
}

// It says hello once, and is then only sent to. `token` must outlive it.
static inline visitor *come(int index, const char *room, const char *token) {
    visitor *v = &the.visitors[index];
    *v = (visitor){.down.allocator = &tdi_heap};
    v->room = tdi_rooms_admit(&the.rooms, room, &(tdi_hello){.token = ""}, TDI_LOCAL_ADDRESS,
                              &(tdi_ending){0}, NULL);
    v->guest = tdi_room_enter(v->room, tdi_line_sink(&v->down));
    v->client =
        tdi_client_create(&(tdi_client_def){.game = the.game, .send = {send_up, v}, .token = token}, NULL);
    tdi_client_step(v->client, NULL, NULL);
    return v;
}

static inline const char *refusal_of(const visitor *v) {
    return tdi_peer_refusal(tdi_guest_peer(v->guest));
}

static inline td_entity seat_of(const visitor *v) {
    return td_seat(tdi_room_world(v->room), tdi_peer_player(tdi_guest_peer(v->guest)));
}

static inline Purse purse_of(const visitor *v) {
    return TD_GET(tdi_room_world(v->room), seat_of(v), Purse);
}

#define RUN_UNTIL(condition)                                                        \
    for (uint64_t deadline = uv_hrtime() + UINT64_C(120000000000); !(condition);) { \
        assert_true(uv_hrtime() < deadline);                                        \
        uv_run(&the.loop, UV_RUN_ONCE);                                             \
    }

static inline visitor *join(int index, const char *room, const char *token) {
    visitor *v = come(index, room, token);
    RUN_UNTIL(refusal_of(v) || !td_is_none(seat_of(v)));
    return v;
}

static inline void run_sql(const char *sql) {
    sqlite3 *db;
    assert_int_equal(sqlite3_open(the.file.text, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

typedef struct totals {
    int64_t coins_made;
    uint32_t steps, visits;
} totals;

// Over every row of the file, each of which must be readable.
static inline totals stored_totals(void) {
    sqlite3 *db;
    sqlite3_stmt *rows;
    sqlite3_open(the.file.text, &db);
    sqlite3_busy_timeout(db, 60000);
    assert_int_equal(sqlite3_prepare_v2(db, "SELECT save FROM saves", -1, &rows, NULL), SQLITE_OK);
    tdi_grove grove = tdi_grove_of(&tdi_heap);
    tdi_props_list traits = {0};
    totals sums = {0};
    for (; sqlite3_step(rows) == SQLITE_ROW; traits.count = 0) {
        td_bytes save = {sqlite3_column_blob(rows, 0), (size_t)sqlite3_column_bytes(rows, 0)};
        assert_ok(tdi_save_read(&grove, the.game, save, &traits, &error));
        assert_int_equal(traits.count, 1);
        const Bank *bank = traits.items[0].record;
        const Purse *purse = traits.items[0].record;
        if (strcmp(traits.items[0].trait->name, "bank") == 0) {
            sums.coins_made += (int64_t)bank->coins - COINS_IN_ALL;
            sums.steps += bank->steps;
        } else {
            sums.coins_made += purse->coins;
            sums.visits += purse->visits;
        }
    }
    assert_int_equal(sqlite3_finalize(rows), SQLITE_OK);
    sqlite3_close(db);
    TDI_FREE_ARRAY(&tdi_heap, &traits);
    tdi_grove_free(&grove);
    return sums;
}
