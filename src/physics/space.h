// A world's Rapier and what goes with it, which snapshots save and restore.
#pragma once

#include "physics/rapier.h"

#include <tandem/physics.h>
#include <tandem/query.h>

enum { TDI_MAX_CHANGES = 16 };

// The hashes of the names in use. A name's bit is its position.
typedef struct tdi_layer_table {
    uint32_t count;
    uint64_t names[TD_MAX_LAYERS];
} tdi_layer_table;

// Where solids of one kind have changed, not yet announced.
typedef struct tdi_solid_changes {
    uint32_t count;
    tdi_bounds boxes[TDI_MAX_CHANGES];
} tdi_solid_changes;

typedef struct tdi_space {
    tdi_rapier *rapier;
    tdi_layer_table layers;
    tdi_solid_changes changes[TD_KINEMATIC + 1]; // Empty between steps.

    // A restore zeroes these.
    td_reader *reader;   // Through which bodies.c sees the traits, once it has been looked up.
    uint64_t defined_at; // The world's clock when it last looked at those that define bodies.
} tdi_space;

// NULL until the world has had a body.
tdi_space *tdi_space_of(const td_world *world);

// The same, made if need be. NULL, with an error kept, when memory runs out.
tdi_space *tdi_open_space(td_world *world);

// About how many bytes a snapshot of the world takes from `malloc`, besides those from the world's allocator.
size_t tdi_space_weight(const td_world *world);

// How many bodies were visited, and the entities of those with the lowest indices, in order.
typedef struct tdi_lowest {
    td_entity *found;
    uint32_t count, capacity;
} tdi_lowest;

// Its context is a tdi_lowest.
tdi_visit_fn tdi_keep_lowest;

// The entity whose body has this id, which is its tdi_entity_key.
static inline td_entity tdi_entity_of_body(uint64_t id) {
    return (td_entity){(uint32_t)id, (uint32_t)(id >> 32)};
}
