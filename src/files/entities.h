// The entities of a JSON scene, turned into the calls that a C scene would make.
#pragma once

#include "files/bakery.h"

// Bakes a list of entities from `scene` with `baker`. The scenes that they include go to the bakery.
bool tdi_bake_entities(tdi_bakery *bakery, const tdi_json_scene *scene, tdi_baker *baker, const tdi_at *list);
