#include "drive.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <tandem/query.h>

// Doubles keep a product of large floats finite for longer. What still overflows is held to a float.
static float value_of(const td_stat *stat, const td_modifiers *all) {
    double flat = stat->base, percent = 1, more = 1;
    for (const td_modifier *m = all->modifiers.items; m < all->modifiers.items + all->modifiers.count; m++) {
        if (strcmp(m->stat, stat->name) == 0) {
            flat += m->flat;
            percent += m->percent;
            more *= 1 + (double)m->more;
        }
    }
    return (float)fmin(fmax(flat * percent * more, stat->minimum),
                       stat->maximum != 0 ? stat->maximum : FLT_MAX);
}

float td_stat_of(td_world *world, td_entity entity, const char *name) {
    td_stats all = TD_GET(world, entity, td_stats);
    for (const td_stat *stat = all.stats.items; stat < all.stats.items + all.stats.count; stat++) {
        if (strcmp(stat->name, name) == 0) {
            td_modifiers modifiers = TD_GET(world, entity, td_modifiers);
            return td_world_role(world) == TD_ROLE_CLIENT ? stat->value : value_of(stat, &modifiers);
        }
    }
    return 0;
}

bool td_add_modifier(td_referee *referee, td_entity entity, td_modifier modifier, float seconds) {
    td_world *world = td_referee_world(referee);
    if (!isfinite(modifier.flat) || !isfinite(modifier.percent) || !isfinite(modifier.more) ||
        !isfinite(seconds) || seconds < 0) {
        return td_world_fail(world, TD_BAD_CALL, "a modifier needs finite numbers, and a time of 0 or more");
    }
    td_modifiers all = TD_GET(world, entity, td_modifiers);
    if (all.modifiers.count == TD_MAX_MODIFIERS) {
        return false;
    }
    int64_t until = td_world_step_number(world) + td_steps(seconds);
    modifier.until = seconds > 0 ? (until > 0 ? until : 1) : 0;
    all.modifiers.items[all.modifiers.count++] = modifier;
    return TD_PUT(world, entity, td_modifiers, all);
}

// Removes those of `source` or, if that is NULL, those that have expired.
static uint32_t remove_some(td_world *world, td_entity entity, td_modifiers *all, const char *source) {
    uint32_t count = all->modifiers.count;
    all->modifiers.count = 0;
    for (const td_modifier *m = all->modifiers.items; m < all->modifiers.items + count; m++) {
        if (source ? strcmp(m->source, source) != 0
                   : m->until == 0 || m->until > td_world_step_number(world)) {
            all->modifiers.items[all->modifiers.count++] = *m;
        }
    }
    if (all->modifiers.count == 0) {
        TD_REMOVE(world, entity, td_modifiers);
    } else if (all->modifiers.count < count) {
        TD_PUT(world, entity, td_modifiers, *all);
    }
    return count - all->modifiers.count;
}

uint32_t td_remove_modifiers(td_referee *referee, td_entity entity, const char *source) {
    td_world *world = td_referee_world(referee);
    td_modifiers all = TD_GET(world, entity, td_modifiers);
    return remove_some(world, entity, &all, source);
}

static void settle(td_world *world, td_entity entity, bool is_first) {
    if (!TD_HAS(world, entity, td_stats) || TD_HAS(world, entity, td_character_spawn)) {
        return;
    }
    td_stats all = TD_GET(world, entity, td_stats);
    td_modifiers modifiers = TD_GET(world, entity, td_modifiers);
    for (td_stat *stat = all.stats.items; stat < all.stats.items + all.stats.count; stat++) {
        stat->value = value_of(stat, &modifiers);
        if (*stat->drives) {
            tdi_drive_field(world, entity, stat, is_first);
        }
    }
    TD_PUT(world, entity, td_stats, all);
}

static void outfitStats(const td_step *step) {
    TD_OUTFIT_CHARACTERS(step, td_stats);
}

static void settleStats(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_modifiers, modifiers)) {
        remove_some(world, it.entity, modifiers, NULL);
    }
    TD_READ_EACH(world, it, TD_ADDED(td_stats)) {
        settle(world, it.entity, true);
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_stats)) {
        settle(world, it.entity, false);
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_modifiers)) {
        settle(world, it.entity, false);
    }
    TD_READ_EACH(world, it, TD_REMOVED(td_modifiers)) {
        settle(world, it.entity, false);
    }
}

TD_PLUGIN(td_stats_plugin, b, .name = "stats",
          .description = "Numbers that modifiers change, and that can drive a field such as run speed.",
          .is_engine = true) {
    TD_NEEDS(b, td_characters_plugin);
    TD_BEHAVIOUR(b, td_stats, .trust = TD_SERVER,
                 .description = "Named numbers that modifiers change, each of which may drive a field. "
                                "On a characterSpawn, each character starts with them.");
    TD_LIST_TRAIT(b, td_modifiers);
    TD_SYSTEM(b, TD_INPUT, outfitStats);
    // A lowered maximum then takes the health above it in the same step.
    TD_SYSTEM(b, TD_PHYSICS, settleStats, .before = "settleHealth");
}
