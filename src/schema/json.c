#include "schema/json.h"

#include "base/characters.h"
#include "schema/record.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

tdi_entity_id tdi_id_of(td_entity entity) {
    tdi_entity_id id;
    const char *range = entity.index >> 31 ? "local" : "";
    uint32_t slot = entity.index & INT32_MAX;
    uint32_t life = entity.generation / 2 + 1;
    (void)snprintf(id.text, sizeof id.text, life > 1 ? "%s%" PRIu32 "v%" PRIu32 : "%s%" PRIu32, range, slot,
                   life);
    return id;
}

static void put_text(tdi_writer *writer, const char *text) {
    tdi_put(writer, text, strlen(text));
}

void tdi_json_string(tdi_writer *writer, const char *text) {
    tdi_put_u8(writer, '"');
    while (*text) {
        const char *start = text;
        uint32_t character = tdi_take_character(&text);
        if (tdi_is_control(character)) {
            tdi_print(writer, "\\u%04" PRIx32, character);
        } else if (character == TDI_NO_CHARACTER) {
            put_text(writer, "\xef\xbf\xbd");
        } else if (character == '"' || character == '\\') {
            tdi_print(writer, "\\%c", *start);
        } else {
            tdi_put(writer, start, (size_t)(text - start));
        }
    }
    tdi_put_u8(writer, '"');
}

static void put_number(tdi_writer *writer, double value, bool is_narrow) {
    char text[32] = "null";
    for (int digits = is_narrow ? 6 : 15; isfinite(value) && digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        double read = strtod(text, NULL);
        if ((is_narrow ? (float)read : read) == value) {
            break;
        }
    }
    put_text(writer, text);
}

static void put_floats(tdi_writer *writer, const td_type *type, const void *item) {
    float values[4];
    uint32_t count = tdi_float_count(type);
    memcpy(values, item, type->size);
    for (uint32_t i = 0; i < count; i++) {
        put_text(writer, count == 1 ? "" : i == 0 ? "[" : ",");
        put_number(writer, values[i], true);
    }
    put_text(writer, count == 1 ? "" : "]");
}

static void put_whole(tdi_writer *writer, const td_type *type, uint64_t value) {
    if (type->kind == TD_KIND_BOOL) {
        put_text(writer, value ? "true" : "false");
    } else if (type->kind == TD_KIND_COLOR) {
        tdi_print(writer, "\"#%06" PRIx64 "\"", value & 0xffffff);
    } else if (value < type->choice_count) {
        tdi_json_string(writer, type->choices[value]);
    } else if (type->kind == TD_KIND_INT) {
        tdi_print(writer, "%" PRId64, (int64_t)value);
    } else {
        tdi_print(writer, "%" PRIu64, value);
    }
}

static void put_item(tdi_writer *writer, const td_type *type, const void *item) {
    if (tdi_float_count(type)) {
        put_floats(writer, type, item);
    } else if (type->kind == TD_KIND_F64) {
        double value;
        memcpy(&value, item, sizeof value);
        put_number(writer, value, false);
    } else if (type->kind == TD_KIND_STRING) {
        tdi_json_string(writer, tdi_load_string(item));
    } else if (type->kind == TD_KIND_ENTITY) {
        td_entity entity;
        memcpy(&entity, item, sizeof entity);
        tdi_print(writer, entity.generation ? "\"%s\"" : "null", tdi_id_of(entity).text);
    } else if (type->kind == TD_KIND_RECORD) {
        tdi_json_record(writer, type->record, item);
    } else {
        put_whole(writer, type, tdi_load_integer(type, item));
    }
}

void tdi_json_field(tdi_writer *writer, const td_field *field, const void *record) {
    bool is_array = field->arity != TD_ARITY_ONE;
    put_text(writer, is_array ? "[" : "");
    for (uint32_t i = 0; i < tdi_item_count(field, record); i++) {
        put_text(writer, i ? "," : "");
        put_item(writer, field->type, (const char *)record + tdi_item_offset(field, i));
    }
    put_text(writer, is_array ? "]" : "");
}

void tdi_json_record(tdi_writer *writer, const td_trait *trait, const void *record) {
    tdi_put_u8(writer, '{');
    for (uint32_t i = 0; i < trait->field_count; i++) {
        put_text(writer, i ? "," : "");
        tdi_json_string(writer, trait->fields[i].name);
        tdi_put_u8(writer, ':');
        tdi_json_field(writer, &trait->fields[i], record);
    }
    tdi_put_u8(writer, '}');
}
