// A client's end of a feed (net/feed.h): what it has been sent, and the reading of records into its world.
#pragma once

#include "net/references.h"
#include "net/rows.h"
#include "net/update.h"

// Zeroed, it holds nothing.
typedef struct tdi_replica {
    tdi_rows rows;
    TDI_ARRAY(uint32_t) generations; // By slot, or 0 if nothing is held there.
    tdi_references references;
    TDI_ARRAY(uint32_t) hot, next_hot; // Indices, rising.
    tdi_writer records;                // Those that wait for their update, each with its length.
    TDI_ARRAY(td_entity) renewed;      // Sent whole by the record being read, though the world had them.
    TDI_ARRAY(td_entity) leavers;      // Out of view, and still in the world until its next step.
    tdi_arena texts;

    // Of the last record.
    uint64_t frame;
    int64_t step;
    uint32_t cadence;
} tdi_replica;

struct tdi_mirror;

// Keeps a record until the next update, so that the world never holds state without what came with it. Each
// of these two returns false over damage, or when memory runs out.
bool tdi_replica_keep_record(struct tdi_mirror *mirror, td_bytes record);

// The first part of applying an update: brings entities, traits and events up to its step.
bool tdi_replica_take_state(struct tdi_mirror *mirror, const tdi_update *update);

// Call it once for each tick of the client's clock, before the world steps.
void tdi_replica_tick(struct tdi_mirror *mirror);

void tdi_replica_free(tdi_replica *replica, const td_allocator *allocator);

static inline bool tdi_replica_holds(const tdi_replica *replica, td_entity entity) {
    return entity.index < replica->generations.count && !td_is_none(entity) &&
           replica->generations.items[entity.index] == entity.generation;
}
