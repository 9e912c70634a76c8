// The game of rows R1 to R3. ../motion.mjs has the same motion, for the peer and for checking both.
#pragma once

#include <tandem/tandem.h>

// An entity's hp is its number, by which a check finds it.
TD_TRAIT(Vigour, "vigour", TD_U16(hp, 0));

// On TD_ROOT. `tick` counts the steps that the swarm has moved.
TD_TRAIT(Swarm, "swarm", TD_U32(tick, 0));
