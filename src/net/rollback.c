#include "net/rollback.h"

#include "net/acts.h"
#include "step/prediction.h"

#include <string.h>

static void open_step(tdi_remembered_step *step, const td_allocator *allocator) {
    step->number = -1;
    step->inputs.allocator = step->reported.allocator = step->state.allocator = allocator;
}

static void free_step(tdi_remembered_step *step) {
    tdi_writer_free(&step->inputs);
    tdi_writer_free(&step->reported);
    tdi_writer_free(&step->state);
}

bool tdi_rollback_open(tdi_rollback *rollback, td_world *world, const tdi_wire *wire) {
    tdi_writer empty = {.allocator = &world->allocator};
    rollback->world = world;
    rollback->forecast = (tdi_forecast){.world = world, .wire = wire, .scratch = empty};
    rollback->exact = rollback->spoken = empty;
    open_step(&rollback->present, &world->allocator);
    for (uint32_t i = 0; i < TDI_REMEMBERED_STEPS; i++) {
        open_step(&rollback->steps[i], &world->allocator);
    }
    return tdi_forecast_open(&rollback->forecast);
}

void tdi_rollback_free(tdi_rollback *rollback) {
    if (!rollback->world) {
        return;
    }
    tdi_forecast_free(&rollback->forecast);
    tdi_blending_free(&rollback->blending, &rollback->world->allocator);
    tdi_writer_free(&rollback->exact);
    tdi_writer_free(&rollback->spoken);
    free_step(&rollback->present);
    for (uint32_t i = 0; i < TDI_REMEMBERED_STEPS; i++) {
        free_step(&rollback->steps[i]);
    }
}

// ---- Remembering

static tdi_remembered_step *slot_of(tdi_rollback *rollback, int64_t number) {
    return &rollback->steps[(uint64_t)number % TDI_REMEMBERED_STEPS];
}

// What a step takes from outside the room's word.
static void note_given(tdi_rollback *rollback, tdi_remembered_step *step, int64_t number) {
    td_world *world = rollback->world;
    step->number = number;
    tdi_writer_clear(&step->inputs);
    tdi_put_inputs(&step->inputs, world, rollback->forecast.wire);
    if (step->inputs.failed) {
        tdi_writer_clear(&step->inputs);
        tdi_world_out_of_memory(world);
    }
    tdi_writer_clear(&step->reported);
    td_entity body = TD_GET(world, td_seat(world, td_local_player(world)), td_player).body;
    step->body = tdi_holder_of(world, body) == td_local_player(world) ? body : TD_NONE;
    tdi_forecast_capture_reported(&rollback->forecast, step->body, &step->reported);
}

static void give(tdi_rollback *rollback, const tdi_remembered_step *step) {
    tdi_take_inputs(tdi_written(&step->inputs), rollback->world, rollback->forecast.wire);
    // The present is given last, and undoes this only for the same body.
    if (td_same(step->body, rollback->present.body)) {
        tdi_forecast_restore(&rollback->forecast, tdi_written(&step->reported));
    }
}

static void note_state(tdi_rollback *rollback, tdi_remembered_step *step) {
    step->has_guess = tdi_forecast_capture(&rollback->forecast, &step->state);
}

void tdi_rollback_before_step(tdi_rollback *rollback) {
    int64_t number = td_world_step_number(rollback->world) + 1;
    note_given(rollback, slot_of(rollback, number), number);
}

void tdi_rollback_after_step(tdi_rollback *rollback) {
    note_state(rollback, slot_of(rollback, td_world_step_number(rollback->world)));
    tdi_blending_step(&rollback->blending, rollback->world);
}

// ---- Replaying

// The world holds the state for step `from`.
static void replay(tdi_rollback *rollback, int64_t from, int64_t to) {
    td_world *world = rollback->world;
    note_given(rollback, &rollback->present, to);
    if (!tdi_begin_replay(world, from)) {
        return;
    }
    for (int64_t number = from + 1; number <= to; number++) {
        tdi_remembered_step *step = slot_of(rollback, number);
        if (step->number == number) {
            give(rollback, step);
        } else {
            note_given(rollback, step, number);
        }
        tdi_run_replayed_step(world);
        note_state(rollback, step);
    }
    tdi_end_replay(world);
    give(rollback, &rollback->present);
}

void tdi_rollback_renumber(tdi_rollback *rollback, int64_t number) {
    slot_of(rollback, number)->number = -1;
    replay(rollback, number - 1, number);
}

void tdi_rollback_before_update(tdi_rollback *rollback) {
    tdi_blending_hold(&rollback->blending, rollback->world);
    note_state(rollback, &rollback->present);
    tdi_forecast_undo(&rollback->forecast, tdi_written(&rollback->present.state));
}

// A guess is kept as a difference from a word that may since have changed, so only a replay can make it
// again.
static bool has_guessed_since(tdi_rollback *rollback, int64_t from, int64_t to) {
    bool has_guess = rollback->present.has_guess;
    for (int64_t number = from; number <= to; number++) {
        has_guess |= slot_of(rollback, number)->has_guess;
    }
    return has_guess;
}

// The world holds the room's word for `step`, which the client had `predicted`.
static void reconcile(tdi_rollback *rollback, int64_t step, td_bytes predicted) {
    tdi_forecast *forecast = &rollback->forecast;
    int64_t now = td_world_step_number(rollback->world);
    int64_t from = step > now - TDI_REMEMBERED_STEPS ? step : now - TDI_REMEMBERED_STEPS + 1;
    tdi_forecast_capture(forecast, &rollback->spoken);
    td_bytes spoken = tdi_written(&rollback->spoken);
    if (step > now) {
        return;
    }
    if (tdi_is_same_bytes(predicted, spoken) && !has_guessed_since(rollback, from, now)) {
        tdi_forecast_remove(forecast, spoken);
        tdi_forecast_restore(forecast, tdi_written(&rollback->present.state));
        return;
    }
    rollback->corrections += tdi_forecast_refute(forecast, predicted);
    rollback->replayed_steps += (uint64_t)(now - from);
    note_state(rollback, slot_of(rollback, from));
    replay(rollback, from, now);
}

bool tdi_rollback_after_update(tdi_rollback *rollback, int64_t step, td_bytes section) {
    tdi_forecast *forecast = &rollback->forecast;
    if (section.size) {
        tdi_writer_clear(&rollback->exact);
        tdi_put(&rollback->exact, section.data, section.size);
    }
    const tdi_remembered_step *then = slot_of(rollback, step);
    td_bytes predicted = then->number == step ? tdi_written(&then->state) : (td_bytes){0};
    tdi_forecast_note_word(forecast);
    tdi_forecast_unround(forecast, predicted);
    if (rollback->exact.failed) {
        return tdi_world_out_of_memory(rollback->world);
    }
    if (!tdi_forecast_take_exact(forecast, tdi_written(&rollback->exact))) {
        return false;
    }
    tdi_settle_spawns(rollback->world, step);
    reconcile(rollback, step, predicted);
    tdi_blending_release(&rollback->blending, rollback->world);
    return true;
}
