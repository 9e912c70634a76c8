// Reads traits as values that Rapier and the walker can be trusted with. Systems may write anything.
#pragma once

#include "base/error.h"
#include "physics/rapier.h"

#include <tandem/physics.h>

// Names the entity's body, by its place if it has one.
tdi_where tdi_name_of_body(td_world *world, td_entity entity);

// Keeps an error that names it so.
void tdi_blame_body(td_world *world, td_entity entity, const char *fault);

// Fills `record` with the entity's trait. A field that is out of range or not finite is an error, and goes
// back to its default, in the world too.
void tdi_get_checked(td_world *world, td_entity entity, const td_trait *trait, void *record);

// As td_get, but quicker, since it leaves the record's lists unset.
void tdi_get_without_lists(td_world *world, td_entity entity, const td_trait *trait, void *record);

// Whether each part is a number no further than `limit` from 0.
bool tdi_is_within(td_vec3 v, float limit);

// A finite rotation at length 1.
td_quat tdi_unit_rotation(td_quat q);

// The entity's transform and velocity, held to TD_MAX_DISTANCE and TD_MAX_SPEED. A value that is not finite
// is an error, and reads as its default.
tdi_body_state tdi_state_of(td_world *world, td_entity entity);
