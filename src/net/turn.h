// One feed's turn in one frame. feed.c plans it, turn_auction.c keeps it to the budget, and turn_record.c
// writes it.
#pragma once

#include "net/feed.h"

#define TDI_WAIT_BITS 0x7fffffffu // Of a frame. They wrap after years of waiting.

typedef struct tdi_turn {
    tdi_feed *feed;
    tdi_source *source;
    const tdi_ledger *ledger;
    const tdi_viewer *viewer;
    tdi_plan *plan; // A block that it has not touched stays as the feed holds it.
    bool has_news;
} tdi_turn;

static inline tdi_plan_block *tdi_planned_at(const tdi_turn *t, uint32_t index) {
    return &t->plan->blocks.items[index / TDI_BLOCK_SLOTS];
}

// The last frame in which the client needed nothing more of a slot.
static inline uint64_t tdi_waited_since(const tdi_turn *t, uint32_t index) {
    uint64_t frame = t->feed->frame;
    return tdi_planned_at(t, index)->waiting & tdi_bit_of(index)
               ? frame - ((frame - tdi_map_get(&t->feed->waits, index)) & TDI_WAIT_BITS)
               : frame;
}

// The frame as of which the client holds a slot of a touched block, or 0 if it does not.
static inline uint64_t tdi_held_since(const tdi_turn *t, uint32_t index) {
    return tdi_planned_at(t, index)->held & tdi_bit_of(index) ? tdi_waited_since(t, index) : 0;
}

// The slots of a block whose entries may be the ledger's drafts.
static inline uint64_t tdi_drafted(const tdi_turn *t, const tdi_plan_block *block) {
    return t->feed->frame + 1 == t->ledger->frame && !t->source->tally
               ? block->due & block->held & block->wanted & ~block->waiting
               : 0;
}

// Whether so many bytes of entries that could wait need not.
static inline bool tdi_fits_budget(const tdi_feed *feed, double bytes) {
    return bytes == 0 || bytes <= tdi_budget_spendable(&feed->budget);
}

// Sets the source's `spent`. Leaves `due` with the slots that get an entry, and `wanted` with those that the
// client will then hold. False when memory runs out.
bool tdi_keep_to_budget(tdi_turn *t);

// The hot entries and the others. Returns the bits of those that could have waited.
uint64_t tdi_put_planned_entries(tdi_bit_writer *bits, const tdi_turn *t);

// Fills the source's `record` and `sparks`, and returns the same.
uint64_t tdi_put_record(tdi_turn *t, tdi_subscriber subscriber);
