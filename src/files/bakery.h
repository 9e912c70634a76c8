// Gathers a game's JSON scenes, Tiled maps and models, and bakes them into content (scene/content.h).
#pragma once

#include "files/models.h"
#include "scene/content.h"

#define TDI_MAX_JSON_SCENES 4096
#define TDI_MAX_OPEN_JSON_MIB 32 // Of a scene, those that are including it, and its tilesets.
#define TDI_MAX_CONTENT_MIB 64   // As much as a room can send.

typedef enum tdi_bake_state { TDI_UNBAKED, TDI_BAKING, TDI_BAKED } tdi_bake_state;

typedef struct tdi_json_scene {
    // For one in scenes/, its file's name less its ending. Any other keeps one, so the two never clash.
    const char *name;
    const char *path;      // For errors.
    const char *real_path; // For telling whether two paths are one file.
    const char *title; // What the content calls the file. Pages get it, so it holds no path of this machine.
    bool is_outside;   // It is not one of the game's: it was asked for by its path.
    tdi_bake_state state;
} tdi_json_scene;

typedef struct tdi_model_use {
    const char *name, *where;
    bool needs_mesh;
} tdi_model_use;

typedef struct tdi_bakery {
    const td_game *game;
    tdi_models models;
    TDI_ARRAY(tdi_json_scene *) scenes;
    TDI_ARRAY(tdi_model_use) model_uses; // Checked last, since any scene may list a model.
    tdi_names side_files;                // Other files that went into the scenes: the tilesets of maps.
    uint32_t depth;                      // How many scenes are being baked, each including the next.
    size_t open_bytes;                   // Of their files and tilesets.
    size_t outer_bytes;                  // Baked so far of those that are including the innermost.
    tdi_writer content;
} tdi_bakery;

// Finds the scenes in `folder`/scenes. The arena holds the bakery's strings. Free it even after a failure.
bool tdi_bakery_open(tdi_bakery *bakery, const td_game *game, const char *folder, tdi_arena *arena,
                     td_error *error);

// Appends the files that are the scenes of the game in `folder`, as paths from there. Those in deeper folders
// are parts, which scenes include by path.
bool tdi_list_scene_files(const char *folder, tdi_names *files, tdi_arena *arena, td_error *error);

// The name of the scene in one of those files.
tdi_path tdi_scene_name_of(const char *path);

// Whether a scene is being asked for by its path, and not by its name.
bool tdi_is_scene_path(const char *scene);

// The JSON scene in a file, which is added if it is new. NULL on failure.
tdi_json_scene *tdi_bakery_scene_at(tdi_bakery *bakery, const char *path, bool is_outside, td_error *error);

// Finds a scene by name. `*json` is NULL if it is one of the game's C scenes. The error suggests a name.
bool tdi_bakery_scene_named(const tdi_bakery *bakery, const char *name, tdi_json_scene **json,
                            td_error *error);

// Bakes a scene, and those that it includes, unless that is done.
bool tdi_bakery_bake(tdi_bakery *bakery, tdi_json_scene *scene, td_error *error);

// Parses a file that stays in memory until the scene that is being baked is done. NULL on failure.
cJSON *tdi_bakery_read(tdi_bakery *bakery, const char *path, td_error *error);

// Fails at `at` if the content, with what `baker` holds, is past its limit.
bool tdi_bakery_has_room(const tdi_bakery *bakery, const tdi_baker *baker, const tdi_at *at);

// Bakes the remaining scenes, and checks the models that they use. `content` then lacks only the model table.
bool tdi_bakery_finish(tdi_bakery *bakery, td_error *error);

void tdi_bakery_free(tdi_bakery *bakery);
