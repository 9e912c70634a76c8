// What probing has lately found of the ground, as spots on a square lattice. A column may hold a spot for
// each floor.
#pragma once

#include "terrain.h"

enum { TDI_MAX_SPOTS = 24576, TDI_SURVEY_SIDE = 128, TDI_MAX_BUILDS = 16, TDI_DIRECTIONS = 8 };

// Numbers a spot from 1, so that 0 is none.
typedef uint16_t tdi_spot_id;

typedef struct tdi_spot {
    tdi_foothold foothold; // If the ground is not firm, at the height from which it was tried.
    int32_t x, z;
    tdi_spot_id next; // In its bucket.
    uint8_t build, ground;
    bool is_shifted;       // It stands off the lattice, where the walker did not fit.
    uint8_t swept, passed; // A bit for each direction in which a sweep was needed.

    // The search that last met it, and what that knows.
    bool is_below_drop, is_landing;
    uint16_t search, heap_slot;
    tdi_spot_id parent;
    float cost, priority;
} tdi_spot;

typedef struct tdi_survey {
    int64_t begun; // A step number.
    uint32_t count, build_count;
    uint8_t build; // The one being asked about.
    bool is_full;
    tdi_build builds[TDI_MAX_BUILDS];
    tdi_spot_id buckets[TDI_SURVEY_SIDE * TDI_SURVEY_SIDE];
    tdi_spot spots[TDI_MAX_SPOTS];
} tdi_survey;

void tdi_survey_clear(tdi_survey *survey, int64_t step);

// Turns to a build. False if it has no room for another.
bool tdi_survey_choose(tdi_survey *survey, const tdi_build *build);

// The firm spot in a column that a walker could step to from `from`, or 0.
tdi_spot_id tdi_survey_spot(tdi_survey *survey, const tdi_terrain *terrain, int32_t x, int32_t z,
                            tdi_foothold from);

typedef struct tdi_spot_exit {
    tdi_spot_id to;
    bool is_drop;
} tdi_spot_exit;

// Where a walker can go from a spot, in each direction.
void tdi_survey_exits(tdi_survey *survey, const tdi_terrain *terrain, tdi_spot_id from,
                      tdi_spot_exit exits[TDI_DIRECTIONS]);
