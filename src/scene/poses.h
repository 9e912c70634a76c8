// Where the stage's anchors are, at the last two updates.
#pragma once

#include "scene/view.h"

// A move of more metres than this in one step is a teleport, and is not blended.
#define TDI_LONGEST_BLENDED_MOVE 4.0f

static inline td_transform tdi_transform_between(td_transform a, td_transform b, float share) {
    return (td_transform){td_v3_lerp(a.position, b.position, share),
                          td_quat_lerp(a.rotation, b.rotation, share)};
}

// Puts an anchor where an entity is, with no motion. False when memory runs out.
bool tdi_place_anchor(tdi_stage *stage, uint32_t anchor, td_entity entity);

// At the start of an update: what was moving has arrived.
void tdi_settle_anchors(tdi_stage *stage);

// Sets the entity's anchor, if it has one, moving to where the entity now is.
void tdi_move_anchor(tdi_stage *stage, td_entity entity);

// The same for each child that is drawn from an ancestor's td_pose_offset, or was until now.
void tdi_move_carried_anchors(tdi_stage *stage);
