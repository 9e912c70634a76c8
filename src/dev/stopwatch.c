#include "dev/stopwatch.h"

#include "files/disk.h"
#include "step/runtime.h"

#include <string.h>
#include <uv.h>

#define NS_PER_US 1000.0

bool tdi_stopwatch_step(tdi_stopwatch *stopwatch, td_world *world, td_error *error) {
    uint32_t count = tdi_stage_count(tdi_runtime_of(world)->game);
    if (!TDI_RESERVE(&tdi_heap, &stopwatch->running, count) ||
        !TDI_RESERVE(&tdi_heap, &stopwatch->finished, count)) {
        return td_world_step(world, error);
    }
    tdi_lap *laps = stopwatch->running.items;
    stopwatch->running.count = count;
    uint64_t began = uv_hrtime();
    for (uint32_t stage = 0; stage < count; stage++) {
        tdi_run_stage(world, stage);
        uint64_t taken = uv_hrtime() - began;
        laps[stage].total += taken;
        laps[stage].worst = taken > laps[stage].worst ? taken : laps[stage].worst;
        began += taken;
    }
    if (++stopwatch->steps == TD_STEPS_PER_SECOND) {
        memcpy(stopwatch->finished.items, laps, count * sizeof *laps);
        memset(laps, 0, count * sizeof *laps);
        stopwatch->finished.count = count;
        stopwatch->steps = 0;
    }
    return td_world_check(world, error);
}

static bool runs_in_a_room(const td_game *game, uint32_t stage) {
    return stage == 0 || stage > game->systems.count || game->systems.items[stage - 1].def.side != TD_CLIENT;
}

void tdi_write_timings(tdi_writer *json, const tdi_stopwatch *stopwatch, const td_game *game) {
    bool has_whole_second = stopwatch->finished.count > 0;
    const tdi_lap *laps = has_whole_second ? stopwatch->finished.items : stopwatch->running.items;
    uint32_t steps = has_whole_second ? TD_STEPS_PER_SECOND : stopwatch->steps;
    tdi_print(json, "{\"type\":\"timings\",\"stages\":[");
    for (uint32_t stage = 0; stage < stopwatch->running.count; stage++) {
        if (runs_in_a_room(game, stage)) {
            tdi_print(json, "%s{\"name\":\"%s\",\"mean\":%.2f,\"worst\":%.2f}", stage ? "," : "",
                      tdi_stage_name(game, stage), (double)laps[stage].total / steps / NS_PER_US,
                      (double)laps[stage].worst / NS_PER_US);
        }
    }
    tdi_print(json, "]}");
}

void tdi_stopwatch_free(tdi_stopwatch *stopwatch) {
    TDI_FREE_ARRAY(&tdi_heap, &stopwatch->running);
    TDI_FREE_ARRAY(&tdi_heap, &stopwatch->finished);
    stopwatch->steps = 0;
}
