// A* over the survey. One search runs at a time, for as many steps as its effort takes.
#pragma once

#include "survey.h"

enum { TDI_MAX_CORNERS = 32, TDI_MAX_DEAD_ENDS = 8 };

typedef struct tdi_errand {
    td_vec3 from, goal;
    float reach;     // It ends this near the goal, and in sight of it.
    bool is_doubted; // The survey has led this walker wrong.
} tdi_errand;

// A long search failed. Until it is forgotten, others for that goal give up soon after they get as near.
typedef struct tdi_dead_end {
    td_vec3 goal;
    float nearest;
    int64_t until;
} tdi_dead_end;

// Zeroed, it is ready. It holds no pointer.
typedef struct tdi_search {
    tdi_errand errand;
    uint16_t number;
    bool began_afresh, has_arrived;
    uint32_t visited, most_visited;
    tdi_spot_id nearest;
    float nearest_distance, near_enough;
    tdi_dead_end dead_ends[TDI_MAX_DEAD_ENDS];
    uint32_t heap_count;
    tdi_spot_id heap[TDI_MAX_SPOTS];
    tdi_survey survey;
} tdi_search;

typedef struct tdi_way {
    uint32_t count;
    uint32_t drops;                   // Bit i says that corner i is reached by falling.
    bool arrives;                     // If not, it leads as near as the walker can get.
    td_vec3 corners[TDI_MAX_CORNERS]; // The first ones, of a way that has more.
} tdi_way;

void tdi_search_begin(tdi_search *search, const tdi_terrain *terrain, tdi_errand errand);

// Goes on until the terrain's effort is spent. Returns true, with `way` filled, when the search has ended.
bool tdi_search_advance(tdi_search *search, const tdi_terrain *terrain, tdi_way *way);
