// A server's part in a fleet: servers that share their saves, and so know which of them has each room. A
// room is where the lease on its save is.
#pragma once

#include "room/venue.h"

#define TDI_MAX_SERVER_URL 640

// Zeroed, the server is alone.
typedef struct tdi_fleet {
    char url[TDI_MAX_SERVER_URL]; // Its own in the directory. The path holds a secret.
    char door[64];                // The path, under that, of the channel for forwarded players.
} tdi_fleet;

// `origin` is where the others reach this server, such as "http://10.0.0.5:8080/". Either all have TLS or
// none.
bool tdi_fleet_name(tdi_fleet *fleet, const char *origin, bool has_tls, td_error *error);

// What the directory says of a room, without waiting for it. TDI_SLOT_READY means that the room is this
// server's, and TDI_SLOT_ELSEWHERE fills `server`. Any thread may ask.
tdi_slot_state tdi_locate_room(tdi_venue *venue, const char *room, char server[TDI_MAX_SERVER_URL]);

// Has the directory read again, since the server that it named did not take the player.
void tdi_doubt_location(tdi_venue *venue, const char *room);
