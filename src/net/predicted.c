#include "net/predicted.h"

#include <stdlib.h>
#include <string.h>
#include <tandem/prediction.h>

static int compare_names(const void *left, const void *right) {
    const tdi_trait *a = ((const tdi_predictable *)left)->trait, *b = ((const tdi_predictable *)right)->trait;
    int order =
        strcmp(a->name ? a->name : a->declared->type_name, b->name ? b->name : b->declared->type_name);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

bool tdi_list_predictables(const td_allocator *allocator, tdi_predictables *table, const tdi_wire *wire,
                           const tdi_schema *schema) {
    for (uint32_t id = 0; id < schema->traits.count; id++) {
        const tdi_trait *trait = &schema->traits.items[id];
        const tdi_wire_trait *sent = wire->by_id.items[id];
        bool is_writable = sent && !tdi_is_empty_set(sent->writable);
        bool is_declared =
            (trait->flags & (TD_TRAIT_PREDICTED | TD_TRAIT_EVENT | TD_TRAIT_INPUT)) == TD_TRAIT_PREDICTED;
        if ((is_declared || is_writable) &&
            !TDI_PUSH(allocator, table,
                      (tdi_predictable){trait, is_writable, !is_declared || !trait->name})) {
            return false;
        }
    }
    qsort(table->items, table->count, sizeof *table->items, compare_names);
    return true;
}

bool tdi_is_predicted(td_world *world, const tdi_predictable *what, td_entity entity, uint32_t player) {
    if ((what->is_writable || what->is_movement) &&
        TD_GET(world, entity, td_authority).mode != TD_AUTHORITY_SERVER) {
        return false;
    }
    td_predicted predicted;
    return !what->is_movement ||
           (td_get(world, entity, TD_TRAIT_OF(td_predicted), &predicted) &&
            ((predicted.byAll && what->trait->name) || td_owner(world, entity) == player));
}

static uint64_t present_in(const tdi_store *store, uint32_t block) {
    return store ? tdi_present_at(store, tdi_first_index(TDI_SHARED_ZONE, block)) : 0;
}

uint64_t tdi_predictable_in(td_world *world, const tdi_predictable *what, uint32_t block) {
    uint64_t present = present_in(world->stores[what->trait->id], block);
    return what->is_movement ? present & present_in(tdi_store_of(world, TD_TRAIT_OF(td_predicted)), block)
                             : present;
}

uint32_t tdi_predictable_blocks(td_world *world, const tdi_predictable *what) {
    const tdi_store *store =
        what->is_movement ? tdi_store_of(world, TD_TRAIT_OF(td_predicted)) : world->stores[what->trait->id];
    return store ? store->zones[TDI_SHARED_ZONE].count : 0;
}
