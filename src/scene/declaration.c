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

tdi_part *tdi_add_part(tdi_declaration *declaration, tdi_node *node, tdi_part part) {
    tdi_part *copy = tdi_arena_copy(&declaration->arena, &part, sizeof part);
    if (copy) {
        *(node->last_part ? &node->last_part->next : &node->parts) = copy;
        node->last_part = copy;
    }
    return copy;
}

tdi_part *tdi_find_part(const tdi_node *node, tdi_part_kind kind, const tdi_trait *trait) {
    tdi_part *part = node->parts;
    while (part && (part->kind != kind || part->trait != trait)) {
        part = part->next;
    }
    return part;
}

td_field_set tdi_read_props(const tdi_part *part, void *record) {
    const td_trait *trait = part->trait->declared;
    td_field_set fields = {0};
    memcpy(record, trait->defaults, trait->record_size);
    if (part->props.size) {
        tdi_cursor cursor = tdi_cursor_over(part->props);
        tdi_take_named(&cursor, trait, record, &fields);
    }
    return fields;
}

bool tdi_write_props(td_world *world, tdi_declaration *declaration, tdi_part *part, const void *record,
                     td_field_set fields) {
    tdi_writer *scratch = &world->scratch;
    tdi_writer_clear(scratch);
    tdi_put_named(scratch, part->trait->declared, record, fields);
    const uint8_t *data =
        scratch->failed ? NULL : tdi_arena_copy(&declaration->arena, scratch->data, scratch->size);
    if (data) {
        part->props = (td_bytes){data, scratch->size};
    }
    return data != NULL;
}
