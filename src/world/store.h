// One trait's values for every entity.
//
// An entity's index is a zone (shared or local) and a slot. Slots are grouped in blocks of 64, which carry a
// presence mask and a stamp, and blocks in pages, which hold a column for each field. Pages hold 64, 64, 128,
// 256 and 512 slots, then 1,024, and from slot 16,384 on 8,192. So a small world is small, and a large one
// has columns long enough for the processor to stream. A page is made on first use, and moves only between
// steps, through world/movables.h.
#pragma once

#include "schema/schema.h"
#include "world/cells.h"

#define TDI_BLOCK_SLOTS 64
#define TDI_KNOWN_SETS 4
#define TDI_LOCAL_BIT 0x80000000u

enum { TDI_SHARED_ZONE, TDI_LOCAL_ZONE, TDI_ZONES };

typedef td_block_ tdi_block;

typedef struct tdi_store {
    td_blocks_ zones[TDI_ZONES];
    const tdi_trait *trait;
    uint32_t row_size; // The trait's, or more in a store with columns of its own after them.
    uint64_t stamp;    // The latest of its blocks' stamps.
    uint64_t hash, hashed_at;
    uint64_t unkept_hash; // The part of `hash` from blocks that have no `hashes`.
    // Which fields the latest few TD_SETs named, since finding out takes parsing their text.
    struct tdi_known_set {
        const char *initializer;
        td_field_set passed;
    } known_sets[TDI_KNOWN_SETS];
} tdi_store;

static inline uint32_t tdi_zone_of(uint32_t index) {
    return index >> 31;
}

static inline uint32_t tdi_slot_of(uint32_t index) {
    return index & ~TDI_LOCAL_BIT;
}

// The index of a block's first slot.
static inline uint32_t tdi_first_index(uint32_t zone, uint32_t block) {
    return zone << 31 | block * TDI_BLOCK_SLOTS;
}

static inline uint64_t tdi_bit_of(uint32_t index) {
    return (uint64_t)1 << (index % TDI_BLOCK_SLOTS);
}

static inline uint32_t tdi_page_capacity(uint32_t index) {
    return td_page_capacity_(tdi_slot_of(index));
}

// How many blocks share the page of this one.
static inline uint32_t tdi_page_blocks(uint32_t block) {
    return tdi_page_capacity(block * TDI_BLOCK_SLOTS) / TDI_BLOCK_SLOTS;
}

// The block around an index, or NULL if the store does not reach that far.
static inline tdi_block *tdi_block_at(const tdi_store *store, uint32_t index) {
    uint32_t block = tdi_slot_of(index) / TDI_BLOCK_SLOTS;
    uint32_t zone = tdi_zone_of(index);
    return block < store->zones[zone].count ? &store->zones[zone].items[block] : NULL;
}

static inline uint64_t tdi_present_at(const tdi_store *store, uint32_t index) {
    const tdi_block *block = tdi_block_at(store, index);
    return block ? block->present : 0;
}

// The cell of an index in the column at `offset`, whose cells take `size` bytes.
static inline unsigned char *tdi_cell(const tdi_block *block, uint32_t index, uint32_t offset,
                                      uint32_t size) {
    uint32_t capacity = tdi_page_capacity(index);
    return block->page + (size_t)offset * capacity + (size_t)(index & (capacity - 1)) * size;
}

static inline unsigned char *tdi_column_cell(const tdi_block *block, uint32_t index,
                                             const tdi_column *column) {
    return tdi_cell(block, index, column->offset, column->size);
}

// The blob in a boxed cell.
static inline const char *tdi_cell_blob(const tdi_block *block, uint32_t index, const tdi_column *column) {
    return *(const char *const *)(const void *)tdi_column_cell(block, index, column);
}

static inline void tdi_stamp(tdi_store *store, tdi_block *block, uint64_t slots, uint64_t clock) {
    if (block->stamp != clock) {
        block->earlier = block->stamp;
        block->stamp = store->stamp = clock;
        block->written = 0;
    }
    block->written |= slots;
}

// The slots that may have been written, added or removed after a look. A block remembers them for its latest
// stamp only, so whoever has missed two stamps gets every slot.
static inline uint64_t tdi_written_since(const tdi_block *block, uint64_t look) {
    return block->stamp <= look ? 0 : block->earlier <= look ? block->written : UINT64_MAX;
}

// Whether a store, which may be NULL, has had a block of shared entities written since a look at the clock.
static inline bool tdi_was_written(const tdi_store *store, uint32_t block, uint64_t look) {
    const tdi_block *written = store ? tdi_block_at(store, block * TDI_BLOCK_SLOTS) : NULL;
    return written && written->stamp > look;
}

// Whether it is quicker to go through these slots one by one than through the block's columns whole.
static inline bool tdi_are_few(uint64_t slots) {
    for (int i = 0; i < 8 && slots; i++) {
        slots &= slots - 1;
    }
    return slots == 0;
}

// The block around an index, with its page made. It may move the store's other blocks, but never a page.
tdi_block *tdi_store_reach(const td_allocator *allocator, tdi_store *store, uint32_t index);

// Fills a record from a slot that is present. Strings point at the world's blobs.
void tdi_store_read(const tdi_store *store, uint32_t index, void *record);

// The same, but it leaves boxed lists and arrays unset. Unpacking those is most of a read's cost.
void tdi_store_read_without_lists(const tdi_store *store, uint32_t index, void *record);

// Marks the blobs of every present slot, and returns how many cells that took.
size_t tdi_store_mark_blobs(const tdi_store *store);

void tdi_store_free(const td_allocator *allocator, tdi_store *store);
