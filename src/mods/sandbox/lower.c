// What the host passes to a mod. Every part of a value comes from Wasmtime's allocator.
#include "mods/sandbox/values.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>

static wasm_name_t name_of(const char *text) {
    wasm_name_t name;
    wasm_name_new_from_string(&name, text);
    return name;
}

static locale_t utf8;

static void open_utf8(void) {
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

// Wasmtime aborts on a string that is not UTF-8, and a game's systems may store any bytes.
static tdi_val text_of(tdi_text text) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_utf8);
    tdi_val val = {.kind = WASMTIME_COMPONENT_STRING};
    wasm_name_new(&val.of.string, text.size, text.data);
    locale_t before = uselocale(utf8);
    for (size_t i = 0, size; i < text.size; i += size) {
        wchar_t character = 0;
        size = mbrtowc(&character, text.data + i, text.size - i, &(mbstate_t){0});
        if (size == 0 || size > 4 || character > 0x10ffff) {
            val.of.string.data[i] = '?';
            size = 1;
        }
    }
    uselocale(before);
    return val;
}

static tdi_val record_of(const char *const *names, const tdi_val *members, size_t count) {
    tdi_val val = {.kind = WASMTIME_COMPONENT_RECORD};
    wasmtime_component_valrecord_new_uninit(&val.of.record, count);
    for (size_t i = 0; i < count; i++) {
        val.of.record.data[i] = (wasmtime_component_valrecord_entry_t){name_of(names[i]), members[i]};
    }
    return val;
}

static tdi_val pair_of(const char *first_name, tdi_val first, const char *second_name, tdi_val second) {
    return record_of((const char *[]){first_name, second_name}, (tdi_val[]){first, second}, 2);
}

static tdi_val f32_of(float number) {
    return (tdi_val){.kind = WASMTIME_COMPONENT_F32, .of.f32 = number};
}

static tdi_val u32_of(uint32_t number) {
    return (tdi_val){.kind = WASMTIME_COMPONENT_U32, .of.u32 = number};
}

static tdi_val bool_of(bool truth) {
    return (tdi_val){.kind = WASMTIME_COMPONENT_BOOL, .of.boolean = truth};
}

static tdi_val option_of(tdi_val *held) {
    return (tdi_val){.kind = WASMTIME_COMPONENT_OPTION,
                     .of.option = held ? wasmtime_component_val_new(held) : NULL};
}

static tdi_val floats_of(const float floats[4], tdi_value_kind kind) {
    static const char *const axes[] = {"x", "y", "z", "w"}, *const channels[] = {"r", "g", "b", "a"};
    tdi_val members[] = {f32_of(floats[0]), f32_of(floats[1]), f32_of(floats[2]), f32_of(floats[3])};
    return record_of(kind == TDI_VALUE_RGBA ? channels : axes, members, kind == TDI_VALUE_VEC3 ? 3 : 4);
}

static tdi_val vec3_of(td_vec3 v) {
    return floats_of((float[4]){v.x, v.y, v.z}, TDI_VALUE_VEC3);
}

static tdi_val field_value_of(const tdi_field_value *value) {
    tdi_val held = value->kind == TDI_VALUE_NUMBER ? (tdi_val){WASMTIME_COMPONENT_F64, {.f64 = value->number}}
                   : value->kind == TDI_VALUE_BOOLEAN ? bool_of(value->boolean)
                   : value->kind == TDI_VALUE_TEXT    ? text_of(value->text)
                                                      : floats_of(value->floats, value->kind);
    tdi_val variant = {
        .kind = WASMTIME_COMPONENT_VARIANT,
        .of.variant = {name_of(tdi_value_kind_name(value->kind)), wasmtime_component_val_new(&held)}};
    return pair_of("field", u32_of(value->field), "value", variant);
}

static bool lower_resource(wasmtime_context_t *context, uint32_t type, uint32_t number, tdi_val *val) {
    wasmtime_component_resource_host_t *host = wasmtime_component_resource_host_new(true, number, type);
    wasmtime_component_resource_any_t *any;
    wasmtime_error_t *error = wasmtime_component_resource_host_to_any(context, host, &any);
    wasmtime_component_resource_host_delete(host);
    if (error) {
        wasmtime_error_delete(error);
        *val = bool_of(false);
        return false;
    }
    *val = (tdi_val){.kind = WASMTIME_COMPONENT_RESOURCE, .of.resource = any};
    return true;
}

static bool lower_list(wasmtime_context_t *context, tdi_wit type, const tdi_datum *datum, tdi_val *val) {
    val->kind = WASMTIME_COMPONENT_LIST;
    wasmtime_component_vallist_new_uninit(&val->of.list, datum->list.count);
    bool ok = true;
    for (size_t i = 0; ok && i < datum->list.count; i++) {
        tdi_val *item = &val->of.list.data[i];
        if (type == TDI_WIT_HANDLES) {
            ok = lower_resource(context, TDI_HANDLE_TYPE, ((const uint32_t *)datum->list.items)[i], item);
        } else if (type == TDI_WIT_SPAWN_POINTS) {
            tdi_spawn_point point = ((const tdi_spawn_point *)datum->list.items)[i];
            *item = pair_of("position", vec3_of(point.position), "yaw", f32_of(point.yaw));
        } else {
            *item = field_value_of((const tdi_field_value *)datum->list.items + i);
        }
    }
    return ok;
}

static bool lower_subject(wasmtime_context_t *context, uint32_t handle, const char *id, tdi_val *val) {
    tdi_val entity, text = id ? text_of((tdi_text){id, strlen(id)}) : bool_of(false);
    bool ok = lower_resource(context, TDI_HANDLE_TYPE, handle, &entity);
    *val = pair_of("entity", entity, "id", option_of(id ? &text : NULL));
    return ok;
}

bool tdi_lower(wasmtime_context_t *context, tdi_wit type, const tdi_datum *datum, tdi_val *val) {
    switch (type) {
    case TDI_WIT_HANDLE:
        return lower_resource(context, TDI_HANDLE_TYPE, datum->u32, val);
    case TDI_WIT_PLAYER:
        return lower_resource(context, TDI_PLAYER_TYPE, datum->u32, val);
    case TDI_WIT_MAYBE_HANDLE: {
        tdi_val handle;
        bool ok = !datum->u32 || lower_resource(context, TDI_HANDLE_TYPE, datum->u32, &handle);
        *val = option_of(datum->u32 ? &handle : NULL);
        return ok;
    }
    case TDI_WIT_SUBJECT:
        return lower_subject(context, datum->subject.handle, datum->subject.id, val);
    case TDI_WIT_HANDLES:
    case TDI_WIT_SPAWN_POINTS:
    case TDI_WIT_FIELD_VALUES:
        return lower_list(context, type, datum, val);
    case TDI_WIT_U64:
        *val = (tdi_val){.kind = WASMTIME_COMPONENT_U64, .of.u64 = datum->u64};
        return true;
    case TDI_WIT_F32:
        *val = f32_of(datum->f32);
        return true;
    case TDI_WIT_BOOL:
        *val = bool_of(datum->boolean);
        return true;
    case TDI_WIT_VEC3:
        *val = vec3_of(datum->vec3);
        return true;
    default:
        *val = u32_of(datum->u32);
        return true;
    }
}

tdi_val tdi_lower_refusal(tdi_refusal_code code, const char *message) {
    static const char *const codes[] = {"not-permitted", "unknown-name",      "gone",     "no-player",
                                        "missing-part",  "missing-component", "bad-value"};
    tdi_val named = {.kind = WASMTIME_COMPONENT_ENUM, .of.enumeration = name_of(codes[code])};
    return pair_of("code", named, "message", text_of((tdi_text){message, strlen(message)}));
}
