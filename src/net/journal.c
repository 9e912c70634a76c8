#include "net/journal.h"

#include "schema/named.h"

#include <string.h>

enum { PROPOSAL, NEW_BODY, FIRST_NAMED };

static void add(tdi_journal *journal, const tdi_entry *entry) {
    journal->proposals.failed |= !TDI_PUSH(journal->proposals.allocator, &journal->entries, *entry);
}

void tdi_journal_add_move(tdi_journal *journal, td_entity entity, const tdi_move *move, int64_t now) {
    add(journal, &(tdi_entry){.entity = entity, .noted_at = now, .move = *move});
}

void tdi_journal_add_proposal(tdi_journal *journal, td_bytes proposal, int64_t now) {
    size_t before = journal->proposals.size;
    tdi_put(&journal->proposals, proposal.data, proposal.size);
    if (!journal->proposals.failed) {
        add(journal, &(tdi_entry){.proposal_size = (uint32_t)proposal.size, .noted_at = now});
    }
    journal->proposals.size = journal->proposals.failed ? before : journal->proposals.size;
}

void tdi_journal_forget(tdi_journal *journal, uint64_t done) {
    uint32_t count = 0;
    size_t size = 0;
    for (; count < journal->entries.count && journal->first + count < done; count++) {
        size += journal->entries.items[count].proposal_size;
    }
    if (count) {
        journal->first += count;
        journal->entries.count -= count;
        memmove(journal->entries.items, journal->entries.items + count,
                journal->entries.count * sizeof(tdi_entry));
    }
    if (size) {
        journal->proposals.size -= size;
        memmove(journal->proposals.data, journal->proposals.data + size, journal->proposals.size);
    }
}

// The latest entry of each body that a report has named.
typedef struct named_bodies {
    uint32_t count;
    const tdi_entry *latest[TDI_MAX_JOURNAL_BODIES];
} named_bodies;

// False if it would be one body too many.
static bool put_move(tdi_writer *writer, named_bodies *named, const tdi_entry *entry) {
    uint32_t n = 0;
    while (n < named->count && !td_same(named->latest[n]->entity, entry->entity)) {
        n++;
    }
    if (n == TDI_MAX_JOURNAL_BODIES) {
        return false;
    }
    if (n == named->count) {
        tdi_put_varint(writer, NEW_BODY);
        tdi_put_entity(writer, entry->entity);
        tdi_put_move(writer, &entry->move, NULL);
        named->count++;
    } else {
        tdi_put_varint(writer, FIRST_NAMED + n);
        tdi_put_move(writer, &entry->move, &named->latest[n]->move);
    }
    named->latest[n] = entry;
    return true;
}

void tdi_put_journal(tdi_writer *report, const tdi_journal *journal, size_t size, tdi_writer *scratch) {
    tdi_writer_clear(scratch);
    named_bodies named;
    named.count = 0;
    const uint8_t *proposal = journal->proposals.data;
    for (uint32_t i = 0; i < journal->entries.count; i++) {
        const tdi_entry *entry = &journal->entries.items[i];
        if (i && scratch->size + entry->proposal_size > size) {
            break;
        }
        if (entry->proposal_size) {
            tdi_put_varint(scratch, PROPOSAL);
            tdi_put_bytes(scratch, (td_bytes){proposal, entry->proposal_size});
            proposal += entry->proposal_size;
        } else if (!put_move(scratch, &named, entry)) {
            break;
        }
    }
    tdi_put_varint(report, journal->first);
    tdi_put_bytes(report, tdi_written(scratch));
    report->failed |= scratch->failed || journal->proposals.failed;
}

typedef struct read_bodies {
    uint32_t count;
    td_entity entities[TDI_MAX_JOURNAL_BODIES];
    tdi_move latest[TDI_MAX_JOURNAL_BODIES];
} read_bodies;

// Returns where in `read` it put the move.
static uint32_t take_move(tdi_cursor *entries, read_bodies *read, uint64_t kind) {
    if (kind == NEW_BODY && read->count < TDI_MAX_JOURNAL_BODIES) {
        read->entities[read->count] = tdi_take_entity(entries);
        tdi_take_move(entries, &read->latest[read->count], NULL);
        return read->count++;
    }
    uint64_t n = kind - FIRST_NAMED;
    if (n >= read->count) {
        return tdi_cursor_fail(entries);
    }
    tdi_take_move(entries, &read->latest[n], &read->latest[n]);
    return (uint32_t)n;
}

void tdi_take_journal(tdi_cursor *report, tdi_journal *journal, uint32_t most, size_t most_bytes,
                      int64_t now) {
    uint64_t number = tdi_take_varint(report);
    tdi_cursor entries = tdi_cursor_over(tdi_take_bytes(report));
    // A client forgets only what the room has done.
    entries.failed |= number > journal->first;
    read_bodies read;
    read.count = 0;
    for (; entries.left && !entries.failed && journal->entries.count < most &&
           journal->proposals.size < most_bytes;
         number++) {
        uint64_t kind = tdi_take_varint(&entries);
        td_bytes proposal = kind == PROPOSAL ? tdi_take_bytes(&entries) : (td_bytes){0};
        uint32_t n = kind == PROPOSAL ? 0 : take_move(&entries, &read, kind);
        entries.failed |= kind == PROPOSAL && !proposal.size;
        if (entries.failed || number != tdi_journal_end(journal)) {
            continue;
        }
        if (kind == PROPOSAL) {
            tdi_journal_add_proposal(journal, proposal, now);
        } else {
            tdi_journal_add_move(journal, read.entities[n], &read.latest[n], now);
        }
    }
    if (entries.failed) {
        tdi_cursor_fail(report);
    }
}

void tdi_journal_free(tdi_journal *journal) {
    if (journal->proposals.allocator) {
        TDI_FREE_ARRAY(journal->proposals.allocator, &journal->entries);
        tdi_writer_free(&journal->proposals);
    }
}
