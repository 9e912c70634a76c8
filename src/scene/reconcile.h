// Bringing entities in line with a declaration. Failures keep an error in the world.
#pragma once

#include "scene/mount.h"

// Spawns a node's entity with its traits. `frame` is where `parent` is, or where a prefab is wanted.
td_entity tdi_spawn_node(td_world *world, const tdi_node *node, td_entity parent, td_transform frame);

// Mounts `next`, whose reference it takes, in place of the mounted declaration. An authoritative world
// spawns, changes and destroys entities. A client only keeps its bindings and private traits in line.
bool tdi_reconcile(td_world *world, tdi_declaration *next);

// On a client: binds nodes to the entities that have arrived at their places. With `is_thorough` it looks at
// every entity, as it must after the declaration changed.
void tdi_bind_arrivals(td_world *world, bool is_thorough);
