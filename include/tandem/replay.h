// Playing recordings again, and naming the first difference between two runs.
// To record, set `recording` in td_world_def. docs/replays.md has the format.
#pragma once

#include "step.h"

typedef struct td_replay td_replay;

typedef struct td_replay_info {
    const char *engine_build, *game_build; ///< What made it.
    bool is_other_build;                   ///< Either differs from what is playing it.
    bool is_cut_off;                       ///< It stops without its ending. It plays up to `last_step`.
    int64_t first_step;                    ///< Where its world starts: 0, unless it began at a code reload.
    int64_t last_step;
} td_replay_info;

typedef enum td_replay_status {
    TD_REPLAY_PLAYED, ///< The steps ran and gave the recorded hashes.
    TD_REPLAY_ENDED,  ///< There is no such step.
    TD_REPLAY_PARTED, ///< The world's last step gave another hash. The error says which; play may go on.
    TD_REPLAY_FAILED,
} td_replay_status;

/// Opens a recording at its first step, or returns NULL. The bytes and the game must outlive it.
TD_API td_replay *td_replay_open(const td_game *game, td_bytes recording, td_error *error);
TD_API void td_replay_close(td_replay *replay);

TD_API const td_replay_info *td_replay_about(const td_replay *replay);

/// The world as of the step last played. The replay owns it. It runs no Client system.
TD_API td_world *td_replay_world(td_replay *replay);

/// Plays one step.
TD_API td_replay_status td_replay_step(td_replay *replay, td_error *error);

/// Goes to the end of any step, forward or back, from the snapshots that it took on the way.
TD_API td_replay_status td_replay_seek(td_replay *replay, int64_t step, td_error *error);

/// Where two runs first part.
typedef struct td_difference {
    bool found;
    int64_t step;
    char system[128];  ///< "plugin.system", or "start", "commands" or "scene" for the engine's own stages.
    td_entity entity;  ///< TD_NONE if they differ outside any entity: in events or the random stream.
    char trait[64];    ///< Empty if the entity itself is alive in only one.
    char field[64];    ///< Empty if only one has the trait.
    char message[768]; ///< All of that, with both values, as a sentence.
} td_difference;

/// Runs the next step twice from a snapshot and compares the runs after each system. This finds a system
/// that depends on something outside the world. Returns false on an error, as td_world_step does.
TD_API bool td_step_twice(td_world *world, td_difference *difference, td_error *error);

/// Steps two worlds side by side, comparing them by name after each system. Their games may be two builds.
TD_API bool td_step_together(td_world *a, td_world *b, td_difference *difference, td_error *error);

/// Plays two replays side by side until they part or one ends, paying no heed to their recorded hashes.
TD_API bool td_replay_compare(td_replay *a, td_replay *b, td_difference *difference, td_error *error);
