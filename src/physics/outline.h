// Bounds on the gap between two bodies, which cost a small share of asking Rapier for the gap itself.
#pragma once

#include "physics/rapier.h"

// A primitive body itself, or the box around a hull or a mesh: a core, and all within `rounding` of it.
typedef struct tdi_outline {
    td_vec3 centre, axes[3]; // In the world, as it was last placed.
    td_vec3 half;            // Of the core, which is a box or else a cylinder along y.
    float rounding;
    float blur; // Metres by which arithmetic on it, here or in Rapier, may be out.
    bool is_cylinder;
    bool is_exact; // The body fills it.

    td_vec3 offset; // Of the centre in the body's frame.
    float reach;    // No part of the core is further from the body's position.
    td_transform pose;
} tdi_outline;

tdi_outline tdi_outline_of(const tdi_form *form);

// Returns no less than the furthest that this moved a part of it.
float tdi_place_outline(tdi_outline *outline, td_transform pose);

tdi_bounds tdi_bounds_of_outline(const tdi_outline *outline);

// Each returns metres by which the gap between the bodies is surely under `limit`, or surely over it. If that
// cannot be shown, the result is not above 0. The search starts at `near`, and leaves there a better start
// for the next one.
float tdi_room_under(const tdi_outline *a, const tdi_outline *b, float limit, td_vec3 *near);
float tdi_room_over(const tdi_outline *a, const tdi_outline *b, float limit, td_vec3 *near);
