// The summary of `tandem bots`.
#pragma once

#include "cli/commands.h"
#include "room/bot.h"

#define TDI_MOST_BOT_REASONS 10

// What some bots have done. Zeroed, it counts none.
typedef struct tdi_bots_tally {
    uint64_t bots, joined, failed;
    double mean_join_ms, longest_join_ms, longest_wait_ms;
    td_client_stats traffic; // Their bytes and corrections.
    struct {
        td_error failure;
        uint64_t count;
    } reasons[TDI_MOST_BOT_REASONS];
} tdi_bots_tally;

void tdi_tally_bot(tdi_bots_tally *sum, const tdi_bot *bot);

// The time in which they played, from when the first crowd had joined.
typedef struct tdi_bots_run {
    double seconds;
    uint64_t crowd; // How many had joined by then.
    td_client_stats before, after;
    uint64_t dropped;       // Bots that cut their connections on purpose.
    uint64_t skipped_steps; // That the bots' own process was too busy to run.
} tdi_bots_run;

// Prints it, and returns the exit status.
tdi_exit tdi_report_bots(const tdi_bots_tally *sum, const tdi_bots_run *run, bool is_json);
