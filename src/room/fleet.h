// A server's part in a fleet: servers that share their saves, and so know which of them has each room. A
// room is where the lease on its save is.
#pragma once

#include "room/dialer.h"

#define TDI_MAX_SERVER_URL 640

// Zeroed, the server is alone.
typedef struct tdi_fleet {
    char url[TDI_MAX_SERVER_URL]; // Its own in the directory. The path holds a secret.
    char door[64];                // The path, under that, of the channel for forwarded players.
    bool is_secure;
    tdi_dialer *dialers[TDI_MAX_THREADS];
} tdi_fleet;

// `origin` is where the others reach this server, such as "http://10.0.0.5:8080/".
bool tdi_fleet_name(tdi_fleet *fleet, const char *origin, td_error *error);

// Before the threads' stations are opened. Close it even if this fails.
bool tdi_fleet_open(tdi_fleet *fleet, const tdi_threads *threads, td_error *error);

// After the stations are closed.
void tdi_fleet_close(tdi_fleet *fleet, tdi_threads *threads);

// What the directory says of a room, without waiting for it. TDI_SLOT_READY means that the room is this
// server's, and TDI_SLOT_ELSEWHERE fills `server`. Any thread may ask.
tdi_slot_state tdi_locate_room(tdi_venue *venue, const char *room, char server[TDI_MAX_SERVER_URL]);

// Has the directory read again, since the server that it named did not take the player.
void tdi_doubt_location(tdi_venue *venue, const char *room);
