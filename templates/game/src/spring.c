#include "spring.h"

#include <math.h>
#include <tandem/plugins/behaviours.h>

static const float RADIUS = 0.8F;

// A system. It runs in the room, 60 times a second, and what it writes reaches every player.
static void throwPlayers(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Spring, spring), TD_WITH(td_transform, at)) {
        if (step->number < spring->readyStep) {
            continue;
        }
        spring->readyStep = 0;
        td_found near = td_nearest_character(step->world, at->position);
        if (near.distance <= RADIUS) {
            float wanted = sqrtf(2 * fabsf(td_gravity_on(step->world, near.entity)) * spring->height);
            float rise = TD_GET(step->world, near.entity, td_velocity).linear.y;
            td_push_character(step->referee, near.entity, td_v3(0, wanted - rise, 0));
            spring->readyStep = step->number + td_steps(0.4F);
        }
    }
}

// A view. It runs on each page, and again only when the spring changes.
static void draw_spring(td_view *v) {
    bool is_stretched = TD_READ(v, Spring).readyStep != 0;
    float top = is_stretched ? 0.6F : 0.2F;
    TD_DRAW(v, td_shape, .form = TD_FORM_CYLINDER, .size = {2, 0.16F, 2}, .color = 0x3d4a5c);
    TD_DRAW(v, td_shape, .form = TD_FORM_CYLINDER, .size = {0.7F, top, 0.7F}, .position = {0, top / 2, 0});
    TD_DRAW(v, td_shape, .form = TD_FORM_CYLINDER, .size = {2 * RADIUS, 0.1F, 2 * RADIUS},
            .position = {0, top, 0}, .color = 0xffb830, .glow = is_stretched ? 1 : 0);
    if (is_stretched) {
        TD_PLAY(v, td_particles, .velocity = {0, 4, 0}, .gravity = 8, .color = 0xffe08a);
    }
}

TD_PLUGIN(springs_plugin, b, .name = "springs", .description = "Throws players off springs.") {
    TD_NEEDS(b, td_behaviours_plugin);
    TD_BEHAVIOUR(b, Spring, .description = "Throws whoever steps on it.", .trust = TD_SERVER,
                 .view = draw_spring);
    TD_SYSTEM(b, TD_RULES, throwPlayers);
}
