// Change detection. A reader keeps a copy of each trait that it watches, and compares only the slots that
// were written since it last looked. Readers share nothing, so one's looking never alters what another hears.
#pragma once

#include "world/world.h"

// What one look found in one block.
typedef struct tdi_news {
    uint64_t added, changed, removed;
} tdi_news;

typedef struct tdi_watch {
    tdi_store *live;
    tdi_store seen;   // The live columns as last seen, then two columns of generations: see below.
    uint64_t seen_at; // The clock then.
    uint64_t look;    // The reader's look that `news` belongs to.
    TDI_ARRAY(tdi_news) news[TDI_ZONES];
    bool has_news; // If not, `news` is stale.
} tdi_watch;

struct td_reader {
    td_world *world;
    char *name;         // A system's reader has one, and is part of snapshots and images.
    const char *system; // The world's `reader_name` when that system runs, once it has.
    uint64_t look;
    TDI_ARRAY(tdi_watch *) watches;
};

// The generations of a block's entities when they were last seen, and of those found removed.
static inline uint32_t *tdi_seen_generations(const tdi_watch *watch, uint32_t index, bool of_removed) {
    uint32_t offset = watch->live->row_size + (of_removed ? sizeof(uint32_t) : 0);
    return (uint32_t *)(void *)tdi_cell(tdi_block_at(&watch->seen, index), index, offset, sizeof(uint32_t));
}

static inline tdi_news tdi_news_at(const tdi_watch *watch, uint32_t index) {
    uint32_t block = tdi_slot_of(index) / TDI_BLOCK_SLOTS;
    uint32_t zone = tdi_zone_of(index);
    return block < watch->news[zone].count ? watch->news[zone].items[block] : (tdi_news){0};
}

// These return NULL, with an error kept, when memory runs out.

// The system's reader of that name, made if need be.
td_reader *tdi_named_reader(td_world *world, const char *name);

// That of the running system, in the look of this run.
td_reader *tdi_running_reader(td_world *world);

// The reader's watch on a store, made if need be.
tdi_watch *tdi_watch_of(td_reader *reader, tdi_store *live);

// The same, with the news of the reader's current look.
tdi_watch *tdi_fresh_watch(td_reader *reader, tdi_store *live);

size_t tdi_reader_mark_blobs(const td_reader *reader);
