// What a stage declares, kept as records for a program's own renderer. It outlasts the worlds that it shows.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "scene/stage.h"

#include <tandem/client.h>

typedef TDI_ARRAY(const td_drawing *) tdi_drawing_list;
typedef TDI_ARRAY(td_asset) tdi_asset_list;

// It must not move.
typedef struct tdi_picture {
    const td_allocator *allocator;
    tdi_stage *stage;                   // NULL until it shows a world.
    const float *poses;                 // The stage's, for this frame.
    TDI_ARRAY(struct tdi_slot *) slots; // By id. NULL where none has been needed.
    tdi_drawing_list drawn;             // During a frame it has NULL where one was erased.
    tdi_drawing_list changed, effects;  // In this frame.
    tdi_arena played;                   // Holds the effects.
    tdi_asset_list assets;
} tdi_picture;

void tdi_picture_init(tdi_picture *picture, const td_allocator *allocator);

// Free it before the world that it shows.
void tdi_picture_free(tdi_picture *picture);

// Erases all that it shows, and stages this world instead. If that fails, it is left as it was.
bool tdi_picture_show(tdi_picture *picture, td_world *world, td_bytes content, td_error *error);

// Around the updates of its stage. `blend` is how far the frame is from the last step to the next.
void tdi_picture_begin_frame(tdi_picture *picture);
void tdi_picture_end_frame(tdi_picture *picture, float blend);
