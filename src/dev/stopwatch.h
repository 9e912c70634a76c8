// Steps a world, and times each stage of the step.
#pragma once

#include "base/bytes.h"

#include <tandem/step.h>

typedef struct tdi_lap {
    uint64_t total, worst; // Nanoseconds.
} tdi_lap;

// Zeroed, it is ready. Free it when the world's game changes.
typedef struct tdi_stopwatch {
    TDI_ARRAY(tdi_lap) running, finished; // By stage: the second in hand, and the last whole one.
    uint32_t steps;                       // Of the second in hand.
} tdi_stopwatch;

// As td_world_step.
bool tdi_stopwatch_step(tdi_stopwatch *stopwatch, td_world *world, td_error *error);

// Writes the `timings` message of page/devtools/protocol.ts.
void tdi_write_timings(tdi_writer *json, const tdi_stopwatch *stopwatch, const td_game *game);

void tdi_stopwatch_free(tdi_stopwatch *stopwatch);
