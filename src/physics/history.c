#include "physics/history.h"

#include "physics/geometry.h"
#include "physics/roles.h"
#include "step/runtime.h"

#include <math.h>
#include <string.h>
#include <tandem/rewind.h>

typedef struct histories {
    tdi_history present;
    tdi_history spare; // Where a restore is prepared.
} histories;

// ---- Snapshots

static void free_history(td_world *world, void *state) {
    tdi_history *history = state;
    for (uint32_t i = 0; i < history->live.count; i++) {
        TDI_FREE_ARRAY(&world->allocator, &history->live.items[i].earlier);
    }
    for (uint32_t i = 0; i < history->gone.count; i++) {
        TDI_FREE_ARRAY(&world->allocator, &history->gone.items[i].earlier);
    }
    TDI_FREE_ARRAY(&world->allocator, &history->live);
    TDI_FREE_ARRAY(&world->allocator, &history->gone);
    TDI_FREE_ARRAY(&world->allocator, &history->recent);
    tdi_map_free(&world->allocator, &history->by_id);
    *history = (tdi_history){0};
}

static bool copy_record(const td_allocator *allocator, tdi_record *to, const tdi_record *from) {
    *to = *from;
    memset(&to->earlier, 0, sizeof to->earlier);
    return TDI_COPY_ARRAY(allocator, &to->earlier, &from->earlier);
}

static bool copy_history(td_world *world, tdi_history *to, const tdi_history *from) {
    const td_allocator *allocator = &world->allocator;
    free_history(world, to);
    to->began = from->began;
    bool ok = TDI_RESERVE(allocator, &to->live, from->live.count) &&
              TDI_RESERVE(allocator, &to->gone, from->gone.count);
    for (uint32_t i = 0; ok && i < from->live.count; i++) {
        ok = copy_record(allocator, &to->live.items[to->live.count++], &from->live.items[i]);
    }
    for (uint32_t i = 0; ok && i < from->gone.count; i++) {
        ok = copy_record(allocator, &to->gone.items[to->gone.count++], &from->gone.items[i]);
    }
    return ok && TDI_COPY_ARRAY(allocator, &to->recent, &from->recent) &&
           tdi_map_copy(allocator, &to->by_id, &from->by_id);
}

static bool save(td_world *world, void *state, void *saved) {
    return copy_history(world, saved, &((histories *)state)->present);
}

static bool prepare(td_world *world, void *state, const void *saved) {
    return copy_history(world, &((histories *)state)->spare, saved);
}

static bool restore(td_world *world, void *state, const void *saved) {
    (void)saved;
    histories *both = state;
    free_history(world, &both->present);
    *both = (histories){.present = both->spare};
    return true;
}

static void destroy(td_world *world, void *state) {
    free_history(world, &((histories *)state)->present);
    free_history(world, &((histories *)state)->spare);
}

// It has no image: after a reload every body is made anew, and is remembered from then.
static const tdi_attachment_kind history_kind = {.name = "history",
                                                 .size = sizeof(histories),
                                                 .destroy = destroy,
                                                 .saved_size = sizeof(tdi_history),
                                                 .save = save,
                                                 .prepare = prepare,
                                                 .restore = restore,
                                                 .discard = free_history};

// ---- Asking

const tdi_history *tdi_history_of(const td_world *world) {
    return tdi_attached(world, &history_kind);
}

static tdi_record *find(const tdi_history *history, uint64_t id) {
    uint32_t found = history ? tdi_map_get(&history->by_id, id) : TDI_ABSENT;
    return found == TDI_ABSENT ? NULL : &history->live.items[found];
}

const tdi_record *tdi_record_of(const tdi_history *history, uint64_t id) {
    return find(history, id);
}

const tdi_record *tdi_changed_record(const tdi_history *history, uint32_t number) {
    if (number < history->recent.count) {
        return find(history, history->recent.items[number]);
    }
    number -= history->recent.count;
    return number < history->gone.count ? &history->gone.items[number] : NULL;
}

int64_t tdi_memory_of(const tdi_record *record) {
    return record->role & (TDI_ROLE_FIXED | TDI_ROLE_MOVING) ? TDI_LONG_MEMORY : TDI_SHORT_MEMORY;
}

// How many stays ended before `step`.
static uint32_t count_before(const tdi_record *record, int64_t step) {
    uint32_t low = 0;
    for (uint32_t high = record->earlier.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (record->earlier.items[middle].until < step) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

td_transform tdi_pose_at(const tdi_record *record, int64_t step) {
    uint32_t at = count_before(record, step);
    return at < record->earlier.count ? record->earlier.items[at].pose : record->pose;
}

// ---- Remembering

static void measure(tdi_record *record) {
    const tdi_form *form = &record->form;
    record->reach = form->shape == TDI_SHAPE_SPHERE    ? form->half.x
                    : form->shape == TDI_SHAPE_CAPSULE ? form->half.x + form->half.y
                                                       : td_v3_length(form->half);
    for (size_t i = 0; i < form->point_count; i++) {
        td_vec3 point = tdi_form_point(form, i);
        record->reach = fmaxf(record->reach, td_v3_length(point));
        record->middle = td_v3_add(record->middle, td_v3_scale(point, 1 / (float)form->point_count));
    }
}

static void mark_changed(td_world *world, tdi_history *history, tdi_record *record) {
    record->changed_at = td_world_step_number(world);
    if (!record->is_recent) {
        record->is_recent =
            TDI_PUSH(&world->allocator, &history->recent, record->id) || tdi_world_out_of_memory(world);
    }
}

static void begin_record(td_world *world, const tdi_body_edit *edit) {
    const td_allocator *allocator = &world->allocator;
    tdi_history *history = tdi_attach(world, &history_kind);
    if (!history || !TDI_RESERVE(allocator, &history->live, history->live.count + 1) ||
        !tdi_map_put(allocator, &history->by_id, edit->id, history->live.count)) {
        tdi_world_out_of_memory(world);
        return;
    }
    history->began = history->began ? history->began : td_world_step_number(world);
    tdi_record *record = &history->live.items[history->live.count++];
    *record = (tdi_record){.id = edit->id,
                           .form = edit->def.form,
                           .role = edit->def.role,
                           .layers = edit->def.layers,
                           .born = td_world_step_number(world),
                           .died = INT64_MAX,
                           .pose = {edit->state.position, edit->state.rotation},
                           .roamed = {edit->state.position, edit->state.position}};
    measure(record);
    mark_changed(world, history, record);
}

static void end_record(td_world *world, tdi_history *history, tdi_record *record) {
    tdi_record ended = *record;
    ended.died = ended.changed_at = td_world_step_number(world);
    if (ended.is_recent) {
        TDI_REMOVE(&history->recent, ended.id);
    }
    *record = history->live.items[--history->live.count];
    tdi_map_put(&world->allocator, &history->by_id, record->id, (uint32_t)(record - history->live.items));
    tdi_map_remove(&history->by_id, ended.id);
    if (!TDI_PUSH(&world->allocator, &history->gone, ended)) {
        TDI_FREE_ARRAY(&world->allocator, &ended.earlier);
        tdi_world_out_of_memory(world);
    }
}

static void keep_stay(td_world *world, tdi_record *record) {
    int64_t now = td_world_step_number(world);
    uint32_t stale = record->earlier.count == record->earlier.capacity
                         ? count_before(record, now - tdi_memory_of(record))
                         : 0;
    // Shifting only for a good share keeps a step's cost even.
    if (stale > record->earlier.count / 8) {
        record->earlier.count -= stale;
        memmove(record->earlier.items, record->earlier.items + stale,
                record->earlier.count * sizeof(tdi_stay));
    }
    if (!TDI_PUSH(&world->allocator, &record->earlier, (tdi_stay){now - 1, record->pose})) {
        tdi_world_out_of_memory(world);
    }
}

void tdi_remember_move(td_world *world, uint64_t id, const tdi_body_state *state) {
    tdi_history *history = tdi_attached(world, &history_kind);
    tdi_record *record = find(history, id);
    float stride = record ? tdi_stride_between(record->pose, (td_transform){state->position, state->rotation},
                                               record->reach)
                          : 0;
    if (!record || stride == 0) {
        return;
    }
    if (record->changed_at != td_world_step_number(world)) {
        keep_stay(world, record);
    }
    mark_changed(world, history, record);
    record->pose = (td_transform){state->position, state->rotation};
    record->roamed = tdi_join_bounds(record->roamed, (tdi_bounds){state->position, state->position});
    record->longest_stride = fmaxf(record->longest_stride, stride);
}

static bool is_same_body(const tdi_record *record, const tdi_body_def *def) {
    return tdi_is_same_form(&record->form, &def->form) && record->role == def->role &&
           record->layers.own == def->layers.own && record->layers.shunned == def->layers.shunned;
}

void tdi_remember_edit(td_world *world, const tdi_body_edit *edit) {
    const tdi_runtime *runtime = tdi_runtime_of(world);
    if (runtime->role != TD_ROLE_ROOM) {
        return;
    }
    tdi_history *history = tdi_attached(world, &history_kind);
    tdi_record *record = find(history, edit->id);
    bool is_made = edit->kind == TDI_EDIT_MAKE;
    if (edit->kind != TDI_EDIT_REMOVE && (!is_made || (record && is_same_body(record, &edit->def)))) {
        tdi_remember_move(world, edit->id, &edit->state);
        return;
    }
    if (record) {
        end_record(world, history, record);
    }
    // The filter meets only what is in a walker's way.
    if (is_made &&
        (edit->def.role & TDI_ROLES_IN_THE_WAY || tdi_game_lists(runtime->game, &td_rewind_plugin))) {
        begin_record(world, edit);
    }
}

void tdi_age_history(td_world *world) {
    tdi_history *history = tdi_attached(world, &history_kind);
    int64_t now = td_world_step_number(world);
    if (!history || now % TD_STEPS_PER_SECOND != 0) {
        return;
    }
    for (uint32_t i = history->recent.count; i-- > 0;) {
        tdi_record *record = find(history, history->recent.items[i]);
        if (record->changed_at < now - tdi_memory_of(record)) {
            record->is_recent = false;
            TDI_FREE_ARRAY(&world->allocator, &record->earlier);
            history->recent.items[i] = history->recent.items[--history->recent.count];
        }
    }
    for (uint32_t i = history->gone.count; i-- > 0;) {
        tdi_record *record = &history->gone.items[i];
        if (record->died < now - tdi_memory_of(record)) {
            TDI_FREE_ARRAY(&world->allocator, &record->earlier);
            *record = history->gone.items[--history->gone.count];
        }
    }
}
