#include "swarm.h"

#include <string.h>

enum { COUNT = 1000, MOVER_EVERY = 5 };

#define SPEED 5.0f
#define EDGE 98.0f // The peer's 16 bits reach this far in steps of 3 mm.

TD_TRAIT(Circler, "circler", TD_SERVER_ONLY, TD_F32(x, 0), TD_F32(z, 0), TD_F32(radius, 0), TD_F32(phase, 0));
TD_TRAIT(Wanderer, "wanderer", TD_SERVER_ONLY, TD_F64(x, 0), TD_F64(z, 0), TD_F32(heading, 0),
         TD_U32(number, 0), TD_U32(turnsAt, 1));

// From 0 to 1.
static float chance(uint32_t number, uint32_t draw) {
    uint32_t bits = (number * 0x9e3779b1u) ^ (draw * 0x85ebca6bu);
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 12) * 0x297a2d39u;
    return (float)(bits >> 8) / (1 << 24);
}

static float spread(uint32_t number, uint32_t draw, float reach) {
    return (2 * chance(number, draw) - 1) * reach;
}

static float within_edge(double metres) {
    return (float)(metres < -EDGE ? -EDGE : metres > EDGE ? EDGE : metres);
}

static void moveSwarm(const td_step *step) {
    td_world *world = step->world;
    uint32_t tick = TD_GET(world, TD_ROOT, Swarm).tick + 1;
    TD_PUT(world, TD_ROOT, Swarm, (Swarm){tick});
    TD_UPDATE_EACH(world, it, TD_WITH(Circler, circler), TD_WITH(td_transform, transform)) {
        float angle = circler->phase + SPEED * (float)tick / TD_STEPS_PER_SECOND / circler->radius;
        transform->position = td_v3(circler->x + circler->radius * td_cos(angle), 0,
                                    circler->z + circler->radius * td_sin(angle));
        transform->rotation = td_quat_from_yaw(angle);
    }
    TD_UPDATE_EACH(world, it, TD_WITH(Wanderer, wanderer), TD_WITH(td_transform, transform)) {
        if (tick == wanderer->turnsAt) {
            wanderer->heading = spread(wanderer->number, 2 * tick + 8, TD_PI);
            wanderer->turnsAt += 15 + (uint32_t)((double)chance(wanderer->number, 2 * tick + 9) * 46);
            transform->rotation = td_quat_from_yaw(wanderer->heading);
        }
        wanderer->x += (double)td_cos(wanderer->heading) * SPEED / TD_STEPS_PER_SECOND;
        wanderer->z += (double)td_sin(wanderer->heading) * SPEED / TD_STEPS_PER_SECOND;
        transform->position = td_v3(within_edge(wanderer->x), 0, within_edge(wanderer->z));
    }
}

static void spawn_member(td_world *world, uint32_t n, bool wanders) {
    td_entity member = td_spawn(world);
    TD_SET(world, member, Vigour, .hp = (uint16_t)n);
    TD_SET(world, member, td_transform, .position = {spread(n, 1, EDGE), 0, spread(n, 2, EDGE)},
           .rotation = td_quat_from_yaw(spread(n, 3, TD_PI)));
    float x = spread(n, 1, EDGE - 20), z = spread(n, 2, EDGE - 20);
    if (n % MOVER_EVERY == 0 && wanders) {
        TD_SET(world, member, Wanderer, .x = x, .z = z, .number = n);
    } else if (n % MOVER_EVERY == 0) {
        TD_SET(world, member, Circler, .x = x, .z = z, .radius = 5 + 15 * chance(n, 4),
               .phase = spread(n, 3, TD_PI));
    }
}

// Each player's view follows one of the movers.
static void tendSwarm(const td_step *step) {
    td_world *world = step->world;
    if (step->number == 1) {
        const char *scene = TD_GET(world, TD_ROOT, td_current_scene).name;
        for (uint32_t n = 0, count = strstr(scene, "Tenfold") ? 10 * COUNT : COUNT; n < count; n++) {
            spawn_member(world, n, *scene == 'w');
        }
    }
    TD_EACH_EVENT(step, event, td_joined, joined) {
        TD_READ_EACH(world, it, TD_WITH(Vigour, vigour)) {
            if (vigour->hp == (joined->player - 1) * MOVER_EVERY) {
                TD_SET(world, joined->seat, td_viewpoint, .focus = it.entity);
            }
        }
    }
}

// A scene only names the kind of motion and the size.
static void circling(td_scene *s) {
    (void)s;
}

static void wandering(td_scene *s) {
    (void)s;
}

static void circlingTenfold(td_scene *s) {
    (void)s;
}

static void wanderingTenfold(td_scene *s) {
    (void)s;
}

TD_PLUGIN(swarm_plugin, b, .name = "swarm", .description = "Moves a fifth of its entities.") {
    TD_LIST_TRAIT(b, Vigour);
    TD_LIST_TRAIT(b, Swarm);
    TD_LIST_TRAIT(b, Circler);
    TD_LIST_TRAIT(b, Wanderer);
    TD_SYSTEM(b, TD_INPUT, tendSwarm);
    TD_SYSTEM(b, TD_MOTION, moveSwarm);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, swarm_plugin);
    TD_SCENE(b, circling);
    TD_SCENE(b, wandering);
    TD_SCENE(b, circlingTenfold);
    TD_SCENE(b, wanderingTenfold);
}
