// What a server counts, and its text for Prometheus. No label holds a room's name, since that is its link.
#pragma once

#include "net/greeting.h"

#define TDI_STEP_BUCKETS 8

// Zeroed, nothing has happened. Any thread may add to them.
typedef struct tdi_counters {
    _Atomic uint64_t rooms_opened;
    _Atomic uint64_t joins, drops, returns, leaves;
    _Atomic uint64_t turned_away[TDI_ENDING_COUNT];
    _Atomic uint64_t messages_in, bytes_in, messages_out, bytes_out, messages_unsent;
    _Atomic uint64_t refused_commands;
    _Atomic uint64_t save_commits, save_failures;
    _Atomic uint64_t step_errors, steps_skipped, step_ns;
    _Atomic uint64_t steps_within[TDI_STEP_BUCKETS + 1]; // A step is in the first that it fits, or the last.
    _Atomic uint32_t rooms_awake, players, players_dropped, sockets_relayed,
        sockets_forwarded; // These also go down.
} tdi_counters;

// One room's messages since it last added them to the counters, which it would be costly to share for each.
typedef struct tdi_traffic_count {
    uint64_t messages_in, bytes_in, messages_out, bytes_out, messages_unsent;
} tdi_traffic_count;

// How things stand when they are asked for.
typedef struct tdi_gauges {
    uint32_t threads, rooms, sockets, saves_unstored;
    uint64_t log_lines_dropped;
} tdi_gauges;

void tdi_count_step(tdi_counters *counters, uint64_t ns);

// Zeroes `traffic`.
void tdi_count_traffic(tdi_counters *counters, tdi_traffic_count *traffic);

void tdi_print_metrics(tdi_writer *text, const tdi_counters *counters, const tdi_gauges *gauges);
