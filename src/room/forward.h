// Carries a player's messages to and from the server that has their room, when servers share a directory.
#pragma once

#include "room/venue.h"

typedef struct tdi_forward tdi_forward;

// All is called on `thread`.
typedef struct tdi_forward_def {
    tdi_venue *venue; // Its log is told of a server that cannot be reached.
    tdi_thread *thread;
    const char *server; // Its URL in the directory.
    const char *room;
    td_bytes hello; // It is copied, and sent once the socket opens.

    void *session;
    void (*receive)(void *session, td_bytes message);

    // The other server could not be reached, or has closed the socket with `code`. The forward is gone.
    void (*close)(void *session, uint16_t code);
} tdi_forward_def;

// NULL if it failed at once, in which case nothing is called.
tdi_forward *tdi_forward_open(const tdi_forward_def *def);

// The message is lost if the socket is not open yet, or its queue is full.
void tdi_forward_send(tdi_forward *forward, td_bytes message);

bool tdi_forward_leads_to(const tdi_forward *forward, const char *server);

// Closes its socket with `code`. The forward is gone, and nothing more is called.
void tdi_forward_end(tdi_forward *forward, uint16_t code);
