// How many bytes a room sends for each trait.
#pragma once

#include "net/host.h"

typedef struct tdi_trait_traffic {
    uint64_t bits;        // The host's count when the last whole second ended,
    uint64_t second_bits; // and what that second added to it.
} tdi_trait_traffic;

// Zeroed, it is ready. Free it when the room's host changes.
typedef struct tdi_traffic {
    TDI_ARRAY(tdi_trait_traffic) traits; // By id.
    uint32_t steps;
} tdi_traffic;

// Call it once in each step.
void tdi_traffic_note_step(tdi_traffic *traffic, tdi_host *host, const td_game *game);

// Writes the `traffic` message of page/devtools/protocol.ts.
void tdi_write_traffic(tdi_writer *json, const tdi_traffic *traffic, const tdi_host *host,
                       const td_game *game);

void tdi_traffic_free(tdi_traffic *traffic);
