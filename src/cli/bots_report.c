#include "cli/bots_report.h"

#include "cli/report.h"

#include <inttypes.h>
#include <string.h>

#define NS_PER_MS 1e6

static void note_failure(tdi_bots_tally *sum, const char *reason) {
    sum->failed++;
    for (int i = 0; i < TDI_MOST_BOT_REASONS; i++) {
        if (!sum->reasons[i].count || strcmp(sum->reasons[i].failure.message, reason) == 0) {
            td_fail(&sum->reasons[i].failure, TD_IO_FAILED, "%s", reason);
            sum->reasons[i].count++;
            return;
        }
    }
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

void tdi_tally_bot(tdi_bots_tally *sum, const tdi_bot *bot) {
    sum->bots++;
    if (bot->failure.status != TD_OK || !bot->joined_at) {
        note_failure(sum, bot->failure.status != TD_OK ? bot->failure.message : "stopped before joining");
    }
    if (bot->joined_at) {
        double join_ms = (double)(bot->joined_at - bot->started_at) / NS_PER_MS;
        sum->mean_join_ms += (join_ms - sum->mean_join_ms) / (double)++sum->joined;
        sum->longest_join_ms = larger(sum->longest_join_ms, join_ms);
        sum->longest_wait_ms = larger(sum->longest_wait_ms, (double)bot->longest_wait / NS_PER_MS);
    }
    td_client_stats stats = bot->client ? tdi_client_stats_of(bot->client) : (td_client_stats){0};
    sum->traffic.bytes_in += stats.bytes_in;
    sum->traffic.bytes_out += stats.bytes_out;
    sum->traffic.corrections += stats.corrections;
}

static void report_play(tdi_report *report, const tdi_bots_tally *sum, const tdi_bots_run *run) {
    double bot_seconds = (double)run->crowd * run->seconds;
    double in = bot_seconds > 0 ? (double)(run->after.bytes_in - run->before.bytes_in) / bot_seconds : 0;
    double out = bot_seconds > 0 ? (double)(run->after.bytes_out - run->before.bytes_out) / bot_seconds : 0;
    tdi_report_member(report, "meanJoinMs", "%.1f", sum->mean_join_ms);
    tdi_report_member(report, "longestJoinMs", "%.1f", sum->longest_join_ms);
    tdi_report_member(report, "longestWaitMs", "%.1f", sum->longest_wait_ms);
    tdi_report_member(report, "bytesIn", "%" PRIu64, run->after.bytes_in);
    tdi_report_member(report, "bytesOut", "%" PRIu64, run->after.bytes_out);
    tdi_report_member(report, "bytesInPerSecond", "%.0f", in);
    tdi_report_member(report, "bytesOutPerSecond", "%.0f", out);
    tdi_report_member(report, "corrections", "%" PRIu64, run->after.corrections);
    tdi_report_member(report, "skippedSteps", "%" PRIu64, run->skipped_steps);
    if (!sum->joined) {
        return;
    }
    tdi_report_line(report, "joining took %.0f ms on average and %.0f ms at most", sum->mean_join_ms,
                    sum->longest_join_ms);
    tdi_report_line(report, "each received %.0f and sent %.0f bytes a second", in, out);
    tdi_report_line(report, "the longest wait for a message was %.0f ms", sum->longest_wait_ms);
    tdi_report_line(report, "%" PRIu64 " corrections", run->after.corrections);
    if (run->skipped_steps) {
        tdi_report_line(report,
                        "this process was too busy for %" PRIu64 " steps, so the load was less than asked",
                        run->skipped_steps);
    }
}

tdi_exit tdi_report_bots(const tdi_bots_tally *sum, const tdi_bots_run *run, bool is_json) {
    tdi_report report;
    td_error error = {0};
    tdi_report_begin(&report, is_json, NULL, NULL, &error);
    tdi_report_member(&report, "bots", "%" PRIu64, sum->bots);
    tdi_report_member(&report, "joined", "%" PRIu64, sum->joined);
    tdi_report_member(&report, "dropped", "%" PRIu64, run->dropped);
    tdi_report_member(&report, "failed", "%" PRIu64, sum->failed);
    tdi_report_member(&report, "seconds", "%.2f", run->seconds);
    tdi_report_line(&report,
                    "%" PRIu64 " of %" PRIu64 " bots joined and played for %.1f s; %" PRIu64 " failed",
                    sum->joined, sum->bots, run->seconds, sum->failed);
    if (run->dropped) {
        tdi_report_line(&report, "%" PRIu64 " left by cutting their connections", run->dropped);
    }
    report_play(&report, sum, run);
    tdi_report_member(&report, "failures", "[");
    for (int i = 0; i < TDI_MOST_BOT_REASONS && sum->reasons[i].count; i++) {
        const char *reason = sum->reasons[i].failure.message;
        tdi_report_mark(&report, "{");
        tdi_report_member(&report, "count", "%" PRIu64, sum->reasons[i].count);
        tdi_report_string(&report, "reason", reason);
        tdi_report_mark(&report, "}");
        tdi_report_line(&report, "%6" PRIu64 " %s", sum->reasons[i].count, reason);
    }
    tdi_report_mark(&report, "]");
    return tdi_report_end(&report, sum->failed ? TDI_EXIT_CHECK_FAILED : TDI_EXIT_OK, &error);
}
