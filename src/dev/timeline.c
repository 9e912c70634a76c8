#include "dev/timeline.h"

#include "files/disk.h"
#include "physics/space.h"
#include "step/commands.h"
#include "step/runtime.h"
#include "world/image.h"

#include <string.h>
#include <tandem/player.h>

void tdi_timeline_open(tdi_timeline *timeline, td_world *world) {
    *timeline = (tdi_timeline){.world = world,
                               .most_steps = TDI_TIMELINE_STEPS,
                               .most_bytes = TDI_TIMELINE_BYTES,
                               .edits.allocator = &tdi_heap};
}

static void forget(tdi_timeline *timeline, uint32_t first, uint32_t count) {
    tdi_chapter *chapters = timeline->chapters.items;
    for (uint32_t i = first; i < first + count; i++) {
        td_snapshot_destroy(chapters[i].start);
        tdi_writer_free(&chapters[i].commands);
    }
    timeline->chapters.count -= count;
    for (uint32_t i = first; i < timeline->chapters.count; i++) {
        chapters[i] = chapters[i + count];
    }
}

void tdi_timeline_close(tdi_timeline *timeline) {
    forget(timeline, 0, timeline->chapters.count);
    TDI_FREE_ARRAY(&tdi_heap, &timeline->chapters);
    if (timeline->present) {
        td_snapshot_destroy(timeline->present);
    }
    tdi_writer_free(&timeline->edits);
    *timeline = (tdi_timeline){0};
}

int64_t tdi_timeline_first(const tdi_timeline *timeline) {
    return timeline->chapters.count ? timeline->chapters.items[0].first
                                    : td_world_step_number(timeline->world);
}

// ---- Keeping

// Moves bytes from the end of one writer to the end of another, or drops them if memory runs out.
static bool move_tail(tdi_writer *to, tdi_writer *from, size_t start) {
    size_t before = to->size;
    tdi_put(to, from->size > start ? from->data + start : NULL, from->size - start);
    from->size = start;
    bool ok = !to->failed;
    to->size = ok ? to->size : before;
    to->failed = false;
    return ok;
}

static bool hold_back(tdi_timeline *timeline, size_t start, td_error *error) {
    return td_world_check(timeline->world, error) &&
           (move_tail(&timeline->edits, &tdi_runtime_of(timeline->world)->commands, start) ||
            tdi_out_of_memory(error));
}

bool tdi_timeline_edit(tdi_timeline *timeline, td_entity entity, td_props props, td_error *error) {
    size_t start = tdi_runtime_of(timeline->world)->commands.size;
    td_submit_edit(timeline->world, entity, props);
    return hold_back(timeline, start, error);
}

bool tdi_timeline_remove(tdi_timeline *timeline, td_entity entity, const td_trait *trait, td_error *error) {
    size_t start = tdi_runtime_of(timeline->world)->commands.size;
    tdi_submit_removal(timeline->world, entity, trait);
    return hold_back(timeline, start, error);
}

typedef struct scale {
    td_allocator allocator;
    size_t bytes;
} scale;

static void *weigh(void *context, void *memory, size_t size) {
    scale *s = context;
    s->bytes += size;
    if (size) {
        return tdi_resize(&s->allocator, memory, size);
    }
    tdi_free(&s->allocator, memory);
    return NULL;
}

static bool begin_chapter(tdi_timeline *timeline) {
    td_world *world = timeline->world;
    scale s = {.allocator = world->allocator};
    world->allocator = (td_allocator){weigh, &s};
    td_snapshot *start = td_snapshot_create(world, NULL);
    world->allocator = s.allocator;
    tdi_chapter chapter = {
        start, s.bytes + tdi_space_weight(world), td_world_step_number(world), {.allocator = &tdi_heap}};
    if (start && TDI_PUSH(&tdi_heap, &timeline->chapters, chapter)) {
        return true;
    }
    td_snapshot_destroy(start);
    return false;
}

static void keep_within_limits(tdi_timeline *timeline) {
    const tdi_chapter *chapters = timeline->chapters.items;
    uint32_t oldest = timeline->chapters.count - 1;
    int64_t earliest = chapters[oldest].first - timeline->most_steps;
    for (size_t bytes = chapters[oldest].snapshot_bytes; oldest > 0; oldest--) {
        const tdi_chapter *older = &chapters[oldest - 1];
        bytes += older->snapshot_bytes + older->commands.capacity;
        if (bytes > timeline->most_bytes || older->first < earliest) {
            break;
        }
    }
    forget(timeline, 0, oldest);
}

static tdi_chapter *newest(const tdi_timeline *timeline) {
    return timeline->chapters.count ? &timeline->chapters.items[timeline->chapters.count - 1] : NULL;
}

// A snapshot that held a mod's orders could not be the start of a step with other ones.
void tdi_timeline_note_rest(tdi_timeline *timeline) {
    const tdi_runtime *runtime = tdi_runtime_of(timeline->world);
    if (timeline->chapters.count && runtime->number - newest(timeline)->first < TDI_STEPS_PER_CHAPTER) {
        return;
    }
    if (!runtime->has_obeyed && begin_chapter(timeline)) {
        keep_within_limits(timeline);
    } else {
        forget(timeline, 0, timeline->chapters.count);
    }
}

void tdi_timeline_note_step(tdi_timeline *timeline) {
    tdi_runtime *runtime = tdi_runtime_of(timeline->world);
    if (!move_tail(&runtime->commands, &timeline->edits, 0)) {
        tdi_world_out_of_memory(timeline->world);
    }
    tdi_timeline_note_rest(timeline);
    if (newest(timeline)) {
        tdi_put_bytes(&newest(timeline)->commands, tdi_written(&runtime->commands));
    }
    if (newest(timeline) && newest(timeline)->commands.failed) {
        forget(timeline, 0, timeline->chapters.count);
    }
}

// ---- Going back

static uint32_t chapter_of(const tdi_timeline *timeline, int64_t step) {
    uint32_t i = timeline->chapters.count - 1;
    while (i > 0 && timeline->chapters.items[i].first > step) {
        i--;
    }
    return i;
}

// The steps' errors and warnings were heard when they first ran. `unplayed` gets the chapter's later
// commands.
static bool play_to(tdi_timeline *timeline, int64_t step, tdi_cursor *unplayed, td_error *error) {
    const tdi_chapter *chapter = &timeline->chapters.items[chapter_of(timeline, step)];
    if (!td_snapshot_restore(chapter->start, error)) {
        return false;
    }
    tdi_runtime *runtime = tdi_runtime_of(timeline->world);
    td_sink recording = runtime->recording, warnings = runtime->warnings;
    runtime->recording = runtime->warnings = (td_sink){0};
    *unplayed = tdi_cursor_over(tdi_written(&chapter->commands));
    td_error fault = {0};
    for (tdi_writer_clear(&runtime->commands); runtime->number < step && fault.status != TD_OUT_OF_MEMORY;) {
        td_bytes commands = tdi_take_bytes(unplayed);
        tdi_put(&runtime->commands, commands.data, commands.size);
        (void)(runtime->commands.failed ? tdi_out_of_memory(&fault) : td_world_step(timeline->world, &fault));
    }
    runtime->recording = recording;
    runtime->warnings = warnings;
    return fault.status != TD_OUT_OF_MEMORY || tdi_out_of_memory(error);
}

static bool leave_present(tdi_timeline *timeline, td_error *error) {
    return timeline->present ? td_snapshot_save(timeline->present, error)
                             : (timeline->present = td_snapshot_create(timeline->world, error)) != NULL;
}

static bool return_to_present(tdi_timeline *timeline, td_error *error) {
    td_world_check(timeline->world, NULL);
    return td_snapshot_restore(timeline->present, error);
}

static void make_edits(tdi_timeline *timeline) {
    tdi_apply_commands(timeline->world, tdi_written(&timeline->edits));
}

bool tdi_timeline_image(tdi_timeline *timeline, int64_t step, tdi_writer *image, td_error *error) {
    if (!leave_present(timeline, error)) {
        return false;
    }
    bool ok = true;
    if (step < td_world_step_number(timeline->world)) {
        ok = play_to(timeline, step, &(tdi_cursor){0}, error);
    } else if (timeline->edits.size) {
        make_edits(timeline);
        tdi_commit(timeline->world);
    }
    tdi_image_write(timeline->world, image);
    return return_to_present(timeline, error) && ok && (!image->failed || tdi_out_of_memory(error));
}

bool tdi_timeline_rewind(tdi_timeline *timeline, int64_t step, td_error *error) {
    tdi_cursor unplayed;
    if (!leave_present(timeline, error)) {
        return false;
    }
    if (!play_to(timeline, step, &unplayed, error)) {
        return_to_present(timeline, NULL);
        return false;
    }
    uint32_t kept = chapter_of(timeline, step) + 1;
    forget(timeline, kept, timeline->chapters.count - kept);
    newest(timeline)->commands.size -= unplayed.left;
    tdi_writer_clear(&timeline->edits);
    return true;
}

// The trait is the scene plugin's own, and its one field is the name.
td_props tdi_scene_loading(td_world *world, const char *const *name) {
    return (td_props){.trait = td_find_trait(world, "nextScene"), .record = (const void *)name};
}

td_world *tdi_timeline_migrate(tdi_timeline *timeline, const td_world_def *def, td_error *error) {
    if (!leave_present(timeline, error)) {
        return NULL;
    }
    make_edits(timeline);
    if (def->scene) {
        td_set(timeline->world, TD_ROOT, tdi_scene_loading(timeline->world, &def->scene));
    }
    td_world *migrated =
        td_world_check(timeline->world, error) ? td_world_migrate(timeline->world, def, error) : NULL;
    if (!return_to_present(timeline, error) && migrated) {
        td_world_destroy(migrated);
        return NULL;
    }
    return migrated;
}
