// The parts of the JSON Schemas (draft 7) that come from traits, and from what a game lists. The parts that
// are the same for every game are in templates/schemas, and refer to these.
#pragma once

#include "files/document.h"

#include <tandem/game.h>

// Adds to a schema's "definitions". When memory runs out, some are left out.
typedef void tdi_schema_filler(cJSON *definitions, const td_game *game, const char *folder);

tdi_schema_filler tdi_fill_scene_schema, tdi_fill_settings_schema;
