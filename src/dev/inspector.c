#include "dev/inspector.h"

#include "dev/catalogue.h"
#include "files/disk.h"
#include "scene/still.h"
#include "step/runtime.h"

#include <stdlib.h>
#include <string.h>
#include <tandem/scene.h>

static td_world *world_of(const tdi_inspector *inspector) {
    return tdi_room_world(inspector->room);
}

static void add_notice(tdi_inspector *inspector, bool is_error, const td_error *said) {
    for (uint32_t i = 0; i < inspector->notices.count; i++) {
        if (strcmp(inspector->notices.items[i].said.message, said->message) == 0) {
            return;
        }
    }
    if (inspector->notices.count < TDI_MOST_NOTICES) {
        (void)TDI_PUSH(&tdi_heap, &inspector->notices,
                       (tdi_dev_notice){is_error, td_world_step_number(world_of(inspector)), *said});
    }
}

static bool warn(void *context, td_bytes text) {
    tdi_inspector *inspector = context;
    td_error said;
    td_fail(&said, TD_OK, "%.*s", (int)text.size, (const char *)text.data);
    add_notice(inspector, false, &said);
    td_sink log = tdi_room_warnings(inspector->room);
    return log.write(log.context, text);
}

static void begin(tdi_inspector *inspector) {
    tdi_timeline_open(&inspector->timeline, world_of(inspector));
    tdi_timeline_note_rest(&inspector->timeline);
    tdi_runtime_of(world_of(inspector))->warnings = (td_sink){warn, inspector};
    inspector->changes++;
}

static void end(tdi_inspector *inspector) {
    tdi_timeline_close(&inspector->timeline);
    tdi_stopwatch_free(&inspector->stopwatch);
    tdi_traffic_free(&inspector->traffic);
    TDI_FREE_ARRAY(&tdi_heap, &inspector->notices);
    tdi_writer_free(&inspector->still);
    td_world_destroy(inspector->mirror);
    inspector->mirror = NULL;
    inspector->is_in_past = false;
}

bool tdi_inspector_attach(tdi_room *room) {
    tdi_inspector *inspector = malloc(sizeof *inspector);
    if (inspector) {
        *inspector = (tdi_inspector){.room = room, .still.allocator = &tdi_heap};
        begin(inspector);
    }
    *tdi_room_data(room) = inspector;
    return inspector != NULL;
}

void tdi_inspector_detach(tdi_room *room) {
    tdi_inspector *inspector = tdi_inspector_of(room);
    if (inspector) {
        tdi_runtime_of(world_of(inspector))->warnings = tdi_room_warnings(room);
        end(inspector);
        free(inspector);
    }
    *tdi_room_data(room) = NULL;
}

tdi_inspector *tdi_inspector_of(tdi_room *room) {
    return room ? *tdi_room_data(room) : NULL;
}

bool tdi_inspector_step(tdi_inspector *inspector, td_error *error) {
    inspector->changes++;
    tdi_traffic_note_step(&inspector->traffic, tdi_room_host(inspector->room),
                          tdi_runtime_of(world_of(inspector))->game);
    tdi_timeline_note_step(&inspector->timeline);
    bool ok = tdi_stopwatch_step(&inspector->stopwatch, world_of(inspector), error);
    tdi_timeline_note_rest(&inspector->timeline);
    if (!ok) {
        add_notice(inspector, true, error);
    }
    return ok;
}

// ---- Time

// Even a paused room steps when a seat is given up, and its timeline may then lose the step.
int64_t tdi_inspector_shown_step(const tdi_inspector *inspector) {
    int64_t first = tdi_timeline_first(&inspector->timeline);
    if (!inspector->is_in_past) {
        return td_world_step_number(world_of(inspector));
    }
    return inspector->past_step > first ? inspector->past_step : first;
}

void tdi_inspector_seek(tdi_inspector *inspector, int64_t step) {
    int64_t first = tdi_timeline_first(&inspector->timeline);
    tdi_room_pause(inspector->room, true);
    inspector->past_step = step > first ? step : first;
    inspector->is_in_past = inspector->past_step < td_world_step_number(world_of(inspector));
    inspector->changes++;
}

void tdi_inspector_resume(tdi_inspector *inspector) {
    tdi_room_pause(inspector->room, false);
    inspector->is_in_past = false;
    inspector->changes++;
}

bool tdi_inspector_rewind(tdi_inspector *inspector, td_error *error) {
    if (!inspector->is_in_past) {
        return true;
    }
    if (!tdi_timeline_rewind(&inspector->timeline, tdi_inspector_shown_step(inspector), error)) {
        return false;
    }
    inspector->is_in_past = false;
    inspector->changes++;
    tdi_traffic_free(&inspector->traffic);
    return tdi_room_replace_world(inspector->room, world_of(inspector), error);
}

static bool make_still(tdi_inspector *inspector) {
    if (inspector->still_made_at == inspector->changes) {
        return inspector->mirror != NULL;
    }
    const tdi_runtime *runtime = tdi_runtime_of(world_of(inspector));
    tdi_writer *still = &inspector->still;
    inspector->still_made_at = inspector->changes;
    td_world_destroy(inspector->mirror);
    inspector->mirror = NULL;
    tdi_writer_clear(still);
    tdi_put_still_head(still, runtime->content);
    size_t head = still->size;
    td_error error;
    if (tdi_timeline_image(&inspector->timeline, tdi_inspector_shown_step(inspector), still, &error)) {
        inspector->mirror =
            tdi_world_mirror(runtime->game, (td_bytes){still->data + head, still->size - head}, &error);
    }
    if (!inspector->mirror) {
        add_notice(inspector, true, &error);
    }
    return inspector->mirror != NULL;
}

td_world *tdi_inspector_shown_world(tdi_inspector *inspector) {
    bool is_stepping = tdi_room_is_awake(inspector->room) && !tdi_room_is_paused(inspector->room);
    bool differs = inspector->is_in_past || (inspector->timeline.edits.size && !is_stepping);
    return differs && make_still(inspector) ? inspector->mirror : world_of(inspector);
}

td_bytes tdi_inspector_still(tdi_inspector *inspector) {
    return tdi_room_is_paused(inspector->room) && make_still(inspector) ? tdi_written(&inspector->still)
                                                                        : (td_bytes){0};
}

// ---- Reloading

td_world *tdi_inspector_migrate(tdi_inspector *inspector, const td_world_def *def, bool loads_scene,
                                td_error *error) {
    const char *mounted = TD_GET(world_of(inspector), TD_ROOT, td_current_scene).name;
    td_world_def own = *def;
    own.scene =
        loads_scene || !tdi_check_scene_name(def->game, def->content, mounted, NULL) ? def->scene : NULL;
    return tdi_timeline_migrate(&inspector->timeline, &own, error);
}

bool tdi_inspector_replace_world(tdi_inspector *inspector, td_world *world, td_error *error) {
    end(inspector);
    // The new world has begun the recording again, so the old one must not write its ending there.
    tdi_runtime_of(world_of(inspector))->recording = (td_sink){0};
    bool ok = tdi_room_replace_world(inspector->room, world, error);
    begin(inspector);
    return ok;
}
