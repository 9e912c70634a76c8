#include "schema/record.h"

#include "base/error.h"

#include <math.h>

const char *tdi_title(const td_trait *trait) {
    return trait->name ? trait->name : trait->type_name;
}

int tdi_find_field(const td_trait *trait, const char *name, td_error *error) {
    for (uint32_t i = 0; i < trait->field_count; i++) {
        if (strcmp(trait->fields[i].name, name) == 0) {
            return (int)i;
        }
    }
    tdi_suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; error && i < trait->field_count; i++) {
        tdi_suggestion_offer(&suggestion, trait->fields[i].name);
    }
    td_fail(error, TD_BAD_DATA, "'%s' has no field '%s'", tdi_title(trait), name);
    for (uint32_t i = 0; error && !suggestion.best && i < trait->field_count; i++) {
        tdi_error_append(error, "%s %s", i == 0 ? "; the fields are" : ",", trait->fields[i].name);
    }
    tdi_error_suggest(error, &suggestion);
    return -1;
}

void tdi_copy_fields(const td_trait *trait, void *to, const void *from, td_field_set fields) {
    for (uint32_t i = 0; i < trait->field_count; i++) {
        const td_field *field = &trait->fields[i];
        if (tdi_in_set(fields, i)) {
            memcpy((char *)to + field->offset, (const char *)from + field->offset,
                   tdi_item_offset(field, field->capacity) - field->offset);
        }
    }
}

uint32_t tdi_item_count(const td_field *field, const void *record) {
    uint32_t count = field->capacity;
    if (field->arity == TD_ARITY_LIST) {
        memcpy(&count, (const char *)record + field->offset, sizeof count);
    }
    return count < field->capacity ? count : field->capacity;
}

void tdi_set_item_count(const td_field *field, void *record, uint32_t count) {
    if (field->arity == TD_ARITY_LIST) {
        memcpy((char *)record + field->offset, &count, sizeof count);
    }
}

bool tdi_is_overfull(const td_field *field, const void *record) {
    uint32_t count = tdi_item_count(field, record);
    return field->arity == TD_ARITY_LIST &&
           memcmp((const char *)record + field->offset, &count, sizeof count) != 0;
}

bool tdi_has_overlong_text(const td_field *field, const void *record) {
    const td_type *type = field->type;
    bool has = false;
    for (uint32_t i = 0; i < tdi_item_count(field, record); i++) {
        const char *item = (const char *)record + tdi_item_offset(field, i);
        has |= type->kind == TD_KIND_STRING && strlen(tdi_load_string(item)) > TD_MAX_TEXT;
        for (uint32_t f = 0; type->record && f < type->record->field_count; f++) {
            has |= tdi_has_overlong_text(&type->record->fields[f], item);
        }
    }
    return has;
}

uint64_t tdi_load_integer(const td_type *type, const void *item) {
    uint64_t value = 0;
    memcpy(&value, item, type->size);
    uint64_t sign = (uint64_t)1 << (type->size * 8 - 1);
    return type->kind == TD_KIND_INT ? (value ^ sign) - sign : value;
}

void tdi_store_integer(const td_type *type, void *item, uint64_t value) {
    value = type->kind == TD_KIND_BOOL ? value != 0 : value;
    memcpy(item, &value, type->size);
}

double tdi_load_number(const td_type *type, const void *item) {
    if (type->kind == TD_KIND_F32) {
        float value;
        memcpy(&value, item, sizeof value);
        return value;
    }
    if (type->kind == TD_KIND_F64) {
        double value;
        memcpy(&value, item, sizeof value);
        return value;
    }
    uint64_t value = tdi_load_integer(type, item);
    return type->kind == TD_KIND_INT ? (double)(int64_t)value : (double)value;
}

void tdi_store_number(const td_type *type, void *item, double value) {
    if (type->kind == TD_KIND_F64) {
        memcpy(item, &value, sizeof value);
        return;
    }
    if (type->kind == TD_KIND_F32) {
        float narrow = (float)value;
        memcpy(item, &narrow, sizeof narrow);
        return;
    }
    bool is_signed = type->kind == TD_KIND_INT;
    uint64_t highest = UINT64_MAX >> (64 - type->size * 8 + is_signed);
    double lowest = is_signed ? -(double)highest - 1 : 0;
    value = isnan(value) ? 0 : fmax(round(value), lowest);
    tdi_store_integer(type, item,
                      value >= (double)highest ? highest
                      : value < 0              ? (uint64_t)(int64_t)value
                                               : (uint64_t)value);
}

const char *tdi_load_string(const void *item) {
    const char *text;
    memcpy((void *)&text, item, sizeof text);
    return text ? text : "";
}

uint32_t tdi_float_count(const td_type *type) {
    return type->kind == TD_KIND_F32    ? 1
           : type->kind == TD_KIND_VEC3 ? 3
           : type->kind == TD_KIND_QUAT ? 4
                                        : 0;
}
