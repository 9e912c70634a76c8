// Reading and writing one entity's traits.
#include "schema/packed.h"
#include "schema/record.h"
#include "world/world.h"

#define RARELY __attribute__((noinline, cold))

// The block in which a living entity has the trait, or NULL.
static inline tdi_block *holding_block(const td_world *world, const tdi_store *store, td_entity entity) {
    tdi_block *block = store && tdi_is_alive(world, entity) ? tdi_block_at(store, entity.index) : NULL;
    return block && (block->present & tdi_bit_of(entity.index)) ? block : NULL;
}

RARELY static bool refuse_write(td_world *world, const tdi_store *store) {
    return td_world_fail(
        world, TD_BAD_CALL,
        "a Client system may write only local traits and local entities, and '%s' is not TD_LOCAL",
        tdi_title(store->trait->declared));
}

static inline bool may_write(td_world *world, const tdi_store *store, uint32_t index) {
    return world->scope != TDI_SCOPE_CLIENT || (store->trait->flags & TD_TRAIT_LOCAL) ||
           tdi_zone_of(index) == TDI_LOCAL_ZONE || refuse_write(world, store);
}

bool tdi_may_write(td_world *world, const tdi_store *store, uint32_t index) {
    return may_write(world, store, index);
}

RARELY static tdi_block *make_page(td_world *world, tdi_store *store, uint32_t index) {
    world->structure++; // Walks point at the store's blocks, which may move even if this fails.
    tdi_block *block = tdi_store_reach(&world->allocator, store, index);
    if (!block) {
        tdi_world_out_of_memory(world);
    } else if (store == world->stores[store->trait->id]) {
        tdi_entities_note_store(&world->entities[tdi_zone_of(index)], tdi_slot_of(index), store->trait->id);
    }
    return block;
}

static inline tdi_block *paged_block(td_world *world, tdi_store *store, uint32_t index) {
    tdi_block *block = tdi_block_at(store, index);
    return block && block->page ? block : make_page(world, store, index);
}

// Marks the slot present and written. Its cells are the caller's to fill.
static inline void claim(td_world *world, tdi_store *store, tdi_block *block, uint32_t index) {
    world->structure += !(block->present & tdi_bit_of(index));
    block->present |= tdi_bit_of(index);
    tdi_stamp(store, block, tdi_bit_of(index), world->clock);
}

// The trait's store, if the entity is alive and the running code may write there.
static inline tdi_store *writable_store(td_world *world, td_entity entity, const td_trait *trait) {
    tdi_store *store = tdi_store_of(world, trait);
    return store && tdi_is_alive(world, entity) && may_write(world, store, entity.index) ? store : NULL;
}

td_cells_ td_cells_to_read_(td_world *world, td_entity entity, const td_trait *trait) {
    const tdi_block *block = holding_block(world, tdi_store_of(world, trait), entity);
    return block ? td_cells_at_(block, tdi_slot_of(entity.index)) : (td_cells_){0};
}

__attribute__((noinline)) static td_cells_ cells_to_write(td_world *world, td_entity entity,
                                                          const td_trait *trait) {
    tdi_store *store = writable_store(world, entity, trait);
    tdi_block *block = store ? paged_block(world, store, entity.index) : NULL;
    if (!block) {
        return (td_cells_){0};
    }
    claim(world, store, block, entity.index);
    return td_cells_at_(block, tdi_slot_of(entity.index));
}

// The usual write, to a living shared entity in a page that exists, calls nothing and so saves no registers.
td_cells_ td_cells_to_write_(td_world *world, td_entity entity, const td_trait *trait) {
    const td_alias_ *alias = td_alias_home_(&world->directory, trait);
    uint32_t b = entity.index / TDI_BLOCK_SLOTS;
    if (__builtin_expect(alias->trait != trait || b >= alias->blocks->count ||
                             !alias->blocks->items[b].page ||
                             world->directory.generations[entity.index] != entity.generation ||
                             !(entity.generation & 1) || world->scope == TDI_SCOPE_CLIENT,
                         0)) {
        return cells_to_write(world, entity, trait);
    }
    tdi_block *block = &alias->blocks->items[b];
    claim(world, tdi_aliased_store(alias), block, entity.index);
    return td_cells_at_(block, entity.index);
}

// ---- Whole records, through the field table

// The blob for a boxed field's value. `held` is the cell's blob now, or NULL.
static const char *box(td_world *world, const tdi_store *store, const td_field *field, const void *record,
                       const char *held) {
    td_bytes content;
    if (field->arity == TD_ARITY_ONE) {
        const char *text = tdi_load_string((const char *)record + field->offset);
        if (text == held) {
            return held;
        }
        content = (td_bytes){(const uint8_t *)text, strlen(text)};
    } else {
        if (tdi_is_overfull(field, record)) {
            td_world_fail(world, TD_BAD_CALL, "%s.%s has more than %u items",
                          tdi_title(store->trait->declared), field->name, field->capacity);
            return NULL;
        }
        tdi_writer_clear(&world->scratch);
        tdi_pack_field(&world->scratch, field, record);
        content = tdi_written(&world->scratch);
    }
    if (content.size > TD_MAX_TEXT && tdi_has_overlong_text(field, record)) {
        td_world_fail(world, TD_BAD_CALL, "%s.%s has text longer than %d bytes",
                      tdi_title(store->trait->declared), field->name, TD_MAX_TEXT);
        return NULL;
    }
    bool is_whole = field->arity == TD_ARITY_ONE || !world->scratch.failed;
    const char *blob = is_whole ? tdi_blob_intern(&world->blobs, content) : NULL;
    if (!blob) {
        tdi_world_out_of_memory(world);
    }
    return blob;
}

// A NULL value leaves its cell alone.
static void write_cells(const tdi_trait *trait, const tdi_block *block, uint32_t index,
                        const void *const *values) {
    for (uint32_t c = 0; c < trait->column_count; c++) {
        if (values[c]) {
            tdi_copy_cell(tdi_column_cell(block, index, &trait->columns[c]), values[c],
                          trait->columns[c].size);
        }
    }
}

bool tdi_store_write(td_world *world, tdi_store *store, uint32_t index, const void *record,
                     td_field_set fields) {
    const tdi_trait *trait = store->trait;
    tdi_block *block = paged_block(world, store, index);
    if (!block) {
        return false;
    }
    bool is_new = !(block->present & tdi_bit_of(index));
    const void *values[TD_MAX_FIELDS];
    const char *blobs[TD_MAX_FIELDS];
    bool differs = is_new;
    for (uint32_t c = 0; c < trait->column_count; c++) {
        const tdi_column *column = &trait->columns[c];
        const td_field *field = column->field;
        const char *from = tdi_in_set(fields, c) ? record : is_new ? trait->declared->defaults : NULL;
        if (is_new && !tdi_in_set(fields, c) && tdi_in_set(fields, column->first_from)) {
            field = trait->columns[column->first_from].field;
            from = record;
        }
        values[c] = from ? from + field->offset : NULL;
        if (from && column->is_boxed) {
            blobs[c] = box(world, store, field, from, is_new ? NULL : tdi_cell_blob(block, index, column));
            values[c] = (const void *)&blobs[c];
            if (!blobs[c]) {
                return false;
            }
        }
        differs = differs ||
                  (from && tdi_cells_differ(tdi_column_cell(block, index, column), values[c], column->size));
    }
    if (!differs) {
        return true;
    }
    write_cells(trait, block, index, values);
    claim(world, store, block, index);
    return true;
}

bool td_has(td_world *world, td_entity entity, const td_trait *trait) {
    return holding_block(world, tdi_store_of(world, trait), entity) != NULL;
}

bool td_get(td_world *world, td_entity entity, const td_trait *trait, void *record) {
    const tdi_store *store = tdi_store_of(world, trait);
    if (!holding_block(world, store, entity)) {
        memcpy(record, trait->defaults, trait->record_size);
        return false;
    }
    tdi_store_read(store, entity.index, record);
    return true;
}

bool td_put(td_world *world, td_entity entity, const td_trait *trait, const void *record) {
    tdi_store *store = writable_store(world, entity, trait);
    return store && tdi_store_write(world, store, entity.index, record, TDI_ALL_FIELDS);
}

// The same two under private names, since tandem/trait.h comes before tandem/world.h.
bool td_read_(td_world *world, td_entity entity, const td_trait *trait, void *record) {
    return td_get(world, entity, trait, record);
}

bool td_write_(td_world *world, td_entity entity, const td_trait *trait, const void *record) {
    return td_put(world, entity, trait, record);
}

bool td_add(td_world *world, td_entity entity, const td_trait *trait) {
    tdi_store *store = writable_store(world, entity, trait);
    if (!store || store->trait->has_boxes) {
        return store && tdi_store_write(world, store, entity.index, NULL, (td_field_set){0});
    }
    tdi_block *block = paged_block(world, store, entity.index);
    if (block && !(block->present & tdi_bit_of(entity.index))) {
        claim(world, store, block, entity.index);
        const char *defaults = store->trait->declared->defaults;
        for (uint32_t c = 0; c < store->trait->column_count; c++) {
            const tdi_column *column = &store->trait->columns[c];
            tdi_copy_cell(tdi_column_cell(block, entity.index, column), defaults + column->field->offset,
                          column->size);
        }
    }
    return block != NULL;
}

bool td_set(td_world *world, td_entity entity, td_props props) {
    tdi_store *store = props.trait ? writable_store(world, entity, props.trait) : NULL;
    if (!store) {
        return false;
    }
    struct tdi_known_set *known = store->known_sets;
    bool has_text = props.record && props.initializer;
    for (int i = 0; has_text && i < TDI_KNOWN_SETS; i++) {
        if (known[i].initializer == props.initializer) {
            return tdi_store_write(world, store, entity.index, props.record, known[i].passed);
        }
    }
    td_error error;
    td_field_set passed;
    if (!tdi_props_passed(props, &passed, &error)) {
        return tdi_world_keep(world, &error);
    }
    if (has_text) {
        memmove(known + 1, known, (TDI_KNOWN_SETS - 1) * sizeof *known);
        known[0] = (struct tdi_known_set){props.initializer, passed};
    }
    return tdi_store_write(world, store, entity.index, props.record, passed);
}

bool td_remove(td_world *world, td_entity entity, const td_trait *trait) {
    tdi_store *store = tdi_store_of(world, trait);
    tdi_block *block = holding_block(world, store, entity);
    if (!block || !may_write(world, store, entity.index)) {
        return false;
    }
    block->present &= ~tdi_bit_of(entity.index);
    tdi_stamp(store, block, tdi_bit_of(entity.index), world->clock);
    world->structure++;
    return true;
}

// ---- The end of an update-each body

static bool holds(td_world *world, const tdi_store *store, uint32_t index, const void *record) {
    const tdi_block *block = tdi_block_at(store, index);
    for (uint32_t c = 0; c < store->trait->column_count; c++) {
        const tdi_column *column = &store->trait->columns[c];
        const char *held = column->is_boxed ? tdi_cell_blob(block, index, column) : NULL;
        if (held ? box(world, store, column->field, record, held) != held
                 : memcmp(tdi_column_cell(block, index, column), (const char *)record + column->field->offset,
                          column->size) != 0) {
            return false;
        }
    }
    return true;
}

void td_update_(td_world *world, td_entity entity, const td_trait *trait, const void *record) {
    tdi_store *store = tdi_store_of(world, trait);
    if (!holding_block(world, store, entity)) {
        return;
    }
    // A Client system may walk a shared trait this way, so long as it leaves the record alone.
    if (world->scope == TDI_SCOPE_CLIENT && holds(world, store, entity.index, record)) {
        return;
    }
    td_put(world, entity, trait, record);
}
