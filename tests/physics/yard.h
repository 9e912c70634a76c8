// A world with the physics plugin and a floor whose top is at y = 0.
#pragma once

#include "physics/near.h"

#include <tandem/tandem.h>

typedef struct yard {
    td_game *game;
    td_world *world;
    td_entity floor;
} yard;

static inline td_entity put(td_world *world, td_vec3 position, td_props props) {
    td_entity entity = td_spawn(world);
    TD_SET(world, entity, td_transform, .position = position);
    assert_true(td_set(world, entity, props));
    return entity;
}

static inline td_entity put_ball(td_world *world, float x, float y, float z) {
    return put(world, td_v3(x, y, z), TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC));
}

static inline td_vec3 position_of(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position;
}

static inline td_vec3 velocity_of(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_velocity).linear;
}

static inline void advance(td_world *world, int steps) {
    for (int i = 0; i < steps; i++) {
        td_error error;
        if (!td_world_step(world, &error)) {
            fail_msg("%s", error.message);
        }
    }
}

static inline void list_physics(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
}

static inline yard *make_yard(void **state, void (*list)(td_builder *), td_role role, const char *scene) {
    yard *y = *state = test_calloc(1, sizeof(yard));
    td_error error;
    y->game = td_game_create(TD_GAME_DEF(list), &error);
    y->world =
        y->game ? td_world_create(TD_WORLD_DEF(.game = y->game, .role = role, .scene = scene), &error) : NULL;
    if (!y->world) {
        fail_msg("%s", error.message);
    }
    if (!scene) {
        y->floor = put(y->world, td_v3(0, -0.5F, 0), TD_COLLIDER(.size = {200, 1, 200}));
    }
    return y;
}

static inline int open_yard(void **state) {
    make_yard(state, list_physics, TD_ROLE_ALONE, NULL);
    return 0;
}

static inline int close_yard(void **state) {
    yard *y = *state;
    td_world_destroy(y->world);
    td_game_destroy(y->game);
    test_free(y);
    return 0;
}

// Swaps the world for one migrated from it, as a code reload does.
static inline td_world *reload(yard *y) {
    td_world *migrated = td_world_migrate(y->world, TD_WORLD_DEF(.game = y->game), NULL);
    assert_non_null(migrated);
    td_world_destroy(y->world);
    return y->world = migrated;
}

#define WORLD (((yard *)*state)->world)
#define YARD_TEST(test) cmocka_unit_test_setup_teardown(test, open_yard, close_yard)
