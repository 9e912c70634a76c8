// Where saves are kept. Its functions may block, and are called by one thread at a time.
#pragma once

#include "base/bytes.h"

typedef struct tdi_stored_save {
    const char *key;
    td_bytes save; // With no bytes, there is none.
} tdi_stored_save;

typedef struct tdi_storage tdi_storage;

struct tdi_storage {
    // Appends the key's save, if it has one. From then on no other process may write it.
    bool (*fetch)(tdi_storage *storage, const char *key, tdi_writer *save, td_error *error);

    // Stores all of them or none, in a way that outlasts the process and the power.
    bool (*store)(tdi_storage *storage, const tdi_stored_save *saves, uint32_t count, td_error *error);

    // Says that a key which was fetched is no longer needed. NULL if the process has every key to itself.
    void (*release)(tdi_storage *storage, const char *key);

    void (*close)(tdi_storage *storage);
};

#define TDI_SAVES_IN_MEMORY ":memory:"

// An SQLite file, made if need be, or TDI_SAVES_IN_MEMORY. NULL, with the file as it was, if another server
// has it or it is locked, damaged, from a newer build, or not a file of saves.
tdi_storage *tdi_sqlite_open(const char *path, td_error *error);
