// Overlaps are undone one at a time, deepest first, with a new look after each. The rim of a neighbouring
// tile is never deeper than the face that the walker is on, so its slanted plane is gone before its turn
// comes. Ground only ever lifts the walker, which is why slopes and edges cost no speed.
#include "physics/overlap.h"

#include "physics/roles.h"

#include <math.h>

enum { MAX_PUSHES = 24, LEDGE_PROBES = 4 };

// Metres. An overlap that is left after every push, and is smaller than this, is rounding error.
static const float ROUNDING_DEPTH = 5e-3F;
// Metres beyond a rim at which the top of a ledge is probed.
static const float LEDGE_INSET = 0.01F;
// A push that gains less than this on its plane, for each metre moved, leads nowhere.
static const float MIN_GAIN = 0.02F;
// The share of its radius by which a walker may be squeezed into a fixed body. A room refuses a quarter.
static const float DEEPEST_SQUEEZE = 0.2F;

float tdi_stride_length(const tdi_walker *walker) {
    return 0.4F * walker->radius;
}

float tdi_slop(const tdi_walker *walker) {
    td_vec3 feet = walker->feet;
    return 1e-4F + 2.5e-7F * fmaxf(fabsf(feet.x), fmaxf(fabsf(feet.y), fabsf(feet.z)));
}

// Rapier's order of bodies depends on its history, which a client that predicts a walk does not share.
static void insert_by_body(tdi_planes *planes, tdi_plane plane) {
    size_t i = planes->count++;
    for (; i > 0 && (uint32_t)planes->items[i - 1].id > (uint32_t)plane.id; i--) {
        planes->items[i] = planes->items[i - 1];
    }
    planes->items[i] = plane;
}

void tdi_find_planes(const tdi_rapier *rapier, const tdi_walker *walker, float margin, uint32_t roles,
                     tdi_planes *planes) {
    tdi_capsule capsule = tdi_capsule_of(walker);
    tdi_sieve sieve = {walker->id, walker->is_solid ? roles : roles & ~TDI_ROLE_BLOCKER, walker->layers};
    size_t count = tdi_rapier_planes(rapier, &capsule, margin, &sieve, planes->items, TDI_MAX_PLANES);
    planes->count = 0;
    for (size_t i = 0; i < count; i++) {
        // No stride goes this deep, so the two were put in one place, and may walk out of each other.
        if (planes->items[i].role != TDI_ROLE_BLOCKER || planes->items[i].gap >= -walker->radius / 2) {
            insert_by_body(planes, planes->items[i]);
        }
    }
}

bool tdi_is_walkable(const tdi_walker *walker, td_vec3 normal) {
    return normal.y * walker->up >= walker->slope_cosine - TDI_LEVEL;
}

td_vec3 tdi_level_direction(td_vec3 normal) {
    return td_v3_normalize((td_vec3){normal.x, 0, normal.z});
}

bool tdi_probe_down(const tdi_stride *stride, td_vec3 from, float depth, tdi_ray_hit *hit) {
    tdi_ray ray = {from, {0, -stride->walker.up, 0}, depth};
    tdi_sieve sieve = {.roles = TDI_ROLE_FIXED | TDI_ROLE_MOVING, .layers = stride->walker.layers};
    return tdi_rapier_cast_ray(stride->rapier, &ray, &sieve, hit) && hit->distance > 0;
}

bool tdi_find_ledge(const tdi_stride *stride, const tdi_plane *plane, float *top) {
    const tdi_walker *walker = &stride->walker;
    float rise = plane->normal.y * walker->up;
    float contact = plane->point.y * walker->up;
    float highest = stride->start.y * walker->up + walker->step_height + ROUNDING_DEPTH;
    if (!stride->may_step || plane->role & TDI_ROLES_YIELDING || rise < -TDI_LEVEL || contact > highest) {
        return false;
    }
    // A bevelled or rounded rim is steep at first, so the probes go on for a radius while they find it so.
    for (int probe = 0; probe <= LEDGE_PROBES; probe++) {
        float inset = LEDGE_INSET + walker->radius * (float)probe / LEDGE_PROBES;
        td_vec3 above = td_v3_sub(plane->point, td_v3_scale(tdi_level_direction(plane->normal), inset));
        above.y = highest * walker->up;
        tdi_ray_hit hit;
        if (!tdi_probe_down(stride, above, highest - contact + 2 * LEDGE_INSET, &hit)) {
            return false;
        }
        if (tdi_is_walkable(walker, hit.normal)) {
            *top = rise > TDI_LEVEL ? contact : highest - hit.distance;
            return true;
        }
    }
    return false;
}

// How far the walker must rise for its round foot to rest on a ledge's rim.
static float lift_onto(const tdi_walker *walker, const tdi_plane *plane, float top) {
    float x = plane->point.x - walker->feet.x;
    float z = plane->point.z - walker->feet.z;
    float above_rim = sqrtf(fmaxf(0, walker->radius * walker->radius - x * x - z * z));
    return top + above_rim - walker->radius - walker->feet.y * walker->up;
}

// How far a plane must push the walker. A yielding body undoes no more than the stride into it.
static float depth_in(const tdi_stride *stride, const tdi_plane *plane) {
    if (!(plane->role & stride->yielding) || tdi_is_walkable(&stride->walker, plane->normal)) {
        return -plane->gap;
    }
    return fminf(-plane->gap, td_v3_dot(td_v3_sub(stride->start, stride->walker.feet), plane->normal));
}

// The plane to leave next. Fixed bodies come first, so that nothing else can press the walker through one.
static const tdi_plane *worst_overlap(const tdi_stride *stride) {
    const tdi_plane *worst = NULL;
    float slop = tdi_slop(&stride->walker);
    for (size_t i = 0; i < stride->near->count; i++) {
        const tdi_plane *plane = &stride->near->items[i];
        float depth = depth_in(stride, plane);
        if (depth <= slop) {
            continue;
        }
        bool is_fixed = plane->role == TDI_ROLE_FIXED;
        bool is_like_worst = worst && is_fixed == (worst->role == TDI_ROLE_FIXED);
        if (!worst || (is_like_worst ? depth > depth_in(stride, worst) : is_fixed)) {
            worst = plane;
        }
    }
    return worst;
}

static void shift(tdi_walker *walker, td_vec3 direction, float distance) {
    distance = fminf(distance, tdi_stride_length(walker));
    walker->feet = td_v3_add(walker->feet, td_v3_scale(direction, distance));
}

// Lifts the walker if the plane is ground or a ledge.
static bool climb(tdi_stride *stride, const tdi_plane *plane) {
    tdi_walker *walker = &stride->walker;
    float lift;
    float top;
    if (tdi_is_walkable(walker, plane->normal)) {
        lift = -plane->gap / (plane->normal.y * walker->up);
    } else if (tdi_find_ledge(stride, plane, &top)) {
        lift = fmaxf(lift_onto(walker, plane, top), -plane->gap);
    } else {
        return false;
    }
    shift(walker, (td_vec3){0, walker->up, 0}, lift);
    stride->was_lifted = true;
    return true;
}

static td_vec3 without_part_into(td_vec3 vector, td_vec3 normal) {
    return td_v3_sub(vector, td_v3_scale(normal, fminf(0, td_v3_dot(vector, normal))));
}

// Takes away the velocity into a wall, and all that is level if the rest leads into the wall before it.
static void slide(tdi_walker *walker, td_vec3 wall, td_vec3 last_wall) {
    walker->velocity = without_part_into(walker->velocity, wall);
    if (td_v3_dot(walker->velocity, last_wall) < -TDI_LEVEL) {
        walker->velocity.x = walker->velocity.z = 0;
    }
}

// Pushes the walker away from a wall or ceiling, along the last one if it would otherwise re-enter that.
static bool push_away(tdi_stride *stride, const tdi_plane *plane, td_vec3 *last_away) {
    tdi_walker *walker = &stride->walker;
    td_vec3 away = stride->is_sideways ? tdi_level_direction(plane->normal) : plane->normal;
    td_vec3 direction = td_v3_normalize(without_part_into(away, *last_away));
    float gain = td_v3_dot(direction, plane->normal);
    if (gain < MIN_GAIN) {
        return false;
    }
    shift(walker, direction, depth_in(stride, plane) / gain);
    if (stride->is_sideways && plane->role != TDI_ROLE_LOOSE) {
        slide(walker, away, *last_away);
    }
    *last_away = away;
    return true;
}

tdi_freedom tdi_free_walker(tdi_stride *stride) {
    td_vec3 last_away = {0, 0, 0};
    // The latest place at which it was hardly in a fixed body.
    td_vec3 refuge = stride->start;
    bool has_refuge = false;
    for (int pushes = 0;; pushes++) {
        tdi_find_planes(stride->rapier, &stride->walker, TDI_TOUCH_GAP, TDI_ROLES_IN_THE_WAY, stride->near);
        const tdi_plane *plane = worst_overlap(stride);
        if (!plane) {
            // Without this, rounding would make a walker that is held still tremble.
            if (pushes > 0 &&
                td_v3_distance(stride->walker.feet, stride->start) < tdi_slop(&stride->walker) / 4) {
                stride->walker.feet = stride->start;
            }
            return TDI_FREE;
        }
        if (plane->role != TDI_ROLE_FIXED || -plane->gap < DEEPEST_SQUEEZE * stride->walker.radius) {
            refuge = stride->walker.feet;
            has_refuge = true;
        } else if (pushes == MAX_PUSHES && has_refuge) {
            // Bodies that leave no room pass it to and fro, and the last push must not bury it in the level.
            stride->walker.feet = refuge;
            tdi_find_planes(stride->rapier, &stride->walker, TDI_TOUCH_GAP, TDI_ROLES_IN_THE_WAY,
                            stride->near);
            return TDI_EMERGING;
        }
        if (pushes == MAX_PUSHES) {
            return depth_in(stride, plane) < ROUNDING_DEPTH ? TDI_FREE : TDI_EMERGING;
        }
        if (pushes == 0 && plane->role == TDI_ROLE_FIXED && plane->gap < -stride->walker.radius) {
            // No stride goes this deep. The walker was put here, so it has no side to keep to.
            stride->walker.feet = td_v3_sub(stride->walker.feet, td_v3_scale(plane->normal, plane->gap));
        } else if (!climb(stride, plane) && !push_away(stride, plane, &last_away)) {
            return TDI_JAMMED;
        }
    }
}
