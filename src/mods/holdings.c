// What a tenant holds, and the caps on it.
#include "mods/ownership.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool pass_cap(uint32_t cap, const char *what, td_error *error) {
    return td_fail(error, TD_BAD_CALL, "it passed its cap of %u %s", cap, what);
}

// ---- Resources

static uint32_t issue(tdi_tenant *tenant, tdi_resource resource, td_error *error) {
    uint32_t cap = tenant->room->set->modding.maxHandles;
    if (tenant->held == cap) {
        return pass_cap(cap, "handles", error);
    }
    if (!tenant->first_free) {
        if (!TDI_PUSH(&tdi_heap, &tenant->resources, (tdi_resource){0})) {
            return tdi_out_of_memory(error);
        }
        tenant->first_free = tenant->resources.count;
    }
    uint32_t number = tenant->first_free;
    tenant->first_free = tenant->resources.items[number - 1].next_free;
    tenant->resources.items[number - 1] = resource;
    tenant->held++;
    return number;
}

uint32_t tdi_issue_handle(tdi_tenant *tenant, td_entity entity, td_error *error) {
    return issue(tenant, (tdi_resource){.entity = entity, .is_held = true}, error);
}

uint32_t tdi_issue_player(tdi_tenant *tenant, uint32_t player, td_error *error) {
    return issue(tenant, (tdi_resource){.player = player, .is_held = true}, error);
}

tdi_resource tdi_resource_of(const tdi_tenant *tenant, uint32_t number) {
    return number - 1 < tenant->resources.count ? tenant->resources.items[number - 1] : (tdi_resource){0};
}

void tdi_drop_resource(tdi_tenant *tenant, uint32_t number) {
    if (tdi_resource_of(tenant, number).is_held) {
        tenant->resources.items[number - 1] = (tdi_resource){.next_free = tenant->first_free};
        tenant->first_free = number;
        tenant->held--;
    }
}

// ---- Ids

bool tdi_give_id(tdi_tenant *tenant, td_entity entity, const char *id, td_error *error) {
    const char *old = tdi_given_id(tenant, entity);
    if (strcmp(old ? old : "", id) == 0) {
        return true;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tenant->ids.count; i++) {
        tdi_mod_id known = tenant->ids.items[i];
        if (td_same(known.entity, entity) || !td_is_alive(tenant->room->world, known.entity)) {
            free(known.text);
        } else {
            tenant->ids.items[kept++] = known;
        }
    }
    tenant->ids.count = kept;
    uint32_t cap = tenant->room->set->modding.maxIds;
    if (!*id || kept >= cap) {
        return !*id || pass_cap(cap, "ids", error);
    }
    char *text = strdup(id);
    if (!text || !TDI_PUSH(&tdi_heap, &tenant->ids, (tdi_mod_id){entity, text})) {
        free(text);
        return tdi_out_of_memory(error);
    }
    return true;
}

const char *tdi_given_id(const tdi_tenant *tenant, td_entity entity) {
    for (uint32_t i = 0; i < tenant->ids.count; i++) {
        if (td_same(tenant->ids.items[i].entity, entity)) {
            return tenant->ids.items[i].text;
        }
    }
    return NULL;
}

// ---- What it has done to the world

static void forget_what_is_gone(tdi_tenant *tenant) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tenant->made.count; i++) {
        tdi_made made = tenant->made.items[i];
        if (tdi_exists_for_mods(tenant->room->world, made.entity)) {
            tenant->made.items[kept++] = made;
        } else {
            tenant->made_size -= made.size;
        }
    }
    tenant->made.count = kept;
}

bool tdi_note_made(tdi_tenant *tenant, tdi_made made, td_error *error) {
    uint32_t cap = tenant->room->set->modding.maxEntities;
    if (!TDI_PUSH(&tdi_heap, &tenant->made, made)) {
        return tdi_out_of_memory(error);
    }
    tenant->made_size += made.size;
    if (tenant->made_size > cap) {
        forget_what_is_gone(tenant);
    }
    return tenant->made_size <= cap || pass_cap(cap, "entities", error);
}

bool tdi_note_insertion(tdi_tenant *tenant, td_entity entity, const tdi_mod_row *row, td_error *error) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tenant->insertions.count; i++) {
        const tdi_insertion *known = &tenant->insertions.items[i];
        bool is_repeat = td_same(known->entity, entity) && strcmp(known->row, row->name) == 0;
        if (!is_repeat && td_is_alive(tenant->room->world, known->entity)) {
            tenant->insertions.items[kept++] = *known;
        }
    }
    tenant->insertions.count = kept;
    tdi_insertion insertion = {.entity = entity};
    (void)snprintf(insertion.row, sizeof insertion.row, "%s", row->name);
    return TDI_PUSH(&tdi_heap, &tenant->insertions, insertion) || tdi_out_of_memory(error);
}

static void order(tdi_mods *room, tdi_order given) {
    tdi_give_order(room->world, &given, &room->obeyed, NULL);
}

// A rewind can bring back what it has forgotten, so what it spawned is looked for in the world.
void tdi_clear_up_after(tdi_tenant *tenant) {
    tdi_mods *room = tenant->room;
    td_world *world = room->world;
    if (tenant->is_gamemode) {
        order(room, (tdi_order){.kind = TDI_ORDER_HOMECOMING});
    }
    for (uint32_t i = 0; i < tenant->insertions.count; i++) {
        const tdi_insertion *insertion = &tenant->insertions.items[i];
        const td_trait *trait = td_find_trait(world, insertion->row);
        if (trait && td_has(world, insertion->entity, trait)) {
            order(room, (tdi_order){TDI_ORDER_REMOVE, .entity = insertion->entity, .props.trait = trait});
        }
    }
    for (uint32_t i = 0; i < tenant->made.count; i++) {
        if (TD_HAS(world, tenant->made.items[i].entity, td_part)) {
            order(room, (tdi_order){TDI_ORDER_DESTROY, .entity = tenant->made.items[i].entity});
        }
    }
    TD_READ_EACH(world, it, TD_WITH(tdi_modded, modded)) {
        if (strcmp(modded->spawner, tenant->name) == 0) {
            order(room, (tdi_order){TDI_ORDER_DESTROY, .entity = it.entity});
        }
    }
}

void tdi_empty_tenant(tdi_tenant *tenant) {
    tenant->sandbox->free_instance(tenant->instance);
    tenant->instance = NULL;
    for (uint32_t i = 0; i < tenant->ids.count; i++) {
        free(tenant->ids.items[i].text);
    }
    TDI_FREE_ARRAY(&tdi_heap, &tenant->ids);
    TDI_FREE_ARRAY(&tdi_heap, &tenant->resources);
    TDI_FREE_ARRAY(&tdi_heap, &tenant->made);
    TDI_FREE_ARRAY(&tdi_heap, &tenant->insertions);
}
