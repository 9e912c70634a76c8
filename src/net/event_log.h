// The events that a room has yet to put in every client's records, encoded once for all of them.
#pragma once

#include "net/bits.h"
#include "net/wire.h"

#define TDI_MAX_EVENT_BACKLOG (4 << 20) // Bytes kept for the slowest client.

typedef struct tdi_logged_event {
    const tdi_wire_trait *sent;
    uint64_t frame;
    uint32_t to;
    uint32_t joins; // How many had joined. Those who join later do not get it.
    uint32_t first_named, named_count;
    tdi_bit_run run; // Its fields.
} tdi_logged_event;

// Starts as `{.bytes = {.allocator = ...}, .texts = {.allocator = ...}}`.
typedef struct tdi_event_log {
    tdi_writer bytes;
    TDI_ARRAY(tdi_logged_event) events;
    TDI_ARRAY(td_entity) named; // The entities in each event's fields.
    tdi_arena texts;
} tdi_event_log;

// Adds what the last step emitted for clients. `joins` counts the joins so far. False when memory runs out.
bool tdi_event_log_add(tdi_event_log *log, td_world *world, const tdi_wire *wire, uint64_t frame,
                       uint32_t joins);

// How much a client may know of an entity that an event names.
typedef enum tdi_acquaintance {
    TDI_UNSEEN,
    TDI_UNSENT, // It is no secret, but the client has no handle for it.
    TDI_HELD,   // Now, or until this record.
} tdi_acquaintance;

typedef struct tdi_listener {
    uint32_t player;
    uint32_t join;         // Its place in the order of joins.
    uint64_t since;        // It has had the events up to this frame.
    bool takes_unreliable; // Only those, instead of only the others.
    tdi_acquaintance (*knows)(const void *context, td_entity entity);
    const void *context;
    uint64_t *tally; // Unless NULL, each event's bits are added to it, by trait id.
} tdi_listener;

// Writes a listener's events, each after its wire number plus one, and returns whether there were any. An
// event to all that names only unseen entities is left out, and in the rest any that is not held reads as
// none.
bool tdi_put_events(tdi_bit_writer *writer, tdi_event_log *log, const tdi_listener *listener);

// Forgets the events up to and including a frame.
void tdi_event_log_trim(tdi_event_log *log, uint64_t frame);

bool tdi_event_log_is_full(const tdi_event_log *log);
void tdi_event_log_free(tdi_event_log *log);
