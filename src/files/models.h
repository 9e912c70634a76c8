// The model table: the "models" of tandem.json and of every scene, and the URLs under which a page finds
// them.
#pragma once

#include "base/map.h"
#include "files/assets.h"
#include "files/disk.h"
#include "files/document.h"
#include "scene/content.h"

#define TDI_MAX_MODELS 4096

typedef struct tdi_listed_model {
    const char *name, *url;
    const char *file;     // With no link or "..".
    const char *where;    // The place that listed it.
    const char *top;      // The folder that holds it and its side files.
    const char *top_url;  // Models with one top share it, and so share their textures.
    tdi_names side_files; // As whole paths.
    bool wants_mesh;
    bool stands_in; // For any later model of its name.
} tdi_listed_model;

// Starts as `{.arena = ...}`. The arena holds every string.
typedef struct tdi_models {
    tdi_arena *arena;
    TDI_ARRAY(tdi_listed_model) table;
    TDI_ARRAY(tdi_medium) media; // See files/media.h.
    tdi_asset_list assets;
    tdi_map asset_urls;
} tdi_models;

// Lists one model under a name that is new, having checked that its side files are there. `where` is for
// errors.
bool tdi_models_add(tdi_models *models, const char *name, const char *path, const char *where,
                    td_error *error);

// Lists the models of an object from names to paths, which are relative to its file, or to {"file", "mesh"}.
// One name for two files is an error, unless the first `stands_in`. A member that is not there lists none.
bool tdi_models_read(tdi_models *models, const tdi_at *at, bool stands_in);

// The model of that name, or NULL with an error that suggests the nearest.
tdi_listed_model *tdi_models_find(const tdi_models *models, const char *name, td_error *error);

void tdi_models_free(tdi_models *models);
