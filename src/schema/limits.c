// Holding values from outside to what their fields allow.
#include "base/error.h"
#include "schema/record.h"

#include <math.h>

static const td_type one_float = {.kind = TD_KIND_F32, .size = sizeof(float)};

// An item seen as numbers of one type: a vector is three floats, and a string is none.
typedef struct numbers {
    const td_type *type;
    uint32_t count;
} numbers;

static numbers numbers_in(const td_type *type) {
    if (tdi_float_count(type)) {
        return (numbers){&one_float, tdi_float_count(type)};
    }
    return (numbers){type,
                     type->kind == TD_KIND_INT || type->kind == TD_KIND_UINT || type->kind == TD_KIND_F64};
}

static bool check_number(const td_field *field, const td_type *type, double value, td_error *error) {
    if (!isfinite(value)) {
        return td_fail(error, TD_BAD_DATA, "is not a finite number");
    }
    // A float that was written as the bound itself may have been rounded past it.
    double minimum = type->kind == TD_KIND_F32 ? (float)field->range.minimum : field->range.minimum;
    double maximum = type->kind == TD_KIND_F32 ? (float)field->range.maximum : field->range.maximum;
    if (field->range.is_set && (value < minimum || value > maximum)) {
        return td_fail(error, TD_BAD_DATA, "is %.7g, outside its range of %.7g to %.7g", value, minimum,
                       maximum);
    }
    return true;
}

static bool check_field(const td_field *field, const void *record, td_error *error);

static bool check_item(const td_field *field, const char *item, td_error *error) {
    const td_type *type = field->type;
    if (type->kind == TD_KIND_RECORD) {
        for (uint32_t i = 0; i < type->record->field_count; i++) {
            if (!check_field(&type->record->fields[i], item, error)) {
                return tdi_error_prefix(error, "has an item whose %s ", type->record->fields[i].name);
            }
        }
    } else if (type->kind == TD_KIND_STRING && strlen(tdi_load_string(item)) > TD_MAX_TEXT) {
        return td_fail(error, TD_BAD_DATA, "is longer than %d bytes", TD_MAX_TEXT);
    } else if (type->kind == TD_KIND_ENUM && tdi_load_integer(type, item) >= type->choice_count) {
        return td_fail(error, TD_BAD_DATA, "is none of its choices");
    }
    numbers parts = numbers_in(type);
    for (uint32_t i = 0; i < parts.count; i++) {
        if (!check_number(field, parts.type, tdi_load_number(parts.type, item + (size_t)i * parts.type->size),
                          error)) {
            return false;
        }
    }
    return true;
}

static bool check_field(const td_field *field, const void *record, td_error *error) {
    uint32_t count = tdi_item_count(field, record);
    if (tdi_is_overfull(field, record)) {
        return td_fail(error, TD_BAD_DATA, "has more than %u items", field->capacity);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!check_item(field, (const char *)record + tdi_item_offset(field, i), error)) {
            return false;
        }
    }
    return true;
}

bool tdi_check_fields(const td_trait *trait, const void *record, td_field_set fields, td_error *error) {
    for (uint32_t i = 0; i < trait->field_count; i++) {
        if (tdi_in_set(fields, i) && !check_field(&trait->fields[i], record, error)) {
            return tdi_error_prefix(error, "%s.%s ", tdi_title(trait), trait->fields[i].name);
        }
    }
    return true;
}

static double quantised(const td_field *field, double value) {
    value = isfinite(value) ? value : 0;
    if (field->precision > 0) {
        value = round(value / field->precision) * field->precision + 0.0; // The sum turns -0 into 0.
    }
    return field->range.is_set ? fmin(fmax(value, field->range.minimum), field->range.maximum) : value;
}

static void quantise_item(const td_field *field, char *item) {
    if (field->type->kind == TD_KIND_RECORD) {
        tdi_quantise(field->type->record, item);
    }
    numbers parts = numbers_in(field->type);
    for (uint32_t i = 0; i < parts.count; i++, item += parts.type->size) {
        double value = tdi_load_number(parts.type, item);
        double wanted = quantised(field, value);
        // Storing an integer that is already right could cost it the bits that a double lacks.
        if (wanted != value || wanted == 0) {
            tdi_store_number(parts.type, item, wanted);
        }
    }
}

void tdi_quantise(const td_trait *trait, void *record) {
    for (uint32_t f = 0; f < trait->field_count; f++) {
        const td_field *field = &trait->fields[f];
        for (uint32_t i = 0; i < tdi_item_count(field, record); i++) {
            quantise_item(field, (char *)record + tdi_item_offset(field, i));
        }
    }
}
