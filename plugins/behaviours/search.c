#include "search.h"

#include <math.h>

enum {
    VISIT_EFFORT = 2,
    // Steps for which a survey is trusted: usually, and once it has led a walker wrong.
    SURVEY_LIFE = 3 * TD_STEPS_PER_SECOND,
    DOUBTED_SURVEY_LIFE = TD_STEPS_PER_SECOND / 2,
    DEAD_END_LIFE = 5 * TD_STEPS_PER_SECOND,
    LONG_SEARCH = 2000, // Spots visited.
    LAST_TRIES = 200,
    VISITED = UINT16_MAX, // A heap slot.
};

// Above 1 it trades a way that is a little longer for a much shorter search.
static const float HASTE = 1.2F;
// Metres that a walker would sooner go round than fall.
static const float DROP_COST = 40;
static const float SAME_GOAL = 1;

// ---- The heap of spots to visit

static void put_in_slot(tdi_search *search, uint32_t slot, tdi_spot_id id) {
    search->heap[slot] = id;
    search->survey.spots[id].heap_slot = (uint16_t)slot;
}

static float priority_in(const tdi_search *search, uint32_t slot) {
    return search->survey.spots[search->heap[slot]].priority;
}

static void sift_up(tdi_search *search, uint32_t slot, tdi_spot_id id) {
    for (; slot > 0 && search->survey.spots[id].priority < priority_in(search, (slot - 1) / 2);
         slot = (slot - 1) / 2) {
        put_in_slot(search, slot, search->heap[(slot - 1) / 2]);
    }
    put_in_slot(search, slot, id);
}

// The hole sinks to a leaf, from which the last spot rises.
static tdi_spot_id take_best(tdi_search *search) {
    tdi_spot_id best = search->heap[0], last = search->heap[--search->heap_count];
    uint32_t slot = 0;
    for (uint32_t child = 1; child < search->heap_count; slot = child, child = 2 * slot + 1) {
        child +=
            child + 1 < search->heap_count && priority_in(search, child + 1) < priority_in(search, child);
        put_in_slot(search, slot, search->heap[child]);
    }
    sift_up(search, slot, last);
    search->survey.spots[best].heap_slot = VISITED;
    return best;
}

// ---- Searching

// The length of a way with nothing on it, in the lattice's eight directions.
static float estimate(td_vec3 from, td_vec3 to) {
    float x = fabsf(to.x - from.x), z = fabsf(to.z - from.z);
    return x > z ? x + 0.4142F * z : z + 0.4142F * x;
}

static void offer(tdi_search *search, tdi_spot_id parent, tdi_spot_exit exit, float cost) {
    tdi_spot *spot = &search->survey.spots[exit.to];
    bool is_new = spot->search != search->number;
    if (!is_new && (spot->heap_slot == VISITED || spot->cost <= cost)) {
        return;
    }
    spot->search = search->number;
    spot->parent = parent;
    spot->is_landing = exit.is_drop;
    spot->is_below_drop = exit.is_drop || search->survey.spots[parent].is_below_drop;
    spot->cost = cost;
    spot->priority = cost + HASTE * estimate(spot->foothold.position, search->errand.goal);
    sift_up(search, is_new ? search->heap_count++ : spot->heap_slot, exit.to);
}

// A chaser may have been put anywhere since physics last held it within bounds.
static int32_t nearest_line(float metres, float spacing) {
    return (int32_t)roundf(fminf(fmaxf(metres / spacing, -4 * TD_MAX_DISTANCE), 4 * TD_MAX_DISTANCE));
}

static void offer_first_spots(tdi_search *search, const tdi_terrain *terrain) {
    td_vec3 from = search->errand.from;
    int32_t x = nearest_line(from.x, terrain->spacing), z = nearest_line(from.z, terrain->spacing);
    for (int32_t i = 0; i < 9; i++) {
        tdi_spot_id id =
            tdi_survey_spot(&search->survey, terrain, x + i % 3 - 1, z + i / 3 - 1, (tdi_foothold){from, 0});
        td_vec3 at = search->survey.spots[id].foothold.position;
        if (id && tdi_sweep(terrain, from, at, TDI_LENIENT) == 1) {
            offer(search, 0, (tdi_spot_exit){id, false}, td_v3_distance(from, at));
        }
    }
}

static void start(tdi_search *search, const tdi_terrain *terrain, bool is_afresh) {
    tdi_survey *survey = &search->survey;
    search->began_afresh =
        is_afresh || search->number == UINT16_MAX || !tdi_survey_choose(survey, &terrain->build);
    if (search->began_afresh) {
        tdi_survey_clear(survey, td_world_step_number(terrain->world));
        tdi_survey_choose(survey, &terrain->build);
        search->number = 0;
    }
    search->number++;
    search->heap_count = search->visited = search->nearest = 0;
    search->most_visited = TDI_MAX_SPOTS;
    search->nearest_distance = INFINITY;
    search->has_arrived = false;
    offer_first_spots(search, terrain);
}

void tdi_search_begin(tdi_search *search, const tdi_terrain *terrain, tdi_errand errand) {
    int64_t now = td_world_step_number(terrain->world);
    search->errand = errand;
    search->near_enough = 0;
    for (int i = 0; i < TDI_MAX_DEAD_ENDS; i++) {
        const tdi_dead_end *known = &search->dead_ends[i];
        if (now < known->until && td_v3_distance(known->goal, errand.goal) <= SAME_GOAL) {
            search->near_enough = known->nearest + SAME_GOAL;
        }
    }
    int64_t life = errand.is_doubted ? DOUBTED_SURVEY_LIFE : SURVEY_LIFE;
    start(search, terrain,
          !search->survey.count || search->survey.is_full || now - search->survey.begun > life);
}

// A walker falls only to arrive, never to get nearer: there may be no way back up.
static void judge(tdi_search *search, const tdi_terrain *terrain, tdi_spot_id id) {
    const tdi_spot *spot = &search->survey.spots[id];
    td_vec3 at = spot->foothold.position;
    float distance = td_v3_distance(at, search->errand.goal);
    search->has_arrived = distance <= search->errand.reach && tdi_sees(terrain, at, search->errand.goal);
    if (search->has_arrived || (distance < search->nearest_distance && !spot->is_below_drop)) {
        search->nearest = id;
        search->nearest_distance = distance;
    }
    if (distance <= search->near_enough && search->most_visited == TDI_MAX_SPOTS) {
        search->most_visited = search->visited + LAST_TRIES;
    }
}

static void visit(tdi_search *search, const tdi_terrain *terrain, tdi_spot_id id) {
    *terrain->effort -= VISIT_EFFORT;
    search->visited++;
    judge(search, terrain, id);
    tdi_spot_exit exits[TDI_DIRECTIONS];
    tdi_survey_exits(&search->survey, terrain, id, exits);
    const tdi_spot *spots = search->survey.spots;
    for (int i = 0; i < TDI_DIRECTIONS; i++) {
        if (exits[i].to) {
            float length = td_v3_distance(spots[id].foothold.position, spots[exits[i].to].foothold.position);
            offer(search, id, exits[i], spots[id].cost + length + (exits[i].is_drop ? DROP_COST : 0));
        }
    }
}

// ---- Its end

static bool is_corner(const tdi_spot *before, const tdi_spot *spot, const tdi_spot *after) {
    return spot->x - before->x != after->x - spot->x || spot->z - before->z != after->z - spot->z ||
           spot->is_landing || after->is_landing || before->is_shifted || spot->is_shifted ||
           after->is_shifted;
}

// The heap has done its work, and now holds the way, last spot first.
static void trace(tdi_search *search, tdi_way *way) {
    const tdi_spot *spots = search->survey.spots;
    tdi_spot_id *line = search->heap;
    uint32_t length = 0;
    for (tdi_spot_id id = search->nearest; id; id = spots[id].parent) {
        line[length++] = id;
    }
    *way = (tdi_way){.arrives = search->has_arrived};
    for (uint32_t i = length; i-- > 0 && way->count < TDI_MAX_CORNERS;) {
        const tdi_spot *spot = &spots[line[i]];
        if (i == 0 || i == length - 1 || is_corner(&spots[line[i + 1]], spot, &spots[line[i - 1]])) {
            way->drops |= (uint32_t)spot->is_landing << way->count;
            way->corners[way->count++] = spot->foothold.position;
        }
    }
}

static void note_dead_end(tdi_search *search, int64_t now) {
    tdi_dead_end *oldest = search->dead_ends;
    for (int i = 1; i < TDI_MAX_DEAD_ENDS; i++) {
        oldest = search->dead_ends[i].until < oldest->until ? &search->dead_ends[i] : oldest;
    }
    *oldest = (tdi_dead_end){search->errand.goal, search->nearest_distance, now + DEAD_END_LIFE};
}

bool tdi_search_advance(tdi_search *search, const tdi_terrain *terrain, tdi_way *way) {
    while (!search->has_arrived) {
        if (search->survey.is_full && !search->began_afresh) {
            start(search, terrain, true);
        }
        if (!search->heap_count || search->survey.is_full || search->visited >= search->most_visited) {
            break;
        }
        if (*terrain->effort <= 0) {
            return false;
        }
        visit(search, terrain, take_best(search));
    }
    if (!search->has_arrived && search->visited > LONG_SEARCH && search->near_enough == 0) {
        note_dead_end(search, td_world_step_number(terrain->world));
    }
    trace(search, way);
    return true;
}
