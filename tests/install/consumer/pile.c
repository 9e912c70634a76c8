#include "pile.h"

static void countSteps(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Tally, tally)) {
        tally->steps++;
    }
}

static void pile(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5f, 0}) {
        TD_USE(s, td_collider, .shape = TD_COLLIDER_BOX, .size = {20, 1, 20});
    }
    for (int i = 0; i < BALLS; i++) {
        TD_ENTITY(s, .position = {0.1f * (float)i, 3 + 2 * (float)i, 0}) {
            TD_USE(s, td_collider, .shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC);
            TD_USE(s, Ball);
        }
    }
}

TD_PLUGIN(pile_plugin, b, .name = "pile", .description = "Counts steps.") {
    TD_LIST_TRAIT(b, Tally);
    TD_BEHAVIOUR(b, Ball, .description = "Falls.", .trust = TD_SERVER);
    TD_SYSTEM(b, TD_RULES, countSteps);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, pile_plugin);
    TD_SCENE(b, pile);
}
