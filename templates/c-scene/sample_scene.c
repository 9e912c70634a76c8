#include "sample_scene.h"

#include <tandem/plugins/characters.h>

void sample_scene(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .position = {0, -0.5F, 0}, .collider = TD_COLLIDER(.size = {60, 1, 60})) {
        TD_USE(s, td_material, .color = 0x8fc86a);
    }
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn);
    }
    td_replicas(s); // Draws the players' characters, and whatever else systems spawn.
}
