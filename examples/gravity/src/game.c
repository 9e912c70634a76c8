// Gravity: two players, one on the floor and one on the ceiling. The levels are the Tiled maps in scenes/.
#include "gravity.h"

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin, TD_PROPS(td_physics_options, .gravity = 38));
    TD_USE_PLUGIN(b, td_characters_plugin,
                  TD_PROPS(td_characters_options, .sideOn = true, .speed = 6, .acceleration = 70,
                           .jumpHeight = 3.3F, .jumpLate = 0.1F, .stepHeight = 0.3F));
    TD_USE_PLUGIN(b, td_coop_plugin);
    TD_USE_PLUGIN(b, heroes_plugin);
    TD_USE_PLUGIN(b, puzzles_plugin);
    TD_USE_PLUGIN(b, levels_plugin);
    TD_USE_PLUGIN(b, hud_plugin);
}
