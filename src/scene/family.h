// Parents and children.
#pragma once

#include "world/world.h"

// Whether this world decides the entity's life and place. A client leaves the room's entities to the room.
static inline bool tdi_is_ours(const td_world *world, td_entity entity) {
    return !world->is_replica || td_is_local(entity);
}

// Destroys the children of entities that are gone, and theirs.
void tdi_destroy_orphans(td_world *world);

// Moves each child without a body to where its parent now has it.
void tdi_follow_parents(td_world *world);

// Whether a plugin moves the entity by itself, so that it does not follow a parent.
bool tdi_has_body(td_world *world, td_entity entity);
