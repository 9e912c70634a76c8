// A game's model table. Each measurement is kept in the game's folder, in a file that is named by a digest of
// the model, its side files and the tool, and that appears whole or not at all. So one that exists is
// current, and processes need no lock.
#pragma once

#include "files/models.h"

// Adds a row to `content` for each model, measuring those that have no measurement kept.
bool tdi_add_model_table(tdi_writer *content, const tdi_models *models, const char *folder, td_error *error);
