// A walker is taken to be a ray for its feet and a cylinder for its trunk, which starts above what it can
// step on.
#include "terrain.h"

#include <math.h>

// Effort is counted and not timed, so that every machine stops at the same place. A unit is about 0.1 µs.
enum { RAY_EFFORT = 5, OVERLAP_EFFORT = 10, SWEEP_EFFORT = 25 };

enum { FOOTINGS_PER_SWEEP = 8, MOST_FOOTINGS = 128 };

// Metres that a probe keeps from the surfaces that a walker may touch.
static const float SKIN = 0.02F;
static const float LEAST_SPACING = 0.5F;

static uint32_t digest_layers(const td_body *body) {
    uint32_t digest = 0;
    for (uint32_t i = 0; i <= body->collidesWith.count; i++) {
        const char *name = i == 0 ? body->layer : body->collidesWith.items[i - 1];
        do {
            digest = 131 * digest + (uint8_t)*name;
        } while (*name++);
    }
    return digest;
}

tdi_terrain tdi_terrain_for(td_world *world, td_entity walker, int *effort) {
    td_body body = TD_GET(world, walker, td_body);
    tdi_build build = {.radius = fmaxf(body.radius, SKIN),
                       .height = body.height,
                       .step_height = body.stepHeight,
                       .steepest = td_sin(body.maxSlope) / td_cos(body.maxSlope),
                       .up = td_gravity_on(world, walker) > 0 ? -1 : 1,
                       .layers = digest_layers(&body)};
    return (tdi_terrain){world, walker, build, fmaxf(LEAST_SPACING, 1.4F * body.radius), effort};
}

static td_vec3 raised(const tdi_terrain *terrain, td_vec3 point, float height) {
    return td_v3(point.x, point.y + terrain->build.up * height, point.z);
}

static td_hit cast_ray(const tdi_terrain *terrain, td_vec3 from, td_vec3 direction, float distance) {
    *terrain->effort -= RAY_EFFORT;
    return td_cast_ray(terrain->world, from, direction, distance, TD_BODY_FILTER(.like = terrain->walker));
}

static td_hit cast_down(const tdi_terrain *terrain, td_vec3 from, float distance) {
    return cast_ray(terrain, from, td_v3(0, -terrain->build.up, 0), distance);
}

float tdi_allowed_rise(const tdi_terrain *terrain, tdi_foothold a, tdi_foothold b, float distance) {
    return fmaxf(terrain->build.step_height, distance * fmaxf(a.slope, b.slope)) + SKIN / 2;
}

tdi_ground tdi_find_foothold(const tdi_terrain *terrain, tdi_foothold from, td_vec3 to, float distance,
                             tdi_foothold *found) {
    const tdi_build *build = &terrain->build;
    float span = fmaxf(build->step_height, fminf(distance * build->steepest, build->height)) + SKIN;
    td_vec3 top = raised(terrain, td_v3(to.x, from.position.y, to.z), span);
    td_hit hit = cast_down(terrain, top, 2 * span);
    if (td_is_none(hit.entity)) {
        return TDI_GROUND_MISSING;
    }
    float run = td_v3_length(tdi_level(hit.normal));
    float upright = hit.normal.y * build->up;
    if (hit.distance == 0 || upright <= 0 || run > upright * build->steepest + SKIN / 10) {
        return TDI_GROUND_BLOCKED;
    }
    *found = (tdi_foothold){raised(terrain, top, -hit.distance), run / upright};
    float rise = span - hit.distance;
    if (fabsf(rise) <= tdi_allowed_rise(terrain, from, *found, distance)) {
        return TDI_GROUND_FIRM;
    }
    return rise > 0 ? TDI_GROUND_BLOCKED : TDI_GROUND_MISSING;
}

bool tdi_find_below(const tdi_terrain *terrain, td_vec3 point, float depth, td_vec3 *found) {
    td_hit hit = cast_down(terrain, raised(terrain, point, SKIN), depth + SKIN);
    *found = td_is_none(hit.entity) ? point : raised(terrain, point, SKIN - hit.distance);
    return !td_is_none(hit.entity);
}

static td_volume trunk(const tdi_terrain *terrain, tdi_foothold at, float radius) {
    float bottom = fmaxf(terrain->build.step_height, radius * at.slope) + SKIN;
    float length = fmaxf(terrain->build.height - SKIN - bottom, SKIN);
    return *TD_VOLUME(.shape = TD_COLLIDER_CYLINDER, .extent = {2 * radius, length, 2 * radius},
                      .position = raised(terrain, at.position, bottom + length / 2));
}

bool tdi_fits(const tdi_terrain *terrain, tdi_foothold at) {
    td_volume volume = trunk(terrain, at, terrain->build.radius);
    *terrain->effort -= OVERLAP_EFFORT;
    return td_overlap(terrain->world, &volume, TD_BODY_FILTER(.like = terrain->walker), NULL, 0) == 0;
}

// Even a strict trunk is thinner than the walker, which may start out touching a wall.
float tdi_sweep(const tdi_terrain *terrain, td_vec3 from, td_vec3 to, tdi_care care) {
    td_vec3 way = td_v3_sub(to, from);
    float level = td_v3_length(tdi_level(way));
    if (level < SKIN) {
        return 1;
    }
    float radius = terrain->build.radius * (care == TDI_STRICT ? 0.95F : 0.6F);
    td_volume volume =
        trunk(terrain, (tdi_foothold){from, fminf(fabsf(way.y) / level, terrain->build.steepest)}, radius);
    *terrain->effort -= SWEEP_EFFORT;
    float length = td_v3_length(way);
    td_hit hit = td_cast_shape(terrain->world, &volume, way, length, TD_BODY_FILTER(.like = terrain->walker));
    return fminf(hit.distance / length, 1);
}

bool tdi_sees(const tdi_terrain *terrain, td_vec3 from, td_vec3 to) {
    float distance = td_v3_distance(from, to);
    td_vec3 eye = raised(terrain, from, 0.9F * terrain->build.height);
    return distance < SKIN || td_is_none(cast_ray(terrain, eye, td_v3_sub(to, from), distance).entity);
}

// Trying both sides of the line finds a brink that it would only clip between two footholds.
static tdi_ground find_both_feet(const tdi_terrain *terrain, tdi_foothold from, td_vec3 to, td_vec3 side,
                                 tdi_care care, tdi_foothold *found) {
    tdi_foothold left = from, right = from;
    tdi_ground under_left = tdi_find_foothold(terrain, from, td_v3_sub(to, side), terrain->spacing, &left);
    tdi_ground under_right = tdi_find_foothold(terrain, from, td_v3_add(to, side), terrain->spacing, &right);
    bool has_left = under_left == TDI_GROUND_FIRM, has_right = under_right == TDI_GROUND_FIRM;
    if (care == TDI_STRICT ? !has_left || !has_right : !has_left && !has_right) {
        return has_left ? under_right : under_left;
    }
    bool is_left_higher =
        has_left && (!has_right || (left.position.y - right.position.y) * terrain->build.up > 0);
    *found = is_left_higher ? left : right;
    found->position = td_v3(to.x, found->position.y, to.z);
    return TDI_GROUND_FIRM;
}

// Moves `end` on to `to`, or to where the trunk is stopped.
static bool sweep_on(const tdi_terrain *terrain, tdi_line_end *end, td_vec3 to, tdi_care care) {
    float part = tdi_sweep(terrain, end->position, to, care);
    end->position = td_v3_lerp(end->position, to, part);
    end->ahead = part < 1 ? TDI_GROUND_BLOCKED : end->ahead;
    return part == 1;
}

tdi_line_end tdi_walk_line(const tdi_terrain *terrain, td_vec3 from, td_vec3 to, tdi_care care) {
    td_vec3 way = tdi_level(td_v3_sub(to, from));
    float strides = ceilf(td_v3_length(way) / terrain->spacing);
    td_vec3 side = td_v3_scale(td_v3_normalize(td_v3(-way.z, 0, way.x)), terrain->build.radius / 2);
    tdi_line_end end = {from, strides > MOST_FOOTINGS ? TDI_GROUND_BLOCKED : TDI_GROUND_FIRM};
    tdi_foothold at = {from, 0};
    for (int i = 1; (float)i <= strides && i <= MOST_FOOTINGS; i++) {
        tdi_foothold next = at;
        tdi_ground ground = find_both_feet(terrain, at, td_v3_add(from, td_v3_scale(way, (float)i / strides)),
                                           side, care, &next);
        if (ground != TDI_GROUND_FIRM) {
            end.ahead = ground;
            break;
        }
        // One sweep serves a level stretch.
        bool is_uneven = fabsf(next.position.y - end.position.y) > 2 * SKIN;
        if ((is_uneven || i % FOOTINGS_PER_SWEEP == 0) &&
            !(sweep_on(terrain, &end, is_uneven ? at.position : end.position, care) &&
              sweep_on(terrain, &end, next.position, care))) {
            return end;
        }
        at = next;
    }
    sweep_on(terrain, &end, at.position, care);
    return end;
}
