#include "net/smoothing.h"

#include "world/world.h"

#include <math.h>
#include <string.h>
#include <tandem/step.h>
#include <tandem/view.h>

#define SPARE_FRAMES 2   // One to draw towards, and one in case the next is lost.
#define MOST_LATENESS 24 // Steps of jitter that the delay allows for.
#define RECOVERY 0.0033  // Of the delay that updates no longer need, each step: it halves in 3.5 s.
#define PULL 0.1         // Of its distance from its delay that the picture makes up each step,
#define MOST_DRIFT 0.1   // up to this much faster or slower than real time.
#define MOST_LAG 30      // Steps behind its delay, past which the picture jumps there instead.

// ---- Tracks

// Of the samples before `shown`, only the last is still of use.
static void add_sample(tdi_track *track, tdi_sample sample, double shown) {
    uint32_t spent = track->count == TDI_TRACK_SAMPLES;
    while (spent + 1 < track->count && (double)track->samples[spent + 1].step <= shown) {
        spent++;
    }
    track->count -= spent;
    memmove(track->samples, track->samples + spent, track->count * sizeof *track->samples);
    track->samples[track->count++] = sample;
}

static tdi_track *track_of(tdi_smoothing *smoothing, td_world *world, td_entity entity) {
    uint32_t found = tdi_map_get(&smoothing->by_index, entity.index);
    if (found == TDI_ABSENT) {
        found = smoothing->tracks.count;
        if (!TDI_RESERVE(&world->allocator, &smoothing->tracks, found + 1) ||
            !tdi_map_put(&world->allocator, &smoothing->by_index, entity.index, found)) {
            tdi_world_out_of_memory(world);
            return NULL;
        }
        smoothing->tracks.items[smoothing->tracks.count++].entity = TD_NONE;
    }
    tdi_track *track = &smoothing->tracks.items[found];
    if (!td_same(track->entity, entity)) {
        track->entity = entity;
        track->count = 0;
        track->has_jumped = false;
    }
    return track;
}

static tdi_track *begin_move(tdi_smoothing *smoothing, td_world *world, td_entity entity) {
    tdi_track *track = track_of(smoothing, world, entity);
    if (!track) {
        return NULL;
    }
    // One that had to wait for the budget sets out from where it is drawn now.
    int64_t still_until =
        smoothing->was_current ? smoothing->record_step - smoothing->cadence : (int64_t)smoothing->shown;
    if (!track->count || track->samples[track->count - 1].step < still_until) {
        add_sample(track, (tdi_sample){still_until, TD_GET(world, entity, td_transform), false},
                   smoothing->shown);
    }
    track->has_moved = true;
    return track;
}

void tdi_smoothing_will_move(tdi_smoothing *smoothing, td_world *world, td_entity entity) {
    begin_move(smoothing, world, entity);
}

void tdi_smoothing_will_jump(tdi_smoothing *smoothing, td_world *world, td_entity entity) {
    tdi_track *track = TD_HAS(world, entity, td_transform) ? begin_move(smoothing, world, entity) : NULL;
    if (track) {
        track->has_jumped = true;
    }
}

// The pose at `shown`, which is before the last sample.
static td_pose pose_at(const tdi_track *track, double shown) {
    const tdi_sample *to = track->samples;
    while ((double)to->step <= shown) {
        to++;
    }
    const tdi_sample *from = to > track->samples ? to - 1 : to;
    bool is_blended = from != to && !to->is_teleport;
    float t = is_blended ? (float)((shown - (double)from->step) / (double)(to->step - from->step)) : 0;
    const td_transform *a = &from->transform, *b = is_blended ? &to->transform : a;
    return (td_pose){td_v3_lerp(a->position, b->position, t), td_quat_lerp(a->rotation, b->rotation, t)};
}

// Returns false if the entity is to be drawn at its transform.
static bool show(const tdi_track *track, td_world *world, double shown) {
    return shown < (double)track->samples[track->count - 1].step &&
           TD_HAS(world, track->entity, td_transform) && !td_simulates(world, track->entity) &&
           TD_PUT(world, track->entity, td_pose, pose_at(track, shown));
}

static void end_track(tdi_smoothing *smoothing, td_world *world, uint32_t i) {
    td_entity entity = smoothing->tracks.items[i].entity;
    TD_REMOVE(world, entity, td_pose);
    smoothing->tracks.items[i] = smoothing->tracks.items[--smoothing->tracks.count];
    tdi_map_put(&world->allocator, &smoothing->by_index, smoothing->tracks.items[i].entity.index, i);
    tdi_map_remove(&smoothing->by_index, entity.index);
}

// ---- Time

static double wanted_step(const tdi_smoothing *smoothing) {
    return (double)smoothing->ticks + smoothing->lead - SPARE_FRAMES * smoothing->cadence;
}

static void note_arrival(tdi_smoothing *smoothing, int64_t step) {
    double lead = (double)(step - smoothing->ticks);
    smoothing->lead = fmin(lead, fmax(smoothing->lead, lead - MOST_LATENESS));
}

void tdi_smoothing_begin_record(tdi_smoothing *smoothing, int64_t step, uint32_t cadence) {
    bool starts_afresh = !smoothing->cadence || step < smoothing->latest;
    smoothing->cadence = cadence;
    smoothing->record_step = step;
    if (starts_afresh) {
        smoothing->lead = (double)(step - smoothing->ticks);
        smoothing->shown = wanted_step(smoothing);
        smoothing->latest = step;
    }
    // One that only comes with a later update, because its own was lost, is late like any other.
    note_arrival(smoothing, step);
}

void tdi_smoothing_end_record(tdi_smoothing *smoothing, td_world *world) {
    for (uint32_t i = 0; i < smoothing->tracks.count; i++) {
        tdi_track *track = &smoothing->tracks.items[i];
        if (track->has_moved) {
            td_transform now = TD_GET(world, track->entity, td_transform);
            add_sample(track, (tdi_sample){smoothing->record_step, now, track->has_jumped}, smoothing->shown);
            track->has_moved = track->has_jumped = false;
            show(track, world, smoothing->shown);
        }
    }
}

void tdi_smoothing_note_update(tdi_smoothing *smoothing, int64_t step) {
    note_arrival(smoothing, step);
    double recovered = fmin(RECOVERY * fmax((double)(step - smoothing->latest), 0), 1);
    smoothing->lead += recovered * ((double)(step - smoothing->ticks) - smoothing->lead);
    smoothing->latest = step;
}

void tdi_smoothing_step(tdi_smoothing *smoothing, td_world *world) {
    smoothing->ticks++;
    double lag = wanted_step(smoothing) - (smoothing->shown + 1);
    smoothing->shown += 1 + (lag > MOST_LAG ? lag : fmax(-MOST_DRIFT, fmin(lag * PULL, MOST_DRIFT)));
    smoothing->shown = fmin(smoothing->shown, (double)smoothing->latest);

    for (uint32_t i = smoothing->tracks.count; i-- > 0;) {
        if (!show(&smoothing->tracks.items[i], world, smoothing->shown)) {
            end_track(smoothing, world, i);
        }
    }
}

void tdi_smoothing_free(tdi_smoothing *smoothing, const td_allocator *allocator) {
    TDI_FREE_ARRAY(allocator, &smoothing->tracks);
    tdi_map_free(allocator, &smoothing->by_index);
}
