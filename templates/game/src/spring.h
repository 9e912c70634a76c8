// A pad that throws whoever steps on it into the air.
#pragma once

#include <tandem/tandem.h>

// This makes the struct Spring, and all that it takes to store it, send it, and set it from a scene.
// clang-format off
TD_TRAIT(Spring, "spring",
         TD_F32(height, 5, TD_RANGE(1, 20, 0.5)), // Of the throw, in metres.
         TD_I64(readyStep, 0));                   // It is stretched until this step, and 0 at rest.
// clang-format on

extern const td_plugin springs_plugin;
