// Command lines, run side by side on as many cores as there are.
#pragma once

#include "files/disk.h"

// Starts as TDI_JOB. Building it keeps the first failure, for tdi_run_jobs to report.
typedef struct tdi_job {
    tdi_arena arena;
    tdi_names words;
    td_error error;
    bool is_quiet; // What it says is shown only if it fails.
    tdi_writer said;
    bool has_ended, has_succeeded;
} tdi_job;

#define TDI_JOB ((tdi_job){.arena.allocator = &tdi_heap, .said.allocator = &tdi_heap})

void tdi_job_add(tdi_job *job, const char *word);

// Adds each of the words that spaces part.
void tdi_job_add_words(tdi_job *job, const char *words);

// Adds one word with the path of something beside the program's bin/ in its middle.
void tdi_job_add_installed(tdi_job *job, const char *before, const char *relative, const char *after);

void tdi_job_free(tdi_job *job);

typedef struct tdi_jobs {
    tdi_job *items;
    uint32_t count;
    const char *folder; // Where they run.
    // If set, it hears of each job as it ends, well or not. It returns false to start no more.
    bool (*on_end)(void *context, uint32_t index, td_error *error);
    void *context;
    const char *noun; // What is being built, if it is not a game.
} tdi_jobs;

// Starts the jobs in order until one fails, and waits for those that it started. What they said then goes to
// standard error, each in one piece, as far as the first that failed. The error says that the game in the
// folder does not compile.
bool tdi_run_jobs(const tdi_jobs *jobs, td_error *error);
