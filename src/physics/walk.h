// A walker's move: a pure function of the walker and the bodies near it, which keeps nothing in Rapier.
#pragma once

#include "physics/rapier.h"

enum { TDI_MAX_PLANES = 24 };

// Metres within which a walker feels a body.
#define TDI_TOUCH_GAP 0.03F

// Metres a second. Gravity adds nothing to a fall this fast, which bounds the cost of one that never ends.
#define TDI_TERMINAL_SPEED 55.0F

// Metres in one step. A longer move, reported or carried, was a teleport, which touches nothing on its way.
#define TDI_LONGEST_RETRACE 8.0F

// Metres that a lift may go on the level in one step for a walker to stay on it by its own means. One that
// goes further takes the walker along.
#define TDI_LONGEST_RIDE 1.0F

// The share of a change in the ground's velocity that a walker's carriage takes up each step, and the most
// metres a second. They even out a lift whose moves reach a client in bursts.
#define TDI_CARRIAGE_RATE 0.25F
#define TDI_CARRIAGE_CHANGE 2.0F

typedef struct tdi_walker {
    td_vec3 feet, velocity;
    float up; // 1 or -1: the direction of its head along y
    float radius, height;
    float step_height;
    float slope_cosine; // of the steepest ground that it stands on
    uint64_t id;
    tdi_layers layers;
    bool is_solid; // Then other solid walkers block it.
    bool is_grounded;
    // The velocity that moving ground has lately given it. In the air it keeps the level part.
    td_vec3 carriage;
} tdi_walker;

static inline tdi_capsule tdi_capsule_of(const tdi_walker *walker) {
    td_vec3 centre = td_v3_add(walker->feet, td_v3(0, walker->up * walker->height / 2, 0));
    return (tdi_capsule){centre, walker->radius, walker->height / 2 - walker->radius};
}

typedef struct tdi_planes {
    size_t count;
    tdi_plane items[TDI_MAX_PLANES];
} tdi_planes;

typedef struct tdi_walk_contacts {
    tdi_planes near;   // at least all within TDI_TOUCH_GAP of where the move ended
    tdi_planes bumped; // the first touch of each loose body on the way
    float turn;        // radians about y by which the ground turned the walker
} tdi_walk_contacts;

// Moves a walker at its velocity for `seconds`. Ground, ceilings and walls take away the velocity that
// points into them. Loose bodies block the move and leave the velocity, since that is what pushes them.
void tdi_walk(const tdi_rapier *rapier, tdi_walker *walker, float seconds, tdi_walk_contacts *contacts);

// Finds the loose bodies that a walker touched on a straight way from `from` to where it is.
void tdi_retrace_walk(const tdi_rapier *rapier, const tdi_walker *walker, td_vec3 from, tdi_planes *bumped);
