#include "files/values.h"

#include "schema/record.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

static bool read_number(const tdi_at *at, double largest, double *number) {
    *number = at->value->valuedouble;
    return tdi_expect(at, cJSON_IsNumber(at->value), "a number") &&
           (fabs(*number) <= largest ||
            tdi_refuse(at, "the number is not finite in this field, which holds up to %g", largest));
}

static bool read_float(const tdi_at *at, const td_type *type, void *item) {
    double number;
    if (!read_number(at, type->kind == TD_KIND_F32 ? FLT_MAX : DBL_MAX, &number)) {
        return false;
    }
    tdi_store_number(type, item, number);
    return true;
}

// A 64-bit integer, written as a string so that it keeps every digit.
static bool read_digits(const tdi_at *at, const td_type *type, void *item) {
    const char *text = at->value->valuestring;
    bool is_signed = type->kind == TD_KIND_INT;
    const char *digits = text + (is_signed && text[0] == '-');
    errno = 0;
    tdi_store_integer(type, item, is_signed ? (uint64_t)strtoll(text, NULL, 10) : strtoull(text, NULL, 10));
    return tdi_expect(at, *digits && !digits[strspn(digits, "0123456789")] && errno == 0,
                      is_signed ? "a whole number of 64 bits" : "a whole number of 64 bits, without a sign");
}

static bool read_integer(const tdi_at *at, const td_type *type, void *item) {
    if (type->size == 8 && cJSON_IsString(at->value)) {
        return read_digits(at, type, item);
    }
    double number = at->value->valuedouble;
    if (!tdi_expect(at, cJSON_IsNumber(at->value) && number == floor(number), "a whole number")) {
        return false;
    }
    bool is_signed = type->kind == TD_KIND_INT;
    double past = ldexp(1, (int)type->size * 8 - is_signed);
    if (type->size == 8 && fabs(number) > TDI_LARGEST_EXACT) {
        return tdi_refuse(at,
                          "a JSON number is exact only up to %.0f; write a larger one as a string of digits",
                          TDI_LARGEST_EXACT);
    }
    if (number >= past || number < (is_signed ? -past : 0)) {
        return tdi_refuse(at, "%.15g does not fit in %s integer of %u bits", number,
                          is_signed ? "a signed" : "an unsigned", type->size * 8);
    }
    tdi_store_integer(type, item, (uint64_t)(int64_t)number);
    return true;
}

static bool read_choice(const tdi_at *at, const td_type *type, void *item) {
    const char *name = "";
    if (!tdi_read_text(at, &name)) {
        return false;
    }
    tdi_suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < type->choice_count; i++) {
        if (strcmp(type->choices[i], name) == 0) {
            tdi_store_integer(type, item, i);
            return true;
        }
        tdi_suggestion_offer(&suggestion, type->choices[i]);
    }
    tdi_refuse(at, "there is no choice '%.64s'", name);
    for (uint32_t i = 0; i < type->choice_count && !suggestion.best; i++) {
        tdi_error_append(at->error, "%s %s", i == 0 ? "; the choices are" : ",", type->choices[i]);
    }
    return tdi_error_suggest(at->error, &suggestion);
}

static bool read_color(const tdi_at *at, const td_type *type, void *item) {
    const char *text = cJSON_GetStringValue(at->value);
    if (!text || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 || text[7]) {
        return tdi_expect(at, false, "a colour as \"#rrggbb\"");
    }
    tdi_store_integer(type, item, strtoul(text + 1, NULL, 16));
    return true;
}

static bool read_floats(const tdi_at *at, int count, const char *wanted, float *floats) {
    if (!tdi_expect(at, cJSON_IsArray(at->value) && cJSON_GetArraySize(at->value) == count, wanted)) {
        return false;
    }
    TDI_EACH_CHILD(child, at) {
        if (!read_float(&child, &td_type_of_float, &floats[child.index])) {
            return false;
        }
    }
    return true;
}

static bool read_rotation(const tdi_at *at, float *parts) {
    if (!read_floats(at, 4, "a quaternion [x, y, z, w]", parts)) {
        return false;
    }
    double square = 0;
    for (int i = 0; i < 4; i++) {
        square += (double)parts[i] * parts[i];
    }
    // One of length 1 keeps its bits, so that a rotation copied from a dump is the same rotation.
    for (int i = 0; i < 4 && square > 0 && fabs(square - 1) > 1e-6; i++) {
        parts[i] = (float)(parts[i] / sqrt(square));
    }
    return square > 0 ||
           tdi_refuse(at, "a zero quaternion is no rotation; [0, 0, 0, 1] leaves a thing unturned");
}

static bool read_item(const tdi_at *at, const td_type *type, void *item) {
    switch (type->kind) {
    case TD_KIND_BOOL:
        tdi_store_integer(type, item, cJSON_IsTrue(at->value));
        return tdi_expect(at, cJSON_IsBool(at->value), "true or false");
    case TD_KIND_INT:
    case TD_KIND_UINT:
        return read_integer(at, type, item);
    case TD_KIND_F32:
    case TD_KIND_F64:
        return read_float(at, type, item);
    case TD_KIND_ENUM:
        return read_choice(at, type, item);
    case TD_KIND_COLOR:
        return read_color(at, type, item);
    case TD_KIND_STRING:
        return tdi_read_text(at, item);
    case TD_KIND_VEC3:
        return read_floats(at, 3, "three numbers [x, y, z]", item);
    case TD_KIND_QUAT:
        return read_rotation(at, item);
    case TD_KIND_ENTITY:
        memset(item, 0, type->size);
        return tdi_expect(at, cJSON_IsNull(at->value), "null, since only a system can point at an entity");
    case TD_KIND_RECORD:
        memcpy(item, type->record->defaults, type->size);
        return tdi_read_record(at, type->record, item, &(td_field_set){0});
    }
    return tdi_refuse(at, "this field's type cannot be read from a file");
}

static bool read_items(const tdi_at *at, const td_field *field, unsigned char *record) {
    if (!tdi_expect(at, cJSON_IsArray(at->value), "a list")) {
        return false;
    }
    uint32_t count = (uint32_t)cJSON_GetArraySize(at->value);
    bool is_list = field->arity == TD_ARITY_LIST;
    if (is_list ? count > field->capacity : count != field->capacity) {
        return tdi_refuse(at, "expected %s %u items, found %u", is_list ? "at most" : "exactly",
                          field->capacity, count);
    }
    if (is_list) {
        tdi_set_item_count(field, record, count);
    }
    TDI_EACH_CHILD(child, at) {
        if (!read_item(&child, field->type, record + tdi_item_offset(field, child.index))) {
            return false;
        }
    }
    return true;
}

bool tdi_read_field(const tdi_at *member, const td_trait *trait, void *record, td_field_set *passed) {
    if (!member->value) {
        return true;
    }
    int index = tdi_find_field(trait, member->value->string, member->error);
    if (index < 0) {
        return tdi_locate(member->parent);
    }
    const td_field *field = &trait->fields[index];
    td_field_set alone = {0};
    tdi_add_to_set(&alone, (uint32_t)index);
    tdi_add_to_set(passed, (uint32_t)index);
    bool is_read = field->arity == TD_ARITY_ONE
                       ? read_item(member, field->type, (unsigned char *)record + field->offset)
                       : read_items(member, field, record);
    return is_read && (tdi_check_fields(trait, record, alone, member->error) || tdi_locate(member));
}

bool tdi_read_record(const tdi_at *at, const td_trait *trait, void *record, td_field_set *passed) {
    if (!tdi_expect(at, cJSON_IsObject(at->value), "an object of fields, or {} for the defaults")) {
        return false;
    }
    TDI_EACH_CHILD(member, at) {
        if (!tdi_read_field(&member, trait, record, passed)) {
            return false;
        }
    }
    return true;
}
