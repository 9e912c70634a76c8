// The saves that a process has in hand, by key. Rooms read and change them here and never wait: a clerk
// (storage/clerk.h) fetches those that are wanted, and stores all that have changed in one transaction. So
// what is stored is always what the vault held at one moment.
//
// Where threads share a vault, its lock covers all that is in it, except that a slot's holder may read its
// save without, since nobody else then writes that.
#pragma once

#include "base/bytes.h"

#include <tandem/admission.h>

#define TDI_MAX_SAVE_KEY (TD_MAX_IDENTITY + 16)

// What a key starts with. The room's name, the token's id or the guest's name follows.
#define TDI_ROOM_KEY "room:"
#define TDI_IDENTITY_KEY "id:"
#define TDI_GUEST_KEY "guest:"

typedef enum tdi_slot_state {
    TDI_SLOT_WANTED,
    TDI_SLOT_READY,
    TDI_SLOT_UNREADABLE,
    TDI_SLOT_ELSEWHERE, // Another server has the room, and `save` holds its URL. A player's stays wanted.
} tdi_slot_state;

typedef struct tdi_slot {
    uint64_t hash; // Of its key.
    tdi_slot_state state;
    tdi_writer save;
    uint64_t revision, stored_revision; // They differ while it has changes to store.
    struct tdi_keeper *holder;          // The room in which it is live, or NULL.
    bool is_recalled;                   // Another room is waiting for the holder to let go.

    // For the clerk.
    uint32_t idle_looks;      // Asking for the slot zeroes it.
    uint64_t fetch_at;        // The earliest, by uv_now.
    bool is_wanted_elsewhere; // By another server.
    char key[];
} tdi_slot;

// Starts as `{.allocator = ...}`. With no `wake` there is no clerk, and the vault is all that there is.
typedef struct td_saves {
    td_allocator allocator;
    TDI_ARRAY(tdi_slot *) slots;
    void (*wake)(void *context);                  // A slot is wanted, has changed, or has been let go.
    void (*lock)(void *context, bool is_locking); // NULL if only one thread uses it.
    void *context;
} tdi_vault;

// The next two functions need it locked.
void tdi_vault_lock(const tdi_vault *vault);
void tdi_vault_unlock(const tdi_vault *vault);

// Made if need be. It lasts while it is held or has changes, and otherwise at least until the caller returns
// or unlocks. NULL when memory runs out.
tdi_slot *tdi_vault_slot(tdi_vault *vault, const char *key);

void tdi_vault_wake(const tdi_vault *vault);

// For one that has been taken out of `slots`.
void tdi_slot_free(const tdi_vault *vault, tdi_slot *slot);

void tdi_vault_free(tdi_vault *vault);
