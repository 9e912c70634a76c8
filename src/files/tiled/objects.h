// A map's objects, as prefabs, colliders, markers and sprites.
#pragma once

#include "files/tiled/properties.h"

#define TDI_MAX_MAP_PIXELS 1e9

typedef enum tdi_outline_kind {
    TDI_RECTANGLE,
    TDI_POINT,
    TDI_ELLIPSE,
    TDI_CAPSULE,
    TDI_POLYGON,
    TDI_POLYLINE,
    TDI_TEXT,
    TDI_TILE,
} tdi_outline_kind;

// clang-format off
TD_TRAIT(tdi_object_keys, "object",
         TD_U32(id, 0), TD_STRING(name, ""), TD_U32(gid, 0), TD_BOOL(visible, true),
         TD_F64(x, 0, TD_RANGE(-TDI_MAX_MAP_PIXELS, TDI_MAX_MAP_PIXELS, 1)),
         TD_F64(y, 0, TD_RANGE(-TDI_MAX_MAP_PIXELS, TDI_MAX_MAP_PIXELS, 1)),
         TD_F64(width, 0, TD_RANGE(0, TDI_MAX_MAP_PIXELS, 1)),
         TD_F64(height, 0, TD_RANGE(0, TDI_MAX_MAP_PIXELS, 1)),
         TD_F64(rotation, 0, TD_RANGE(-36000, 36000, 1)), // Degrees clockwise, about x and y.
         TD_F32(opacity, 1, TD_RANGE(0, 1, 0.1)),
         TD_BOOL(point, false), TD_BOOL(ellipse, false), TD_BOOL(capsule, false));
// clang-format on

typedef struct tdi_object {
    tdi_object_keys keys;
    tdi_outline_kind outline;
} tdi_object;

bool tdi_read_object(const tdi_at *at, tdi_object *object);

// Such as "an ellipse".
const char *tdi_outline_word(const tdi_object *object);

// Gives every object in these layers its key, so that any may refer to any other.
bool tdi_name_objects(tdi_tiled *map, const tdi_at *layers);

bool tdi_bake_objects(tdi_tiled *map, const tdi_at *layer, const tdi_layer_look *look);

// Finds the prefab that a class names, and fills `props` with a record of its defaults.
bool tdi_find_class(tdi_tiled *map, const tdi_at *at, const char *name, tdi_target *props);

// Bakes that prefab's entity, once its props have passed their checks.
bool tdi_bake_class(tdi_tiled *map, const tdi_at *at, const char *name, const td_node_def *node,
                    const tdi_target *props);
