#pragma once

#include <stdlib.h>

static inline int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Puts the shortest first.
static inline void sort_times(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
}
