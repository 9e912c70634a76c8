#include "schema/packed.h"

#include "schema/record.h"

#include <math.h>

// Platforms disagree on the sign and payload of a NaN that they compute.
void tdi_canonical_nans(const td_type *type, void *item) {
    if (type->kind == TD_KIND_F64) {
        double value;
        memcpy(&value, item, sizeof value);
        if (isnan(value)) {
            memcpy(item, &(uint64_t){0x7ff8000000000000}, sizeof value);
        }
    }
    for (uint32_t i = 0; i < tdi_float_count(type); i++) {
        float value;
        memcpy(&value, (char *)item + i * sizeof value, sizeof value);
        if (isnan(value)) {
            memcpy((char *)item + i * sizeof value, &(uint32_t){0x7fc00000}, sizeof value);
        }
    }
}

void tdi_pack_item(tdi_writer *writer, const td_type *type, const void *item) {
    if (type->kind == TD_KIND_STRING) {
        tdi_put_string(writer, tdi_load_string(item));
    } else if (type->kind == TD_KIND_RECORD) {
        for (uint32_t i = 0; i < type->record->field_count; i++) {
            tdi_pack_field(writer, &type->record->fields[i], item);
        }
    } else {
        unsigned char copy[sizeof(td_quat)];
        memcpy(copy, item, type->size);
        tdi_canonical_nans(type, copy);
        tdi_put(writer, copy, type->size);
    }
}

void tdi_pack_field(tdi_writer *writer, const td_field *field, const void *record) {
    uint32_t count = tdi_item_count(field, record);
    if (field->arity == TD_ARITY_LIST) {
        tdi_put_varint(writer, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        tdi_pack_item(writer, field->type, (const char *)record + tdi_item_offset(field, i));
    }
}

static void unpack_item(tdi_cursor *cursor, const td_type *type, void *item) {
    if (type->kind == TD_KIND_STRING) {
        const char *text = tdi_take_string(cursor);
        memcpy(item, (const void *)&text, sizeof text);
    } else if (type->kind == TD_KIND_RECORD) {
        for (uint32_t i = 0; i < type->record->field_count; i++) {
            tdi_unpack_field(cursor, &type->record->fields[i], item);
        }
    } else if (type->kind == TD_KIND_BOOL) {
        tdi_store_integer(type, item, tdi_take_u8(cursor));
    } else {
        tdi_take(cursor, item, type->size);
    }
}

bool tdi_unpack_field(tdi_cursor *cursor, const td_field *field, void *record) {
    uint64_t count = field->arity == TD_ARITY_LIST ? tdi_take_varint(cursor) : field->capacity;
    if (count > field->capacity) {
        return tdi_cursor_fail(cursor);
    }
    tdi_set_item_count(field, record, (uint32_t)count);
    for (uint32_t i = 0; i < count; i++) {
        unpack_item(cursor, field->type, (char *)record + tdi_item_offset(field, i));
    }
    return !cursor->failed;
}

td_field_set tdi_differing_fields(tdi_writer *scratch, const td_trait *trait, const void *a, const void *b) {
    td_field_set differing = {0};
    for (uint32_t i = 0; i < trait->field_count; i++) {
        tdi_writer_clear(scratch);
        tdi_pack_field(scratch, &trait->fields[i], a);
        size_t size = scratch->size;
        tdi_pack_field(scratch, &trait->fields[i], b);
        if (scratch->failed || scratch->size != 2 * size ||
            memcmp(scratch->data, scratch->data + size, size) != 0) {
            tdi_add_to_set(&differing, i);
        }
    }
    return differing;
}
