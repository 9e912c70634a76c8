// Fields that are forecast. Each integer, and each real of a field with a precision, is a lane: a whole
// number that both ends expect to change as it did in the frame before. Only the miss is sent, which for
// steady motion is the rounding. All arithmetic is modulo 2^64.
#pragma once

#include "net/bits.h"
#include "net/units.h"
#include "schema/record.h"

#define TDI_MAX_LANES 4

// Up to this many units, the squares of a rotation's lanes add up exactly in a double.
#define TDI_MOST_ROTATION_UNITS 0x1p24

#define TDI_EACH_LANE(i, count) _Pragma("GCC unroll 4") for (uint32_t i = 0; (i) < (count); (i)++)

typedef struct tdi_lane {
    uint64_t value;
    uint64_t trend;         // Its change in the frame when its field last changed.
    uint64_t earlier_trend; // In a room: its change in the frame before that one.
} tdi_lane;

// How many lanes a field has: 0 if it is sent as it is.
uint32_t tdi_lane_count(const td_field *field);

// Between a field's C value and its `count` lanes' values.
TD_INLINE void tdi_lanes_from(const td_field *field, uint32_t count, const unsigned char *item,
                              uint64_t *values) {
    if (count == 1 && (field->type->kind == TD_KIND_INT || field->type->kind == TD_KIND_UINT)) {
        values[0] = tdi_load_integer(field->type, item);
        return;
    }
    uint32_t size = count == 1 && field->type->kind == TD_KIND_F64 ? sizeof(double) : sizeof(float);
    TDI_EACH_LANE(i, count) {
        values[i] = tdi_units_of(tdi_load_real(item + (size_t)i * size, size), field->precision);
    }
}

void tdi_lanes_to(const td_field *field, uint32_t count, const uint64_t *values, unsigned char *item);

// A rotation has length 1, so the lane that is forecast largest goes last, and is then forecast from the
// other three. Its miss is still sent, so that it arrives as exactly as they do. Any other field has no
// pivot, and gives TDI_MAX_LANES.
static inline uint32_t tdi_pivot_of(const td_field *field, uint32_t count, const uint64_t *forecast) {
    if (count != TDI_MAX_LANES || field->type->kind != TD_KIND_QUAT ||
        field->precision * TDI_MOST_ROTATION_UNITS < 1) {
        return TDI_MAX_LANES;
    }
    uint32_t pivot = 0;
    uint64_t largest = 0;
    TDI_EACH_LANE(i, TDI_MAX_LANES) {
        uint64_t magnitude = forecast[i] >> 63 ? 0 - forecast[i] : forecast[i];
        pivot = magnitude > largest ? i : pivot;
        largest = magnitude > largest ? magnitude : largest;
    }
    return pivot;
}

static inline uint64_t tdi_forecast_pivot(const td_field *field, const uint64_t *values, uint32_t pivot,
                                          uint64_t sign) {
    double one = (double)tdi_units_of(1, field->precision);
    double rest = one * one;
    TDI_EACH_LANE(i, TDI_MAX_LANES) {
        double lane = (double)(int64_t)(i == pivot ? 0 : values[i]);
        rest -= lane * lane;
    }
    uint64_t magnitude = rest > 0 ? tdi_units_of(sqrt(rest), 1) : 0;
    return sign >> 63 ? 0 - magnitude : magnitude;
}

// In the order in which they are sent.
TD_INLINE void tdi_find_misses(const td_field *field, uint32_t count, const uint64_t *forecast,
                               const uint64_t *values, uint64_t *misses) {
    uint32_t pivot = tdi_pivot_of(field, count, forecast), others = count - (pivot < count);
    TDI_EACH_LANE(i, others) {
        uint32_t lane = i + (i >= pivot);
        misses[i] = values[lane] - forecast[lane];
    }
    if (pivot < count) {
        misses[others] = values[pivot] - tdi_forecast_pivot(field, values, pivot, forecast[pivot]);
    }
}

// Values as their misses from a forecast. Taking replaces the forecast with the values.
void tdi_put_lanes(tdi_bit_writer *writer, const td_field *field, uint32_t count, const uint64_t *forecast,
                   const uint64_t *values);
void tdi_take_lanes(tdi_bit_reader *reader, const td_field *field, uint32_t count, uint64_t *forecast);
