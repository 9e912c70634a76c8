#include "playground.h"

static const float TOUCHING = 1.1F; // Metres between its feet and a character's.

// Returns whether anything happened.
static bool meet(const td_step *step, td_entity slime, float nip) {
    td_vec3 here = TD_GET(step->world, slime, td_transform).position;
    td_found near = td_nearest_character(step->world, here);
    if (near.distance > TOUCHING) {
        return false;
    }
    td_vec3 away = td_v3_sub(TD_GET(step->world, near.entity, td_transform).position, here);
    float rise = TD_GET(step->world, near.entity, td_velocity).linear.y;
    if (away.y > 0.3F && rise < 0) {
        td_damage(step->referee, slime, 1, near.entity);
        td_push_character(step->referee, near.entity, td_v3(0, 7 - rise, 0));
        return true;
    }
    if (TD_GET(step->world, near.entity, td_sensors).ground) {
        td_damage(step->referee, near.entity, nip, slime);
        td_push_character(step->referee, near.entity,
                          td_v3_add(td_v3_scale(td_v3_normalize(away), 10), td_v3(0, 3, 0)));
        return true;
    }
    return false;
}

static void meetSlimes(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Slime, slime), TD_WITHOUT(td_fallen)) {
        if (step->number >= slime->readyTick && meet(step, it.entity, slime->nip)) {
            slime->readyTick = step->number + td_steps(0.6F);
        }
    }
}

static void draw_health(td_view *v) {
    td_health health = TD_READ(v, td_health);
    if (health.current < health.maximum) {
        TD_DRAW(v, td_bar, .fill = health.current / health.maximum, .position = {0, 1.1F, 0});
    }
}

TD_PLUGIN(slimes_plugin, b, .name = "slimes",
          .description = "Slimes nip characters, and are hurt when jumped on.") {
    TD_NEEDS(b, td_behaviours_plugin);
    TD_BEHAVIOUR(b, Slime, .description = "Nips whoever is close, and is hurt by whoever lands on it.",
                 .trust = TD_SERVER, .view = draw_health);
    TD_SYSTEM(b, TD_RULES, meetSlimes);
}
