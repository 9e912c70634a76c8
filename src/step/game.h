// The inside of a game: what its builder collected.
#pragma once

#include "base/arena.h"
#include "schema/schema.h"
#include "step/hooks.h"

#include <tandem/admission.h>
#include <tandem/authority.h>
#include <tandem/interest.h>
#include <tandem/saves.h>

typedef struct tdi_listed_plugin {
    const td_plugin *plugin;
    td_bytes options; // What the game passed, in named form.
} tdi_listed_plugin;

typedef struct tdi_system {
    td_system_def def; // Its side is never TD_USUAL_SIDE.
    const td_plugin *plugin;
    const char *full_name; // "plugin.system"
} tdi_system;

typedef struct tdi_behaviour {
    td_behaviour_def def; // It has a name, and its trust is never TD_USUAL_SIDE.
    const td_plugin *plugin;
    uint32_t trait_id;
} tdi_behaviour;

typedef struct tdi_view {
    td_view_fn *run;
    uint32_t trait_id;
    bool is_fallback;
    const td_trait *instead_of;
} tdi_view;

typedef struct tdi_guard {
    td_guard_fn *run;
    uint32_t trait_id;
} tdi_guard;

typedef struct tdi_interest_rule {
    td_interest_fn *decide;
    uint32_t trait_id;
    bool only_hides;
} tdi_interest_rule;

typedef TDI_ARRAY(td_scene_def) tdi_scene_list;

struct td_game {
    td_game_def def;
    tdi_arena arena;
    tdi_schema schema;
    TDI_ARRAY(tdi_listed_plugin) plugins; // The engine's, then the game's.
    TDI_ARRAY(tdi_system) systems;        // In the order that they run.
    TDI_ARRAY(tdi_behaviour) behaviours;
    TDI_ARRAY(const td_plugin *) listers; // By trait id: the first plugin that listed it, or NULL.
    TDI_ARRAY(tdi_view) views;
    TDI_ARRAY(tdi_guard) guards;
    TDI_ARRAY(td_migration_def) migrations;
    TDI_ARRAY(tdi_interest_rule) interest_rules;
    TDI_ARRAY(const tdi_hooks *) hooks;
    tdi_scene_list scenes, prefabs;
    td_admission_def admission; // Zeroed if it lists none.
};

// Builds a game that starts with `core`, a plugin that every game has.
td_game *tdi_game_build(const td_game_def *def, const td_plugin *core, td_error *error);

// "input", "motion", "rules" or "physics".
const char *tdi_phase_name(td_phase phase);

// The behaviour of that name. If there is none, the error names the unlisted plugin that has it and the file
// in which to list it, or else suggests the nearest name.
const tdi_behaviour *tdi_game_behaviour(const td_game *game, const char *name, td_error *error);

// The trait of that name, or for that descriptor, with the same kind of error.
const tdi_trait *tdi_game_trait(const td_game *game, const char *name, td_error *error);
const tdi_trait *tdi_game_find_trait(const td_game *game, const td_trait *trait, td_error *error);

// The name as the trait's Client behaviour offers it, or NULL with an error that says why not.
const char *tdi_game_callback(const td_game *game, const tdi_trait *trait, const char *name, td_error *error);

// Each returns NULL if there is none.
const tdi_behaviour *tdi_behaviour_of(const td_game *game, uint32_t trait_id);
const td_scene_def *tdi_find_scene_def(const tdi_scene_list *list, const char *name);

bool tdi_game_lists(const td_game *game, const td_plugin *plugin);

// A plugin of the game's code or of the engine that has a trait of that name and is not listed, or NULL.
const td_plugin *tdi_unlisted_owner(const td_game *game, const char *name);

// Appends to an error what to write, and in which file, to list the plugin. Returns false.
bool tdi_advise_listing(const td_game *game, const td_plugin *plugin, td_error *error);
