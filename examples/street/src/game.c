// The street: a lamp that lights for whoever comes near, some balls to kick, and a playground.
#include "kicks.h"
#include "lamp.h"
#include "playground.h"
#include "runs.h"
#include "village.h"

#include <tandem/plugins/abilities.h>
#include <tandem/plugins/behaviours.h>
#include <tandem/plugins/coop.h>
#include <tandem/plugins/day_clock.h>
#include <tandem/plugins/inventory.h>
#include <tandem/plugins/npcs.h>

// Players take the spawns in turn, and so the coats.
static void spawn(td_scene *s, const char *key, td_vec3 position, const char *model) {
    TD_ENTITY(s, .key = key, .position = position) {
        TD_USE(s, td_character_spawn, .model = model);
    }
}

static void ball(td_scene *s, const char *key, float x, float z, float width, td_color color) {
    TD_ENTITY(s, .key = key, .position = {x, width / 2, z},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC,
                                      .size = {width, width, width}, .restitution = 0.6F)) {
        TD_USE(s, td_material, .color = color, .roughness = 0.35F);
        TD_USE(s, td_lendable);
        TD_USE(s, Ball);
    }
}

static void street(td_scene *s) {
    spawn(s, "start", td_v3(0, 0, 0), "redWalker");
    spawn(s, "start-right", td_v3(1.3F, 0, 0), "blueWalker");
    spawn(s, "start-left", td_v3(-1.3F, 0, 0), "greenWalker");

    TD_ENTITY(s, .key = "lamp", .position = {0, 0, -4},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_CYLINDER, .size = {0.2F, 7, 0.2F})) {
        TD_USE(s, Lamp);
    }

    ball(s, "red-ball", 2.3F, -6.5F, 1, 0xf2604f);
    ball(s, "gold-ball", -2.4F, -7.5F, 0.8F, 0xffc04d);
    ball(s, "teal-ball", 0.9F, -11, 1.3F, 0x45b5b0);

    playground(s);
    village(s);
    ambience(s);

    // There are eight coins about, so winning takes the chest too.
    TD_ENTITY(s, .key = "round") {
        TD_USE(s, td_round, .target = 12, .readySeconds = 0, .label = "Team coins");
    }
    td_replicas(s);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, td_coop_plugin);
    TD_USE_PLUGIN(b, td_machines_plugin);
    TD_USE_PLUGIN(b, td_rounds_plugin);
    TD_USE_PLUGIN(b, td_npcs_plugin);
    TD_USE_PLUGIN(b, td_day_clock_plugin);
    TD_USE_PLUGIN(b, td_rewind_plugin);
    TD_USE_PLUGIN(b, td_stats_plugin);
    TD_USE_PLUGIN(b, td_cooldowns_plugin);
    TD_USE_PLUGIN(b, td_resources_plugin);
    TD_USE_PLUGIN(b, td_inventory_plugin);
    TD_USE_PLUGIN(b, td_weapons_plugin);
    TD_USE_PLUGIN(b, td_abilities_plugin);
    TD_USE_PLUGIN(b, lamps_plugin);
    TD_USE_PLUGIN(b, kicks_plugin);
    TD_USE_PLUGIN(b, runs_plugin);
    TD_USE_PLUGIN(b, chests_plugin);
    TD_USE_PLUGIN(b, slimes_plugin);
    TD_USE_PLUGIN(b, hud_plugin);
    TD_USE_PLUGIN(b, flourishes_plugin);
    TD_PREFAB(b, coin);
    TD_SCENE(b, street);
}
