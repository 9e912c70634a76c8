// Casts of a client against what its player sees. Its bodies are where the stream last had them, which for a
// runner is a stride ahead of where they are drawn.
#pragma once

#include "physics/rewind.h"

// As tdi_cast_now, but each walker is where its td_pose has it.
bool tdi_cast_as_drawn(td_world *world, const tdi_cast *cast, const tdi_sieve *sieve, tdi_ray_hit *hit);
