#include "net/lanes.h"

static bool is_integer(const td_type *type) {
    return type->kind == TD_KIND_INT || type->kind == TD_KIND_UINT;
}

uint32_t tdi_lane_count(const td_field *field) {
    if (field->arity != TD_ARITY_ONE) {
        return 0;
    }
    if (is_integer(field->type)) {
        return 1;
    }
    return field->precision > 0 ? tdi_float_count(field->type) + (field->type->kind == TD_KIND_F64) : 0;
}

void tdi_lanes_to(const td_field *field, uint32_t count, const uint64_t *values, unsigned char *item) {
    if (is_integer(field->type)) {
        tdi_store_integer(field->type, item, values[0]);
        return;
    }
    uint32_t size = field->type->size / count;
    for (uint32_t i = 0; i < count; i++) {
        tdi_store_real(item + (size_t)i * size, size, tdi_value_of(values[i], field->precision));
    }
}

void tdi_put_lanes(tdi_bit_writer *writer, const td_field *field, uint32_t count, const uint64_t *forecast,
                   const uint64_t *values) {
    uint64_t misses[TDI_MAX_LANES];
    tdi_find_misses(field, count, forecast, values, misses);
    for (uint32_t i = 0; i < count; i++) {
        tdi_put_integer(writer, misses[i]);
    }
}

void tdi_take_lanes(tdi_bit_reader *reader, const td_field *field, uint32_t count, uint64_t *forecast) {
    uint32_t pivot = tdi_pivot_of(field, count, forecast);
    for (uint32_t i = 0; i < count; i++) {
        if (i != pivot) {
            forecast[i] += tdi_take_integer(reader);
        }
    }
    if (pivot < count) {
        forecast[pivot] =
            tdi_forecast_pivot(field, forecast, pivot, forecast[pivot]) + tdi_take_integer(reader);
    }
}
