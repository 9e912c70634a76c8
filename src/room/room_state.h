// The inside of a room, shared by room.c (its life and its steps), guest.c (its connections), saving.c and
// room_counts.c.
#pragma once

#include "mods/mods.h"
#include "room/room.h"
#include "room/stowage.h"

struct tdi_room {
    uv_timer_t timer;
    tdi_room_def def;
    char name[TDI_MAX_ROOM_NAME + 1];
    td_world *world;
    tdi_stowage stowage; // Of the world, while no seat is taken.
    tdi_host *host;
    tdi_mods *mods;     // NULL until there are any.
    tdi_keeper *keeper; // NULL if the venue keeps no saves.
    void *data;
    TDI_ARRAY(tdi_guest *) guests;
    td_line line; // Of guests to come.
    bool is_asleep, is_paused;
    uint64_t next_step_at; // By uv_hrtime. Asleep, it is how far the host has been told of time.
    cJSON *claims;         // Of the last token, whose strings the host may still be reading.
    td_error last_logged;
    tdi_bell recall; // Rung when a room on another thread wants a player's save.

    // What the venue's counters do not have yet, and what they do.
    tdi_traffic_count traffic;
    bool has_news; // Of its seats.
    struct {
        uint32_t awake, players, dropped;
    } counted;
    uint64_t recent_ns;
    uint32_t recent_steps;
};

// Makes the keeper for its world, if the venue keeps saves.
bool tdi_room_open_saves(tdi_room *room, td_error *error);

// The doorkeeper's `name_guest`.
void tdi_name_guest(void *context, const char *secret, char name[TDI_MAX_GUEST_NAME + 1]);

// Lets go of its saves, as they were last made.
void tdi_room_close_saves(tdi_room *room);

// Brings the venue's counts of awake rooms and of players up to date.
void tdi_room_count_seats(tdi_room *room);

// Counts a step that took so long, and the messages since the last.
void tdi_room_count_step(tdi_room *room, uint64_t ns);

// False when memory runs out.
bool tdi_room_wake(tdi_room *room);
void tdi_room_run_mods(tdi_room *room);

// Moves the guests' virtual lines on by a step, and hands on what is due.
void tdi_room_run_lines(tdi_room *room);
