// Running steps again on a client, and the entities that it has spawned ahead of the room.
#pragma once

#include <tandem/prediction.h>

// Whether this client predicts the entity's movement.
bool tdi_moves_ahead(td_world *world, td_entity entity);

// Destroys the predicted spawns of steps up to `step`, on which the room has spoken.
void tdi_settle_spawns(td_world *world, int64_t step);

// Sets the step number back, and the pending events aside. The caller restores the traits. False, with an
// error kept, when memory runs out.
bool tdi_begin_replay(td_world *world, int64_t step);

// Runs the Both systems for the next step.
void tdi_run_replayed_step(td_world *world);

// Brings the events back, and destroys what the replay has left over.
void tdi_end_replay(td_world *world);
