// What a game's rules can do to a character. The room's write to a field that a client owns overrules that
// client, so plain writes are enough.
#include "parts.h"

#include <math.h>
#include <tandem/authority.h>

static bool is_finite(td_vec3 v) {
    return isfinite(v.x + v.y + v.z);
}

bool td_push_character(td_referee *referee, td_entity character, td_vec3 velocity) {
    td_world *world = td_referee_world(referee);
    if (!is_finite(velocity)) {
        return td_world_fail(world, TD_BAD_CALL, "a push must be finite");
    }
    td_vec3 before = TD_GET(world, character, td_velocity).linear;
    return TD_HAS(world, character, td_body) &&
           TD_SET(world, character, td_velocity, .linear = td_v3_add(before, velocity));
}

bool td_set_character_pace(td_referee *referee, td_entity character, float factor) {
    td_world *world = td_referee_world(referee);
    td_range range = TD_TRAIT_OF(td_pace)->fields[0].range;
    if (!(factor >= range.minimum && factor <= range.maximum)) {
        return td_world_fail(world, TD_BAD_CALL, "a pace must be from %g to %g, not %g", range.minimum,
                             range.maximum, (double)factor);
    }
    return TD_HAS(world, character, td_body) && TD_SET(world, character, td_pace, .factor = factor);
}

bool td_teleport_character(td_referee *referee, td_entity character, td_transform to) {
    td_world *world = td_referee_world(referee);
    float yaw = td_quat_yaw(to.rotation);
    if (!is_finite(to.position) || !isfinite(yaw)) {
        return td_world_fail(world, TD_BAD_CALL, "a teleport needs a finite position and rotation");
    }
    bool is_over = td_quat_rotate(to.rotation, td_v3(0, 1, 0)).y < 0;
    td_quat roll = is_over ? (td_quat){0, 0, 1, 0} : td_quat_identity();
    to.rotation = td_quat_mul(td_quat_from_yaw(yaw), roll);
    return TD_HAS(world, character, td_body) && TD_ADD(world, character, td_velocity) &&
           td_teleport(referee, character, to) &&
           TD_PUT(world, character, td_sensors, TD_DEFAULTS(td_sensors));
}
