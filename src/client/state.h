// The inside of a td_client, shared by client.c (its life and its update), connection.c (joining and
// reconnecting) and events.c.
#pragma once

#include "client/inputs.h"
#include "client/picture.h"
#include "client/websocket.h"
#include "net/client.h"
#include "step/events.h"

typedef enum tdi_call_state {
    TDI_CALL_NONE, // The client has stopped.
    TDI_CALL_DUE,  // When `seconds_to_call` have passed.
    TDI_CALL_OPENING,
    TDI_CALL_OPEN,
} tdi_call_state;

struct td_client {
    const td_game *game;
    td_allocator allocator;
    td_client_status status;
    td_error reason;  // Holds the status's.
    td_error mistake; // The first since the last update reported one.

    td_carrier carrier;
    tdi_websocket *websocket; // NULL with a carrier of the caller's.
    tdi_call_state call;
    double seconds_to_call;
    uint32_t failures;      // Of calls, since the room last took this client.
    uint32_t steps_unheard; // Not seconds, so that a program which was frozen does not blame its connection.
    bool has_played;        // Since it was made, or last stopped.

    char token[TDI_MAX_JOIN_TOKEN + 1];
    tdi_ticket ticket; // Zeroed if there is none.

    // A refusal ends a tdi_client, and a new one takes its place. The old one is shown until the new one
    // plays.
    tdi_client *speaking; // NULL if the next call needs a new one.
    tdi_client *shown;
    double steps_owed;

    tdi_inputs inputs;
    tdi_picture picture;
    tdi_event_list heard; // In the last update.
};

// Keeps the error for the next update to report, unless one is kept already. Returns false.
bool tdi_keep_mistake(td_client *client, const td_error *error);

// Opens a connection if one is due, and takes what has arrived.
void tdi_tend_connection(td_client *client, double seconds);

// Before a step: gives up on a connection that has long been silent. Returns whether the step should run.
bool tdi_connection_allows_step(td_client *client);

// Acts on what `speaking` has made of the room's answers.
void tdi_follow_answers(td_client *client);

// Closes the connection, until td_client_join_again. `reason` may be the client's own.
void tdi_stop_client(td_client *client, td_cause cause, const char *reason);

// Adds the events of the world's last step to those heard. `context` is the client.
void tdi_hear_events(void *context, td_world *world);
