// Frees a walker that a short stride has left overlapping bodies.
#pragma once

#include "physics/walk.h"

// A normal whose vertical part is smaller than this is level.
#define TDI_LEVEL 1e-3F

// One attempt at a stride. It works on a copy of the walker, so a failed attempt changes nothing.
typedef struct tdi_stride {
    const tdi_rapier *rapier;
    tdi_walker walker;
    td_vec3 start;     // the feet before the stride
    bool is_sideways;  // then steep ground is an upright wall, which cannot be run up
    bool may_step;     // onto a ledge
    uint32_t yielding; // roles that block the walker but never shove it
    bool was_lifted;   // by ground or a ledge
    tdi_planes *near;  // the planes at the walker's feet, as last looked for
} tdi_stride;

typedef enum tdi_freedom {
    TDI_FREE,
    TDI_EMERGING, // on its way out of something deep
    TDI_JAMMED,   // between bodies that leave no room
} tdi_freedom;

// The farthest a walker goes without a new look. It is well under the radius, so the capsule's axis never
// enters a body and every plane faces the side that the walker came from.
float tdi_stride_length(const tdi_walker *walker);

// The gap that counts as none. It grows with the rounding error far from the origin.
float tdi_slop(const tdi_walker *walker);

// Finds the planes of bodies with one of `roles` within `margin` of a walker.
void tdi_find_planes(const tdi_rapier *rapier, const tdi_walker *walker, float margin, uint32_t roles,
                     tdi_planes *planes);

// Whether a surface is level enough to stand on.
bool tdi_is_walkable(const tdi_walker *walker, td_vec3 normal);

// The direction of a normal seen from above, or zero if it has none.
td_vec3 tdi_level_direction(td_vec3 normal);

// Finds the surface within `depth` below a point that is outside every body. Loose bodies do not count.
bool tdi_probe_down(const tdi_stride *stride, td_vec3 from, float depth, tdi_ray_hit *hit);

// Whether a plane is the side or rim of something that the walker may step onto. `top` is measured along up.
bool tdi_find_ledge(const tdi_stride *stride, const tdi_plane *plane, float *top);

// Pushes the walker out of what it overlaps, and leaves `near` current if it ends free.
tdi_freedom tdi_free_walker(tdi_stride *stride);
