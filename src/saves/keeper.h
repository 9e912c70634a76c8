// Keeps one room's saves: it brings them into the world as commands, and puts what the world has changed back
// in the vault, all from one moment between two steps. Call everything between steps.
#pragma once

#include "saves/vault.h"

typedef struct tdi_keeper tdi_keeper;

typedef struct tdi_keeper_def {
    tdi_vault *vault; // It must outlive the keeper.
    td_world *world;
    const char *room; // Its name, which must outlive the keeper.
    uint32_t steps_between_saves;

    void *context;
    // Another room wants this player's save. It must lead to tdi_keeper_unseat.
    void (*evict)(void *context, uint32_t player);
    // A save could not be read or made. It may be NULL.
    void (*report)(void *context, const char *key, const td_error *error);

    // A keeper with another `thread` cannot evict. It calls `recall` instead, from its own thread and with
    // the vault locked, which must lead to tdi_keeper_yield on this one's. Its newcomer waits until then.
    uint32_t thread;
    void (*recall)(void *context);
} tdi_keeper_def;

typedef enum tdi_outcome { TDI_DONE, TDI_NOT_YET, TDI_FAILED } tdi_outcome;

// NULL when memory runs out.
tdi_keeper *tdi_keeper_create(const tdi_keeper_def *def, td_error *error);

// Lets go of every save as it was last put in the vault. Everything here takes a NULL keeper, which saves
// nothing.
void tdi_keeper_destroy(tdi_keeper *keeper);

// Submits the room's own save, once. The world must not step until this is done.
tdi_outcome tdi_keeper_open(tdi_keeper *keeper, td_error *error);

// Submits a join, with the save under `key` and then `known`. With "" for a key the player has no save. The
// error is fit for the player to read, and is TD_IO_FAILED if it is worth trying again.
tdi_outcome tdi_keeper_seat(tdi_keeper *keeper, td_world *world, uint32_t player, const char *key,
                            const td_props *known, uint32_t count, td_error *error);

// Saves the room and lets go of the player's save. Call it as their leave is submitted.
void tdi_keeper_unseat(tdi_keeper *keeper, uint32_t player);

// From any thread, with the vault locked: asks the room in which a player's save is live, if any, to let go.
void tdi_recall_save(tdi_slot *slot);

// Evicts the players whose saves other rooms are waiting for.
void tdi_keeper_yield(tdi_keeper *keeper);

// Call it after each step. It saves when that is due. For a saved trait on an entity that no save holds, it
// keeps an error in the world.
void tdi_keeper_note_step(tdi_keeper *keeper);

void tdi_keeper_save(tdi_keeper *keeper);

// From now on it saves nothing.
void tdi_keeper_halt(tdi_keeper *keeper);

// Follows the room to a world of a new build, while the old one is still whole, or to its own world rewound.
// It submits what the new build reads differently, and a join for each of its players who has no seat there.
void tdi_keeper_move(tdi_keeper *keeper, td_world *world);
