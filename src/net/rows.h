// What both ends of a stream keep of each entity's traits, so that they forecast alike. It is apart from the
// world, where a room's values are not rounded and a client's may be its own.
#pragma once

#include "net/lanes.h"
#include "net/wire.h"
#include "world/store.h"

// One trait of one entity. Its fields follow it, each where its form says.
typedef struct tdi_row {
    uint64_t changed_at; // The latest of its stamps, all of which are frames.
    uint64_t toggled_at; // When the trait was added or removed.
} tdi_row;

// A field without lanes has one all the same, in which a room keeps a digest of it.
typedef struct tdi_kept_field {
    uint64_t changed_at; // 0 if it is as it was added.
    tdi_lane lanes[];
} tdi_kept_field;

typedef struct tdi_field_form {
    const td_field *field;
    uint32_t offset; // In a row.
    uint32_t lanes;
    uint64_t defaults[TDI_MAX_LANES];
} tdi_field_form;

typedef struct tdi_row_block {
    uint64_t present;
    unsigned char *rows; // NULL until one is present.
} tdi_row_block;

typedef struct tdi_row_table {
    const tdi_wire_trait *sent;
    tdi_field_form *forms;
    uint32_t field_count, row_size;
    TDI_ARRAY(tdi_row_block) blocks;
} tdi_row_table;

// Zeroed, it is empty.
typedef struct tdi_rows {
    TDI_ARRAY(tdi_row_table) tables; // By wire number. Zeroed until an entity has the trait.
    TDI_ARRAY(uint64_t) masks;       // For each slot, a bit for each trait that its entity has or has had.
    uint32_t mask_words;
} tdi_rows;

// Marks a row present, and returns its table. The row's content is the caller's to fill. NULL when memory
// runs out.
tdi_row_table *tdi_rows_add(const td_allocator *allocator, tdi_rows *rows, const tdi_wire *wire,
                            uint32_t number, uint32_t index);

// Forgets that a slot has had any row.
void tdi_rows_clear(tdi_rows *rows, uint32_t index);

void tdi_rows_free(const td_allocator *allocator, tdi_rows *rows);

// The next table after `after`, which starts as NULL, in which a slot has or has had a row. NULL at the end.
static inline tdi_row_table *tdi_next_table(const tdi_rows *rows, uint32_t index,
                                            const tdi_row_table *after) {
    size_t first_word = (size_t)index * rows->mask_words;
    uint32_t from = after ? after->sent->number + 1 : 0;
    for (; from / 64 < rows->mask_words && first_word < rows->masks.count; from = (from | 63) + 1) {
        uint64_t rest = rows->masks.items[first_word + from / 64] >> from % 64;
        if (rest) {
            return &rows->tables.items[from + (uint32_t)__builtin_ctzll(rest)];
        }
    }
    return NULL;
}

#define TDI_EACH_TABLE(table, rows, index)                                   \
    for (tdi_row_table * (table) = tdi_next_table(rows, index, NULL); table; \
         (table) = tdi_next_table(rows, index, table))

static inline uint64_t tdi_rows_present(const tdi_row_table *table, uint32_t block) {
    return block < table->blocks.count ? table->blocks.items[block].present : 0;
}

static inline bool tdi_has_row(const tdi_row_table *table, uint32_t index) {
    return tdi_rows_present(table, index / TDI_BLOCK_SLOTS) & tdi_bit_of(index);
}

// These take a slot that has or has had the row.

static inline void tdi_remove_row(tdi_row_table *table, uint32_t index) {
    table->blocks.items[index / TDI_BLOCK_SLOTS].present &= ~tdi_bit_of(index);
}

static inline tdi_row *tdi_row_at(const tdi_row_table *table, uint32_t index) {
    unsigned char *rows = table->blocks.items[index / TDI_BLOCK_SLOTS].rows;
    return (tdi_row *)(void *)(rows + (size_t)(index % TDI_BLOCK_SLOTS) * table->row_size);
}

static inline tdi_kept_field *tdi_kept_in(tdi_row *row, const tdi_field_form *form) {
    return (tdi_kept_field *)(void *)((unsigned char *)row + form->offset);
}
