#include "net/rows.h"

static bool open_table(const td_allocator *allocator, tdi_row_table *table, const tdi_wire_trait *sent) {
    const td_trait *trait = sent->trait->declared;
    tdi_field_form *forms = tdi_alloc(allocator, trait->field_count * sizeof *forms);
    if (!forms) {
        return false;
    }
    *table = (tdi_row_table){sent, forms, trait->field_count, sizeof(tdi_row), {0}};
    for (uint32_t i = 0; i < trait->field_count; i++) {
        const td_field *field = &trait->fields[i];
        uint32_t lanes = tdi_lane_count(field);
        forms[i] = (tdi_field_form){.field = field, .offset = table->row_size, .lanes = lanes};
        table->row_size += sizeof(tdi_kept_field) + (lanes ? lanes : 1) * sizeof(tdi_lane);
        if (lanes) {
            tdi_lanes_from(field, lanes, (const unsigned char *)trait->defaults + field->offset,
                           forms[i].defaults);
        }
    }
    return true;
}

static bool reach_block(const td_allocator *allocator, tdi_row_table *table, uint32_t block) {
    if (!TDI_RESERVE(allocator, &table->blocks, block + 1)) {
        return false;
    }
    table->blocks.count = block < table->blocks.count ? table->blocks.count : block + 1;
    unsigned char **rows = &table->blocks.items[block].rows;
    *rows = *rows ? *rows : tdi_alloc(allocator, (size_t)table->row_size * TDI_BLOCK_SLOTS);
    return *rows != NULL;
}

tdi_row_table *tdi_rows_add(const td_allocator *allocator, tdi_rows *rows, const tdi_wire *wire,
                            uint32_t number, uint32_t index) {
    rows->mask_words = (wire->traits.count + 63) / 64;
    uint32_t words = (index + 1) * rows->mask_words;
    if (!TDI_RESERVE(allocator, &rows->tables, wire->traits.count) ||
        !TDI_RESERVE(allocator, &rows->masks, words)) {
        return NULL;
    }
    rows->tables.count = wire->traits.count;
    rows->masks.count = words < rows->masks.count ? rows->masks.count : words;
    tdi_row_table *table = &rows->tables.items[number];
    if ((!table->sent && !open_table(allocator, table, &wire->traits.items[number])) ||
        !reach_block(allocator, table, index / TDI_BLOCK_SLOTS)) {
        return NULL;
    }
    table->blocks.items[index / TDI_BLOCK_SLOTS].present |= tdi_bit_of(index);
    rows->masks.items[(size_t)index * rows->mask_words + number / 64] |= tdi_bit_of(number);
    return table;
}

void tdi_rows_clear(tdi_rows *rows, uint32_t index) {
    TDI_EACH_TABLE(table, rows, index) {
        uint32_t number = table->sent->number;
        tdi_remove_row(table, index);
        rows->masks.items[(size_t)index * rows->mask_words + number / 64] &= ~tdi_bit_of(number);
    }
}

void tdi_rows_free(const td_allocator *allocator, tdi_rows *rows) {
    for (uint32_t number = 0; number < rows->tables.count; number++) {
        tdi_row_table *table = &rows->tables.items[number];
        for (uint32_t block = 0; block < table->blocks.count; block++) {
            tdi_free(allocator, table->blocks.items[block].rows);
        }
        TDI_FREE_ARRAY(allocator, &table->blocks);
        tdi_free(allocator, table->forms);
    }
    TDI_FREE_ARRAY(allocator, &rows->tables);
    TDI_FREE_ARRAY(allocator, &rows->masks);
}
