// Edits to Rapier, and the account of them that contacts and td_solids_changed are made from.
#pragma once

#include "physics/space.h"

#include <tandem/step.h>

// Applies an edit to the entity's body. It fills in the edit's id.
void tdi_edit_body(td_world *world, tdi_space *space, td_entity entity, tdi_body_edit edit);

// Emits td_solids_changed for the edits so far to solids of a kind, fixed or kinematic.
void tdi_announce_changes(const td_step *step, tdi_space *space, td_collider_kind kind);
