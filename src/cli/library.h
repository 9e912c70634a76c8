// A game's shared library, loaded. Any number may be open at once, each from a path of its own.
#pragma once

#include <tandem/game.h>

typedef struct tdi_library {
    void *handle;
    td_game *game;
} tdi_library;

// Loads the library, and builds the game that its td_game_entry defines. `path` must hold a '/'.
bool tdi_library_open(tdi_library *library, const char *path, td_error *error);

// Destroy the game's worlds first. A zeroed library is already closed.
void tdi_library_close(tdi_library *library);
