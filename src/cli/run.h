// A game being played by a runner (web/runner.h): in this process, or in the WebAssembly module under Node.
#pragma once

#include "cli/project.h"
#include "step/actions.h"
#include "web/runner.h"

typedef struct tdi_run tdi_run;

// The project must outlive it. NULL on failure.
tdi_run *tdi_run_open(tdi_project *project, bool in_wasm, td_error *error);
void tdi_run_close(tdi_run *run);

// Starts the project's scene. If `recording` is not NULL, each tick is written to that file as it is played.
bool tdi_run_start(tdi_run *run, tdi_run_def def, const char *recording, td_error *error);

// Holds one of the game's own actions at `value`, from the next tick on.
bool tdi_run_hold(tdi_run *run, uint32_t player, tdi_action action, double value, td_error *error);

// Ticks up to `count` times with the same inputs, one for each player.
bool tdi_run_tick(tdi_run *run, const td_input *inputs, uint64_t count, tdi_progress *progress,
                  td_error *error);

// Ends the recording and closes its file. The worlds are gone afterwards.
bool tdi_run_finish(tdi_run *run, td_error *error);

bool tdi_run_open_replay(tdi_run *run, td_bytes recording, td_error *error);

// Plays the replay to `step`, or to an earlier one at which it parts from its recording.
bool tdi_run_seek(tdi_run *run, int64_t step, td_error *error);

bool tdi_run_describe(tdi_run *run, tdi_run_state *state, td_error *error);
bool tdi_run_client_stats(tdi_run *run, uint32_t player, td_client_stats *stats, td_error *error);

// A player's world, or the authoritative one for player 0, to be read. NULL on failure. Natively it is the
// world itself. From WebAssembly it is a copy, which lasts until the next call of this.
td_world *tdi_run_world(tdi_run *run, uint32_t player, td_error *error);

// Whether tdi_run_world gives copies.
bool tdi_run_is_remote(const tdi_run *run);
