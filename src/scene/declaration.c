#include "scene/declaration.h"

#include "base/hash.h"
#include "schema/named.h"
#include "schema/record.h"

tdi_declaration *tdi_declaration_create(td_world *world, const char *name) {
    tdi_declaration *declaration = tdi_alloc(&world->allocator, sizeof *declaration);
    if (!declaration) {
        return NULL;
    }
    declaration->references = 1;
    declaration->arena.allocator = &world->allocator;
    declaration->name = tdi_arena_text(&declaration->arena, name);
    if (!declaration->name) {
        tdi_release(declaration);
        return NULL;
    }
    return declaration;
}

tdi_declaration *tdi_retain(tdi_declaration *declaration) {
    if (declaration) {
        declaration->references++;
    }
    return declaration;
}

void tdi_release(tdi_declaration *declaration) {
    if (!declaration || --declaration->references > 0) {
        return;
    }
    const td_allocator *allocator = declaration->arena.allocator;
    tdi_arena_free(&declaration->arena);
    TDI_FREE_ARRAY(allocator, &declaration->nodes);
    TDI_FREE_ARRAY(allocator, &declaration->state);
    tdi_map_free(allocator, &declaration->by_path);
    tdi_free(allocator, declaration);
}

bool tdi_add_state(tdi_declaration *declaration, const td_trait *trait) {
    TDI_REMOVE(&declaration->state, trait);
    return TDI_PUSH(declaration->arena.allocator, &declaration->state, trait);
}

bool tdi_add_node(tdi_declaration *declaration, tdi_node node) {
    const td_allocator *allocator = declaration->arena.allocator;
    return TDI_PUSH(allocator, &declaration->nodes, node) &&
           tdi_map_put(allocator, &declaration->by_path, tdi_hash_text(node.path, 0),
                       declaration->nodes.count - 1);
}

uint32_t tdi_find_node(const tdi_declaration *declaration, const char *path) {
    uint32_t i = declaration ? tdi_map_get(&declaration->by_path, tdi_hash_text(path, 0)) : TDI_ABSENT;
    return i != TDI_ABSENT && strcmp(declaration->nodes.items[i].path, path) == 0 ? i : TDI_ABSENT;
}

tdi_feature *tdi_add_feature(tdi_declaration *declaration, tdi_node *node, tdi_feature feature) {
    tdi_feature *copy = tdi_arena_copy(&declaration->arena, &feature, sizeof feature);
    if (copy) {
        *(node->last_feature ? &node->last_feature->next : &node->features) = copy;
        node->last_feature = copy;
    }
    return copy;
}

tdi_feature *tdi_find_feature(const tdi_node *node, tdi_feature_kind kind, const tdi_trait *trait) {
    tdi_feature *feature = node->features;
    while (feature && (feature->kind != kind || feature->trait != trait)) {
        feature = feature->next;
    }
    return feature;
}

td_field_set tdi_read_props(const tdi_feature *feature, void *record) {
    const td_trait *trait = feature->trait->declared;
    td_field_set fields = {0};
    memcpy(record, trait->defaults, trait->record_size);
    if (feature->props.size) {
        tdi_cursor cursor = tdi_cursor_over(feature->props);
        tdi_take_named(&cursor, trait, record, &fields);
    }
    return fields;
}

bool tdi_write_props(td_world *world, tdi_declaration *declaration, tdi_feature *feature, const void *record,
                     td_field_set fields) {
    tdi_writer *scratch = &world->scratch;
    tdi_writer_clear(scratch);
    tdi_put_named(scratch, feature->trait->declared, record, fields);
    const uint8_t *data =
        scratch->failed ? NULL : tdi_arena_copy(&declaration->arena, scratch->data, scratch->size);
    if (data) {
        feature->props = (td_bytes){data, scratch->size};
    }
    return data != NULL;
}
