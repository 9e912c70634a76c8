// One player's end of a room: a world that follows the room's stream. It has no socket and no clock. Its
// owner hands it each message that arrives, and steps it 60 times a second from the moment it can send.
#pragma once

#include "net/greeting.h"

#include <tandem/testing.h>

typedef struct tdi_client tdi_client;

typedef enum tdi_client_state {
    TDI_CLIENT_CONNECTING, // It has no world yet.
    TDI_CLIENT_PLAYING,
    TDI_CLIENT_REFUSED, // For good. A world that it already had stays readable.
} tdi_client_state;

typedef struct tdi_client_def {
    const td_game *game;
    td_sink send; // Takes one whole message a call, only during tdi_client_step. It may lose any.
    td_allocator allocator;
    tdi_ticket ticket; // An earlier client's, to take its seat if the room still keeps it.
    const char *token; // A signed join token, or NULL. It must outlive the client.
    bool is_lossless;  // As a WebSocket is. A new input is then reported once, and not three steps running.

    // Unless NULL, called after each step of the world, of which one tdi_client_step may run several.
    void (*after_step)(void *context, td_world *world);
    void *context;
} tdi_client_def;

// The game must outlive it. NULL when memory runs out.
tdi_client *tdi_client_create(const tdi_client_def *def, td_error *error);

// Destroys its world too, so destroy that world's stage first.
void tdi_client_destroy(tdi_client *client);

// Takes one message from the room, between steps. The bytes need not outlive the call.
void tdi_client_receive(tdi_client *client, td_bytes message);

// Says that its messages now go by a new connection. It asks for its seat again, and goes on with the same
// world; no event or input is lost or done twice.
void tdi_client_reconnect(tdi_client *client);

// Whether the room has taken it on this connection.
bool tdi_client_is_connected(const tdi_client *client);

// With which a later client can take this one's seat. Until it plays, the one that it was given.
tdi_ticket tdi_client_ticket(const tdi_client *client);

// Sets fields of any of the player's inputs, from the next step on. Does nothing unless it is playing.
void tdi_client_set_input(tdi_client *client, td_props input);

// Sends one of the game's TD_FROM_CLIENTS events, for the next step. Does nothing unless it is playing.
void tdi_client_send_event(tdi_client *client, const td_trait *event, const void *record);

// Steps the world once with the player's input, which may be NULL to keep the last, and sends what is due.
// While it connects, it only sends. Returns false with an error that the world kept, as td_world_step does.
bool tdi_client_step(tdi_client *client, const td_input *input, td_error *error);

// The steps to run for so many steps of real time: a little more or fewer while it seeks its lead over the
// room. A client whose owner never asks finds that lead as it joins, and afterwards mends only large errors.
double tdi_client_stretch(tdi_client *client, double steps);

// Whether it has found its lead.
bool tdi_client_is_in_time(const tdi_client *client);

tdi_client_state tdi_client_state_of(const tdi_client *client);

// Why it was refused, as a sentence for the player, or "". It may quote the room, so show it as text.
const char *tdi_client_refusal(const tdi_client *client);

// The kind of its refusal, which says whether a new client should try.
tdi_ending tdi_client_ending(const tdi_client *client);

// NULL until it plays, and from then on always the same world. td_local_player gives the player's number.
td_world *tdi_client_world(const tdi_client *client);

// The room's baked content (scene/content.h), checked. Empty until it plays.
td_bytes tdi_client_content(const tdi_client *client);

// Its `lead` is 0: only the room knows that.
td_client_stats tdi_client_stats_of(const tdi_client *client);
