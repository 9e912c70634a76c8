// Pools that are spent and grow back, such as mana and stamina. The owner's client predicts them.
//
//     TD_USE(s, td_resources,
//            .pools = TD_ITEMS(td_pool, {.name = "mana", .maximum = 100, .regeneration = 10, .delay = 1}));
//     ...
//     if (td_spend(world, caster, "mana", 30)) { ... }
//
// The name "health" means the entity's td_health, whether or not it has a pool of that name. Such a pool
// gives only its `regeneration` and `delay`.
#pragma once

#include "behaviours.h"
#include "cooldowns.h"

#define TD_MAX_POOLS 8 ///< On one entity.
#define TD_HEALTH "health"

/// Needs td_behaviours_plugin and td_cooldowns_plugin.
TD_API const td_plugin td_resources_plugin;

// clang-format off
/// It holds its `maximum` less what is `spent`, so it starts full. It regains `regeneration` a second, or
/// drains if that is below 0. Spending, or for health any loss, pauses that for `delay` seconds, on the
/// cooldown of the pool's name.
TD_RECORD(td_pool,
          TD_STRING(name, ""),
          TD_F32(maximum, 0, TD_RANGE(0, 1000000, 1)),
          TD_F32(spent, 0, TD_RANGE(0, 1000000, 1)),
          TD_F32(regeneration, 0, TD_RANGE(-1000000, 1000000, 0.5)),
          TD_F32(delay, 0, TD_RANGE(0, 1000000, 0.1)));

/// Both. Pools rest while the entity has fallen, and are full when it comes back. On a characterSpawn, it is
/// what each character starts with.
TD_TRAIT(td_resources, "resources", TD_OWNER_ONLY, TD_PREDICTED, TD_LIST(td_pool, pools, TD_MAX_POOLS));
// clang-format on

typedef struct td_level {
    float current, maximum;
} td_level;

/// Whether the entity has a pool of that name or, for "health", a td_health.
TD_API bool td_has_resource(td_world *world, td_entity entity, const char *name);

/// How much the entity has. Both numbers are 0 if it has no such resource.
TD_API td_level td_resource_of(td_world *world, td_entity entity, const char *name);

/// Whether td_spend would take it: the entity has all of `amount`, and for health some more. 0 is always
/// affordable.
TD_API bool td_can_spend(td_world *world, td_entity entity, const char *name, float amount);

/// Takes all of `amount`, or takes nothing and returns false. Call it from a Server or a Both system. A
/// client refuses for an entity that it does not predict, and leaves taking health to the room.
TD_API bool td_spend(td_world *world, td_entity entity, const char *name, float amount);

/// Gives up to `amount` back, and returns how much it gave.
TD_API float td_restore(td_referee *referee, td_entity entity, const char *name, float amount);
