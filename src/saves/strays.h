#pragma once

#include <tandem/world.h>

// Keeps an error in the world if a saved trait is on an entity that no save holds. Its author expects the
// trait to be there tomorrow, so one that will not be is an error today.
void tdi_look_for_strays(td_world *world);
