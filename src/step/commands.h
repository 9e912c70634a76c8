// Commands: the one way in. They wait as bytes, which are also what a replay holds (docs/replays.md).
#pragma once

#include "step/moves.h"
#include "step/writes.h"

// As the td_submit functions do, these return false if the command could not be queued.
bool tdi_submit_proposal(td_world *world, const tdi_write *write);
bool tdi_submit_move(td_world *world, uint32_t player, td_entity entity, const tdi_move *move);

// Traits from a save, for an entity that is alive. They are not held to their ranges, as systems are not.
bool tdi_submit_saved(td_world *world, td_entity entity, const td_props *saved, uint32_t count);

// An edit that takes a trait away.
bool tdi_submit_removal(td_world *world, td_entity entity, const td_trait *trait);

// Queues an event from the room for a client's systems to read in its next step.
bool tdi_receive_event(td_world *world, td_props event);

// Records orders (scene/orders.h) that have been obeyed since the last step. They go before the other
// commands.
bool tdi_submit_obeyed(td_world *world, td_bytes orders);

// Obeys the orders that wait, unless that has been done, as it has everywhere but in a replay. Returns the
// commands that follow them.
td_bytes tdi_catch_up_orders(td_world *world);

// Applies each command in turn, counting those that it refuses. Damaged bytes keep an error.
void tdi_apply_commands(td_world *world, td_bytes commands);
