// Content: a game's model table and its JSON scenes, baked into bytes that pages and replays carry.
// docs/replays.md has the format. Empty bytes are valid content with nothing in it.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#include <tandem/draw.h>
#include <tandem/scene.h>

// A row of the model table. It is stored by field name, so it may gain fields. `url` is relative to the page.
// `min` and `max` bound the model as its file has it, and `lift` raises it onto its lowest point. `height` is
// its height and `radius` half its smallest extent, so either is 0 for a model that is flat that way.
// `digest` changes with its files, so that a page knows what to fetch again after a reload.
TD_TRAIT(tdi_model, NULL, TD_STRING(name, ""), TD_STRING(url, ""), TD_VEC3(min, 0, 0, 0),
         TD_VEC3(max, 0, 0, 0), TD_F32(lift, 0), TD_F32(radius, 0), TD_F32(height, 0), TD_U32(digest, 0));

// An image, a sound or the game's script, stored as a model's row is. `kind` is a td_media. The rest is for
// images: the grid of a sprite sheet in pixels, where 0 is the whole image, and whether to blur its pixels.
TD_TRAIT(tdi_medium, NULL, TD_U8(kind, TD_NO_MEDIA), TD_STRING(name, ""), TD_STRING(url, ""),
         TD_U32(bytes, 0), TD_U32(digest, 0), TD_U16(frameWidth, 0), TD_U16(frameHeight, 0),
         TD_U16(margin, 0), TD_U16(spacing, 0), TD_BOOL(smooth, false));

#define TDI_MAX_MODEL_REACH 1e6f // Metres from a model's origin, along each axis.

// What a row has besides, all in the frame of the entity that is drawn as the model: that is, lifted. The
// bytes are not aligned, so copy them out.
typedef struct tdi_geometry {
    td_bytes hull;      // td_vec3: the corners of the convex hull. A flat model's is thickened into a solid.
    td_bytes vertices;  // td_vec3. Empty, as are the triangles, unless the game asked for this model's mesh.
    td_bytes triangles; // Three uint32_t each: vertices, counter-clockwise as seen from outside.
    td_bytes parts;     // What tdi_put_part wrote.
} tdi_geometry;

// A named node of a model, and where it rests.
typedef struct tdi_model_part {
    const char *path;
    td_transform rest;
} tdi_model_part;

// ---- Writing: begin, then add models and scenes in any order

void tdi_content_begin(tdi_writer *content);
void tdi_content_add_model(tdi_writer *content, const tdi_model *model, const tdi_geometry *geometry);
void tdi_content_add_medium(tdi_writer *content, const tdi_medium *medium);
void tdi_put_part(tdi_writer *parts, const tdi_model_part *part);

// `calls` is what the tdi_bake functions wrote.
void tdi_content_add_scene(tdi_writer *content, const char *name, td_bytes calls);

// A baked scene is a recording of calls to scene.h, played when it mounts. Each function here records the
// call that its name recalls. Sources are kept for errors; give one a `line` of 0 and any text as `file`.
typedef struct tdi_baker {
    const td_game *game;
    tdi_writer calls;
    td_error error; // The first failure.
} tdi_baker;

void tdi_bake_node_begin(tdi_baker *baker, const td_node_def *node);
void tdi_bake_node_end(tdi_baker *baker);
void tdi_bake_use(tdi_baker *baker, td_props props, td_source source);
void tdi_bake_include(tdi_baker *baker, const char *name, td_props props, td_source source);

// As td_place_prefab, but the prefab's entity stays open, as after tdi_bake_node_begin.
void tdi_bake_prefab_begin(tdi_baker *baker, const char *name, const td_node_def *node, td_props props);

// Some cells of a grid, numbered row by row and in rising order. The steps are metres along x and y.
typedef struct tdi_sprite_grid {
    float column_step, row_step;
    uint32_t columns;
    const uint32_t *cells;
    uint32_t count;
} tdi_sprite_grid;

// As td_scene_draw of the sprite in each of those cells, at about a byte each. Its `position` is that of cell
// 0.
void tdi_bake_sprites(tdi_baker *baker, const td_sprite *sprite, tdi_sprite_grid grid);

// ---- Reading. Strings point into the content.

// Checks the version, the framing, that every number of a model is within reach and that every triangle has
// its vertices. The functions below take only content that passed.
bool tdi_content_check(td_bytes content, td_error *error);

// Goes through the models, or the scenes. `cursor` starts as tdi_content_open gives it.
tdi_cursor tdi_content_open(td_bytes content);
bool tdi_content_next_model(tdi_cursor *cursor, tdi_model *model);
bool tdi_content_next_medium(tdi_cursor *cursor, tdi_medium *medium);
bool tdi_content_next_scene(tdi_cursor *cursor, const char **name, td_bytes *calls);

// The error suggests the nearest name.
bool tdi_content_model(td_bytes content, const char *name, tdi_model *model, td_error *error);

// Fails, suggesting the nearest name, unless the content has that image or sound.
bool tdi_content_has_medium(td_bytes content, td_media kind, const char *name, td_error *error);

// "image", "sound" or "script".
const char *tdi_media_word(td_media kind);

// Fails as tdi_content_model does. It copies nothing, and takes no longer for a large model.
bool tdi_content_geometry(td_bytes content, const char *name, tdi_geometry *geometry, td_error *error);

// The same, but it also fails, saying what to add to the game, if the model came without its triangles.
bool tdi_content_mesh(td_bytes content, const char *name, tdi_geometry *geometry, td_error *error);

// Goes through a geometry's parts, each after those above it. `cursor` starts over `parts`.
bool tdi_next_part(tdi_cursor *cursor, tdi_model_part *part);
