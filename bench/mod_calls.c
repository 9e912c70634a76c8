// The CPU time of a mod's `set-component` and of an idle mod's step, in microseconds. Beside each is the same
// component on bare Wasmtime, with fuel, whose host functions do nothing.
#include "meters.h"
#include "require.h"
#include "times.h"

#include "cli/shelf.h"
#include "mods/mods.h"

#include <string.h>
#include <tandem/tandem.h>
#include <wasmtime.h>
#include <wasmtime/component.h>

enum { SAMPLES = 41, SETS_PER_TICK = 1000 };

typedef wasmtime_component_val_t val;

static double microseconds(void) {
    return 1000 * cpu_ms();
}

// ---- Tandem

typedef struct room {
    td_world *world;
    tdi_mod_code *code;
    tdi_mod_set *set;
    tdi_mods *mods;
} room;

static void list_nothing(td_builder *b) {
    (void)b;
}

static void fail_if_stopped(void *context, tdi_mod_news news, const char *mod, const char *text) {
    td_error error;
    (void)context;
    require(news == TDI_MOD_STARTED || td_fail(&error, TD_BAD_CALL, "%s: %s", mod, text), &error);
}

static room open_room(const td_game *game, const char *folder) {
    td_error error;
    room r = {.mods = tdi_mods_create((tdi_mod_listener){.hear = fail_if_stopped})};
    require((r.world = td_world_create(TD_WORLD_DEF(.game = game, .role = TD_ROLE_ROOM), &error)) &&
                (r.code = tdi_load_mod(folder, true, &error)) &&
                (r.set = tdi_mod_set_create(game, (td_bytes){0}, &TD_DEFAULTS(tdi_modding), &error)) &&
                tdi_mod_set_put(r.set, 0, r.code, NULL, &error),
            &error);
    return r;
}

static void close_room(room r) {
    tdi_mods_destroy(r.mods);
    tdi_mod_set_destroy(r.set);
    tdi_mod_code_free(r.code);
    td_world_destroy(r.world);
}

static double time_room(room r, int ticks) {
    td_error error;
    double start = microseconds();
    for (int i = 0; i < ticks; i++) {
        tdi_mods_run(r.mods, r.set, r.world);
    }
    double took = microseconds() - start;
    require(td_world_step(r.world, &error), &error);
    return took;
}

// ---- Bare Wasmtime

typedef struct bare {
    wasmtime_store_t *store;
    wasmtime_component_func_t tick;
} bare;

static void check(wasmtime_error_t *failure) {
    if (failure) {
        wasm_name_t message;
        wasmtime_error_message(failure, &message);
        fprintf(stderr, "%.*s\n", (int)message.size, message.data);
        exit(1);
    }
}

// Succeeds with the kind of value that `data` names.
static wasmtime_error_t *succeed(void *data, wasmtime_context_t *context,
                                 const wasmtime_component_func_type_t *type, val *arguments, size_t count,
                                 val *results, size_t result_count) {
    (void)type, (void)count, (void)result_count;
    char kind = *(const char *)data;
    val held = {.kind = WASMTIME_COMPONENT_U32};
    wasmtime_component_resource_host_t *host = NULL;
    if (kind == 'h') {
        held.kind = WASMTIME_COMPONENT_RESOURCE;
        host = wasmtime_component_resource_host_new(true, 1, 1);
        check(wasmtime_component_resource_host_to_any(context, host, &held.of.resource));
    } else if (kind == '_') {
        check(wasmtime_component_resource_any_to_host(context, arguments[0].of.resource, &host));
    }
    if (host) {
        wasmtime_component_resource_host_delete(host);
    }
    results[0] = (val){WASMTIME_COMPONENT_RESULT,
                       {.result = {true, kind == '_' ? NULL : wasmtime_component_val_new(&held)}}};
    return NULL;
}

static wasmtime_error_t *forget(void *data, wasmtime_context_t *context, uint32_t resource) {
    (void)data, (void)context, (void)resource;
    return NULL;
}

#define NAME(text) text, strlen(text)

static void link_bare(wasmtime_component_linker_t *linker) {
    wasmtime_component_linker_instance_t *root = wasmtime_component_linker_root(linker), *in;
    wasmtime_component_resource_type_t *handle = wasmtime_component_resource_type_new_host(1);
    check(wasmtime_component_linker_instance_add_instance(root, NAME("tandem:mods/entity@0.1.0"), &in));
    check(wasmtime_component_linker_instance_add_resource(in, NAME("handle"), handle, forget, NULL, NULL));
    check(wasmtime_component_linker_instance_add_func(in, NAME("spawn"), succeed, "handle", NULL));
    check(wasmtime_component_linker_instance_add_func(in, NAME("set-component"), succeed, "_", NULL));
    wasmtime_component_linker_instance_delete(in);
    check(wasmtime_component_linker_instance_add_instance(root, NAME("tandem:mods/resolve@0.1.0"), &in));
    check(wasmtime_component_linker_instance_add_func(in, NAME("component"), succeed, "u32", NULL));
    check(wasmtime_component_linker_instance_add_func(in, NAME("field"), succeed, "u32", NULL));
    wasmtime_component_linker_instance_delete(in);
    wasmtime_component_linker_instance_delete(root);
    wasmtime_component_resource_type_delete(handle);
}

static wasmtime_component_func_t find_export(const wasmtime_component_instance_t *instance,
                                             wasmtime_context_t *context, const char *name) {
    wasmtime_component_export_index_t *events = wasmtime_component_instance_get_export_index(
        instance, context, NULL, NAME("tandem:mods/events@0.1.0"));
    wasmtime_component_export_index_t *index =
        wasmtime_component_instance_get_export_index(instance, context, events, NAME(name));
    wasmtime_component_func_t function;
    wasmtime_component_instance_get_func(instance, context, index, &function);
    wasmtime_component_export_index_delete(index);
    wasmtime_component_export_index_delete(events);
    return function;
}

static bare open_bare(wasm_engine_t *engine, const char *folder) {
    td_error error;
    tdi_writer wasm = {.allocator = &tdi_heap};
    require(tdi_read_file(tdi_path_in(folder, TDI_MOD_COMPONENT).text, TDI_MIB, &wasm, &error), &error);
    wasmtime_component_t *component;
    check(wasmtime_component_new(engine, wasm.data, wasm.size, &component));
    tdi_writer_free(&wasm);
    wasmtime_component_linker_t *linker = wasmtime_component_linker_new(engine);
    link_bare(linker);
    check(wasmtime_component_linker_define_unknown_imports_as_traps(linker, component));
    wasmtime_store_t *store = wasmtime_store_new(engine, NULL, NULL);
    wasmtime_context_t *context = wasmtime_store_context(store);
    check(wasmtime_context_set_fuel(context, INT64_MAX));
    wasmtime_component_instance_t instance;
    check(wasmtime_component_linker_instantiate(linker, context, component, &instance));
    wasmtime_component_linker_delete(linker);
    wasmtime_component_delete(component);
    wasmtime_component_func_t init = find_export(&instance, context, "init");
    check(wasmtime_component_func_call(&init, context, NULL, 0, NULL, 0));
    return (bare){store, find_export(&instance, context, "on-tick")};
}

static double time_bare(bare b, int ticks) {
    wasmtime_context_t *context = wasmtime_store_context(b.store);
    double start = microseconds();
    for (int i = 0; i < ticks; i++) {
        check(wasmtime_component_func_call(&b.tick, context, NULL, 0, NULL, 0));
    }
    return microseconds() - start;
}

// ---- Both, in turns

static void measure(const td_game *game, wasm_engine_t *engine, const char *folder, int ticks, int calls) {
    room r = open_room(game, folder);
    bare b = open_bare(engine, folder);
    double own[SAMPLES], peer[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        own[i] = time_room(r, ticks) / calls;
        peer[i] = time_bare(b, ticks) / calls;
    }
    sort_times(own, SAMPLES);
    sort_times(peer, SAMPLES);
    printf("{\"tandem\": %.3f, \"bare\": %.3f}", own[SAMPLES / 2], peer[SAMPLES / 2]);
    wasmtime_store_delete(b.store);
    close_room(r);
}

int main(void) {
    td_error error;
    td_game *game = td_game_create(TD_GAME_DEF(list_nothing), &error);
    require(game, &error);
    wasm_config_t *config = wasm_config_new();
    wasmtime_config_consume_fuel_set(config, true);
    wasm_engine_t *engine = wasm_engine_new_with_config(config);
    printf("{\"set\": ");
    measure(game, engine, "bench/mods/setter", 1, SETS_PER_TICK);
    printf(", \"idle\": ");
    measure(game, engine, "bench/mods/idle", 10000, 10000);
    printf("}\n");
    wasm_engine_delete(engine);
    td_game_destroy(game);
}
