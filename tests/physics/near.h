// cmocka, and a comparison of numbers that fails on NaN, as its own does not.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(actual, expected, tolerance)                                    \
    do {                                                                            \
        double actual_ = (actual);                                                  \
        if (!(fabs(actual_ - (expected)) <= (tolerance))) {                         \
            fail_msg("%s is %.7g, not %.7g", #actual, actual_, (double)(expected)); \
        }                                                                           \
    } while (0)
