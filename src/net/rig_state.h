// The inside of a td_rig, shared by rig.c (its life and its ticks) and the rig_*.c files.
#pragma once

#include "net/link.h"
#include "net/rig.h"

typedef struct tdi_tap {
    const td_trait *trait;
    td_field_set fields;
} tdi_tap;

typedef struct tdi_rig_player {
    uint32_t number;
    char token[TDI_MAX_SAVE_KEY + 1]; // Who they are: a guest's, or TDI_IDENTITY_KEY and an id.
    bool has_left;
    bool has_submitted; // Alone: an input since the last step, so their seat's are out of date.
    TDI_ARRAY(tdi_tap) taps;
    td_client_stats stats;

    tdi_link link;
    int64_t stalled_ticks;
    bool keeps_time; // As a page does. Otherwise it steps once a tick.
    double clock_rate;
    double elapsed, owed; // In steps: the time since it last looked, and what it has yet to run.
} tdi_rig_player;

struct td_rig {
    td_rig_def def;
    td_world *world;
    tdi_host *host; // NULL when played alone.
    tdi_vault own_saves;
    tdi_keeper *keeper; // NULL if the game has no saved trait.
    int64_t ticks;
    td_difference difference;
    TDI_ARRAY(tdi_rig_player *) players; // By number, from 1.
    tdi_writer scratch;
};

// NULL if the player is not in the game. With a `caller`, that is also kept as its mistake.
tdi_rig_player *tdi_rig_player_of(const td_rig *rig, uint32_t number, const char *caller);

// Seats one more player or, in a room, connects their client. With no token they are a guest.
bool tdi_rig_add_player(td_rig *rig, const char *token, td_error *error);

// Makes the keeper, if the game needs one, and submits the room's save.
bool tdi_rig_open_saves(td_rig *rig, td_error *error);

// The doorkeeper's `verify`, which believes a rig's tokens.
bool tdi_rig_verify(void *context, const char *token, td_identity *identity, const td_trait *trait,
                    void *claims, td_error *refusal);

bool tdi_rig_seat_alone(td_rig *rig, const tdi_rig_player *player, td_error *error);

// Runs until every client that is connected plays, and has set its clock.
bool tdi_rig_await_players(td_rig *rig, td_error *error);

// Call it after each of the player's steps.
void tdi_rig_end_taps(td_rig *rig, tdi_rig_player *player);
