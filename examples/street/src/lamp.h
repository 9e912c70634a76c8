// A street lamp that lights while a player is near, and stays lit for a while after they leave.
#pragma once

#include <tandem/tandem.h>

// clang-format off
TD_TRAIT(Lamp, "lamp",
         TD_F32(radius, 2, TD_RANGE(0.5, 10, 0.1)),
         TD_F32(holdSeconds, 3, TD_RANGE(0, 30, 0.5)),
         TD_BOOL(isLit, false),
         TD_I64(offTick, -1)); // The step on which it goes out, or -1.
// clang-format on

extern const td_plugin lamps_plugin;
