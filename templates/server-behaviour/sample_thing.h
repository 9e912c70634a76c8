#pragma once

#include <tandem/tandem.h>

// Each field has a name, a default and, if you like, a range for scenes and the inspector.
// clang-format off
TD_TRAIT(SampleThing, "sampleThing",
         TD_F32(radius, 2, TD_RANGE(0.5, 20, 0.1)),
         TD_BOOL(isActive, false));
// clang-format on

extern const td_plugin sample_thing_plugin;
