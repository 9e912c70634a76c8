#include "physics/placements.h"

#include <math.h>
#include <tandem/physics.h>
#include <tandem/prediction.h>
#include <tandem/query.h>

static float precision_of(uint32_t field) {
    return (float)TD_TRAIT_OF(td_transform)->fields[field].precision;
}

static bool survives_rounding(td_transform at) {
    float unit = precision_of(0);
    return fmodf(at.position.x, unit) == 0 && fmodf(at.position.y, unit) == 0 &&
           fmodf(at.position.z, unit) == 0 && at.rotation.x == 0 && at.rotation.y == 0 &&
           at.rotation.z == 0 && at.rotation.w == 1;
}

static void settle(td_world *world, td_entity entity) {
    td_transform at = TD_GET(world, entity, td_transform);
    if (survives_rounding(at)) {
        TD_REMOVE(world, entity, tdi_placement);
    } else {
        TD_PUT(world, entity, tdi_placement, (tdi_placement){at.position, at.rotation});
    }
}

static void note_change(const td_step *step, td_entity entity) {
    td_world *world = step->world;
    td_collider_kind kind = TD_GET(world, entity, td_collider).kind;
    if (kind == TD_DYNAMIC || TD_HAS(world, entity, td_predicted)) {
        TD_REMOVE(world, entity, tdi_placement);
    } else if (kind == TD_FIXED) {
        settle(world, entity);
    } else {
        TD_PUT(world, entity, tdi_last_moved, (tdi_last_moved){step->number});
    }
}

static bool has_predicted_walker(td_world *world) {
    TD_READ_EACH(world, it, TD_HAVING(td_predicted), TD_HAVING(td_control), TD_HAVING(td_body)) {
        return true;
    }
    return false;
}

void tdi_note_placements(const td_step *step) {
    td_world *world = step->world;
    if (td_world_role(world) != TD_ROLE_ROOM || !has_predicted_walker(world)) {
        return;
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_transform), TD_HAVING(td_collider)) {
        note_change(step, it.entity);
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_collider)) {
        note_change(step, it.entity);
    }
    TD_READ_EACH(world, it, TD_REMOVED(td_predicted), TD_HAVING(td_collider)) {
        note_change(step, it.entity);
    }
    TD_READ_EACH(world, it, TD_WITH(tdi_last_moved, moved)) {
        if (moved->step < step->number) {
            settle(world, it.entity);
            TD_REMOVE(world, it.entity, tdi_last_moved);
        }
    }
}

td_transform tdi_unrounded(td_world *world, td_entity entity, td_transform streamed) {
    tdi_placement exact;
    if (!td_get(world, entity, TD_TRAIT_OF(tdi_placement), &exact)) {
        return streamed;
    }
    td_quat turn = td_quat_mul(td_quat_inverse(exact.rotation), streamed.rotation);
    bool is_rounding = td_v3_distance(exact.position, streamed.position) <= precision_of(0) &&
                       td_v3_length(td_v3(turn.x, turn.y, turn.z)) <= 4 * precision_of(1);
    return is_rounding ? (td_transform){exact.position, exact.rotation} : streamed;
}
