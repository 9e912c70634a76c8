// A client's memory of its recent steps, and what it does when the room's word for one of them arrives:
// nothing if it predicted that word, and otherwise it goes back to it and replays the steps since.
#pragma once

#include "net/blending.h"
#include "net/forecast.h"

// The longest rollback. It covers a round trip of about 2 s.
#define TDI_REMEMBERED_STEPS 128

typedef struct tdi_remembered_step {
    int64_t number;
    tdi_writer inputs;   // From tdi_put_inputs.
    td_entity body;      // The player's, if this client has authority over it.
    tdi_writer reported; // That body as the step began.
    tdi_writer state;    // As it ended (net/forecast.h).
    bool has_guess;
} tdi_remembered_step;

typedef struct tdi_rollback {
    td_world *world;
    tdi_forecast forecast;
    tdi_blending blending;
    tdi_writer exact;  // The last TDI_SECTION_PREDICTED.
    tdi_writer spoken; // The state that the room's word comes to.
    tdi_remembered_step present;
    tdi_remembered_step steps[TDI_REMEMBERED_STEPS];
    uint64_t corrections, replayed_steps;
} tdi_rollback;

// Opens a zeroed one, which must be freed before its world. False when memory runs out. The functions below
// keep their errors in the world.
bool tdi_rollback_open(tdi_rollback *rollback, td_world *world, const tdi_wire *wire);
void tdi_rollback_free(tdi_rollback *rollback);

// Call these around each step, once its inputs are set.
void tdi_rollback_before_step(tdi_rollback *rollback);
void tdi_rollback_after_step(tdi_rollback *rollback);

// Call these around each update. Between them the world holds the room's word in place of the client's
// predictions. `step` is the newest update's, and `section` may be empty. False if it is damaged.
void tdi_rollback_before_update(tdi_rollback *rollback);
bool tdi_rollback_after_update(tdi_rollback *rollback, int64_t step, td_bytes section);

// Gives the world another step number, and puts what moves by that number where it then is.
void tdi_rollback_renumber(tdi_rollback *rollback, int64_t number);
