// All that a mod can call: the table, and what is not a verb.
#include "base/hash.h"
#include "mods/ownership.h"
#include "mods/verbs.h"
#include "schema/record.h"

#include <stdio.h>
#include <tandem/plugins/characters.h>

// A mod may log so many lines at once, and ten a second after that.
enum { LINES_AT_ONCE = 100, STEPS_PER_LINE = TD_STEPS_PER_SECOND / 10 };
enum { FUEL_PER_SEARCH = 10000 };

static bool player_id(tdi_call *call) {
    call->result.u32 = tdi_resource_of(call->context, call->arguments[0].u32).player;
    return true;
}

static bool player_body(tdi_call *call) {
    call->arguments[0].u32 = tdi_resource_of(call->context, call->arguments[0].u32).player;
    return tdi_verb_body_of(call);
}

static const tdi_mod_rows *rows_of(const tdi_call *call) {
    return &((const tdi_tenant *)call->context)->room->set->rows;
}

// The search for the nearest name is what costs.
static bool refuse_name(tdi_call *call, uint32_t candidates) {
    call->code = TDI_UNKNOWN_NAME;
    call->fuel += (uint64_t)candidates * FUEL_PER_SEARCH;
    return false;
}

static bool resolve_component(tdi_call *call) {
    char name[TDI_MAX_MOD_TEXT + 1];
    const tdi_mod_row *row = tdi_copy_mod_text(call->arguments[0].text, name, &call->error)
                                 ? tdi_find_row(rows_of(call), name, &call->error)
                                 : NULL;
    call->result.u32 = row ? (uint32_t)(row - rows_of(call)->items) : 0;
    return row || refuse_name(call, rows_of(call)->count);
}

static bool resolve_field(tdi_call *call) {
    uint32_t component = call->arguments[0].u32;
    if (component >= rows_of(call)->count) {
        return tdi_refuse_call(call, TDI_UNKNOWN_NAME, "no whitelisted component has the id %u", component);
    }
    const tdi_mod_row *row = &rows_of(call)->items[component];
    char name[TDI_MAX_MOD_TEXT + 1];
    int field = tdi_copy_mod_text(call->arguments[1].text, name, &call->error)
                    ? tdi_find_field(row->trait, name, &call->error)
                    : -1;
    call->result.u32 = (uint32_t)field;
    return (field >= 0 && tdi_check_row_field(row, (uint32_t)field, &call->error)) ||
           refuse_name(call, row->trait->field_count);
}

static bool spawn_points(tdi_call *call) {
    tdi_mods *room = ((tdi_tenant *)call->context)->room;
    tdi_writer_clear(&room->answer);
    if (room->set->has_characters) {
        TD_READ_EACH(room->world, it, TD_HAVING(td_character_spawn), TD_WITH(td_transform, at)) {
            tdi_put(&room->answer, &(tdi_spawn_point){at->position, td_quat_yaw(at->rotation)},
                    sizeof(tdi_spawn_point));
        }
    }
    call->result.list.items = room->answer.data;
    call->result.list.count = room->answer.size / sizeof(tdi_spawn_point);
    return !room->answer.failed || tdi_out_of_memory(&call->error);
}

static bool log_line(tdi_call *call) {
    tdi_tenant *tenant = call->context;
    int64_t now = td_world_step_number(tenant->room->world);
    int64_t owed = tenant->quiet_from > now ? tenant->quiet_from - now : 0;
    if (owed > (int64_t)(LINES_AT_ONCE - 1) * STEPS_PER_LINE) {
        return true;
    }
    tenant->quiet_from = now + owed + STEPS_PER_LINE;
    tdi_text text = call->arguments[0].text;
    char line[TDI_MAX_MOD_TEXT + 2];
    (void)snprintf(line, sizeof line, "%.*s", (int)text.size, text.data);
    line[tdi_whole_characters(line, TDI_MAX_MOD_TEXT)] = 0;
    tdi_report_news(tenant, TDI_MOD_SAID, line);
    return true;
}

static bool step_number(tdi_call *call) {
    call->result.u64 = (uint64_t)td_world_step_number(((tdi_tenant *)call->context)->room->world) + 1;
    return true;
}

static bool draw_random(tdi_call *call) {
    tdi_tenant *tenant = call->context;
    call->result.u64 = tdi_hash_u64(tenant->draws++, tenant->seed);
    return true;
}

static void drop(void *context, uint32_t resource) {
    tdi_drop_resource(context, resource);
}

#define BORROWED TDI_WIT_BORROWED_HANDLE

static const tdi_import TABLE[] = {
    {"entity", "[method]player.id", player_id, {TDI_WIT_BORROWED_PLAYER}, TDI_WIT_U32, false},
    {"entity", "[method]player.body", player_body, {TDI_WIT_BORROWED_PLAYER}, TDI_WIT_HANDLE, true},
    {"entity", "spawn", tdi_verb_spawn, {TDI_WIT_TEXT, TDI_WIT_SPAWN_POINT}, TDI_WIT_HANDLE, true},
    {"entity", "control", tdi_verb_control, {TDI_WIT_U32, BORROWED}, TDI_WIT_NOTHING, true},
    {"entity", "release", tdi_verb_release, {BORROWED}, TDI_WIT_NOTHING, true},
    {"entity", "despawn", tdi_verb_despawn, {TDI_WIT_HANDLE}, TDI_WIT_NOTHING, true},
    {"entity",
     "set-component",
     tdi_verb_set_component,
     {BORROWED, TDI_WIT_U32, TDI_WIT_FIELD_VALUES},
     TDI_WIT_NOTHING,
     true},
    {"entity",
     "get-component",
     tdi_verb_get_component,
     {BORROWED, TDI_WIT_U32, TDI_WIT_FIELD_IDS},
     TDI_WIT_FIELD_VALUES,
     true},
    {"entity", "part", tdi_verb_part, {BORROWED, TDI_WIT_TEXT}, TDI_WIT_HANDLE, true},
    {"entity", "set-id", tdi_verb_set_id, {BORROWED, TDI_WIT_TEXT}, TDI_WIT_NOTHING, true},
    {"entity", "find", tdi_verb_find, {TDI_WIT_TEXT}, TDI_WIT_HANDLES, false},
    {"entity", "by-id", tdi_verb_by_id, {TDI_WIT_TEXT}, TDI_WIT_MAYBE_HANDLE, false},
    {"entity", "body-of", tdi_verb_body_of, {TDI_WIT_U32}, TDI_WIT_HANDLE, true},
    {"resolve", "component", resolve_component, {TDI_WIT_TEXT}, TDI_WIT_U32, true},
    {"resolve", "field", resolve_field, {TDI_WIT_U32, TDI_WIT_TEXT}, TDI_WIT_U32, true},
    {"map-api", "spawn-points", spawn_points, {TDI_WIT_NOTHING}, TDI_WIT_SPAWN_POINTS, false},
    {"room", "log", log_line, {TDI_WIT_TEXT}, TDI_WIT_NOTHING, false},
    {"room", "step", step_number, {TDI_WIT_NOTHING}, TDI_WIT_U64, false},
    {"room", "random", draw_random, {TDI_WIT_NOTHING}, TDI_WIT_U64, false},
};

const tdi_imports tdi_mod_imports = {TABLE, TDI_COUNT(TABLE), drop};
