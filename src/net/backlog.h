// A room's copy of one client's journal, from which it submits each entry when its turn has come.
//
// A client runs ahead, so a move waits for its step, and a jittery line gives an even walk. Late moves catch
// up at a few times their speed. A proposal waits for the step after the moves before it, so that a guard
// sees the player where they were when they made it.
#pragma once

#include "net/journal.h"
#include "net/wire.h"

// Zeroed, it is ready. Free its journal.
typedef struct tdi_backlog {
    tdi_journal journal; // `first` is the count of entries done.
    float lag;           // As last submitted for tdi_sight (physics/rewind.h).
    uint64_t done_at;    // The frame that first carries that count.
} tdi_backlog;

// Reads the lag and the journal of a report that the client made in its `step`, and submits the lag if the
// game has a use for it. Damaged bytes fail the cursor.
void tdi_backlog_take(tdi_backlog *backlog, td_world *world, uint32_t player, int64_t step,
                      tdi_cursor *report);

// Submits what is due in the world's next step. False if a proposal is damaged.
bool tdi_backlog_submit(tdi_backlog *backlog, td_world *world, const tdi_wire *wire, uint32_t player,
                        uint64_t next_frame);

// The journal's section of an update, which is empty if the frame `baseline` has said the same.
void tdi_put_backlog_answer(tdi_writer *writer, const tdi_backlog *backlog, uint64_t baseline);
