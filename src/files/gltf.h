// Finding the files that a glTF model needs besides itself.
#pragma once

#include "files/disk.h"

#define TDI_MAX_MODEL_MIB 256        // In a model's file, and in each of its side files.
#define TDI_MAX_MODEL_VALUES 4000000 // In its JSON.
#define TDI_MAX_SIDE_FILES 4096      // Of one model. One that it names twice counts twice, here
#define TDI_MAX_SIDE_FILES_MIB 1024  // and here.

// Appends the buffers and images that a .glb, .gltf or .vrm file names, as paths from its folder. Each has
// its ".." parts, if any, at the start. It fails for a file that is not glTF 2, or is cut short.
bool tdi_gltf_side_files(const char *model, tdi_names *paths, tdi_arena *arena, td_error *error);
