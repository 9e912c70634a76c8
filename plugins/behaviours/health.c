// Health is settled at the end of the step, so that what a game's rules wrote is in bounds before anyone sees
// it.
#include "parts.h"

#include <math.h>

// Where an entity with td_respawn began.
TD_TRAIT(tdi_home, NULL, TD_VEC3(position, 0, 0, 0), TD_QUAT(rotation));

// On a fallen entity whose collider was enabled until it fell.
TD_TAG(tdi_was_solid, NULL);

// On an entity that is hidden because it or an ancestor has fallen.
TD_TAG(tdi_hidden_by_fall, NULL, TD_LOCAL);

static td_health bounded(td_health health) {
    float maximum = fmaxf(health.maximum, 0);
    return (td_health){maximum, fmaxf(fminf(health.current, maximum), 0)};
}

static void fall(const td_step *step, td_entity entity, td_entity by) {
    TD_PUT(step->world, entity, td_fallen, (td_fallen){step->number});
    if (TD_HAS(step->world, entity, td_collider) && TD_GET(step->world, entity, td_collider).enabled) {
        TD_SET(step->world, entity, td_collider, .enabled = false);
        TD_ADD(step->world, entity, tdi_was_solid);
    }
    TD_EMIT(step, TD_TO_ALL, td_died, .entity = entity, .by = by,
            .position = tdi_position_of(step->world, entity));
}

// Returns by how much the entity's health changed.
static float change_health(td_world *world, td_entity entity, float amount) {
    if (!TD_HAS(world, entity, td_health) || TD_HAS(world, entity, td_fallen)) {
        return 0;
    }
    td_health before = bounded(TD_GET(world, entity, td_health));
    td_health after = bounded((td_health){before.maximum, before.current + amount});
    TD_PUT(world, entity, td_health, after);
    return fabsf(after.current - before.current);
}

float td_damage(td_referee *referee, td_entity entity, float amount, td_entity by) {
    td_world *world = td_referee_world(referee);
    float taken = amount > 0 ? change_health(world, entity, -amount) : 0;
    if (taken > 0 && TD_GET(world, entity, td_health).current == 0) {
        fall(&(td_step){world, td_world_step_number(world), 1.0F / TD_STEPS_PER_SECOND, referee}, entity, by);
    }
    return taken;
}

float td_heal(td_referee *referee, td_entity entity, float amount) {
    return amount > 0 ? change_health(td_referee_world(referee), entity, amount) : 0;
}

// ---- Coming back

static void noteHomes(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_HAVING(td_respawn), TD_WITH(td_transform, at), TD_WITHOUT(tdi_home)) {
        TD_PUT(step->world, it.entity, tdi_home, (tdi_home){at->position, at->rotation});
    }
}

static void go_home(const td_step *step, td_entity entity) {
    td_world *world = step->world;
    if (TD_HAS(world, entity, td_character)) {
        td_return_to_spawn(step->referee, entity);
    } else if (TD_HAS(world, entity, tdi_home) && !TD_HAS(world, entity, tdi_track_start)) {
        tdi_home home = TD_GET(world, entity, tdi_home);
        TD_PUT(world, entity, td_transform, (td_transform){home.position, home.rotation});
        if (TD_HAS(world, entity, td_velocity)) {
            TD_PUT(world, entity, td_velocity, TD_DEFAULTS(td_velocity));
        }
    }
}

static void rise(const td_step *step, td_entity entity) {
    TD_REMOVE(step->world, entity, td_fallen);
    if (TD_REMOVE(step->world, entity, tdi_was_solid) && TD_HAS(step->world, entity, td_collider)) {
        TD_SET(step->world, entity, td_collider, .enabled = true);
    }
    TD_EMIT(step, TD_TO_ALL, td_respawned, .entity = entity);
}

static void tend_fallen(const td_step *step, td_entity entity, td_fallen fallen) {
    td_world *world = step->world;
    td_health health = TD_GET(world, entity, td_health);
    if (health.current > 0) {
        rise(step, entity);
    } else if (!TD_HAS(world, entity, td_respawn) && !TD_HAS(world, entity, td_character)) {
        td_destroy(world, entity);
    } else if (health.maximum > 0 &&
               fallen.since <= step->number - td_steps(TD_GET(world, entity, td_respawn).seconds)) {
        TD_SET(world, entity, td_health, .current = health.maximum);
        go_home(step, entity);
        rise(step, entity);
    }
}

static void settleHealth(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_health, health)) {
        if (health->current > 0 && health->current <= health->maximum) {
            continue;
        }
        td_health settled = bounded(*health);
        TD_PUT(world, it.entity, td_health, settled);
        if (settled.current == 0 && !TD_HAS(world, it.entity, td_fallen)) {
            fall(step, it.entity, TD_NONE);
        }
    }
    TD_READ_EACH(world, it, TD_WITH(td_fallen, fallen)) {
        tend_fallen(step, it.entity, *fallen);
    }
}

// ---- Meanwhile

static void stillTheFallen(const td_step *step) {
    td_world *world = step->world;
    TD_UPDATE_EACH(world, it, TD_HAVING(td_fallen), TD_HAVING(td_body), TD_WITH(td_velocity, velocity)) {
        bool is_falling = velocity->linear.y * td_gravity_on(world, it.entity) > 0;
        if (td_simulates(world, it.entity)) {
            velocity->linear = td_v3(0, is_falling ? velocity->linear.y : 0, 0);
        }
    }
}

static bool has_fallen_ancestor(td_world *world, td_entity entity) {
    for (int depth = 0; depth <= TD_MAX_SCENE_DEPTH && !td_is_none(entity); depth++) {
        if (TD_HAS(world, entity, td_fallen)) {
            return true;
        }
        entity = TD_GET(world, entity, td_parent).entity;
    }
    return false;
}

static void hide(td_world *world, td_entity entity) {
    TD_ADD(world, entity, td_undrawn);
    TD_ADD(world, entity, tdi_hidden_by_fall);
}

static void hideTheFallen(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_HAVING(tdi_hidden_by_fall)) {
        if (!has_fallen_ancestor(world, it.entity)) {
            TD_REMOVE(world, it.entity, td_undrawn);
            TD_REMOVE(world, it.entity, tdi_hidden_by_fall);
        }
    }
    bool has_hidden = false;
    TD_READ_EACH(world, it, TD_HAVING(td_fallen), TD_WITHOUT(td_undrawn)) {
        hide(world, it.entity);
        has_hidden = true;
    }
    if (!has_hidden) {
        return;
    }
    TD_READ_EACH(world, it, TD_HAVING(td_parent), TD_WITHOUT(td_undrawn)) {
        if (has_fallen_ancestor(world, it.entity)) {
            hide(world, it.entity);
        }
    }
}

void tdi_list_health(td_builder *b) {
    TD_BEHAVIOUR(b, td_health, .description = "Can be hurt, and falls when none is left.",
                 .trust = TD_SERVER);
    TD_BEHAVIOUR(b, td_respawn, .description = "Comes back some time after its health runs out.",
                 .trust = TD_SERVER);
    TD_LIST_TRAIT(b, td_fallen);
    TD_LIST_TRAIT(b, td_died);
    TD_LIST_TRAIT(b, td_respawned);
    TD_LIST_TRAIT(b, tdi_home);
    TD_LIST_TRAIT(b, tdi_was_solid);
    TD_LIST_TRAIT(b, tdi_hidden_by_fall);
    TD_SYSTEM(b, TD_INPUT, noteHomes);
    TD_SYSTEM(b, TD_MOTION, stillTheFallen, .side = TD_BOTH);
    TD_SYSTEM(b, TD_PHYSICS, settleHealth);
    TD_SYSTEM(b, TD_PHYSICS, hideTheFallen, .side = TD_CLIENT);
}
