// The saves of a game that is played alone, as one value for the browser to keep: the room's save and then
// the player's, each as a section.
#pragma once

#include "saves/keeper.h"

// Starts zeroed, and must not move.
typedef struct tdi_solo_save {
    tdi_vault vault;
    tdi_keeper *keeper; // NULL if the game has no saved trait, or `kept` was refused.
    td_error refusal;
    tdi_writer value;
} tdi_solo_save;

// Submits the player's join, with what was `kept`. If that cannot be read, they join with nothing and nothing
// is saved.
bool tdi_solo_save_join(tdi_solo_save *save, td_world *world, uint32_t player, td_bytes kept,
                        td_error *error);

// Saves, and returns the value to keep. It has no bytes if there is nothing to keep.
td_bytes tdi_solo_save_value(tdi_solo_save *save);
