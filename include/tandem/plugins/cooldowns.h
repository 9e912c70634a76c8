// Named timers on an entity. Weapons, abilities, items and resources all use them, so two that give one name
// share one timer. The owner's client predicts what a Both system does to them.
//
//     if (td_predicts(world, it.entity) && td_cooldown_left(world, it.entity, "dash") == 0) {
//         td_start_cooldown(world, it.entity, "dash", 2);
#pragma once

#include "../step.h"

#define TD_MAX_COOLDOWNS 32 ///< Running at once on one entity.

TD_API const td_plugin td_cooldowns_plugin;

/// It began in the step `since`, and is ready again in the step `until`.
TD_RECORD(td_cooldown, TD_STRING(name, ""), TD_I64(since, 0), TD_I64(until, 0));

/// On an entity that has ever started one. A timer that has run out stays until another starts.
TD_TRAIT(td_cooldowns, "cooldowns", TD_OWNER_ONLY, TD_PREDICTED,
         TD_LIST(td_cooldown, timers, TD_MAX_COOLDOWNS));

/// Starts a timer afresh, or ends it if `seconds` is 0. Any other time lasts at least a step. Call it from a
/// Server or a Both system. False if the entity is gone, or if this is a client that does not predict it. A
/// time that is not from 0 to 1,000,000, or one timer too many, is also an error.
TD_API bool td_start_cooldown(td_world *world, td_entity entity, const char *name, float seconds);

/// The steps until it is ready. That is 0 for a timer that was never started.
TD_API int64_t td_cooldown_left(td_world *world, td_entity entity, const char *name);

/// How much of it has passed, for a gauge: 0 as it starts, and 1 when it is ready.
TD_API float td_cooldown_progress(td_world *world, td_entity entity, const char *name);
