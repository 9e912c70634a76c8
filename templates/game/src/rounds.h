// A round ends when its last gem is taken, and the next starts soon after. Players keep their gems.
#pragma once

#include <tandem/tandem.h>

// What a global variable would be elsewhere is a trait on TD_ROOT, so that replays and reloads have it.
TD_TRAIT(Round, "round", TD_U32(gemsLeft, 0), TD_I64(restartStep, 0));

extern const td_plugin rounds_plugin;
