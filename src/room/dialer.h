// WebSockets to a server, for programs that join rooms.
#pragma once

#include "room/room.h"
#include "room/socket_events.h"

// Where a room's WebSocket is.
typedef struct tdi_room_url {
    bool is_secure;
    uint16_t port;
    char name[256];      // Of the machine.
    char authority[272]; // For the Host header.
    char folder[256];    // The path under which the server is mounted, with a '/' at each end.
    char room[TDI_MAX_ROOM_NAME + 1];
} tdi_room_url;

// Takes a room's link, such as https://play.example.com/?room=friday, or the ws or wss URL of its socket.
bool tdi_room_url_parse(tdi_room_url *url, const char *text, td_error *error);

typedef struct tdi_dialer tdi_dialer;

// One outgoing socket. It must not move until it has failed or closed, or its dialer has.
typedef struct tdi_outcall {
    tdi_channel channel;                             // Its path is not used.
    void (*fail)(void *context, const char *reason); // Called in place of the channel's `open`.
    tdi_socket socket;
    bool is_settled;
} tdi_outcall;

// `authorities` is a PEM file of the certificates to trust, or NULL for the system's. NULL on failure.
tdi_dialer *tdi_dialer_open(uv_loop_t *loop, bool needs_tls, const char *authorities, td_error *error);

// The same for a few calls at a time. It leaves the process's limit of open files as it is.
tdi_dialer *tdi_dialer_open_small(uv_loop_t *loop, bool needs_tls, const char *authorities, td_error *error);

// One that shares a server's context, and trusts the system's certificates. Its calls end with that context,
// so close it afterwards. NULL on failure.
tdi_dialer *tdi_dialer_open_in(struct lws_context *context, bool needs_tls);

// The call may fail before this returns.
void tdi_dial(tdi_dialer *dialer, const tdi_room_url *url, tdi_outcall *call);

// Ends the calls that are left, and runs the loop until they have gone. Call it from outside the loop.
void tdi_dialer_close(tdi_dialer *dialer);
