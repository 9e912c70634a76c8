// The public queries: checked, and turned into the adapter's.
#include "physics/checks.h"
#include "physics/contacts.h"
#include "physics/drawn.h"
#include "physics/forms.h"
#include "physics/rewind.h"
#include "physics/roles.h"
#include "physics/tags.h"
#include "world/world.h"

#include <math.h>
#include <tandem/casts.h>
#include <tandem/player.h>

// Metres. No two bodies are further apart.
static const float LONGEST_CAST = 4.0F * TD_MAX_DISTANCE;

static const td_hit MISS = {.distance = INFINITY};

static td_body_filter filter_of(const td_body_filter *given) {
    td_body_filter filter = {0};
    if (given) {
        tdi_copy_def(&filter, sizeof filter, given);
    }
    return filter;
}

static tdi_sieve sieve_of(td_world *world, const tdi_space *space, td_body_filter filter) {
    uint32_t kinds = filter.kinds ? filter.kinds : TD_FIND_COLLIDERS;
    uint32_t solids = kinds & TDI_ROLES_SOLID;
    tdi_sieve sieve = {.ignored = tdi_entity_key(filter.ignore),
                       .roles = solids | (filter.sensors ? solids << TDI_SENSOR_SHIFT : 0) |
                                (kinds & TD_FIND_WALKERS ? TDI_ROLES_WALKER : 0)};
    if (!td_is_none(filter.like)) {
        tdi_find_layers_of(tdi_touches_of(world), tdi_entity_key(filter.like), &sieve.layers);
    }
    if (filter.layers) {
        uint32_t wanted = 0;
        for (const char *const *name = filter.layers; *name; name++) {
            wanted |= tdi_find_layer(&space->layers, *name);
        }
        sieve.layers.shunned |= ~wanted;
    }
    return sieve;
}

static bool check_point(td_world *world, td_vec3 point) {
    return tdi_is_within(point, LONGEST_CAST) ||
           td_world_fail(world, TD_BAD_CALL,
                         "a query must start within %g m of the origin, not at %g, %g, %g",
                         (double)LONGEST_CAST, (double)point.x, (double)point.y, (double)point.z);
}

// False if there is nothing to cast along.
static bool make_ray(td_world *world, td_vec3 origin, td_vec3 direction, float distance, tdi_ray *ray) {
    if (!check_point(world, origin)) {
        return false;
    }
    if (!isfinite(td_v3_length(direction)) || isnan(distance)) {
        return td_world_fail(world, TD_BAD_CALL,
                             "a cast needs a finite direction, and a distance that is a number");
    }
    *ray = (tdi_ray){origin, td_v3_normalize(direction), fminf(distance, LONGEST_CAST)};
    return td_v3_length(direction) > 0 && distance >= 0;
}

static bool make_form(td_world *world, const td_volume *given, tdi_form *form, tdi_body_state *state) {
    td_volume volume;
    tdi_copy_def(&volume, sizeof volume, given);
    if (!tdi_is_primitive(volume.shape)) {
        return td_world_fail(world, TD_BAD_CALL, "a volume is a box, a sphere, a capsule or a cylinder");
    }
    td_vec3 size = tdi_primitive_size(volume.shape, volume.extent);
    if (!tdi_is_within(size, TD_MAX_SIZE) || fminf(size.x, fminf(size.y, size.z)) < (float)TD_MIN_SIZE) {
        return td_world_fail(world, TD_BAD_CALL, "a volume's extent must be from %g to %d m, not %g, %g, %g",
                             TD_MIN_SIZE, TD_MAX_SIZE, (double)size.x, (double)size.y, (double)size.z);
    }
    td_quat q = volume.rotation;
    if (!isfinite(q.x + q.y + q.z + q.w)) {
        return td_world_fail(world, TD_BAD_CALL, "a volume's rotation must be finite");
    }
    *form = tdi_primitive_form(volume.shape, size);
    *state = (tdi_body_state){.position = volume.position, .rotation = tdi_unit_rotation(q)};
    return check_point(world, volume.position);
}

static td_hit hit_of(const tdi_ray_hit *hit, const tdi_ray *ray) {
    td_entity entity = tdi_entity_of_body(hit->id);
    if (hit->distance <= 0) {
        return (td_hit){entity, 0, ray->origin, td_v3_scale(ray->direction, -1)};
    }
    return (td_hit){entity, hit->distance, hit->point, hit->normal};
}

static td_hit first_hit(td_world *world, const tdi_cast *cast, td_body_filter filter) {
    bool is_drawn = world->is_replica && filter.seen_by == td_local_player(world);
    bool is_rewound = !is_drawn && tdi_is_rewound(world, filter.seen_by);
    const tdi_space *space = tdi_space_of(world);
    if (!space) {
        return MISS;
    }
    tdi_sieve sieve = sieve_of(world, space, filter);
    tdi_ray_hit hit;
    bool is_hit = is_drawn     ? tdi_cast_as_drawn(world, cast, &sieve, &hit)
                  : is_rewound ? tdi_cast_as_seen(world, filter.seen_by, cast, &sieve, &hit)
                               : tdi_cast_now(space->rapier, cast, &sieve, &hit);
    return is_hit ? hit_of(&hit, &cast->ray) : MISS;
}

td_hit td_cast_ray(td_world *world, td_vec3 origin, td_vec3 direction, float distance,
                   const td_body_filter *filter) {
    tdi_cast cast = {0};
    return make_ray(world, origin, direction, distance, &cast.ray)
               ? first_hit(world, &cast, filter_of(filter))
               : MISS;
}

td_hit td_cast_shape(td_world *world, const td_volume *volume, td_vec3 direction, float distance,
                     const td_body_filter *filter) {
    tdi_form form;
    tdi_body_state state = {0};
    tdi_ray way;
    if (!make_form(world, volume, &form, &state) ||
        !make_ray(world, state.position, direction, distance, &way)) {
        return MISS;
    }
    return first_hit(world, &(tdi_cast){&form, state.rotation, way}, filter_of(filter));
}

uint32_t td_overlap(td_world *world, const td_volume *volume, const td_body_filter *filter, td_entity *found,
                    uint32_t capacity) {
    const tdi_space *space = tdi_space_of(world);
    tdi_form form;
    tdi_body_state state;
    tdi_lowest list = {.capacity = capacity};
    list.found = found;
    td_body_filter wanted = filter_of(filter);
    if (!make_form(world, volume, &form, &state) || !space) {
        return 0;
    }
    tdi_sieve sieve = sieve_of(world, space, wanted);
    if (tdi_is_rewound(world, wanted.seen_by)) {
        tdi_each_overlap_as_seen(world, wanted.seen_by, &form, &state, &sieve, tdi_keep_lowest, &list);
    } else {
        tdi_rapier_each_overlap(space->rapier, &form, &state, &sieve, tdi_keep_lowest, &list);
    }
    return list.count;
}
