// The bytes of a replay, both ways. docs/replays.md has the format.
#pragma once

#include "step/runtime.h"

#include <tandem/replay.h>

// ---- Writing. Once started, a write that fails keeps an error and ends the recording.

// `image` is what the world was made from, or empty.
bool tdi_record_start(td_world *world, const td_world_def *def, td_bytes image, td_error *error);
void tdi_record_commands(tdi_runtime *runtime);
void tdi_record_step(td_world *world);
void tdi_record_end(tdi_runtime *runtime);

// What ends a recording, for a copy of one that goes on.
void tdi_put_recording_end(tdi_writer *writer);

// Whether a write to a recording's sink is its first.
bool tdi_begins_recording(td_bytes written);

// ---- Reading. Everything points into the recording.

typedef struct tdi_recording_header {
    const char *engine_build, *game_build;
    td_role role;
    uint32_t local_player;
    uint64_t seed;
    const char *scene, *props_trait; // Either may be "".
    td_bytes props, content, image;
    int64_t first_step;
    uint64_t first_hash;
} tdi_recording_header;

typedef struct tdi_frame {
    int64_t step;
    td_bytes commands;
    uint64_t hash;
} tdi_frame;

typedef enum tdi_frame_status {
    TDI_FRAME_READ,
    TDI_FRAME_END,
    TDI_FRAME_CUT,
    TDI_FRAME_DAMAGED
} tdi_frame_status;

bool tdi_take_recording_header(tdi_cursor *cursor, tdi_recording_header *header, td_error *error);
tdi_frame_status tdi_take_frame(tdi_cursor *cursor, tdi_frame *frame);

// As td_replay_open, but unless `watcher` is 0 its world can have a stage and runs Client systems, whose
// commands give way to the recorded ones. A room's recording is seen as that player saw it.
td_replay *tdi_replay_watch(const td_game *game, td_bytes recording, uint32_t watcher, td_error *error);
