// Damage, death and coming back. td_behaviours_plugin runs these.
//
//     TD_EACH_EVENT(step, it, Blast, blast) {
//         td_damage(step->referee, blast->target, 25, blast->thrower);
//     }
#pragma once

#include "../event.h"

// clang-format off
/// Server. `current` starts at the `maximum` unless it is passed, and is kept from 0 to that. At 0 the entity
/// falls, and is destroyed as the step ends unless it has td_respawn or is a player's character.
TD_TRAIT(td_health, "health",
         TD_F32(maximum, 100, TD_RANGE(0, 1000000, 1)),
         TD_F32(current, 100, TD_RANGE(0, 1000000, 1), TD_STARTS_AS(maximum)));

/// Server. `seconds` after it falls, the entity is back at full health where it began, or at a spawn if it is a
/// character. A character without this comes back as if it had it.
TD_TRAIT(td_respawn, "respawn", TD_F32(seconds, 3, TD_RANGE(0, 1000000, 0.5)));

/// On an entity from the step `since`, in which its health ran out, until it comes back. Meanwhile it is not
/// drawn, its collider is disabled, it does not walk, and it is left alone by pickup, interact, trigger and chase.
TD_TRAIT(td_fallen, "fallen", TD_I64(since, 0));

/// Heard by everyone. `by` is what td_damage was told, or none.
TD_EVENT(td_died, "died", TD_REF(entity), TD_REF(by), TD_VEC3(position, 0, 0, 0));

/// Heard by everyone when a fallen entity comes back.
TD_EVENT(td_respawned, "respawned", TD_REF(entity));
// clang-format on

/// Takes up to `amount` from the entity's health, and returns how much it took. That is 0 if the entity has
/// no health or has fallen, or if `amount` is not above 0. `by` may be TD_NONE.
TD_API float td_damage(td_referee *referee, td_entity entity, float amount, td_entity by);

/// Gives up to `amount` back on the same terms, and returns how much it gave.
TD_API float td_heal(td_referee *referee, td_entity entity, float amount);
