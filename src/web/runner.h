// The runner: plays a game without drawing, as a rig or from a recording, and is driven by requests in bytes.
// The program holds one natively and the WebAssembly module holds another, so both play by the same code.
// Both ends are one build of the engine, and these structs hold no pointer, so they cross as they are.
#pragma once

#include "net/rig.h"

// A request is one of these as a byte, and what follows it. An answer is a section that holds a td_status as
// a byte, the error's message, the recording's new bytes, new warnings as lines, and the result.
typedef enum tdi_request {
    TDI_GREET,        // The asker's td_build().
    TDI_START_RIG,    // A tdi_run_def, the scene's name, and the content.
    TDI_HOLD_ACTION,  // A u32 player, the action's name, and a double.
    TDI_TICK,         // A u64 count and a td_input for each player. Results in a tdi_progress.
    TDI_OPEN_REPLAY,  // A recording.
    TDI_SEEK,         // A u64 step.
    TDI_DESCRIBE,     // Results in a tdi_run_state.
    TDI_CLIENT_STATS, // A u32 player. Results in their client's td_client_stats.
    TDI_IMAGE,        // A u32 player, or 0 for the authoritative world. Results in that world's image.
    TDI_FINISH,       // Ends the run, and with it the recording.
} tdi_request;

typedef struct tdi_run_def {
    uint64_t seed;
    td_line line;
    tdi_stream_settings stream;
    uint32_t players;
    bool is_room, checks_determinism, records;
} tdi_run_def;

typedef struct tdi_progress {
    uint64_t ticks; // Fewer than were asked for, after an error or a difference.
    bool found_difference;
} tdi_progress;

typedef struct tdi_run_state {
    uint64_t hash;
    int64_t step;
    td_difference difference;

    // Of a replay, as in td_replay_info.
    int64_t first_step, last_step;
    char engine_build[72], game_build[72];
    bool is_other_build, is_cut_off;
    bool has_parted; // `step` gave another hash than the recorded one.
    td_error parting;
} tdi_run_state;

typedef struct tdi_runner tdi_runner;

// The game must outlive it. NULL when memory runs out.
tdi_runner *tdi_runner_create(const td_game *game);
void tdi_runner_destroy(tdi_runner *runner);

// The answer is valid until the next request. It is empty if memory ran out.
td_bytes tdi_runner_answer(tdi_runner *runner, td_bytes request);

// A player's world, or the authoritative one for player 0. NULL if there is none.
td_world *tdi_runner_world(const tdi_runner *runner, uint32_t player);
