// The verbs, with names in place of ids.
#include "loans.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_FIELDS = 8 };

#define TEXT(text) (&(server_mod_string_t){(uint8_t *)(text), strlen(text)})

static bool refuse(const char *verb, td_mod_code code, const char *message) {
    td_mod_on_refusal(&(td_mod_refusal){verb, code, message});
    return false;
}

static bool pass_on(const char *verb, wit_error_t *error) {
    char message[512] = "";
    memcpy(message, error->message.ptr,
           error->message.len < sizeof message ? error->message.len : sizeof message - 1);
    wit_error_free(error);
    return refuse(verb, (td_mod_code)error->code, message);
}

// The host would stop a mod that used a handle which it does not hold.
static bool check(const char *verb, td_handle handle) {
    return td_mod_holds(handle) ||
           refuse(verb, TD_MOD_NOT_HELD,
                  handle.serial_
                      ? "the handle was dropped or spent; td_mod_keep makes one outlast its handler"
                      : "the handle is none");
}

static wit_entity_borrow_handle_t borrow(td_handle handle) {
    return (wit_entity_borrow_handle_t){(int32_t)handle.index_};
}

static td_handle handle_or_none(const char *verb, bool is_granted, const wit_entity_own_handle_t *handle,
                                wit_error_t *error) {
    return is_granted || pass_on(verb, error) ? tdi_lend_handle(*handle) : (td_handle){0};
}

// ---- Entities

td_handle td_mod_spawn(const char *archetype, td_spawn_point at) {
    wit_spawn_point_t point = {{at.position.x, at.position.y, at.position.z}, at.yaw};
    wit_entity_own_handle_t handle;
    wit_error_t error;
    return handle_or_none("spawn", wit_entity_spawn(TEXT(archetype), &point, &handle, &error), &handle,
                          &error);
}

bool td_mod_despawn(td_handle entity) {
    if (!check("despawn", entity)) {
        return false;
    }
    tdi_forget_handle(entity);
    wit_error_t error;
    return wit_entity_despawn((wit_entity_own_handle_t){(int32_t)entity.index_}, &error) ||
           pass_on("despawn", &error);
}

bool td_mod_control(uint32_t player, td_handle entity) {
    wit_error_t error;
    return check("control", entity) &&
           (wit_entity_control(player, borrow(entity), &error) || pass_on("control", &error));
}

bool td_mod_release(td_handle entity) {
    wit_error_t error;
    return check("release", entity) &&
           (wit_entity_release(borrow(entity), &error) || pass_on("release", &error));
}

td_handle td_mod_part(td_handle entity, const char *path) {
    wit_entity_own_handle_t handle;
    wit_error_t error;
    return check("part", entity)
               ? handle_or_none("part", wit_entity_part(borrow(entity), TEXT(path), &handle, &error), &handle,
                                &error)
               : (td_handle){0};
}

td_handle td_mod_body_of(uint32_t player) {
    wit_entity_own_handle_t handle;
    wit_error_t error;
    return handle_or_none("body-of", wit_entity_body_of(player, &handle, &error), &handle, &error);
}

// ---- Ids

bool td_mod_set_id(td_handle entity, const char *id) {
    wit_error_t error;
    return check("set-id", entity) &&
           (wit_entity_set_id(borrow(entity), TEXT(id), &error) || pass_on("set-id", &error));
}

td_handles td_mod_find(const char *pattern) {
    wit_entity_list_own_handle_t found;
    wit_entity_find(TEXT(pattern), &found);
    td_handle *handles = tdi_lend_memory(found.len * sizeof *handles);
    for (size_t i = 0; i < found.len; i++) {
        handles[i] = tdi_lend_handle(found.ptr[i]);
    }
    if (found.len) {
        free(found.ptr);
    }
    return (td_handles){handles, found.len};
}

td_handle td_mod_by_id(const char *id) {
    wit_entity_own_handle_t handle;
    return wit_entity_by_id(TEXT(id), &handle) ? tdi_lend_handle(handle) : (td_handle){0};
}

// ---- Names, each resolved once

typedef struct known_name {
    struct known_name *next, *fields;
    uint32_t id;
    char text[];
} known_name;

// A field of the component or, without one, a component. NULL if it is refused.
static known_name *resolve(known_name *component, const char *text) {
    static known_name *components;
    known_name **place = component ? &component->fields : &components;
    while (*place && strcmp((*place)->text, text) != 0) {
        place = &(*place)->next;
    }
    uint32_t id = 0;
    wit_error_t error;
    if (*place) {
        return *place;
    }
    if (!(component ? wit_resolve_field(component->id, TEXT(text), &id, &error)
                    : wit_resolve_component(TEXT(text), &id, &error))) {
        pass_on("resolve", &error);
        return NULL;
    }
    size_t size = strlen(text) + 1;
    if (!(*place = calloc(1, sizeof **place + size))) {
        __builtin_trap();
    }
    (*place)->id = id;
    memcpy((*place)->text, text, size);
    return *place;
}

// ---- Components. The SDK's kinds are the WIT's cases, from 1, and both unions hold floats and numbers
// alike.

static wit_value_t to_host(td_mod_value value) {
    wit_value_t lowered = {.tag = (uint8_t)(value.kind - TD_MOD_NUMBER)};
    memcpy(&lowered.val, value.rgba, sizeof value.rgba);
    if (value.kind == TD_MOD_TEXT) {
        lowered.val.text = *TEXT(value.text ? value.text : "");
    }
    return lowered;
}

static td_mod_value from_host(wit_value_t *lifted) {
    td_mod_value value = {.kind = (td_mod_kind)(lifted->tag + TD_MOD_NUMBER)};
    memcpy(value.rgba, &lifted->val, sizeof value.rgba);
    if (value.kind == TD_MOD_TEXT) {
        value.text = tdi_lend_text(&lifted->val.text);
    }
    return value;
}

static size_t count_fields(const td_mod_field *fields) {
    size_t count = 0;
    while (fields[count].name) {
        count++;
    }
    return count;
}

bool td_mod_set(td_handle entity, const char *component, const td_mod_field *fields) {
    size_t count = count_fields(fields);
    known_name *row = check("set-component", entity) ? resolve(NULL, component) : NULL;
    wit_field_value_t few[FEW_FIELDS];
    wit_entity_list_field_value_t list = {count > FEW_FIELDS ? tdi_lend_memory(count * sizeof *few) : few,
                                          count};
    for (size_t i = 0; row && i < count; i++) {
        const known_name *field = resolve(row, fields[i].name);
        if (!field) {
            return false;
        }
        if (fields[i].value.kind == TD_MOD_NOTHING) {
            return refuse("set-component", TD_MOD_BAD_VALUE, "a value is nothing, as a refused read returns");
        }
        list.ptr[i] = (wit_field_value_t){field->id, to_host(fields[i].value)};
    }
    wit_error_t error;
    return row && (wit_entity_set_component(borrow(entity), row->id, &list, &error) ||
                   pass_on("set-component", &error));
}

bool td_mod_get_fields(td_handle entity, const char *component, td_mod_field *fields) {
    size_t count = count_fields(fields);
    known_name *row = check("get-component", entity) ? resolve(NULL, component) : NULL;
    uint32_t few[FEW_FIELDS];
    wit_entity_list_field_id_t ids = {count > FEW_FIELDS ? tdi_lend_memory(count * sizeof *few) : few, count};
    for (size_t i = 0; row && i < count; i++) {
        const known_name *field = resolve(row, fields[i].name);
        if (!field) {
            return false;
        }
        ids.ptr[i] = field->id;
    }
    wit_entity_list_field_value_t values;
    wit_error_t error;
    if (!row || !(wit_entity_get_component(borrow(entity), row->id, &ids, &values, &error) ||
                  pass_on("get-component", &error))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        fields[i].value = from_host(&values.ptr[i].value);
    }
    if (count) {
        free(values.ptr);
    }
    return true;
}

td_mod_value td_mod_get(td_handle entity, const char *component, const char *field) {
    td_mod_field fields[2] = {{.name = field}};
    td_mod_get_fields(entity, component, fields);
    return fields[0].value;
}

td_mod_value td_mod_number(double number) {
    return (td_mod_value){TD_MOD_NUMBER, .number = number};
}

td_mod_value td_mod_boolean(bool boolean) {
    return (td_mod_value){TD_MOD_BOOLEAN, .boolean = boolean};
}

td_mod_value td_mod_text(const char *text) {
    return (td_mod_value){TD_MOD_TEXT, .text = text};
}

td_mod_value td_mod_vec3(td_vec3 vec3) {
    return (td_mod_value){TD_MOD_VEC3, .vec3 = vec3};
}

td_mod_value td_mod_quat(td_quat quat) {
    return (td_mod_value){TD_MOD_QUAT, .quat = quat};
}

td_mod_value td_mod_color(uint32_t color) {
    return (td_mod_value){TD_MOD_RGBA,
                          .rgba = {(float)(color >> 16 & 0xff) / 255, (float)(color >> 8 & 0xff) / 255,
                                   (float)(color & 0xff) / 255, 1}};
}
