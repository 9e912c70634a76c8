// A game in C for programs in either language: balls that fall on a floor, and a tally of the steps.
#pragma once

#include <tandem/tandem.h>

TD_TRAIT(Tally, "tally", TD_U32(steps, 0), TD_STRING(note, ""));
TD_TAG(Ball, "ball");

enum { BALLS = 3, STEPS = 120 };
