// The mods that a command runs: those that tandem.json lists, then those that --mod names.
#pragma once

#include "cli/options.h"
#include "cli/project.h"
#include "mods/set.h"

typedef struct tdi_mod_flags {
    tdi_texts folders;
    bool skips_listed;
} tdi_mod_flags;

#define TDI_MOD_OPTIONS(flags)                                                                       \
    {"mod", "DIR", "run this mod too; repeat it for more", .texts = &(flags)->folders}, {            \
        "no-mods", NULL, "leave out the mods that tandem.json lists", .flag = &(flags)->skips_listed \
    }

typedef struct tdi_shelved_mod {
    tdi_path folder;
    const char *name;   // What tandem.json lists it as, or NULL.
    tdi_mod_code *code; // NULL while it has not loaded.
    uint64_t stamp;     // Of its files, when they were last tried.
    uint64_t seen;      // The same, at the last look.
} tdi_shelved_mod;

// Starts zeroed, with the first three members set as wanted.
typedef struct tdi_shelf {
    // It compiles sources. A compiler is no sandbox, so this is for a mod's author, and not for a server.
    bool builds;
    // If set, it hears of a mod that does not load, and the others go on without it.
    void (*on_failure)(void *context, const char *folder, const td_error *error);
    void *context;

    TDI_ARRAY(tdi_shelved_mod) mods; // By their slots in the set.
    tdi_mod_set *set;
} tdi_shelf;

// Makes a new set for the project, which must outlive it. Mods that are loaded already are not read again.
bool tdi_shelf_stock(tdi_shelf *shelf, const tdi_project *project, const tdi_mod_flags *flags,
                     td_error *error);

// Builds a mod if asked, and reads it. Any thread may call it. NULL on failure.
tdi_mod_code *tdi_load_mod(const char *folder, bool builds, td_error *error);

// Puts code in a slot, and frees what was there. On failure it frees the new code instead.
bool tdi_shelf_replace(tdi_shelf *shelf, uint32_t slot, tdi_mod_code *code, td_error *error);

// The slot of the mod in that folder, or TDI_ABSENT.
uint32_t tdi_shelf_find(const tdi_shelf *shelf, const char *folder);

void tdi_shelf_free(tdi_shelf *shelf);
