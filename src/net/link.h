// A client joined to a host by a virtual line in each direction.
#pragma once

#include "net/client.h"
#include "net/host.h"
#include "net/line.h"

typedef struct tdi_link {
    tdi_host *host;
    const td_game *game;
    uint32_t player;
    const char *token; // NULL, or one that outlives the link.
    tdi_peer *peer;    // NULL while it is dropped.
    tdi_client *client;
    tdi_line up, down;
} tdi_link;

typedef struct tdi_link_def {
    tdi_host *host;
    const td_game *game; // The client's.
    uint32_t player;     // As tdi_host_connect takes it.
    td_line quality;
    uint64_t seed;
    const td_allocator *allocator; // It must outlive the link.
    const char *token;             // NULL, or one that outlives the link.
} tdi_link_def;

// The link must not move until it is closed. Close it even if this fails.
bool tdi_link_open(tdi_link *link, const tdi_link_def *def, td_error *error);

// Disconnects the peer and destroys the client. A zeroed link is closed already.
void tdi_link_close(tdi_link *link);

// Ends the connection as a failing network does, and keeps the client. It does nothing if there is none.
void tdi_link_drop(tdi_link *link);

// Drops it, and connects again: with the same client, or with a new one that has its ticket.
bool tdi_link_reconnect(tdi_link *link, bool renews_client, td_error *error);

// The first half of a tick: steps the client, and hands the host what is due from it.
bool tdi_link_step(tdi_link *link, const td_input *input, td_error *error);

// The second half, after the room has stepped: hands the client what is due, and moves both lines on.
void tdi_link_deliver(tdi_link *link);

// Parts of those two, for a client that steps at its own pace or is frozen.
void tdi_link_reach_host(tdi_link *link);
void tdi_link_pass_time(tdi_link *link);
