#include "rounds.h"
#include "scenery.h"
#include "spring.h"

#include <tandem/plugins/behaviours.h>

// Everything that the game is made of. Each file in scenes/ is a scene too.
TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, springs_plugin);
    TD_USE_PLUGIN(b, rounds_plugin);
    TD_PREFAB(b, gem);
    TD_PREFAB(b, tree);
    TD_PREFAB(b, rock);
}
