#include "world/store.h"

#include "schema/blobs.h"
#include "schema/packed.h"
#include "schema/record.h"

tdi_block *tdi_store_reach(const td_allocator *allocator, tdi_store *store, uint32_t index) {
    tdi_block *block = tdi_block_at(store, index);
    if (block && block->page) {
        return block;
    }
    uint32_t capacity = tdi_page_capacity(index);
    uint32_t first = (tdi_slot_of(index) & ~(capacity - 1)) / TDI_BLOCK_SLOTS;
    uint32_t end = first + capacity / TDI_BLOCK_SLOTS;
    td_blocks_ *zone = &store->zones[tdi_zone_of(index)];
    unsigned char *page =
        TDI_RESERVE(allocator, zone, end) ? tdi_alloc(allocator, (size_t)capacity * store->row_size) : NULL;
    if (!page) {
        return NULL;
    }
    zone->count = zone->count > end ? zone->count : end;
    for (uint32_t b = first; b < end; b++) {
        zone->items[b].page = page;
    }
    return tdi_block_at(store, index);
}

__attribute__((always_inline)) static inline void read_columns(const tdi_store *store, uint32_t index,
                                                               void *record, bool unpacks) {
    const tdi_block *block = tdi_block_at(store, index);
    const td_cells_ cells = td_cells_at_(block, tdi_slot_of(index));
    const tdi_column *end = store->trait->columns + store->trait->column_count;
    for (const tdi_column *column = store->trait->columns; column < end; column++) {
        const td_field *field = column->field;
        if (!column->is_boxed || field->arity == TD_ARITY_ONE) {
            size_t at = (size_t)column->offset * cells.capacity + (size_t)cells.row * column->size;
            tdi_copy_cell((char *)record + field->offset, cells.page + at, column->size);
        } else if (unpacks) {
            tdi_cursor cursor = tdi_cursor_over(tdi_blob_bytes(tdi_cell_blob(block, index, column)));
            tdi_unpack_field(&cursor, field, record);
            // Spare items are zeroed, so that a system which grows the list starts from the same bits
            // everywhere.
            uint32_t count = tdi_item_count(field, record);
            memset((char *)record + tdi_item_offset(field, count), 0,
                   (size_t)(field->capacity - count) * field->type->size);
        }
    }
}

void tdi_store_read(const tdi_store *store, uint32_t index, void *record) {
    read_columns(store, index, record, true);
}

void tdi_store_read_without_lists(const tdi_store *store, uint32_t index, void *record) {
    read_columns(store, index, record, false);
}

static size_t mark_block(const tdi_trait *trait, const tdi_block *block, uint32_t first) {
    size_t cells = 0;
    for (uint32_t c = 0; c < trait->column_count; c++) {
        TDI_EACH_BIT(bit, trait->columns[c].is_boxed ? block->present : 0) {
            tdi_blob_mark(tdi_cell_blob(block, first + (uint32_t)bit, &trait->columns[c]));
            cells++;
        }
    }
    return cells;
}

size_t tdi_store_mark_blobs(const tdi_store *store) {
    size_t cells = 0;
    for (uint32_t zone = 0; store->trait && store->trait->has_boxes && zone < TDI_ZONES; zone++) {
        for (uint32_t b = 0; b < store->zones[zone].count; b++) {
            cells += mark_block(store->trait, &store->zones[zone].items[b], tdi_first_index(zone, b));
        }
    }
    return cells;
}

void tdi_store_free(const td_allocator *allocator, tdi_store *store) {
    for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
        for (uint32_t b = 0; b < store->zones[zone].count; b += tdi_page_blocks(b)) {
            tdi_free(allocator, store->zones[zone].items[b].page);
        }
        for (uint32_t b = 0; b < store->zones[zone].count; b++) {
            tdi_free(allocator, store->zones[zone].items[b].hashes);
        }
        TDI_FREE_ARRAY(allocator, &store->zones[zone]);
    }
}
