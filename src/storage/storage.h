// Where saves are kept. Its functions may block, and are called by one thread at a time.
#pragma once

#include "base/bytes.h"

typedef struct tdi_stored_save {
    const char *key;
    td_bytes save; // With no bytes, there is none.
} tdi_stored_save;

typedef enum tdi_fetched { TDI_NOT_FETCHED, TDI_FETCHED, TDI_HELD_ELSEWHERE } tdi_fetched;

typedef struct tdi_storage tdi_storage;

struct tdi_storage {
    // Appends the key's save, if it has one. From then on no other process may write it. If another holds
    // the key, it appends that one's URL instead, and with `asks` tells it to let go.
    tdi_fetched (*fetch)(tdi_storage *storage, const char *key, bool asks, tdi_writer *save, td_error *error);

    // Stores all of them or none, in a way that outlasts the process and the power.
    bool (*store)(tdi_storage *storage, const tdi_stored_save *saves, uint32_t count, td_error *error);

    void (*close)(tdi_storage *storage);

    // ---- Zeroed, if the process has every key to itself

    // The process holds its keys on one lease, which others may end once it has not been renewed for so long.
    uint32_t lease_seconds;
    td_error ousting; // Set once they have. Nothing can be stored any more.

    // Appends, each as a string of base/bytes.h, the keys that others have asked for.
    bool (*renew)(tdi_storage *storage, tdi_writer *wanted, td_error *error);

    // Lets go of the keys. After a failure they may still be held, until others ask for them.
    bool (*release)(tdi_storage *storage, const char *const *keys, uint32_t count, td_error *error);
};

#define TDI_SAVES_IN_MEMORY ":memory:"

// An SQLite file, made if need be, or TDI_SAVES_IN_MEMORY. NULL, with the file as it was, if another server
// has it or it is locked, damaged, from a newer build, or not a file of saves.
tdi_storage *tdi_sqlite_open(const char *path, td_error *error);

// After an outage a server may need all of its wait for an answer before it can renew.
#define TDI_MIN_LEASE_SECONDS 8

bool tdi_is_postgres_uri(const char *text);

// Joins the servers that share a PostgreSQL database, as the one at `own_url`, and makes the tables if need
// be. NULL if the database cannot be reached, or its tables are from a newer build.
tdi_storage *tdi_postgres_open(const char *uri, const char *own_url, uint32_t lease_seconds, td_error *error);
