// Spawning and destroying.
#include "world/world.h"

// A slot that dies at the last generation is never used again: the next would wrap round to an old handle.
#define RETIRED (UINT32_MAX - 1)

static uint32_t summary_words(uint32_t slots) {
    return (slots / TDI_BLOCK_SLOTS + 63) / 64;
}

// The arrays grow by doubling, ahead of `slot_count`.
static uint32_t room_for(uint32_t slots) {
    return slots <= 1 ? slots : 2u << (31 - __builtin_clz(slots - 1));
}

static bool grow(const td_allocator *allocator, void *array, size_t had, size_t wanted, size_t item_size) {
    uint32_t capacity = (uint32_t)had;
    return wanted <= had || tdi_array_grow(allocator, array, &capacity, wanted, item_size);
}

bool tdi_reach_slot(td_world *world, uint32_t zone, uint32_t slot) {
    const td_allocator *allocator = &world->allocator;
    tdi_entities *entities = &world->entities[zone];
    if (slot < entities->slot_count) {
        return true;
    }
    uint32_t slots = (slot | (tdi_page_capacity(slot) - 1)) + 1;
    uint32_t had = room_for(entities->slot_count);
    uint32_t room = room_for(slots);
    size_t words = entities->store_words;
    bool grew =
        grow(allocator, (void *)&entities->generations, had, room, sizeof(uint32_t)) &&
        grow(allocator, (void *)&entities->births, had, room, sizeof(uint64_t)) &&
        grow(allocator, (void *)&entities->blocks, had / 64, room / 64, sizeof(tdi_entity_block)) &&
        grow(allocator, (void *)&entities->stores, had / 64 * words, room / 64 * words, sizeof(uint64_t)) &&
        grow(allocator, (void *)&entities->full, summary_words(had), summary_words(room), sizeof(uint64_t));
    entities->slot_count = grew ? slots : entities->slot_count;
    // Walks and reads in line point into the tables, which may move even if they fail to grow.
    world->structure++;
    world->directory.generations = world->entities[TDI_SHARED_ZONE].generations;
    return grew || tdi_world_out_of_memory(world);
}

void tdi_entities_free(const td_allocator *allocator, tdi_entities *entities) {
    tdi_free(allocator, entities->generations);
    tdi_free(allocator, entities->births);
    tdi_free(allocator, entities->blocks);
    tdi_free(allocator, entities->stores);
    tdi_free(allocator, entities->full);
    *entities = (tdi_entities){.store_words = entities->store_words};
}

void tdi_entities_note_store(tdi_entities *entities, uint32_t slot, uint32_t trait_id) {
    uint32_t blocks = tdi_page_blocks(slot / TDI_BLOCK_SLOTS);
    uint32_t first = slot / TDI_BLOCK_SLOTS & ~(blocks - 1);
    for (uint32_t b = first; b < first + blocks; b++) {
        entities->stores[(size_t)b * entities->store_words + trait_id / 64] |= tdi_bit_of(trait_id);
    }
}

static inline void set_masks(tdi_entities *entities, uint32_t b, uint64_t alive, uint64_t taken,
                             uint64_t clock) {
    tdi_entity_block *block = &entities->blocks[b];
    if (taken == UINT64_MAX) {
        entities->full[b / 64] |= tdi_bit_of(b);
    } else if (block->taken == UINT64_MAX) {
        entities->full[b / 64] &= ~tdi_bit_of(b);
        entities->first_open = entities->first_open < b ? entities->first_open : b;
    }
    block->alive = alive;
    block->taken = taken;
    block->stamp = entities->stamp = clock;
}

void tdi_entities_recount(tdi_entities *entities, uint32_t block, uint64_t clock) {
    uint64_t alive = 0;
    uint64_t retired = 0;
    for (uint32_t bit = 0; bit < TDI_BLOCK_SLOTS; bit++) {
        uint32_t generation = entities->generations[block * TDI_BLOCK_SLOTS + bit];
        alive |= (uint64_t)(generation & 1) << bit;
        retired |= (uint64_t)(generation == RETIRED) << bit;
    }
    entities->alive_count += (uint32_t)__builtin_popcountll(alive);
    entities->alive_count -= (uint32_t)__builtin_popcountll(entities->blocks[block].alive);
    set_masks(entities, block, alive, alive | retired, clock);
}

// Moves `first_open` on to a block with a free slot, which may be a new one.
__attribute__((noinline)) static bool find_open_block(td_world *world, uint32_t zone) {
    tdi_entities *entities = &world->entities[zone];
    uint32_t word = entities->first_open / 64;
    uint32_t words = summary_words(entities->slot_count);
    while (word < words && entities->full[word] == UINT64_MAX) {
        word++;
    }
    entities->first_open = word * 64 + (word < words ? (uint32_t)__builtin_ctzll(~entities->full[word]) : 0);
    if (entities->first_open >= TD_MAX_ENTITIES / TDI_BLOCK_SLOTS) {
        return td_world_fail(world, TD_BAD_CALL, "a world holds at most %d entities", TD_MAX_ENTITIES);
    }
    return tdi_reach_slot(world, zone, entities->first_open * TDI_BLOCK_SLOTS);
}

static inline void bring_to_life(td_world *world, tdi_entities *entities, uint32_t slot,
                                 uint32_t generation) {
    const tdi_entity_block *block = &entities->blocks[slot / TDI_BLOCK_SLOTS];
    uint64_t bit = tdi_bit_of(slot);
    set_masks(entities, slot / TDI_BLOCK_SLOTS, block->alive | bit, block->taken | bit, world->clock);
    entities->generations[slot] = generation;
    entities->births[slot] = world->last_birth = ++world->structure;
    entities->alive_count++;
}

td_entity td_spawn(td_world *world) {
    uint32_t zone = world->scope == TDI_SCOPE_CLIENT || world->is_replica;
    tdi_entities *entities = &world->entities[zone];
    bool is_open = entities->first_open < entities->slot_count / TDI_BLOCK_SLOTS &&
                   entities->blocks[entities->first_open].taken != UINT64_MAX;
    if (!is_open && !find_open_block(world, zone)) {
        return TD_NONE;
    }
    uint32_t b = entities->first_open;
    uint32_t slot = b * TDI_BLOCK_SLOTS + (uint32_t)__builtin_ctzll(~entities->blocks[b].taken);
    uint32_t generation = entities->generations[slot] + 1;
    bring_to_life(world, entities, slot, generation);
    return (td_entity){zone << 31 | slot, generation};
}

static inline __attribute__((always_inline)) void end_life(td_world *world, td_entity entity) {
    uint32_t zone = tdi_zone_of(entity.index);
    tdi_entities *entities = &world->entities[zone];
    uint32_t slot = tdi_slot_of(entity.index);
    uint32_t b = slot / TDI_BLOCK_SLOTS;
    uint64_t bit = tdi_bit_of(slot);
    uint64_t clock = world->clock;
    const tdi_entity_block *crowd = &entities->blocks[b];
    bool retires = ++entities->generations[slot] == RETIRED;
    set_masks(entities, b, crowd->alive & ~bit, retires ? crowd->taken : crowd->taken & ~bit, clock);
    entities->alive_count--;
    world->structure++;

    tdi_store *const *stores = world->stores;
    const uint64_t *word = &entities->stores[(size_t)b * entities->store_words];
    for (const uint64_t *end = word + entities->store_words; word < end; word++, stores += 64) {
        TDI_EACH_BIT(id, *word) {
            tdi_block *block = &stores[id]->zones[zone].items[b];
            if (block->present & bit) {
                block->present ^= bit;
                tdi_stamp(stores[id], block, bit, clock);
            }
        }
    }
}

bool td_destroy(td_world *world, td_entity entity) {
    if (!tdi_is_alive(world, entity)) {
        return false;
    }
    if (entity.index == TD_ROOT.index) {
        return td_world_fail(world, TD_BAD_CALL, "TD_ROOT cannot be destroyed");
    }
    if (world->scope == TDI_SCOPE_CLIENT && !td_is_local(entity)) {
        return td_world_fail(world, TD_BAD_CALL, "a Client system may destroy only local entities");
    }
    if (world->is_replica && world->reader_name && !td_is_local(entity)) {
        return td_world_fail(world, TD_BAD_CALL,
                             "a client cannot destroy its room's entity; do that in a Server system");
    }
    end_life(world, entity);
    return true;
}

bool tdi_spawn_as(td_world *world, td_entity entity) {
    tdi_entities *entities = &world->entities[tdi_zone_of(entity.index)];
    uint32_t slot = tdi_slot_of(entity.index);
    if (tdi_is_alive(world, entity)) {
        return true;
    }
    bool is_handle = (entity.generation & 1) && entity.generation < RETIRED && slot < TD_MAX_ENTITIES &&
                     (entity.index != TD_ROOT.index || entity.generation == TD_ROOT.generation);
    if (!is_handle || !tdi_reach_slot(world, tdi_zone_of(entity.index), slot)) {
        return false;
    }
    if (entities->generations[slot] & 1) {
        end_life(world, tdi_entity_at(world, entity.index));
    }
    bring_to_life(world, entities, slot, entity.generation);
    return true;
}

bool td_is_alive(const td_world *world, td_entity entity) {
    return tdi_is_alive(world, entity);
}

uint32_t td_entity_count(const td_world *world) {
    uint32_t local = world->scope == TDI_SCOPE_SHARED ? 0 : world->entities[TDI_LOCAL_ZONE].alive_count;
    return world->entities[TDI_SHARED_ZONE].alive_count - 1 + local;
}
