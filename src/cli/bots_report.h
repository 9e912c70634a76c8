// The summary of `tandem bots`.
#pragma once

#include "cli/commands.h"
#include "room/bot.h"

// The time in which they played, from when the last had joined.
typedef struct tdi_bots_run {
    double seconds;
    td_client_stats before, after;
    uint64_t skipped_steps; // That the bots' own process was too busy to run.
} tdi_bots_run;

// The sum of their clients' bytes and corrections so far.
td_client_stats tdi_bots_traffic(const tdi_bot *bots, uint32_t count);

// Prints it, and returns the exit status.
tdi_exit tdi_report_bots(const tdi_bot *bots, uint32_t count, const tdi_bots_run *run, bool is_json);
