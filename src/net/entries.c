#include "net/entries.h"

#include "net/codec.h"

typedef struct encoder {
    tdi_bit_writer *bits;
    const tdi_ledger *ledger;
    uint32_t index;
    uint64_t *tally;
} encoder;

// ---- Fields

static void put_by_trend(const encoder *to, const tdi_field_form *form, const tdi_kept_field *kept) {
    uint64_t values[TDI_MAX_LANES], forecast[TDI_MAX_LANES];
    for (uint32_t i = 0; i < form->lanes; i++) {
        values[i] = kept->lanes[i].value;
        forecast[i] = values[i] - kept->lanes[i].trend + kept->lanes[i].earlier_trend;
    }
    tdi_put_lanes(to->bits, form->field, form->lanes, forecast, values);
}

// With the trend, if it is moving, since the next frame's entry counts on that.
static void put_afresh(const encoder *to, const tdi_field_form *form, const tdi_kept_field *kept,
                       tdi_route route) {
    uint64_t values[TDI_MAX_LANES];
    for (uint32_t i = 0; i < form->lanes; i++) {
        values[i] = kept->lanes[i].value;
    }
    tdi_put_lanes(to->bits, form->field, form->lanes, form->defaults, values);
    bool is_moving = kept->changed_at == to->ledger->frame && route == TDI_ROUTE_SHARED;
    tdi_put_bits(to->bits, is_moving, 1);
    for (uint32_t i = 0; is_moving && i < form->lanes; i++) {
        tdi_put_integer(to->bits, kept->lanes[i].trend);
    }
}

static void put_fields(const encoder *to, const tdi_row_table *table, td_field_set fields, bool by_trend) {
    const tdi_trait *trait = table->sent->trait;
    tdi_row *row = tdi_row_at(table, to->index);
    _Alignas(8) unsigned char record[trait->declared->record_size];
    bool is_read = false;
    uint64_t start = tdi_bits_written(to->bits);
    for (uint32_t i = 0; i < table->field_count; i++) {
        const tdi_field_form *form = &table->forms[i];
        if (!tdi_in_set(fields, i)) {
            continue;
        }
        if (form->lanes && by_trend) {
            put_by_trend(to, form, tdi_kept_in(row, form));
        } else if (form->lanes) {
            put_afresh(to, form, tdi_kept_in(row, form), table->sent->route);
        } else {
            if (!is_read) {
                tdi_store_read(to->ledger->world->stores[trait->id], to->index, record);
                is_read = true;
            }
            tdi_put_field(to->bits, form->field, record);
        }
    }
    if (to->tally) {
        to->tally[trait->id] += tdi_bits_written(to->bits) - start;
    }
}

static td_field_set changed_fields(const encoder *to, const tdi_row_table *table, uint64_t since) {
    td_field_set fields = {0};
    tdi_row *row = tdi_row_at(table, to->index);
    for (uint32_t i = 0; i < table->field_count; i++) {
        if (tdi_kept_in(row, &table->forms[i])->changed_at > since) {
            tdi_add_to_set(&fields, i);
        }
    }
    return fields;
}

static bool is_at_default(const encoder *to, const tdi_row_table *table, uint32_t i) {
    const tdi_field_form *form = &table->forms[i];
    const tdi_trait *trait = table->sent->trait;
    if (form->lanes) {
        const tdi_kept_field *kept = tdi_kept_in(tdi_row_at(table, to->index), form);
        bool is_same = kept->changed_at != to->ledger->frame;
        for (uint32_t k = 0; k < form->lanes; k++) {
            is_same &= kept->lanes[k].value == form->defaults[k];
        }
        return is_same;
    }
    const tdi_column *column = &trait->columns[i];
    const tdi_block *block = tdi_block_at(to->ledger->world->stores[trait->id], to->index);
    const char *usual = (const char *)trait->declared->defaults + form->field->offset;
    if (!column->is_boxed) {
        return memcmp(tdi_column_cell(block, to->index, column), usual, column->size) == 0;
    }
    return form->field->arity == TD_ARITY_ONE &&
           strcmp(tdi_cell_blob(block, to->index, column), tdi_load_string(usual)) == 0;
}

static td_field_set unusual_fields(const encoder *to, const tdi_row_table *table) {
    td_field_set fields = {0};
    for (uint32_t i = 0; i < table->field_count; i++) {
        if (!is_at_default(to, table, i)) {
            tdi_add_to_set(&fields, i);
        }
    }
    return fields;
}

// ---- Rows

static void put_row(const encoder *to, const tdi_row_table *table, uint64_t since) {
    if (!tdi_has_row(table, to->index)) {
        tdi_put_number(to->bits, TDI_ROW_REMOVED);
        return;
    }
    bool is_whole = tdi_row_at(table, to->index)->toggled_at > since;
    td_field_set fields = is_whole ? unusual_fields(to, table) : changed_fields(to, table, since);
    tdi_put_number(to->bits, is_whole ? TDI_ROW_WHOLE : TDI_ROW_CHANGED);
    tdi_put_set(to->bits, fields, table->field_count);
    put_fields(to, table, fields, false);
}

static void put_rows(const encoder *to, tdi_route route, uint64_t since, bool only_toggled) {
    uint32_t next = 0;
    TDI_EACH_TABLE(table, &to->ledger->rows, to->index) {
        const tdi_row *row = tdi_row_at(table, to->index);
        if (table->sent->route == route && (only_toggled ? row->toggled_at : row->changed_at) > since &&
            (since || tdi_has_row(table, to->index))) {
            tdi_put_gap(to->bits, &next, table->sent->number);
            put_row(to, table, since);
        }
    }
    tdi_put_number(to->bits, 0);
}

static bool was_moving(const tdi_field_form *form, const tdi_kept_field *kept, uint64_t frame) {
    uint64_t earlier = 0;
    for (uint32_t i = 0; i < form->lanes; i++) {
        earlier |= kept->changed_at == frame ? kept->lanes[i].earlier_trend : kept->changed_at == frame - 1;
    }
    return earlier != 0;
}

static bool is_steady(const encoder *to) {
    uint64_t frame = to->ledger->frame;
    TDI_EACH_TABLE(table, &to->ledger->rows, to->index) {
        tdi_row *row = tdi_row_at(table, to->index);
        if (table->sent->route != TDI_ROUTE_SHARED || row->changed_at < frame - 1) {
            continue;
        }
        if (row->toggled_at == frame) {
            return false;
        }
        for (uint32_t i = 0; i < table->field_count && tdi_has_row(table, to->index); i++) {
            const tdi_kept_field *kept = tdi_kept_in(row, &table->forms[i]);
            if ((kept->changed_at == frame) != was_moving(&table->forms[i], kept, frame)) {
                return false;
            }
        }
    }
    return true;
}

static void put_next(const encoder *to) {
    uint64_t frame = to->ledger->frame;
    bool steady = is_steady(to);
    tdi_put_number(to->bits, steady ? TDI_ENTRY_STEADY : TDI_ENTRY_CHANGED);
    if (!steady) {
        put_rows(to, TDI_ROUTE_SHARED, frame - 1, true);
    }
    TDI_EACH_TABLE(table, &to->ledger->rows, to->index) {
        const tdi_row *row = tdi_row_at(table, to->index);
        if (table->sent->route != TDI_ROUTE_SHARED || !tdi_has_row(table, to->index) ||
            row->toggled_at == frame) {
            continue;
        }
        tdi_put_bits(to->bits, row->changed_at == frame, !steady);
        if (row->changed_at == frame) {
            td_field_set fields = changed_fields(to, table, frame - 1);
            tdi_put_set(to->bits, fields, steady ? 0 : table->field_count);
            put_fields(to, table, fields, true);
        }
    }
}

// ---- Entries

// NOLINTNEXTLINE(readability-non-const-parameter): the encoder writes to the tally
void tdi_put_entry(tdi_bit_writer *writer, const tdi_ledger *ledger, uint32_t index, uint64_t since,
                   uint64_t *tally) {
    encoder to = {writer, ledger, index, tally};
    const tdi_ledger_slot *slot = &ledger->slots.items[index];
    if (slot->renewed_at > since) {
        tdi_put_number(writer, TDI_ENTRY_WHOLE);
        tdi_put_number(writer, slot->generation / 2);
        put_rows(&to, TDI_ROUTE_SHARED, 0, false);
    } else if (since + 1 == ledger->frame) {
        put_next(&to);
    } else {
        tdi_put_number(writer, TDI_ENTRY_REFRESH);
        put_rows(&to, TDI_ROUTE_SHARED, since, false);
    }
}

void tdi_put_own_rows(tdi_bit_writer *writer, const tdi_ledger *ledger, uint32_t index, uint64_t since,
                      uint64_t *tally) {
    put_rows(&(encoder){writer, ledger, index, tally}, TDI_ROUTE_OWN, since, false);
}

tdi_bit_run tdi_encode_entry(tdi_entries *entries, tdi_cached_entry *cached, uint32_t index, uint64_t since) {
    tdi_bit_writer writer = {.bytes = &entries->bytes};
    size_t offset = entries->bytes.size;
    tdi_put_entry(&writer, entries->ledger, index, since, NULL);
    *cached = (tdi_cached_entry){entries->ledger->frame, since, tdi_end_run(&writer, offset)};
    entries->encodings++;
    return cached->run;
}

bool tdi_entries_begin(tdi_entries *entries) {
    uint32_t slots = entries->ledger->slots.count;
    tdi_writer_recycle(&entries->bytes);
    return TDI_RESERVE(entries->bytes.allocator, &entries->next, slots) &&
           TDI_RESERVE(entries->bytes.allocator, &entries->older, slots);
}

void tdi_entries_free(tdi_entries *entries) {
    TDI_FREE_ARRAY(entries->bytes.allocator, &entries->next);
    TDI_FREE_ARRAY(entries->bytes.allocator, &entries->older);
    tdi_writer_free(&entries->bytes);
}
