// A game with characters, and scenes to run them in.
#pragma once

#include "physics/yard.h"

#include <tandem/plugins/characters.h>

static inline void bare(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .position = {0, -0.5F, 0}, .collider = TD_COLLIDER(.size = {200, 1, 200})) {
    }
    td_replicas(s);
}

static inline void field(td_scene *s) {
    bare(s);
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn);
    }
}

static inline void pitch(td_scene *s) {
    field(s);
    TD_ENTITY(s, .key = "ball", .position = {0, 0.5F, -3},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC)) {
    }
}

static inline void arena(td_scene *s) {
    bare(s);
    for (int side = -1; side <= 1; side += 2) {
        TD_ENTITY(s, .position = {10 * side, 0, 0}, .rotation = td_quat_from_yaw(side * TD_PI / 2)) {
            TD_USE(s, td_character_spawn);
        }
    }
}

static inline void list_scenes(td_builder *b) {
    TD_SCENE(b, bare);
    TD_SCENE(b, field);
    TD_SCENE(b, pitch);
    TD_SCENE(b, arena);
}

static inline void list_characters(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    list_scenes(b);
}

static inline td_entity character_of(td_world *world, uint32_t player) {
    TD_READ_EACH(world, it, TD_WITH(td_character, character)) {
        if (character->player == player) {
            return it.entity;
        }
    }
    return TD_NONE;
}
