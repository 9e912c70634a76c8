// A game's images, sounds and script: listing them, and checking that each file is what its name says.
#pragma once

#include "files/models.h"

#define TDI_MAX_MEDIA 4096

// What a file's ending says that it is, or TD_NO_MEDIA.
td_media tdi_media_kind_of(const char *path);

// Lists `medium`, whose `url`, `bytes` and `digest` it fills in, with the file at `path` among the assets.
// Listing it again with the same file and grid changes nothing. Its strings are copied.
bool tdi_media_add(tdi_models *models, tdi_medium medium, const char *path, td_error *error);

// Gives the name of a medium that has this file's content and the grid of `medium`. If there is none, it
// lists one under a name that no game can choose.
bool tdi_media_find_or_add(tdi_models *models, tdi_medium medium, const char *path, const char **name,
                           td_error *error);

// Lists the "images", "sounds" and "script" of tandem.json.
bool tdi_media_read(tdi_models *models, const tdi_at *root);
