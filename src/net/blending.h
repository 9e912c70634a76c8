// Keeps a rollback out of the picture. What a client moves ahead of the room is drawn, through td_pose, where
// it was before the correction, and from there closes on its transform. What has td_vanished is not drawn.
#pragma once

#include "base/memory.h"

#include <tandem/transform.h>
#include <tandem/world.h>

typedef struct tdi_blend {
    td_entity entity;
    td_transform drawn; // While an update is applied.
    uint32_t teleports;
    td_transform error; // Added to its transform, along the world's axes.
} tdi_blend;

// Zeroed, it is ready.
typedef struct tdi_blending {
    TDI_ARRAY(tdi_blend) blends;
    TDI_ARRAY(td_entity) hidden;
} tdi_blending;

// Call these around anything that may correct a prediction.
void tdi_blending_hold(tdi_blending *blending, td_world *world);
void tdi_blending_release(tdi_blending *blending, td_world *world);

// Call it after each step that is not replayed.
void tdi_blending_step(tdi_blending *blending, td_world *world);

void tdi_blending_free(tdi_blending *blending, const td_allocator *allocator);
