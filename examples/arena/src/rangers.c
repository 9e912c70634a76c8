// The players' characters: what they start with, and how their careers make them stronger.
#include "arena.h"

#include <math.h>

enum { SPAWNS = 8, TOP_LEVEL = 20 };
static const float KILLS_FOR_LEVEL_2 = 10; // Level n takes (n - 1) squared times as many.

static void outfit(td_scene *s) {
    TD_USE(s, td_team, .number = RANGERS);
    TD_USE(s, td_weapon, .name = "rifle", .action = "fire", .range = 60);
    TD_USE(s, td_abilities,
           .abilities = TD_ITEMS(td_ability, {.name = "comet",
                                              .action = "comet",
                                              .resource = "energy",
                                              .cost = 60,
                                              .cooldown = 3,
                                              .castTime = 0.35f,
                                              .damage = 70,
                                              .range = 60,
                                              .speed = 26,
                                              .gravity = 5,
                                              .blast = 4,
                                              .push = 7}));
    TD_USE(s, td_resources,
           .pools = TD_ITEMS(td_pool, {.name = "energy", .maximum = 100, .delay = 0.5f},
                             {.name = TD_HEALTH, .regeneration = 6, .delay = 6}));
    TD_USE(s, td_stats,
           .stats = TD_ITEMS(td_stat, {.name = "damage", .base = 10, .drives = "weapon.damage"},
                             {.name = "rate", .base = 7.5f, .drives = "weapon.rate"},
                             {.name = "spread", .base = 0.008f, .drives = "weapon.spread"},
                             {.name = "pellets", .base = 1, .drives = "weapon.pellets"},
                             {.name = "health", .base = 100, .drives = "health.maximum"},
                             {.name = "speed", .base = 1, .maximum = 1.6f, .drives = "pace.factor"},
                             {.name = "focus", .base = 9, .drives = "resources.energy.regeneration"}));
    TD_USE(s, td_bag, .size = 12, .worn = TD_ITEMS(td_string, "barrel", "head", "feet", "charm"),
           .start = TD_ITEMS(td_stack, {"potion", 2}, {"tonic", 1}));
}

void ranger_spawns(td_scene *s) {
    static const char *const COATS[] = {"redRanger", "blueRanger", "greenRanger", "goldRanger"};
    for (int i = 0; i < SPAWNS; i++) {
        int place = i % 2 ? (i + 1) / 2 : -i / 2; // From the middle outward.
        TD_ENTITY(s, .key = td_key(s, "start%d", i),
                  .position = {1.7f * (float)place - 1, 0, i % 2 ? 11 : 12}) {
            TD_USE(s, td_character_spawn, .model = COATS[i % 4], .movedBy = TD_MOVED_BY_ROOM);
            outfit(s);
        }
    }
}

static void grant_level(td_referee *referee, td_entity ranger, uint32_t level) {
    float gained = (float)level - 1;
    td_remove_modifiers(referee, ranger, "level");
    td_add_modifier(referee, ranger, (td_modifier){"damage", "level", .percent = 0.05f * gained}, 0);
    td_add_modifier(referee, ranger, (td_modifier){"health", "level", .flat = 5 * gained}, 0);
}

static void enlistRangers(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_ADDED(td_character), TD_WITH(td_control, control)) {
        TD_ADD(world, control->seat, Career);
        TD_SET(world, it.entity, td_body, .radius = 0.35f, .height = 1.5f); // The rifle is no part of it.
        TD_SET(world, it.entity, td_respawn, .seconds = 6);
        grant_level(step->referee, it.entity, TD_GET(world, control->seat, Career).level);
    }
}

// A ranger faces where its player looks, whichever way it runs.
static void faceTheAim(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_HAVING(td_character), TD_WITH(td_transform, at)) {
        if (td_simulates(step->world, it.entity)) {
            at->rotation = td_quat_from_yaw(TD_INPUT_OF(step->world, it.entity, td_input).yaw);
        }
    }
}

static void drinkPotions(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(td_player, player), TD_WITH(Controls, controls)) {
        if (controls->drink) {
            td_use_item(step, player->body, "potion");
        }
    }
}

static void payBounties(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_died, death) {
        td_entity seat = TD_GET(world, death->by, td_control).seat;
        if (!TD_HAS(world, death->entity, Monster) || !TD_HAS(world, seat, Career)) {
            continue;
        }
        Career career = TD_GET(world, seat, Career);
        career.coins += TD_GET(world, death->entity, Monster).bounty;
        career.kills++;
        uint32_t level = 1 + (uint32_t)sqrtf((float)career.kills / KILLS_FOR_LEVEL_2);
        if (level > career.level && level <= TOP_LEVEL) {
            career.level = level;
            grant_level(step->referee, death->by, level);
        }
        TD_PUT(world, seat, Career, career);
    }
}

TD_PLUGIN(rangers_plugin, b, .name = "rangers",
          .description = "Aims players' characters, and pays them coins and levels for their kills.") {
    TD_LIST_TRAIT(b, Controls);
    TD_LIST_TRAIT(b, td_pointer);
    TD_LIST_TRAIT(b, Career);
    TD_SYSTEM(b, TD_INPUT, enlistRangers);
    TD_SYSTEM(b, TD_MOTION, faceTheAim, .side = TD_BOTH);
    TD_SYSTEM(b, TD_RULES, drinkPotions);
    TD_SYSTEM(b, TD_RULES, payBounties);
}
