// Points with extents, laid out for being searched once for each client: a row of cells is contiguous, and
// four points are measured at once. Each is filed at the level whose cells dwarf it, so a wide floor costs a
// search one item.
#pragma once

#include "base/memory.h"

#include <tandem/transform.h>

#define TDI_CHART_LEVELS 8

typedef struct tdi_landmark {
    td_vec3 position;
    float extent; // The furthest from its position that it may count as being.
    uint32_t index;
    uint32_t place; // Filing sets it.
} tdi_landmark;

typedef TDI_ARRAY(tdi_landmark) tdi_landmarks;

// Its cells wrap round a square of `side` buckets each way.
typedef struct tdi_chart_level {
    uint32_t count, side, first_bucket;
    float extent; // Its members' greatest.
} tdi_chart_level;

// Zeroed, it is empty.
typedef struct tdi_chart {
    TDI_ARRAY(struct tdi_quartet) quartets;
    TDI_ARRAY(uint32_t) starts; // Of each bucket's places, and one more.
    tdi_chart_level levels[TDI_CHART_LEVELS];
    uint32_t used_levels; // A bit for each that has members.
} tdi_chart;

// Replaces what it holds. False when memory runs out, and it must then be filed again before it is searched.
bool tdi_chart_file(tdi_chart *chart, const td_allocator *allocator, tdi_landmarks *landmarks);

// No search finds what is at that place from now on.
void tdi_chart_erase(tdi_chart *chart, uint32_t place);

// The greatest of its landmarks'.
static inline float tdi_chart_extent(const tdi_chart *chart) {
    return chart->used_levels ? chart->levels[31 - __builtin_clz(chart->used_levels)].extent : 0;
}

// A landmark is in a shell if its position is at least `from` metres from the centre, and at most `to` and
// its extent.
typedef struct tdi_shell {
    float from, to;
} tdi_shell;

typedef struct tdi_find {
    uint32_t index;
    float squared; // Its position's distance from the centre.
    float extent;
} tdi_find;

// Lists each landmark whose position is within `radius` and its extent, and returns how many.
uint32_t tdi_chart_search(const tdi_chart *chart, td_vec3 centre, float radius, tdi_find *finds);

// The same for those in either shell. `outer` ends no nearer than `inner`.
uint32_t tdi_chart_search_shells(const tdi_chart *chart, td_vec3 centre, tdi_shell inner, tdi_shell outer,
                                 tdi_find *finds);

void tdi_chart_free(tdi_chart *chart, const td_allocator *allocator);
