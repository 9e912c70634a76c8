// Writes TDI_SECTION_PREDICTED (net/predicted.h) for each of a room's players.
#pragma once

#include "net/predicted.h"

typedef struct tdi_owned_row {
    uint32_t player, number;
    td_entity entity;
} tdi_owned_row;

// The room's part. Starts as `{.world = ..., .wire = ..., .scratch = {.allocator = ...}}`.
typedef struct tdi_exact {
    td_world *world;
    const tdi_wire *wire;
    tdi_predictables table;
    uint64_t frame;                 // In which the rows were found.
    TDI_ARRAY(tdi_owned_row) owned; // By player.
    bool has_lifts;
    tdi_writer scratch;
} tdi_exact;

// One client's part. It starts zeroed.
typedef struct tdi_exact_sent {
    uint64_t hash; // 0 while it has no rows.
    uint64_t changed_at;
} tdi_exact_sent;

void tdi_put_exact_state(tdi_writer *writer, tdi_exact *exact, tdi_exact_sent *sent, uint32_t player,
                         uint64_t baseline, uint64_t frame);

// Leaves it as it started.
void tdi_exact_free(tdi_exact *exact);
