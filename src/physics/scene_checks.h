// Finds the mistakes in a scene's colliders and walkers while it loads.
#pragma once

#include <tandem/game.h>

// The hook. A prefab on its own may name the layers of whichever scene it is spawned in.
void tdi_check_declared_bodies(td_scene *scene, bool is_prefab);
