#include "net/codec.h"

#include "net/units.h"
#include "schema/packed.h"
#include "schema/record.h"

#include <tandem/world.h>

// ---- Real numbers

static uint32_t real_count(const td_type *type) {
    return type->kind == TD_KIND_F64 ? 1 : tdi_float_count(type);
}

static uint32_t real_size(const td_type *type) {
    return type->kind == TD_KIND_F64 ? sizeof(double) : sizeof(float);
}

void tdi_round_items(const td_field *field, void *items, uint32_t count) {
    uint32_t size = real_size(field->type);
    uint32_t reals = field->precision > 0 ? count * real_count(field->type) : 0;
    for (unsigned char *real = items; reals > 0; reals--, real += size) {
        uint64_t units = tdi_units_of(tdi_load_real(real, size), field->precision);
        tdi_store_real(real, size, tdi_value_of(units, field->precision));
    }
}

// With a precision, its units. Without one, a bit says whether any of its own bits are set, and so follow.
static void put_real(tdi_bit_writer *writer, const void *real, uint32_t size, double precision) {
    if (precision > 0) {
        tdi_put_integer(writer, tdi_units_of(tdi_load_real(real, size), precision));
        return;
    }
    uint64_t raw = 0;
    memcpy(&raw, real, size);
    tdi_put_bits(writer, raw != 0, 1);
    tdi_put_bits(writer, raw, raw ? size * 8 : 0);
}

static void take_real(tdi_bit_reader *reader, void *real, uint32_t size, double precision) {
    if (precision > 0) {
        tdi_store_real(real, size, tdi_value_of(tdi_take_integer(reader), precision));
        return;
    }
    uint64_t raw = tdi_take_bits(reader, tdi_take_bits(reader, 1) ? size * 8 : 0);
    memcpy(real, &raw, size);
}

// ---- Items and fields

static void put_entity(tdi_bit_writer *writer, const void *item) {
    td_entity entity;
    memcpy(&entity, item, sizeof entity);
    entity = td_is_local(entity) ? TD_NONE : entity;
    tdi_put_number(writer, entity.generation);
    tdi_put_number(writer, entity.index);
}

static uint32_t take_up_to(tdi_bit_reader *reader, uint32_t most) {
    uint64_t value = tdi_take_number(reader);
    return value <= most ? (uint32_t)value : tdi_cursor_fail(reader->bytes);
}

static void take_entity(tdi_bit_reader *reader, void *item) {
    td_entity entity;
    entity.generation = take_up_to(reader, UINT32_MAX);
    entity.index = take_up_to(reader, INT32_MAX);
    memcpy(item, &entity, sizeof entity);
}

static void take_string(tdi_bit_reader *reader, void *item) {
    const char *text = tdi_take_text(reader, TD_MAX_TEXT);
    memcpy(item, (const void *)&text, sizeof text);
}

static void put_item(tdi_bit_writer *writer, const td_field *field, const unsigned char *item) {
    const td_type *type = field->type;
    switch (type->kind) {
    case TD_KIND_BOOL:
        tdi_put_bits(writer, *item != 0, 1);
        break;
    case TD_KIND_INT:
        tdi_put_integer(writer, tdi_load_integer(type, item));
        break;
    case TD_KIND_UINT:
    case TD_KIND_COLOR:
        tdi_put_number(writer, tdi_load_integer(type, item));
        break;
    case TD_KIND_ENUM: {
        // A client refuses a choice that does not exist, so a system's slip is sent as the first.
        uint64_t choice = tdi_load_integer(type, item);
        tdi_put_number(writer, choice < type->choice_count ? choice : 0);
        break;
    }
    case TD_KIND_STRING:
        tdi_put_text(writer, tdi_load_string(item));
        break;
    case TD_KIND_ENTITY:
        put_entity(writer, item);
        break;
    case TD_KIND_RECORD:
        tdi_put_rounded(writer, type->record, item);
        break;
    default:
        for (uint32_t i = 0; i < real_count(type); i++) {
            put_real(writer, item + i * real_size(type), real_size(type), field->precision);
        }
    }
}

static void take_item(tdi_bit_reader *reader, const td_field *field, unsigned char *item) {
    const td_type *type = field->type;
    switch (type->kind) {
    case TD_KIND_BOOL:
        *item = (unsigned char)tdi_take_bits(reader, 1);
        break;
    case TD_KIND_INT:
        tdi_store_integer(type, item, tdi_take_integer(reader));
        break;
    case TD_KIND_UINT:
    case TD_KIND_COLOR:
        tdi_store_integer(type, item, tdi_take_number(reader));
        break;
    case TD_KIND_ENUM:
        tdi_store_integer(type, item, take_up_to(reader, type->choice_count - 1));
        break;
    case TD_KIND_STRING:
        take_string(reader, item);
        break;
    case TD_KIND_ENTITY:
        take_entity(reader, item);
        break;
    case TD_KIND_RECORD:
        tdi_take_rounded(reader, type->record, item);
        break;
    default:
        for (uint32_t i = 0; i < real_count(type); i++) {
            take_real(reader, item + i * real_size(type), real_size(type), field->precision);
        }
    }
}

void tdi_put_field(tdi_bit_writer *writer, const td_field *field, const unsigned char *record) {
    uint32_t count = tdi_item_count(field, record);
    if (field->arity == TD_ARITY_LIST) {
        tdi_put_number(writer, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        put_item(writer, field, record + tdi_item_offset(field, i));
    }
}

void tdi_take_field(tdi_bit_reader *reader, const td_field *field, unsigned char *record) {
    uint32_t count = field->capacity;
    if (field->arity == TD_ARITY_LIST) {
        count = take_up_to(reader, field->capacity);
        tdi_set_item_count(field, record, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        take_item(reader, field, record + tdi_item_offset(field, i));
    }
}

// ---- Records

void tdi_put_set(tdi_bit_writer *writer, td_field_set fields, uint32_t count) {
    tdi_put_bits(writer, fields.bits[0], count < 64 ? count : 64);
    tdi_put_bits(writer, fields.bits[1], count < 64 ? 0 : count - 64);
}

td_field_set tdi_take_set(tdi_bit_reader *reader, uint32_t count) {
    td_field_set fields;
    fields.bits[0] = tdi_take_bits(reader, count < 64 ? count : 64);
    fields.bits[1] = tdi_take_bits(reader, count < 64 ? 0 : count - 64);
    return fields;
}

void tdi_put_rounded(tdi_bit_writer *writer, const td_trait *trait, const unsigned char *record) {
    for (uint32_t i = 0; i < trait->field_count; i++) {
        tdi_put_field(writer, &trait->fields[i], record);
    }
}

void tdi_take_rounded(tdi_bit_reader *reader, const td_trait *trait, unsigned char *record) {
    for (uint32_t i = 0; i < trait->field_count; i++) {
        tdi_take_field(reader, &trait->fields[i], record);
    }
}

void tdi_put_exact(tdi_writer *writer, const td_trait *trait, const void *record, td_field_set fields) {
    tdi_bit_writer bits = {.bytes = writer};
    tdi_put_set(&bits, fields, trait->field_count);
    tdi_align_writer(&bits);
    for (uint32_t i = 0; i < trait->field_count; i++) {
        if (tdi_in_set(fields, i)) {
            tdi_pack_field(writer, &trait->fields[i], record);
        }
    }
}

td_field_set tdi_take_exact(tdi_cursor *cursor, const td_trait *trait, void *record) {
    td_field_set fields = tdi_take_set(&(tdi_bit_reader){.bytes = cursor}, trait->field_count);
    for (uint32_t i = 0; i < trait->field_count && !cursor->failed; i++) {
        if (tdi_in_set(fields, i)) {
            tdi_unpack_field(cursor, &trait->fields[i], record);
        }
    }
    return fields;
}

// ---- Entity fields

void tdi_each_reference(const td_field *field, unsigned char *record, tdi_reference_visitor *visit,
                        void *context) {
    const td_type *type = field->type;
    uint32_t count = type->kind == TD_KIND_ENTITY || type->record ? tdi_item_count(field, record) : 0;
    for (uint32_t i = 0; i < count; i++) {
        unsigned char *item = record + tdi_item_offset(field, i);
        for (uint32_t k = 0; type->record && k < type->record->field_count; k++) {
            tdi_each_reference(&type->record->fields[k], item, visit, context);
        }
        if (!type->record && !td_is_none(*(td_entity *)(void *)item)) {
            visit((td_entity *)(void *)item, context);
        }
    }
}
