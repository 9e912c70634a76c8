#include "physics/drawn.h"

#include "physics/forms.h"
#include "physics/geometry.h"
#include "physics/roles.h"
#include "physics/stand_ins.h"
#include "world/world.h"

#include <tandem/query.h>
#include <tandem/view.h>

static td_vec3 drawn_centre(td_world *world, td_entity entity, td_transform at, float height) {
    td_pose pose;
    td_vec3 feet = td_get(world, entity, TD_TRAIT_OF(td_pose), &pose) ? pose.position : at.position;
    return td_v3_add(feet, td_quat_rotate(at.rotation, td_v3(0, height / 2, 0)));
}

bool tdi_cast_as_drawn(td_world *world, const tdi_cast *cast, const tdi_sieve *sieve, tdi_ray_hit *hit) {
    const tdi_rapier *rapier = tdi_space_of(world)->rapier;
    tdi_sieve others = *sieve;
    others.roles &= ~(uint32_t)TDI_ROLES_WALKER;
    bool is_hit = others.roles && tdi_cast_now(rapier, cast, &others, hit);
    if (others.roles == sieve->roles) {
        return is_hit;
    }
    const tdi_ray *ray = &cast->ray;
    float girth = tdi_girth_of(cast->form);
    TD_READ_EACH(world, it, TD_HAVING(td_body), TD_WITH(td_transform, at)) {
        tdi_summary summary;
        if (!tdi_rapier_summary(rapier, tdi_entity_key(it.entity), &summary)) {
            continue;
        }
        td_vec3 size = td_v3_sub(summary.bounds.max, summary.bounds.min);
        td_vec3 toward = td_v3_sub(drawn_centre(world, it.entity, *at, size.y), ray->origin);
        float along = td_clamp(td_v3_dot(toward, ray->direction), 0, is_hit ? hit->distance : ray->length);
        if (td_v3_distance(toward, td_v3_scale(ray->direction, along)) > size.y + girth) {
            continue;
        }
        td_body body = TD_GET(world, it.entity, td_body);
        tdi_record record = {
            .id = tdi_entity_key(it.entity),
            .form = tdi_primitive_form(TD_COLLIDER_CAPSULE, td_v3(2 * body.radius, body.height, 0)),
            .role = summary.role,
            .layers = summary.layers};
        td_transform pose = {drawn_centre(world, it.entity, *at, body.height), td_quat_identity()};
        const tdi_rapier *alone =
            body.radius > 0 && tdi_sieve_passes(sieve, &record) ? tdi_stand_in(world, &record, pose) : NULL;
        tdi_ray_hit met;
        if (alone && tdi_cast_now(alone, cast, TDI_ANY_BODY, &met) &&
            (!is_hit || met.distance < hit->distance)) {
            *hit = met;
            hit->id = record.id;
            is_hit = true;
        }
    }
    return is_hit;
}
