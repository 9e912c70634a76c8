// One build of a game for `tandem dev`: its project, the site that goes with it, and what tells it from
// another.
#pragma once

#include "cli/project.h"
#include "dev/trial.h"
#include "dev/watch.h"
#include "room/site.h"

typedef struct tdi_dev_build {
    tdi_project *project;
    tdi_site site;
    int module_file; // Held open, since later builds that fail would in time clear the file away.
    uint64_t module; // A digest of its code,
    uint64_t whole;  // and of all that went into it.
} tdi_dev_build;

// In a trial: compiles, loads and measures whatever is stale. `session` is as in tdi_sources. NULL on
// failure.
tdi_project *tdi_dev_compile(const char *folder, const char *scene, uint64_t session, tdi_trial *trial,
                             td_error *error);

// Opens what that has left. NULL on failure.
tdi_dev_build *tdi_dev_build_open(const char *folder, const char *scene, td_error *error);

// Takes NULL.
void tdi_dev_build_close(tdi_dev_build *build);

// Lists what the sources include and, unless it is NULL, what else went into the build.
void tdi_dev_list_files(const tdi_dev_build *build, tdi_watch_list *watched);
