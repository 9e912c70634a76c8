// Each property is turned into the JSON that a scene file would have for its field, and is then read as that.
#include "files/tiled/properties.h"

#include "files/values.h"
#include "schema/record.h"

#include <errno.h>

// A property whose name starts so is a note for people.
#define NOTE '_'

// Parts a list's name from a suffix that tells its items apart, as in "plates.2".
#define ITEM '.'

static const char *text_of(const tdi_at *at, const char *key, const char *otherwise) {
    const char *text = cJSON_GetStringValue(tdi_member(at, key).value);
    return text ? text : otherwise;
}

// The JSON goes to `items`, which is a list. Each function returns false with an error.
typedef struct conversion {
    tdi_tiled *map;
    const tdi_at *at; // For errors.
    const td_field *field;
    cJSON *items;
} conversion;

static size_t weight_of(const cJSON *item) {
    size_t weight = sizeof *item + (item->valuestring ? strlen(item->valuestring) : 0);
    for (const cJSON *child = item->child; child; child = child->next) {
        weight += weight_of(child);
    }
    return weight;
}

static bool add(const conversion *c, cJSON *item) {
    if (!item || !cJSON_AddItemToArray(c->items, item)) {
        return tdi_out_of_memory(c->at->error);
    }
    c->map->property_bytes += weight_of(item);
    return c->map->property_bytes <= TDI_MAX_MAP_PROPERTY_MIB * TDI_MIB ||
           tdi_refuse(c->at,
                      "the map's properties pass the limit of %d MiB, with a tile's counted for each object",
                      TDI_MAX_MAP_PROPERTY_MIB);
}

static bool add_color(const conversion *c, const char *text) {
    td_color color;
    float alpha;
    return tdi_tiled_color(c->at, text, &color, &alpha) &&
           (alpha == 1 || tdi_unsupported(c->at, "a translucent colour", "set its alpha to 255")) &&
           add(c, cJSON_CreateString(tdi_tiled_text(c->map, "#%06x", color)));
}

// Tiled has no vectors, so text stands for them: "1, 2, 3".
static bool add_text(const conversion *c, const char *text) {
    td_kind kind = c->field->type->kind;
    if (kind == TD_KIND_COLOR) {
        return !*text || add_color(c, text);
    }
    bool is_vector = kind == TD_KIND_VEC3 || kind == TD_KIND_QUAT;
    const char *json = is_vector && *text != '[' ? tdi_tiled_text(c->map, "[%s]", text) : text;
    errno = 0;
    cJSON *parsed =
        kind == TD_KIND_STRING || kind == TD_KIND_ENUM ? NULL : cJSON_ParseWithOpts(json, NULL, true);
    return add(c, parsed || errno == ENOMEM ? parsed : cJSON_CreateString(text));
}

static bool add_lines(const conversion *c, const char *text) {
    for (text += strspn(text, "\r\n"); *text; text += strspn(text, "\r\n")) {
        int length = (int)strcspn(text, "\r\n");
        if (!add_text(c, tdi_tiled_text(c->map, "%.*s", length, text))) {
            return false;
        }
        text += length;
    }
    return true;
}

static bool add_reference(const conversion *c, const cJSON *value) {
    double id = cJSON_IsNumber(value) ? value->valuedouble : -1;
    uint32_t found = id > 0 && id <= UINT32_MAX ? tdi_map_get(&c->map->key_by_id, (uint64_t)id) : TDI_ABSENT;
    return id == 0 || (found != TDI_ABSENT
                           ? add(c, cJSON_CreateString(c->map->keys.items[found]))
                           : tdi_refuse(c->at, "it refers to the object %.15g, which is not on the map", id));
}

static bool add_value(const conversion *c, const tdi_at *property) {
    const char *type = text_of(property, "type", "string");
    tdi_at value = tdi_member(property, "value");
    if (!value.value) {
        return tdi_refuse(c->at, "the key 'value' is missing");
    }
    if (strcmp(type, "object") == 0) {
        return add_reference(c, value.value);
    }
    if (strcmp(type, "list") == 0 && c->field->arity != TD_ARITY_ONE && cJSON_IsArray(value.value)) {
        bool ok = true;
        TDI_EACH_CHILD(item, &value) {
            ok = ok && add_value(c, &item);
        }
        return ok;
    }
    if (cJSON_IsString(value.value)) {
        return (c->field->arity == TD_ARITY_ONE ? add_text : add_lines)(c, value.value->valuestring);
    }
    return add(c, cJSON_Duplicate(value.value, true));
}

static bool names(const char *name, const td_field *field) {
    size_t length = strlen(field->name);
    return strncmp(name, field->name, length) == 0 &&
           (!name[length] || (name[length] == ITEM && field->arity != TD_ARITY_ONE));
}

static bool read_field(tdi_tiled *map, const tdi_at *owner, tdi_target *target, const td_field *field) {
    tdi_at all = tdi_member(owner, "properties");
    cJSON title = {.string = (char *)field->name};
    tdi_at at = {.value = &title, .file = owner->file, .error = owner->error, .parent = owner};
    conversion c = {map, &at, field, cJSON_CreateArray()};
    bool ok = c.items || tdi_out_of_memory(owner->error);
    uint32_t given = 0;
    TDI_EACH_CHILD(property, &all) {
        if (ok && names(text_of(&property, "name", ""), field)) {
            ok = add_value(&c, &property) &&
                 (!given++ || field->arity != TD_ARITY_ONE || tdi_refuse(&at, "the property is given twice"));
        }
    }
    const cJSON *value = !ok || !given ? NULL : field->arity == TD_ARITY_ONE ? c.items->child : c.items;
    if (value) {
        title = *value;
        title.string = (char *)field->name;
        ok = tdi_read_field(&at, target->trait, target->record, &target->passed);
    }
    // The record's strings point into it.
    if (!TDI_PUSH(&tdi_heap, &map->documents, c.items)) {
        cJSON_Delete(c.items);
        return tdi_out_of_memory(owner->error);
    }
    return ok;
}

static bool read_property(tdi_tiled *map, const tdi_at *owner, const char *name, tdi_target *targets,
                          size_t count) {
    tdi_suggestion suggestion = {.typed = name};
    for (size_t t = 0; t < count; t++) {
        tdi_target *target = &targets[t];
        for (uint32_t i = 0; target->trait && i < target->trait->field_count; i++) {
            if (names(name, &target->trait->fields[i])) {
                return read_field(map, owner, target, &target->trait->fields[i]);
            }
            tdi_suggestion_offer(&suggestion, target->trait->fields[i].name);
        }
    }
    tdi_refuse(owner, "nothing here takes the property '%.64s'", name);
    return suggestion.best
               ? tdi_error_suggest(owner->error, &suggestion)
               : tdi_error_append(owner->error, "; to keep it as a note, start its name with '%c'", NOTE);
}

bool tdi_read_properties(tdi_tiled *map, const tdi_at *owner, tdi_target *targets, size_t count) {
    enum { MOST_PROPERTIES = 256 };
    tdi_at all = tdi_member(owner, "properties");
    if (!tdi_tiled_list(&all)) {
        return false;
    }
    if (cJSON_GetArraySize(all.value) > MOST_PROPERTIES) {
        return tdi_refuse(owner, "it may have at most %d properties", MOST_PROPERTIES);
    }
    TDI_EACH_CHILD(property, &all) {
        const char *name = text_of(&property, "name", NULL);
        if (!name) {
            return tdi_refuse(&property, "a property needs a \"name\"");
        }
        if (*name != NOTE && !read_property(map, owner, name, targets, count)) {
            return false;
        }
    }
    return true;
}

bool tdi_offer(tdi_target *target, const char *name, const td_type *type, const void *value) {
    int index = target->trait ? tdi_find_field(target->trait, name, NULL) : -1;
    const td_field *field = index < 0 ? NULL : &target->trait->fields[index];
    if (!field || field->arity != TD_ARITY_ONE || field->type->kind != type->kind) {
        return false;
    }
    memcpy((unsigned char *)target->record + field->offset, value, type->size);
    tdi_add_to_set(&target->passed, (uint32_t)index);
    return true;
}

const char *tdi_string_property(const tdi_at *owner, const char *name) {
    tdi_at all = tdi_member(owner, "properties");
    TDI_EACH_CHILD(property, &all) {
        if (strcmp(text_of(&property, "name", ""), name) == 0) {
            return text_of(&property, "value", NULL);
        }
    }
    return NULL;
}
