#include "lamp.h"

static void tendLamps(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Lamp, lamp), TD_WITH(td_transform, at)) {
        if (td_nearest_controlled(step->world, at->position, NULL).distance <= lamp->radius) {
            lamp->isLit = true;
            lamp->offTick = -1;
        } else if (lamp->isLit) {
            if (lamp->offTick < 0) {
                lamp->offTick = step->number + td_steps(lamp->holdSeconds);
            }
            if (step->number >= lamp->offTick) {
                lamp->isLit = false;
                lamp->offTick = -1;
            }
        }
    }
}

static void draw_lamp(td_view *v) {
    bool lit = TD_READ(v, Lamp).isLit;
    td_color iron = 0x2f3b4c;
    td_vec3 bulb = {0, 3.05f, 0};
    TD_DRAW(v, td_shape, .form = TD_FORM_CYLINDER, .size = {0.12f, 2.8f, 0.12f}, .position = {0, 1.4f, 0},
            .color = iron);
    TD_DRAW(v, td_shape, .form = TD_FORM_CONE, .size = {0.8f, 0.3f, 0.8f}, .position = {0, 3.4f, 0},
            .color = iron);
    TD_DRAW(v, td_shape, .form = TD_FORM_SPHERE, .size = {0.55f, 0.55f, 0.55f}, .position = bulb,
            .color = lit ? 0xffd98a : 0x9aa3ad, .glow = lit ? 3 : 0);
    TD_DRAW(v, td_light, .position = bulb, .color = 0xffc873, .intensity = lit ? 40 : 0, .range = 12);
}

TD_PLUGIN(lamps_plugin, b, .name = "lamps", .description = "Lights each lamp while a player is near it.") {
    TD_BEHAVIOUR(b, Lamp, .description = "Lit while a player is within its radius, and for its hold after.",
                 .trust = TD_SERVER, .view = draw_lamp);
    TD_SYSTEM(b, TD_RULES, tendLamps);
}
