// What a game is made of, for the Wiki and the inspector.
#pragma once

#include "base/bytes.h"

#include <tandem/game.h>

// Writes the `game` message of page/devtools/protocol.ts.
void tdi_write_catalogue(tdi_writer *json, const char *name, const td_game *game, td_bytes content);

// Whether the game has the scene, in C or baked. The error suggests the nearest name.
bool tdi_check_scene_name(const td_game *game, td_bytes content, const char *name, td_error *error);
