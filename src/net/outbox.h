// What a client tells its room of the entities that it holds or shares. It ends a report, as:
//
//   the sixteenths of a step by which the picture that the player acted on was behind the client's step;
//   its journal (net/journal.h);
//   writes, to the end. Each is an entity, wire number and exact fields: the present values of the writable
//   fields of an entity that the client holds, so a lost one needs no repeat. What moves carry is left out.
#pragma once

#include "net/motion.h"
#include "net/protocol.h"
#include "net/wire.h"

#define TDI_LAG_UNITS 16      // In a step.
#define TDI_MAX_WRITES 4096   // Bytes of writes in a report,
#define TDI_MAX_PROPOSAL 2048 // and of one proposal.

typedef struct tdi_outbox {
    td_world *world;
    const tdi_wire *wire;
    tdi_journal journal;
    tdi_motion motion;
    uint64_t lag;
    tdi_writer writes, scratch;
    uint64_t writes_hash;
    bool has_news; // Since the last report.
    TDI_ARRAY(td_entity) held;
    uint64_t held_look;
    uint32_t next_held; // Where the writes start, so that all get their turn when they do not fit.
} tdi_outbox;

// Set its `world` once there is one.
tdi_outbox tdi_empty_outbox(const tdi_wire *wire, const td_allocator *allocator);

// These keep their errors in the world.

// Around each update, by whose `step` the room may have done the first `done` entries of the journal.
void tdi_outbox_before_update(tdi_outbox *outbox);
void tdi_outbox_after_update(tdi_outbox *outbox, uint64_t done, int64_t step);

// Around each step that is not a replay. The second journals its moves and proposals, and gathers the writes.
// `shown` is the step at which remote entities were drawn before it.
void tdi_outbox_before_step(tdi_outbox *outbox);
void tdi_outbox_gather(tdi_outbox *outbox, double shown);

void tdi_put_outbox(tdi_writer *report, tdi_outbox *outbox);
void tdi_outbox_free(tdi_outbox *outbox);
