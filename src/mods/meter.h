// The cap on a mod's processor time. Fuel counts instructions, and a few of those take a hundred times as
// long as most, so a mod could slow its room and still stay within its fuel.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Starts zeroed. Times are in nanoseconds.
typedef struct tdi_meter {
    int64_t used, excess;
    uint32_t watched_steps;
} tdi_meter;

// Add the difference between two readings to `used`.
int64_t tdi_meter_read(const tdi_meter *meter);

// Ends a step. False once the mod has gone over `allowed` a step by ten steps' worth in all.
bool tdi_meter_settle(tdi_meter *meter, int64_t allowed);
