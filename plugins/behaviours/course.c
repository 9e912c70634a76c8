#include "course.h"

#include "parts.h"

#include <math.h>
#include <string.h>

// For each step, in terrain.c's units.
enum { LOOKING_EFFORT = 8000, SEARCHING_EFFORT = 12000, TURN_EFFORT = 20 };

// Steps. A look takes longer the further it goes, so they come a step later for each metre.
enum { LOOK_PERIOD = 10, LONGEST_LOOK_PERIOD = 40, WHOLE_LIFE = 180, NEAREST_LIFE = 60 };

// Metres below a target within which the ground is its place, so that a jump does not put it out of reach.
static const float JUMP_DEPTH = 3;

typedef struct planner {
    td_entity searcher; // Whose search is under way.
    int64_t paused;     // The last step that ended before a search did.
    tdi_search search;
} planner;

typedef struct plan {
    int64_t now;
    tdi_terrain terrain;
    tdi_errand errand;
    tdi_course course;
} plan;

// False if the chaser has lost its target, its walker or its course since it asked.
static bool open_plan(const td_step *step, td_entity chaser, int *effort, plan *p) {
    td_world *world = step->world;
    *effort -= TURN_EFFORT;
    p->now = step->number;
    p->course = TD_GET(world, chaser, tdi_course);
    p->course.count = tdi_corner_count(&p->course);
    if (!td_is_alive(world, p->course.target) || !TD_HAS(world, chaser, td_body)) {
        return false;
    }
    p->terrain = tdi_terrain_for(world, chaser, effort);
    p->errand = (tdi_errand){.from = tdi_position_of(world, chaser),
                             .reach = fmaxf(TD_GET(world, chaser, td_chase).reach, 1.5F * p->terrain.spacing),
                             .is_doubted = p->course.wasMisled};
    tdi_find_below(&p->terrain, tdi_position_of(world, p->course.target), JUMP_DEPTH, &p->errand.goal);
    return true;
}

static td_entity next_in_turn(td_world *world, const td_trait *wish, td_entity last) {
    td_entity first = TD_NONE;
    td_walk walk;
    td_walk_begin(&walk, world, &(td_term){.match = TD_MATCH_WITH, .trait = wish}, 1);
    for (td_entity entity; td_walk_next(&walk, &entity);) {
        if (entity.index > last.index) {
            return entity;
        }
        first = td_is_none(first) ? entity : first;
    }
    return first;
}

// ---- Looking ahead

static void head_for(tdi_course *course, tdi_course_kind kind, td_vec3 point) {
    course->kind = kind;
    course->next = course->drops = 0;
    course->count = 1;
    course->corners[0] = point;
}

static tdi_ground try_corner(const plan *p, uint32_t corner, tdi_care care) {
    td_vec3 to = p->course.corners[corner];
    tdi_line_end end = tdi_walk_line(&p->terrain, p->errand.from, to, care);
    bool is_on_its_floor =
        fabsf(end.position.y - to.y) <= p->terrain.build.step_height + p->terrain.build.radius;
    return end.ahead == TDI_GROUND_FIRM && !is_on_its_floor ? TDI_GROUND_BLOCKED : end.ahead;
}

// Skips the corners that the chaser can cut. Returns whether there were any.
static bool cut_corners(plan *p) {
    uint32_t first = p->course.next;
    for (uint32_t leap = 1; leap > 0 && *p->terrain.effort > -LOOKING_EFFORT / 4;) {
        uint32_t corner =
            p->course.next + leap < p->course.count ? p->course.next + leap : p->course.count - 1;
        bool is_cut = corner > p->course.next && try_corner(p, corner, TDI_STRICT) == TDI_GROUND_FIRM;
        p->course.next = is_cut ? corner : p->course.next;
        leap = is_cut ? 2 * leap : 0;
    }
    return p->course.next > first;
}

// Returns whether the way ahead is still open.
static bool check_leg(plan *p) {
    tdi_course *course = &p->course;
    if (cut_corners(p) || course->drops >> course->next & 1) {
        return true;
    }
    tdi_ground ahead = try_corner(p, course->next, TDI_LENIENT);
    course->wasMisled |= ahead != TDI_GROUND_FIRM;
    course->next = ahead == TDI_GROUND_MISSING ? course->count : course->next;
    return ahead == TDI_GROUND_FIRM;
}

static bool is_worth_keeping(plan *p) {
    const tdi_course *course = &p->course;
    bool is_whole = course->kind == TDI_COURSE_WHOLE;
    bool is_open = course->next < course->count ? check_leg(p) : !is_whole;
    float strayed = td_v3_distance(course->goal, p->errand.goal);
    return is_open && course->planned > p->now - (is_whole ? WHOLE_LIFE : NEAREST_LIFE) &&
           strayed <= fmaxf(1, td_v3_distance(p->errand.from, p->errand.goal) / 4);
}

// Returns whether the chaser needs a search.
static bool look(plan *p) {
    tdi_course *course = &p->course;
    const tdi_errand *errand = &p->errand;
    float distance = td_v3_distance(errand->from, errand->goal);
    course->nextLook = p->now + (int64_t)fminf(LOOK_PERIOD + distance, LONGEST_LOOK_PERIOD);
    td_vec3 end = tdi_walk_line(&p->terrain, errand->from, errand->goal, TDI_STRICT).position;
    bool was_wary = course->isWary;
    course->isWary = false;
    if (td_v3_distance(end, errand->goal) <= errand->reach && tdi_sees(&p->terrain, end, errand->goal)) {
        head_for(course, was_wary ? TDI_COURSE_LINE : TDI_COURSE_HOMING, end);
        return false;
    }
    if (course->kind == TDI_COURSE_WHOLE || course->kind == TDI_COURSE_NEAREST) {
        return !is_worth_keeping(p);
    }
    head_for(course, TDI_COURSE_LINE, end);
    return true;
}

static void take_looks(const td_step *step, td_entity *last) {
    td_world *world = step->world;
    for (int effort = LOOKING_EFFORT; effort > 0;) {
        td_entity chaser = next_in_turn(world, TD_TRAIT_OF(tdi_wants_look), *last);
        if (!TD_REMOVE(world, chaser, tdi_wants_look)) {
            return;
        }
        *last = chaser;
        plan p;
        if (!open_plan(step, chaser, &effort, &p)) {
            continue;
        }
        if (look(&p)) {
            TD_ADD(world, chaser, tdi_wants_search);
        } else {
            TD_REMOVE(world, chaser, tdi_wants_search);
        }
        TD_PUT(world, chaser, tdi_course, p.course);
    }
}

// ---- Searching

static void adopt(plan *p, const tdi_way *way, td_vec3 goal) {
    tdi_course *course = &p->course;
    course->kind = way->arrives ? TDI_COURSE_WHOLE : TDI_COURSE_NEAREST;
    course->next = 0;
    course->count = way->count;
    course->drops = way->drops;
    memcpy(course->corners, way->corners, sizeof course->corners);
    course->goal = goal;
    course->planned = p->now;
    course->wasMisled = false;
    if (course->count) {
        cut_corners(p);
    }
}

// Returns false if the search must go on in the next step.
static bool search_for(const td_step *step, planner *shared, td_entity chaser, int *effort) {
    plan p;
    if (!open_plan(step, chaser, effort, &p)) {
        return true;
    }
    if (!td_same(shared->searcher, chaser)) {
        shared->searcher = chaser;
        tdi_search_begin(&shared->search, &p.terrain, p.errand);
    }
    tdi_way way;
    if (!tdi_search_advance(&shared->search, &p.terrain, &way)) {
        return false;
    }
    adopt(&p, &way, shared->search.errand.goal);
    TD_PUT(step->world, chaser, tdi_course, p.course);
    return true;
}

static void take_searches(const td_step *step, td_entity *last) {
    td_world *world = step->world;
    for (int effort = SEARCHING_EFFORT; effort > 0;) {
        td_entity chaser = next_in_turn(world, TD_TRAIT_OF(tdi_wants_search), *last);
        planner *shared =
            td_is_none(chaser) ? NULL : td_workspace(step->referee, "behaviours.chase", sizeof *shared);
        if (!shared) {
            return;
        }
        bool is_resumed =
            shared->paused == step->number - 1 && TD_HAS(world, shared->searcher, tdi_wants_search);
        shared->searcher = is_resumed ? shared->searcher : TD_NONE;
        *last = chaser = is_resumed ? shared->searcher : chaser;
        if (!search_for(step, shared, chaser, &effort)) {
            shared->paused = step->number;
            return;
        }
        TD_REMOVE(world, chaser, tdi_wants_search);
    }
}

void tdi_plan_courses(const td_step *step) {
    tdi_turns turns = TD_GET(step->world, TD_ROOT, tdi_turns);
    take_looks(step, &turns.looker);
    take_searches(step, &turns.searcher);
    if (!td_is_none(turns.looker)) {
        TD_PUT(step->world, TD_ROOT, tdi_turns, turns);
    }
}
