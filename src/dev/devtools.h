// The room's side of the devtools: the socket at /dev, or /dev/ROOM, whose messages page/devtools/protocol.ts
// defines. It gives each of a venue's rooms an inspector.
#pragma once

#include "dev/inspector.h"
#include "room/rooms.h"
#include "room/socket.h"

#define TDI_MAX_DEV_REQUEST (1 << 20)
#define TDI_MAX_DEV_SOCKETS 64

typedef enum tdi_build_state { TDI_BUILDING, TDI_BUILD_FAILED, TDI_BUILD_READY } tdi_build_state;

// The `build` message, and the name of the game that runs.
typedef struct tdi_build_news {
    tdi_build_state state;
    const char *output, *name;
    uint32_t edition;
    uint64_t module;
    uint64_t milliseconds;
} tdi_build_news;

typedef struct tdi_viewer tdi_viewer;

typedef struct tdi_devtools {
    tdi_rooms *rooms;
    td_sink recording; // If set, it takes the main room's recording, which each reload begins afresh.
    uv_timer_t timer;
    TDI_ARRAY(tdi_viewer *) viewers;
    tdi_build_news build;
    uint64_t news; // Counts the builds that it has been told of.
    tdi_writer message;
} tdi_devtools;

// Takes over the hooks of the rooms' venue, before any room opens. It must not move.
void tdi_devtools_open(tdi_devtools *devtools, tdi_rooms *rooms);

// Call it before the loop closes, and free it once the sockets have.
void tdi_devtools_stop(tdi_devtools *devtools);
void tdi_devtools_free(tdi_devtools *devtools);

// Tells every page. The strings must last until the next call.
void tdi_devtools_announce(tdi_devtools *devtools, const tdi_build_news *build);

tdi_channel tdi_devtools_channel(tdi_devtools *devtools);
