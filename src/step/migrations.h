// The migrations that a game lists. src/saves applies them.
#pragma once

#include "step/game.h"

// The version of its latest migration, or 1.
uint32_t tdi_saved_version(const td_game *game, const char *trait);

// The TD_SAVED trait of that name, or NULL.
const tdi_trait *tdi_saved_trait(const td_game *game, const char *name);

bool tdi_game_saves(const td_game *game);

// Once all is listed: checks what could not be checked as it came.
bool tdi_check_saves(const td_game *game, td_error *error);
