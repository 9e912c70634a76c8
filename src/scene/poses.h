// Where the stage's anchors are, at the last two updates.
#pragma once

#include "scene/view.h"

// Puts an anchor where an entity is, with no motion. False when memory runs out.
bool tdi_place_anchor(tdi_stage *stage, uint32_t anchor, td_entity entity);

// At the start of an update: what was moving has arrived.
void tdi_settle_anchors(tdi_stage *stage);

// Sets the entity's anchor, if it has one, moving to where the entity now is.
void tdi_move_anchor(tdi_stage *stage, td_entity entity);

// The same for each child that is drawn from an ancestor's td_pose_offset, or was until now.
void tdi_move_carried_anchors(tdi_stage *stage);
