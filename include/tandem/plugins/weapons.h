// Instant and projectile weapons. The room judges each shot against what its player saw, and that player's
// client predicts the shot, so it shows at once.
//
//     TD_ENTITY(s, .key = "start") {
//         TD_USE(s, td_character_spawn);
//         TD_USE(s, td_weapon, .name = "rifle", .damage = 12, .rate = 8, .range = 60, .spread = 0.01f);
//     }
#pragma once

#include "../rewind.h"
#include "resources.h"

#define TD_MAX_BLASTED 256 ///< Bodies that one blast reaches.

/// Needs td_rewind_plugin and td_resources_plugin.
TD_API const td_plugin td_weapons_plugin;

// clang-format off
/// One shot. With a `speed` it is a projectile that falls at `gravity`, and lasts as long as it takes to go
/// `range` metres. Without, it lands at once, no further than `range`. What it meets takes `damage`, and is
/// pushed at `push` metres a second. With a `blast`, so is everything in sight within that many metres of
/// where it lands. It passes through its attacker, their td_team and the fallen.
TD_TRAIT(td_attack, "attack",
         TD_STRING(name, ""),
         TD_F32(damage, 0), TD_F32(range, 0), TD_F32(speed, 0), TD_F32(gravity, 0),
         TD_F32(blast, 0), TD_F32(push, 0));

/// Both. While its player holds `action`, it makes `pellets` attacks up to `rate` times a second, each up to
/// `spread` radians off the aim. A shot spends `cost` of `resource`, and waits on the cooldown `name`. On a
/// characterSpawn, it is what each character starts with.
TD_TRAIT(td_weapon, "weapon",
         TD_STRING(name, "weapon"),
         TD_STRING(action, "action"),
         TD_F32(rate, 4, TD_RANGE(0.01, 60, 0.1)),
         TD_F32(spread, 0, TD_RANGE(0, 1.5, 0.005)),
         TD_U8(pellets, 1, TD_RANGE(1, 32, 1)),
         TD_STRING(resource, ""),
         TD_F32(cost, 0, TD_RANGE(0, 1000000, 1)),
         TD_F32(damage, 10, TD_RANGE(0, 1000000, 1)),
         TD_F32(range, 50, TD_RANGE(0, 10000, 1)),
         TD_F32(speed, 0, TD_RANGE(0, TD_MAX_SPEED, 1)),
         TD_F32(gravity, 0, TD_RANGE(0, 1000, 0.5)),
         TD_F32(blast, 0, TD_RANGE(0, 1000, 0.1)),
         TD_F32(push, 0, TD_RANGE(0, TD_MAX_SPEED, 0.5)));

/// Server. Entities with one `number` cannot hit each other, unless it is 0. On a characterSpawn, it is what
/// each character starts with.
TD_TRAIT(td_team, "team", TD_U32(number, 0));

/// The point that an entity aims at. Without it, a player's entity aims at their td_pointer or, if the game
/// has none, along their input's yaw and pitch. Any other aims the way that it faces.
TD_TRAIT(td_aim, "aim", TD_VEC3(at, 0, 0, 0, TD_PRECISION(1.0 / 128)));

/// On a td_attack in flight, which ends with the step `until`. It is drawn as a spark, unless a view draws
/// it.
TD_TRAIT(td_projectile, "projectile", TD_REF(by), TD_U32(team, 0), TD_I64(until, 0));

/// Heard by everyone, if it is not lost on the way: an attack took `damage` from `entity`, at `position`.
TD_EVENT(td_hurt, "hurt", TD_UNRELIABLE,
         TD_REF(entity), TD_REF(by), TD_STRING(name, ""), TD_F32(damage, 0),
         TD_VEC3(position, 0, 0, 0, TD_PRECISION(1.0 / 64)));

/// On a local entity, for some steps from `since`: an attack `began` at `from`, `landed` at `to`, or both.
/// The entity is at `to`. It appears once for each, and at once for this screen's own shots, so a Client
/// system plays sounds and particles for TD_ADDED(td_trace). It is drawn as a streak and a ball, unless a
/// view draws it.
TD_TRAIT(td_trace, "trace", TD_LOCAL,
         TD_STRING(name, ""), TD_REF(by), TD_VEC3(from, 0, 0, 0), TD_VEC3(to, 0, 0, 0), TD_F32(blast, 0),
         TD_BOOL(began, false), TD_BOOL(landed, false), TD_I64(since, 0));
// clang-format on

/// Where an entity's attacks start: three quarters of the way up a walker, or else at its position.
TD_API td_vec3 td_muzzle_of(td_world *world, td_entity entity);

/// The way that it aims from there, at length 1.
TD_API td_vec3 td_aim_of(td_world *world, td_entity entity);

/// Fires an entity's td_weapon, as its player's action does. False if it has none, has fallen, must wait or
/// cannot pay. A cost in a resource that it lacks is also an error. Call it from a Server or a Both system. A
/// client fires only what it predicts.
TD_API bool td_fire_weapon(const td_step *step, td_entity entity);

/// Makes one attack from the entity's muzzle, on the same terms but with no wait and no cost.
TD_API void td_launch_attack(const td_step *step, td_entity by, td_attack attack, td_vec3 direction);
