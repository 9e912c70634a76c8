// What the bodies allow one walker: where it can stand, and how far it can go in a straight line.
#pragma once

#include <tandem/tandem.h>

// Walkers of one build can go to the same places.
typedef struct tdi_build {
    float radius, height, step_height;
    float steepest;  // Metres of rise for each level one.
    float up;        // 1, or -1 for a walker that stands on ceilings.
    uint32_t layers; // A digest of what it collides with.
} tdi_build;

typedef struct tdi_terrain {
    td_world *world;
    td_entity walker;
    tdi_build build;
    float spacing; // Metres between the places that are tried.
    int *effort;   // What is left of the step's. Each question takes its share, and may overdraw it.
} tdi_terrain;

tdi_terrain tdi_terrain_for(td_world *world, td_entity walker, int *effort);

typedef enum tdi_ground { TDI_GROUND_FIRM, TDI_GROUND_BLOCKED, TDI_GROUND_MISSING } tdi_ground;

typedef struct tdi_foothold {
    td_vec3 position;
    float slope; // As `steepest` is.
} tdi_foothold;

// The most that the ground may rise or fall between two footholds `distance` apart.
float tdi_allowed_rise(const tdi_terrain *terrain, tdi_foothold a, tdi_foothold b, float distance);

// Finds the ground at `to`, whose height is ignored, for a walker who comes from `from`, `distance` away.
tdi_ground tdi_find_foothold(const tdi_terrain *terrain, tdi_foothold from, td_vec3 to, float distance,
                             tdi_foothold *found);

// Finds the first surface up to `depth` metres below `point`.
bool tdi_find_below(const tdi_terrain *terrain, td_vec3 point, float depth, td_vec3 *found);

// Whether there is room for the walker to stand there.
bool tdi_fits(const tdi_terrain *terrain, tdi_foothold at);

// A strict walk keeps clear of walls and brinks. A lenient one may brush them, as a planned way does.
typedef enum tdi_care { TDI_STRICT, TDI_LENIENT } tdi_care;

// The part, from 0 to 1, of the way between two places that the walker's trunk can pass. It ignores the
// ground.
float tdi_sweep(const tdi_terrain *terrain, td_vec3 from, td_vec3 to, tdi_care care);

// Whether nothing stands between the heads of two such walkers.
bool tdi_sees(const tdi_terrain *terrain, td_vec3 from, td_vec3 to);

typedef struct tdi_line_end {
    td_vec3 position;
    tdi_ground ahead; // Firm if it went the whole way, though perhaps on another floor.
} tdi_line_end;

// Follows the ground from `from` straight toward `to`, for as far as the walker could.
tdi_line_end tdi_walk_line(const tdi_terrain *terrain, td_vec3 from, td_vec3 to, tdi_care care);

static inline td_vec3 tdi_level(td_vec3 v) {
    return td_v3(v.x, 0, v.z);
}
