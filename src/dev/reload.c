#include "dev/reload.h"

#include "base/error.h"
#include "files/disk.h"
#include "step/runtime.h"

#include <string.h>

enum { STEPS_REHEARSED = 3 };

static td_world *migrate(const tdi_devtools *devtools, uint32_t index, td_world_def def, td_error *error) {
    tdi_room *room = devtools->rooms->list.items[index]->room;
    tdi_inspector *inspector = tdi_inspector_of(room);
    if (!inspector) {
        tdi_out_of_memory(error);
        return NULL;
    }
    bool has_other_first_scene = strcmp(def.scene, devtools->rooms->world.scene) != 0;
    return tdi_inspector_migrate(inspector, &def, has_other_first_scene, error);
}

// The process is about to end, so the world is not freed.
static bool rehearse(td_world *world, tdi_trial *trial) {
    for (int i = 0; world && i < STEPS_REHEARSED; i++) {
        const td_game *game = tdi_runtime_of(world)->game;
        for (uint32_t stage = 0; stage < tdi_stage_count(game); stage++) {
            tdi_trial_enter(trial, tdi_path_of("in %s", tdi_stage_name(game, stage)).text);
            tdi_run_stage(world, stage);
        }
    }
    return world != NULL;
}

bool tdi_rehearse_reload(tdi_devtools *devtools, const td_world_def *def, tdi_trial *trial, td_error *error) {
    static const char mounting[] = "as its scene is mounted";
    td_world_def fresh = *def;
    fresh.role = TD_ROLE_ROOM;
    tdi_trial_enter(trial, mounting);
    bool ok = rehearse(td_world_create(&fresh, error), trial);
    for (uint32_t i = 0; ok && i < devtools->rooms->list.count; i++) {
        tdi_trial_enter(trial, mounting);
        ok = rehearse(migrate(devtools, i, *def, error), trial);
    }
    return ok;
}

// The main room is the first, and is moved last: its new recording replaces the old one.
bool tdi_prepare_reload(tdi_devtools *devtools, const td_world_def *def, tdi_world_list *worlds,
                        td_error *error) {
    uint32_t count = devtools->rooms->list.count;
    bool ok = TDI_RESERVE(&tdi_heap, worlds, count) || tdi_out_of_memory(error);
    worlds->count = ok ? count : 0;
    for (uint32_t i = count; ok && i-- > 0;) {
        td_world_def own = *def;
        own.recording = i == 0 ? devtools->recording : (td_sink){0};
        own.warnings = tdi_room_warnings(devtools->rooms->list.items[i]->room);
        ok = (worlds->items[i] = migrate(devtools, i, own, error)) != NULL;
    }
    if (!ok) {
        for (uint32_t i = 0; i < worlds->count; i++) {
            td_world_destroy(worlds->items[i]);
        }
        TDI_FREE_ARRAY(&tdi_heap, worlds);
    }
    return ok;
}

bool tdi_finish_reload(tdi_devtools *devtools, tdi_world_list *worlds, td_error *error) {
    bool ok = true;
    for (uint32_t i = 0; i < worlds->count; i++) {
        if (!tdi_inspector_replace_world(tdi_inspector_of(devtools->rooms->list.items[i]->room),
                                         worlds->items[i], error)) {
            td_world_destroy(worlds->items[i]);
            ok = false;
        }
    }
    TDI_FREE_ARRAY(&tdi_heap, worlds);
    return ok;
}
