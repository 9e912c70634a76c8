#include "physics/sight.h"

#include <math.h>
#include <tandem/casts.h>

// Metres across. A camera that dodged each lamp post would lurch, and so little hides nobody.
#define WIDEST_POLE 0.6f
#define MOST_POLES 4

static td_entity own_body(td_world *world) {
    return TD_GET(world, td_seat(world, td_local_player(world)), td_player).body;
}

// A cast from beyond this is an error, which would fail the game's next step.
static bool is_castable(td_vec3 from, td_vec3 way, float distance) {
    return td_v3_length(from) + distance <= TD_MAX_DISTANCE && isfinite(td_v3_length(way));
}

static bool is_pole(td_world *world, td_entity entity) {
    td_collider collider = TD_GET(world, entity, td_collider);
    return collider.shape != TD_COLLIDER_HULL && collider.shape != TD_COLLIDER_MESH &&
           collider.size.x <= WIDEST_POLE &&
           (collider.shape != TD_COLLIDER_BOX || collider.size.z <= WIDEST_POLE) &&
           collider.size.y > 2 * WIDEST_POLE;
}

static td_hit cast_camera(td_world *world, td_vec3 from, td_vec3 way, float distance,
                          const td_body_filter *filter) {
    const float width = 2 * TDI_CAMERA_RADIUS;
    td_hit hit = td_cast_shape(
        world, TD_VOLUME(.shape = TD_COLLIDER_SPHERE, .extent = {width, width, width}, .position = from), way,
        distance, filter);
    if (hit.distance > 0) {
        return hit;
    }
    // It starts against a wall, which stops it only if it is on its way there.
    hit = td_cast_ray(world, from, way, distance, filter);
    hit.distance = fmaxf(hit.distance - TDI_CAMERA_RADIUS, 0);
    return hit;
}

float tdi_camera_clearance(td_world *world, td_vec3 from, td_vec3 way, float distance) {
    td_entity body = own_body(world);
    td_body_filter filter =
        *TD_BODY_FILTER(.kinds = TD_FIND_FIXED | TD_FIND_KINEMATIC, .ignore = body, .like = body);
    float gone = 0;
    for (int poles = 0; poles < MOST_POLES && is_castable(from, way, distance); poles++) {
        td_hit hit =
            cast_camera(world, td_v3_add(from, td_v3_scale(way, gone)), way, distance - gone, &filter);
        if (td_is_none(hit.entity)) {
            break;
        }
        gone += hit.distance;
        if (!is_pole(world, hit.entity)) {
            return gone;
        }
        filter.ignore = hit.entity;
    }
    return distance;
}

td_vec3 tdi_pointed_at(td_world *world, td_vec3 from, td_vec3 way, float skipped) {
    td_vec3 start = td_v3_add(from, td_v3_scale(way, skipped));
    float distance = TDI_POINTER_REACH;
    if (is_castable(start, way, distance)) {
        const td_body_filter *filter =
            TD_BODY_FILTER(.kinds = TD_FIND_COLLIDERS | TD_FIND_WALKERS, .ignore = own_body(world),
                           .seen_by = td_world_role(world) == TD_ROLE_CLIENT ? td_local_player(world) : 0);
        distance = fminf(distance, td_cast_ray(world, start, way, distance, filter).distance);
    }
    return td_v3_add(start, td_v3_scale(way, distance));
}
