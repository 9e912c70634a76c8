// Compiling components, running them, and answering their calls.
#include "mods/sandbox/values.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PACKAGE "tandem:mods/"
#define VERSION "@0.1.0"
#define OUT_OF_FUEL "all fuel consumed" // As Wasmtime's own trap has it.

enum { FUEL_PER_CALL = 1000, FUEL_PER_REFUSAL = 4000, MOST_BYTES_PER_CALL = 256 << 10, SPARE_HANDLES = 64 };

// From src/mods/wasmtime.
void tdi_wasmtime_limit(wasmtime_context_t *context, size_t memory_bytes, size_t handles,
                        size_t bytes_per_call);

static const struct {
    const char *name;
    tdi_wit parameters[TDI_MAX_MOD_ARGUMENTS];
} EXPORTS[TDI_EXPORTS] = {
    [TDI_INIT] = {"init", {TDI_WIT_NOTHING}},
    [TDI_ON_JOIN] = {"on-join", {TDI_WIT_PLAYER}},
    [TDI_ON_LEAVE] = {"on-leave", {TDI_WIT_PLAYER}},
    [TDI_ON_TICK] = {"on-tick", {TDI_WIT_NOTHING}},
    [TDI_ON_INTERACT] = {"on-interact", {TDI_WIT_PLAYER, TDI_WIT_SUBJECT, TDI_WIT_VEC3, TDI_WIT_F32}},
    [TDI_ON_CONTACT] = {"on-contact", {TDI_WIT_SUBJECT, TDI_WIT_SUBJECT, TDI_WIT_VEC3, TDI_WIT_BOOL}},
};

struct tdi_component {
    wasmtime_component_t *code;
    wasmtime_component_linker_t *linker;
};

struct tdi_instance {
    tdi_instance_def def;
    wasmtime_store_t *store;
    wasmtime_context_t *context;
    wasmtime_component_func_t exports[TDI_EXPORTS];
};

static size_t count_parameters(const tdi_wit *parameters) {
    size_t count = 0;
    while (count < TDI_MAX_MOD_ARGUMENTS && parameters[count]) {
        count++;
    }
    return count;
}

// ---- Errors

// Wasmtime's message is a backtrace or a summary, then its causes. This keeps the causes, and the innermost
// function.
static bool explain(wasmtime_error_t *failure, const char *what, const tdi_instance_def *def,
                    td_error *error) {
    wasm_name_t whole;
    wasmtime_error_message(failure, &whole);
    wasmtime_error_delete(failure);
    char *text = strndup(whole.data, whole.size);
    wasm_name_delete(&whole);
    for (size_t end = text ? strlen(text) : 0; end > 0 && text[end - 1] == '\n'; end--) {
        text[end - 1] = 0;
    }
    const char *cause = text ? text : "out of memory";
    const char *frame = strstr(cause, "wasm backtrace:");
    frame = frame ? strchr(frame, '!') : NULL;
    const char *causes = strstr(cause, "Caused by:\n");
    cause = causes ? causes + strlen("Caused by:\n") : cause;
    cause += strspn(cause, " ");
    if (def && strstr(cause, OUT_OF_FUEL)) {
        td_fail(error, TD_BAD_CALL, "it ran out of fuel");
    } else if (def && (strstr(cause, "growing memory") || strstr(cause, "memory minimum size"))) {
        td_fail(error, TD_BAD_CALL, "it passed its cap of %u MiB of memory", def->memory_mib);
    } else {
        td_fail(error, TD_BAD_CALL, "%s%.300s", what, cause);
    }
    if (frame) {
        size_t length = strlen(error->message), name = strcspn(frame + 1, "\n");
        (void)snprintf(error->message + length, sizeof error->message - length, ", in %.*s",
                       name < 64 ? (int)name : 64, frame + 1);
    }
    free(text);
    return false;
}

// ---- A mod's calls

static wasmtime_error_t *refuse_type(const tdi_import *import) {
    char message[128];
    (void)snprintf(message, sizeof message, "it imports %s.%s with another type than the host's",
                   import->interface, import->name);
    return wasmtime_error_new(message);
}

static bool burn(wasmtime_context_t *context, uint64_t cost) {
    uint64_t fuel = 0;
    wasmtime_context_get_fuel(context, &fuel);
    return fuel >= cost && !wasmtime_context_set_fuel(context, fuel - cost);
}

static bool put_result(wasmtime_context_t *context, const tdi_import *import, tdi_call *call, bool is_granted,
                       tdi_val *result) {
    tdi_val held = {0};
    bool has_value = !is_granted || import->result, ok = true;
    if (!is_granted) {
        held = tdi_lower_refusal(call->code, call->error.message);
        call->fuel += FUEL_PER_REFUSAL;
    } else if (has_value) {
        ok = tdi_lower(context, import->result, &call->result, &held);
    }
    call->fuel += has_value ? 3 * tdi_weigh(&held) : 0; // It is copied that often.
    if (import->may_refuse) {
        *result = (tdi_val){.kind = WASMTIME_COMPONENT_RESULT,
                            .of.result = {is_granted, has_value ? wasmtime_component_val_new(&held) : NULL}};
    } else if (has_value) {
        *result = held;
    }
    return ok;
}

static wasmtime_error_t *answer(void *data, wasmtime_context_t *context,
                                const wasmtime_component_func_type_t *type, tdi_val *arguments, size_t count,
                                tdi_val *results, size_t result_count) {
    (void)type;
    const tdi_import *import = data;
    if (count != count_parameters(import->parameters) ||
        result_count != (import->may_refuse || import->result)) {
        return refuse_type(import);
    }
    tdi_field_value fields[TDI_MAX_MOD_FIELDS];
    tdi_call call; // Its message is too large to clear on every call.
    call.context = wasmtime_context_get_data(context);
    call.fuel = FUEL_PER_CALL;
    call.is_fatal = false;
    for (size_t i = 0; i < count; i++) {
        if (!tdi_lift(context, import->parameters[i], &arguments[i], fields, &call.arguments[i])) {
            return refuse_type(import);
        }
        call.fuel += tdi_weigh(&arguments[i]);
    }
    bool is_granted = import->run(&call);
    if (call.is_fatal || (!is_granted && !import->may_refuse)) {
        return wasmtime_error_new(call.error.message);
    }
    if (!put_result(context, import, &call, is_granted, results)) {
        return wasmtime_error_new("it holds too many resources");
    }
    return burn(context, call.fuel) ? NULL : wasmtime_error_new(OUT_OF_FUEL);
}

static wasmtime_error_t *drop(void *data, wasmtime_context_t *context, uint32_t resource) {
    ((const tdi_imports *)data)->drop(wasmtime_context_get_data(context), resource);
    return NULL;
}

// ---- Compiling

static wasm_engine_t *engine;

static void start_engine(void) {
    wasm_config_t *config = wasm_config_new();
    wasmtime_config_consume_fuel_set(config, true);
    // With these, a seed gives a mod the same run on any machine.
    wasmtime_config_cranelift_nan_canonicalization_set(config, true);
    wasmtime_config_wasm_relaxed_simd_deterministic_set(config, true);
    engine = wasm_engine_new_with_config(config);
}

static wasmtime_error_t *link_resource(wasmtime_component_linker_instance_t *interface, const char *name,
                                       uint32_t number, const tdi_imports *imports) {
    wasmtime_component_resource_type_t *type = wasmtime_component_resource_type_new_host(number);
    wasmtime_error_t *failure = wasmtime_component_linker_instance_add_resource(
        interface, name, strlen(name), type, drop, (void *)imports, NULL);
    wasmtime_component_resource_type_delete(type);
    return failure;
}

// Links the interface of the import at `*next`, and moves past its last one.
static wasmtime_error_t *link_interface(wasmtime_component_linker_instance_t *root,
                                        const tdi_imports *imports, size_t *next) {
    const char *name = imports->items[*next].interface;
    char full[64];
    (void)snprintf(full, sizeof full, PACKAGE "%s" VERSION, name);
    wasmtime_component_linker_instance_t *interface;
    wasmtime_error_t *failure =
        wasmtime_component_linker_instance_add_instance(root, full, strlen(full), &interface);
    if (failure) {
        return failure;
    }
    if (strcmp(name, "entity") == 0) {
        failure = link_resource(interface, "handle", TDI_HANDLE_TYPE, imports);
        failure = failure ? failure : link_resource(interface, "player", TDI_PLAYER_TYPE, imports);
    }
    for (; !failure && *next < imports->count && strcmp(imports->items[*next].interface, name) == 0;
         ++*next) {
        const tdi_import *import = &imports->items[*next];
        failure = wasmtime_component_linker_instance_add_func(interface, import->name, strlen(import->name),
                                                              answer, (void *)import, NULL);
    }
    wasmtime_component_linker_instance_delete(interface);
    return failure;
}

// Many languages' libraries import WASI whether or not the program uses it, so only a call to it is a fault.
static wasmtime_error_t *link_all(tdi_component *component, const tdi_imports *imports) {
    component->linker = wasmtime_component_linker_new(engine);
    wasmtime_component_linker_instance_t *root = wasmtime_component_linker_root(component->linker);
    wasmtime_error_t *failure = NULL;
    for (size_t next = 0; !failure && next < imports->count;) {
        failure = link_interface(root, imports, &next);
    }
    wasmtime_component_linker_instance_delete(root);
    return failure ? failure
                   : wasmtime_component_linker_define_unknown_imports_as_traps(component->linker,
                                                                               component->code);
}

static void free_component(tdi_component *component) {
    if (component) {
        wasmtime_component_linker_delete(component->linker);
        wasmtime_component_delete(component->code);
        free(component);
    }
}

static bool check_header(td_bytes wasm, td_error *error) {
    enum { HEADER = 8, LAYER = 6 };
    if (wasm.size < HEADER || memcmp(wasm.data, "\0asm", 4) != 0) {
        return td_fail(error, TD_BAD_DATA, "its code is not WebAssembly");
    }
    return wasm.data[LAYER] ||
           td_fail(error, TD_BAD_DATA, "its code is a core WebAssembly module; make it a component");
}

static tdi_component *compile(td_bytes wasm, const tdi_imports *imports, td_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_engine);
    if (!check_header(wasm, error)) {
        return NULL;
    }
    tdi_component *component = calloc(1, sizeof *component);
    if (!component) {
        td_fail(error, TD_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    wasmtime_error_t *failure = wasmtime_component_new(engine, wasm.data, wasm.size, &component->code);
    if (failure) {
        explain(failure, "its code is not a valid component: ", NULL, error);
        free(component);
        return NULL;
    }
    if ((failure = link_all(component, imports))) {
        explain(failure, "its imports do not fit the host: ", NULL, error);
        free_component(component);
        return NULL;
    }
    return component;
}

// ---- Running

static void free_instance(tdi_instance *instance) {
    if (instance) {
        wasmtime_store_delete(instance->store);
        free(instance);
    }
}

static void refuel(tdi_instance *instance, uint64_t fuel) {
    wasmtime_context_set_fuel(instance->context, fuel); // It fails only in an engine without fuel.
}

static bool find_exports(tdi_instance *instance, const wasmtime_component_instance_t *made, td_error *error) {
    static const char name[] = PACKAGE "events" VERSION;
    wasmtime_component_export_index_t *events =
        wasmtime_component_instance_get_export_index(made, instance->context, NULL, name, strlen(name));
    if (!events) {
        return td_fail(error, TD_BAD_DATA, "it does not export %s; build it for the world server-mod", name);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < TDI_EXPORTS; i++) {
        wasmtime_component_export_index_t *index = wasmtime_component_instance_get_export_index(
            made, instance->context, events, EXPORTS[i].name, strlen(EXPORTS[i].name));
        ok = (index &&
              wasmtime_component_instance_get_func(made, instance->context, index, &instance->exports[i])) ||
             td_fail(error, TD_BAD_DATA, "it does not export the function %s", EXPORTS[i].name);
        if (index) {
            wasmtime_component_export_index_delete(index);
        }
    }
    wasmtime_component_export_index_delete(events);
    return ok;
}

static tdi_instance *instantiate(const tdi_component *component, const tdi_instance_def *def,
                                 td_error *error) {
    tdi_instance *instance = malloc(sizeof *instance);
    if (!instance) {
        td_fail(error, TD_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    *instance = (tdi_instance){.def = *def, .store = wasmtime_store_new(engine, def->context, NULL)};
    instance->context = wasmtime_store_context(instance->store);
    wasmtime_store_limiter(instance->store, -1, -1, -1, -1, -1);
    // A resource that is on its way to the mod is counted twice.
    tdi_wasmtime_limit(instance->context, (size_t)def->memory_mib << 20,
                       2 * (size_t)def->handles + SPARE_HANDLES, MOST_BYTES_PER_CALL);
    refuel(instance, def->fuel);
    wasmtime_component_instance_t made;
    wasmtime_error_t *failure =
        wasmtime_component_linker_instantiate(component->linker, instance->context, component->code, &made);
    if (failure ? explain(failure, "it could not start: ", def, error)
                : find_exports(instance, &made, error)) {
        return instance;
    }
    free_instance(instance);
    return NULL;
}

static bool call(tdi_instance *instance, tdi_export which, const tdi_datum *arguments, td_error *error) {
    const tdi_wit *parameters = EXPORTS[which].parameters;
    size_t count = count_parameters(parameters);
    tdi_val values[TDI_MAX_MOD_ARGUMENTS];
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok &= tdi_lower(instance->context, parameters[i], &arguments[i], &values[i]);
    }
    wasmtime_error_t *failure = ok ? wasmtime_component_func_call(&instance->exports[which],
                                                                  instance->context, values, count, NULL, 0)
                                   : wasmtime_error_new("it holds too many resources");
    for (size_t i = 0; i < count; i++) {
        wasmtime_component_val_delete(&values[i]);
    }
    return !failure || explain(failure, "", &instance->def, error);
}

const tdi_sandbox td_sandbox_ = {compile, free_component, instantiate, free_instance, refuel, call};
