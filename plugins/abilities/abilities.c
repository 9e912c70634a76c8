#include <string.h>
#include <tandem/plugins/abilities.h>
#include <tandem/prediction.h>
#include <tandem/query.h>

static bool find_ability(td_world *world, td_entity entity, const char *name, td_ability *found) {
    td_abilities all = TD_GET(world, entity, td_abilities);
    for (uint32_t i = 0; i < all.abilities.count; i++) {
        *found = all.abilities.items[i];
        if (strcmp(found->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static const char *timer_of(const td_ability *ability) {
    return *ability->timer ? ability->timer : ability->name;
}

// What was affordable as the cast began may have been spent since. The cast then comes to nothing.
static void take_effect(const td_step *step, td_entity entity, const td_ability *a) {
    td_world *world = step->world;
    if (!td_spend(world, entity, a->resource, a->cost)) {
        return;
    }
    if (a->cooldown > 0) {
        td_start_cooldown(world, entity, timer_of(a), a->cooldown);
    }
    TD_EMIT(step, TD_TO_ALL, td_ability_used, .entity = entity, .name = a->name);
    if (a->range > 0 || a->blast > 0) {
        td_attack attack = {a->name, a->damage, a->range, a->speed, a->gravity, a->blast, a->push};
        td_launch_attack(step, entity, attack, td_aim_of(world, entity));
    }
}

bool td_cast_ability(const td_step *step, td_entity entity, const char *name) {
    td_world *world = step->world;
    td_ability ability;
    if (!td_predicts(world, entity) || TD_HAS(world, entity, td_fallen) ||
        TD_HAS(world, entity, td_casting) || !find_ability(world, entity, name, &ability) ||
        td_cooldown_left(world, entity, timer_of(&ability)) > 0) {
        return false;
    }
    if (!td_can_spend(world, entity, ability.resource, ability.cost)) {
        if (step->referee && !td_has_resource(world, entity, ability.resource)) {
            td_world_fail(world, TD_BAD_SCENE,
                          "the ability '%.64s' costs the resource '%.64s', but its caster has no such pool",
                          name, ability.resource);
        }
        return false;
    }
    int64_t steps = td_steps(ability.castTime);
    if (steps > 0) {
        TD_PUT(world, entity, td_casting, (td_casting){name, step->number, step->number + steps});
    } else {
        take_effect(step, entity, &ability);
    }
    return true;
}

static void teachAbilities(const td_step *step) {
    TD_OUTFIT_CHARACTERS(step, td_abilities);
}

static void castAbilities(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_casting, casting)) {
        bool has_fallen = TD_HAS(world, it.entity, td_fallen);
        td_ability ability;
        if (td_predicts(world, it.entity) && (has_fallen || casting->until <= step->number) &&
            TD_REMOVE(world, it.entity, td_casting) && !has_fallen &&
            find_ability(world, it.entity, casting->name, &ability)) {
            take_effect(step, it.entity, &ability);
        }
    }
    TD_READ_EACH(world, it, TD_WITH(td_abilities, all), TD_HAVING(td_control)) {
        uint32_t count = td_predicts(world, it.entity) ? all->abilities.count : 0;
        for (const td_ability *a = all->abilities.items; a < all->abilities.items + count; a++) {
            if (*a->action && td_action_of(world, it.entity, a->action) > 0) {
                td_cast_ability(step, it.entity, a->name);
            }
        }
    }
}

TD_PLUGIN(
    td_abilities_plugin, b, .name = "abilities",
    .description = "Abilities with a cost, a cooldown, a cast time, and a projectile or an area. Predicted.",
    .is_engine = true) {
    TD_NEEDS(b, td_weapons_plugin);
    TD_BEHAVIOUR(b, td_abilities, .trust = TD_BOTH,
                 .description = "What the entity can cast, each by an action of its player. On a "
                                "characterSpawn, each character starts with them.");
    TD_LIST_TRAIT(b, td_casting);
    TD_LIST_TRAIT(b, td_ability_used);
    TD_SYSTEM(b, TD_INPUT, teachAbilities);
    TD_SYSTEM(b, TD_RULES, castAbilities, .side = TD_BOTH);
}
