// One thread's part of a server: the libwebsockets context that reads and writes its connections.
#pragma once

#include "room/http.h"
#include "room/threads.h"

// What a server's stations share. It does not change while they run, but for the tally.
typedef struct tdi_station_def {
    tdi_audience audience;
    tdi_routes routes;
    const char *certificate, *private_key;
    lws_retry_bo_t liveness;
    tdi_tally connections;
} tdi_station_def;

// Starts as `{.def = ..., .thread = ...}`, and must not move.
typedef struct tdi_station {
    tdi_station_def *def;
    tdi_thread *thread;
    struct lws_context *context; // libwebsockets clears it when it has freed it.
    struct lws_vhost *vhost;
} tdi_station;

// A connection that has been accepted and counted.
typedef struct tdi_accepted {
    int descriptor;
    tdi_address address;
    const tdi_channel *channel; // With `reservation`, what is held for it, or NULL.
    void *reservation;
} tdi_accepted;

// Call it while the threads are stopped. Close the stations even if it fails.
bool tdi_stations_open(tdi_station *stations, uint32_t count, td_error *error);

// On the home thread. The station takes all that the arrival holds, even if it cannot serve it.
void tdi_station_take(tdi_station *station, tdi_accepted arrival);

// Closes its connections, and runs its loop until they have gone. Call it while the threads are stopped.
void tdi_station_close(tdi_station *station);
