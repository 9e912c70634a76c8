// Rows: the traits that a game lets mods touch, which mods call components.
#pragma once

#include "files/mod_settings.h"
#include "mods/sandbox.h"
#include "step/game.h"

#define TDI_MAX_ROWS (3 + 2 * TDI_MAX_WHITELISTED)

typedef struct tdi_mod_row {
    const char *name;
    const td_trait *trait;
    bool is_insertable; // Its first write attaches it.
    bool is_transform, is_material;
} tdi_mod_row;

// A component's id is its index.
typedef struct tdi_mod_rows {
    tdi_mod_row items[TDI_MAX_ROWS];
    uint32_t count;
} tdi_mod_rows;

bool tdi_list_rows(tdi_mod_rows *rows, const td_game *game, const tdi_modding *modding, td_error *error);

// NULL, with an error that suggests the nearest name, if it is not whitelisted.
const tdi_mod_row *tdi_find_row(const tdi_mod_rows *rows, const char *name, td_error *error);

// Whether the row has that field, and a mod's values can hold it.
bool tdi_check_row_field(const tdi_mod_row *row, uint32_t field, td_error *error);

// Copies text from a mod, and ends it with a zero. It must fit, and hold no zero of its own.
bool tdi_copy_mod_text(tdi_text text, char copy[TDI_MAX_MOD_TEXT + 1], td_error *error);

// Writes a value into a record, if its field can hold exactly that. Text is copied to `storage`. `content`
// has the names of the game's models and media.
bool tdi_store_value(const tdi_mod_row *row, const tdi_field_value *value, td_bytes content, void *record,
                     char storage[TDI_MAX_MOD_TEXT + 1], td_error *error);

// Fills in the value of `value->field`.
void tdi_load_value(const tdi_mod_row *row, const void *record, tdi_field_value *value);

// Whether a mod may put something there.
bool tdi_check_mod_position(td_vec3 position, td_error *error);
