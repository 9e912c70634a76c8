// The eleven verbs.
#include "mods/verbs.h"

#include "mods/ownership.h"
#include "schema/record.h"

#include <math.h>
#include <stdio.h>
#include <tandem/player.h>
#include <tandem/plugins/behaviours.h>

// About what as long in a mod's own code would burn.
enum { FUEL_PER_ORDER = 500, FUEL_PER_ENTITY = 4000, FUEL_PER_SUGGESTION = 4000, FUEL_PER_LOOK = 20 };

typedef char text_copy[TDI_MAX_MOD_TEXT + 1];

static td_world *world_of(const tdi_call *call) {
    return ((const tdi_tenant *)call->context)->room->world;
}

static td_entity entity_at(const tdi_call *call, int argument) {
    return tdi_resource_of(call->context, call->arguments[argument].u32).entity;
}

// Each of these takes its message from the call's error, as a failed function left it.
static bool refuse_as(tdi_call *call, tdi_refusal_code code) {
    call->code = code;
    return false;
}

static bool stop(tdi_call *call) {
    call->is_fatal = true;
    return false;
}

static bool take_text(tdi_call *call, int argument, text_copy copy) {
    return tdi_copy_mod_text(call->arguments[argument].text, copy, &call->error) ||
           refuse_as(call, TDI_BAD_VALUE);
}

static bool give_handle(tdi_call *call, td_entity entity) {
    return (call->result.u32 = tdi_issue_handle(call->context, entity, &call->error)) || stop(call);
}

static td_entity order(tdi_call *call, tdi_order given) {
    tdi_mods *room = ((tdi_tenant *)call->context)->room;
    call->fuel += FUEL_PER_ORDER;
    return tdi_give_order(room->world, &given, &room->obeyed, &call->error);
}

// For an order that only a lack of memory can fail.
static bool insist(tdi_call *call, tdi_order given) {
    return !td_is_none(order(call, given)) || stop(call);
}

// Counts the entities that have come since there were `before`.
static bool note_made(tdi_call *call, td_entity entity, uint32_t before) {
    tdi_tenant *tenant = call->context;
    uint32_t size = td_entity_count(world_of(call)) - before;
    bool is_near_cap = tenant->made_size + size > tenant->room->set->modding.maxEntities;
    call->fuel +=
        (uint64_t)size * FUEL_PER_ENTITY + (is_near_cap ? (uint64_t)tenant->made.count * FUEL_PER_LOOK : 0);
    return !size || tdi_note_made(tenant, (tdi_made){entity, size}, &call->error) || stop(call);
}

// ---- Spawning

static const tdi_archetype *find_archetype(tdi_call *call, char *name, const tdi_mod **declarer) {
    const tdi_tenant *tenant = call->context;
    char *colon = strchr(name, ':');
    if (colon) {
        *colon = 0;
    }
    *declarer = colon ? tdi_find_mod(tenant->room->set, name) : tenant->mod;
    if (!*declarer) {
        tdi_refuse_call(call, TDI_UNKNOWN_NAME, "this room has no mod '%.64s'", name);
        return NULL;
    }
    tdi_suggestion suggestion = {.typed = colon ? colon + 1 : name};
    const tdi_archetype *archetype = tdi_find_archetype(*declarer, suggestion.typed);
    for (uint32_t i = 0; !archetype && i < (*declarer)->archetypes.count; i++) {
        tdi_suggestion_offer(&suggestion, (*declarer)->archetypes.items[i].name);
        call->fuel += FUEL_PER_SUGGESTION;
    }
    if (!archetype) {
        tdi_refuse_call(call, TDI_UNKNOWN_NAME, "the mod '%s' has no archetype '%.64s'", (*declarer)->name,
                        suggestion.typed);
        tdi_error_suggest(&call->error, &suggestion);
    }
    return archetype;
}

bool tdi_verb_spawn(tdi_call *call) {
    const tdi_tenant *tenant = call->context;
    tdi_spawn_point point = call->arguments[1].point;
    text_copy name;
    const tdi_mod *declarer;
    const tdi_archetype *archetype = take_text(call, 0, name) ? find_archetype(call, name, &declarer) : NULL;
    if (!archetype) {
        return false;
    }
    if (!tdi_check_mod_position(point.position, &call->error) ||
        !(isfinite(point.yaw) || td_fail(&call->error, TD_BAD_DATA, "the yaw is not finite"))) {
        return refuse_as(call, TDI_BAD_VALUE);
    }
    uint32_t before = td_entity_count(world_of(call));
    td_transform at = {point.position, td_quat_from_yaw(fmodf(point.yaw, 2 * TD_PI))};
    call->fuel += archetype->calls.size * FUEL_PER_LOOK;
    td_entity entity =
        order(call, (tdi_order){TDI_ORDER_SPAWN, .calls = archetype->calls,
                                .name = archetype->prefab ? archetype->prefab : archetype->full_name,
                                .props = TD_WHOLE(td_transform, at)});
    if (td_is_none(entity)) {
        return refuse_as(call, TDI_UNKNOWN_NAME);
    }
    tdi_modded modded = {tenant->name, declarer->name, archetype->name};
    td_interact interact = {.prompt = archetype->prompt, .radius = archetype->radius};
    return insist(call,
                  (tdi_order){TDI_ORDER_SET, .entity = entity, .props = TD_WHOLE(tdi_modded, modded)}) &&
           (!archetype->prompt || insist(call, (tdi_order){TDI_ORDER_SET, .entity = entity,
                                                           .props = TD_WHOLE(td_interact, interact)})) &&
           note_made(call, entity, before) && give_handle(call, entity);
}

bool tdi_verb_despawn(tdi_call *call) {
    td_entity entity = entity_at(call, 0);
    tdi_drop_resource(call->context, call->arguments[0].u32);
    return tdi_mod_may(call->context, TDI_TO_DESPAWN, entity, NULL, call) &&
           insist(call, (tdi_order){TDI_ORDER_DESTROY, .entity = entity});
}

// ---- Players

bool tdi_verb_control(tdi_call *call) {
    uint32_t player = call->arguments[0].u32;
    td_entity entity = entity_at(call, 1);
    if (!tdi_mod_may(call->context, TDI_TO_POSSESS, entity, NULL, call)) {
        return false;
    }
    if (td_is_none(td_seat(world_of(call), player))) {
        return tdi_refuse_call(call, TDI_NO_PLAYER, "there is no player %u in the room", player);
    }
    return TD_GET(world_of(call), entity, td_control).player == player ||
           insist(call, (tdi_order){TDI_ORDER_CONTROL, player, .entity = entity});
}

bool tdi_verb_release(tdi_call *call) {
    td_entity entity = entity_at(call, 0);
    return tdi_mod_may(call->context, TDI_TO_POSSESS, entity, NULL, call) &&
           (!TD_HAS(world_of(call), entity, td_control) ||
            insist(call, (tdi_order){TDI_ORDER_RELEASE, .entity = entity}));
}

bool tdi_verb_body_of(tdi_call *call) {
    uint32_t player = call->arguments[0].u32;
    td_world *world = world_of(call);
    td_entity body = TD_GET(world, td_seat(world, player), td_player).body;
    return tdi_mod_may_find_body(call->context, player, call) &&
           (td_is_alive(world, body) ||
            tdi_refuse_call(call, TDI_NO_PLAYER, "player %u has no body", player)) &&
           give_handle(call, body);
}

// ---- Components

// The one gate of reads and writes. Returns the row, or NULL.
static const tdi_mod_row *open_row(tdi_call *call) {
    const tdi_mod_rows *rows = &((const tdi_tenant *)call->context)->room->set->rows;
    uint32_t id = call->arguments[1].u32;
    if (id >= rows->count) {
        tdi_refuse_call(call, TDI_UNKNOWN_NAME, "no whitelisted component has the id %u", id);
        return NULL;
    }
    const tdi_mod_row *row = &rows->items[id];
    const tdi_field_value *fields = call->arguments[2].list.items;
    size_t count = call->arguments[2].list.count;
    bool ok = tdi_mod_may(call->context, TDI_TO_ACCESS, entity_at(call, 0), row, call) &&
              (count <= TDI_MAX_MOD_FIELDS ||
               tdi_refuse_call(call, TDI_BAD_VALUE, "a call takes at most %d fields", TDI_MAX_MOD_FIELDS));
    for (size_t i = 0; ok && i < count; i++) {
        ok = tdi_check_row_field(row, fields[i].field, &call->error) || refuse_as(call, TDI_UNKNOWN_NAME);
    }
    return ok ? row : NULL;
}

static bool refuse_missing(tdi_call *call, const tdi_mod_row *row) {
    return tdi_refuse_call(call, TDI_MISSING_COMPONENT, "the entity has no '%s'", row->name);
}

static bool differs(const td_field *field, const unsigned char *a, const unsigned char *b) {
    return field->type->kind == TD_KIND_STRING
               ? strcmp(tdi_load_string(a + field->offset), tdi_load_string(b + field->offset)) != 0
               : memcmp(a + field->offset, b + field->offset, field->type->size) != 0;
}

// A part of a model is painted by its file until it has a material, which so is there to be written.
static bool may_insert(td_world *world, td_entity entity, const tdi_mod_row *row) {
    return row->is_insertable || (row->is_material && TD_HAS(world, entity, td_part));
}

static bool note_insertion(tdi_call *call, td_entity entity, const tdi_mod_row *row) {
    tdi_tenant *tenant = call->context;
    td_world *world = world_of(call);
    if (strcmp(TD_GET(world, tdi_whole_of(world, entity), tdi_modded).spawner, tenant->name) == 0) {
        return true;
    }
    call->fuel += (uint64_t)tenant->insertions.count * FUEL_PER_LOOK;
    return tdi_note_insertion(tenant, entity, row, &call->error) || stop(call);
}

static bool write_row(tdi_call *call, const tdi_mod_row *row, td_entity entity) {
    const tdi_mods *room = ((const tdi_tenant *)call->context)->room;
    const tdi_field_value *values = call->arguments[2].list.items;
    size_t count = call->arguments[2].list.count;
    TDI_RECORD(held, row->trait);
    TDI_RECORD(wanted, row->trait);
    bool has_row = td_get(room->world, entity, row->trait, held);
    if (!has_row && !may_insert(room->world, entity, row)) {
        return refuse_missing(call, row);
    }
    text_copy texts[TDI_MAX_MOD_FIELDS];
    for (size_t i = 0; i < count; i++) {
        if (!tdi_store_value(row, &values[i], room->set->content, wanted, texts[i], &call->error)) {
            return refuse_as(call, TDI_BAD_VALUE);
        }
    }
    td_field_set changed = {0};
    for (size_t i = 0; i < count; i++) {
        if (!has_row || differs(&row->trait->fields[values[i].field], held, wanted)) {
            tdi_add_to_set(&changed, values[i].field);
        }
    }
    if (has_row && !(changed.bits[0] | changed.bits[1])) {
        return true;
    }
    return insist(call, (tdi_order){TDI_ORDER_SET, .entity = entity,
                                    .props = {row->trait, wanted, NULL, &changed}}) &&
           (has_row || note_insertion(call, entity, row));
}

bool tdi_verb_set_component(tdi_call *call) {
    const tdi_mod_row *row = open_row(call);
    return row && write_row(call, row, entity_at(call, 0));
}

static bool read_row(tdi_call *call, const tdi_mod_row *row, td_entity entity) {
    TDI_RECORD(held, row->trait);
    if (!td_get(world_of(call), entity, row->trait, held)) {
        return refuse_missing(call, row);
    }
    call->result = call->arguments[2];
    for (size_t i = 0; i < call->result.list.count; i++) {
        tdi_load_value(row, held, (tdi_field_value *)call->result.list.items + i);
    }
    return true;
}

bool tdi_verb_get_component(tdi_call *call) {
    const tdi_mod_row *row = open_row(call);
    return row && read_row(call, row, entity_at(call, 0));
}

// ---- Parts

// The descendant of an archetype's entity that `*path` leads furthest to. The rest of the path is left there.
static td_entity follow_keys(tdi_call *call, td_entity entity, const char **path) {
    td_world *world = world_of(call);
    td_prefab from = TD_GET(world, entity, td_prefab);
    size_t start = strlen(from.part), longest = 0;
    if (td_is_none(from.root)) {
        return entity;
    }
    TD_READ_EACH(world, it, TD_WITH(td_prefab, other)) {
        call->fuel += FUEL_PER_LOOK;
        if (!td_same(other->root, from.root) || strncmp(other->part, from.part, start) != 0 ||
            other->part[start] != '/') {
            continue;
        }
        const char *keys = other->part + start + 1;
        size_t length = strlen(keys);
        if (length > longest && strncmp(*path, keys, length) == 0 &&
            (!(*path)[length] || (*path)[length] == '/')) {
            longest = length;
            entity = it.entity;
        }
    }
    *path += longest + (longest && (*path)[longest]);
    return entity;
}

bool tdi_verb_part(tdi_call *call) {
    td_world *world = world_of(call);
    td_entity entity = entity_at(call, 0);
    text_copy path;
    if (!tdi_mod_may(call->context, TDI_TO_DESCEND, entity, NULL, call) || !take_text(call, 1, path)) {
        return false;
    }
    const char *rest = path;
    entity = follow_keys(call, entity, &rest);
    if (*path && !*rest) {
        return give_handle(call, entity);
    }
    if (!*path || !(TD_HAS(world, entity, td_model) || TD_HAS(world, entity, td_part))) {
        return tdi_refuse_call(call, TDI_MISSING_PART, "the entity has no part '%s'", path);
    }
    uint32_t before = td_entity_count(world);
    call->fuel += FUEL_PER_ENTITY;
    td_entity part = order(call, (tdi_order){TDI_ORDER_PART, .entity = entity, .name = rest});
    if (td_is_none(part)) {
        call->fuel += (uint64_t)TD_MAX_PARTS * FUEL_PER_ORDER; // For the nearest name.
        return refuse_as(call, TDI_MISSING_PART);
    }
    // Those above it may have been made too, and they all go with the highest.
    td_entity highest = part;
    for (uint32_t made = td_entity_count(world) - before; made > 1; made--) {
        highest = TD_GET(world, highest, td_parent).entity;
    }
    return note_made(call, highest, before) && give_handle(call, part);
}

// ---- Ids

bool tdi_verb_set_id(tdi_call *call) {
    tdi_tenant *tenant = call->context;
    td_entity entity = entity_at(call, 0);
    text_copy id;
    if (!tdi_mod_may(tenant, TDI_TO_NAME, entity, NULL, call) || !take_text(call, 1, id)) {
        return false;
    }
    if (tdi_ends_with(id, "/")) {
        return tdi_refuse_call(call, TDI_BAD_VALUE,
                               "an id cannot end in '/', which is how `find` names a family");
    }
    call->fuel += (uint64_t)tenant->ids.count * FUEL_PER_LOOK;
    return tdi_give_id(tenant, entity, id, &call->error) || stop(call);
}

// Goes through the living entities whose ids match the first argument. `*next` starts as 0.
static bool next_match(tdi_call *call, bool is_family, uint32_t *next, td_entity *entity) {
    const tdi_tenant *tenant = call->context;
    tdi_text pattern = call->arguments[0].text;
    while (*next < tenant->ids.count) {
        const tdi_mod_id *id = &tenant->ids.items[(*next)++];
        size_t length = strlen(id->text);
        call->fuel += FUEL_PER_LOOK;
        if ((is_family ? length > pattern.size : length == pattern.size) &&
            memcmp(id->text, pattern.data, pattern.size) == 0 &&
            tdi_exists_for_mods(world_of(call), id->entity)) {
            *entity = id->entity;
            return true;
        }
    }
    return false;
}

bool tdi_verb_find(tdi_call *call) {
    tdi_writer *handles = &((tdi_tenant *)call->context)->room->answer;
    tdi_text pattern = call->arguments[0].text;
    bool is_family = pattern.size && pattern.data[pattern.size - 1] == '/';
    tdi_writer_clear(handles);
    td_entity entity;
    for (uint32_t next = 0; next_match(call, is_family, &next, &entity);) {
        if (!give_handle(call, entity)) {
            return false;
        }
        tdi_put_u32(handles, call->result.u32);
    }
    call->result.list.items = handles->data;
    call->result.list.count = handles->size / sizeof(uint32_t);
    return !handles->failed || tdi_out_of_memory(&call->error);
}

bool tdi_verb_by_id(tdi_call *call) {
    uint32_t next = 0;
    td_entity entity, other;
    call->result.u32 = 0;
    return !next_match(call, false, &next, &entity) || next_match(call, false, &next, &other) ||
           give_handle(call, entity);
}
