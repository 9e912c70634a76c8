// Spawning prefabs, and finding the node behind a spawned prefab's entity.
#include "base/hash.h"
#include "scene/declare.h"
#include "scene/reconcile.h"
#include "schema/named.h"
#include "schema/record.h"

// With a reference, or NULL.
static tdi_declaration *find_cached(td_world *world, uint64_t key) {
    const tdi_scenery *scenery = tdi_scenery_of(world);
    for (uint32_t i = 0; i < TDI_CACHED_PREFABS; i++) {
        if (scenery->prefabs[i].declaration && scenery->prefabs[i].key == key) {
            return tdi_retain(scenery->prefabs[i].declaration);
        }
    }
    return NULL;
}

// Returns the declaration, having kept either it or the error that it failed with.
static tdi_declaration *cache(td_world *world, uint64_t key, tdi_declaration *declaration,
                              const td_error *error) {
    tdi_scenery *scenery = tdi_scenery_of(world);
    if (!declaration) {
        tdi_world_keep(world, error);
    } else if (declaration->state.count == 0) {
        struct tdi_cached_prefab *oldest = &scenery->prefabs[scenery->next_prefab++ % TDI_CACHED_PREFABS];
        tdi_release(oldest->declaration);
        *oldest = (struct tdi_cached_prefab){key, tdi_retain(declaration)};
    }
    return declaration;
}

// A prefab's declaration, with a reference. A function that read no state gives the same one for the same
// props, so a stream of bullets declares once. NULL, with an error kept, if it fails.
static tdi_declaration *declaration_for(td_world *world, const td_scene_def *prefab, const void *record) {
    tdi_writer_clear(&world->scratch);
    tdi_put_string(&world->scratch, prefab->name);
    if (record) {
        tdi_put_named(&world->scratch, prefab->props, record, TDI_ALL_FIELDS);
    }
    if (world->scratch.failed) {
        tdi_world_out_of_memory(world);
        return NULL;
    }
    uint64_t key = tdi_hash(world->scratch.data, world->scratch.size, 0);
    tdi_declaration *cached = find_cached(world, key);
    td_props props = {.trait = prefab->props, .record = record};
    td_error error;
    return cached ? cached : cache(world, key, tdi_declare_prefab(world, prefab, props, &error), &error);
}

static tdi_declaration *declaration_with_props(td_world *world, const td_scene_def *prefab, td_props props) {
    TDI_RECORD(record, prefab->props);
    td_error error;
    props.trait = prefab->props;
    if (!tdi_props_resolve(props, record, NULL, &error)) {
        tdi_world_keep(world, &error);
        return NULL;
    }
    return declaration_for(world, prefab, record);
}

static td_entity spawn_nodes(td_world *world, const tdi_declaration *declaration, td_transform at) {
    tdi_entity_list *spawned = &tdi_scenery_of(world)->spawned;
    if (!TDI_RESERVE(&world->allocator, spawned, declaration->nodes.count)) {
        tdi_world_out_of_memory(world);
        return TD_NONE;
    }
    at.rotation = td_quat_normalize(at.rotation);
    for (uint32_t i = 0; i < declaration->nodes.count; i++) {
        const tdi_node *node = &declaration->nodes.items[i];
        td_entity parent = i ? spawned->items[node->parent] : TD_NONE;
        spawned->items[i] = tdi_spawn_node(world, node, parent, i ? TD_GET(world, parent, td_transform) : at);
        TD_PUT(world, spawned->items[i], td_prefab,
               (td_prefab){declaration->name, node->path, spawned->items[0]});
    }
    return spawned->items[0];
}

td_entity td_spawn_prefab(td_world *world, const char *name, td_transform at, td_props props) {
    td_error error;
    const td_scene_def *prefab = tdi_find_prefab(tdi_runtime_of(world)->game, name, &error);
    if (!prefab || !tdi_check_given(name, prefab->props, props, &error)) {
        tdi_world_keep(world, &error);
        return TD_NONE;
    }
    tdi_declaration *declaration =
        prefab->props ? declaration_with_props(world, prefab, props) : declaration_for(world, prefab, NULL);
    td_entity entity = declaration ? spawn_nodes(world, declaration, at) : TD_NONE;
    tdi_release(declaration);
    return entity;
}

td_entity tdi_spawn_baked(td_world *world, const char *name, td_bytes calls, td_transform at) {
    uint64_t key = tdi_hash(calls.data, calls.size, tdi_hash_text(name, 1));
    tdi_declaration *declaration = find_cached(world, key);
    td_error error;
    if (!declaration) {
        declaration = cache(world, key, tdi_declare_baked(world, name, calls, &error), &error);
    }
    td_entity entity = declaration ? spawn_nodes(world, declaration, at) : TD_NONE;
    tdi_release(declaration);
    return entity;
}

static tdi_declaration *declaration_behind(td_world *world, const td_scene_def *prefab, td_entity root) {
    TDI_RECORD(record, prefab->props);
    td_get(world, root, prefab->props, record);
    return declaration_for(world, prefab, record);
}

const tdi_node *tdi_prefab_node_of(td_world *world, td_entity entity, tdi_declaration **declaration) {
    td_prefab origin = TD_GET(world, entity, td_prefab);
    const td_scene_def *prefab =
        *origin.part ? tdi_find_prefab(tdi_runtime_of(world)->game, origin.name, NULL) : NULL;
    *declaration = !prefab         ? NULL
                   : prefab->props ? declaration_behind(world, prefab, origin.root)
                                   : declaration_for(world, prefab, NULL);
    uint32_t i = tdi_find_node(*declaration, origin.part);
    return !*declaration || i == TDI_ABSENT ? NULL : &(*declaration)->nodes.items[i];
}
