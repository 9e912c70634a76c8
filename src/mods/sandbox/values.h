// Between Wasmtime's values and the host's.
#pragma once

#include "mods/sandbox.h"

#include <wasmtime.h>
#include <wasmtime/component.h>

typedef wasmtime_component_val_t tdi_val;

enum { TDI_HANDLE_TYPE = 1, TDI_PLAYER_TYPE };

// Wasmtime links a function to an import of any type, so this checks every part of the value. `fields` has
// room for TDI_MAX_MOD_FIELDS. Text is left pointing into the value.
bool tdi_lift(wasmtime_context_t *context, tdi_wit type, const tdi_val *val, tdi_field_value *fields,
              tdi_datum *datum);

// The caller owns the value, even after a failure, which means that the store can hold no more resources.
bool tdi_lower(wasmtime_context_t *context, tdi_wit type, const tdi_datum *datum, tdi_val *val);

// The `error` record of the WIT.
tdi_val tdi_lower_refusal(tdi_refusal_code code, const char *message);

// The fuel that copying the value has cost.
uint64_t tdi_weigh(const tdi_val *val);
