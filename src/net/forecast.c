#include "net/forecast.h"

#include "net/codec.h"
#include "schema/named.h"
#include "schema/packed.h"
#include "schema/record.h"

#include <math.h>
#include <tandem/prediction.h>

// In a state, a row is its entity, its trait's number, its kind as a u8, and its exact fields with their
// length.
typedef enum row_kind { ROW_OWNED, ROW_MOVED_BY_ALL, ROW_GUESSED } row_kind;

typedef struct row {
    td_entity entity;
    const tdi_predictable *what;
    const td_trait *trait;
    row_kind kind;
    td_bytes fields; // Empty if the entity lacks the trait.
} row;

bool tdi_forecast_open(tdi_forecast *forecast) {
    td_world *world = forecast->world;
    return tdi_list_predictables(&world->allocator, &forecast->table, forecast->wire, world->schema) &&
           (forecast->word = tdi_world_create(world->schema, &world->allocator, NULL));
}

void tdi_forecast_free(tdi_forecast *forecast) {
    if (forecast->word) {
        tdi_world_free(forecast->word);
    }
    TDI_FREE_ARRAY(forecast->scratch.allocator, &forecast->table);
    tdi_writer_free(&forecast->scratch);
}

static void copy_row(td_world *to, td_world *from, td_entity entity, const td_trait *trait) {
    TDI_RECORD(record, trait);
    if (td_get(from, entity, trait, record)) {
        td_put(to, entity, trait, record);
    } else {
        td_remove(to, entity, trait);
    }
}

static uint64_t spoken_of(const tdi_forecast *forecast, const tdi_predictable *what, uint32_t block) {
    const tdi_store *store = forecast->word->stores[what->trait->id];
    return store ? tdi_present_at(store, block * TDI_BLOCK_SLOTS) : 0;
}

static bool was_written(const tdi_forecast *forecast, const tdi_predictable *what, uint32_t block) {
    return tdi_was_written(forecast->world->stores[what->trait->id], block, forecast->look);
}

// ---- The room's word

static void note_row(tdi_forecast *forecast, const tdi_predictable *what, uint32_t index, bool is_present) {
    if (!is_present) {
        td_remove(forecast->word, tdi_entity_at(forecast->word, index), what->trait->declared);
    } else if (tdi_spawn_as(forecast->word, tdi_entity_at(forecast->world, index))) {
        copy_row(forecast->word, forecast->world, tdi_entity_at(forecast->world, index),
                 what->trait->declared);
    }
}

static void note_trait(tdi_forecast *forecast, const tdi_predictable *what) {
    for (uint32_t block = 0; block < tdi_predictable_blocks(forecast->world, what); block++) {
        // Movement also becomes predicted, or stops being so, with a change to another trait.
        if (what->is_movement || was_written(forecast, what, block)) {
            uint64_t present = tdi_predictable_in(forecast->world, what, block);
            TDI_EACH_BIT(bit, present | spoken_of(forecast, what, block)) {
                note_row(forecast, what, block * TDI_BLOCK_SLOTS + bit, present >> bit & 1);
            }
        }
    }
}

void tdi_forecast_note_word(tdi_forecast *forecast) {
    for (uint32_t number = 0; number < forecast->table.count; number++) {
        if (forecast->table.items[number].trait->name) {
            note_trait(forecast, &forecast->table.items[number]);
        }
    }
    forecast->look = tdi_look(forecast->world);
    tdi_sweep_blobs(forecast->word);
    if (!td_world_check(forecast->word, NULL)) {
        tdi_world_out_of_memory(forecast->world);
    }
}

// ---- Capturing

static void put_row(tdi_forecast *forecast, tdi_writer *state, td_entity entity, uint32_t number,
                    row_kind kind) {
    const td_trait *trait = forecast->table.items[number].trait->declared;
    TDI_RECORD(record, trait);
    tdi_put_entity(state, entity);
    tdi_put_varint(state, number);
    tdi_put_u8(state, kind);
    size_t mark = tdi_begin_section(state);
    if (td_get(forecast->world, entity, trait, record)) {
        tdi_put_u8(state, 1); // A tag has no fields.
        tdi_put_exact(state, trait, record, TDI_ALL_FIELDS);
    }
    tdi_end_section(state, mark);
}

static bool differs_from_word(tdi_forecast *forecast, td_entity entity, const td_trait *trait) {
    TDI_RECORD(held, trait);
    TDI_RECORD(spoken, trait);
    return td_get(forecast->world, entity, trait, held) != td_get(forecast->word, entity, trait, spoken) ||
           !tdi_is_empty_set(tdi_differing_fields(&forecast->scratch, trait, held, spoken));
}

static bool capture_block(tdi_forecast *forecast, tdi_writer *state, uint32_t number, uint32_t block) {
    td_world *world = forecast->world;
    const tdi_predictable *what = &forecast->table.items[number];
    uint32_t player = td_local_player(world);
    bool may_have_guess = was_written(forecast, what, block), has_guess = false;
    TDI_EACH_BIT(bit, tdi_predictable_in(world, what, block) | spoken_of(forecast, what, block)) {
        td_entity entity = tdi_entity_at(world, block * TDI_BLOCK_SLOTS + bit);
        if (!tdi_is_predicted(world, what, entity, player)) {
            continue;
        }
        if (td_owner(world, entity) == player) {
            put_row(forecast, state, entity, number, ROW_OWNED);
        } else if (what->is_movement) {
            put_row(forecast, state, entity, number, ROW_MOVED_BY_ALL);
        } else if (may_have_guess && differs_from_word(forecast, entity, what->trait->declared)) {
            put_row(forecast, state, entity, number, ROW_GUESSED);
            has_guess = true;
        }
    }
    return has_guess;
}

static void check_written(const tdi_forecast *forecast, tdi_writer *state) {
    if (state->failed) {
        tdi_writer_clear(state);
        tdi_world_out_of_memory(forecast->world);
    }
}

bool tdi_forecast_capture(tdi_forecast *forecast, tdi_writer *state) {
    bool has_guess = false;
    tdi_writer_clear(state);
    for (uint32_t number = 0; number < forecast->table.count; number++) {
        uint32_t blocks = tdi_predictable_blocks(forecast->world, &forecast->table.items[number]);
        for (uint32_t block = 0; block < blocks; block++) {
            has_guess |= capture_block(forecast, state, number, block);
        }
    }
    check_written(forecast, state);
    return has_guess;
}

void tdi_forecast_capture_reported(tdi_forecast *forecast, td_entity entity, tdi_writer *state) {
    for (uint32_t number = 0; number < forecast->table.count; number++) {
        const tdi_predictable *what = &forecast->table.items[number];
        if (what->is_writable && td_has(forecast->world, entity, what->trait->declared)) {
            put_row(forecast, state, entity, number, ROW_OWNED);
        }
    }
    check_written(forecast, state);
}

// ---- Reading a state

static bool next_row(const tdi_forecast *forecast, tdi_cursor *state, row *next) {
    if (!state->left) {
        return false;
    }
    next->entity = tdi_take_entity(state);
    next->what = &forecast->table.items[tdi_take_varint(state)];
    next->trait = next->what->trait->declared;
    next->kind = tdi_take_u8(state);
    next->fields = tdi_take_section(state);
    return true;
}

// Returns whether the entity had the trait.
static bool read_row(const row *from, void *record) {
    tdi_cursor fields = tdi_cursor_over(from->fields);
    if (tdi_take_u8(&fields)) {
        tdi_take_exact(&fields, from->trait, record);
    }
    return from->fields.size > 0;
}

static void restore_row(const tdi_forecast *forecast, const row *from) {
    TDI_RECORD(record, from->trait);
    if (read_row(from, record)) {
        td_put(forecast->world, from->entity, from->trait, record);
    } else {
        td_remove(forecast->world, from->entity, from->trait);
    }
}

void tdi_forecast_restore(tdi_forecast *forecast, td_bytes state) {
    tdi_cursor cursor = tdi_cursor_over(state);
    for (row next; next_row(forecast, &cursor, &next);) {
        restore_row(forecast, &next);
    }
}

void tdi_forecast_undo(tdi_forecast *forecast, td_bytes state) {
    tdi_cursor cursor = tdi_cursor_over(state);
    for (row next; next_row(forecast, &cursor, &next);) {
        copy_row(forecast->world, forecast->word, next.entity, next.trait);
    }
}

void tdi_forecast_remove(tdi_forecast *forecast, td_bytes state) {
    tdi_cursor cursor = tdi_cursor_over(state);
    for (row next; next_row(forecast, &cursor, &next);) {
        td_remove(forecast->world, next.entity, next.trait);
    }
}

// ---- Comparing

static bool is_near_record(const td_trait *trait, const char *a, const char *b);

// NOLINTNEXTLINE(misc-no-recursion): records do not nest
static bool is_near_item(const td_field *field, const void *a, const void *b) {
    const td_type *type = field->type;
    if (type->kind == TD_KIND_RECORD) {
        return is_near_record(type->record, a, b);
    }
    if (type->kind == TD_KIND_STRING) {
        return strcmp(tdi_load_string(a), tdi_load_string(b)) == 0;
    }
    if (memcmp(a, b, type->size) == 0 || field->precision == 0) {
        return memcmp(a, b, type->size) == 0;
    }
    if (type->kind == TD_KIND_F64) {
        return fabs(*(const double *)a - *(const double *)b) <= field->precision;
    }
    const float *x = a, *y = b;
    double apart = 0, opposed = 0; // A quaternion and its negative are one rotation.
    for (uint32_t i = 0; i < tdi_float_count(type); i++) {
        apart = fmax(apart, fabsf(x[i] - y[i]));
        opposed = fmax(opposed, fabsf(x[i] + y[i]));
    }
    return type->kind == TD_KIND_QUAT ? fmin(apart, opposed) <= 2 * field->precision
                                      : tdi_float_count(type) && apart <= field->precision;
}

// NOLINTNEXTLINE(misc-no-recursion): records do not nest
static bool is_near_record(const td_trait *trait, const char *a, const char *b) {
    for (const td_field *field = trait->fields; field < trait->fields + trait->field_count; field++) {
        uint32_t count = tdi_item_count(field, a);
        if (count != tdi_item_count(field, b)) {
            return false;
        }
        for (uint32_t i = 0; i < count; i++) {
            if (!is_near_item(field, a + tdi_item_offset(field, i), b + tdi_item_offset(field, i))) {
                return false;
            }
        }
    }
    return true;
}

static bool agrees(tdi_forecast *forecast, const row *with, bool allows_rounding) {
    TDI_RECORD(predicted, with->trait);
    TDI_RECORD(held, with->trait);
    if (read_row(with, predicted) != td_get(forecast->world, with->entity, with->trait, held)) {
        return false;
    }
    return allows_rounding
               ? is_near_record(with->trait, (const char *)predicted, (const char *)held)
               : tdi_is_empty_set(tdi_differing_fields(&forecast->scratch, with->trait, predicted, held));
}

static bool is_still_predicted(const tdi_forecast *forecast, const row *old) {
    return tdi_is_alive(forecast->world, old->entity) &&
           tdi_is_predicted(forecast->world, old->what, old->entity, td_local_player(forecast->world));
}

void tdi_forecast_unround(tdi_forecast *forecast, td_bytes state) {
    tdi_cursor cursor = tdi_cursor_over(state);
    for (row next; next_row(forecast, &cursor, &next);) {
        if (next.kind != ROW_OWNED && is_still_predicted(forecast, &next) && agrees(forecast, &next, true)) {
            restore_row(forecast, &next);
        }
    }
}

bool tdi_forecast_refute(tdi_forecast *forecast, td_bytes state) {
    tdi_cursor cursor = tdi_cursor_over(state);
    for (row next; next_row(forecast, &cursor, &next);) {
        if (next.kind != ROW_MOVED_BY_ALL && is_still_predicted(forecast, &next) &&
            !agrees(forecast, &next, false)) {
            return true;
        }
    }
    return false;
}

static bool take_exact_row(tdi_forecast *forecast, tdi_cursor *section) {
    td_entity entity = tdi_take_entity(section);
    uint64_t number = tdi_take_varint(section);
    if (number >= forecast->table.count || td_is_local(entity)) {
        return false;
    }
    const tdi_predictable *what = &forecast->table.items[number];
    TDI_RECORD(record, what->trait->declared);
    tdi_take_exact(section, what->trait->declared, record);
    if (!section->failed &&
        tdi_is_predicted(forecast->world, what, entity, td_local_player(forecast->world))) {
        td_put(forecast->world, entity, what->trait->declared, record);
    }
    return !section->failed;
}

bool tdi_forecast_take_exact(tdi_forecast *forecast, td_bytes section) {
    tdi_cursor cursor = tdi_cursor_over(section);
    for (uint64_t count = section.size ? tdi_take_varint(&cursor) : 0; count > 0; count--) {
        if (!take_exact_row(forecast, &cursor)) {
            return false;
        }
    }
    return !cursor.failed;
}
