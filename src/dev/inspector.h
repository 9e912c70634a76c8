// What the devtools keep with one room: its timeline, its timings, its notices, and the step that is shown.
#pragma once

#include "dev/stopwatch.h"
#include "dev/timeline.h"
#include "dev/traffic.h"
#include "room/room.h"

#define TDI_MOST_NOTICES 20 // For each build.

typedef struct tdi_dev_notice {
    bool is_error;
    int64_t step;
    td_error said;
} tdi_dev_notice;

typedef struct tdi_inspector {
    tdi_room *room;
    tdi_timeline timeline;
    tdi_stopwatch stopwatch;
    tdi_traffic traffic;
    TDI_ARRAY(tdi_dev_notice) notices;
    uint64_t changes; // Grows whenever what is shown may have changed.

    bool is_in_past;
    int64_t past_step;
    uint64_t still_made_at; // By `changes`.
    tdi_writer still;       // The shown step, as scene/still.h has it,
    td_world *mirror;       // and as a world.
} tdi_inspector;

// It becomes the room's data. False when memory runs out.
bool tdi_inspector_attach(tdi_room *room);
void tdi_inspector_detach(tdi_room *room);

// NULL if the room is, or if it has none.
tdi_inspector *tdi_inspector_of(tdi_room *room);

// In place of td_world_step.
bool tdi_inspector_step(tdi_inspector *inspector, td_error *error);

// ---- Time

int64_t tdi_inspector_shown_step(const tdi_inspector *inspector);

// Pauses the room, and shows the nearest step that the timeline has.
void tdi_inspector_seek(tdi_inspector *inspector, int64_t step);
void tdi_inspector_resume(tdi_inspector *inspector);

// Makes the shown step the present.
bool tdi_inspector_rewind(tdi_inspector *inspector, td_error *error);

// The shown step, to be read until the next call. In a room that is not stepping, it has the waiting edits.
td_world *tdi_inspector_shown_world(tdi_inspector *inspector);

// The same as a message for scene/still.h. Empty while the room runs.
td_bytes tdi_inspector_still(tdi_inspector *inspector);

// ---- Reloading

// Makes the room's world anew for `def`'s game and content. `def` names the first scene, which is loaded if
// `loads_scene`, or if the one that the room has mounted is no more.
td_world *tdi_inspector_migrate(tdi_inspector *inspector, const td_world_def *def, bool loads_scene,
                                td_error *error);

// Gives that world to the room, and starts a new timeline. On failure the room keeps its old one.
bool tdi_inspector_replace_world(tdi_inspector *inspector, td_world *world, td_error *error);
