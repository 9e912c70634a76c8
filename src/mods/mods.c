// Starting, ticking and stopping a room's mods.
#include "base/hash.h"
#include "mods/tenant.h"
#include "step/commands.h"
#include "step/runtime.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS_OF_FUEL_TO_START = 10, NS_PER_MS = 1000000 };

tdi_mods *tdi_mods_create(tdi_mod_listener listener) {
    tdi_mods *room = malloc(sizeof *room);
    if (room) {
        *room =
            (tdi_mods){.listener = listener, .obeyed.allocator = &tdi_heap, .answer.allocator = &tdi_heap};
    }
    return room;
}

static void free_tenant(tdi_tenant **slot) {
    if (*slot) {
        tdi_empty_tenant(*slot);
        free(*slot);
        *slot = NULL;
    }
}

void tdi_mods_destroy(tdi_mods *room) {
    if (room) {
        for (uint32_t i = 0; i < room->count; i++) {
            free_tenant(&room->tenants[i]);
        }
        tdi_writer_free(&room->obeyed);
        tdi_writer_free(&room->answer);
        free(room);
    }
}

// ---- One tenant

// A mod's words must not end the log's line, or steer a terminal. Each run of those and of spaces becomes a
// space.
static void make_one_line(char *text) {
    char *end = text;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool is_c1 = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
        at += is_c1;
        if (!is_c1 && *at > ' ' && *at != 0x7f) {
            *end++ = (char)*at;
        } else if (end > text && end[-1] != ' ') {
            *end++ = ' ';
        }
    }
    end -= end > text && end[-1] == ' ';
    *end = 0;
}

void tdi_report_news(const tdi_tenant *tenant, tdi_mod_news news, const char *text) {
    td_error line;
    td_fail(&line, TD_OK, "%s", text);
    make_one_line(line.message);
    tenant->room->listener.hear(tenant->room->listener.context, news, tenant->name, line.message);
}

void tdi_stop_tenant(tdi_tenant *tenant) {
    make_one_line(tenant->fault.message);
    tdi_report_news(tenant, TDI_MOD_STOPPED, tenant->fault.message);
    tdi_clear_up_after(tenant);
    tdi_empty_tenant(tenant);
}

void tdi_tell_tenant(tdi_tenant *tenant, tdi_export which, const tdi_datum *arguments) {
    int64_t start = tdi_meter_read(&tenant->meter);
    if (!tenant->sandbox->call(tenant->instance, which, arguments, &tenant->fault)) {
        tdi_stop_tenant(tenant);
    }
    tenant->meter.used += tdi_meter_read(&tenant->meter) - start;
}

static void tick(tdi_tenant *tenant) {
    uint32_t cap = tenant->room->set->modding.msPerStep;
    tenant->is_new = false;
    tdi_tell_tenant(tenant, TDI_ON_TICK, NULL);
    if (tenant->instance && !tdi_meter_settle(&tenant->meter, (int64_t)cap * NS_PER_MS)) {
        td_fail(&tenant->fault, TD_BAD_CALL, "it passed its cap of %u ms a step", cap);
        tdi_stop_tenant(tenant);
    }
}

static void start(tdi_tenant *tenant) {
    const tdi_mod_code *code = tenant->mod->code;
    const tdi_modding *caps = &tenant->room->set->modding;
    tdi_instance_def def = {tenant, (uint64_t)caps->fuelPerStep * STEPS_OF_FUEL_TO_START, caps->memoryMiB,
                            caps->maxHandles};
    tenant->fault = code->fault;
    tenant->instance =
        code->component ? code->sandbox->instantiate(code->component, &def, &tenant->fault) : NULL;
    if (!tenant->instance) {
        tdi_stop_tenant(tenant);
        return;
    }
    tdi_report_news(tenant, TDI_MOD_STARTED, "");
    tdi_tell_tenant(tenant, TDI_INIT, NULL);
    tdi_introduce_players(tenant);
}

static bool admit(tdi_mods *room, uint32_t slot) {
    const tdi_mod *mod = room->set->mods[slot];
    tdi_tenant *tenant = room->tenants[slot] = malloc(sizeof *tenant);
    if (!tenant) {
        return tdi_world_out_of_memory(room->world);
    }
    *tenant = (tdi_tenant){.room = room,
                           .mod = mod,
                           .edition = mod->edition,
                           .is_gamemode = mod->is_gamemode,
                           .sandbox = mod->code->sandbox,
                           .is_new = true,
                           .seed = tdi_hash_text(mod->name, tdi_runtime_of(room->world)->shared_random)};
    (void)snprintf(tenant->name, sizeof tenant->name, "%s", mod->name);
    start(tenant);
    return true;
}

// ---- The room

// A rewind can bring back the doings of a mod that has gone since.
static void clear_world(tdi_mods *room) {
    tdi_give_order(room->world, &(tdi_order){.kind = TDI_ORDER_HOMECOMING}, &room->obeyed, NULL);
    TD_READ_EACH(room->world, it, TD_HAVING(tdi_modded)) {
        tdi_give_order(room->world, &(tdi_order){TDI_ORDER_DESTROY, .entity = it.entity}, &room->obeyed,
                       NULL);
    }
}

// One that was stopped stays so until the set has it anew.
static void match_set(tdi_mods *room) {
    const tdi_mod_set *set = room->set;
    for (uint32_t i = 0; i < room->count; i++) {
        tdi_tenant *tenant = room->tenants[i];
        bool is_outdated = tenant && (!set->mods[i] || set->mods[i]->edition != tenant->edition);
        bool is_running = tenant && tenant->instance;
        if (is_running && (is_outdated || room->must_restart)) {
            tdi_clear_up_after(tenant);
        }
        if (is_outdated || (is_running && room->must_restart)) {
            free_tenant(&room->tenants[i]);
        }
    }
    if (room->must_restart) {
        clear_world(room);
    }
    room->count = set->count;
    room->edition = set->edition;
    room->must_restart = false;
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->mods[i] && !room->tenants[i] && !admit(room, i)) {
            room->edition = 0;
        }
    }
}

void tdi_mods_run(tdi_mods *room, const tdi_mod_set *set, td_world *world) {
    room->set = set;
    room->world = world;
    // Loading a scene takes away what the mods spawned. They start again a step later, once the game has put
    // players at its spawns, so that what `on-join` does to a body stands.
    uint32_t loads = TD_GET(world, TD_ROOT, td_current_scene).loads;
    bool has_loaded = room->count && loads != room->scene_loads;
    room->scene_loads = loads;
    if (has_loaded) {
        room->must_restart = true;
        return;
    }
    if (room->must_restart || room->edition != set->edition) {
        match_set(room);
    }
    for (uint32_t i = 0; i < room->count; i++) {
        tdi_tenant *tenant = room->tenants[i];
        if (tenant && tenant->instance && !tenant->is_new) {
            tenant->sandbox->refuel(tenant->instance, set->modding.fuelPerStep);
        }
    }
    tdi_route_events(room);
    for (uint32_t i = 0; i < room->count; i++) {
        tdi_tenant *tenant = room->tenants[i];
        if (tenant && tenant->instance) {
            tick(tenant);
        }
    }
    if (room->obeyed.size) {
        tdi_submit_obeyed(world, tdi_written(&room->obeyed));
        tdi_writer_recycle(&room->obeyed);
    }
}

void tdi_mods_restart(tdi_mods *room) {
    if (room) {
        room->must_restart = true;
    }
}

const char *tdi_mods_fault(const tdi_mods *room, uint32_t slot) {
    const tdi_tenant *tenant = room->tenants[slot];
    return tenant && !tenant->instance ? tenant->fault.message : NULL;
}
