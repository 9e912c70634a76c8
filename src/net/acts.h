// A client's acts: the changes of its player's inputs, and its events. They are numbered from 0, stamped with
// the step at whose start the room is to do them, and repeated in each report until an update says that it
// has.
//
// Their section of a report:
//   step    the last that the client has run, or 0 while it has no world
//   shift   signed: the steps by which it has moved its clock in all (net/clock.h)
//   first   the number of the first act below
//   acts    to the end, oldest first. Each is its age, which is `step` + 1 less its own step; then, with
//           their length, a wire number and exact fields (net/codec.h). An input has only the fields that
//           changed.
#pragma once

#include "net/protocol.h"
#include "net/wire.h"

#define TDI_MAX_ACT_BACKLOG (1 << 20)

// Starts as `{.world = ..., .wire = ...}`, with an allocator for each writer.
typedef struct tdi_acts {
    td_world *world;
    const tdi_wire *wire;
    tdi_writer queue;  // For each unconfirmed act, its step and then its bytes.
    tdi_writer inputs; // As of the last step, from tdi_put_inputs.
    tdi_writer scratch;
    uint64_t first;
    uint32_t urgency; // How many more steps should each send a report.
} tdi_acts;

// Sets an input on the player's seat, rounded as the room will round it. It keeps its errors in the world.
void tdi_acts_set_input(tdi_acts *acts, td_props input);

// Before a step: queues the inputs that have changed since the last.
void tdi_acts_gather_inputs(tdi_acts *acts);

// The wire number and exact fields of each input on the local player's seat.
void tdi_put_inputs(tdi_writer *writer, td_world *world, const tdi_wire *wire);

// Puts those back on the seat.
void tdi_take_inputs(td_bytes inputs, td_world *world, const tdi_wire *wire);

// After a step: queues its outgoing events for the next, as a game played alone does.
void tdi_acts_gather_events(tdi_acts *acts);

// Between steps: queues one of the game's TD_FROM_CLIENTS events for the next.
void tdi_acts_add_event(tdi_acts *acts, const td_trait *event, const void *record);

// Forgets the acts that the room has done.
void tdi_acts_confirm(tdi_acts *acts, uint64_t done);

// Writes the section, with its length.
void tdi_put_acts(tdi_writer *report, tdi_acts *acts, int64_t shift);

void tdi_acts_free(tdi_acts *acts);
