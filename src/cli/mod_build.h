// Making a mod's component from the C files under its src/.
#pragma once

#include <tandem/base.h>

// Compiles it if it is stale, with the compiler's messages on standard error. A mod without such files is
// left as it is. Any thread may call it.
bool tdi_build_mod(const char *folder, td_error *error);

// A digest of the sizes and times of what a mod is loaded from: its manifest, and its component or, if it is
// to be built, its sources.
uint64_t tdi_mod_stamp(const char *folder, bool builds);
