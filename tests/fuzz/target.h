// What each fuzzer is. docs/robustness.md says how to run them.
#pragma once

#include "fuzz/dice.h"
#include "fuzz/fairground.h"
#include "fuzz/script.h"

#define MOST_TICKS 250 // In one script.

typedef struct target {
    const char *name;

    // Makes the `n`th script of honest input, or returns false if there are fewer.
    bool (*seed)(script *cues, uint32_t n);

    // Parses, and uses what was parsed. Returns false if it was refused, with the cause if one was given.
    bool (*play)(const script *cues, td_error *refusal);

    // Either may be NULL. One adds cues that are well formed but hostile, and the other makes a whole script.
    void (*invent)(script *cues);
    void (*improvise)(script *cues);

    bool is_timed; // Its cues follow each other in time, so a script may be cut after any.
} target;

extern const target room_target, client_target, replay_target, save_target, scene_target, map_target,
    manifest_target, rest_target;

// Among the seeds of scene_target: the market's gear. The one after it has the puzzles.
#define SEED_WITH_GEAR 4

// Has player 1 join and play, and draws what they see. A step may have an error, but must end.
void play_in(td_world *world, int steps);

// Makes a world of baked content, and plays in it.
bool play_scene(td_bytes content, const char *scene, td_error *refusal);

// Writes a file of the fair's folder, unless the text has a path that would lead out of that.
bool write_fair_file(const char *relative, td_bytes bytes, td_error *refusal);
