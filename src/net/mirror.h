// Applies a room's updates to a client's world, each one whole and between steps.
#pragma once

#include "net/replica.h"
#include "net/smoothing.h"
#include "net/update.h"
#include "net/wire.h"

// Starts as `{.world = ..., .wire = ...}`.
typedef struct tdi_mirror {
    td_world *world;
    const tdi_wire *wire;
    int64_t step;              // The room's, in the frame that the world holds.
    td_bytes clock, predicted; // Sections of the last call's message. Empty if it was ignored.
    uint64_t frame;            // The one that the world holds.
    uint64_t acts_done;        // By the room, as of that frame.
    uint64_t corrections;
    uint64_t entries_done; // Of the journal (net/journal.h), likewise.
    tdi_smoothing smoothing;
    tdi_replica replica;
} tdi_mirror;

// Takes what follows an update's first byte, and ignores one that is not newer than the world. False if it is
// damaged or memory ran out, which leaves the world readable but no longer the room's.
bool tdi_mirror_apply(tdi_mirror *mirror, tdi_cursor *message);

// Every streamed value enters the world here: `fields` of `record`, for an entity that is alive.
bool tdi_mirror_write(tdi_mirror *mirror, const tdi_wire_trait *sent, td_entity entity, const void *record,
                      td_field_set fields);

void tdi_mirror_free(tdi_mirror *mirror, const td_allocator *allocator);
