#include "net/codec.h"
#include "net/entries.h"
#include "net/mirror.h"
#include "net/protocol.h"
#include "step/commands.h"
#include "step/events.h"

#include <stdlib.h>
#include <tandem/step.h>

// One record as it is read. A function that returns false has met damage, or has kept an error in the world.
typedef struct reading {
    tdi_mirror *mirror;
    tdi_replica *replica;
    td_world *world;
    tdi_bit_reader bits;
    td_entity entity; // The one whose entry it is in.
} reading;

// ---- Fields

static void take_by_trend(reading *r, const tdi_field_form *form, tdi_kept_field *kept, uint64_t *values) {
    bool was_moving = kept->changed_at == r->replica->frame - 1;
    for (uint32_t i = 0; i < form->lanes; i++) {
        values[i] = kept->lanes[i].value + (was_moving ? kept->lanes[i].trend : 0);
    }
    tdi_take_lanes(&r->bits, form->field, form->lanes, values);
    for (uint32_t i = 0; i < form->lanes; i++) {
        kept->lanes[i] = (tdi_lane){.value = values[i], .trend = values[i] - kept->lanes[i].value};
    }
    kept->changed_at = r->replica->frame;
}

static void take_afresh(reading *r, const tdi_field_form *form, tdi_kept_field *kept, uint64_t *values) {
    memcpy(values, form->defaults, sizeof form->defaults);
    tdi_take_lanes(&r->bits, form->field, form->lanes, values);
    bool is_moving = tdi_take_bits(&r->bits, 1);
    for (uint32_t i = 0; i < form->lanes; i++) {
        kept->lanes[i] = (tdi_lane){.value = values[i], .trend = is_moving ? tdi_take_integer(&r->bits) : 0};
    }
    kept->changed_at = is_moving ? r->replica->frame : 0;
}

static void note_teleport(const reading *r, const tdi_wire_trait *sent, const unsigned char *record) {
    const tdi_store *store = tdi_store_of(r->world, TD_TRAIT_OF(td_teleports));
    if (store && store->trait == sent->trait) {
        td_teleports held = TD_GET(r->world, r->entity, td_teleports);
        if (memcmp(record, &held, sizeof held) != 0) {
            tdi_smoothing_will_jump(&r->mirror->smoothing, r->world, r->entity);
        }
    }
}

// `written` are the fields that the world gets: those that are sent, and for a whole row the rest too.
static bool take_fields(reading *r, const tdi_row_table *table, td_field_set fields, td_field_set written,
                        bool by_trend) {
    TDI_RECORD(record, table->sent->trait->declared);
    tdi_row *row = tdi_row_at(table, r->entity.index);
    for (uint32_t i = 0; i < table->field_count; i++) {
        const tdi_field_form *form = &table->forms[i];
        tdi_kept_field *kept = tdi_kept_in(row, form);
        if (tdi_in_set(fields, i) && form->lanes) {
            uint64_t values[TDI_MAX_LANES];
            (by_trend ? take_by_trend : take_afresh)(r, form, kept, values);
            tdi_lanes_to(form->field, form->lanes, values, record + form->field->offset);
        } else if (tdi_in_set(fields, i)) {
            tdi_take_field(&r->bits, form->field, record);
            kept->changed_at = r->replica->frame;
            if (!tdi_note_references(r->mirror, table->sent, r->entity.index, i, record)) {
                return false;
            }
        }
    }
    if (r->bits.bytes->failed) {
        return false;
    }
    note_teleport(r, table->sent, record);
    bool ok = tdi_mirror_write(r->mirror, table->sent, r->entity, record, written);
    tdi_arena_clear(&r->replica->texts);
    return ok;
}

// ---- Rows

static tdi_row_table *add_row(const reading *r, uint32_t number) {
    tdi_row_table *table =
        tdi_rows_add(&r->world->allocator, &r->replica->rows, r->mirror->wire, number, r->entity.index);
    if (!table) {
        tdi_world_out_of_memory(r->world);
        return NULL;
    }
    tdi_row *row = tdi_row_at(table, r->entity.index);
    row->toggled_at = r->replica->frame;
    for (const tdi_field_form *form = table->forms; form < table->forms + table->field_count; form++) {
        tdi_kept_field *kept = tdi_kept_in(row, form);
        kept->changed_at = 0;
        for (uint32_t i = 0; i < form->lanes; i++) {
            kept->lanes[i].value = form->defaults[i];
        }
    }
    return table;
}

// NULL unless the entity has the row.
static tdi_row_table *table_with_row(const reading *r, uint32_t number) {
    const tdi_rows *rows = &r->replica->rows;
    return number < rows->tables.count && tdi_has_row(&rows->tables.items[number], r->entity.index)
               ? &rows->tables.items[number]
               : NULL;
}

static bool take_row(reading *r, const tdi_wire_trait *sent) {
    uint64_t change = tdi_take_number(&r->bits);
    tdi_row_table *table =
        change == TDI_ROW_WHOLE ? add_row(r, sent->number) : table_with_row(r, sent->number);
    if (change == TDI_ROW_REMOVED) {
        if (table) {
            tdi_remove_row(table, r->entity.index);
        }
        td_remove(r->world, r->entity, sent->trait->declared);
        return true;
    }
    if (!table || change > TDI_ROW_REMOVED) {
        return false;
    }
    td_field_set fields = tdi_take_set(&r->bits, table->field_count);
    return take_fields(r, table, fields, change == TDI_ROW_WHOLE ? TDI_ALL_FIELDS : fields, false);
}

static bool take_rows(reading *r, tdi_route route) {
    const tdi_wire *wire = r->mirror->wire;
    for (uint32_t next = 0; tdi_take_gap(&r->bits, &next, wire->traits.count);) {
        if (wire->traits.items[next - 1].route != route || !take_row(r, &wire->traits.items[next - 1])) {
            return false;
        }
    }
    return !r->bits.bytes->failed;
}

static td_field_set moving_fields(const reading *r, const tdi_row_table *table) {
    td_field_set fields = {0};
    tdi_row *row = tdi_row_at(table, r->entity.index);
    for (uint32_t i = 0; i < table->field_count; i++) {
        if (table->forms[i].lanes &&
            tdi_kept_in(row, &table->forms[i])->changed_at == r->replica->frame - 1) {
            tdi_add_to_set(&fields, i);
        }
    }
    return fields;
}

static bool take_next(reading *r, bool is_steady) {
    if (!is_steady && !take_rows(r, TDI_ROUTE_SHARED)) {
        return false;
    }
    TDI_EACH_TABLE(table, &r->replica->rows, r->entity.index) {
        if (table->sent->route != TDI_ROUTE_SHARED || !tdi_has_row(table, r->entity.index) ||
            tdi_row_at(table, r->entity.index)->toggled_at == r->replica->frame ||
            (!is_steady && !tdi_take_bits(&r->bits, 1))) {
            continue;
        }
        td_field_set fields =
            is_steady ? moving_fields(r, table) : tdi_take_set(&r->bits, table->field_count);
        if (!tdi_is_empty_set(fields) && !take_fields(r, table, fields, fields, true)) {
            return false;
        }
    }
    return true;
}

// ---- Entries

static td_entity held_at(const tdi_replica *replica, uint32_t index) {
    return (td_entity){index, index < replica->generations.count ? replica->generations.items[index] : 0};
}

static bool take_whole(reading *r) {
    tdi_replica *replica = r->replica;
    const td_allocator *allocator = &r->world->allocator;
    uint64_t half = tdi_take_number(&r->bits);
    td_entity entity = {r->entity.index, (uint32_t)half * 2 + 1};
    if (half > UINT32_MAX / 2 || r->bits.bytes->failed) {
        return false;
    }
    bool is_renewed = td_is_alive(r->world, entity), is_new = !td_same(entity, r->entity);
    if (!TDI_RESERVE(allocator, &replica->generations, entity.index + 1) ||
        (is_renewed && !TDI_PUSH(allocator, &replica->renewed, entity))) {
        return tdi_world_out_of_memory(r->world);
    }
    if (!tdi_spawn_as(r->world, entity)) {
        return false;
    }
    if (is_new && is_renewed) {
        tdi_smoothing_will_jump(&r->mirror->smoothing, r->world, entity);
    }
    replica->generations.count =
        entity.index < replica->generations.count ? replica->generations.count : entity.index + 1;
    replica->generations.items[entity.index] = entity.generation;
    replica->references.needs_review = true;
    tdi_rows_clear(&replica->rows, entity.index);
    r->entity = entity;
    return take_rows(r, TDI_ROUTE_SHARED);
}

// One that has only left stays in the world until its next step. If it were back by then, systems would not
// see that it had gone, though it would have lost its local traits.
static bool take_departure(reading *r, bool has_died) {
    tdi_replica *replica = r->replica;
    if (r->entity.index == TD_ROOT.index) {
        return false;
    }
    replica->generations.items[r->entity.index] = 0;
    replica->references.needs_review = true;
    tdi_rows_clear(&replica->rows, r->entity.index);
    if (has_died) {
        td_destroy(r->world, r->entity);
        return true;
    }
    return TDI_PUSH(&r->world->allocator, &replica->leavers, r->entity) || tdi_world_out_of_memory(r->world);
}

static bool take_entry(reading *r, uint32_t index) {
    tdi_replica *replica = r->replica;
    uint64_t kind = tdi_take_number(&r->bits);
    r->entity = held_at(replica, index);
    r->mirror->smoothing.was_current = kind != TDI_ENTRY_REFRESH;
    if (kind == TDI_ENTRY_WHOLE) {
        return take_whole(r);
    }
    if (kind > TDI_ENTRY_DIED || r->bits.bytes->failed || !td_is_alive(r->world, r->entity)) {
        return false;
    }
    if (kind == TDI_ENTRY_NOTHING || kind >= TDI_ENTRY_LEFT) {
        return kind == TDI_ENTRY_NOTHING || take_departure(r, kind == TDI_ENTRY_DIED);
    }
    if (!TDI_PUSH(&r->world->allocator, &replica->next_hot, index)) {
        return tdi_world_out_of_memory(r->world);
    }
    return kind == TDI_ENTRY_REFRESH ? take_rows(r, TDI_ROUTE_SHARED)
                                     : take_next(r, kind == TDI_ENTRY_STEADY);
}

static int compare_indices(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool take_entries(reading *r, bool follows_last) {
    tdi_replica *replica = r->replica;
    replica->next_hot.count = 0;
    for (uint32_t i = 0; follows_last && i < replica->hot.count; i++) {
        if (!take_entry(r, replica->hot.items[i])) {
            return false;
        }
    }
    uint32_t still_hot = replica->next_hot.count;
    for (uint32_t next = 0; tdi_take_gap(&r->bits, &next, TDI_MAX_STREAM_SLOTS);) {
        if (!take_entry(r, next - 1)) {
            return false;
        }
    }
    if (still_hot && still_hot < replica->next_hot.count) {
        qsort(replica->next_hot.items, replica->next_hot.count, sizeof(uint32_t), compare_indices);
    }
    __typeof__(replica->hot) spare = replica->hot;
    replica->hot = replica->next_hot;
    replica->next_hot = spare;
    return !r->bits.bytes->failed;
}

static bool take_own_rows(reading *r) {
    for (uint32_t next = 0; tdi_take_gap(&r->bits, &next, TDI_MAX_STREAM_SLOTS);) {
        r->entity = held_at(r->replica, next - 1);
        if (!td_is_alive(r->world, r->entity) || !take_rows(r, TDI_ROUTE_OWN)) {
            return false;
        }
    }
    return !r->bits.bytes->failed;
}

// A whole entry leaves out what its entity has lost, such as owner-only traits that are now another's.
static void drop_what_was_left_out(reading *r) {
    const tdi_wire *wire = r->mirror->wire;
    for (; r->replica->renewed.count; r->replica->renewed.count--) {
        r->entity = r->replica->renewed.items[r->replica->renewed.count - 1];
        for (uint32_t number = 0; number < wire->traits.count; number++) {
            const tdi_wire_trait *sent = &wire->traits.items[number];
            if (sent->route <= TDI_ROUTE_OWN && r->world->stores[sent->trait->id] &&
                !table_with_row(r, number)) {
                td_remove(r->world, r->entity, sent->trait->declared);
            }
        }
    }
}

// ---- Records

static bool take_event(reading *r, const td_trait *trait) {
    TDI_RECORD(record, trait);
    tdi_take_rounded(&r->bits, trait, record);
    bool ok = !r->bits.bytes->failed && tdi_receive_event(r->world, (td_props){trait, record, NULL, NULL});
    tdi_arena_clear(&r->replica->texts);
    return ok;
}

static bool take_events(reading *r) {
    const tdi_wire *wire = r->mirror->wire;
    for (uint64_t code; (code = tdi_take_number(&r->bits));) {
        if (code > wire->traits.count || wire->traits.items[code - 1].route != TDI_ROUTE_EVENT ||
            !take_event(r, wire->traits.items[code - 1].trait->declared)) {
            return false;
        }
    }
    return !r->bits.bytes->failed;
}

static bool take_time(reading *r, uint64_t frames) {
    tdi_replica *replica = r->replica;
    bool is_in_time = !tdi_take_bits(&r->bits, 1);
    uint64_t cadence = is_in_time ? replica->cadence : tdi_take_number(&r->bits);
    uint64_t step = (uint64_t)replica->step + (is_in_time ? frames * cadence : tdi_take_integer(&r->bits));
    if (replica->frame + frames <= replica->frame || !cadence || cadence > TD_STEPS_PER_SECOND ||
        step > TDI_MAX_STEP) {
        return false;
    }
    replica->frame += frames;
    replica->step = (int64_t)step;
    replica->cadence = (uint32_t)cadence;
    return true;
}

static reading reading_of(tdi_mirror *mirror, tdi_cursor *bytes) {
    mirror->replica.texts.allocator = &mirror->world->allocator;
    return (reading){mirror, &mirror->replica, mirror->world, {bytes, &mirror->replica.texts, 0, 0}, TD_NONE};
}

static bool take_record(tdi_mirror *mirror, td_bytes record) {
    tdi_cursor bytes = tdi_cursor_over(record);
    reading r = reading_of(mirror, &bytes);
    uint64_t frames = tdi_take_number(&r.bits) + 1;
    if (!take_time(&r, frames)) {
        return false;
    }
    tdi_smoothing_begin_record(&mirror->smoothing, r.replica->step, r.replica->cadence);
    bool ok = take_entries(&r, frames == 1) && take_own_rows(&r);
    drop_what_was_left_out(&r);
    tdi_smoothing_end_record(&mirror->smoothing, r.world);
    return ok && take_events(&r);
}

bool tdi_replica_keep_record(tdi_mirror *mirror, td_bytes record) {
    tdi_writer *records = &mirror->replica.records;
    records->allocator = &mirror->world->allocator;
    tdi_put_bytes(records, record);
    return records->failed ? tdi_world_out_of_memory(mirror->world) : records->size <= TDI_MAX_BULK;
}

bool tdi_replica_take_state(tdi_mirror *mirror, const tdi_update *update) {
    for (tdi_cursor kept = tdi_cursor_over(tdi_written(&mirror->replica.records)); kept.left;) {
        if (!take_record(mirror, tdi_take_bytes(&kept))) {
            return false;
        }
    }
    tdi_writer_recycle(&mirror->replica.records);
    td_bytes record = update->sections[TDI_SECTION_RECORD];
    tdi_cursor sparks = tdi_cursor_over(update->sections[TDI_SECTION_SPARKS]);
    reading r = reading_of(mirror, &sparks);
    return (!record.size || take_record(mirror, record)) && tdi_review_references(mirror) &&
           (!sparks.left || take_events(&r));
}

void tdi_replica_tick(tdi_mirror *mirror) {
    tdi_replica *replica = &mirror->replica;
    for (uint32_t i = 0; i < replica->leavers.count; i++) {
        if (!tdi_replica_holds(replica, replica->leavers.items[i])) {
            td_destroy(mirror->world, replica->leavers.items[i]);
        }
    }
    replica->leavers.count = 0;
    tdi_smoothing_step(&mirror->smoothing, mirror->world);
}

void tdi_replica_free(tdi_replica *replica, const td_allocator *allocator) {
    tdi_rows_free(allocator, &replica->rows);
    TDI_FREE_ARRAY(allocator, &replica->generations);
    TDI_FREE_ARRAY(allocator, &replica->references.all);
    TDI_FREE_ARRAY(allocator, &replica->hot);
    TDI_FREE_ARRAY(allocator, &replica->next_hot);
    TDI_FREE_ARRAY(allocator, &replica->renewed);
    TDI_FREE_ARRAY(allocator, &replica->leavers);
    replica->records.allocator = replica->texts.allocator = allocator;
    tdi_writer_free(&replica->records);
    tdi_arena_free(&replica->texts);
    *replica = (tdi_replica){0};
}
