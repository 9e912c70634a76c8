// The mount in snapshots and images, and looking things up in it.
#include "scene/mount.h"

#include "schema/named.h"

#include <string.h>

static void free_mount(td_world *world, void *state) {
    tdi_mount *mount = state;
    tdi_release(mount->declaration);
    TDI_FREE_ARRAY(&world->allocator, &mount->entities);
}

static void destroy(td_world *world, void *state) {
    tdi_scenery *scenery = state;
    free_mount(world, &scenery->mount);
    for (uint32_t i = 0; i < TDI_CACHED_PREFABS; i++) {
        tdi_release(scenery->prefabs[i].declaration);
    }
    TDI_FREE_ARRAY(&world->allocator, &scenery->spawned);
}

static void move_pieces(void *state, tdi_mover mover) {
    tdi_mount *mount = &((tdi_scenery *)state)->mount;
    TDI_MOVE_ARRAY(mover, &mount->entities);
    if (mount->declaration) {
        TDI_MOVE_ARRAY(mover, &mount->declaration->nodes);
    }
}

// ---- Snapshots

static bool copy_mount(td_world *world, tdi_mount *to, const tdi_mount *from) {
    tdi_entity_list entities = to->entities;
    if (!TDI_RESERVE(&world->allocator, &entities, from->entities.count)) {
        return false;
    }
    entities.count = from->entities.count;
    if (to->edition != from->edition && entities.count) {
        memcpy(entities.items, from->entities.items, entities.count * sizeof(td_entity));
    }
    tdi_retain(from->declaration);
    tdi_release(to->declaration);
    *to = *from;
    to->entities = entities;
    return true;
}

static bool save(td_world *world, void *state, void *saved) {
    return copy_mount(world, saved, &((tdi_scenery *)state)->mount);
}

static bool prepare(td_world *world, void *state, const void *saved) {
    return TDI_RESERVE(&world->allocator, &((tdi_scenery *)state)->mount.entities,
                       ((const tdi_mount *)saved)->entities.count);
}

static bool restore(td_world *world, void *state, const void *saved) {
    tdi_scenery *scenery = state;
    scenery->state_checked_at = 0;
    return copy_mount(world, &scenery->mount, saved);
}

// ---- Images hold what the next reconciliation compares with, and nothing that points into the game's code

static void write_image(td_world *world, void *state, tdi_writer *writer) {
    (void)world;
    const tdi_mount *mount = &((tdi_scenery *)state)->mount;
    if (!mount->declaration) {
        return;
    }
    tdi_put_string(writer, mount->declaration->name);
    tdi_put_varint(writer, mount->loads);
    for (uint32_t i = 0; i < mount->declaration->nodes.count; i++) {
        const tdi_node *node = &mount->declaration->nodes.items[i];
        tdi_put_string(writer, node->path);
        tdi_put_entity(writer, mount->entities.items[i]);
        tdi_put(writer, &node->offset, sizeof node->offset);
        for (const tdi_feature *feature = node->features; feature; feature = feature->next) {
            if (feature->kind == TDI_FEATURE_USE || feature->kind == TDI_FEATURE_SPAWN) {
                tdi_put_string(writer, tdi_stored_name(feature->trait));
                tdi_put_u8(writer, feature->kind == TDI_FEATURE_SPAWN);
                tdi_put_bytes(writer, feature->props);
            }
        }
        tdi_put_string(writer, "");
    }
}

// Returns false when memory runs out.
static bool read_node(td_world *world, tdi_mount *mount, tdi_cursor *cursor) {
    tdi_declaration *declaration = mount->declaration;
    tdi_node node = {.path = tdi_arena_text(&declaration->arena, tdi_take_string(cursor)),
                     .parent = TDI_ABSENT};
    td_entity entity = tdi_take_entity(cursor);
    tdi_take(cursor, &node.offset, sizeof node.offset);
    for (const char *name = tdi_take_string(cursor); *name; name = tdi_take_string(cursor)) {
        tdi_feature feature = {.kind = tdi_take_u8(cursor) ? TDI_FEATURE_SPAWN : TDI_FEATURE_USE,
                               .trait = tdi_schema_stored(world->schema, name)};
        feature.props = tdi_take_bytes(cursor);
        feature.props.data = tdi_arena_copy(&declaration->arena, feature.props.data, feature.props.size);
        if (!feature.props.data || (feature.trait && !tdi_add_feature(declaration, &node, feature))) {
            return false;
        }
    }
    return node.path && TDI_PUSH(&world->allocator, &mount->entities, entity) &&
           tdi_add_node(declaration, node);
}

static bool read_image(td_world *world, void *state, tdi_cursor *cursor) {
    tdi_scenery *scenery = state;
    tdi_mount *mount = &scenery->mount;
    if (!cursor->left || mount->declaration) {
        return !cursor->left;
    }
    mount->declaration = tdi_declaration_create(world, tdi_take_string(cursor));
    mount->loads = (uint32_t)tdi_take_varint(cursor);
    mount->edition = ++scenery->editions;
    mount->is_outdated = true;
    bool has_memory = mount->declaration != NULL;
    while (has_memory && cursor->left) {
        has_memory = read_node(world, mount, cursor);
    }
    return has_memory || tdi_world_out_of_memory(world);
}

const tdi_attachment_kind tdi_scenery_kind = {
    .name = "scene",
    .size = sizeof(tdi_scenery),
    .destroy = destroy,
    .saved_size = sizeof(tdi_mount),
    .save = save,
    .prepare = prepare,
    .restore = restore,
    .discard = free_mount,
    .write_image = write_image,
    .read_image = read_image,
    .move_pieces = move_pieces,
};

// ---- Looking up

td_entity td_find_place(td_world *world, const char *path) {
    const tdi_mount *mount = &tdi_scenery_of(world)->mount;
    uint32_t i = tdi_find_node(mount->declaration, path);
    return i != TDI_ABSENT && td_is_alive(world, mount->entities.items[i]) ? mount->entities.items[i]
                                                                           : TD_NONE;
}

const tdi_node *tdi_node_of(td_world *world, td_entity entity, tdi_declaration **declaration) {
    const tdi_mount *mount = &tdi_scenery_of(world)->mount;
    uint32_t i = tdi_find_node(mount->declaration, TD_GET(world, entity, td_place).path);
    if (i == TDI_ABSENT || !td_same(mount->entities.items[i], entity)) {
        return tdi_prefab_node_of(world, entity, declaration);
    }
    *declaration = tdi_retain(mount->declaration);
    return &mount->declaration->nodes.items[i];
}
