// Real numbers as whole multiples of a field's precision.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// A value of this many units or more, or one that is not finite, stands as its own bits instead. As a whole
// number, the magnitude of such a double is at least this too, so the two cannot be mistaken.
#define TDI_MAX_UNITS (UINT64_C(1) << 52)

// In two's complement. Halves are rounded away from zero.
static inline uint64_t tdi_units_of(double value, double precision) {
    double exact = value / precision;
    if (fabs(exact) < (double)(TDI_MAX_UNITS - 1)) {
        return (uint64_t)(int64_t)(exact + copysign(0.5, exact));
    }
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? 0 - (bits & INT64_MAX) : bits;
}

static inline double tdi_value_of(uint64_t units, double precision) {
    uint64_t magnitude = units >> 63 ? 0 - units : units;
    if (magnitude < TDI_MAX_UNITS) {
        return (double)(int64_t)units * precision;
    }
    uint64_t bits = magnitude | (units >> 63 << 63);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// The float or double, by `size`, at an address of any alignment.
static inline double tdi_load_real(const void *real, uint32_t size) {
    float narrow;
    double wide;
    if (size == sizeof narrow) {
        memcpy(&narrow, real, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, real, sizeof wide);
    return wide;
}

static inline void tdi_store_real(void *real, uint32_t size, double value) {
    float narrow = (float)value;
    if (size == sizeof narrow) {
        memcpy(real, &narrow, sizeof narrow);
    } else {
        memcpy(real, &value, sizeof value);
    }
}
