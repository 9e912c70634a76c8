// Which entities a player is to hold (tandem/interest.h).
#pragma once

#include "net/atlas.h"
#include "net/stream_settings.h"

#include <tandem/interest.h>

// A player, as the room and their td_viewpoint have them in this frame.
typedef struct tdi_viewer {
    uint32_t player;
    td_entity body;
    tdi_outlook outlook;
    uint32_t bytes_per_second;
    bool sees_all; // No radius and no rule applies.
    tdi_owned owned;
} tdi_viewer;

tdi_viewer tdi_viewer_of(const tdi_ledger *ledger, const tdi_stream_settings *settings, uint32_t player);

// Marks TD_ROOT and the player's entities `own` and `wanted`.
void tdi_want_own(const tdi_viewer *viewer, tdi_plan *plan);

// Fills in `wanted` and `own` in a plan that has all of `held`. For a viewer with a radius the atlas must be
// current.
void tdi_find_interest(const tdi_ledger *ledger, tdi_atlas *atlas, const tdi_viewer *viewer, tdi_plan *plan);

// How far a viewer has moved since the frame before, when it had the outlook `last`. Negative if its interest
// must be found afresh: a game's rule may depend on anything, and a leap leaves little of the view.
float tdi_viewer_stride(const tdi_ledger *ledger, const tdi_atlas *atlas, const tdi_viewer *viewer,
                        tdi_outlook last);
