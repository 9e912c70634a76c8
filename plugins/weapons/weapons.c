// Aiming and firing.
#include "parts.h"

#include <math.h>

static const float MUZZLE_LEVEL = 0.75F; // Of a walker's height.

td_vec3 td_muzzle_of(td_world *world, td_entity entity) {
    td_transform at = TD_GET(world, entity, td_transform);
    td_vec3 rise = {0, MUZZLE_LEVEL * TD_GET(world, entity, td_body).height, 0};
    return td_v3_add(at.position, td_quat_rotate(at.rotation, rise));
}

// A pointer is at its defaults until the player's page first sets it.
static bool find_target(td_world *world, td_entity entity, td_vec3 *target) {
    if (TD_HAS(world, entity, td_aim)) {
        *target = TD_GET(world, entity, td_aim).at;
        return true;
    }
    if (!td_find_trait(world, TD_TRAIT_OF(td_pointer)->name)) {
        return false;
    }
    td_pointer pointer = TD_INPUT_OF(world, entity, td_pointer);
    *target = pointer.at;
    return td_v3_distance(pointer.at, pointer.from) > 0;
}

td_vec3 td_aim_of(td_world *world, td_entity entity) {
    td_vec3 muzzle = td_muzzle_of(world, entity), target;
    if (find_target(world, entity, &target) && td_v3_distance(target, muzzle) > 0) {
        return td_v3_normalize(td_v3_sub(target, muzzle));
    }
    if (!TD_GET(world, entity, td_control).player) {
        return td_quat_rotate(TD_GET(world, entity, td_transform).rotation, td_v3(0, 0, -1));
    }
    td_input input = TD_INPUT_OF(world, entity, td_input);
    return td_quat_rotate(td_quat_from_yaw(input.yaw), td_v3(0, td_sin(input.pitch), -td_cos(input.pitch)));
}

// From 0 to 1. A client has another random stream than its room, so spread is a hash of what both know.
static float next_share(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    for (int round = 0; round < 3; round++) {
        bits = (bits ^ bits >> 31) * UINT64_C(0xd6e8feb86659fd93);
    }
    return (float)(bits >> 40) / (1 << 24);
}

// Evenly over a disc about `way`.
static td_vec3 scatter(td_vec3 way, float spread, uint64_t *state) {
    float tilt = spread * sqrtf(next_share(state));
    float turn = 2 * TD_PI * next_share(state);
    td_vec3 across = td_v3_normalize(td_v3_cross(way, fabsf(way.y) < 0.9F ? td_v3(0, 1, 0) : td_v3(1, 0, 0)));
    across = td_quat_rotate(td_quat_from_axis(way, turn), across);
    return td_v3_add(td_v3_scale(way, td_cos(tilt)), td_v3_scale(across, td_sin(tilt)));
}

bool td_fire_weapon(const td_step *step, td_entity entity) {
    td_world *world = step->world;
    td_weapon weapon = TD_GET(world, entity, td_weapon);
    if (step->referee && weapon.cost > 0 && !td_has_resource(world, entity, weapon.resource)) {
        return td_world_fail(world, TD_BAD_SCENE,
                             "the weapon '%.64s' costs the resource '%.64s', but its bearer has no such pool",
                             weapon.name, weapon.resource);
    }
    if (!TD_HAS(world, entity, td_weapon) || TD_HAS(world, entity, td_fallen) || !(weapon.rate > 0) ||
        td_cooldown_left(world, entity, weapon.name) > 0 ||
        !td_spend(world, entity, weapon.resource, weapon.cost)) {
        return false;
    }
    td_start_cooldown(world, entity, weapon.name, 1 / weapon.rate);
    td_attack attack = {weapon.name,    weapon.damage, weapon.range, weapon.speed,
                        weapon.gravity, weapon.blast,  weapon.push};
    td_vec3 way = td_aim_of(world, entity);
    uint64_t state = (uint64_t)step->number << 24 ^ entity.index;
    for (uint32_t pellet = 0; pellet < weapon.pellets; pellet++) {
        td_launch_attack(step, entity, attack, scatter(way, weapon.spread, &state));
    }
    return true;
}

static void armCharacters(const td_step *step) {
    TD_OUTFIT_CHARACTERS(step, td_weapon);
    TD_OUTFIT_CHARACTERS(step, td_team);
}

static void fireWeapons(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(td_weapon, weapon), TD_HAVING(td_control)) {
        if (td_predicts(step->world, it.entity) && *weapon->action &&
            td_action_of(step->world, it.entity, weapon->action) > 0) {
            td_fire_weapon(step, it.entity);
        }
    }
}

TD_PLUGIN(td_weapons_plugin, b, .name = "weapons",
          .description = "Instant and projectile weapons, judged by the room against what the shooter saw.",
          .is_engine = true) {
    TD_NEEDS(b, td_rewind_plugin);
    TD_NEEDS(b, td_resources_plugin);
    TD_BEHAVIOUR(b, td_weapon, .trust = TD_BOTH,
                 .description =
                     "Fires while its player holds the action: at once, or a projectile if it has a "
                     "speed. On a characterSpawn, each character starts with it.");
    TD_BEHAVIOUR(b, td_team, .trust = TD_SERVER,
                 .description = "Entities with one number, other than 0, cannot hit each other. On a "
                                "characterSpawn, each character starts with it.");
    TD_LIST_TRAIT(b, td_aim);
    TD_SYSTEM(b, TD_INPUT, armCharacters);
    tdi_list_projectiles(b);
    TD_SYSTEM(b, TD_RULES, fireWeapons, .side = TD_BOTH);
    tdi_list_traces(b);
}
