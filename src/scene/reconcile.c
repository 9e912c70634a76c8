#include "scene/reconcile.h"

#include "schema/packed.h"
#include "schema/record.h"
#include "step/runtime.h"
#include "world/reader.h"

static bool is_writable_here(const td_world *world, const tdi_feature *feature, td_entity entity) {
    return !world->is_replica || td_is_local(entity) || !tdi_is_hashed(feature->trait);
}

static void write_fields(td_world *world, td_entity entity, const tdi_feature *feature, const void *record,
                         td_field_set fields) {
    td_set(world, entity, (td_props){.trait = feature->trait->declared, .record = record, .passed = &fields});
}

static void mount_feature(td_world *world, const tdi_feature *feature, td_entity entity) {
    TDI_RECORD(record, feature->trait->declared);
    write_fields(world, entity, feature, record, tdi_read_props(feature, record));
}

static void mount_features(td_world *world, const tdi_node *node, td_entity entity) {
    for (const tdi_feature *feature = node->features; feature; feature = feature->next) {
        if ((feature->kind == TDI_FEATURE_USE || feature->kind == TDI_FEATURE_SPAWN) &&
            is_writable_here(world, feature, entity)) {
            mount_feature(world, feature, entity);
        }
    }
}

// What the node's behaviours ask for. Its own `authority` is written over this.
static td_authority_mode usual_authority(td_world *world, const tdi_node *node) {
    for (const tdi_feature *feature = node->features; feature; feature = feature->next) {
        const tdi_behaviour *behaviour =
            feature->kind == TDI_FEATURE_USE
                ? tdi_behaviour_of(tdi_runtime_of(world)->game, feature->trait->id)
                : NULL;
        if (behaviour && behaviour->def.authority != TD_AUTHORITY_SERVER) {
            return behaviour->def.authority;
        }
    }
    return TD_AUTHORITY_SERVER;
}

td_entity tdi_spawn_node(td_world *world, const tdi_node *node, td_entity parent, td_transform frame) {
    td_entity entity =
        node->model_part ? td_part_of(world, parent, strrchr(node->path, '/') + 1) : td_spawn(world);
    TD_PUT(world, entity, td_transform, td_transform_compose(frame, node->offset));
    TD_PUT(world, entity, td_authority, (td_authority){.mode = usual_authority(world, node)});
    if (!td_is_none(parent)) {
        TD_PUT(world, entity, td_parent, (td_parent){parent, node->offset.position, node->offset.rotation});
    }
    mount_features(world, node, entity);
    return entity;
}

// ---- A node that was declared before

// Writes the props that differ from those last written, and carries the others forward.
static void update_feature(td_world *world, tdi_declaration *next, tdi_feature *feature,
                           const tdi_feature *earlier, td_entity entity) {
    if (tdi_is_same_bytes(feature->props, earlier->props)) {
        return;
    }
    const td_trait *trait = feature->trait->declared;
    TDI_RECORD(wanted, trait);
    TDI_RECORD(written, trait);
    td_field_set passed = tdi_read_props(feature, wanted);
    td_field_set known = tdi_read_props(earlier, written);
    td_field_set differing = tdi_differing_fields(&world->scratch, trait, wanted, written);
    td_field_set changed = {0};
    for (uint32_t f = 0; f < trait->field_count; f++) {
        if (tdi_in_set(passed, f) && (!tdi_in_set(known, f) || tdi_in_set(differing, f))) {
            tdi_add_to_set(&changed, f);
        }
    }
    // A trait that a system removed stays removed, as an entity that it destroyed stays destroyed.
    if (td_has(world, entity, trait)) {
        write_fields(world, entity, feature, wanted, changed);
    }
    tdi_copy_fields(trait, written, wanted, passed);
    if (!tdi_write_props(world, next, feature, written, tdi_set_union(passed, known))) {
        tdi_world_out_of_memory(world);
    }
}

// What is read at spawn is read again after a reload, since the scene's author has changed it to see it
// change.
static bool is_kept_in_line(td_world *world, const tdi_feature *feature, td_entity entity) {
    return (feature->kind == TDI_FEATURE_USE ||
            (feature->kind == TDI_FEATURE_SPAWN && tdi_scenery_of(world)->mount.is_outdated)) &&
           is_writable_here(world, feature, entity);
}

static void update_features(td_world *world, tdi_declaration *next, tdi_node *node, const tdi_node *earlier,
                            td_entity entity) {
    for (const tdi_feature *feature = earlier->features; feature; feature = feature->next) {
        if (is_kept_in_line(world, feature, entity) &&
            !tdi_find_feature(node, feature->kind, feature->trait) &&
            !tdi_find_feature(node, TDI_FEATURE_USE, feature->trait)) {
            td_remove(world, entity, feature->trait->declared);
            if (feature->kind == TDI_FEATURE_SPAWN) {
                TD_ADD(world, entity, td_authority); // Every node has one, passed or not.
            }
        }
    }
    for (tdi_feature *feature = node->features; feature; feature = feature->next) {
        if (!is_kept_in_line(world, feature, entity)) {
            continue;
        }
        const tdi_feature *before = tdi_find_feature(earlier, feature->kind, feature->trait);
        if (before) {
            update_feature(world, next, feature, before, entity);
        } else {
            mount_feature(world, feature, entity);
        }
    }
}

static bool same_vec3(td_vec3 a, td_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Position and rotation are props too: each is written only if the declaration changed it.
static void update_offset(td_world *world, td_transform now, td_transform before, td_entity entity) {
    td_quat p = now.rotation;
    td_quat q = before.rotation;
    bool has_moved = !same_vec3(now.position, before.position);
    bool has_turned = !same_vec3(td_v3(p.x, p.y, p.z), td_v3(q.x, q.y, q.z)) || p.w != q.w;
    if (!has_moved && !has_turned) {
        return;
    }
    td_parent parent = TD_GET(world, entity, td_parent);
    td_transform placed = td_transform_compose(TD_GET(world, parent.entity, td_transform), now);
    td_transform transform = TD_GET(world, entity, td_transform);
    if (has_moved) {
        transform.position = placed.position;
        parent.position = now.position;
    }
    if (has_turned) {
        transform.rotation = placed.rotation;
        parent.rotation = now.rotation;
    }
    TD_PUT(world, entity, td_transform, transform);
    if (!td_is_none(parent.entity)) {
        TD_PUT(world, entity, td_parent, parent);
    }
}

// ---- The whole tree

static td_entity reconcile_node(td_world *world, const tdi_mount *mount, tdi_declaration *next, uint32_t i,
                                const td_entity *entities) {
    tdi_node *node = &next->nodes.items[i];
    uint32_t before = tdi_find_node(mount->declaration, node->path);
    if (before != TDI_ABSENT) {
        const tdi_node *earlier = &mount->declaration->nodes.items[before];
        td_entity entity = mount->entities.items[before];
        if (td_is_alive(world, entity)) {
            update_features(world, next, node, earlier, entity);
        }
        if (td_is_alive(world, entity) && !world->is_replica) {
            update_offset(world, node->offset, earlier->offset, entity);
        }
        return entity;
    }
    td_entity parent = node->parent == TDI_ABSENT ? TD_NONE : entities[node->parent];
    if (world->is_replica || (node->parent != TDI_ABSENT && !td_is_alive(world, parent))) {
        return TD_NONE;
    }
    td_entity entity = tdi_spawn_node(world, node, parent, TD_GET(world, parent, td_transform));
    TD_SET(world, entity, td_place, .path = node->path);
    return entity;
}

bool tdi_reconcile(td_world *world, tdi_declaration *next) {
    tdi_scenery *scenery = tdi_scenery_of(world);
    tdi_mount *mount = &scenery->mount;
    tdi_entity_list entities = {0};
    if (!TDI_RESERVE(&world->allocator, &entities, next->nodes.count)) {
        tdi_release(next);
        return tdi_world_out_of_memory(world);
    }
    for (uint32_t i = 0; !world->is_replica && i < mount->entities.count; i++) {
        if (tdi_find_node(next, mount->declaration->nodes.items[i].path) == TDI_ABSENT) {
            td_destroy(world, mount->entities.items[i]);
        }
    }
    for (; entities.count < next->nodes.count; entities.count++) {
        entities.items[entities.count] = reconcile_node(world, mount, next, entities.count, entities.items);
    }
    tdi_release(mount->declaration);
    TDI_FREE_ARRAY(&world->allocator, &mount->entities);
    mount->declaration = next;
    mount->entities = entities;
    mount->edition = ++scenery->editions;
    return true;
}

// ---- Binding

// `is_new` is for an entity that left view and came back with its handle, but without its private traits.
static void bind(td_world *world, td_entity entity, const char *path, bool is_new) {
    tdi_scenery *scenery = tdi_scenery_of(world);
    tdi_mount *mount = &scenery->mount;
    uint32_t i = tdi_find_node(mount->declaration, path);
    if (i != TDI_ABSENT && !td_is_local(entity) && (is_new || !td_same(mount->entities.items[i], entity))) {
        mount->entities.items[i] = entity;
        mount->edition = ++scenery->editions;
        mount_features(world, &mount->declaration->nodes.items[i], entity);
    }
}

void tdi_bind_arrivals(td_world *world, bool is_thorough) {
    td_reader *reader = tdi_named_reader(world, "scenes.bind");
    if (!reader) {
        return;
    }
    td_reader_look(reader);
    TD_READ_EACH(world, it, TD_WITH(td_place, place), TD_CHANGED(td_place), TD_SINCE(reader)) {
        bind(world, it.entity, place->path, true);
    }
    TD_READ_EACH(world, it, TD_ADDED(td_prefab), TD_SINCE(reader)) {
        tdi_declaration *declaration = NULL;
        const tdi_node *node =
            td_is_local(it.entity) ? NULL : tdi_prefab_node_of(world, it.entity, &declaration);
        if (node) {
            mount_features(world, node, it.entity);
        }
        tdi_release(declaration);
    }
    if (is_thorough) {
        TD_READ_EACH(world, it, TD_WITH(td_place, place)) {
            bind(world, it.entity, place->path, false);
        }
    }
}
