// Which thread each room's name belongs to. A name is given its place with the first connection that asks for
// it, and keeps that while anything holds it, so a room and all its guests meet on one thread. Any thread may
// call these.
#pragma once

#include "base/memory.h"
#include "room/threads.h"

typedef struct tdi_place {
    uint32_t thread;          // It never changes.
    _Atomic uint64_t step_ns; // What its room's steps have cost of late, or 0 if that is not known.
    uint64_t hash;            // Of its name. Names that hash alike just share a thread.
    uint32_t holds;
    uint32_t connections; // The holds that are not its room's.
} tdi_place;

// Zeroed, there are none.
typedef struct tdi_places {
    pthread_mutex_t lock;
    TDI_ARRAY(tdi_place *) list;
} tdi_places;

typedef enum tdi_holder { TDI_HELD_BY_ROOM, TDI_HELD_BY_CONNECTION } tdi_holder;

// A new place is on the least loaded of the first `threads`, or the home thread if that is 0. NULL when
// memory runs out.
tdi_place *tdi_places_hold(tdi_places *places, const char *name, tdi_holder holder, uint32_t threads);
void tdi_places_let_go(tdi_places *places, tdi_place *place, tdi_holder holder);
