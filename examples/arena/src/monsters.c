// Three kinds of chaser. Each has a td_weapon: a claw is one whose range is short.
#include "arena.h"

static const float TOUGHER_EACH_WAVE = 0.12f; // Of the first wave's health.
static const float DRAW_BACK = 0.45f;         // Seconds in reach before a first blow, in which to get away.

#define MONSTER(s, model_, radius_, height_) \
    TD_ENTITY(s, .model = (model_), .body = TD_BODY(.radius = (radius_), .height = (height_), .solid = true))

static void hostile(td_scene *s, float health, uint32_t bounty, float speed, float reach) {
    TD_USE(s, Monster, .bounty = bounty);
    TD_USE(s, td_team, .number = MONSTERS);
    TD_USE(s, td_health, .maximum = health);
    TD_USE(s, td_chase, .speed = speed, .reach = reach, .range = 60);
}

static void imp(td_scene *s) {
    MONSTER(s, "imp", 0.45f, 1.15f) {
        hostile(s, 30, 1, 3.8f, 1.1f);
        TD_USE(s, td_weapon, .name = "claw", .damage = 8, .rate = 1.2f, .range = 1.6f);
        TD_USE(s, td_drops, .drops = TD_ITEMS(td_drop, {"shard", .oneIn = 3}, {"potion", .oneIn = 16}));
    }
}

static void spitter(td_scene *s) {
    MONSTER(s, "spitter", 0.45f, 1.45f) {
        hostile(s, 45, 3, 2.6f, 10);
        TD_USE(s, td_weapon, .name = "spit", .damage = 12, .rate = 0.45f, .range = 16, .speed = 10);
        TD_USE(s, td_drops, .lockSeconds = 5,
               .drops = TD_ITEMS(td_drop, {"shard", .most = 2, .oneIn = 1.5f}, {"tonic", .oneIn = 7},
                                 {"charm", .oneIn = 33}));
    }
}

static void brute(td_scene *s) {
    MONSTER(s, "brute", 0.75f, 2.2f) {
        hostile(s, 220, 8, 2.1f, 1.6f);
        TD_USE(s, td_weapon, .name = "claw", .damage = 28, .rate = 0.6f, .range = 2.3f, .push = 14);
        TD_USE(s, td_drops, .lockSeconds = 5,
               .drops = TD_ITEMS(td_drop, {"shard", .count = 2, .most = 4}, {"key", .oneIn = 2.5f},
                                 {"potion", .oneIn = 2}));
    }
}

void summon_monster(td_world *world, uint32_t wave, td_transform gate) {
    uint32_t roll = td_random_below(world, 100);
    const char *kind = wave >= 3 && roll < 12 ? "brute" : wave >= 2 && roll >= 78 ? "spitter" : "imp";
    td_transform threshold = {{td_random_between(world, -1, 1), 0, -1}, td_quat_identity()};
    td_entity monster = TD_SPAWN_PREFAB(world, kind, td_transform_compose(gate, threshold));
    float health = TD_GET(world, monster, td_health).maximum * (1 + TOUGHER_EACH_WAVE * (float)(wave - 1));
    TD_SET(world, monster, td_health, .maximum = health, .current = health);
}

// On a monster that has a ranger in reach: the step from which it strikes.
TD_TRAIT(Poised, NULL, TD_I64(until, 0));

static void attackRangers(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_HAVING(Monster), TD_WITH(td_weapon, weapon), TD_WITH(td_transform, at),
                 TD_OPTIONAL(Poised, poised)) {
        td_found prey = td_nearest_character(world, at->position);
        if (prey.distance > weapon->range) {
            TD_REMOVE(world, it.entity, Poised);
        } else if (!poised) {
            TD_SET(world, it.entity, Poised, .until = step->number + td_steps(DRAW_BACK));
        } else if (poised->until <= step->number && td_cooldown_left(world, it.entity, weapon->name) == 0) {
            TD_SET(world, it.entity, td_aim, .at = td_muzzle_of(world, prey.entity));
            td_fire_weapon(step, it.entity);
        }
    }
}

static void draw_wounds(td_view *v) {
    td_health health = TD_READ(v, td_health);
    if (health.current < health.maximum) {
        TD_DRAW(v, td_bar, .fill = health.current / health.maximum, .color = 0xf2705c,
                .position = {0, TD_READ(v, td_body).height + 0.25f, 0});
    }
}

TD_PLUGIN(monsters_plugin, b, .name = "monsters", .description = "Imps, spitters and brutes.") {
    TD_BEHAVIOUR(b, Monster,
                 .description = "Fires its weapon at the nearest ranger in range, and has a bounty.",
                 .trust = TD_SERVER, .view = draw_wounds);
    TD_LIST_TRAIT(b, Poised);
    TD_PREFAB(b, imp);
    TD_PREFAB(b, spitter);
    TD_PREFAB(b, brute);
    TD_SYSTEM(b, TD_RULES, attackRangers);
}
