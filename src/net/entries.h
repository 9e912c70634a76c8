// An entry is what one frame says of one entity. It depends on a client only through how long ago that client
// last had the entity current, so it is encoded once and copied to all who need it, whatever else they see.
// docs/protocol.md has the format.
#pragma once

#include "net/ledger.h"

// An entry starts with one of these as a number. The commonest are the shortest.
typedef enum tdi_entry_kind {
    TDI_ENTRY_STEADY,  // Since the frame before, in just the fields that changed in that one.
    TDI_ENTRY_CHANGED, // Since the frame before.
    TDI_ENTRY_NOTHING,
    TDI_ENTRY_WHOLE,
    TDI_ENTRY_REFRESH, // Since an older frame, so without forecasts.
    TDI_ENTRY_LEFT,    // It is out of view, and may return.
    TDI_ENTRY_DIED,
} tdi_entry_kind;

typedef enum tdi_row_change {
    TDI_ROW_WHOLE,   // Fields that are left out are at their defaults.
    TDI_ROW_CHANGED, // Fields that are left out stay as they are.
    TDI_ROW_REMOVED,
} tdi_row_change;

typedef struct tdi_cached_entry {
    uint64_t frame, since;
    tdi_bit_run run;
} tdi_cached_entry;

// Starts as `{.ledger = ..., .bytes = {.allocator = ...}}`. The world must be as the ledger last saw it.
typedef struct tdi_entries {
    const tdi_ledger *ledger;
    tdi_writer bytes;                  // This frame's runs.
    TDI_ARRAY(tdi_cached_entry) next;  // By slot, for clients that had the frame before.
    TDI_ARRAY(tdi_cached_entry) older; // By slot, for the latest other `since` that was asked for.
    uint64_t encodings;                // How many it has made.
} tdi_entries;

// Call it after each update of the ledger. False when memory runs out.
bool tdi_entries_begin(tdi_entries *entries);

tdi_bit_run tdi_encode_entry(tdi_entries *entries, tdi_cached_entry *cached, uint32_t index, uint64_t since);

// The entry, among `bytes`, for a client that had a living entity current at `since`: 0 if it does not hold
// it.
static inline tdi_bit_run tdi_entry_of(tdi_entries *entries, uint32_t index, uint64_t since) {
    uint64_t frame = entries->ledger->frame;
    tdi_cached_entry *cached =
        since + 1 == frame ? &entries->next.items[index] : &entries->older.items[index];
    return cached->frame == frame && cached->since == since ? cached->run
                                                            : tdi_encode_entry(entries, cached, index, since);
}

// The same entry for a client that had the entity current in the frame before, if the entity has changed
// since and the ledger's draft is all of it. Otherwise NULL.
static inline const tdi_draft *tdi_finished_draft(const tdi_ledger *ledger, uint32_t index) {
    const tdi_draft *draft = &ledger->drafts.items[index];
    return draft->length <= TDI_WORD_BITS && !draft->stopped ? draft : NULL;
}

// Writes an entry afresh. Unless `tally` is NULL, each trait's bits are added to it, by trait id.
void tdi_put_entry(tdi_bit_writer *writer, const tdi_ledger *ledger, uint32_t index, uint64_t since,
                   uint64_t *tally);

// The entity's owner-only rows that changed after `since`.
void tdi_put_own_rows(tdi_bit_writer *writer, const tdi_ledger *ledger, uint32_t index, uint64_t since,
                      uint64_t *tally);

void tdi_entries_free(tdi_entries *entries);
