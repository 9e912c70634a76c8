// What an entity's traits make of it in Rapier.
#pragma once

#include "physics/space.h"

#define TDI_BOTH_BODIES "it has both a body and a collider; a walker is its own capsule, so remove one"

// The edit that gives the entity the body that its traits now describe, or takes it away. A walker is first
// fitted to its model. A mistake is kept as an error.
tdi_body_edit tdi_define_body(td_world *world, tdi_space *space, td_entity entity);

// Fits the walkers that have changed since the calling system last ran. One that appears in the `input`
// phase, as a character does, then has its size before any rule reads it.
void tdi_fit_walkers(td_world *world);
