#include "mods/meter.h"

#include <time.h>

enum { STEPS_WATCHED = 600, STEPS_OF_GRACE = 10 };

// The wall clock is quick to read, but counts the time that other processes take. So it only says when to
// begin watching the thread's own clock, which costs as much as an idle mod does.
int64_t tdi_meter_read(const tdi_meter *meter) {
    struct timespec now;
    clock_gettime(meter->watched_steps ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

bool tdi_meter_settle(tdi_meter *meter, int64_t allowed) {
    int64_t excess = meter->watched_steps ? meter->excess + meter->used - allowed : 0;
    meter->excess = excess > 0 ? excess : 0;
    meter->watched_steps =
        meter->used > allowed ? STEPS_WATCHED : meter->watched_steps - (meter->watched_steps > 0);
    meter->used = 0;
    return meter->excess <= STEPS_OF_GRACE * allowed;
}
