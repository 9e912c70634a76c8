// A room's recent past, and the edits that wait for its next step. It keeps a snapshot every so often and the
// commands of each step since, and forgets the oldest to stay within its limits.
//
// Snapshots belong to their world, so looking at the past runs that very world back and forth. It is in the
// present again whenever a call here returns.
#pragma once

#include "base/bytes.h"

#include <tandem/snapshot.h>
#include <tandem/step.h>

#define TDI_STEPS_PER_CHAPTER 120
#define TDI_TIMELINE_STEPS 18000 // Five minutes.
#define TDI_TIMELINE_BYTES ((size_t)256 << 20)

typedef struct tdi_chapter {
    td_snapshot *start;
    size_t snapshot_bytes;
    int64_t first;       // The step that had just run at its start.
    tdi_writer commands; // Those of each later step, with their length.
} tdi_chapter;

typedef struct tdi_timeline {
    td_world *world;
    int64_t most_steps;
    size_t most_bytes; // The newest chapter is kept whatever its size.
    TDI_ARRAY(tdi_chapter) chapters;
    td_snapshot *present; // Where the world waits while the past is looked at.
    tdi_writer edits;
} tdi_timeline;

// Starts from the world as it is. Close it before the world is destroyed. A zeroed one is closed already.
void tdi_timeline_open(tdi_timeline *timeline, td_world *world);
void tdi_timeline_close(tdi_timeline *timeline);

// The earliest step that it can show.
int64_t tdi_timeline_first(const tdi_timeline *timeline);

// As td_submit_edit and tdi_submit_removal, but each goes after whatever else is submitted for the step, and
// so wins.
bool tdi_timeline_edit(tdi_timeline *timeline, td_entity entity, td_props props, td_error *error);
bool tdi_timeline_remove(tdi_timeline *timeline, td_entity entity, const td_trait *trait, td_error *error);

// Call it just before each step. If memory runs out, the past is forgotten and the step can still run.
void tdi_timeline_note_step(tdi_timeline *timeline);

// Where mods run, call this too: once the timeline is open, and after each step.
void tdi_timeline_note_rest(tdi_timeline *timeline);

// Writes an image (world/image.h) of the end of a step. The present has the waiting edits in it.
bool tdi_timeline_image(tdi_timeline *timeline, int64_t step, tdi_writer *image, td_error *error);

// Makes a past step the present, and forgets all that came after, the waiting commands too.
bool tdi_timeline_rewind(tdi_timeline *timeline, int64_t step, td_error *error);

// As td_world_migrate, with the waiting edits made first, so that a changed prop wins over them too. If `def`
// names a scene, the new world loads it.
td_world *tdi_timeline_migrate(tdi_timeline *timeline, const td_world_def *def, td_error *error);

// The props of an edit to the root that loads a scene. They point at `name`.
td_props tdi_scene_loading(td_world *world, const char *const *name);
