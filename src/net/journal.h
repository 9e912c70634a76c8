// A client's journal: the moves of its bodies and its proposals for shared entities, in the order that it
// made them. Entries are numbered from 0. Each report repeats those that the room has not done, so the room
// meets every step of a path, whatever is lost.
//
// In a report: the number of the first entry, then the entries with their length. Each starts with a varint:
//   0      a proposal, with its length: entity, wire number, u32 base (step/writes.h), exact fields
//   1      an entity that these entries have not named yet, and its move against zeros (step/moves.h)
//   2 + n  a move of the nth entity that they have named, from 0, against its move before
//
// In an update, the journal's section is the count of entries that the room has done.
#pragma once

#include "step/moves.h"

#define TDI_MAX_JOURNAL_BODIES 64 // That one report names.

typedef struct tdi_entry {
    td_entity entity;
    uint32_t proposal_size; // Of its share of `proposals`. 0 for a move.
    int64_t noted_at;       // When it was added, by its keeper's clock.
    tdi_move move;
} tdi_entry;

// Starts as `{.proposals = {.allocator = ...}}`.
typedef struct tdi_journal {
    uint64_t first; // The number of `entries.items[0]`.
    TDI_ARRAY(tdi_entry) entries;
    tdi_writer proposals; // In the order of their entries. Its `failed` covers the whole journal.
} tdi_journal;

// The number that the next entry will have.
static inline uint64_t tdi_journal_end(const tdi_journal *journal) {
    return journal->first + journal->entries.count;
}

void tdi_journal_add_move(tdi_journal *journal, td_entity entity, const tdi_move *move, int64_t now);
void tdi_journal_add_proposal(tdi_journal *journal, td_bytes proposal, int64_t now);

// Forgets the entries numbered below `done`.
void tdi_journal_forget(tdi_journal *journal, uint64_t done);

// Writes the first entry, and as many more as begin within `size` bytes. It empties `scratch`.
void tdi_put_journal(tdi_writer *report, const tdi_journal *journal, size_t size, tdi_writer *scratch);

// Adds those of a report's entries that are new, until it holds `most` entries or `most_bytes` of proposals.
// The rest come again. Damaged bytes fail the cursor.
void tdi_take_journal(tdi_cursor *report, tdi_journal *journal, uint32_t most, size_t most_bytes,
                      int64_t now);

void tdi_journal_free(tdi_journal *journal);
