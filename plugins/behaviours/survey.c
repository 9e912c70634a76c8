#include "survey.h"

#include <math.h>
#include <string.h>

// Metres. No way is planned over a brink that is higher.
static const float DEEPEST_DROP = 6;
// Metres within which one failed try stands for another from a different height.
static const float SAME_HEIGHT = 0.05F;

// The four straight directions come first. Diagonal 4 + i lies between i and the next of them.
static const int32_t DIRECTIONS[TDI_DIRECTIONS][2] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                                      {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

void tdi_survey_clear(tdi_survey *survey, int64_t step) {
    survey->begun = step;
    survey->count = survey->build_count = 0;
    survey->is_full = false;
    memset(survey->buckets, 0, sizeof survey->buckets);
}

static bool same_build(const tdi_build *a, const tdi_build *b) {
    return a->radius == b->radius && a->height == b->height && a->step_height == b->step_height &&
           a->steepest == b->steepest && a->up == b->up && a->layers == b->layers;
}

bool tdi_survey_choose(tdi_survey *survey, const tdi_build *build) {
    uint8_t i = 0;
    while (i < survey->build_count && !same_build(&survey->builds[i], build)) {
        i++;
    }
    if (i == TDI_MAX_BUILDS) {
        return false;
    }
    survey->builds[i] = *build;
    survey->build_count += i == survey->build_count;
    survey->build = i;
    return true;
}

// Tries a column's centre and then a third of the way to each side, which finds doorways that the lattice
// misses.
static void probe(const tdi_terrain *terrain, tdi_spot *spot, tdi_foothold from) {
    float spacing = terrain->spacing;
    td_vec3 centre = {(float)spot->x * spacing, from.position.y, (float)spot->z * spacing};
    tdi_foothold found = from;
    spot->ground = (uint8_t)tdi_find_foothold(terrain, from, centre, spacing, &found);
    spot->foothold = (tdi_foothold){centre, 0};
    if (spot->ground != TDI_GROUND_FIRM) {
        return;
    }
    bool fits = tdi_fits(terrain, found);
    for (int i = 0; !fits && i < 4; i++) {
        td_vec3 aside = {(float)DIRECTIONS[i][0] * spacing / 3, 0, (float)DIRECTIONS[i][1] * spacing / 3};
        spot->is_shifted = true;
        fits =
            tdi_find_foothold(terrain, from, td_v3_add(centre, aside), spacing, &found) == TDI_GROUND_FIRM &&
            tdi_fits(terrain, found);
    }
    spot->ground = fits ? TDI_GROUND_FIRM : TDI_GROUND_BLOCKED;
    spot->foothold = fits ? found : spot->foothold;
}

// The column's spot as seen from `from`, firm or not. 0 if the survey is full.
static tdi_spot_id look_up(tdi_survey *survey, const tdi_terrain *terrain, int32_t x, int32_t z,
                           tdi_foothold from) {
    tdi_spot_id *bucket =
        &survey->buckets[(uint32_t)z % TDI_SURVEY_SIDE * TDI_SURVEY_SIDE + (uint32_t)x % TDI_SURVEY_SIDE];
    for (tdi_spot_id id = *bucket; id; id = survey->spots[id].next) {
        const tdi_spot *spot = &survey->spots[id];
        float rise = fabsf(spot->foothold.position.y - from.position.y);
        if (spot->x == x && spot->z == z && spot->build == survey->build &&
            (rise <= SAME_HEIGHT ||
             (spot->ground == TDI_GROUND_FIRM &&
              rise <= tdi_allowed_rise(terrain, from, spot->foothold, terrain->spacing)))) {
            return id;
        }
    }
    if (survey->count + 1 == TDI_MAX_SPOTS) {
        survey->is_full = true;
        return 0;
    }
    tdi_spot_id id = (tdi_spot_id)++survey->count;
    survey->spots[id] = (tdi_spot){.x = x, .z = z, .next = *bucket, .build = survey->build};
    *bucket = id;
    probe(terrain, &survey->spots[id], from);
    return id;
}

tdi_spot_id tdi_survey_spot(tdi_survey *survey, const tdi_terrain *terrain, int32_t x, int32_t z,
                            tdi_foothold from) {
    tdi_spot_id id = look_up(survey, terrain, x, z, from);
    return survey->spots[id].ground == TDI_GROUND_FIRM ? id : 0;
}

// No wall fits between two places in which the walker stands, if they are less than its width apart.
static bool passes(const tdi_terrain *terrain, tdi_spot *from, const tdi_spot *to, int direction) {
    if (!from->is_shifted && !to->is_shifted && 2 * terrain->build.radius > terrain->spacing) {
        return true;
    }
    uint8_t bit = (uint8_t)(1U << direction);
    if (!(from->swept & bit)) {
        from->swept |= bit;
        from->passed |=
            tdi_sweep(terrain, from->foothold.position, to->foothold.position, TDI_LENIENT) == 1 ? bit : 0;
    }
    return from->passed & bit;
}

// The landing is two columns out, since the first may be too near the cliff to stand in.
static tdi_spot_id find_landing(tdi_survey *survey, const tdi_terrain *terrain, const tdi_spot *from,
                                int direction) {
    int32_t x = from->x + 2 * DIRECTIONS[direction][0], z = from->z + 2 * DIRECTIONS[direction][1];
    td_vec3 over = {(float)x * terrain->spacing, from->foothold.position.y, (float)z * terrain->spacing};
    td_vec3 below;
    if (!tdi_find_below(terrain, over, DEEPEST_DROP, &below) ||
        fabsf(below.y - over.y) <= terrain->build.step_height + SAME_HEIGHT ||
        tdi_sweep(terrain, from->foothold.position, over, TDI_STRICT) < 1) {
        return 0;
    }
    return tdi_survey_spot(survey, terrain, x, z, (tdi_foothold){below, 0});
}

void tdi_survey_exits(tdi_survey *survey, const tdi_terrain *terrain, tdi_spot_id from,
                      tdi_spot_exit exits[TDI_DIRECTIONS]) {
    tdi_spot *spot = &survey->spots[from];
    bool is_open[TDI_DIRECTIONS] = {false};
    for (int i = 0; i < TDI_DIRECTIONS; i++) {
        exits[i] = (tdi_spot_exit){0};
        if (i >= 4 && !(is_open[i - 4] && is_open[(i + 1) % 4])) {
            continue;
        }
        tdi_spot_id id =
            look_up(survey, terrain, spot->x + DIRECTIONS[i][0], spot->z + DIRECTIONS[i][1], spot->foothold);
        const tdi_spot *to = &survey->spots[id];
        is_open[i] = id && to->ground == TDI_GROUND_FIRM && passes(terrain, spot, to, i);
        if (is_open[i]) {
            exits[i].to = id;
        } else if (id && i < 4 && to->ground == TDI_GROUND_MISSING) {
            exits[i] = (tdi_spot_exit){find_landing(survey, terrain, spot, i), true};
        }
    }
}
