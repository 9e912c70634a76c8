// Abilities: a cost, a cooldown, a cast time, and then an attack. The caster's client predicts all but the
// damage.
//
//     TD_USE(s, td_abilities,
//            .abilities = TD_ITEMS(td_ability, {"nova", .action = "action", .resource = "mana", .cost = 40,
//                                               .cooldown = 5, .castTime = 0.4f, .damage = 60, .blast = 5}));
#pragma once

#include "weapons.h"

#define TD_MAX_ABILITIES 16 ///< On one entity.

/// Needs td_weapons_plugin.
TD_API const td_plugin td_abilities_plugin;

// clang-format off
/// A player begins it by holding `action`. After `castTime` seconds it spends `cost` of `resource`, starts a
/// cooldown of `cooldown` seconds, and makes the td_attack of its last six fields. So a `blast` alone is an
/// area round the caster, with a `range` it is an area where they aim, and with a `speed` too it is a
/// projectile. With neither `blast` nor `range` there is no attack, and the game acts on td_ability_used. The
/// cooldown is named `timer`, or else `name`.
TD_RECORD(td_ability,
          TD_STRING(name, ""),
          TD_STRING(action, ""),
          TD_STRING(resource, ""),
          TD_F32(cost, 0, TD_RANGE(0, 1000000, 1)),
          TD_F32(cooldown, 0, TD_RANGE(0, 1000000, 0.1)),
          TD_STRING(timer, ""),
          TD_F32(castTime, 0, TD_RANGE(0, 1000000, 0.1)),
          TD_F32(damage, 0, TD_RANGE(0, 1000000, 1)),
          TD_F32(range, 0, TD_RANGE(0, 10000, 1)),
          TD_F32(speed, 0, TD_RANGE(0, TD_MAX_SPEED, 1)),
          TD_F32(gravity, 0, TD_RANGE(0, 1000, 0.5)),
          TD_F32(blast, 0, TD_RANGE(0, 1000, 0.1)),
          TD_F32(push, 0, TD_RANGE(0, TD_MAX_SPEED, 0.5)));

/// Both. On a characterSpawn, it is what each character starts with.
TD_TRAIT(td_abilities, "abilities", TD_LIST(td_ability, abilities, TD_MAX_ABILITIES));

/// On an entity from the step `since` until the ability takes effect, in the step `until`. Removing it
/// interrupts the cast at no cost, and so does falling.
TD_TRAIT(td_casting, "casting", TD_PREDICTED, TD_STRING(name, ""), TD_I64(since, 0), TD_I64(until, 0));

/// Heard by everyone when an ability takes effect.
TD_EVENT(td_ability_used, "abilityUsed", TD_REF(entity), TD_STRING(name, ""));
// clang-format on

/// Begins an ability, as its action does. False if the entity lacks it, has fallen, is casting, must wait or
/// cannot pay. A cost in a resource that it lacks is also an error. Call it from a Server or a Both system. A
/// client casts only for what it predicts.
TD_API bool td_cast_ability(const td_step *step, td_entity entity, const char *name);
