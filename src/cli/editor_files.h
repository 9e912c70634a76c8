// What editors need from a game's .tandem/ folder: the JSON Schemas, and a link to the engine's headers. The
// game's own files refer to them there, and so hold no path of one machine.
#pragma once

#include <tandem/game.h>

// Writes those that are missing or out of date. No command depends on them, so a failure goes unreported.
void tdi_refresh_editor_files(const char *folder, const td_game *game);
