#include "schema/named.h"

#include "base/varint.h"
#include "schema/packed.h"
#include "schema/record.h"

// A record, a list in it, a record in that, and its values.
enum { DEEPEST = 4 };

static const uint8_t tag_of_kind[] = {
    [TD_KIND_BOOL] = TDI_TAG_BOOL,  [TD_KIND_INT] = TDI_TAG_INT,       [TD_KIND_UINT] = TDI_TAG_UINT,
    [TD_KIND_F32] = TDI_TAG_F32,    [TD_KIND_F64] = TDI_TAG_F64,       [TD_KIND_ENUM] = TDI_TAG_UINT,
    [TD_KIND_COLOR] = TDI_TAG_UINT, [TD_KIND_STRING] = TDI_TAG_TEXT,   [TD_KIND_VEC3] = TDI_TAG_VEC3,
    [TD_KIND_QUAT] = TDI_TAG_QUAT,  [TD_KIND_ENTITY] = TDI_TAG_ENTITY, [TD_KIND_RECORD] = TDI_TAG_RECORD,
};

void tdi_put_entity(tdi_writer *writer, td_entity entity) {
    tdi_put_varint(writer, entity.index);
    tdi_put_varint(writer, entity.generation);
}

td_entity tdi_take_entity(tdi_cursor *cursor) {
    uint32_t index = (uint32_t)tdi_take_varint(cursor);
    return (td_entity){index, (uint32_t)tdi_take_varint(cursor)};
}

static void put_item(tdi_writer *writer, const td_type *type, const void *item) {
    if (type->kind == TD_KIND_ENUM && tdi_load_integer(type, item) < type->choice_count) {
        tdi_put_u8(writer, TDI_TAG_TEXT);
        tdi_put_string(writer, type->choices[tdi_load_integer(type, item)]);
        return;
    }
    uint8_t tag = tag_of_kind[type->kind];
    tdi_put_u8(writer, tag);
    if (tag == TDI_TAG_INT) {
        tdi_put_varint(writer, tdi_zigzag(tdi_load_integer(type, item)));
    } else if (tag == TDI_TAG_UINT) {
        tdi_put_varint(writer, tdi_load_integer(type, item));
    } else if (tag == TDI_TAG_RECORD) {
        tdi_put_named(writer, type->record, item, TDI_ALL_FIELDS);
    } else {
        tdi_pack_item(writer, type, item);
    }
}

void tdi_put_named(tdi_writer *writer, const td_trait *trait, const void *record, td_field_set fields) {
    uint32_t passed = 0;
    for (uint32_t f = 0; f < trait->field_count; f++) {
        passed += tdi_in_set(fields, f);
    }
    tdi_put_varint(writer, passed);
    for (uint32_t f = 0; f < trait->field_count; f++) {
        const td_field *field = &trait->fields[f];
        if (!tdi_in_set(fields, f)) {
            continue;
        }
        uint32_t count = tdi_item_count(field, record);
        tdi_put_string(writer, field->name);
        if (field->arity != TD_ARITY_ONE) {
            tdi_put_u8(writer, TDI_TAG_ITEMS);
            tdi_put_varint(writer, count);
        }
        for (uint32_t i = 0; i < count; i++) {
            put_item(writer, field->type, (const char *)record + tdi_item_offset(field, i));
        }
    }
}

// ---- Reading. Each function takes its value from the cursor, and returns whether it could store it.
// A NULL type or field only skips.

static bool is_numeric(const td_type *type) {
    return type && (type->kind <= TD_KIND_F64 || type->kind == TD_KIND_COLOR);
}

static bool take_integer(tdi_cursor *cursor, uint8_t tag, const td_type *type, void *item) {
    uint64_t value = tag == TDI_TAG_BOOL ? tdi_take_u8(cursor) != 0 : tdi_take_varint(cursor);
    bool is_negative = tag == TDI_TAG_INT && (value & 1);
    value = tag == TDI_TAG_INT ? tdi_unzigzag(value) : value;
    if (!type || !(is_numeric(type) || type->kind == TD_KIND_ENUM)) {
        return false;
    }
    if (type->kind != TD_KIND_F32 && type->kind != TD_KIND_F64) {
        tdi_store_integer(type, item, value);
        uint64_t stored = tdi_load_integer(type, item);
        if (stored == value && is_negative == (type->kind == TD_KIND_INT && stored >> 63)) {
            return true;
        }
    }
    tdi_store_number(type, item, is_negative ? (double)(int64_t)value : (double)value);
    return true;
}

static bool take_float(tdi_cursor *cursor, uint8_t tag, const td_type *type, void *item) {
    float narrow = 0;
    double wide = 0;
    tdi_take(cursor, tag == TDI_TAG_F32 ? (void *)&narrow : &wide,
             tag == TDI_TAG_F32 ? sizeof narrow : sizeof wide);
    if (is_numeric(type)) {
        tdi_store_number(type, item, tag == TDI_TAG_F32 ? narrow : wide);
    }
    return is_numeric(type);
}

static bool take_text(tdi_cursor *cursor, const td_type *type, void *item) {
    const char *text = tdi_take_string(cursor);
    if (type && type->kind == TD_KIND_STRING) {
        memcpy(item, (const void *)&text, sizeof text);
        return true;
    }
    for (uint32_t i = 0; type && i < type->choice_count; i++) {
        if (strcmp(type->choices[i], text) == 0) {
            tdi_store_integer(type, item, i);
            return true;
        }
    }
    return false;
}

static bool take_fixed(tdi_cursor *cursor, size_t size, bool fits, void *item) {
    unsigned char skipped[sizeof(td_quat)];
    return tdi_take(cursor, fits ? item : skipped, size) && fits;
}

static bool take_record(tdi_cursor *cursor, const td_trait *trait, void *record, td_field_set *read,
                        int depth);

static bool take_item(tdi_cursor *cursor, uint8_t tag, const td_type *type, void *item, int depth) {
    bool fits = type && tag_of_kind[type->kind] == tag;
    switch (tag) {
    case TDI_TAG_BOOL:
    case TDI_TAG_INT:
    case TDI_TAG_UINT:
        return take_integer(cursor, tag, type, item);
    case TDI_TAG_F32:
    case TDI_TAG_F64:
        return take_float(cursor, tag, type, item);
    case TDI_TAG_TEXT:
        return take_text(cursor, type, item);
    case TDI_TAG_VEC3:
        return take_fixed(cursor, sizeof(td_vec3), fits, item);
    case TDI_TAG_QUAT:
        return take_fixed(cursor, sizeof(td_quat), fits, item);
    case TDI_TAG_ENTITY:
        return take_fixed(cursor, sizeof(td_entity), fits, item);
    case TDI_TAG_RECORD:
        if (fits) {
            memcpy(item, type->record->defaults, type->size);
        }
        return take_record(cursor, fits ? type->record : NULL, item, NULL, depth + 1) && fits;
    default:
        return tdi_cursor_fail(cursor);
    }
}

// A single value reads into a list as its only item, and a list into a single value as its first.
static bool take_field(tdi_cursor *cursor, const td_field *field, void *record, int depth) {
    uint8_t tag = tdi_take_u8(cursor);
    uint64_t count = tag == TDI_TAG_ITEMS ? tdi_take_varint(cursor) : 1;
    uint32_t stored = 0;
    for (uint64_t i = 0; i < count && !cursor->failed; i++) {
        // A list closes up over an item that no longer fits. In an array, position has a meaning.
        uint64_t at = field && field->arity == TD_ARITY_ARRAY ? i : stored;
        bool has_room = field && at < field->capacity;
        void *item = has_room ? (char *)record + tdi_item_offset(field, (uint32_t)at) : NULL;
        stored += take_item(cursor, tag == TDI_TAG_ITEMS ? tdi_take_u8(cursor) : tag,
                            has_room ? field->type : NULL, item, depth);
    }
    if (!field || (stored == 0 && (count > 0 || field->arity != TD_ARITY_LIST))) {
        return false;
    }
    tdi_set_item_count(field, record, stored);
    return true;
}

static bool take_record(tdi_cursor *cursor, const td_trait *trait, void *record, td_field_set *read,
                        int depth) {
    uint64_t count = tdi_take_varint(cursor);
    if (depth > DEEPEST) {
        return tdi_cursor_fail(cursor);
    }
    for (uint64_t i = 0; i < count && !cursor->failed; i++) {
        const char *name = tdi_take_string(cursor);
        int f = trait ? tdi_find_field(trait, name, NULL) : -1;
        if (take_field(cursor, f < 0 ? NULL : &trait->fields[f], record, depth) && read) {
            tdi_add_to_set(read, (uint32_t)f);
        }
    }
    return !cursor->failed;
}

bool tdi_take_named(tdi_cursor *cursor, const td_trait *trait, void *record, td_field_set *read) {
    if (read) {
        *read = (td_field_set){0};
    }
    return take_record(cursor, trait, record, read, 0);
}

void tdi_skip_named_item(tdi_cursor *cursor, uint8_t tag) {
    take_item(cursor, tag, NULL, NULL, 0);
}
