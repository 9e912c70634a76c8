#include "files/dump.h"

#include "base/error.h"
#include "schema/json.h"
#include "schema/names.h"
#include "schema/record.h"
#include "step/game.h"

#include <stdio.h>
#include <tandem/player.h>

const char *tdi_dump_section_name(tdi_dump_section section) {
    return (const char *[]){"entities", "singletons", "players"}[section];
}

tdi_dump_section tdi_dump_section_of(td_world *world, td_entity entity) {
    if (td_same(entity, TD_ROOT)) {
        return TDI_SINGLETONS;
    }
    return TD_HAS(world, entity, td_player) ? TDI_PLAYERS : TDI_ENTITIES;
}

bool tdi_select_traits(tdi_selection *selection, const td_game *game, const char *names, td_error *error) {
    selection->is_limited = true;
    for (const char *at = names;; at++) {
        at += strspn(at, " ");
        size_t length = strcspn(at, ",");
        char name[TDI_MAX_NAME + 2];
        (void)snprintf(name, sizeof name, "%.*s", (int)length, at);
        const tdi_trait *trait = tdi_game_trait(game, name, error);
        if (!trait) {
            return false;
        }
        selection->traits[trait->id] = true;
        at += length;
        if (!*at) {
            return true;
        }
    }
}

void tdi_dump_trait(tdi_writer *json, const tdi_store *store, td_entity entity) {
    TDI_RECORD(record, store->trait->declared);
    tdi_store_read(store, entity.index, record);
    tdi_json_record(json, store->trait->declared, record);
}

// Returns how many traits it wrote.
static uint32_t dump_entity(tdi_writer *json, td_world *world, td_entity entity,
                            const tdi_selection *selection) {
    uint32_t count = 0;
    tdi_put_u8(json, '{');
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        const tdi_store *store = world->stores[id];
        if (store && store->trait->name && (!selection || selection->traits[id]) &&
            (tdi_present_at(store, entity.index) & tdi_bit_of(entity.index))) {
            tdi_print(json, "%s\"%s\":", count++ ? "," : "", store->trait->name);
            tdi_dump_trait(json, store, entity);
        }
    }
    tdi_put_u8(json, '}');
    return count;
}

// Writes an entity under its id, unless the selection leaves nothing of it. Returns whether it did.
static bool dump_member(tdi_writer *json, td_world *world, td_entity entity, const tdi_selection *selection,
                        const char *indent, bool is_first) {
    size_t before = json->size;
    tdi_print(json, "%s%s%s\"%s\":", is_first ? "" : ",", indent ? "\n" : "", indent ? indent : "",
              tdi_id_of(entity).text);
    if (dump_entity(json, world, entity, selection) == 0 && selection) {
        json->size = before;
    }
    return json->size > before;
}

void tdi_dump(tdi_writer *json, td_world *world, tdi_dump_section section, const tdi_selection *selection,
              const char *indent) {
    selection = selection && selection->is_limited ? selection : NULL;
    if (section == TDI_SINGLETONS) {
        dump_entity(json, world, TD_ROOT, selection);
        return;
    }
    uint32_t count = 0;
    tdi_put_u8(json, '{');
    for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
        for (uint32_t slot = 0; slot < world->entities[zone].slot_count; slot++) {
            td_entity entity = tdi_entity_at(world, tdi_first_index(zone, 0) + slot);
            if (tdi_is_alive(world, entity) && tdi_dump_section_of(world, entity) == section) {
                count += dump_member(json, world, entity, selection, indent, count == 0);
            }
        }
    }
    tdi_print(json, "%s}", indent && count > 0 ? "\n" : "");
}
