// Builds a game again whenever its files change, without ever holding up the loop. A build is first tried in
// a process of its own, and then loaded on another thread from what that left on disk. A save calls off a
// build that is under way, so only one that matches the files as they stand is ever handed over.
#pragma once

#include "dev/trial.h"
#include "dev/watch.h"

typedef struct tdi_rebuilder_def {
    uv_loop_t *loop;
    const char *folder;
    void *context;
    void (*on_start)(void *context);
    bool (*try_build)(void *context, tdi_trial *trial, td_error *error);

    // On another thread, after each trial. It lists in `watched` the files that the game is known to use. If
    // the trial has passed it also loads the build, and returns that or NULL.
    void *(*load)(void *context, bool has_passed, tdi_watch_list *watched, td_error *error);
    void (*discard)(void *build);

    // Takes the build, which is NULL if it failed. `output` is what there is to tell the game's author. It
    // returns whether the build could be used.
    bool (*on_end)(void *context, void *build, const char *output);
} tdi_rebuilder_def;

typedef struct tdi_rebuilder {
    tdi_rebuilder_def def;
    uv_timer_t timer;
    tdi_watch_list watched;
    struct tdi_stamps {
        uint64_t watched;
        uint64_t folder; // A failed build may lack a file that no list has, so then any in the folder counts.
    } built;             // As of the start of the latest build.
    uint64_t last_folder_stamp;
    bool has_built, has_failed, is_closing;

    tdi_trial *trial;
    bool has_verdict, has_passed;
    tdi_writer output;

    // The other thread owns `look`, and may read the rest of this struct, while `is_looking`.
    bool is_looking;
    uv_work_t work;
    struct tdi_look {
        bool follows_trial, has_passed;
        uint64_t milliseconds; // Of processor time.
        struct tdi_stamps stamps;
        void *build;
        tdi_watch_list watched;
        td_error error;
    } look;
} tdi_rebuilder;

// The first build starts when the loop runs. The rebuilder must not move.
void tdi_rebuilder_open(tdi_rebuilder *rebuilder, const tdi_rebuilder_def *def);

// Call it from outside the loop, which it runs until the rebuilder has let go of it.
void tdi_rebuilder_close(tdi_rebuilder *rebuilder);
