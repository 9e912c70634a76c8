// A game's folder, opened: its code compiled and loaded, its settings read, its scenes and models baked.
// A project never changes. To reload, open the folder again and close the old one after its last world.
#pragma once

#include "files/assets.h"
#include "files/settings.h"

#include <tandem/game.h>

typedef struct tdi_project {
    const char *folder; // As it was given.
    tdi_settings settings;
    const td_game *game;
    const char *library;   // The path of the game's shared library.
    const char *scene;     // For td_world_def: the name of the scene that was asked for, or of the first.
    td_bytes content;      // For td_world_def: the JSON scenes and the model table.
    tdi_asset_list assets; // What the model table's URLs lead to.
} tdi_project;

// `scene` is a scene's name, the path of a JSON scene, or NULL for the game's first. The game is compiled if
// it is stale, with the compiler's messages on standard error. Returns NULL on failure.
tdi_project *tdi_project_open(const char *folder, const char *scene, td_error *error);

// Opens it with no scene asked for: `scene` is then NULL if tandem.json names none.
tdi_project *tdi_project_open_whole(const char *folder, td_error *error);

// Opens the code alone, for a recording, which carries its own content.
tdi_project *tdi_project_open_code(const char *folder, td_error *error);

void tdi_project_close(tdi_project *project);

// Each builds the game's WebAssembly module if it is stale, and returns the path of the module, or of the
// module compressed with Brotli, or NULL. The project owns the path.
const char *tdi_project_module(tdi_project *project, td_error *error);
const char *tdi_project_compressed_module(tdi_project *project, td_error *error);

// The module for tools/runner.mjs.
const char *tdi_project_runner_module(tdi_project *project, td_error *error);

// The compressed module if it is current, and otherwise a larger copy that is quick to make.
const char *tdi_project_served_module(tdi_project *project, td_error *error);

// Visits the path of each JSON scene, map, tileset and asset that went into it.
void tdi_project_each_file(const tdi_project *project, void (*visit)(void *context, const char *path),
                           void *context);

// The path of something that is installed beside the program's bin/, such as "share/tandem/page". NULL if it
// is not there. The project owns the path.
const char *tdi_project_installed(tdi_project *project, const char *relative, td_error *error);
