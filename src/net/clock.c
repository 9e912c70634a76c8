#include "net/clock.h"

#include <math.h>
#include <string.h>

#define MARGIN 1             // Steps to spare.
#define NEEDS_TO_SET 8       // Until it has so many, it leaps forward at once.
#define NEEDS_PER_OUTLIER 24 // One need in so many may go unmet, so that a hiccup does not lengthen the lead.
#define LONGEST_SLEW 30      // Steps. A greater error is leapt.
#define SUDDEN_FALL 10       // Steps by which all recent needs must undercut the older ones to replace them.
#define SLEW_STEPS 20        // It aims to be right in this time,
#define LEAST_SLEW 0.03      // at a rate that outruns any real clock's drift
#define MOST_SLEW 0.1        // and that a player does not notice.

static void forget_a_slower_past(tdi_clock *clock) {
    int64_t recent = INT64_MIN;
    for (uint32_t i = 0; i < clock->count; i++) {
        if (i < NEEDS_TO_SET) {
            recent = clock->needs[i] > recent ? clock->needs[i] : recent;
        } else if (clock->needs[i] < recent + SUDDEN_FALL) {
            return;
        }
    }
    clock->count = clock->count < NEEDS_TO_SET ? clock->count : NEEDS_TO_SET;
}

// The least need that only the outliers exceed.
static int64_t usual_need(const tdi_clock *clock) {
    int64_t usual = INT64_MAX;
    for (uint32_t i = 0; i < clock->count; i++) {
        uint32_t greater = 0;
        for (uint32_t k = 0; k < clock->count; k++) {
            greater += clock->needs[k] > clock->needs[i];
        }
        if (greater <= clock->count / NEEDS_PER_OUTLIER && clock->needs[i] < usual) {
            usual = clock->needs[i];
        }
    }
    return usual;
}

void tdi_clock_note_need(tdi_clock *clock, int64_t need) {
    memmove(clock->needs + 1, clock->needs, sizeof clock->needs - sizeof *clock->needs);
    clock->needs[0] = need;
    clock->count += clock->count < TDI_CLOCK_NEEDS;
    forget_a_slower_past(clock);
    double wanted = (double)(usual_need(clock) + MARGIN);
    // One step too many is kept, or the lead would hunt between two values.
    if (wanted != clock->wanted - 1) {
        clock->wanted = wanted;
    }
}

bool tdi_clock_is_set(const tdi_clock *clock) {
    return clock->count >= NEEDS_TO_SET;
}

double tdi_clock_stretch(tdi_clock *clock, double steps) {
    double error = tdi_clock_is_set(clock) ? clock->wanted - clock->shift : 0;
    double most = steps * fmin(fmax(fabs(error) / SLEW_STEPS, LEAST_SLEW), MOST_SLEW);
    double gain = fmin(fmax(error, -most), most);
    clock->shift += gain;
    return steps + gain;
}

int64_t tdi_clock_take_leap(tdi_clock *clock, int64_t ahead) {
    double error = round(clock->wanted - clock->shift);
    bool is_due = tdi_clock_is_set(clock) ? fabs(error) > LONGEST_SLEW : error > 0;
    int64_t leap = is_due ? (int64_t)error : 0;
    if (leap < -ahead) {
        // It has lost time, as a frozen tab does, and what it measured before no longer holds.
        leap = -ahead;
        clock->count = 0;
        clock->wanted = clock->shift + (double)leap;
    }
    clock->shift += (double)leap;
    return leap;
}
