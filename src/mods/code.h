// A mod's folder, read and compiled. It belongs to no game, and never changes.
#pragma once

#include "files/disk.h"
#include "mods/sandbox.h"

#include <cjson/cJSON.h>

#define TDI_MOD_MANIFEST "mod.json"
#define TDI_MOD_COMPONENT "mod.wasm"
#define TDI_SANDBOX_LIBRARY "lib/mods/libtandem_sandbox.so" // Beside the program's bin/.

typedef struct tdi_mod_code {
    const tdi_sandbox *sandbox;
    tdi_path manifest_path;
    cJSON *manifest;
    tdi_component *component; // NULL if the file is no component that can run here.
    td_error fault;           // Then, why.
} tdi_mod_code;

// Loads the library, for good. NULL on failure.
const tdi_sandbox *tdi_sandbox_open(const char *library, td_error *error);

// Any thread may call it. NULL if a file cannot be read, or the manifest is not JSON.
tdi_mod_code *tdi_mod_code_load(const tdi_sandbox *sandbox, const char *folder, td_error *error);

// Rooms that run it may go on doing so. Takes NULL.
void tdi_mod_code_free(tdi_mod_code *code);

// Fails, saying what to do, unless the folder has a manifest.
bool tdi_check_mod_folder(const char *folder, td_error *error);
