#include "scene/family.h"

#include "step/runtime.h"
#include "world/reader.h"

#include <tandem/scene.h>

typedef struct link {
    td_entity child, parent;
    uint32_t next; // The parent's next link, or TDI_ABSENT.
} link;

// An index from parents to children, made again whenever an entity has got or lost a parent.
typedef struct families {
    tdi_map first_link;    // By the parent's handle.
    TDI_ARRAY(link) links; // In order of their children.
    TDI_ARRAY(td_entity) pending;
    uint64_t indexed_at, swept_at;
    td_reader *reader;
} families;

static void destroy(td_world *world, void *state) {
    families *index = state;
    tdi_map_free(&world->allocator, &index->first_link);
    TDI_FREE_ARRAY(&world->allocator, &index->links);
    TDI_FREE_ARRAY(&world->allocator, &index->pending);
}

static const tdi_attachment_kind families_kind = {
    .name = "families", .size = sizeof(families), .destroy = destroy};

static bool add_link(td_world *world, families *index, td_entity child, td_entity parent) {
    link added = {child, parent, tdi_map_get(&index->first_link, tdi_entity_key(parent))};
    return TDI_PUSH(&world->allocator, &index->links, added) &&
           tdi_map_put(&world->allocator, &index->first_link, tdi_entity_key(parent), index->links.count - 1);
}

// How many links have a child whose index is below this one.
static uint32_t links_before(const families *index, uint32_t child) {
    uint32_t low = 0;
    for (uint32_t high = index->links.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (index->links.items[middle].child.index < child) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_block_indexed(td_world *world, const families *index, uint32_t first, uint64_t present) {
    uint32_t next = links_before(index, first);
    TDI_EACH_BIT(bit, present) {
        td_entity child = tdi_entity_at(world, first + (uint32_t)bit);
        td_entity parent = TD_GET(world, child, td_parent).entity;
        if (!tdi_is_ours(world, child) || td_is_none(parent)) {
            continue;
        }
        if (next == index->links.count || !td_same(index->links.items[next].child, child) ||
            !td_same(index->links.items[next++].parent, parent)) {
            return false;
        }
    }
    return next == links_before(index, first + TDI_BLOCK_SLOTS);
}

// Most writes of td_parent only move a child about its parent.
static bool is_still_true(td_world *world, const families *index, const tdi_store *parents) {
    for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
        for (uint32_t b = 0; b < parents->zones[zone].count; b++) {
            const tdi_block *block = &parents->zones[zone].items[b];
            if (block->stamp > index->indexed_at &&
                !is_block_indexed(world, index, tdi_first_index(zone, b), block->present)) {
                return false;
            }
        }
    }
    return true;
}

// NULL if no entity has ever had a parent, or with an error kept.
static families *current_families(td_world *world) {
    const tdi_store *parents = tdi_store_of(world, TD_TRAIT_OF(td_parent));
    families *index = parents && parents->stamp ? tdi_attach(world, &families_kind) : NULL;
    if (!index || parents->stamp <= index->indexed_at) {
        return index;
    }
    if (is_still_true(world, index, parents)) {
        index->indexed_at = tdi_look(world);
        return index;
    }
    tdi_map_clear(&index->first_link);
    index->links.count = 0;
    TD_READ_EACH(world, it, TD_WITH(td_parent, parent)) {
        if (tdi_is_ours(world, it.entity) && !td_is_none(parent->entity) &&
            !add_link(world, index, it.entity, parent->entity)) {
            tdi_world_out_of_memory(world);
            return NULL;
        }
    }
    index->indexed_at = tdi_look(world);
    index->swept_at = 0;
    return index;
}

// Calls `visit` for each descendant of `ancestor`, parents first, and skips those of one for which it returns
// false. A loop of parents can only lead back to `ancestor`, so that is where it stops.
static void each_descendant(td_world *world, families *index, td_entity ancestor,
                            bool (*visit)(td_world *, td_entity)) {
    index->pending.count = 0;
    for (td_entity parent = ancestor;; parent = index->pending.items[--index->pending.count]) {
        for (uint32_t i = tdi_map_get(&index->first_link, tdi_entity_key(parent)); i != TDI_ABSENT;
             i = index->links.items[i].next) {
            td_entity child = index->links.items[i].child;
            if (!td_same(child, ancestor) && visit(world, child) &&
                !TDI_PUSH(&world->allocator, &index->pending, child)) {
                tdi_world_out_of_memory(world);
            }
        }
        if (index->pending.count == 0) {
            return;
        }
    }
}

void tdi_destroy_orphans(td_world *world) {
    families *index = current_families(world);
    if (!index || (world->entities[TDI_SHARED_ZONE].stamp <= index->swept_at &&
                   world->entities[TDI_LOCAL_ZONE].stamp <= index->swept_at)) {
        return;
    }
    for (uint32_t i = 0; i < index->links.count; i++) {
        link at = index->links.items[i];
        if (!td_is_alive(world, at.parent) && td_destroy(world, at.child)) {
            each_descendant(world, index, at.child, td_destroy);
        }
    }
    index->swept_at = tdi_look(world);
}

// ---- Following

bool tdi_has_body(td_world *world, td_entity entity) {
    const td_game *game = tdi_runtime_of(world)->game;
    for (uint32_t i = 0; i < game->hooks.count; i++) {
        if (game->hooks.items[i]->has_body && game->hooks.items[i]->has_body(world, entity)) {
            return true;
        }
    }
    return false;
}

static bool follows(td_world *world, td_entity child) {
    return !tdi_has_body(world, child) && tdi_is_ours(world, child) &&
           td_is_alive(world, TD_GET(world, child, td_parent).entity);
}

static bool put_in_place(td_world *world, td_entity child) {
    td_parent parent = TD_GET(world, child, td_parent);
    td_transform offset = {parent.position, parent.rotation};
    return follows(world, child) &&
           TD_PUT(world, child, td_transform,
                  td_transform_compose(TD_GET(world, parent.entity, td_transform), offset));
}

static bool hold_where_it_is(td_world *world, td_entity child, td_entity parent) {
    td_transform offset =
        td_transform_within(TD_GET(world, parent, td_transform), TD_GET(world, child, td_transform));
    return TD_PUT(world, child, td_parent, (td_parent){parent, offset.position, offset.rotation});
}

static bool has_changed(const tdi_watch *watch, td_entity entity) {
    return watch && watch->has_news && (tdi_news_at(watch, entity.index).changed & tdi_bit_of(entity.index));
}

// Whether its parent's turn will place it anyway. Without this, each link of a chain would place all the
// rest.
static bool is_placed_from_above(td_world *world, const tdi_watch *moves, const tdi_watch *offsets,
                                 td_entity child) {
    td_entity parent = TD_GET(world, child, td_parent).entity;
    return follows(world, child) &&
           (has_changed(moves, parent) || (has_changed(offsets, parent) && follows(world, parent)));
}

void tdi_follow_parents(td_world *world) {
    families *index = current_families(world);
    if (!index) {
        return;
    }
    td_reader *reader = index->reader =
        index->reader ? index->reader : tdi_named_reader(world, "scenes.follow");
    tdi_store *transforms = tdi_store_of(world, TD_TRAIT_OF(td_transform));
    tdi_store *parents = tdi_store_of(world, TD_TRAIT_OF(td_parent));
    if (!reader || !transforms) {
        return;
    }
    td_reader_look(reader);
    const tdi_watch *offsets = tdi_fresh_watch(reader, parents);
    const tdi_watch *moves = tdi_fresh_watch(reader, transforms);
    // A child that was itself moved keeps its new place, unless it was also given a new offset.
    TD_READ_EACH(world, it, TD_CHANGED(td_transform), TD_WITH(td_parent, parent), TD_SINCE(reader)) {
        if (!has_changed(offsets, it.entity) && follows(world, it.entity)) {
            hold_where_it_is(world, it.entity, parent->entity);
        }
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_parent), TD_SINCE(reader)) {
        if (!is_placed_from_above(world, moves, offsets, it.entity) && put_in_place(world, it.entity)) {
            each_descendant(world, index, it.entity, put_in_place);
        }
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_transform), TD_SINCE(reader)) {
        if (tdi_map_get(&index->first_link, tdi_entity_key(it.entity)) != TDI_ABSENT &&
            !is_placed_from_above(world, moves, offsets, it.entity)) {
            each_descendant(world, index, it.entity, put_in_place);
        }
    }
    // What was written here is no news for the next step.
    td_reader_look(reader);
    tdi_fresh_watch(reader, transforms);
    tdi_fresh_watch(reader, parents);
}

bool td_attach(td_world *world, td_entity child, td_entity parent) {
    td_entity above = parent;
    for (uint32_t steps = td_entity_count(world); steps > 0 && !td_is_none(above) && !td_same(above, child);
         steps--) {
        above = TD_GET(world, above, td_parent).entity;
    }
    return !td_same(above, child) && td_is_alive(world, parent) && hold_where_it_is(world, child, parent);
}
