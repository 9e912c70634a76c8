// The builder that a game and its plugins list their parts on.
#pragma once

#include "step/game.h"

struct td_builder {
    td_game *game;
    const td_plugin *plugin; // The one being built, or NULL while the game's own function runs.
    td_error error;          // The first mistake.

    // With no game, the builder lists nothing. It only notes whether a plugin would list what is sought.
    const char *sought_name;
    const td_trait *sought_trait;
    bool has_found;
};

// Whether to go on listing: there is a game, and no mistake so far.
static inline bool tdi_is_building(const td_builder *builder) {
    return builder->game && builder->error.status == TD_OK;
}
