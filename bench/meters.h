// What the native contestants read their costs from.
#pragma once

#include <malloc.h>
#include <time.h>

// What the process has from malloc now, for the engine and for Rapier.
static inline double heap_mib(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / (1 << 20);
}

// The time that this thread has run.
static inline double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
