// Which handles are alive in one zone.
//
// A slot's generation is odd while it is alive. A spawn takes the lowest free slot, so the next handle
// follows from the generations alone, and two worlds with equal tables go on alike.
#pragma once

#include "world/store.h"

typedef struct tdi_entity_block {
    uint64_t alive;
    uint64_t taken; // Alive, or retired because its generations ran out.
    uint64_t stamp;
    uint64_t hash;
} tdi_entity_block;

typedef struct tdi_entities {
    uint32_t *generations; // By slot.
    uint64_t *births;      // By slot: the world's `structure` when it was spawned.
    tdi_entity_block *blocks;
    uint64_t *full;   // A bit for each block with every slot taken.
    uint64_t *stores; // For each block, a bit for each trait that has a page over it.
    uint32_t slot_count;
    uint32_t store_words; // Words of `stores` for one block.
    uint32_t first_open;  // Every block before this one is full.
    uint32_t alive_count;
    uint64_t stamp;
    uint64_t hash, hashed_at;
} tdi_entities;

// Notes that a trait has a page over the slot's, so that destroying an entity there looks at its store.
void tdi_entities_note_store(tdi_entities *entities, uint32_t slot, uint32_t trait_id);

// Sets a block's masks from its generations, after they were written from outside.
void tdi_entities_recount(tdi_entities *entities, uint32_t block, uint64_t clock);

void tdi_entities_free(const td_allocator *allocator, tdi_entities *entities);
