// Keeps Rapier's bodies in line with the traits, and the traits of dynamic bodies in line with Rapier.
#pragma once

#include <tandem/physics.h>
#include <tandem/step.h>

// Passes on what has changed since this or tdi_move_bodies last ran, so that queries see it. A step that
// begins may follow a rollback.
void tdi_mirror_bodies(const td_step *step, bool begins_step);

// Does the same, steps Rapier, and writes back the bodies that moved.
void tdi_move_bodies(const td_step *step);

// Puts a walker's capsule where its traits have it.
void tdi_place_walker(td_world *world, td_entity entity);
