// One port, on which files, endpoints and WebSockets are served, with TLS or without.
#pragma once

#include "room/http.h"
#include "room/threads.h"

typedef struct tdi_server tdi_server;

// Its strings must outlive the server.
typedef struct tdi_server_def {
    uv_loop_t *loop; // The home thread's, on which it accepts connections.
    const char *host;
    uint16_t port; // 0 picks a free one.
    tdi_hosts hosts;
    tdi_origins origins;
    const char *certificate, *private_key; // PEM files, or NULL for no TLS.
    uint16_t seconds_to_hang_up;           // On a socket that answers no ping. At least 3.
    bool limits_loopback;                  // For tests, which have no other address to come from.
} tdi_server_def;

// Takes the port. Connections wait there until tdi_server_start. NULL on failure.
tdi_server *tdi_server_open(const tdi_server_def *def, td_error *error);

// Serves on each of the threads whenever its loop runs. Call it before they are started.
bool tdi_server_start(tdi_server *server, tdi_threads *threads, const tdi_routes *routes, td_error *error);

// A connection past either limit, of which 0 is none, is closed as it comes. If they are set before it
// starts, it claims descriptors for only so many.
void tdi_server_set_limits(tdi_server *server, uint32_t connections, uint32_t per_address);

// Such as "http://127.0.0.1:8080/".
const char *tdi_server_url(const tdi_server *server);

// Closes every connection, and runs the loops until they have gone. Call it from outside the home loop, with
// the other threads stopped.
void tdi_server_close(tdi_server *server);
