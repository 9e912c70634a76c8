// A venue's rooms, by name. Each is made when someone first joins it, and ends when it has been empty for a
// while. The main room, which a link without a name leads to, lasts as long as the game does, but in a
// fleet it is like any other.
//
// Unless a function says otherwise, only the home thread may call it.
#pragma once

#include "room/addresses.h"
#include "room/places.h"
#include "room/room.h"

#define TDI_MAIN_ROOM "main"

typedef struct tdi_rooms tdi_rooms;

typedef struct tdi_listed_room {
    tdi_rooms *rooms;
    tdi_room *room; // NULL while it is being made. Only its own thread may use it.
    tdi_place *place;
    tdi_address maker;
    char name[TDI_MAX_ROOM_NAME + 1];
    bool is_vacant; // It sleeps with no seat taken, and nobody has been admitted since.
    bool is_doomed; // It has made way for another, and its thread is about to close it.
    tdi_bell bell;  // Rung when it is doomed, or the server is stopping.
} tdi_listed_room;

// Starts as `{.venue = ...}`, with no game.
struct tdi_rooms {
    tdi_venue *venue;
    td_world_def world; // For the rooms to come. The main room has its seed, and the others follow from it.
    tdi_places places;
    _Atomic bool is_closing;

    pthread_mutex_t lock;              // Of what follows. No room is made, stepped or closed under it.
    TDI_ARRAY(tdi_listed_room *) list; // In the order of opening.
    uint32_t doomed;
    uint64_t openings;
};

// Gives the rooms to come their game, and opens the main room unless it is open. Open rooms keep their
// worlds.
bool tdi_rooms_set_game(tdi_rooms *rooms, const td_world_def *world, td_error *error);

// NULL if there is none. For a venue with one thread.
tdi_room *tdi_rooms_find(const tdi_rooms *rooms, const char *name);

// Any thread may hold the place of a room for a connection, whether the room is open or not. NULL when memory
// runs out.
tdi_place *tdi_rooms_hold(tdi_rooms *rooms, const char *name);
void tdi_rooms_let_go(tdi_rooms *rooms, tdi_place *place);

// The room that a hello from `address` is for, made if need be. Otherwise NULL, with the refusal. With
// several threads, call it on the thread of the name's place, while holding that, and enter the room at once.
tdi_room *tdi_rooms_admit(tdi_rooms *rooms, const char *name, const tdi_hello *hello, tdi_address address,
                          tdi_ending *ending, td_error *reason);

// A name that nobody can guess.
void tdi_invent_room_name(char name[TDI_MAX_ROOM_NAME + 1]);

// All but `sockets`, from any thread.
tdi_gauges tdi_rooms_gauges(tdi_rooms *rooms);

// Takes no more players, and has each room tell those present that the server is stopping.
void tdi_rooms_drain(tdi_rooms *rooms);

// Closes every room. Their guests must have left, and the other threads stopped.
void tdi_rooms_free(tdi_rooms *rooms);
