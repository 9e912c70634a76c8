#include "net/backlog.h"

#include "net/codec.h"
#include "net/outbox.h"
#include "physics/rewind.h"
#include "schema/named.h"
#include "schema/record.h"
#include "step/commands.h"
#include "step/runtime.h"

#include <math.h>
#include <tandem/prediction.h>
#include <tandem/rewind.h>

enum {
    MOST_ENTRIES = 512,
    MOST_PROPOSAL_BYTES = 32 << 10,
    MOST_ENTRIES_PER_STEP = 256,
    // Of the client's steps in one of the room's. At 5 m/s a character then still meets every sensor.
    CATCH_UP = 4,
    // Steps. A move that has waited this long is from a clock that is wrong, and goes at the room's pace.
    LONGEST_WAIT = 15,
};

// Steps by which a player's lag must change to be worth a command.
static const float LAG_TOLERANCE = 0.1F;

// The input of a report that is late is acted on late, and its picture is that much older.
static void submit_lag(tdi_backlog *backlog, td_world *world, uint32_t player, int64_t step,
                       uint64_t reported) {
    int64_t late = td_world_step_number(world) + 1 - step;
    float lag = fminf((float)reported / TDI_LAG_UNITS + (float)(late > 0 ? late : 0), TD_STEPS_PER_SECOND);
    if (fabsf(lag - backlog->lag) > LAG_TOLERANCE &&
        tdi_game_lists(tdi_runtime_of(world)->game, &td_rewind_plugin) &&
        !td_is_none(td_seat(world, player)) &&
        td_submit_edit(world, td_seat(world, player), TD_PROPS(tdi_sight, .lag = lag))) {
        backlog->lag = lag;
    }
}

void tdi_backlog_take(tdi_backlog *backlog, td_world *world, uint32_t player, int64_t step,
                      tdi_cursor *report) {
    submit_lag(backlog, world, player, step, tdi_take_varint(report));
    // After memory ran out the entries are still whole, and the report repeats those that are missing.
    backlog->journal.proposals.failed = false;
    backlog->journal.proposals.allocator = &world->allocator;
    uint32_t had = backlog->journal.entries.count;
    tdi_take_journal(report, &backlog->journal, MOST_ENTRIES, MOST_PROPOSAL_BYTES,
                     td_world_step_number(world));
    // A proposal has no step of its own, and was made no later than the report that first brings it.
    for (uint32_t i = had; i < backlog->journal.entries.count; i++) {
        if (backlog->journal.entries.items[i].proposal_size) {
            backlog->journal.entries.items[i].move.numbers[TDI_MOVE_STEP] = step;
        }
    }
}

static bool submit_proposal(td_world *world, const tdi_wire *wire, uint32_t player, td_bytes bytes) {
    tdi_cursor proposal = tdi_cursor_over(bytes);
    tdi_write write = {.player = player, .entity = tdi_take_entity(&proposal)};
    const tdi_wire_trait *sent = tdi_take_wire_trait(&proposal, wire);
    if (!sent || sent->route > TDI_ROUTE_OWN) {
        return false;
    }
    TDI_RECORD(record, sent->trait->declared);
    write.trait = sent->trait;
    write.record = record;
    write.base = tdi_take_u32(&proposal);
    write.fields = tdi_take_exact(&proposal, sent->trait->declared, record);
    if (!proposal.failed) {
        tdi_submit_proposal(world, &write);
    }
    return !proposal.failed;
}

// What one of the room's steps has taken so far.
typedef struct turn {
    int64_t now, last_step;
    uint32_t steps;
    bool has_proposed, moves_player;
} turn;

static bool takes(turn *so_far, const tdi_entry *entry) {
    int64_t step = entry->move.numbers[TDI_MOVE_STEP];
    if (entry->proposal_size) {
        // A character that the room moves must first have got to where its player made the proposal.
        if (so_far->moves_player && step >= so_far->now && so_far->now - entry->noted_at < LONGEST_WAIT) {
            return false;
        }
        // A client that proposes in every step could never catch up if each of them waited.
        so_far->has_proposed |= !so_far->steps;
        return so_far->has_proposed;
    }
    if (so_far->steps && step == so_far->last_step) {
        return true;
    }
    bool is_due = step <= so_far->now || (!so_far->steps && so_far->now - entry->noted_at >= LONGEST_WAIT);
    so_far->last_step = step;
    return is_due && so_far->steps++ < CATCH_UP;
}

bool tdi_backlog_submit(tdi_backlog *backlog, td_world *world, const tdi_wire *wire, uint32_t player,
                        uint64_t next_frame) {
    tdi_journal *journal = &backlog->journal;
    td_entity body = TD_GET(world, td_seat(world, player), td_player).body;
    turn so_far = {.now = td_world_step_number(world) + 1, .moves_player = TD_HAS(world, body, td_predicted)};
    const uint8_t *proposal = journal->proposals.data;
    uint32_t count = 0;
    for (; count < journal->entries.count && count < MOST_ENTRIES_PER_STEP; count++) {
        const tdi_entry *entry = &journal->entries.items[count];
        if (!takes(&so_far, entry)) {
            break;
        }
        if (!entry->proposal_size) {
            tdi_submit_move(world, player, entry->entity, &entry->move);
        } else if (submit_proposal(world, wire, player, (td_bytes){proposal, entry->proposal_size})) {
            proposal += entry->proposal_size;
        } else {
            return false;
        }
    }
    if (count) {
        tdi_journal_forget(journal, journal->first + count);
        backlog->done_at = next_frame;
    }
    return true;
}

void tdi_put_backlog_answer(tdi_writer *writer, const tdi_backlog *backlog, uint64_t baseline) {
    if (backlog->done_at > baseline) {
        tdi_put_varint(writer, backlog->journal.first);
    }
}
