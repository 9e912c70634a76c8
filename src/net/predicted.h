// The traits that a client may predict, and TDI_SECTION_PREDICTED, in which the room states them exactly.
//
// Those traits are the ones that are TD_PREDICTED, named or not, and the streamed ones with a client-writable
// field. Both ends number them from 0 in the order of their names; a nameless one goes by its C type's name.
//
// The section is a count, and that many rows: entity, that number, and the exact fields (net/codec.h) that
// are not at their defaults. It lists every predicted trait of every entity that the player owns, and the
// transform of each solid that all clients predict within 6 m of the player's body. It is empty, and the last
// one still holds, if none of that has changed since the update's baseline.
#pragma once

#include "net/wire.h"
#include "world/world.h"

typedef struct tdi_predictable {
    const tdi_trait *trait;
    bool is_writable; // A client reports it instead, on an entity that it has authority over.
    bool is_movement; // It is predicted only on an entity with td_predicted.
} tdi_predictable;

typedef TDI_ARRAY(tdi_predictable) tdi_predictables;

// Fills a zeroed table. False when memory runs out.
bool tdi_list_predictables(const td_allocator *allocator, tdi_predictables *table, const tdi_wire *wire,
                           const tdi_schema *schema);

// Whether the client of `player` predicts this trait of the entity, if its systems write it.
bool tdi_is_predicted(td_world *world, const tdi_predictable *what, td_entity entity, uint32_t player);

// Of the 64 entities in a block, those that have the trait and might have it predicted.
uint64_t tdi_predictable_in(td_world *world, const tdi_predictable *what, uint32_t block);

// How many blocks there are to ask that of.
uint32_t tdi_predictable_blocks(td_world *world, const tdi_predictable *what);
