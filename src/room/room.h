// One running room: a world, its stream, and the timer that steps them. It knows no sockets. It sleeps while
// nobody is connected. Only its own thread may call any of this.
#pragma once

#include "net/host.h"
#include "net/line.h"
#include "room/room_name.h"
#include "room/venue.h"

// One connection to a room.
typedef struct tdi_guest tdi_guest;

typedef struct tdi_room_def {
    tdi_venue *venue;
    const char *name;   // It is copied.
    td_world_def world; // The room sets its role and its warnings.
    uint32_t thread;    // Of the venue's.

    // Unless NULL, the room keeps there the mean time of its last second's steps, or 0 while it sleeps.
    _Atomic uint64_t *step_ns;

    // Called, unless NULL, when it sleeps again with no seat taken.
    void (*on_vacant)(void *context);

    // Called once no seat has been taken for the venue's `emptySeconds`. It may close the room. If it is NULL
    // the room sleeps on.
    void (*on_abandoned)(void *context, tdi_room *room);
    void *context;
} tdi_room_def;

// NULL if the world cannot be made.
tdi_room *tdi_room_open(const tdi_room_def *def, td_error *error);

// Its guests must have left. The world ends now, and the room's memory goes when the loop next runs.
void tdi_room_close(tdi_room *room);

// Turns every guest away and gives up every seat, then steps once so that the game hears of it.
void tdi_room_clear(tdi_room *room, tdi_ending ending, const char *reason);

const char *tdi_room_name(const tdi_room *room);
bool tdi_room_is_awake(const tdi_room *room);

// Both change in tdi_room_replace_world, so ask each time.
td_world *tdi_room_world(const tdi_room *room);
tdi_host *tdi_room_host(const tdi_room *room);

// A pointer that the room keeps for its venue's hooks. It starts as NULL.
void **tdi_room_data(tdi_room *room);

// ---- Guests

// `send` takes one whole message a call, and may lose any. NULL when memory runs out.
tdi_guest *tdi_room_enter(tdi_room *room, td_sink send);
void tdi_guest_receive(tdi_guest *guest, td_bytes message);
tdi_peer *tdi_guest_peer(const tdi_guest *guest);

// Frees the guest. Unless it leaves for good, its player's seat is kept for the grace time.
void tdi_guest_leave(tdi_guest *guest, bool is_for_good);

// ---- For development

// A paused room takes messages and runs no steps, so nobody's time runs out.
void tdi_room_pause(tdi_room *room, bool is_paused);
bool tdi_room_is_paused(const tdi_room *room);

// Runs one step now, with its intake and sending.
void tdi_room_step(tdi_room *room);

// Makes `world` the room's, and destroys the old one unless they are the same. Guests keep their connections
// and seats, and their clients are told to restart. On failure nothing has changed.
bool tdi_room_replace_world(tdi_room *room, td_world *world, td_error *error);

// The sink that logs a world's warnings under the room's name, for the definition of a replacement.
td_sink tdi_room_warnings(tdi_room *room);

// Puts a virtual line, each way, on the player's connection for as long as that lasts. With player 0, it is
// put on every connection, and on those to come. A zeroed quality takes it off.
void tdi_room_set_line(tdi_room *room, uint32_t player, td_line quality);
