// A game's builds. Each is a file named by a digest of all that went into it, and appears whole or not at
// all. So a build that exists is current, and a process can load a newer one beside the old.
#pragma once

#include "cli/sources.h"

typedef enum tdi_product {
    TDI_LIBRARY,
    TDI_MODULE,
    TDI_RUNNER_MODULE, // Also has what tools/runner.mjs calls, and so a room's code.
    TDI_COMPRESSED_MODULE,
    TDI_QUICKLY_COMPRESSED_MODULE, // Or the one above, which is smaller, if that has been made already.
} tdi_product;

// The path of a build of the scanned sources, made if need be. Processes that ask at once take turns.
// Make the library first, since that settles the sources' digest.
bool tdi_build_product(tdi_sources *sources, tdi_product product, tdi_path *path, td_error *error);

// Makes both at once, which is quicker than one after the other. The sources must have a session.
bool tdi_build_library_and_module(tdi_sources *sources, td_error *error);
