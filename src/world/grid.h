// A spatial index: the shared entities that have a transform, and perhaps one other trait, filed by the
// square of ground that they stand over. It catches up from the stores' stamps when it is searched.
#pragma once

#include "world/world.h"

#include <tandem/spatial.h>

// Called for each entity that may be within reach. It returns the reach from then on, which may only shrink.
typedef float tdi_grid_visitor(td_world *world, td_found found, void *context);

// Visits, in no set order, at least every entity within `reach` of `point` that has `indexed`, which may be
// NULL, and that `search`, which may be NULL, takes.
void tdi_grid_search(td_world *world, const td_trait *indexed, td_vec3 point, float reach,
                     const td_search *search, tdi_grid_visitor *visit, void *context);
