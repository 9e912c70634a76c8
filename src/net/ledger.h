// What a room has streamed: each sent value as clients hold it, and the frame in which it last changed. It is
// brought up to date once a frame for all clients, from the blocks that were written since the last.
#pragma once

#include "net/rows.h"
#include "world/world.h"

typedef struct tdi_ledger_slot {
    uint32_t generation; // 0 while nothing lives there.
    uint32_t owner;      // Who gets its owner-only traits.
    uint32_t holder;     // Whose client simulates it.
    uint32_t former;     // The generation before, which clients may still hold.
    bool is_shared;      // Its authority's mode.
    uint64_t born_at, former_born_at;
    uint64_t renewed_at;     // When its generation, owner or holder changed. It is then sent whole.
    uint64_t changed_at;     // When it was renewed, or a trait that all may hold changed.
    uint64_t own_changed_at; // When an owner-only trait did. Nothing that others are sent depends on this.
} tdi_ledger_slot;

typedef struct tdi_ledger_block {
    uint64_t alive;
    uint64_t renewed_at, changed_at; // The latest of its slots'.
    uint64_t changed;                // The slots that changed then.
    uint64_t moved_at, moved;        // The same for transforms, however slightly.
} tdi_ledger_block;

// A slot's steady entry (net/entries.h), drafted in the frame of its last change as its fields were rounded.
typedef struct tdi_draft {
    uint64_t bits;
    uint32_t length;  // Above TDI_WORD_BITS if it is too long, or the entry is not steady.
    uint16_t moving;  // How many of its fields with lanes changed in that frame,
    uint16_t stopped; // and how many that changed in the frame before did not. A steady entry has none.
} tdi_draft;

// By block, a trait's columns as the ledger last saw them, so that it rounds only the cells that differ.
typedef TDI_ARRAY(unsigned char *) tdi_copies;

// Starts as `{.world = ..., .wire = ...}`.
typedef struct tdi_ledger {
    td_world *world;
    const tdi_wire *wire;
    uint64_t frame; // Of the last update.
    uint64_t look;  // The world's clock then.
    TDI_ARRAY(tdi_ledger_block) blocks;
    TDI_ARRAY(tdi_ledger_slot) slots;
    TDI_ARRAY(tdi_draft) drafts; // By slot.
    tdi_rows rows;
    TDI_ARRAY(tdi_copies) copies; // By wire number.
    uint64_t roundings;           // How many cells it has rounded.
    TDI_ARRAY(uint64_t) owned;    // Sorted: each entity's owner, and its holder, above its index.
    bool is_owned_stale;
} tdi_ledger;

// Stamps with `frame` whatever differs from the world. After a failure it must succeed before it is read.
bool tdi_ledger_update(tdi_ledger *ledger, uint64_t frame, td_error *error);

// For the ledger's own files. The first stamps a slot as changed in a way that is not steady. The second
// returns false when memory runs out.
void tdi_ledger_note_upset(tdi_ledger *ledger, uint32_t index);
bool tdi_ledger_update_trait(tdi_ledger *ledger, const tdi_wire_trait *sent);

uint64_t tdi_ledger_older_changes(const tdi_ledger *ledger, uint32_t block, uint64_t since);

// The slots of a block that changed after a frame.
static inline uint64_t tdi_ledger_changes(const tdi_ledger *ledger, uint32_t block, uint64_t since) {
    const tdi_ledger_block *kept = &ledger->blocks.items[block];
    return kept->changed_at > since + 1 ? tdi_ledger_older_changes(ledger, block, since)
           : kept->changed_at > since   ? kept->changed
                                        : 0;
}

// A player's part of `owned`.
typedef struct tdi_owned {
    const uint64_t *entries;
    uint32_t count;
} tdi_owned;

tdi_owned tdi_ledger_owned(const tdi_ledger *ledger, uint32_t player);

// Leaves it as it started.
void tdi_ledger_free(tdi_ledger *ledger);
