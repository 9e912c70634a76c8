#include <math.h>
#include <string.h>
#include <tandem/plugins/resources.h>
#include <tandem/prediction.h>
#include <tandem/query.h>

// On an entity whose health regenerates: what it had when that last ran, so that any loss is noticed.
TD_TRAIT(tdi_last_health, NULL, TD_F32(current, 0));

static bool is_health(const char *name) {
    return strcmp(name, TD_HEALTH) == 0;
}

static td_pool *find_pool(td_resources *all, const char *name) {
    for (uint32_t i = 0; i < all->pools.count; i++) {
        if (strcmp(all->pools.items[i].name, name) == 0) {
            return &all->pools.items[i];
        }
    }
    return NULL;
}

// Returns by how much it changed.
static float fill(td_pool *pool, float amount) {
    float before = fminf(pool->spent, pool->maximum);
    pool->spent = td_clamp(before - amount, 0, pool->maximum);
    return before - pool->spent;
}

bool td_has_resource(td_world *world, td_entity entity, const char *name) {
    td_resources all = TD_GET(world, entity, td_resources);
    return is_health(name) ? TD_HAS(world, entity, td_health) : find_pool(&all, name) != NULL;
}

td_level td_resource_of(td_world *world, td_entity entity, const char *name) {
    if (is_health(name)) {
        td_health health = TD_GET(world, entity, td_health);
        return TD_HAS(world, entity, td_health) ? (td_level){health.current, health.maximum}
                                                : (td_level){0, 0};
    }
    td_resources all = TD_GET(world, entity, td_resources);
    const td_pool *pool = find_pool(&all, name);
    return pool ? (td_level){fmaxf(pool->maximum - pool->spent, 0), pool->maximum} : (td_level){0, 0};
}

bool td_can_spend(td_world *world, td_entity entity, const char *name, float amount) {
    if (!(amount > 0)) {
        return amount == 0;
    }
    float current = td_resource_of(world, entity, name).current;
    return is_health(name) ? current > amount : current >= amount;
}

bool td_spend(td_world *world, td_entity entity, const char *name, float amount) {
    if (!td_predicts(world, entity) || !td_can_spend(world, entity, name, amount)) {
        return false;
    }
    if (amount == 0) {
        return true;
    }
    if (is_health(name)) {
        return td_world_role(world) == TD_ROLE_CLIENT ||
               TD_SET(world, entity, td_health, .current = TD_GET(world, entity, td_health).current - amount);
    }
    td_resources all = TD_GET(world, entity, td_resources);
    td_pool *pool = find_pool(&all, name);
    if (!pool) {
        return false;
    }
    fill(pool, -amount);
    if (pool->delay > 0) {
        td_start_cooldown(world, entity, name, pool->delay);
    }
    return TD_PUT(world, entity, td_resources, all);
}

float td_restore(td_referee *referee, td_entity entity, const char *name, float amount) {
    if (is_health(name)) {
        return td_heal(referee, entity, amount);
    }
    td_world *world = td_referee_world(referee);
    td_resources all = TD_GET(world, entity, td_resources);
    td_pool *pool = find_pool(&all, name);
    float given = pool && amount > 0 ? fill(pool, amount) : 0;
    if (given > 0) {
        TD_PUT(world, entity, td_resources, all);
    }
    return given;
}

static void regenerate_health(const td_step *step, td_entity entity, const td_pool *pool) {
    td_world *world = step->world;
    if (pool->delay > 0 &&
        td_resource_of(world, entity, TD_HEALTH).current < TD_GET(world, entity, tdi_last_health).current) {
        td_start_cooldown(world, entity, TD_HEALTH, pool->delay);
    }
    if (td_cooldown_left(world, entity, TD_HEALTH) == 0) {
        td_heal(step->referee, entity, pool->regeneration * step->dt);
        td_damage(step->referee, entity, -pool->regeneration * step->dt, TD_NONE);
    }
    TD_SET(world, entity, tdi_last_health, .current = td_resource_of(world, entity, TD_HEALTH).current);
}

static void regenerateResources(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_resources, all), TD_WITHOUT(td_fallen),
                 TD_WITHOUT(td_character_spawn)) {
        bool has_changed = false;
        uint32_t count = td_predicts(world, it.entity) ? all->pools.count : 0;
        for (td_pool *pool = all->pools.items; pool < all->pools.items + count; pool++) {
            if (!is_health(pool->name)) {
                has_changed |= td_cooldown_left(world, it.entity, pool->name) == 0 &&
                               fill(pool, pool->regeneration * step->dt) != 0;
            } else if (step->referee) {
                regenerate_health(step, it.entity, pool);
            }
        }
        if (has_changed) {
            TD_PUT(world, it.entity, td_resources, *all);
        }
    }
}

static void stockResources(const td_step *step) {
    TD_OUTFIT_CHARACTERS(step, td_resources);
    TD_EACH_EVENT(step, it, td_respawned, respawned) {
        td_resources all = TD_GET(step->world, respawned->entity, td_resources);
        for (uint32_t i = 0; i < all.pools.count; i++) {
            all.pools.items[i].spent = 0;
        }
        if (all.pools.count > 0) {
            TD_PUT(step->world, respawned->entity, td_resources, all);
        }
    }
}

TD_PLUGIN(td_resources_plugin, b, .name = "resources",
          .description = "Health, mana and the like: spent whole or not at all, and regained over time.",
          .is_engine = true) {
    TD_NEEDS(b, td_behaviours_plugin);
    TD_NEEDS(b, td_cooldowns_plugin);
    TD_BEHAVIOUR(b, td_resources, .trust = TD_BOTH,
                 .description = "Named pools, each with a maximum and a regeneration. One named health "
                                "regenerates the entity's health. On a characterSpawn, each character starts "
                                "with them.");
    TD_LIST_TRAIT(b, tdi_last_health);
    TD_SYSTEM(b, TD_INPUT, stockResources);
    TD_SYSTEM(b, TD_MOTION, regenerateResources, .side = TD_BOTH);
}
