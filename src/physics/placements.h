// The stream rounds transforms, but a client that predicts a walker must meet each wall where the room does,
// to the bit. So while a room has such a walker, it also states once where each resting solid is exactly.
#pragma once

#include <tandem/step.h>
#include <tandem/transform.h>

// On a fixed or kinematic collider whose transform the stream would change.
TD_TRAIT(tdi_placement, "tdPlacement", TD_VEC3(position, 0, 0, 0), TD_QUAT(rotation));

// On a kinematic one that is waiting to come to rest.
TD_TRAIT(tdi_last_moved, NULL, TD_I64(step, 0));

// The room's system.
void tdi_note_placements(const td_step *step);

// The entity's placement if `streamed` is a rounding of it, and otherwise `streamed`.
td_transform tdi_unrounded(td_world *world, td_entity entity, td_transform streamed);
