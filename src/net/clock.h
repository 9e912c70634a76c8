// Keeps a client far enough ahead of its room that its report of a step arrives just before the room runs it.
//
// A client's `shift` is how many steps it has gained or lost on purpose, and each report carries it. The room
// answers in TDI_SECTION_CLOCK with one signed number, the need: the least shift at which each report since
// the last update would have been in time. That does not depend on the shift that the client had, so answers
// that are still on their way never make it overshoot. The section is empty if no report came.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TDI_CLOCK_NEEDS 64

// Zeroed, it is ready. Times are in steps.
typedef struct tdi_clock {
    int64_t needs[TDI_CLOCK_NEEDS]; // The newest first.
    uint32_t count;
    double shift, wanted;
} tdi_clock;

void tdi_clock_note_need(tdi_clock *clock, int64_t need);

// Whether it has heard enough to change its lead gradually from now on.
bool tdi_clock_is_set(const tdi_clock *clock);

// The client's time for so much real time: up to a tenth more or less, while it has a lead to find.
double tdi_clock_stretch(tdi_clock *clock, double steps);

// The steps to add to the client's number at once, which it counts as done. `ahead` is how far that number is
// past the last update's, and the result never leaves it behind.
int64_t tdi_clock_take_leap(tdi_clock *clock, int64_t ahead);
