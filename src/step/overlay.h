// The changes that a client shows before its room has answered them.
//
// They lie over the room's values. For an update they are lifted off, so the stream meets only what it wrote
// itself, and then those that are still unanswered are laid back. Watchers compare values, so they hear
// nothing of that.
#pragma once

#include "world/world.h"

typedef struct tdi_layer {
    td_entity entity;
    const tdi_trait *trait;
    td_field_set fields;
    uint64_t awaits;   // How many entries of the journal (net/journal.h) the room has done once it answers.
    bool is_loan;      // Of a prop that the client has borrowed, and no proposal.
    uint32_t base;     // A proposal's tdi_base_of,
    tdi_writer asked;  // and its values in the named form, until they are in the journal.
    tdi_writer hidden; // The values that are not in the world: the room's, or while it is lifted its own.
} tdi_layer;

typedef struct tdi_overlay {
    TDI_ARRAY(tdi_layer) layers; // Lowest first.
} tdi_overlay;

// NULL until the world has had a layer.
tdi_overlay *tdi_overlay_of(const td_world *world);

// Adds a layer, so that the fields may now be written. NULL if the entity lacks the trait, or with an error
// kept. The pointer lasts until the next of these calls.
tdi_layer *tdi_cover(td_world *world, td_entity entity, const td_trait *trait, td_field_set fields);

void tdi_lift_overlay(td_world *world);

typedef enum tdi_layer_fate {
    TDI_DROP_LAYER,
    TDI_LAY_LAYER,
    TDI_ADOPT_LAYER, // Its values are laid back for good.
} tdi_layer_fate;

void tdi_lay_overlay(td_world *world, tdi_layer_fate (*fate_of)(void *context, const tdi_layer *layer),
                     void *context);
