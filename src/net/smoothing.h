// Draws remote entities a little in the past, between two states that have both arrived. It writes td_pose
// while an entity moves and removes it at rest, so a still world costs nothing.
//
// The delay is two frames more than the line has lately needed: it grows at once when an update is late, and
// shrinks over seconds. The picture finds its delay by running a little fast or slow.
#pragma once

#include "base/map.h"

#include <tandem/transform.h>
#include <tandem/world.h>

#define TDI_TRACK_SAMPLES 32 // Enough for the longest delay at 60 frames a second.

typedef struct tdi_sample {
    int64_t step;
    td_transform transform;
    bool is_teleport; // It did not travel here from the sample before.
} tdi_sample;

typedef struct tdi_track {
    td_entity entity;
    uint32_t count;
    bool has_moved, has_jumped;            // In the record being read.
    tdi_sample samples[TDI_TRACK_SAMPLES]; // Oldest first.
} tdi_track;

// Zeroed, it is ready. Times are in steps.
typedef struct tdi_smoothing {
    TDI_ARRAY(tdi_track) tracks;
    tdi_map by_index;
    uint32_t cadence;    // From one frame to the next. 0 until the first record.
    int64_t record_step; // Of the record being read.
    bool was_current;    // The entity being read had not moved between its last sample and the frame before.
    int64_t ticks;       // This client's own clock.
    int64_t latest;      // The step of the last update.
    double lead;         // The least by which the steps of updates have lately been ahead of `ticks`.
    double shown;        // The step being drawn.
} tdi_smoothing;

// Around each record (net/feed.h).
void tdi_smoothing_begin_record(tdi_smoothing *smoothing, int64_t step, uint32_t cadence);
void tdi_smoothing_end_record(tdi_smoothing *smoothing, td_world *world);

// Call it before a record writes the transform of a remote entity that has one.
void tdi_smoothing_will_move(tdi_smoothing *smoothing, td_world *world, td_entity entity);

// The same, if the entity is not to be drawn on the way.
void tdi_smoothing_will_jump(tdi_smoothing *smoothing, td_world *world, td_entity entity);

// Call it when the update for `step` has been applied.
void tdi_smoothing_note_update(tdi_smoothing *smoothing, int64_t step);

// Moves the poses on by one tick.
void tdi_smoothing_step(tdi_smoothing *smoothing, td_world *world);

// The step, with its fraction, at which the room's entities are being drawn. It is never past the last
// update's.
static inline double tdi_smoothing_shown_step(const tdi_smoothing *smoothing) {
    return smoothing->shown;
}

void tdi_smoothing_free(tdi_smoothing *smoothing, const td_allocator *allocator);
