// The events of the running step and of the one before it.
#pragma once

#include "base/arena.h"
#include "schema/schema.h"

#include <tandem/event.h>

typedef struct tdi_event {
    uint32_t trait_id;
    uint32_t stage;   // What emitted it: 0 for a command or the stream, else 1 + the system's index.
    uint32_t to;      // TD_TO_ROOM, TD_TO_ALL or a player.
    uint32_t sender;  // A player, or 0.
    bool is_outgoing; // On a client: a Client system wants it sent to the room. No system here reads it.
    td_bytes values;  // In named form (schema/named.h).
} tdi_event;

typedef struct tdi_event_list {
    TDI_ARRAY(tdi_event) events;
    tdi_arena values;
} tdi_event_list;

// Between steps: what the last step emitted, in order. A room sends on those that are not TD_TO_ROOM and not
// local, and a client those that are outgoing.
const tdi_event_list *tdi_last_events(td_world *world);

// Adds an event to the running step's, from its current stage. `event.values` is filled from `record`.
bool tdi_add_event(td_world *world, tdi_event event, const void *record);

// Adds one of the engine's own events, for the room's systems.
bool tdi_announce(td_world *world, const td_trait *event, const void *record);

// Copies the event and its values. False when memory runs out.
bool tdi_event_list_add(td_world *world, tdi_event_list *list, tdi_event event);
void tdi_event_list_clear(tdi_event_list *list);
void tdi_event_list_free(td_world *world, tdi_event_list *list);
