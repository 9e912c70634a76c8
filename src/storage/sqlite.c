// Saves in one SQLite file. docs/saves.md describes it.
#include "storage/storage.h"

#include "base/error.h"
#include "files/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define APPLICATION_ID 1413763926 // "TDSV"
#define LAYOUT 1
#define MS_TO_WAIT_FOR_A_LOCK 500
#define QUOTE_(text) #text
#define QUOTE(text) QUOTE_(text)

typedef struct database {
    tdi_storage storage;
    tdi_path path;
    int lock; // SQLite's own locks last for a transaction, and a server needs the saves for as long as it
              // runs.
    sqlite3 *db;
    sqlite3_stmt *select, *replace, *erase;
} database;

static bool fail(const database *d, const char *verb, td_error *error) {
    int code = sqlite3_errcode(d->db), cause = 0;
    td_fail(error, TD_IO_FAILED, "cannot %s the saves in %.250s: %s", verb, d->path.text,
            sqlite3_errmsg(d->db));
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && (cause = sqlite3_system_errno(d->db))) {
        tdi_error_append(error, " (%s)", strerror(cause));
    } else if (code == SQLITE_BUSY) {
        tdi_error_append(error, "; another program is writing to it");
    } else if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        tdi_error_append(error, "; restore it from a backup");
    }
    return false;
}

static bool run(const database *d, const char *sql) {
    return sqlite3_exec(d->db, sql, NULL, NULL, NULL) == SQLITE_OK;
}

static bool prepare(const database *d, const char *sql, sqlite3_stmt **statement) {
    return sqlite3_prepare_v2(d->db, sql, -1, statement, NULL) == SQLITE_OK;
}

static tdi_fetched fetch(tdi_storage *storage, const char *key, bool asks, tdi_writer *save,
                         td_error *error) {
    (void)asks;
    const database *d = (const database *)storage;
    sqlite3_bind_text(d->select, 1, key, -1, SQLITE_STATIC);
    int status = sqlite3_step(d->select);
    bool ok = status == SQLITE_ROW || status == SQLITE_DONE || fail(d, "read", error);
    if (status == SQLITE_ROW) {
        const void *bytes = sqlite3_column_blob(d->select, 0);
        tdi_put(save, bytes, (size_t)sqlite3_column_bytes(d->select, 0));
        ok = (!save->failed && sqlite3_errcode(d->db) != SQLITE_NOMEM) || tdi_out_of_memory(error);
    }
    sqlite3_reset(d->select);
    return ok ? TDI_FETCHED : TDI_NOT_FETCHED;
}

static bool write_row(const database *d, tdi_stored_save row, td_error *error) {
    sqlite3_stmt *statement = row.save.size ? d->replace : d->erase;
    bool ok = (sqlite3_bind_text(statement, 1, row.key, -1, SQLITE_STATIC) == SQLITE_OK &&
               (!row.save.size || sqlite3_bind_blob64(statement, 2, row.save.data, row.save.size,
                                                      SQLITE_STATIC) == SQLITE_OK) &&
               sqlite3_step(statement) == SQLITE_DONE) ||
              fail(d, "write", error);
    sqlite3_reset(statement);
    return ok;
}

static bool store(tdi_storage *storage, const tdi_stored_save *saves, uint32_t count, td_error *error) {
    const database *d = (const database *)storage;
    bool ok = run(d, "BEGIN IMMEDIATE") || fail(d, "write", error);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = write_row(d, saves[i], error);
    }
    if (ok && (run(d, "COMMIT") || fail(d, "write", error))) {
        return true;
    }
    run(d, "ROLLBACK");
    return false;
}

static void close_database(tdi_storage *storage) {
    database *d = (database *)storage;
    sqlite3_finalize(d->select);
    sqlite3_finalize(d->replace);
    sqlite3_finalize(d->erase);
    sqlite3_close(d->db);
    if (d->lock >= 0) {
        close(d->lock);
    }
    free(d);
}

// ---- Opening

// The lock goes by SQLite's name for the file, in which links are resolved. It ends with the process.
static bool take_lock(database *d, td_error *error) {
    const char *file = sqlite3_db_filename(d->db, "main");
    if (!*file) {
        return true;
    }
    tdi_path path = tdi_path_of("%s-lock", file);
    d->lock = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (d->lock >= 0 && flock(d->lock, LOCK_EX | LOCK_NB) == 0) {
        return true;
    }
    return errno == EWOULDBLOCK
               ? td_fail(error, TD_IO_FAILED,
                         "another server is using the saves in %.300s; stop it, or give this "
                         "one another file with --saves",
                         d->path.text)
               : tdi_fail_io(error, "lock", path.text);
}

// It only reads, so that a file which is refused stays as it was.
static bool inspect(const database *d, bool *is_new, td_error *error) {
    sqlite3_stmt *facts = NULL;
    bool ok = (prepare(d,
                       "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema), "
                       "(SELECT quick_check = 'ok' FROM pragma_quick_check(1)) "
                       "FROM pragma_application_id, pragma_user_version",
                       &facts) &&
               sqlite3_step(facts) == SQLITE_ROW) ||
              fail(d, "open", error);
    int id = sqlite3_column_int(facts, 0), layout = sqlite3_column_int(facts, 1);
    *is_new = id == 0 && sqlite3_column_int(facts, 2) == 0;
    bool is_sound = sqlite3_column_int(facts, 3);
    sqlite3_finalize(facts);
    if (!ok || *is_new) {
        return ok;
    }
    if (id != APPLICATION_ID) {
        return td_fail(error, TD_BAD_DATA,
                       "%.300s is another program's database; name another file with --saves", d->path.text);
    }
    if (layout > LAYOUT) {
        return td_fail(error, TD_BAD_DATA,
                       "a newer build wrote the saves in %.300s, in layout %d, and this one reads up to %d",
                       d->path.text, layout, LAYOUT);
    }
    return is_sound || td_fail(error, TD_BAD_DATA,
                               "the saves in %.300s are damaged; restore them from a backup", d->path.text);
}

static bool make_ready(database *d, bool is_new) {
    static const char tables[] =
        "CREATE TABLE saves (key TEXT PRIMARY KEY NOT NULL, save BLOB NOT NULL, saved_at INTEGER NOT NULL);"
        "PRAGMA application_id = " QUOTE(APPLICATION_ID) "; PRAGMA user_version = " QUOTE(LAYOUT);
    return run(d, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; BEGIN IMMEDIATE") &&
           (!is_new || run(d, tables)) && run(d, "COMMIT") &&
           prepare(d, "SELECT save FROM saves WHERE key = ?1", &d->select) &&
           prepare(d,
                   "INSERT INTO saves VALUES (?1, ?2, strftime('%s')) "
                   "ON CONFLICT (key) DO UPDATE SET save = ?2, saved_at = excluded.saved_at",
                   &d->replace) &&
           prepare(d, "DELETE FROM saves WHERE key = ?1", &d->erase);
}

tdi_storage *tdi_sqlite_open(const char *path, td_error *error) {
    if (!*path) {
        td_fail(error, TD_BAD_DATA, "--saves needs a file's name, or " TDI_SAVES_IN_MEMORY);
        return NULL;
    }
    database *d = malloc(sizeof *d);
    if (!d) {
        tdi_out_of_memory(error);
        return NULL;
    }
    *d = (database){{fetch, store, .close = close_database}, tdi_path_of("%s", path), .lock = -1};
    bool is_new = false;
    bool ok = (sqlite3_open(path, &d->db) == SQLITE_OK || fail(d, "open", error)) &&
              sqlite3_busy_timeout(d->db, MS_TO_WAIT_FOR_A_LOCK) == SQLITE_OK && take_lock(d, error) &&
              inspect(d, &is_new, error) && (make_ready(d, is_new) || fail(d, "open", error));
    if (!ok) {
        close_database(&d->storage);
        return NULL;
    }
    return &d->storage;
}
