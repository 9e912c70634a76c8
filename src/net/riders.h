// Draws other players on the lift that they ride. A client steps a lift ahead of the room and draws those
// players behind it, so each is shifted by as far as its ground has gone in between.
#pragma once

#include "base/memory.h"

#include <tandem/transform.h>
#include <tandem/world.h>

#define TDI_LIFT_STEPS 128

typedef struct tdi_lift {
    td_entity entity;
    int64_t first, last;                // The steps that it holds, at most TDI_LIFT_STEPS.
    td_transform poses[TDI_LIFT_STEPS]; // By step, round and round.
} tdi_lift;

typedef struct tdi_rider {
    td_entity entity, ground;
    float grip;    // From 0 to 1: the share of that way by which it is shifted, so that it eases on and off.
    td_vec3 shift; // Its part of the entity's td_pose_offset.
} tdi_rider;

// Zeroed, it is ready.
typedef struct tdi_riders {
    TDI_ARRAY(tdi_lift) lifts;
    TDI_ARRAY(tdi_rider) riders;
} tdi_riders;

// After each step, with the step at which remote entities are drawn.
void tdi_draw_riders(tdi_riders *riders, td_world *world, double shown);

void tdi_riders_free(tdi_riders *riders, const td_allocator *allocator);
