// TD_PLAY: effects that happen once. They leave nothing in the world, so no hash, snapshot or stream has
// them.
#include "scene/mount.h"
#include "scene/view.h"
#include "schema/record.h"
#include "step/runtime.h"

#include <tandem/effects.h>

static bool check_is_effect(td_world *world, const td_trait *kind) {
    return !tdi_is_engines_drawing(kind) || strcmp(kind->name, TD_TRAIT_OF(td_sound)->name) == 0 ||
           strcmp(kind->name, TD_TRAIT_OF(td_particles)->name) == 0 ||
           td_world_fail(world, TD_BAD_CALL,
                         "TD_PLAY takes td_sound or td_particles; declare %s with TD_DRAW", kind->type_name);
}

static void play(tdi_stage *stage, td_transform at, tdi_drawing effect) {
    if (!stage->renderer.play(stage->renderer.context, at, effect)) {
        tdi_world_out_of_memory(stage->world);
    }
}

void td_step_play(const td_step *step, td_props effect) {
    td_world *world = step->world;
    const tdi_runtime *runtime = tdi_runtime_of(world);
    uint32_t system = runtime->stage - 1;
    if (system < runtime->game->systems.count && runtime->game->systems.items[system].def.side == TD_SERVER) {
        td_world_fail(world, TD_BAD_CALL,
                      "TD_PLAY in a Server system would reach no player; emit an event, and play the %s "
                      "from a Client system that hears it",
                      tdi_title(effect.trait));
        return;
    }
    tdi_stage *stage = tdi_scenery_of(world)->stage;
    // A step that the stage has seen already is being run again, after a rollback.
    if (!check_is_effect(world, effect.trait) || !stage || step->number <= stage->step) {
        return;
    }
    tdi_drawing drawing;
    if (tdi_describe_drawing(stage, effect, &drawing)) {
        play(stage, TD_DEFAULTS(td_transform), drawing);
    }
}

void td_view_play(td_view *view, td_props effect) {
    tdi_stage *stage = view->stage;
    tdi_drawing drawing;
    if (!check_is_effect(stage->world, effect.trait) || !tdi_describe_drawing(stage, effect, &drawing)) {
        return;
    }
    uint64_t hash = tdi_hash_drawing(drawing);
    bool is_new = view->has_run;
    for (uint32_t i = 0; i < view->played_before; i++) {
        is_new &= view->played.items[i] != hash;
    }
    if (!TDI_PUSH(&stage->world->allocator, &view->played, hash)) {
        tdi_world_out_of_memory(stage->world);
    } else if (is_new) {
        play(stage, stage->anchors.items[view->figure->anchor].now, drawing);
    }
}

void tdi_remember_played(td_view *view) {
    view->played.count -= view->played_before;
    for (uint32_t i = 0; i < view->played.count; i++) {
        view->played.items[i] = view->played.items[view->played_before + i];
    }
    view->played_before = view->played.count;
    view->has_run = !view->is_muted;
}
