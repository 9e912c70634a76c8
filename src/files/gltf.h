// Finding the files that a glTF model needs besides itself.
#pragma once

#include "files/disk.h"

#define TDI_MAX_MODEL_MIB 256 // In a model's file, and in each of its side files.

// Appends the buffers and images that a .glb, .gltf or .vrm file names, as paths from its folder. Each has
// its ".." parts, if any, at the start. It fails for a file that is not glTF 2, or is cut short.
bool tdi_gltf_side_files(const char *model, tdi_names *paths, tdi_arena *arena, td_error *error);
