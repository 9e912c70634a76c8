#include "room/metrics.h"

#include <inttypes.h>
#include <uv.h>

static const double BUCKET_SECONDS[TDI_STEP_BUCKETS] = {0.0001, 0.0005, 0.001,  0.002,
                                                        0.004,  0.008,  0.0167, 0.05};

void tdi_count_step(tdi_counters *counters, uint64_t ns) {
    int bucket = 0;
    while (bucket < TDI_STEP_BUCKETS && (double)ns / 1e9 > BUCKET_SECONDS[bucket]) {
        bucket++;
    }
    counters->steps_within[bucket]++;
    counters->step_ns += ns;
}

void tdi_count_traffic(tdi_counters *counters, tdi_traffic_count *traffic) {
    if (traffic->messages_in) {
        counters->messages_in += traffic->messages_in;
        counters->bytes_in += traffic->bytes_in;
    }
    if (traffic->messages_out || traffic->messages_unsent) {
        counters->messages_out += traffic->messages_out;
        counters->bytes_out += traffic->bytes_out;
        counters->messages_unsent += traffic->messages_unsent;
    }
    *traffic = (tdi_traffic_count){0};
}

static void describe(tdi_writer *text, const char *name, const char *type, const char *help) {
    tdi_print(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void gauge(tdi_writer *text, const char *name, uint64_t value, const char *help) {
    describe(text, name, "gauge", help);
    tdi_print(text, "%s %" PRIu64 "\n", name, value);
}

static void counter(tdi_writer *text, const char *name, uint64_t value, const char *help) {
    describe(text, name, "counter", help);
    tdi_print(text, "%s %" PRIu64 "\n", name, value);
}

static void print_players(tdi_writer *text, const tdi_counters *c, const tdi_gauges *g) {
    gauge(text, "tandem_rooms", g->rooms, "Rooms that exist.");
    gauge(text, "tandem_rooms_awake", c->rooms_awake, "Rooms that someone is connected to.");
    gauge(text, "tandem_players", c->players, "Seats that are taken.");
    gauge(text, "tandem_players_dropped", c->players_dropped, "Seats kept for a player who may reconnect.");
    gauge(text, "tandem_sockets", g->sockets, "Open WebSockets to rooms.");
    gauge(text, "tandem_sockets_relayed", c->sockets_relayed, "Those that are not on their room's thread.");
    gauge(text, "tandem_sockets_forwarded", c->sockets_forwarded, "Those whose room is on another server.");
    counter(text, "tandem_rooms_opened_total", c->rooms_opened, "Rooms made.");
    counter(text, "tandem_joins_total", c->joins, "Players given a new seat.");
    counter(text, "tandem_drops_total", c->drops, "Connections lost by players.");
    counter(text, "tandem_reconnects_total", c->returns, "Seats taken over by a new connection.");
    counter(text, "tandem_leaves_total", c->leaves, "Seats given up.");
    describe(text, "tandem_refusals_total", "counter", "Connections that the server ended, by cause.");
    for (tdi_ending ending = 0; ending < TDI_ENDING_COUNT; ending++) {
        if (ending != TDI_END_RESTART) {
            tdi_print(text, "tandem_refusals_total{cause=\"%s\"} %" PRIu64 "\n", tdi_ending_name(ending),
                      c->turned_away[ending]);
        }
    }
}

static void print_traffic(tdi_writer *text, const tdi_counters *c) {
    counter(text, "tandem_received_messages_total", c->messages_in, "Messages from clients.");
    counter(text, "tandem_received_bytes_total", c->bytes_in, "Payload from clients.");
    counter(text, "tandem_sent_messages_total", c->messages_out, "Messages to clients.");
    counter(text, "tandem_sent_bytes_total", c->bytes_out, "Payload to clients.");
    counter(text, "tandem_unsent_messages_total", c->messages_unsent, "Messages that a full queue dropped.");
    counter(text, "tandem_refused_commands_total", c->refused_commands, "Commands that a world refused.");
}

static void print_steps(tdi_writer *text, const tdi_counters *c) {
    counter(text, "tandem_step_errors_total", c->step_errors, "Errors that steps reported.");
    counter(text, "tandem_skipped_steps_total", c->steps_skipped, "Steps that a room was too late to run.");
    describe(text, "tandem_step_seconds", "histogram", "Time for one room's step, with its sending.");
    uint64_t within = 0;
    for (int i = 0; i < TDI_STEP_BUCKETS; i++) {
        within += c->steps_within[i];
        tdi_print(text, "tandem_step_seconds_bucket{le=\"%g\"} %" PRIu64 "\n", BUCKET_SECONDS[i], within);
    }
    within += c->steps_within[TDI_STEP_BUCKETS];
    tdi_print(text, "tandem_step_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n", within);
    tdi_print(text, "tandem_step_seconds_sum %.6f\n", (double)c->step_ns / 1e9);
    tdi_print(text, "tandem_step_seconds_count %" PRIu64 "\n", within);
}

static void print_saves(tdi_writer *text, const tdi_counters *c, const tdi_gauges *g) {
    gauge(text, "tandem_saves_unstored", g->saves_unstored, "Saves with changes that are only in memory.");
    counter(text, "tandem_save_commits_total", c->save_commits, "Transactions that stored saves.");
    counter(text, "tandem_save_failures_total", c->save_failures,
            "Times that saves were not read or stored.");
}

static double seconds_of(uv_timeval_t time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void print_process(tdi_writer *text, const tdi_gauges *g) {
    size_t resident = 0;
    uv_rusage_t usage = {0};
    uv_resident_set_memory(&resident);
    uv_getrusage(&usage);
    gauge(text, "tandem_threads", g->threads, "Threads that run rooms.");
    counter(text, "tandem_dropped_log_lines_total", g->log_lines_dropped, "Log lines that were not written.");
    gauge(text, "process_resident_memory_bytes", resident, "Resident memory.");
    describe(text, "process_cpu_seconds_total", "counter", "User and system CPU time.");
    tdi_print(text, "process_cpu_seconds_total %.6f\n",
              seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
}

void tdi_print_metrics(tdi_writer *text, const tdi_counters *counters, const tdi_gauges *gauges) {
    print_players(text, counters, gauges);
    print_traffic(text, counters);
    print_steps(text, counters);
    print_saves(text, counters, gauges);
    print_process(text, gauges);
}
