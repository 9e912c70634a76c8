// What tandem.json says of mods: which to run, and what they may do.
#pragma once

#include "base/arena.h"
#include "files/document.h"

#include <tandem/trait.h>

#define TDI_MAX_MODS 64
#define TDI_MAX_WHITELISTED 64

// The "modding" object. The lists add to what every game allows, and the caps are each mod's own.
// clang-format off
TD_TRAIT(tdi_modding, "modding",
         TD_LIST(td_string, components, TDI_MAX_WHITELISTED),
         TD_LIST(td_string, insertable, TDI_MAX_WHITELISTED),
         TD_LIST(td_string, prefabs, TDI_MAX_WHITELISTED),
         TD_U32(fuelPerStep, 4000000, TD_RANGE(100000, 1000000000, 100000)),
         TD_U32(msPerStep, 8, TD_RANGE(1, 1000, 1)),
         TD_U32(memoryMiB, 16, TD_RANGE(1, 1024, 1)),
         TD_U32(maxHandles, 4096, TD_RANGE(16, 1000000, 1)),
         TD_U32(maxEntities, 1024, TD_RANGE(0, 1000000, 1)),
         TD_U32(maxIds, 1024, TD_RANGE(0, 1000000, 1)));
// clang-format on

typedef struct tdi_listed_mod {
    const char *name;   // What its manifest must call it, or NULL for any name.
    const char *folder; // From the current folder.
} tdi_listed_mod;

typedef struct tdi_mod_settings {
    tdi_modding modding;
    tdi_listed_mod listed[TDI_MAX_MODS];
    uint32_t count;
} tdi_mod_settings;

// Reads the members "mods" and "modding". The arena then holds the strings.
bool tdi_mod_settings_read(const tdi_at *root, tdi_mod_settings *settings, tdi_arena *arena);
