// Saves in a PostgreSQL database that many servers share, with the leases that say which has each key.
// docs/deploy.md describes it.
//
// Each statement is a transaction of its own, so a server that freezes holds no lock. Only the database's
// clock is read.
#include "storage/storage.h"

#include "base/error.h"
#include "files/disk.h"
#include "storage/libpq.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#define NS_PER_SECOND UINT64_C(1000000000)
#define NS_TO_REST (NS_PER_SECOND / 4) // After a failure, so that one errand waits out one time limit.
#define MOST_CLAIMS 4

// The lock makes servers that start together take turns. Its number is the SQLite file's application id.
static const char MAKE_TABLES[] =
    "DO $$ BEGIN "
    "PERFORM pg_advisory_xact_lock(1413763926);"
    "IF NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema AND tablename = 'tandem_layout') "
    "THEN "
    "  CREATE TABLE tandem_layout AS SELECT 1 AS version;"
    "  CREATE TABLE tandem_saves (key bytea PRIMARY KEY, save bytea NOT NULL,"
    "    saved_at timestamptz NOT NULL DEFAULT now());"
    "  CREATE TABLE tandem_servers (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), url text NOT NULL,"
    "    lease interval NOT NULL, connection bigint NOT NULL DEFAULT 0,"
    "    renewed_at timestamptz NOT NULL DEFAULT now(), steady_since timestamptz NOT NULL DEFAULT now());"
    "  CREATE TABLE tandem_leases (key bytea PRIMARY KEY,"
    "    server uuid NOT NULL REFERENCES tandem_servers ON DELETE CASCADE,"
    "    is_wanted boolean NOT NULL DEFAULT false);"
    "  CREATE INDEX ON tandem_leases (server, is_wanted);"
    "ELSIF (SELECT version FROM tandem_layout) > 1 THEN "
    "  RAISE 'a newer build made the tables, in layout %, and this one reads up to 1',"
    "    (SELECT version FROM tandem_layout);"
    "END IF; END $$";

static const char ENROL[] = "INSERT INTO tandem_servers (url, lease) VALUES ($1, make_interval(secs => $2)) "
                            "RETURNING id::text";

// From here on $1 is this server, and $2 counts its connections. A statement that was given up for lost may
// still reach the database later, and must then do nothing. The lock keeps the lease from ending under it.
#define ME "WITH me AS (SELECT * FROM tandem_servers WHERE id = $1 AND connection = $2 FOR SHARE) "

// How long `other` has been silent while this server was heard. Time in which the database was away counts
// against nobody, so an outage ends no lease.
#define SILENCE "me.renewed_at - greatest(other.renewed_at, me.steady_since)"

// No rows, if the lease has been ended. It also clears away dead servers whose keys nobody came for.
static const char RENEW[] =
    "WITH me AS (UPDATE tandem_servers SET connection = $2, renewed_at = now(),"
    "    steady_since = CASE WHEN now() - renewed_at > (SELECT min(lease) FROM tandem_servers) / 2"
    "      THEN now() ELSE steady_since END"
    "  WHERE id = $1 AND connection <= $2 RETURNING *),"
    "cleared AS (DELETE FROM tandem_servers WHERE id IN (SELECT other.id FROM tandem_servers other, me"
    "  WHERE other.id <> $1 AND " SILENCE " > other.lease + interval '1 hour'"
    "  FOR UPDATE OF other SKIP LOCKED)) "
    "SELECT key FROM me LEFT JOIN tandem_leases ON server = me.id AND is_wanted";

// No rows, if the key is free. A holder whose lease has run out loses all its keys at once: if it could still
// store some of its saves, an item might be in two of them.
static const char LOOK[] =
    "WITH holder AS (SELECT id, url, is_wanted FROM tandem_leases JOIN tandem_servers ON id = server"
    "  WHERE key = $3),"
    "ousted AS (DELETE FROM tandem_servers other USING tandem_servers me, holder"
    "  WHERE me.id = $1 AND me.connection = $2 AND other.id = holder.id AND other.id <> $1"
    "  AND " SILENCE " > other.lease RETURNING 1) "
    "SELECT id = $1, is_wanted, url, (SELECT save FROM tandem_saves WHERE key = $3 AND id = $1) FROM holder "
    "WHERE NOT EXISTS (SELECT FROM ousted)";

enum { LOOK_IS_MINE, LOOK_IS_WANTED, LOOK_URL, LOOK_SAVE };

// It does not read the save: its snapshot may be from before the last holder's last write.
static const char CLAIM[] =
    ME ", claimed AS (INSERT INTO tandem_leases AS held (key, server) SELECT $3, id FROM me"
       "  ON CONFLICT (key) DO UPDATE SET is_wanted = true WHERE $4 AND held.server <> $1) "
       "SELECT FROM me";

static const char STORE[] =
    ME ", given AS (SELECT key, save FROM me, unnest($3::bytea[], $4::bytea[]) AS pair (key, save)),"
       "erased AS (DELETE FROM tandem_saves WHERE key IN (SELECT key FROM given WHERE save = '')),"
       "kept AS (INSERT INTO tandem_saves (key, save) SELECT key, save FROM given WHERE save <> ''"
       "  ON CONFLICT (key) DO UPDATE SET save = excluded.save, saved_at = now()) "
       "SELECT FROM me";

static const char RELEASE[] =
    ME ", released AS (DELETE FROM tandem_leases USING me WHERE server = me.id AND key = ANY ($3::bytea[])) "
       "SELECT FROM me";

static const char RESIGN[] = "DELETE FROM tandem_servers WHERE id = $1 AND connection = $2";

typedef struct database {
    tdi_storage storage;
    tdi_pq pq;
    char id[40];
    uint64_t connections;
    uint64_t renewed_at, failed_at; // By uv_hrtime.
    td_error failure;               // The last.
    char uri[];
} database;

// ---- Statements

// `first` and `second` are $3 and $4, unless they are zeroed.
static bool run(database *d, const char *sql, tdi_pq_value first, tdi_pq_value second) {
    char connection[24];
    (void)snprintf(connection, sizeof connection, "%llu", (unsigned long long)d->connections);
    const tdi_pq_value values[] = {{.text = d->id}, {.text = connection}, first, second};
    int count = 2 + (first.text || first.bytes.data) + (second.text || second.bytes.data);
    bool ok = tdi_pq_run(&d->pq, sql, values, count, &d->failure);
    d->failed_at = ok ? 0 : uv_hrtime();
    return ok;
}

// For a statement that gives no rows once the lease has been ended.
static bool run_as_holder(database *d, const char *sql, tdi_pq_value first, tdi_pq_value second) {
    if (!run(d, sql, first, second)) {
        return false;
    }
    if (tdi_pq_row_count(&d->pq)) {
        return true;
    }
    td_fail(
        &d->failure, TD_IO_FAILED,
        "this server did not reach PostgreSQL for over %u s, and others have taken over its rooms and saves",
        d->storage.lease_seconds);
    d->storage.ousting = d->failure;
    tdi_pq_close(&d->pq);
    return false;
}

static bool renew_now(database *d) {
    if (d->storage.ousting.status != TD_OK || (d->failed_at && uv_hrtime() - d->failed_at < NS_TO_REST)) {
        return false;
    }
    if (!d->pq.connection) {
        d->connections++;
        if (!tdi_pq_connect(&d->pq, d->uri, &d->failure)) {
            d->failed_at = uv_hrtime();
            return false;
        }
    }
    d->renewed_at = uv_hrtime();
    return run_as_holder(d, RENEW, (tdi_pq_value){0}, (tdi_pq_value){0});
}

// Connects if need be, and keeps the lease through a long errand.
static bool reach(database *d) {
    bool is_fresh = uv_hrtime() - d->renewed_at < d->storage.lease_seconds * NS_PER_SECOND / 3;
    return (d->pq.connection && is_fresh) || renew_now(d);
}

static bool report(const database *d, bool ok, td_error *error) {
    return ok || tdi_error_pass(error, &d->failure);
}

static td_bytes bytes_of(const char *key) {
    return (td_bytes){(const uint8_t *)key, strlen(key)};
}

// ---- The storage's functions

static bool renew(tdi_storage *storage, tdi_writer *wanted, td_error *error) {
    database *d = (database *)storage;
    bool ok = renew_now(d);
    for (int row = 0; ok && row < tdi_pq_row_count(&d->pq); row++) {
        tdi_put_string(wanted, (const char *)tdi_pq_cell(&d->pq, row, 0).data); // libpq ends it with a zero.
    }
    return report(d, ok, error);
}

// Whether the last look leaves nothing to claim or to ask for.
static bool is_settled(const tdi_pq *pq, bool asks) {
    return tdi_pq_row_count(pq) &&
           (!asks || tdi_pq_is_true(pq, 0, LOOK_IS_MINE) || tdi_pq_is_true(pq, 0, LOOK_IS_WANTED));
}

static tdi_fetched take_look(const tdi_pq *pq, tdi_writer *save, td_error *error) {
    bool is_mine = tdi_pq_is_true(pq, 0, LOOK_IS_MINE);
    td_bytes answer = tdi_pq_cell(pq, 0, is_mine ? LOOK_SAVE : LOOK_URL);
    tdi_put(save, answer.data, answer.size);
    if (save->failed) {
        tdi_out_of_memory(error);
        return TDI_NOT_FETCHED;
    }
    return is_mine ? TDI_FETCHED : TDI_HELD_ELSEWHERE;
}

static tdi_fetched fetch(tdi_storage *storage, const char *key, bool asks, tdi_writer *save,
                         td_error *error) {
    database *d = (database *)storage;
    const tdi_pq_value name = {.bytes = bytes_of(key)}, asking = {.text = asks ? "true" : "false"};
    for (int claims = 0; reach(d) && run(d, LOOK, name, (tdi_pq_value){0}); claims++) {
        if (is_settled(&d->pq, asks)) {
            return take_look(&d->pq, save, error);
        }
        if (claims == MOST_CLAIMS) {
            td_fail(&d->failure, TD_IO_FAILED, "a save in PostgreSQL kept changing hands");
            break;
        }
        if (!run_as_holder(d, CLAIM, name, asking)) {
            break;
        }
    }
    tdi_error_pass(error, &d->failure);
    return TDI_NOT_FETCHED;
}

// Frees the arrays. `second` may be empty.
static bool write_arrays(database *d, const char *sql, tdi_writer *first, tdi_writer *second,
                         td_error *error) {
    bool ok = first->failed || second->failed
                  ? tdi_out_of_memory(error)
                  : report(d,
                           reach(d) && run_as_holder(d, sql, (tdi_pq_value){.bytes = tdi_written(first)},
                                                     (tdi_pq_value){.bytes = tdi_written(second)}),
                           error);
    tdi_writer_free(first);
    tdi_writer_free(second);
    return ok;
}

static bool store(tdi_storage *storage, const tdi_stored_save *saves, uint32_t count, td_error *error) {
    tdi_writer keys = {.allocator = &tdi_heap}, contents = keys;
    tdi_pq_begin_array(&keys, count);
    tdi_pq_begin_array(&contents, count);
    for (uint32_t i = 0; i < count; i++) {
        tdi_pq_put_item(&keys, bytes_of(saves[i].key));
        tdi_pq_put_item(&contents, saves[i].save);
    }
    return write_arrays((database *)storage, STORE, &keys, &contents, error);
}

static bool release(tdi_storage *storage, const char *const *keys, uint32_t count, td_error *error) {
    tdi_writer array = {.allocator = &tdi_heap}, none = array;
    tdi_pq_begin_array(&array, count);
    for (uint32_t i = 0; i < count; i++) {
        tdi_pq_put_item(&array, bytes_of(keys[i]));
    }
    return write_arrays((database *)storage, RELEASE, &array, &none, error);
}

// If the database cannot be told, the lease runs out instead.
static void close_database(tdi_storage *storage) {
    database *d = (database *)storage;
    if (d->pq.connection && *d->id) {
        run(d, RESIGN, (tdi_pq_value){0}, (tdi_pq_value){0});
    }
    tdi_pq_close(&d->pq);
    free(d);
}

// ---- Opening

bool tdi_is_postgres_uri(const char *text) {
    return strstr(text, "postgresql://") == text || strstr(text, "postgres://") == text;
}

tdi_storage *tdi_postgres_open(const char *uri, const char *own_url, uint32_t lease_seconds,
                               td_error *error) {
    database *d = calloc(1, sizeof *d + strlen(uri) + 1);
    if (!d) {
        tdi_out_of_memory(error);
        return NULL;
    }
    memcpy(d->uri, uri, strlen(uri) + 1);
    d->storage =
        (tdi_storage){fetch, store, close_database, lease_seconds, .renew = renew, .release = release};
    char seconds[16];
    (void)snprintf(seconds, sizeof seconds, "%u", lease_seconds);
    if (!tdi_pq_connect(&d->pq, uri, error) || !tdi_pq_run(&d->pq, MAKE_TABLES, NULL, 0, error) ||
        !tdi_pq_run(&d->pq, ENROL, (tdi_pq_value[]){{.text = own_url}, {.text = seconds}}, 2, error)) {
        close_database(&d->storage);
        return NULL;
    }
    (void)snprintf(d->id, sizeof d->id, "%s", (const char *)tdi_pq_cell(&d->pq, 0, 0).data);
    return &d->storage;
}
