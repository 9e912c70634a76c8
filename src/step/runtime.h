// What the step keeps with each world.
#pragma once

#include "step/events.h"
#include "step/game.h"
#include "world/attachment.h"

struct td_referee {
    td_world *world;
};

typedef struct tdi_runtime {
    const td_game *game;
    td_bytes content;
    td_role role;
    uint32_t local_player;
    bool skips_client_systems; // In a replay, where what they sent is already among the commands.
    bool is_replaying;         // A client is running steps again (step/prediction.h).
    td_referee referee;

    int64_t number; // A client sets it between steps to keep in time with its room.
    uint32_t stage; // As in tdi_event.
    uint64_t shared_random, client_random;
    tdi_event_list events, earlier_events;
    tdi_writer commands; // Submitted for the next step.
    bool has_obeyed;     // The orders among them have been carried out.
    uint64_t refused_commands;
    tdi_map seats; // From player numbers to indices, as of `seats_seen`.
    uint64_t seats_seen;
    tdi_map event_types; // From the addresses of events' descriptors to their ids, as they are met.

    td_sink warnings;
    td_sink recording;
    tdi_writer frame; // The running step's part of the recording.
} tdi_runtime;

extern const tdi_attachment_kind tdi_runtime_kind;

static inline tdi_runtime *tdi_runtime_of(const td_world *world) {
    return world->attachments.items[0].state;
}

// Whether it is on someone's screen. A room is not, unless its recording is being watched.
static inline bool tdi_is_watched(const tdi_runtime *runtime) {
    return runtime->role != TD_ROLE_ROOM || runtime->local_player;
}

// A world that goes on from an image (world/image.h), as td_world_migrate makes.
td_world *tdi_world_resume(const td_world_def *def, td_bytes image, td_error *error);

// A world that holds an image's traits, to be read and never stepped.
td_world *tdi_world_mirror(const td_game *game, td_bytes image, td_error *error);

// A step is its commands, each system, and the commit. td_world_step runs these stages in order.
uint32_t tdi_stage_count(const td_game *game);
const char *tdi_stage_name(const td_game *game, uint32_t stage);
uint32_t tdi_find_stage(const td_game *game, const char *name); // Or TDI_ABSENT.
void tdi_run_stage(td_world *world, uint32_t stage);

// Runs the plugins' commit hooks.
void tdi_commit(td_world *world);
