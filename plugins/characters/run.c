#include "parts.h"

#include <math.h>
#include <tandem/player.h>
#include <tandem/query.h>

// Where the player wants to go, in the world's frame and no longer than 1.
static td_vec3 wish_of(td_input input) {
    td_vec3 wish = {input.moveX, 0, input.moveZ};
    if (td_v3_length(wish) > 1) {
        wish = td_v3_normalize(wish);
    }
    return td_quat_rotate(td_quat_from_yaw(input.yaw), wish);
}

// Changes the level part of a velocity toward `target`, by no more than `most`.
static td_vec3 approach(td_vec3 velocity, td_vec3 target, float most) {
    target.y = velocity.y;
    td_vec3 change = td_v3_sub(target, velocity);
    float length = td_v3_length(change);
    return length <= most ? target : td_v3_add(velocity, td_v3_scale(change, most / length));
}

// The half step makes up for gravity acting before the first move, so that the jump reaches its full height.
static float jump_velocity(float gravity, float height, float dt) {
    float pull = fabsf(gravity);
    return copysignf(sqrtf(2 * pull * height) + pull * dt / 2, -gravity);
}

// Whether it jumps in this step. Rising uses its footing up, so neither a jump nor a push is jumped from
// again.
static bool takes_off(td_world *world, td_entity entity, const td_characters_options *options, bool is_held,
                      bool is_rising) {
    tdi_jump_timing timing = TD_GET(world, entity, tdi_jump_timing);
    timing.footing -= timing.footing > 0;
    timing.press -= timing.press > 0;
    if (TD_GET(world, entity, td_sensors).ground) {
        timing.footing = 1 + (int32_t)td_steps(options->jumpLate);
    }
    if (is_held && !timing.wasHeld) {
        timing.press = 1 + (int32_t)td_steps(options->jumpEarly);
    }
    bool jumps = timing.footing > 0 && !is_rising && (is_held || timing.press > 0);
    TD_SET(world, entity, tdi_jump_timing, .footing = jumps || is_rising ? 0 : timing.footing,
           .press = jumps ? 0 : timing.press, .wasHeld = is_held);
    return jumps;
}

void tdi_run_characters(const td_step *step) {
    td_world *world = step->world;
    td_characters_options options = TD_GET(world, TD_ROOT, td_characters_options);
    TD_UPDATE_EACH(world, it, TD_HAVING(td_control), TD_HAVING(td_body), TD_WITH(td_transform, transform),
                   TD_WITH(td_velocity, velocity)) {
        if (!td_simulates(world, it.entity)) {
            continue;
        }
        td_input input = TD_INPUT_OF(world, it.entity, td_input);
        if (options.sideOn) {
            input.moveZ = input.yaw = 0;
        }
        td_vec3 wish = wish_of(input);
        float speed = options.speed * TD_GET(world, it.entity, td_pace).factor;
        velocity->linear =
            approach(velocity->linear, td_v3_scale(wish, speed), options.acceleration * step->dt);
        if (input.moveX != 0 || input.moveZ != 0) {
            float most = options.sideOn ? 2 * TD_PI : options.turnSpeed * step->dt;
            transform->rotation = td_quat_turn_toward(transform->rotation, wish, most);
        }
        float gravity = td_gravity_on(world, it.entity);
        if (takes_off(world, it.entity, &options, input.jump, velocity->linear.y * gravity < 0)) {
            velocity->linear.y = jump_velocity(gravity, options.jumpHeight, step->dt);
        }
    }
}
