// Rectangles of a map that block, merged into few and baked as colliders that are not drawn.
#pragma once

#include "files/tiled/properties.h"

typedef struct tdi_rectangle {
    double left, top, right, bottom;
} tdi_rectangle;

typedef TDI_ARRAY(tdi_rectangle) tdi_rectangles;

// Adds a rectangle, which makes the last one longer if it goes on from it to the right.
bool tdi_add_rectangle(tdi_rectangles *rectangles, tdi_rectangle rectangle);

// Joins neighbours along rows, and then equal rows down columns. So each level stretch of ground is one
// piece, with no seam for a sliding body to catch on.
void tdi_merge_rectangles(tdi_rectangles *rectangles);

// Reads the properties that a layer or an object gives its colliders. `own` takes any that are its own.
bool tdi_read_collider(tdi_tiled *map, const tdi_at *owner, tdi_target own, tdi_target *collider);

// `node` is a box of `size`, and otherwise as `collider` says.
void tdi_bake_solid(tdi_tiled *map, td_node_def node, td_vec3 size, tdi_target *collider);
