// A client without a world. It sends a room what a real client does, and acknowledges records without
// decoding them, so that one small machine can play against a room that is far larger than it could mirror.
#pragma once

#include "net/channel.h"
#include "net/journal.h"
#include "net/wire.h"

#include <tandem/player.h>

// Starts as `{.wire = ..., .send = ...}`, with the wire of the room's game. Any fault ends the program.
typedef struct stand_in {
    const tdi_wire *wire;
    td_sink send;
    uint32_t player;     // 0 until it is welcomed.
    int64_t step, known; // The last that it has run, and that of its last update.
    tdi_journal journal; // Its owner adds the moves of each step before stand_in_step.
    tdi_receiver channel;
    td_input input;
    tdi_writer acts; // Each unconfirmed one's step, and its bytes.
    uint64_t frame, first_act, reports, reported_entries;
    int64_t ticks, report_due;
} stand_in;

void stand_in_receive(stand_in *s, td_bytes message);

// Ends the step after `step`, and sends what is due.
void stand_in_step(stand_in *s, const td_input *input);
