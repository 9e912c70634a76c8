#include "mods/rows.h"

#include "scene/content.h"
#include "schema/record.h"

#include <math.h>
#include <tandem/physics.h>

// ---- The whitelist

static bool list_row(tdi_mod_rows *rows, const td_game *game, const char *name, bool is_insertable,
                     td_error *error) {
    const tdi_trait *trait = tdi_game_trait(game, name, error);
    if (!trait) {
        return false;
    }
    if (!tdi_is_hashed(trait) || trait->flags & (TD_TRAIT_INPUT | TD_TRAIT_EVENT)) {
        return td_fail(error, TD_BAD_DATA, "'%s' is local or an input, so a mod cannot write it", name);
    }
    uint32_t i = 0;
    while (i < rows->count && rows->items[i].trait != trait->declared) {
        i++;
    }
    rows->items[i] =
        (tdi_mod_row){trait->name, trait->declared, is_insertable || rows->items[i].is_insertable,
                      strcmp(name, "transform") == 0, strcmp(name, "material") == 0};
    rows->count += i == rows->count;
    return true;
}

bool tdi_list_rows(tdi_mod_rows *rows, const td_game *game, const tdi_modding *modding, td_error *error) {
    *rows = (tdi_mod_rows){0};
    bool ok = list_row(rows, game, "transform", false, error) &&
              list_row(rows, game, "material", false, error) && list_row(rows, game, "label", true, error);
    for (uint32_t i = 0; ok && i < modding->components.count; i++) {
        ok = list_row(rows, game, modding->components.items[i], false, error) ||
             tdi_error_prefix(error, "modding.components[%u]: ", i);
    }
    for (uint32_t i = 0; ok && i < modding->insertable.count; i++) {
        ok = list_row(rows, game, modding->insertable.items[i], true, error) ||
             tdi_error_prefix(error, "modding.insertable[%u]: ", i);
    }
    return ok;
}

const tdi_mod_row *tdi_find_row(const tdi_mod_rows *rows, const char *name, td_error *error) {
    tdi_suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < rows->count; i++) {
        if (strcmp(rows->items[i].name, name) == 0) {
            return &rows->items[i];
        }
    }
    for (uint32_t i = 0; error && i < rows->count; i++) {
        tdi_suggestion_offer(&suggestion, rows->items[i].name);
    }
    td_fail(error, TD_BAD_DATA, "the game whitelists no component '%.64s'", name);
    tdi_error_suggest(error, &suggestion);
    return NULL;
}

// ---- Values

// TDI_VALUE_KINDS if there is none.
static tdi_value_kind kind_for(const td_field *field) {
    static const tdi_value_kind kinds[] = {
        [TD_KIND_BOOL] = TDI_VALUE_BOOLEAN, [TD_KIND_INT] = TDI_VALUE_NUMBER,
        [TD_KIND_UINT] = TDI_VALUE_NUMBER,  [TD_KIND_F32] = TDI_VALUE_NUMBER,
        [TD_KIND_F64] = TDI_VALUE_NUMBER,   [TD_KIND_ENUM] = TDI_VALUE_TEXT,
        [TD_KIND_COLOR] = TDI_VALUE_RGBA,   [TD_KIND_STRING] = TDI_VALUE_TEXT,
        [TD_KIND_VEC3] = TDI_VALUE_VEC3,    [TD_KIND_QUAT] = TDI_VALUE_QUAT,
        [TD_KIND_ENTITY] = TDI_VALUE_KINDS, [TD_KIND_RECORD] = TDI_VALUE_KINDS};
    return field->arity == TD_ARITY_ONE ? kinds[field->type->kind] : TDI_VALUE_KINDS;
}

bool tdi_check_row_field(const tdi_mod_row *row, uint32_t field, td_error *error) {
    if (field >= row->trait->field_count) {
        return td_fail(error, TD_BAD_DATA, "'%s' has no field with the id %u", row->name, field);
    }
    return kind_for(&row->trait->fields[field]) != TDI_VALUE_KINDS ||
           td_fail(error, TD_BAD_DATA, "%s.%s holds a list, a record or an entity, which no value can",
                   row->name, row->trait->fields[field].name);
}

bool tdi_copy_mod_text(tdi_text text, char copy[TDI_MAX_MOD_TEXT + 1], td_error *error) {
    if (text.size > TDI_MAX_MOD_TEXT) {
        return td_fail(error, TD_BAD_DATA, "text of %zu bytes is past the limit of %d", text.size,
                       TDI_MAX_MOD_TEXT);
    }
    memcpy(copy, text.data, text.size);
    copy[text.size] = 0;
    return strlen(copy) == text.size || td_fail(error, TD_BAD_DATA, "text cannot hold a zero byte");
}

bool tdi_check_mod_position(td_vec3 at, td_error *error) {
    return (fabsf(at.x) <= TD_MAX_DISTANCE && fabsf(at.y) <= TD_MAX_DISTANCE &&
            fabsf(at.z) <= TD_MAX_DISTANCE) ||
           td_fail(error, TD_BAD_DATA, "a position must be finite, and within %d m of the origin",
                   TD_MAX_DISTANCE);
}

static bool store_number(const td_type *type, double number, void *item, td_error *error) {
    if (!isfinite(number) || (type->kind == TD_KIND_F32 && !isfinite((float)number))) {
        return td_fail(error, TD_BAD_DATA, "the number is not finite");
    }
    tdi_store_number(type, item, number);
    return type->kind == TD_KIND_F32 || tdi_load_number(type, item) == number ||
           td_fail(error, TD_BAD_DATA, "%g is not a whole number that it can hold", number);
}

static bool store_choice(const td_type *type, const char *name, void *item, td_error *error) {
    tdi_suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < type->choice_count; i++) {
        if (strcmp(type->choices[i], name) == 0) {
            tdi_store_integer(type, item, i);
            return true;
        }
        tdi_suggestion_offer(&suggestion, type->choices[i]);
    }
    td_fail(error, TD_BAD_DATA, "'%.64s' is none of its choices", name);
    return tdi_error_suggest(error, &suggestion);
}

static bool store_text(const td_field *field, const char *text, td_bytes content, void *item,
                       td_error *error) {
    if (field->type->kind == TD_KIND_ENUM) {
        return store_choice(field->type, text, item, error);
    }
    *(const char **)item = text;
    return !*text ||
           (field->is_model ? tdi_content_model(content, text, &(tdi_model){0}, error)
                            : !field->media || tdi_content_has_medium(content, field->media, text, error));
}

static bool store_color(const float rgba[4], td_color *color, td_error *error) {
    *color = 0;
    for (int i = 0; i < 3; i++) {
        if (!(rgba[i] >= 0 && rgba[i] <= 1)) {
            return td_fail(error, TD_BAD_DATA, "each part of a colour is from 0 to 1");
        }
        *color = *color << 8 | (td_color)lroundf(rgba[i] * 255);
    }
    return rgba[3] == 1 || td_fail(error, TD_BAD_DATA, "a colour's a must be 1; a material has an opacity");
}

// One that is of length 1 already is left alone, so that writing back what was read changes nothing.
static bool store_rotation(const float q[4], td_quat *rotation, td_error *error) {
    float square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    if (!isfinite(square) || square < 1e-6F) {
        return td_fail(error, TD_BAD_DATA, "a rotation must be finite, and not zero");
    }
    *rotation = (td_quat){q[0], q[1], q[2], q[3]};
    *rotation = fabsf(square - 1) < 1e-5F ? *rotation : td_quat_normalize(*rotation);
    return true;
}

static bool store_item(const tdi_mod_row *row, const tdi_field_value *value, td_bytes content, void *item,
                       char *storage, td_error *error) {
    const td_field *field = &row->trait->fields[value->field];
    if (value->kind != kind_for(field)) {
        return td_fail(error, TD_BAD_DATA, "expected %s, found %s", tdi_value_kind_name(kind_for(field)),
                       tdi_value_kind_name(value->kind));
    }
    switch (value->kind) {
    case TDI_VALUE_NUMBER:
        return store_number(field->type, value->number, item, error);
    case TDI_VALUE_BOOLEAN:
        *(bool *)item = value->boolean;
        return true;
    case TDI_VALUE_TEXT:
        return tdi_copy_mod_text(value->text, storage, error) &&
               store_text(field, storage, content, item, error);
    case TDI_VALUE_VEC3:
        memcpy(item, value->floats, sizeof(td_vec3));
        return !row->is_transform || tdi_check_mod_position(*(td_vec3 *)item, error);
    case TDI_VALUE_QUAT:
        return store_rotation(value->floats, item, error);
    default:
        return store_color(value->floats, item, error);
    }
}

bool tdi_store_value(const tdi_mod_row *row, const tdi_field_value *value, td_bytes content, void *record,
                     char storage[TDI_MAX_MOD_TEXT + 1], td_error *error) {
    const td_field *field = &row->trait->fields[value->field];
    td_field_set alone = {0};
    tdi_add_to_set(&alone, value->field);
    return (store_item(row, value, content, (char *)record + field->offset, storage, error) ||
            tdi_error_prefix(error, "%s.%s: ", row->name, field->name)) &&
           tdi_check_fields(row->trait, record, alone, error);
}

void tdi_load_value(const tdi_mod_row *row, const void *record, tdi_field_value *value) {
    const td_field *field = &row->trait->fields[value->field];
    const td_type *type = field->type;
    const void *item = (const char *)record + field->offset;
    value->kind = kind_for(field);
    if (value->kind == TDI_VALUE_NUMBER) {
        value->number = tdi_load_number(type, item);
    } else if (value->kind == TDI_VALUE_BOOLEAN) {
        value->boolean = *(const bool *)item;
    } else if (value->kind == TDI_VALUE_TEXT) {
        uint64_t choice = type->kind == TD_KIND_ENUM ? tdi_load_integer(type, item) : 0;
        const char *text = type->kind != TD_KIND_ENUM    ? tdi_load_string(item)
                           : choice < type->choice_count ? type->choices[choice]
                                                         : "";
        value->text = (tdi_text){text, tdi_whole_characters(text, TDI_MAX_MOD_TEXT)};
    } else if (value->kind == TDI_VALUE_RGBA) {
        for (int i = 0; i < 3; i++) {
            value->floats[i] = (float)(*(const td_color *)item >> (16 - 8 * i) & 0xff) / 255;
        }
        value->floats[3] = 1;
    } else {
        value->floats[3] = 0;
        memcpy(value->floats, item, type->size);
    }
}
