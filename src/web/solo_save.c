#include "web/solo_save.h"

#include "saves/save.h"
#include "step/migrations.h"
#include "step/runtime.h"

#include <tandem/player.h>

#define ROOM "main"
#define PLAYER_KEY TDI_GUEST_KEY "alone"

static const char *const KEYS[] = {TDI_ROOM_KEY ROOM, PLAYER_KEY};

// Both are tried before either is submitted.
static bool unpack(tdi_solo_save *save, const td_game *game, td_bytes kept) {
    tdi_cursor cursor = tdi_cursor_over(kept);
    tdi_grove grove = tdi_grove_of(&save->vault.allocator);
    tdi_props_list traits = {0};
    bool ok = true;
    for (size_t i = 0; ok && kept.size && i < TDI_COUNT(KEYS); i++) {
        td_bytes bytes = tdi_take_section(&cursor);
        tdi_slot *slot = tdi_vault_slot(&save->vault, KEYS[i]);
        if (slot) {
            tdi_put(&slot->save, bytes.data, bytes.size);
        }
        ok = (!cursor.failed || td_fail(&save->refusal, TD_BAD_DATA, "it is damaged")) &&
             ((slot && !slot->save.failed) || tdi_out_of_memory(&save->refusal)) &&
             tdi_save_read(&grove, game, bytes, &traits, &save->refusal);
    }
    TDI_FREE_ARRAY(&save->vault.allocator, &traits);
    tdi_grove_free(&grove);
    return ok;
}

bool tdi_solo_save_join(tdi_solo_save *save, td_world *world, uint32_t player, td_bytes kept,
                        td_error *error) {
    const td_game *game = tdi_runtime_of(world)->game;
    save->value.allocator = &save->vault.allocator;
    if (tdi_game_saves(game) && unpack(save, game, kept) &&
        !(save->keeper = tdi_keeper_create(
              &(tdi_keeper_def){&save->vault, world, ROOM, .steps_between_saves = UINT32_MAX}, error))) {
        return false;
    }
    return tdi_keeper_seat(save->keeper, world, player, PLAYER_KEY, NULL, 0, error) == TDI_DONE;
}

td_bytes tdi_solo_save_value(tdi_solo_save *save) {
    tdi_keeper_save(save->keeper);
    tdi_writer_clear(&save->value);
    for (size_t i = 0; save->keeper && i < TDI_COUNT(KEYS); i++) {
        const tdi_slot *slot = tdi_vault_slot(&save->vault, KEYS[i]);
        size_t mark = tdi_begin_section(&save->value);
        tdi_put(&save->value, slot->save.data, slot->save.size);
        tdi_end_section(&save->value, mark);
    }
    return save->value.failed ? (td_bytes){0} : tdi_written(&save->value);
}
