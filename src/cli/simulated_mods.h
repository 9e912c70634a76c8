// The mods of `tandem simulate`. What they log goes to standard error.
#pragma once

#include "cli/report.h"
#include "cli/run.h"
#include "cli/shelf.h"
#include "mods/mods.h"

// Starts zeroed.
typedef struct tdi_simulated_mods {
    tdi_shelf shelf;
    tdi_mods *running; // NULL if there are none.
} tdi_simulated_mods;

bool tdi_simulated_mods_open(tdi_simulated_mods *mods, const tdi_project *project, const tdi_mod_flags *flags,
                             bool in_wasm, td_error *error);
void tdi_simulated_mods_close(tdi_simulated_mods *mods);

// Call it before each tick.
void tdi_simulated_mods_run(tdi_simulated_mods *mods, tdi_run *run);

// Lists each mod, with why it was stopped if it was.
void tdi_report_mods(tdi_report *report, const tdi_simulated_mods *mods);
