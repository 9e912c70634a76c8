// Carries saves between a vault and its storage, one errand at a time, on a thread of the loop's pool. Rooms
// on any thread may use the vault. Where servers share the storage, it also renews this one's lease, and
// hands over the players' saves that others ask for.
#pragma once

#include "saves/vault.h"
#include "storage/storage.h"

#include <uv.h>

typedef struct tdi_clerk tdi_clerk;

typedef struct tdi_clerk_def {
    uv_loop_t *loop;
    tdi_storage *storage; // The clerk closes it, even if it cannot be made.

    // On the loop's thread. `report` follows each errand that fails, and with NULL each that shows all to be
    // well. What was not stored stays in the vault, and is tried again.
    void (*report)(void *context, const td_error *error, bool has_stored);
    void (*ousted)(void *context); // Once, if other servers end the storage's lease.
    void *context;
} tdi_clerk_def;

// NULL when memory runs out.
tdi_clerk *tdi_clerk_open(const tdi_clerk_def *def, td_error *error);

tdi_vault *tdi_clerk_vault(tdi_clerk *clerk);

// How many saves have changes that are not stored yet. Any thread may ask.
uint32_t tdi_clerk_unstored(const tdi_clerk *clerk);

// Stores what is left, and waits for that. False if it could not be stored, or the lease was lost. Call it
// from outside the loop, once the vault's keepers are gone. Its memory goes when the loop next runs.
bool tdi_clerk_close(tdi_clerk *clerk, td_error *error);
