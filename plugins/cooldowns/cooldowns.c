// A timer is the step in which it ends, so a running one changes nothing, sends nothing and needs no system.
#include <string.h>
#include <tandem/plugins/cooldowns.h>
#include <tandem/prediction.h>

static const float LONGEST = 1000000; // Seconds.

static td_cooldown running(td_world *world, td_entity entity, const char *name) {
    td_cooldowns all = TD_GET(world, entity, td_cooldowns);
    int64_t now = td_world_step_number(world);
    for (uint32_t i = 0; i < all.timers.count; i++) {
        if (all.timers.items[i].until > now && strcmp(all.timers.items[i].name, name) == 0) {
            return all.timers.items[i];
        }
    }
    return (td_cooldown){name, now, now};
}

int64_t td_cooldown_left(td_world *world, td_entity entity, const char *name) {
    return running(world, entity, name).until - td_world_step_number(world);
}

float td_cooldown_progress(td_world *world, td_entity entity, const char *name) {
    td_cooldown timer = running(world, entity, name);
    // A float would lose count of the steps once a room is three days old.
    double passed = (double)td_world_step_number(world) - (double)timer.since;
    double length = (double)timer.until - (double)timer.since;
    return length > 0 ? td_clamp((float)(passed / length), 0, 1) : 1;
}

bool td_start_cooldown(td_world *world, td_entity entity, const char *name, float seconds) {
    if (!(seconds >= 0 && seconds <= LONGEST)) {
        return td_world_fail(world, TD_BAD_CALL, "the cooldown '%s' must be from 0 to %.0f seconds, not %g",
                             name, (double)LONGEST, (double)seconds);
    }
    if (!td_predicts(world, entity)) {
        return false;
    }
    td_cooldowns all = TD_GET(world, entity, td_cooldowns);
    int64_t now = td_world_step_number(world);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all.timers.count; i++) {
        if (all.timers.items[i].until > now && strcmp(all.timers.items[i].name, name) != 0) {
            all.timers.items[kept++] = all.timers.items[i];
        }
    }
    if (seconds > 0 && kept == TD_MAX_COOLDOWNS) {
        return td_world_fail(world, TD_BAD_CALL,
                             "cannot start '%s': an entity runs at most %d cooldowns at once", name,
                             TD_MAX_COOLDOWNS);
    }
    if (seconds > 0) {
        int64_t steps = td_steps(seconds);
        all.timers.items[kept++] = (td_cooldown){name, now, now + (steps > 0 ? steps : 1)};
    }
    all.timers.count = kept;
    return TD_PUT(world, entity, td_cooldowns, all);
}

TD_PLUGIN(td_cooldowns_plugin, b, .name = "cooldowns",
          .description = "Named timers that weapons, abilities, items and resources share. Predicted.",
          .is_engine = true) {
    TD_LIST_TRAIT(b, td_cooldowns);
}
