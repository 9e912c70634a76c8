// Running scene and prefab functions, and baked scenes, to get their declarations.
#pragma once

#include "scene/declaration.h"

struct td_scene {
    td_world *world;
    const tdi_runtime *runtime;
    tdi_declaration *declaration;
    td_error error; // The first mistake. From then on every call does nothing.

    uint32_t open[TD_MAX_SCENE_DEPTH]; // The nodes being declared, outermost first.
    uint32_t depth;
    uint32_t include_depth, include_count;
    size_t baked_bytes, baked_tiles; // That baked scenes have declared so far.

    td_props given;               // What TD_GIVEN reads: a whole record, or nothing.
    const td_node_def *placement; // For the entity that the running prefab is about to declare.
};

// Each returns a declaration with one reference, or NULL. Zeroed `props` are the defaults.
tdi_declaration *tdi_declare_scene(td_world *world, const char *name, td_props props, td_error *error);
tdi_declaration *tdi_declare_prefab(td_world *world, const td_scene_def *prefab, td_props props,
                                    td_error *error);

// As a prefab, from baked calls. They must declare one entity, with any children.
tdi_declaration *tdi_declare_baked(td_world *world, const char *name, td_bytes calls, td_error *error);

// Spawns what tdi_declare_baked declares. TD_NONE, with an error kept, if it fails.
td_entity tdi_spawn_baked(td_world *world, const char *name, td_bytes calls, td_transform at);

// The prefab of that name, or NULL with an error that suggests the nearest.
const td_scene_def *tdi_find_prefab(const td_game *game, const char *name, td_error *error);

// Whether the scene or prefab `name`, which takes `wanted` or NULL, may be given these props.
bool tdi_check_given(const char *name, const td_trait *wanted, td_props props, td_error *error);

// Gives the nearest entity a trait. If it has it already, these props win over those it had.
void tdi_add_props(td_scene *scene, tdi_feature_kind kind, td_props props, td_source source);

// As td_place_prefab, leaving the prefab's entity open for more.
void tdi_open_prefab(td_scene *scene, const char *name, const td_node_def *node, td_props props);

// Makes the calls that a baked scene recorded.
void tdi_play_baked(td_scene *scene, td_bytes calls);

static inline bool tdi_is_declaring(const td_scene *scene) {
    return scene->error.status == TD_OK;
}

// The innermost open node, or else the one that stands for the outside.
static inline tdi_node *tdi_nearest_node(const td_scene *scene) {
    tdi_declaration *declaration = scene->declaration;
    return scene->depth ? &declaration->nodes.items[scene->open[scene->depth - 1]] : &declaration->outside;
}

// Puts the source and the nearest place before the scene's error. Returns false.
bool tdi_blame(td_scene *scene, td_source source);

// The same for a node of a declaration that has ended.
bool tdi_blame_node(td_scene *scene, uint32_t index);

// Keeps a mistake, unless one is kept, and blames it so. Returns false.
bool tdi_scene_fail(td_scene *scene, td_source source, const char *format, ...) TD_PRINTF(3, 4);
