// What the parts of the map reader share. Tiled measures in pixels, with y down from the map's top left.
#pragma once

#include "files/bakery.h"

#include <tandem/physics.h>

#define TDI_MAX_MAP_CELLS (1 << 22) // In all of a map's layers, empty ones included.
#define TDI_MAX_MAP_SPRITES 100000  // Tiles that one map draws.
#define TDI_MAX_MAP_SOLIDS 100000   // Runs of solid tiles in one layer, before they are merged down.
#define TDI_MAX_MAP_LAYERS 1000
#define TDI_MAX_MAP_PROPERTY_MIB 128 // In memory, counting a tile's for each object that has them.

// A tile's number on the map has these above it.
#define TDI_FLIPPED_X 0x80000000u
#define TDI_FLIPPED_Y 0x40000000u
#define TDI_FLIPPED_DIAGONALLY 0x20000000u
#define TDI_TILE_NUMBER 0x0fffffffu

typedef struct tdi_tiled {
    tdi_bakery *bakery;
    const tdi_json_scene *scene;
    tdi_baker *baker;
    tdi_arena arena;
    td_error *error;

    uint32_t columns, rows;
    double cell_width, cell_height;
    double pixels_per_metre;
    float depth; // Metres along z, of each collider.

    TDI_ARRAY(struct tdi_tileset *) tilesets; // In order of their first tiles.
    TDI_ARRAY(cJSON *) documents;             // Tilesets' own files, and what properties were turned into.
    TDI_ARRAY(const char *) keys;             // Of the objects,
    tdi_map key_by_id;                        // and where each one's is among them.
    uint64_t cells, sprites;                  // So far.
    tdi_arena records;                        // The props of the class that is being baked.
    size_t property_bytes;
} tdi_tiled;

// A layer, with all that it takes from the groups that it is in.
typedef struct tdi_layer_look {
    double x, y; // Its offset.
    bool is_visible;
    float opacity;
    td_color tint;
    int16_t order;    // The `layer` of its sprites.
    uint32_t ordinal; // Among all the map's layers, from 1.
} tdi_layer_look;

// A point of the map in the scene's frame: metres, with y up from the map's bottom left.
td_vec3 tdi_tiled_point(const tdi_tiled *map, double x, double y);

// The full size of something that many pixels wide and high.
td_vec3 tdi_tiled_size(const tdi_tiled *map, double width, double height);

// Text that lasts as long as the reader. It is "" if memory runs out, and the baker has then failed.
const char *tdi_tiled_text(tdi_tiled *map, const char *format, ...) TD_PRINTF(2, 3);

// The same value, under the name that Tiled shows for it, such as "layer 'ground'", in place of the way to
// it.
tdi_at tdi_tiled_call(tdi_tiled *map, const tdi_at *at, const char *name);

// Reads an object's members into the fields of `record`. Those in `others`, which are separated by spaces,
// are the caller's or mean nothing outside the editor. Any other is refused. So is the lack of one in
// `needed`.
typedef struct tdi_members {
    const td_trait *trait;
    void *record;
    const char *needed, *others;
} tdi_members;
bool tdi_tiled_read(const tdi_at *at, tdi_members members);

// Expects a list, or a member that is not there.
bool tdi_tiled_list(const tdi_at *at);

// Fails with "`what` is not supported; `advice`".
bool tdi_unsupported(const tdi_at *at, const char *what, const char *advice);

// Reads "#rrggbb" or "#aarrggbb".
bool tdi_tiled_color(const tdi_at *at, const char *text, td_color *color, float *alpha);

// An object's or a tile's class, which some versions of Tiled call its type. "" if it has none.
const char *tdi_tiled_class(const tdi_at *at);
