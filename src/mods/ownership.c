#include "mods/ownership.h"

#include <string.h>
#include <tandem/player.h>
#include <tandem/plugins/characters.h>

bool tdi_refuse_call(tdi_call *call, tdi_refusal_code code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tdi_vfail(&call->error, TD_BAD_CALL, format, values);
    va_end(values);
    call->code = code;
    return false;
}

td_entity tdi_whole_of(td_world *world, td_entity entity) {
    if (TD_HAS(world, entity, tdi_modded)) {
        return entity;
    }
    td_entity owner = TD_GET(world, entity, td_part).owner;
    entity = td_is_none(owner) ? entity : owner;
    td_entity root = TD_GET(world, entity, td_prefab).root;
    return td_is_none(root) ? entity : root;
}

bool tdi_exists_for_mods(td_world *world, td_entity entity) {
    return td_is_alive(world, entity) && td_is_alive(world, tdi_whole_of(world, entity));
}

// The player whose body the entity is, or moves with, or 0. A character stays theirs while they control
// another.
static uint32_t wearer_of(const tdi_tenant *tenant, td_entity entity) {
    td_world *world = tenant->room->world;
    bool has_characters = tenant->room->set->has_characters;
    for (uint32_t left = td_entity_count(world); left > 0 && !td_is_none(entity); left--) {
        uint32_t player = TD_GET(world, entity, td_control).player;
        player = player || !has_characters ? player : TD_GET(world, entity, td_character).player;
        if (player) {
            return player;
        }
        entity = TD_GET(world, entity, td_parent).entity;
    }
    return 0;
}

static bool may_touch_body(const tdi_tenant *tenant, uint32_t player, const tdi_mod_row *row,
                           tdi_call *call) {
    const tdi_mod *mod = tenant->mod;
    bool decorates = row ? mod->decorates[row - tenant->room->set->rows.items] : mod->has_decorations;
    return player == tenant->player || decorates ||
           tdi_refuse_call(
               call, TDI_NOT_PERMITTED,
               "this is a player's body: outside that player's event, a mod reaches only its decorations");
}

bool tdi_mod_may(const tdi_tenant *tenant, tdi_right right, td_entity entity, const tdi_mod_row *row,
                 tdi_call *call) {
    td_world *world = tenant->room->world;
    if (right == TDI_TO_POSSESS && !tenant->is_gamemode) {
        return tdi_refuse_call(call, TDI_NOT_PERMITTED, "only the gamemode decides what players control");
    }
    td_entity whole = tdi_whole_of(world, entity);
    if (!td_is_alive(world, entity) || !td_is_alive(world, whole)) {
        return tdi_refuse_call(call, TDI_GONE, "the entity is gone");
    }
    uint32_t player = right == TDI_TO_ACCESS || right == TDI_TO_DESCEND ? wearer_of(tenant, entity) : 0;
    if (player) {
        return may_touch_body(tenant, player, row, call);
    }
    tdi_modded modded = TD_GET(world, whole, tdi_modded);
    bool is_spawner = strcmp(modded.spawner, tenant->name) == 0;
    switch (right) {
    case TDI_TO_POSSESS:
        return td_same(entity, whole) ||
               tdi_refuse_call(call, TDI_NOT_PERMITTED,
                               "a player controls a whole entity, and this is a part");
    case TDI_TO_DESPAWN:
        return (is_spawner ||
                tdi_refuse_call(call, TDI_NOT_PERMITTED, "only the mod that spawned it may despawn it")) &&
               (td_same(entity, whole) ||
                tdi_refuse_call(call, TDI_NOT_PERMITTED,
                                "a part goes only with the entity that it is part of"));
    default:
        return is_spawner || strcmp(modded.declarer, tenant->name) == 0 ||
               tdi_refuse_call(call, TDI_NOT_PERMITTED,
                               "this mod neither spawned the entity nor declared its archetype");
    }
}

bool tdi_mod_may_find_body(const tdi_tenant *tenant, uint32_t player, tdi_call *call) {
    return (player && player == tenant->player) ||
           tdi_refuse_call(call, TDI_NOT_PERMITTED,
                           "a player's body is given only during that player's event");
}
