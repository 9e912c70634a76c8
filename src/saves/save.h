// One player's or one room's save, as bytes. docs/saves.md has the format. No bytes at all are an empty save.
#pragma once

#include "saves/tree.h"

#include <tandem/game.h>

#define TDI_SAVE_FORMAT 1

typedef TDI_ARRAY(td_props) tdi_props_list;

// Migrates a save and appends the traits that the game knows. They point into the grove and the save, and the
// list grows by the grove's allocator. Fails if it is damaged, is from a newer build, or holds a value that
// its field cannot.
bool tdi_save_read(tdi_grove *grove, const td_game *game, td_bytes save, tdi_props_list *traits,
                   td_error *error);

// Writes the entity's saved traits, with whatever of `earlier` its game does not know.
bool tdi_save_write(tdi_grove *grove, td_world *world, td_entity entity, td_bytes earlier, tdi_writer *save,
                    td_error *error);
