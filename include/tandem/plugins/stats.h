// Numbers that modifiers change, and that can drive a field of any trait.
//
//     TD_USE(s, td_stats, .stats = TD_ITEMS(td_stat, {"speed", .base = 1, .drives = "pace.factor"}));
//     ...
//     td_add_modifier(step->referee, runner, (td_modifier){"speed", "mud", .more = -0.5f}, 3);
#pragma once

#include "characters.h"

#define TD_MAX_STATS 32     ///< On one entity,
#define TD_MAX_MODIFIERS 64 ///< and the modifiers of them all.

/// Needs td_characters_plugin.
TD_API const td_plugin td_stats_plugin;

// clang-format off
/// Its `value` is (base + sum of flat) x (1 + sum of percent) x product of (1 + more), held from `minimum` to
/// `maximum`. A `maximum` of 0 is none.
///
/// Whenever the entity's stats or modifiers change, the value is written to the number that `drives` names,
/// held to that field's range. That is "trait.field", or "trait.item.field" for an item of a list of named
/// records: "pace.factor", "health.maximum", "resources.mana.regeneration". A trait that the entity lacks is
/// added. When the entity first gets its stats, a field that starts as the driven one and still equals it goes
/// with it, so full health stays full.
TD_RECORD(td_stat,
          TD_STRING(name, ""),
          TD_F32(base, 0),
          TD_F32(minimum, 0),
          TD_F32(maximum, 0),
          TD_STRING(drives, ""),
          TD_F32(value, 0));

/// Server. On a characterSpawn, it is what each character starts with.
TD_TRAIT(td_stats, "stats", TD_LIST(td_stat, stats, TD_MAX_STATS));

/// `percent` and `more` are fractions, so 0.25 is a quarter. It ends with the step `until`, unless that is 0.
TD_RECORD(td_modifier,
          TD_STRING(stat, ""),
          TD_STRING(source, ""),
          TD_F32(flat, 0),
          TD_F32(percent, 0),
          TD_F32(more, 0),
          TD_I64(until, 0));

/// On an entity while it has any. One for a stat that the entity lacks does nothing.
TD_TRAIT(td_modifiers, "modifiers", TD_OWNER_ONLY, TD_LIST(td_modifier, modifiers, TD_MAX_MODIFIERS));
// clang-format on

/// The value of a stat, or 0 if the entity has none of that name. A client gives the room's last word.
TD_API float td_stat_of(td_world *world, td_entity entity, const char *name);

/// Adds a modifier for `seconds`, or until it is removed if that is 0. Modifiers stack, also those of one
/// source. False if the entity is gone or has TD_MAX_MODIFIERS. A number that is not finite is also an error.
TD_API bool td_add_modifier(td_referee *referee, td_entity entity, td_modifier modifier, float seconds);

/// Removes the modifiers of one source, and returns how many there were.
TD_API uint32_t td_remove_modifiers(td_referee *referee, td_entity entity, const char *source);
