// A server's side of Agones's SDK. A thread of its own keeps the GameServer in line with the venue: its
// health, whether it is Ready or Allocated, and its counters. It is used in this order:
//
//     tdi_agones_open, tdi_agones_start, tdi_agones_stop, tdi_agones_close
#pragma once

#include "room/venue.h"

typedef struct tdi_agones tdi_agones;

// Finds the sidecar's port in the environment, and says nothing to it yet. After `idle_seconds` with no
// player, the server is Ready again. NULL on failure.
tdi_agones *tdi_agones_open(tdi_venue *venue, double idle_seconds, td_error *error);

// Call it once the venue's threads run, and the server takes players.
bool tdi_agones_start(tdi_agones *agones, td_error *error);

// Call it before those threads stop. It waits for any request that is under way. `agones` may be NULL.
void tdi_agones_stop(tdi_agones *agones);

// Call it once the threads are closed and the saves stored. If it was started, it first says Shutdown, upon
// which the pod may be deleted. `agones` may be NULL.
void tdi_agones_close(tdi_agones *agones);
