// Scripted input for a rig's players.
#include "net/rig_state.h"
#include "net/wire.h"
#include "schema/packed.h"
#include "schema/record.h"
#include "step/game.h"
#include "world/world.h"

// Whether the seat lacks these values. Holding what is held adds nothing to a recording.
static bool is_news(td_rig *rig, td_entity seat, td_props input) {
    TDI_RECORD(held, input.trait);
    TDI_RECORD(given, input.trait);
    td_get(rig->world, seat, input.trait, held);
    memcpy(given, held, input.trait->record_size);
    tdi_copy_fields(input.trait, given, input.record, *input.passed);
    tdi_quantise(input.trait, given);
    return !tdi_is_empty_set(tdi_differing_fields(&rig->scratch, input.trait, held, given));
}

static void set_input(td_rig *rig, tdi_rig_player *player, const td_trait *trait, const void *record,
                      td_field_set fields) {
    td_props input = {trait, record, NULL, &fields};
    for (tdi_tap *tap = player->taps.items; tap && tap < player->taps.items + player->taps.count; tap++) {
        if (tap->trait == trait) {
            tap->fields = tdi_set_without(tap->fields, fields);
        }
    }
    if (rig->host) {
        tdi_client_set_input(player->link.client, input);
    } else if (player->has_submitted || is_news(rig, td_seat(rig->world, player->number), input)) {
        player->has_submitted = td_submit_input(rig->world, player->number, input);
    }
}

static void press(td_rig *rig, uint32_t number, td_props input, bool is_tap) {
    tdi_rig_player *player = tdi_rig_player_of(rig, number, is_tap ? "TD_TAP" : "TD_HOLD");
    if (!player || !input.trait || !input.record) {
        return;
    }
    td_error error;
    td_field_set fields;
    const tdi_trait *listed = tdi_game_find_trait(rig->def.game, input.trait, &error);
    if (!listed || !tdi_props_passed(input, &fields, &error)) {
        tdi_world_keep(rig->world, &error);
    } else if (!(listed->flags & TD_TRAIT_INPUT)) {
        td_world_fail(rig->world, TD_BAD_CALL, "'%s' is no input; declare one with TD_PLAYER_INPUT",
                      tdi_title(input.trait));
    } else {
        set_input(rig, player, listed->declared, input.record, fields);
        if (is_tap && !TDI_PUSH(&rig->def.allocator, &player->taps, (tdi_tap){listed->declared, fields})) {
            tdi_world_out_of_memory(rig->world);
        }
    }
}

void td_rig_hold(td_rig *rig, uint32_t player, td_props input) {
    press(rig, player, input, false);
}

void td_rig_tap(td_rig *rig, uint32_t player, td_props input) {
    press(rig, player, input, true);
}

void td_rig_release(td_rig *rig, uint32_t player) {
    tdi_rig_player *found = tdi_rig_player_of(rig, player, __func__);
    for (uint32_t id = 0; found && id < rig->world->schema->traits.count; id++) {
        const tdi_trait *listed = &rig->world->schema->traits.items[id];
        if (listed->flags & TD_TRAIT_INPUT) {
            set_input(rig, found, listed->declared, listed->declared->defaults, TDI_ALL_FIELDS);
        }
    }
}

void tdi_rig_end_taps(td_rig *rig, tdi_rig_player *player) {
    while (player->taps.count) {
        tdi_tap tap = player->taps.items[--player->taps.count];
        set_input(rig, player, tap.trait, tap.trait->defaults, tap.fields);
    }
}
