// A feed is a room's account of what one client holds. Each frame it yields a record: the entries, owner-only
// rows and events that bring the client from its last record to the present. Records must arrive in order, so
// they travel on a channel. A feed that misses frames, as when its channel is backed up, just yields a larger
// one.
#pragma once

#include "net/budget.h"
#include "net/entries.h"
#include "net/event_log.h"

typedef struct tdi_feed_block {
    uint32_t number;
    uint64_t held, hot, waiting; // As in net/plan.h.
} tdi_feed_block;

// Zeroed, it is a client that holds nothing.
typedef struct tdi_feed {
    TDI_ARRAY(tdi_feed_block) blocks; // Only those that are not empty, by rising number.
    tdi_map waits;  // For each waiting entity, the low bits of the last frame in which it did not wait.
    uint64_t frame; // The client is current as of this one, but for what waits.
    tdi_budget budget;

    // As of that frame.
    tdi_outlook outlook; // Zeroed if anything waits.
    bool holds_all;      // It sees everything, and nothing waits.
    bool is_in_chorus;   // It did so in the frame before too, so its blocks are those of any other such feed.

    // Of its last record.
    uint64_t record_frame;
    int64_t record_step;
    uint32_t record_cadence;
} tdi_feed;

// The entries of one frame for every feed that was in the chorus in the frame before.
typedef struct tdi_chorus {
    tdi_feed feed; // One that has had them.
    tdi_writer bytes;
    tdi_bit_run run;
    uint64_t waitable_bits; // Those of living entities, but for TD_ROOT's.
    bool has_news;
    bool is_still; // They leave a feed's blocks as they were.
} tdi_chorus;

// What all of a room's feeds share. While it has no players it holds no memory.
typedef struct tdi_source {
    tdi_stream_settings settings;
    tdi_ledger ledger;
    tdi_entries entries;
    tdi_atlas atlas;
    tdi_chorus chorus;
    tdi_event_log log;
    uint64_t *tally;         // Bits sent, by trait id. NULL unless somebody has asked.
    uint64_t planned_blocks; // By all turns so far.

    // Of the feed whose turn it is.
    tdi_plan plan;
    tdi_bids bids;
    tdi_writer record; // A whole message (net/protocol.h), or empty if there is nothing to say.
    tdi_writer sparks; // Its unreliable events, or empty.
    tdi_viewer viewer;
    bool joins_chorus; // Its entries are the chorus's, and the plan is empty.
    double spent;      // Bytes of the record that could have waited.
} tdi_source;

// The source must not move.
void tdi_source_open(tdi_source *source, td_world *world, const tdi_wire *wire, tdi_stream_settings settings);

// Steps from one frame to the next.
uint32_t tdi_source_cadence(const tdi_source *source);

// Catches up with the world, which must then stay as it is until every feed has had its turn.
bool tdi_source_begin_frame(tdi_source *source, uint64_t frame, td_error *error);

// Frees all but the tally. It can be used again by feeds that start afresh.
void tdi_source_clear(tdi_source *source);

// Who a feed is for. `join` and `joined_at` tell which events came after its player.
typedef struct tdi_subscriber {
    uint32_t player, join;
    uint64_t joined_at;
} tdi_subscriber;

// Fills the source's `record` and `sparks`. False when memory runs out. Either way, end the turn.
bool tdi_feed_write(tdi_feed *feed, tdi_source *source, tdi_subscriber subscriber);

// Unless the record is sure to be delivered, the feed is left as it was.
void tdi_feed_end_turn(tdi_feed *feed, tdi_source *source, bool is_delivered);

// Leaves it zeroed.
void tdi_feed_free(tdi_feed *feed, const td_allocator *allocator);
