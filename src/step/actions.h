// Actions: the fields of a game's inputs, by name.
#pragma once

#include "base/error.h"

#include <tandem/game.h>

typedef struct tdi_action {
    const td_trait *input;
    uint32_t field;
} tdi_action;

// Finds "field" or "input.field" among the booleans and numbers. The error suggests the nearest name. If it
// is that two inputs have the name, `action` holds the first.
bool tdi_find_action(const td_game *game, const char *name, tdi_action *action, td_error *error);

void tdi_offer_actions(const td_game *game, tdi_suggestion *suggestion);

// Props that set the action alone. They point at `record`, which has room for the input, and at `passed`.
td_props tdi_action_props(tdi_action action, double value, void *record, td_field_set *passed);
