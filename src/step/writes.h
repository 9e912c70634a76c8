// The rules for a client's write, and the count of what they refuse.
#pragma once

#include "schema/schema.h"

#include <tandem/authority.h>

// On a seat, from its player's first refusal on.
TD_TRAIT(tdi_refusals, NULL, TD_U64(count, 0));

typedef struct tdi_write {
    uint32_t player;
    td_entity entity;
    const tdi_trait *trait;
    const void *record;
    td_field_set fields;
    uint32_t base; // For a proposal, the tdi_base_of that it was made over. Otherwise 0.
} tdi_write;

// Makes the write, or refuses and counts it, or drops a proposal that another change has overtaken. Returns
// whether the entity now holds its values.
bool tdi_apply_write(td_world *world, const tdi_write *write);

// Whether the write would change nothing.
bool tdi_holds_already(td_world *world, const tdi_write *write);

// Of those of a record's `fields` that declare no precision: the low 32 bits of tdi_hash, seeded 0, of their
// packed forms in order, with the lowest bit set. A base of 0 asks for no comparison.
uint32_t tdi_base_of(td_world *world, const td_trait *trait, const void *record, td_field_set fields);

// Counts a refusal against the world and against the player, if they are seated.
void tdi_count_refusal(td_world *world, uint32_t player);

// Does that, and emits td_refused.
void tdi_refuse_player(td_world *world, uint32_t player, td_entity entity, td_refusal reason);
