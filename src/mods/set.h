// The mods that a game's rooms run, each checked against that game.
#pragma once

#include "mods/code.h"
#include "mods/rows.h"

typedef struct tdi_archetype {
    const char *name;
    const char *full_name; // "mod:name"
    const char *prefab;    // The game's prefab that it is, or NULL.
    td_bytes calls;        // Otherwise its entities, baked.
    const char *prompt;    // NULL unless players can interact with it,
    float radius;          // from this far.
    bool hears_contacts;
} tdi_archetype;

typedef struct tdi_mod {
    const tdi_mod_code *code;
    uint64_t edition; // No other mod in this process has it.
    const char *name;
    bool is_gamemode, has_decorations;
    bool decorates[TDI_MAX_ROWS];
    TDI_ARRAY(tdi_archetype) archetypes;
    tdi_arena arena;
} tdi_mod;

typedef struct tdi_mod_set {
    const td_game *game;
    td_bytes content;
    tdi_modding modding;
    tdi_mod_rows rows;
    tdi_mod *mods[TDI_MAX_MODS]; // In the order that they run. Any may be NULL.
    uint32_t count;              // Those from here on are.
    uint64_t edition;            // It changes with the mods, and no other set has it.
    bool has_characters;         // The game lists that plugin.
    struct {
        uint32_t joined, left, interacted, contact; // Traits' ids, or TDI_ABSENT.
    } events;
} tdi_mod_set;

// An empty set, or NULL if `modding` names what the game lacks. What it is given must outlive it.
tdi_mod_set *tdi_mod_set_create(const td_game *game, td_bytes content, const tdi_modding *modding,
                                td_error *error);
void tdi_mod_set_destroy(tdi_mod_set *set);

// Puts a mod in a slot, in place of any that was there, unless its manifest is wrong. `name` is the one that
// it must have, or NULL. The code must last until the slot is filled again. Rooms change over at their next
// step.
bool tdi_mod_set_put(tdi_mod_set *set, uint32_t slot, const tdi_mod_code *code, const char *name,
                     td_error *error);

// Each returns NULL if there is none.
const tdi_mod *tdi_find_mod(const tdi_mod_set *set, const char *name);
const tdi_archetype *tdi_find_archetype(const tdi_mod *mod, const char *name);
