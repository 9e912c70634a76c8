// One player's scripted input, as --keys gives it: "w:60,w+space:1,fire+yaw=1.5:10,none".
#pragma once

#include "base/memory.h"
#include "step/actions.h"

#include <tandem/player.h>

// One of the game's own actions.
typedef struct tdi_held {
    tdi_action action;
    double value;
} tdi_held;

typedef struct tdi_span {
    td_input input;
    uint32_t first_held, held_count; // In the keys' `held`.
    int64_t last_step;               // INT64_MAX for one that lasts to the end.
} tdi_span;

// Zeroed, it is a player who presses nothing.
typedef struct tdi_keys {
    TDI_ARRAY(tdi_span) spans;
    TDI_ARRAY(tdi_held) held;
    uint32_t current;
} tdi_keys;

bool tdi_keys_parse(tdi_keys *keys, const char *text, const td_game *game, td_error *error);

// The span that holds `step`, which must not be less than at the last call.
tdi_span tdi_keys_at(tdi_keys *keys, int64_t step);

void tdi_keys_free(tdi_keys *keys);
