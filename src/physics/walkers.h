// Moves the entities that have a td_body, and lets them push.
#pragma once

#include "physics/walk.h"

#include <tandem/physics.h>
#include <tandem/step.h>

// On a walker that another machine moves: where it was a step ago.
TD_TRAIT(tdi_trail, NULL, TD_VEC3(position, 0, 0, 0));

// On a walker that moving ground has set going: its carriage, and where its last move ended.
TD_TRAIT(tdi_carriage, NULL, TD_PREDICTED, TD_VEC3(velocity, 0, 0, 0), TD_VEC3(position, 0, 0, 0));

// The system. It runs after tdi_move_bodies, so walkers meet bodies where the step leaves them.
void tdi_move_walkers(const td_step *step);

// A walker in the air. Its rotation says which way is up.
tdi_walker tdi_walker_of(const td_body *body, const tdi_body_state *state);

// The edit that puts a walker's capsule where it is.
tdi_body_edit tdi_placing_of(const tdi_walker *walker);
