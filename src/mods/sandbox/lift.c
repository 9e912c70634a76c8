// What a mod passes to the host.
#include "mods/sandbox/values.h"

#include <string.h>

enum { FUEL_PER_VALUE = 80 };

static bool is_record(const tdi_val *val, size_t size) {
    return val->kind == WASMTIME_COMPONENT_RECORD && val->of.record.size == size;
}

static const tdi_val *member(const tdi_val *record, size_t index) {
    return &record->of.record.data[index].val;
}

static bool lift_u32(const tdi_val *val, uint32_t *number) {
    return val->kind == WASMTIME_COMPONENT_U32 && (*number = val->of.u32, true);
}

static bool lift_f32(const tdi_val *val, float *number) {
    return val->kind == WASMTIME_COMPONENT_F32 && (*number = val->of.f32, true);
}

static bool lift_text(const tdi_val *val, tdi_text *text) {
    return val->kind == WASMTIME_COMPONENT_STRING &&
           (*text = (tdi_text){val->of.string.size ? val->of.string.data : "", val->of.string.size}, true);
}

static bool lift_floats(const tdi_val *val, float *floats, size_t count) {
    bool ok = is_record(val, count);
    for (size_t i = 0; ok && i < count; i++) {
        ok = lift_f32(member(val, i), &floats[i]);
    }
    return ok;
}

static bool lift_spawn_point(const tdi_val *val, tdi_spawn_point *point) {
    float at[3] = {0};
    bool ok =
        is_record(val, 2) && lift_floats(member(val, 0), at, 3) && lift_f32(member(val, 1), &point->yaw);
    point->position = (td_vec3){at[0], at[1], at[2]};
    return ok;
}

static tdi_value_kind kind_named(wasm_name_t name) {
    tdi_value_kind kind = 0;
    while (kind < TDI_VALUE_KINDS && (name.size != strlen(tdi_value_kind_name(kind)) ||
                                      memcmp(name.data, tdi_value_kind_name(kind), name.size) != 0)) {
        kind++;
    }
    return kind;
}

static bool lift_value(const tdi_val *val, tdi_field_value *value) {
    if (val->kind != WASMTIME_COMPONENT_VARIANT || !val->of.variant.val) {
        return false;
    }
    const tdi_val *held = val->of.variant.val;
    switch (value->kind = kind_named(val->of.variant.discriminant)) {
    case TDI_VALUE_NUMBER:
        return held->kind == WASMTIME_COMPONENT_F64 && (value->number = held->of.f64, true);
    case TDI_VALUE_BOOLEAN:
        return held->kind == WASMTIME_COMPONENT_BOOL && (value->boolean = held->of.boolean, true);
    case TDI_VALUE_TEXT:
        return lift_text(held, &value->text);
    case TDI_VALUE_VEC3:
        return lift_floats(held, value->floats, 3);
    case TDI_VALUE_QUAT:
    case TDI_VALUE_RGBA:
        return lift_floats(held, value->floats, 4);
    default:
        return false;
    }
}

static bool lift_fields(const tdi_val *val, bool has_values, tdi_field_value *fields, tdi_datum *datum) {
    bool ok = val->kind == WASMTIME_COMPONENT_LIST;
    datum->list.items = fields;
    datum->list.count = ok ? val->of.list.size : 0;
    for (size_t i = 0; ok && i < datum->list.count && i < TDI_MAX_MOD_FIELDS; i++) {
        const tdi_val *item = &val->of.list.data[i];
        ok = has_values ? is_record(item, 2) && lift_u32(member(item, 0), &fields[i].field) &&
                              lift_value(member(item, 1), &fields[i])
                        : lift_u32(item, &fields[i].field);
    }
    return ok;
}

// This also ends a borrow, as must happen before the call returns.
static bool lift_resource(wasmtime_context_t *context, const tdi_val *val, uint32_t type, bool is_owned,
                          uint32_t *number) {
    if (val->kind != WASMTIME_COMPONENT_RESOURCE) {
        return false;
    }
    wasmtime_component_resource_host_t *host;
    wasmtime_error_t *error = wasmtime_component_resource_any_to_host(context, val->of.resource, &host);
    if (error) {
        wasmtime_error_delete(error);
        return false;
    }
    bool ok = wasmtime_component_resource_host_type(host) == type &&
              wasmtime_component_resource_host_owned(host) == is_owned;
    *number = wasmtime_component_resource_host_rep(host);
    wasmtime_component_resource_host_delete(host);
    return ok;
}

bool tdi_lift(wasmtime_context_t *context, tdi_wit type, const tdi_val *val, tdi_field_value *fields,
              tdi_datum *datum) {
    switch (type) {
    case TDI_WIT_U32:
        return lift_u32(val, &datum->u32);
    case TDI_WIT_HANDLE:
    case TDI_WIT_BORROWED_HANDLE:
        return lift_resource(context, val, TDI_HANDLE_TYPE, type == TDI_WIT_HANDLE, &datum->u32);
    case TDI_WIT_BORROWED_PLAYER:
        return lift_resource(context, val, TDI_PLAYER_TYPE, false, &datum->u32);
    case TDI_WIT_TEXT:
        return lift_text(val, &datum->text);
    case TDI_WIT_SPAWN_POINT:
        return lift_spawn_point(val, &datum->point);
    case TDI_WIT_FIELD_VALUES:
    case TDI_WIT_FIELD_IDS:
        return lift_fields(val, type == TDI_WIT_FIELD_VALUES, fields, datum);
    default:
        return false;
    }
}

uint64_t tdi_weigh(const tdi_val *val) {
    uint64_t fuel = FUEL_PER_VALUE;
    switch (val->kind) {
    case WASMTIME_COMPONENT_STRING:
        return fuel + val->of.string.size;
    case WASMTIME_COMPONENT_VARIANT:
        return fuel + (val->of.variant.val ? tdi_weigh(val->of.variant.val) : 0);
    case WASMTIME_COMPONENT_LIST:
        for (size_t i = 0; i < val->of.list.size; i++) {
            fuel += tdi_weigh(&val->of.list.data[i]);
        }
        return fuel;
    case WASMTIME_COMPONENT_RECORD:
        for (size_t i = 0; i < val->of.record.size; i++) {
            fuel += tdi_weigh(member(val, i));
        }
        return fuel;
    default:
        return fuel;
    }
}
