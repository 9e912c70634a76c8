#pragma once

#include <tandem/tandem.h>

// Each field has a name, a default and, if you like, a range for scenes and the inspector.
// clang-format off
TD_TRAIT(SampleThing, "sampleThing",
         TD_COLOR(color, 0xffd166),
         TD_F32(brightness, 2, TD_RANGE(0, 10, 0.1)));
// clang-format on

extern const td_plugin sample_thing_plugin;
