// The options that a game passes to its plugins, which they find on the root.
#pragma once

#include <tandem/step.h>

// Before a world reads its image, if it has one. An image then brings what the last build passed.
void tdi_prepare_options(td_world *world, bool has_image);

// After that. Options are written as a scene's props are: only where they differ from the last build's, so an
// edit outlives a reload. One that is no longer passed goes back to its default.
void tdi_set_options(td_world *world);
