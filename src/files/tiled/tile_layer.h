// A layer of tiles, as sprites and merged colliders.
#pragma once

#include "files/tiled/reading.h"

bool tdi_bake_tile_layer(tdi_tiled *map, const tdi_at *layer, const tdi_layer_look *look);
