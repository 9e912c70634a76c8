// The arena: up to 16 rangers hold off waves of monsters, and spend their bounties between waves.
#include "arena.h"

static void arena(td_scene *s) {
    uint32_t wave = TD_STATE(s, Siege).wave;
    TD_ENTITY(s, .key = "round") {
        TD_USE(s, td_round, .seconds = 120, .readySeconds = wave == 1 ? 10 : 18, .restartSeconds = 4,
               .reloadsScene = false, .drawn = false);
        TD_USE(s, td_day_clock, .hour = 15 + 0.25f * (float)((wave - 1) % 12), .daySeconds = 0);
    }
    TD_ENTITY(s, .key = "items") {
        items(s);
    }
    ranger_spawns(s);
    grounds(s);
    shop(s);
    hud(s);
    td_replicas(s);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_rewind_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin, TD_PROPS(td_characters_options, .speed = 5.5f));
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, td_stats_plugin);
    TD_USE_PLUGIN(b, td_cooldowns_plugin);
    TD_USE_PLUGIN(b, td_resources_plugin);
    TD_USE_PLUGIN(b, td_inventory_plugin, TD_PROPS(td_inventory_options, .lootSeconds = 40));
    TD_USE_PLUGIN(b, td_weapons_plugin);
    TD_USE_PLUGIN(b, td_abilities_plugin);
    TD_USE_PLUGIN(b, td_machines_plugin);
    TD_USE_PLUGIN(b, td_rounds_plugin);
    TD_USE_PLUGIN(b, td_npcs_plugin);
    TD_USE_PLUGIN(b, td_day_clock_plugin);
    TD_USE_PLUGIN(b, monsters_plugin);
    TD_USE_PLUGIN(b, rangers_plugin);
    TD_USE_PLUGIN(b, waves_plugin);
    TD_USE_PLUGIN(b, shop_plugin);
    TD_USE_PLUGIN(b, hud_plugin);
    TD_USE_PLUGIN(b, flourishes_plugin);
    TD_SCENE(b, arena);
}
