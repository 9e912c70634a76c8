// One room's running mods. They stand outside the step: whoever steps the world calls tdi_mods_run first.
#pragma once

#include "mods/set.h"

typedef struct tdi_mods tdi_mods;

typedef enum tdi_mod_news { TDI_MOD_STARTED, TDI_MOD_SAID, TDI_MOD_STOPPED } tdi_mod_news;

// `text` is one line without control characters: nothing, what the mod logged, or why it was stopped.
typedef struct tdi_mod_listener {
    void *context;
    void (*hear)(void *context, tdi_mod_news news, const char *mod, const char *text);
} tdi_mod_listener;

// NULL when memory runs out.
tdi_mods *tdi_mods_create(tdi_mod_listener listener);

// It leaves the world as it is. Takes NULL.
void tdi_mods_destroy(tdi_mods *room);

// Starts the set's mods that are new, in place of any that are gone. Then tells each what the last step did,
// and ticks it. Call it once before each step, and after anyone has hashed or streamed the last one.
void tdi_mods_run(tdi_mods *room, const tdi_mod_set *set, td_world *world);

// Says that the world has been replaced or rewound, so that what the mods remember is wrong. At the next run,
// all that they made goes and they start again. Takes NULL.
void tdi_mods_restart(tdi_mods *room);

// Why the mod in a slot of the set was stopped, or NULL.
const char *tdi_mods_fault(const tdi_mods *room, uint32_t slot);
