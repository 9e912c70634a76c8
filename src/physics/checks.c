#include "physics/checks.h"

#include "physics/placements.h"
#include "schema/record.h"
#include "world/world.h"

#include <math.h>
#include <stdio.h>
#include <tandem/scene.h>

tdi_where tdi_name_of_body(td_world *world, td_entity entity) {
    const char *path = TD_GET(world, entity, td_place).path;
    tdi_where name;
    if (*path) {
        (void)snprintf(name.text, sizeof name.text, "the body at '%.200s'", path);
    } else {
        (void)snprintf(name.text, sizeof name.text, "the body of entity %u", entity.index);
    }
    return name;
}

void tdi_blame_body(td_world *world, td_entity entity, const char *fault) {
    td_world_fail(world, TD_BAD_DATA, "%s: %s", tdi_name_of_body(world, entity).text, fault);
}

void tdi_get_checked(td_world *world, td_entity entity, const td_trait *trait, void *record) {
    if (!td_get(world, entity, trait, record) || tdi_check_fields(trait, record, TDI_ALL_FIELDS, NULL)) {
        return;
    }
    for (uint32_t i = 0; i < trait->field_count; i++) {
        td_field_set field = {{0, 0}};
        tdi_add_to_set(&field, i);
        td_error error;
        if (!tdi_check_fields(trait, record, field, &error)) {
            tdi_blame_body(world, entity, error.message);
            tdi_copy_fields(trait, record, trait->defaults, field);
        }
    }
    td_put(world, entity, trait, record);
}

void tdi_get_without_lists(td_world *world, td_entity entity, const td_trait *trait, void *record) {
    if (td_has(world, entity, trait)) {
        tdi_store_read_without_lists(tdi_store_of(world, trait), entity.index, record);
    } else {
        memcpy(record, trait->defaults, trait->record_size);
    }
}

static bool is_finite(td_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

bool tdi_is_within(td_vec3 v, float limit) {
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit;
}

static td_vec3 held_to(td_vec3 v, float limit) {
    return td_v3(td_clamp(v.x, -limit, limit), td_clamp(v.y, -limit, limit), td_clamp(v.z, -limit, limit));
}

// A rotation that is nearly of length 1 keeps its bits, or each that Rapier wrote would come back as a
// change.
td_quat tdi_unit_rotation(td_quat q) {
    if (fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-4F) {
        return q;
    }
    float largest = fmaxf(fmaxf(fabsf(q.x), fabsf(q.y)), fmaxf(fabsf(q.z), fabsf(q.w)));
    return largest > 0
               ? td_quat_normalize((td_quat){q.x / largest, q.y / largest, q.z / largest, q.w / largest})
               : td_quat_identity();
}

tdi_body_state tdi_state_of(td_world *world, td_entity entity) {
    td_transform transform = TD_GET(world, entity, td_transform);
    if (td_world_role(world) == TD_ROLE_CLIENT) {
        transform = tdi_unrounded(world, entity, transform);
    }
    td_velocity velocity = TD_GET(world, entity, td_velocity);
    td_quat q = transform.rotation;
    if (!is_finite(transform.position) || !is_finite(td_v3(q.x, q.y, q.z)) || !isfinite(q.w)) {
        tdi_get_checked(world, entity, TD_TRAIT_OF(td_transform), &transform);
    }
    if (!is_finite(velocity.linear) || !is_finite(velocity.angular)) {
        tdi_get_checked(world, entity, TD_TRAIT_OF(td_velocity), &velocity);
    }
    return (tdi_body_state){held_to(transform.position, TD_MAX_DISTANCE),
                            tdi_unit_rotation(transform.rotation), held_to(velocity.linear, TD_MAX_SPEED),
                            held_to(velocity.angular, TD_MAX_SPEED)};
}
