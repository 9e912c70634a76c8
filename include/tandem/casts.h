// Asking what bodies lie along a ray, along a shape's way, or inside a shape.
//
//     td_hit hit = td_cast_ray(world, eye, td_v3_sub(target, eye), 10, TD_BODY_FILTER(.ignore = self));
//     if (!td_is_none(hit.entity)) { ... }
//
// Any system may ask, in the room or on a client, and asking changes nothing. The answers are of the bodies
// as they were when the step began or, once the physics plugin has run in it, as that left them. A value that
// is not finite, or a size out of a collider's range, is an error that the step reports, and finds nothing.
#pragma once

#include "event.h"
#include "physics.h"

/// Bits for td_body_filter's `kinds`.
enum {
    TD_FIND_FIXED = 1 << TD_FIXED,
    TD_FIND_KINEMATIC = 1 << TD_KINEMATIC,
    TD_FIND_DYNAMIC = 1 << TD_DYNAMIC,
    TD_FIND_WALKERS = 1 << 3,
    TD_FIND_COLLIDERS = TD_FIND_FIXED | TD_FIND_KINEMATIC | TD_FIND_DYNAMIC,
};

/// Narrows a query. Zeroed, it finds every collider that is not a sensor, and no walker.
typedef struct td_body_filter {
    uint32_t size;
    uint32_t kinds;            ///< TD_FIND bits. 0 stands for TD_FIND_COLLIDERS.
    bool sensors;              ///< Find sensors of those kinds too.
    const char *const *layers; ///< Only bodies in one of these: TD_LAYERS("walls", "doors"). NULL is all.
    td_entity ignore;          ///< Never found.
    td_entity like;            ///< Only bodies whose layers let them collide with this entity's body.
    uint32_t seen_by;          ///< The bodies as this player saw them (rewind.h). 0 is as they are.
} td_body_filter;

/// `TD_BODY_FILTER(.kinds = TD_FIND_FIXED, .ignore = self)`. NULL stands for the zeroed filter.
#define TD_BODY_FILTER(...) TD_TEMPORARY_(td_body_filter, .size = sizeof(td_body_filter), __VA_ARGS__)
#define TD_LAYERS(...) TD_TEMPORARIES_(td_string, __VA_ARGS__, NULL)

/// A box, sphere, capsule or cylinder to ask with.
typedef struct td_volume {
    uint32_t size;
    td_collider_shape shape;
    td_vec3 extent;   ///< The full size, read as a collider's `size` is.
    td_vec3 position; ///< Of its centre.
    td_quat rotation; ///< Zeroed, it is the identity.
} td_volume;

/// `TD_VOLUME(.shape = TD_COLLIDER_SPHERE, .extent = {2, 2, 2}, .position = blast)`
#define TD_VOLUME(...) TD_TEMPORARY_(td_volume, .size = sizeof(td_volume), __VA_ARGS__)

/// What a cast met first: TD_NONE at an infinite distance if nothing. A tie goes to the lower entity index.
typedef struct td_hit {
    td_entity entity;
    float distance; ///< Metres travelled. It is 0 from inside a body; a mesh has no inside.
    td_vec3 point;
    td_vec3 normal; ///< Out of the body that was hit. From inside, it points back along the cast.
} td_hit;

/// Casts a ray for up to `distance` metres, which may be INFINITY. `direction` has any length; 0 finds
/// nothing.
TD_API td_hit td_cast_ray(td_world *world, td_vec3 origin, td_vec3 direction, float distance,
                          const td_body_filter *filter);

/// Moves a volume in the same way, without turning it. From inside a body, `point` is the volume's centre.
TD_API td_hit td_cast_shape(td_world *world, const td_volume *volume, td_vec3 direction, float distance,
                            const td_body_filter *filter);

/// Finds the bodies that overlap a volume, and returns how many there are. The first `capacity` of them, in
/// order of entity index, are written to `found`.
TD_API uint32_t td_overlap(td_world *world, const td_volume *volume, const td_body_filter *filter,
                           td_entity *found, uint32_t capacity);

/// Says that queries within the box from `min` to `max` may now answer differently, because a fixed or
/// kinematic collider that is not a sensor came, went, changed or moved there. One box may cover many of a
/// `kind`. Server and Both systems hear it, each of its own machine's bodies.
TD_EVENT(td_solids_changed, "solidsChanged", TD_ENUM(td_collider_kind, kind, TD_FIXED), TD_VEC3(min, 0, 0, 0),
         TD_VEC3(max, 0, 0, 0));
