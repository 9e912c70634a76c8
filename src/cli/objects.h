// A game's object files. Each source has one for each target, which is compiled again only when something
// that went into it has changed. Beside it stand the compiler's list of those files, and a digest of them, of
// the compiler and of the object itself. So one that a killed process left half made is never taken as
// current.
#pragma once

#include "cli/compiler.h"
#include "cli/sources.h"

// The object of a source, as a path from the game's folder.
tdi_path tdi_object_of(const char *source, tdi_target target);

// Compiles what is stale for the targets from `first` to `last`, side by side, and scans the sources again.
// With TDI_NATIVE among them, it notes what the sources include. The caller holds the lock on the builds.
bool tdi_compile_objects(tdi_sources *sources, tdi_target first, tdi_target last, td_error *error);
