// Maps from the Tiled editor, baked as scenes. docs/tiled.md says what becomes of each part of one.
#pragma once

#include "files/bakery.h"

#define TDI_MAP_ENDING ".tmj"

// By its ending or, since Tiled also saves maps as .json, by what it says it is.
bool tdi_is_tiled_map(const tdi_at *root);

// Bakes the map with `baker`. Its tilesets and their images go to the bakery.
bool tdi_bake_map(tdi_bakery *bakery, const tdi_json_scene *scene, tdi_baker *baker, const tdi_at *root);
