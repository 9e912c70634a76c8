#include "parts.h"

static void spawnCharacters(const td_step *step) {
    tdi_spawn_characters(step);
}

static void runCharacters(const td_step *step) {
    tdi_limit_characters(step);
    tdi_run_characters(step);
}

TD_PLUGIN(td_characters_plugin, b, .name = "characters",
          .description = "Gives each player a character that runs and jumps.",
          .options = TD_TRAIT_OF(td_characters_options), .is_engine = true) {
    TD_NEEDS(b, td_physics_plugin);
    TD_BEHAVIOUR(b, td_character_spawn, .description = "Players' characters appear here.",
                 .trust = TD_SERVER);
    TD_VIEW(b, td_character, tdi_draw_character);
    TD_LIST_TRAIT(b, td_wallet);
    TD_LIST_TRAIT(b, td_health);
    TD_LIST_TRAIT(b, td_pace);
    TD_LIST_TRAIT(b, tdi_arrival);
    TD_LIST_TRAIT(b, tdi_jump_timing);
    TD_SYSTEM(b, TD_INPUT, spawnCharacters);
    TD_SYSTEM(b, TD_MOTION, runCharacters, .side = TD_BOTH);
}
