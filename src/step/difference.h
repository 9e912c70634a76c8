// Finding where two worlds differ.
#pragma once

#include <tandem/replay.h>

// Fills `difference` for two worlds whose hashes differ after the stage `system`. Traits and fields are
// matched by name.
void tdi_describe_difference(td_world *a, td_world *b, const char *system, td_difference *difference);
