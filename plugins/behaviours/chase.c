// Choosing a chaser's target and steering it. course.c decides which way.
#include "course.h"
#include "parts.h"

#include <math.h>

// Radians a second.
static const float TURN_SPEED = 10;
// Metres inside its reach for which a chaser aims, so that rounding does not leave it short.
static const float OVERSHOOT = 0.005F;
// Metres from a corner at which a chaser turns for the next.
static const float CORNER_RADIUS = 0.06F;
// Metres that a target may stray, and still be followed along a way that has led out of range.
static const float LEASH = 2;

static bool give_walker(td_world *world, td_entity entity) {
    if (TD_HAS(world, entity, td_collider)) {
        TD_REMOVE(world, entity, td_chase);
        return td_world_fail(
            world, TD_BAD_SCENE,
            "'%s' has chase and a collider, but a chaser is a walker, which is its own capsule; "
            "move the collider to a child, or give it a body instead",
            TD_HAS(world, entity, td_place) ? TD_GET(world, entity, td_place).path
                                            : TD_GET(world, entity, td_prefab).name);
    }
    return TD_ADD(world, entity, td_body);
}

static td_entity choose_target(td_world *world, td_entity chaser, float range) {
    if (TD_HAS(world, chaser, td_fallen) || TD_GET(world, chaser, td_control).player ||
        !td_simulates(world, chaser)) {
        return TD_NONE;
    }
    td_found nearest = td_nearest_character(world, tdi_position_of(world, chaser));
    if (nearest.distance <= range) {
        return nearest.entity;
    }
    if (!TD_HAS(world, chaser, tdi_course)) {
        return TD_NONE;
    }
    tdi_course course = TD_GET(world, chaser, tdi_course);
    bool arrives = course.kind == TDI_COURSE_WHOLE || course.kind == TDI_COURSE_HOMING;
    bool is_on_detour = course.planned && arrives && tdi_is_standing(world, course.target) &&
                        td_v3_distance(tdi_position_of(world, course.target), course.goal) <= LEASH;
    return is_on_detour ? course.target : TD_NONE;
}

static void walk_at(td_world *world, td_entity chaser, td_vec3 level) {
    td_velocity velocity = TD_GET(world, chaser, td_velocity);
    velocity.linear = td_v3(level.x, velocity.linear.y, level.z);
    TD_PUT(world, chaser, td_velocity, velocity);
}

static void give_up(td_world *world, td_entity chaser) {
    if (TD_REMOVE(world, chaser, tdi_course) && !TD_GET(world, chaser, td_control).player) {
        walk_at(world, chaser, td_v3(0, 0, 0));
    }
}

static void chooseChaseTargets(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_HAVING(tdi_course), TD_WITHOUT(td_chase)) {
        give_up(world, it.entity);
    }
    TD_READ_EACH(world, it, TD_WITH(td_chase, chase), TD_HAVING(td_transform)) {
        bool is_walker = TD_HAS(world, it.entity, td_body) || give_walker(world, it.entity);
        td_entity target = is_walker ? choose_target(world, it.entity, chase->range) : TD_NONE;
        if (td_is_none(target)) {
            give_up(world, it.entity);
            continue;
        }
        TD_SET(world, it.entity, tdi_course, .target = target);
        if (TD_GET(world, it.entity, tdi_course).nextLook <= step->number &&
            TD_GET(world, it.entity, td_sensors).ground) {
            TD_ADD(world, it.entity, tdi_wants_look);
        }
    }
}

static void planChases(const td_step *step) {
    tdi_plan_courses(step);
}

// ---- Steering. Each function gives the level offset to where the chaser would be, were it fast enough.

static td_vec3 along_course(tdi_course *course, td_vec3 from) {
    for (; course->next < tdi_corner_count(course); course->next++) {
        td_vec3 offset = tdi_level(td_v3_sub(course->corners[course->next], from));
        if (td_v3_length(offset) > CORNER_RADIUS) {
            return offset;
        }
        // It is in sight of what comes after.
        course->nextLook = 0;
    }
    return td_v3(0, 0, 0);
}

// The target may have crossed a gap since the last look, so the chaser feels for the ground ahead.
static td_vec3 homing(const tdi_terrain *terrain, tdi_course *course, td_vec3 from, td_vec3 offset,
                      float stride) {
    float ahead = fminf(stride + terrain->build.radius / 4, td_v3_length(offset));
    td_vec3 next = td_v3_add(from, td_v3_scale(td_v3_normalize(offset), ahead));
    tdi_foothold foothold;
    if (tdi_find_foothold(terrain, (tdi_foothold){from, 0}, next, ahead, &foothold) != TDI_GROUND_MISSING ||
        !TD_GET(terrain->world, terrain->walker, td_sensors).ground) {
        return offset;
    }
    *course = (tdi_course){.target = course->target, .isWary = true};
    return td_v3(0, 0, 0);
}

static td_vec3 steer(const td_step *step, td_entity chaser, td_chase chase, tdi_course *course,
                     td_vec3 target) {
    int effort = 0;
    tdi_terrain terrain = tdi_terrain_for(step->world, chaser, &effort);
    td_vec3 from = tdi_position_of(step->world, chaser);
    float stride = chase.speed * step->dt;
    float gap = td_v3_distance(from, target) - chase.reach;
    // Within reach through a wall is not there yet.
    if (gap < stride && !(course->kind == TDI_COURSE_WHOLE && !tdi_sees(&terrain, from, target))) {
        stride = gap > 0 ? fminf(stride, gap + OVERSHOOT) : 0;
    }
    if (!(stride > 0)) {
        return td_v3(0, 0, 0);
    }
    td_vec3 offset = tdi_level(td_v3_sub(target, from));
    if (course->kind == TDI_COURSE_HOMING) {
        offset = homing(&terrain, course, from, offset, stride);
    } else if (td_gravity_on(step->world, chaser) != 0) {
        offset = along_course(course, from);
    }
    float length = td_v3_length(offset);
    return length > stride ? td_v3_scale(offset, stride / length) : offset;
}

static void steerChasers(const td_step *step) {
    td_world *world = step->world;
    TD_UPDATE_EACH(world, it, TD_WITH(tdi_course, course), TD_WITH(td_chase, chase),
                   TD_WITH(td_transform, at)) {
        td_vec3 target = tdi_position_of(world, course->target);
        td_vec3 move = steer(step, it.entity, *chase, course, target);
        walk_at(world, it.entity, td_v3_scale(move, 1 / step->dt));
        td_vec3 facing = move.x != 0 || move.z != 0 ? move : td_v3_sub(target, at->position);
        at->rotation = td_quat_turn_toward(at->rotation, facing, TURN_SPEED * step->dt);
    }
}

void tdi_list_chase(td_builder *b) {
    TD_BEHAVIOUR(b, td_chase, .description = "Walks to the nearest character, round obstacles.",
                 .trust = TD_SERVER);
    TD_LIST_TRAIT(b, tdi_course);
    TD_LIST_TRAIT(b, tdi_wants_look);
    TD_LIST_TRAIT(b, tdi_wants_search);
    TD_LIST_TRAIT(b, tdi_turns);
    TD_SYSTEM(b, TD_MOTION, chooseChaseTargets);
    TD_SYSTEM(b, TD_MOTION, planChases);
    TD_SYSTEM(b, TD_MOTION, steerChasers);
}
