// Work done in a copy of this process. It sees the running room as it was, and can crash, hang or be called
// off with no harm to it. That is where a new build is compiled, loaded and run for the first time.
#pragma once

#include "base/bytes.h"

#include <uv.h>

#define TDI_MOST_TRIAL_OUTPUT (64 << 10)
#define TDI_TRIAL_SECONDS 5 // Of processor time, for each piece of the game's own code.

typedef struct tdi_trial tdi_trial;

typedef struct tdi_trial_def {
    uv_loop_t *loop;
    void *context;
    // Runs in the copy, with no files open but the standard ones.
    bool (*work)(void *context, tdi_trial *trial, td_error *error);
    // `output` is its standard error, and then why it failed if it did. The trial is freed afterwards.
    void (*on_end)(void *context, bool has_passed, td_bytes output);
} tdi_trial_def;

// NULL if no process can be made. No other thread may be at work.
tdi_trial *tdi_trial_start(const tdi_trial_def *def, td_error *error);

// Ends it and all that it started, and frees it. `on_end` is not called.
void tdi_trial_cancel(tdi_trial *trial);

// For `work`: says which of the game's code runs from now on, such as "in lamps.tendLamps", to be blamed for
// a crash or for running out of time. NULL says that none does.
void tdi_trial_enter(tdi_trial *trial, const char *where);
