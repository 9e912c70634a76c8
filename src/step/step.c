// One step, stage by stage.
#include "base/error.h"
#include "step/commands.h"
#include "step/recording.h"
#include "step/runtime.h"

#include <math.h>
#include <string.h>

uint32_t tdi_stage_count(const td_game *game) {
    return game->systems.count + 2;
}

const char *tdi_stage_name(const td_game *game, uint32_t stage) {
    return stage == 0                    ? "commands"
           : stage > game->systems.count ? "scene"
                                         : game->systems.items[stage - 1].full_name;
}

uint32_t tdi_find_stage(const td_game *game, const char *name) {
    for (uint32_t stage = 0; stage < tdi_stage_count(game); stage++) {
        if (strcmp(tdi_stage_name(game, stage), name) == 0) {
            return stage;
        }
    }
    return TDI_ABSENT;
}

static void begin_step(td_world *world, tdi_runtime *runtime) {
    td_bytes commands = tdi_catch_up_orders(world);
    runtime->number++;
    tdi_event_list spent = runtime->earlier_events;
    runtime->earlier_events = runtime->events;
    runtime->events = spent;
    tdi_event_list_clear(&runtime->events);

    tdi_record_commands(runtime);
    tdi_apply_commands(world, commands);
    tdi_writer_clear(&runtime->commands);
    tdi_sweep_blobs(world);
}

static bool runs_here(const tdi_runtime *runtime, td_side side) {
    if (side == TD_CLIENT) {
        return tdi_is_watched(runtime) && !runtime->skips_client_systems;
    }
    return side == TD_BOTH || runtime->role != TD_ROLE_CLIENT;
}

static void run_system(td_world *world, tdi_runtime *runtime, const tdi_system *system) {
    bool decides = system->def.side != TD_CLIENT && runtime->role != TD_ROLE_CLIENT;
    td_step step = {world, runtime->number, 1.0f / TD_STEPS_PER_SECOND, decides ? &runtime->referee : NULL};
    world->scope = decides                         ? TDI_SCOPE_SHARED
                   : system->def.side == TD_CLIENT ? TDI_SCOPE_CLIENT
                                                   : TDI_SCOPE_HOST;
    world->reader_name = system->full_name;
    world->reader_look++;
    system->def.run(&step);
    world->reader_name = NULL;
    world->scope = TDI_SCOPE_HOST;
}

void tdi_commit(td_world *world) {
    const td_game *game = tdi_runtime_of(world)->game;
    for (uint32_t i = 0; i < game->hooks.count; i++) {
        if (game->hooks.items[i]->commit) {
            game->hooks.items[i]->commit(world);
        }
    }
}

void tdi_run_stage(td_world *world, uint32_t stage) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    const td_game *game = runtime->game;
    runtime->stage = stage;
    if (stage == 0) {
        begin_step(world, runtime);
    } else if (stage > game->systems.count) {
        tdi_commit(world);
        tdi_record_step(world);
    } else if (runs_here(runtime, game->systems.items[stage - 1].def.side)) {
        run_system(world, runtime, &game->systems.items[stage - 1]);
    }
}

bool td_world_step(td_world *world, td_error *error) {
    if (world->reader_name) {
        return td_fail(error, TD_BAD_CALL, "a system cannot step its own world");
    }
    uint32_t count = tdi_stage_count(tdi_runtime_of(world)->game);
    for (uint32_t stage = 0; stage < count; stage++) {
        tdi_run_stage(world, stage);
    }
    return td_world_check(world, error);
}

void td_world_warn(td_world *world, const char *format, ...) {
    td_sink sink = tdi_runtime_of(world)->warnings;
    if (sink.write) {
        td_error text;
        va_list values;
        va_start(values, format);
        tdi_vfail(&text, TD_OK, format, values);
        va_end(values);
        sink.write(sink.context, (td_bytes){(const uint8_t *)text.message, strlen(text.message)});
    }
}

int64_t td_world_step_number(const td_world *world) {
    return tdi_runtime_of(world)->number;
}

td_role td_world_role(const td_world *world) {
    return tdi_runtime_of(world)->role;
}

td_world *td_referee_world(td_referee *referee) {
    return referee->world;
}

int64_t td_steps(float seconds) {
    double steps = round((double)seconds * TD_STEPS_PER_SECOND);
    return isnan(steps) ? 0 : (int64_t)fmin(fmax(steps, -1e15), 1e15);
}
