// Where a room's entities are and how far they extend, for finding what is within each player's radius.
//
// The world's spatial index knows only points, and is made for a few searches between writes. The atlas is
// searched once for each client, and has two charts. An entity that *stirs*, by moving or changing in any
// other way, is erased from the chart of the still ones and joins that of the restless, which alone is filed
// in every frame. Those that have come to rest go back when carrying them has cost as much as filing all.
#pragma once

#include "net/chart.h"
#include "net/ledger.h"
#include "net/plan.h"

// A collider's box in its entity's frame, and td_interest's reach.
typedef struct tdi_atlas_outline {
    td_vec3 centre, half;
    float reach;
} tdi_atlas_outline;

typedef struct tdi_atlas_block {
    uint64_t always;
    uint64_t everywhere;      // No radius applies to them.
    uint64_t still, restless; // In each chart.
    uint64_t stirred;         // In this frame.
    uint64_t kin;             // They have a parent, or are one.
} tdi_atlas_block;

// Zeroed, it is empty.
typedef struct tdi_atlas {
    uint64_t frame; // Of the last update, or 0 if that failed.
    uint64_t look;
    bool follows_on; // `stirred` tells all that differs from the frame before, and no parent has changed.
    TDI_ARRAY(tdi_atlas_block) blocks;
    TDI_ARRAY(uint64_t) unsure;            // By block: those that are stirred or restless.
    TDI_ARRAY(tdi_atlas_outline) outlines; // By slot, as are the next two.
    TDI_ARRAY(float) extents;
    TDI_ARRAY(uint32_t) places; // In `still`.

    // The numbers of the blocks that have entities that are everywhere, and of those where such a one
    // stirred.
    TDI_ARRAY(uint32_t) unplaced, unplaced_news;

    tdi_chart still, restless;
    uint64_t rests; // Since `still` was filed: for each frame, the restless that did not stir.
    tdi_landmarks landmarks;
    TDI_ARRAY(tdi_find) finds;
    uint64_t filings, judgements; // How many entities it has put in a chart, and decided on for a viewer.
} tdi_atlas;

// Catches up with the world as the ledger last saw it. False when memory runs out.
bool tdi_atlas_update(tdi_atlas *atlas, const tdi_ledger *ledger);

typedef struct tdi_outlook {
    td_vec3 point;
    float radius;  // What is within it is wanted. 0 if there is none.
    float further; // What is within this is near.
} tdi_outlook;

// Marks what is `wanted`, which includes all that has no place, and what is `near`.
void tdi_atlas_survey(tdi_atlas *atlas, td_world *world, tdi_outlook outlook, tdi_plan *plan);

// The same for the `unsure` entities. Of the rest it looks only at those that an edge may have passed as the
// point went `moved` metres, and marks them `wanted`, `near` or `far`.
void tdi_atlas_resurvey(tdi_atlas *atlas, td_world *world, tdi_outlook outlook, float moved, tdi_plan *plan);

void tdi_atlas_free(tdi_atlas *atlas, const td_allocator *allocator);
