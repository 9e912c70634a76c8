// The scene that a world has mounted, and which entity stands at each of its places.
#pragma once

#include "scene/declaration.h"

typedef TDI_ARRAY(td_entity) tdi_entity_list;

typedef struct tdi_mount {
    tdi_declaration *declaration; // NULL while there is no scene.
    // For each node: its entity, a stale handle if that was destroyed, or none if it never spawned or bound.
    tdi_entity_list entities;
    uint64_t edition;    // Names this content of `entities`. It is never used for another.
    uint32_t loads;      // As td_current_scene had it when mounted.
    uint64_t state_hash; // Of the scene state that the function last ran with.
    bool is_outdated;    // The declaration came from an image, so the function must run.
} tdi_mount;

#define TDI_CACHED_PREFABS 16

// All that the scene layer keeps with a world. Only `mount` is state; the rest saves work.
typedef struct tdi_scenery {
    tdi_mount mount;
    uint64_t editions;
    uint64_t state_checked_at;
    struct tdi_cached_prefab {
        uint64_t key;
        tdi_declaration *declaration;
    } prefabs[TDI_CACHED_PREFABS];
    uint32_t next_prefab;
    tdi_entity_list spawned; // For the prefab being spawned.
    struct tdi_stage *stage; // Whoever hears TD_PLAY, or NULL.
} tdi_scenery;

extern const tdi_attachment_kind tdi_scenery_kind;

static inline tdi_scenery *tdi_scenery_of(const td_world *world) {
    return tdi_attached(world, &tdi_scenery_kind);
}

// The node that declared an entity, in the scene or in a spawned prefab, or NULL. `declaration` gets the one
// that holds it, with a reference for the caller.
const tdi_node *tdi_node_of(td_world *world, td_entity entity, tdi_declaration **declaration);

// The same, in a spawned prefab only.
const tdi_node *tdi_prefab_node_of(td_world *world, td_entity entity, tdi_declaration **declaration);
