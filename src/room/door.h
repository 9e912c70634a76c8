// The channel through which players reach their rooms: /room for the main one, and /room/NAME for any. In
// a fleet, one whose room is on another server is forwarded there.
#pragma once

#include "room/fleet.h"
#include "room/rooms.h"
#include "room/socket.h"

// Bytes waiting for a client that does not read. Past this, messages are dropped, which the stream survives.
#define TDI_MAX_SOCKET_QUEUE (256 << 10)
#define TDI_SECONDS_TO_JOIN 30

// The close code with which a client gives up its seat. After any other end, the seat is kept for a while.
#define TDI_CLOSE_LEAVING 4000

// Starts as `{.rooms = ...}`. Their venue must have the threads of the server.
typedef struct tdi_door {
    tdi_rooms *rooms;
    tdi_tally sockets;
    tdi_fleet fleet;
} tdi_door;

// The door must not move while the channel is in use.
tdi_channel tdi_door_channel(tdi_door *door);

// The same, for the players whom other servers forward.
tdi_channel tdi_door_forwarded_channel(tdi_door *door);

void tdi_door_free(tdi_door *door);
