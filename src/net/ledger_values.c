// Brings a ledger's values up to date, a column of a block at a time.
#include "base/hash.h"
#include "net/codec.h"
#include "net/entries.h"

#include <tandem/transform.h>

#define UNSTEADY (TDI_WORD_BITS + 1) // A draft's length.

// ---- Slots

// Returns its draft, which the first change in a frame begins.
static inline tdi_draft *note_change(tdi_ledger *ledger, uint32_t index) {
    tdi_ledger_slot *slot = &ledger->slots.items[index];
    tdi_draft *draft = &ledger->drafts.items[index];
    uint64_t frame = ledger->frame;
    if (slot->changed_at != frame) {
        tdi_ledger_block *block = &ledger->blocks.items[index / TDI_BLOCK_SLOTS];
        tdi_code kind = tdi_code_of(TDI_ENTRY_STEADY);
        *draft =
            (tdi_draft){kind.bits, kind.length, .stopped = slot->changed_at + 1 == frame ? draft->moving : 0};
        block->changed = (block->changed_at == frame ? block->changed : 0) | tdi_bit_of(index);
        block->changed_at = slot->changed_at = frame;
    }
    return draft;
}

void tdi_ledger_note_upset(tdi_ledger *ledger, uint32_t index) {
    note_change(ledger, index)->length = UNSTEADY;
}

// ---- Cells

// It differs when a client would see a difference. A string or a list goes by its hash, since the world may
// sweep its blob away.
static uint64_t digest_of(const tdi_block *block, uint32_t index, const tdi_column *column) {
    if (column->is_boxed) {
        return tdi_blob_hash(tdi_cell_blob(block, index, column));
    }
    unsigned char rounded[column->size];
    memcpy(rounded, tdi_column_cell(block, index, column), column->size);
    tdi_round_items(column->field, rounded, column->field->capacity);
    uint64_t digest = 0;
    if (column->size > sizeof digest) {
        return tdi_hash(rounded, column->size, 0);
    }
    memcpy(&digest, rounded, column->size);
    return digest;
}

// `lanes` is the form's. Without any, the one value is a digest.
TD_INLINE void round_cell(const tdi_column *column, uint32_t lanes, const tdi_block *block, uint32_t index,
                          uint64_t *values) {
    if (lanes) {
        tdi_lanes_from(column->field, lanes, tdi_column_cell(block, index, column), values);
    } else {
        values[0] = digest_of(block, index, column);
    }
}

// For a field that was moving.
TD_INLINE void draft_field(tdi_draft *draft, const td_field *field, uint32_t lanes, const uint64_t *forecast,
                           const uint64_t *values) {
    uint64_t misses[TDI_MAX_LANES], bits = draft->bits;
    uint32_t length = draft->length;
    tdi_find_misses(field, lanes, forecast, values, misses);
    TDI_EACH_LANE(i, lanes) {
        tdi_code code = tdi_code_of(tdi_zigzag(misses[i]));
        bits |= code.bits << length % 64;
        length += code.length;
    }
    *draft = (tdi_draft){bits, length, draft->moving, draft->stopped - 1};
}

// A constant `lanes` unrolls it.
TD_INLINE void keep_cells(tdi_ledger *ledger, const tdi_row_table *table, uint32_t field, uint32_t lanes,
                          const tdi_block *block, uint32_t first, uint64_t slots) {
    const tdi_column column = table->sent->trait->columns[field];
    const tdi_field_form *form = &table->forms[field];
    uint64_t frame = ledger->frame;
    TDI_EACH_BIT(bit, slots) {
        uint32_t index = first + (uint32_t)bit, count = lanes ? lanes : 1;
        tdi_row *row = tdi_row_at(table, index);
        tdi_kept_field *kept = tdi_kept_in(row, form);
        uint64_t values[TDI_MAX_LANES], forecast[TDI_MAX_LANES], differences = 0;
        round_cell(&column, lanes, block, index, values);
        ledger->roundings++;
        TDI_EACH_LANE(i, count) {
            differences |= values[i] ^ kept->lanes[i].value;
        }
        if (!differences) {
            continue;
        }
        bool was_moving = kept->changed_at == frame - 1;
        TDI_EACH_LANE(i, count) {
            tdi_lane *lane = &kept->lanes[i];
            uint64_t earlier = was_moving ? lane->trend : 0;
            forecast[i] = lane->value + earlier;
            *lane = (tdi_lane){values[i], values[i] - lane->value, earlier};
        }
        kept->changed_at = row->changed_at = frame;
        if (table->sent->route == TDI_ROUTE_OWN) {
            ledger->slots.items[index].own_changed_at = frame;
            continue;
        }
        tdi_draft *draft = note_change(ledger, index);
        draft->moving += lanes != 0;
        if (lanes && was_moving) {
            draft_field(draft, column.field, lanes, forecast, values);
        } else {
            draft->length = UNSTEADY;
        }
    }
}

static void keep_column(tdi_ledger *ledger, const tdi_row_table *table, uint32_t field,
                        const tdi_block *block, uint32_t first, uint64_t slots) {
    switch (table->forms[field].lanes) {
    case 0:
        keep_cells(ledger, table, field, 0, block, first, slots);
        break;
    case 1:
        keep_cells(ledger, table, field, 1, block, first, slots);
        break;
    case 3:
        keep_cells(ledger, table, field, 3, block, first, slots);
        break;
    default:
        keep_cells(ledger, table, field, TDI_MAX_LANES, block, first, slots);
    }
}

// ---- Blocks

static void toggle_row(tdi_ledger *ledger, const tdi_wire_trait *sent, const tdi_block *block,
                       uint32_t index) {
    bool is_added = block->present & tdi_bit_of(index);
    tdi_row_table *table = &ledger->rows.tables.items[sent->number];
    tdi_row *row = tdi_row_at(table, index);
    if (is_added) {
        tdi_rows_add(&ledger->world->allocator, &ledger->rows, ledger->wire, sent->number, index);
    } else {
        tdi_remove_row(table, index);
    }
    for (uint32_t i = 0; is_added && i < table->field_count; i++) {
        const tdi_field_form *form = &table->forms[i];
        tdi_kept_field *kept = tdi_kept_in(row, form);
        uint64_t values[TDI_MAX_LANES];
        round_cell(&sent->trait->columns[i], form->lanes, block, index, values);
        kept->changed_at = 0;
        for (uint32_t k = 0; k < (form->lanes ? form->lanes : 1); k++) {
            kept->lanes[k].value = values[k];
        }
    }
    *row = (tdi_row){ledger->frame, ledger->frame};
    if (sent->route == TDI_ROUTE_OWN) {
        ledger->slots.items[index].own_changed_at = ledger->frame;
    } else {
        tdi_ledger_note_upset(ledger, index);
    }
}

// NULL when memory runs out.
static unsigned char *copy_of(tdi_ledger *ledger, const tdi_wire_trait *sent, uint32_t block) {
    const td_allocator *allocator = &ledger->world->allocator;
    if (!TDI_RESERVE(allocator, &ledger->copies, ledger->wire->traits.count) ||
        !TDI_RESERVE(allocator, &ledger->copies.items[sent->number], block + 1)) {
        return NULL;
    }
    unsigned char **copy = &ledger->copies.items[sent->number].items[block];
    *copy = *copy ? *copy : tdi_alloc(allocator, (size_t)sent->trait->row_size * TDI_BLOCK_SLOTS);
    return *copy;
}

// Keeps the cells of `slots` that differ from the copy, and returns their slots. A boxed cell always counts,
// since a blob's address may be used again.
static uint64_t update_columns(tdi_ledger *ledger, const tdi_row_table *table, const tdi_block *block,
                               uint32_t first, uint64_t slots, unsigned char *copy) {
    uint64_t all = 0;
    for (uint32_t i = 0; i < table->field_count; i++) {
        const tdi_column *column = &table->sent->trait->columns[i];
        uint64_t differing = slots;
        if (!column->is_boxed) {
            differing &= tdi_copy_changed_cells(copy + (size_t)column->offset * TDI_BLOCK_SLOTS,
                                                tdi_column_cell(block, first, column), column->size);
        }
        keep_column(ledger, table, i, block, first, differing);
        all |= differing;
    }
    return all;
}

static bool update_block(tdi_ledger *ledger, const tdi_wire_trait *sent, const tdi_store *store,
                         uint32_t number) {
    const tdi_block *block = &store->zones[TDI_SHARED_ZONE].items[number];
    const tdi_rows *rows = &ledger->rows;
    uint32_t first = number * TDI_BLOCK_SLOTS;
    uint64_t had = rows->tables.count ? tdi_rows_present(&rows->tables.items[sent->number], number) : 0;
    uint64_t toggled = block->present ^ had, differing = 0;
    bool has_cells = block->present && sent->trait->column_count;
    unsigned char *copy = has_cells ? copy_of(ledger, sent, number) : NULL;
    if (has_cells && !copy) {
        return false;
    }
    // Only adding the highest row can run out of memory, so after it the rows and the copy change together.
    uint64_t added = toggled & block->present;
    if (added && !tdi_rows_add(&ledger->world->allocator, &ledger->rows, ledger->wire, sent->number,
                               first + 63 - (uint32_t)__builtin_clzll(added))) {
        return false;
    }
    TDI_EACH_BIT(bit, toggled) {
        toggle_row(ledger, sent, block, first + bit);
    }
    if (copy) {
        differing = update_columns(ledger, &rows->tables.items[sent->number], block, first,
                                   block->present & had, copy);
    }
    if (store == tdi_store_of(ledger->world, TD_TRAIT_OF(td_transform))) {
        ledger->blocks.items[number].moved = toggled | differing;
        ledger->blocks.items[number].moved_at = ledger->frame;
    }
    return true;
}

bool tdi_ledger_update_trait(tdi_ledger *ledger, const tdi_wire_trait *sent) {
    const tdi_store *store = ledger->world->stores[sent->trait->id];
    if (sent->route > TDI_ROUTE_OWN || !store || store->stamp <= ledger->look) {
        return true;
    }
    for (uint32_t block = 0; block < ledger->blocks.count; block++) {
        if (tdi_was_written(store, block, ledger->look) && !update_block(ledger, sent, store, block)) {
            return false;
        }
    }
    return true;
}
