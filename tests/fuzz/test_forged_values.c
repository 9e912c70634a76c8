// A recording can put any value in any trait, a plugin's private ones included. Here each field of each trait
// in the market takes each extreme in turn. The step may have an error, but the sanitizers must have nothing
// to say.
#include "fuzz/fairground.h"
#include "schema/record.h"
#include "step/commands.h"
#include "step/runtime.h"
#include "support/play.h"

#include <float.h>
#include <math.h>

enum { PLAYERS = 3, WARM_STEPS = 6 };

static td_world *world;
static td_snapshot *warm;

static void step_players(int tick) {
    td_input input = honest_input(tick);
    for (uint32_t player = 1; player <= PLAYERS; player++) {
        td_entity body = TD_GET(world, td_seat(world, player), td_player).body;
        tdi_move move = {
            .numbers[TDI_MOVE_STEP] = tick, .numbers[TDI_MOVE_KNOWN] = tick, .numbers[TDI_MOVE_EPOCH] = 1};
        tdi_set_move_state(&move, TD_DEFAULTS(td_transform), TD_DEFAULTS(td_velocity));
        td_submit_input(world, player, TD_WHOLE(td_input, input));
        tdi_submit_move(world, player, body, &move);
    }
    td_world_step(world, NULL);
}

// It is a room as its last player watches it, so every system runs.
static int open_market(void **state __attribute__((unused))) {
    world =
        td_world_create(TD_WORLD_DEF(.game = fairground_game(), .scene = "fair", .content = fair_content(),
                                     .scene_props = TD_PROPS(Fair, .hasMarket = true), .role = TD_ROLE_ROOM,
                                     .local_player = PLAYERS),
                        NULL);
    for (uint32_t player = 1; player <= PLAYERS; player++) {
        td_submit_join(world, player, NULL, 0);
    }
    for (int tick = 0; tick < WARM_STEPS; tick++) {
        step_players(tick);
    }
    warm = td_snapshot_create(world, NULL);
    return !warm;
}

static int close_market(void **state __attribute__((unused))) {
    td_world_destroy(world);
    return 0;
}

// Returns false if the field has no `n`th extreme. Each of a list's items gets it.
static bool forge(const td_field *field, unsigned char *record, int n) {
    const td_type *type = field->type;
    bool is_real = tdi_float_count(type) || type->kind == TD_KIND_F64;
    bool is_whole = type->kind == TD_KIND_INT || type->kind == TD_KIND_UINT || type->kind == TD_KIND_ENUM;
    for (uint32_t i = 0; i < tdi_item_count(field, record); i++) {
        unsigned char *item = record + tdi_item_offset(field, i);
        for (uint32_t part = 0; part < tdi_float_count(type); part++) {
            memcpy(item + part * sizeof(float), &(float){n ? NAN : FLT_MAX}, sizeof(float));
        }
        if (type->kind == TD_KIND_F64) {
            memcpy(item, &(double){n ? NAN : DBL_MAX}, sizeof(double));
        } else if (is_whole) {
            tdi_store_integer(type, item, (UINT64_C(1) << (8 * type->size - 1)) - !n);
        }
        for (uint32_t f = 0; type->record && f < type->record->field_count; f++) {
            forge(&type->record->fields[f], item, n);
        }
    }
    return n < (is_real || type->record || type->kind == TD_KIND_INT ? 2 : is_whole);
}

// Returns false if there is nothing to try.
static bool forge_everywhere(const tdi_trait *trait, const td_field *field, int n) {
    TDI_RECORD(record, trait->declared);
    if (trait->flags & TD_TRAIT_EVENT) {
        return forge(field, record, n) &&
               tdi_add_event(world, (tdi_event){.trait_id = trait->id, .to = TD_TO_ALL}, record);
    }
    bool has_forged = false;
    td_walk walk;
    td_walk_begin(&walk, world, NULL, 0);
    for (td_entity entity; td_walk_next(&walk, &entity);) {
        has_forged |= td_get(world, entity, trait->declared, record) && forge(field, record, n) &&
                      td_put(world, entity, trait->declared, record);
    }
    return has_forged;
}

TEST(no_value_in_a_trait_or_an_event_harms_a_step) {
    const tdi_schema *schema = &fairground_game()->schema;
    int tried = 0;
    for (uint32_t id = 0; id < schema->traits.count; id++) {
        const tdi_trait *trait = &schema->traits.items[id];
        for (uint32_t f = 0; f < trait->declared->field_count; f++) {
            for (int n = 0; forge_everywhere(trait, &trait->declared->fields[f], n); n++, tried++) {
                step_players(WARM_STEPS);
                assert_int_equal(td_world_step_number(world), WARM_STEPS + 1);
                assert_true(td_snapshot_restore(warm, NULL));
            }
        }
    }
    print_message("%d values\n", tried);
    assert_true(tried > 400);
}

TEST(a_move_that_repeats_a_forged_epoch_is_written_and_then_refused) {
    tdi_writer bytes = {.allocator = &tdi_heap};
    tdi_move move = {.numbers[TDI_MOVE_EPOCH] = INT64_MIN}, last = {.numbers[TDI_MOVE_EPOCH] = 1};
    tdi_put_move(&bytes, &move, &last);
    tdi_cursor cursor = tdi_cursor_over(tdi_written(&bytes));
    assert_false(tdi_take_move(&cursor, &move, &last));
    tdi_writer_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_value_in_a_trait_or_an_event_harms_a_step),
        cmocka_unit_test(a_move_that_repeats_a_forged_epoch_is_written_and_then_refused),
    };
    return cmocka_run_group_tests(tests, open_market, close_market);
}
