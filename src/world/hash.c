// The world's hash: a sum over entities, traits and fields, so that each slot's share can be kept, and only
// written slots are hashed again.
#include "base/hash.h"
#include "schema/packed.h"
#include "world/attachment.h"

#include <string.h>
#include <tandem/snapshot.h>

static uint64_t hash_cell(const tdi_column *column, const unsigned char *cell, uint64_t seed) {
    if (column->is_boxed) {
        return tdi_hash_u64(tdi_blob_hash(*(const char *const *)(const void *)cell), seed);
    }
    const td_type *type = column->field->type;
    for (uint32_t at = 0; at < column->size; at += type->size) {
        struct {
            uint64_t seed;
            unsigned char item[sizeof(td_quat)];
        } input = {.seed = seed};
        tdi_copy_cell(input.item, cell + at, type->size);
        tdi_canonical_nans(type, input.item);
        seed = tdi_hash(&input, sizeof input, 0);
    }
    return seed;
}

static uint64_t hash_slot(const tdi_trait *trait, const tdi_block *block, uint32_t index) {
    uint64_t sum = tdi_hash_u64(index, trait->key);
    for (uint32_t c = 0; c < trait->column_count; c++) {
        const tdi_column *column = &trait->columns[c];
        sum += hash_cell(column, tdi_column_cell(block, index, column), column->key + index);
    }
    return sum;
}

// How much the block's share has grown since `hashed_at`. One that has no `hashes` counted for nothing then.
static uint64_t hash_block(const td_world *world, const tdi_store *store, tdi_block *block, uint32_t first) {
    uint64_t slots = block->hashes ? tdi_written_since(block, store->hashed_at) : block->present;
    if (slots && !block->hashes) {
        block->hashes = tdi_alloc(&world->allocator, TDI_BLOCK_SLOTS * sizeof *block->hashes);
    }
    uint64_t growth = 0;
    TDI_EACH_BIT(bit, slots) {
        uint64_t share =
            block->present >> bit & 1 ? hash_slot(store->trait, block, first + (uint32_t)bit) : 0;
        growth += share;
        if (block->hashes) {
            growth -= block->hashes[bit];
            block->hashes[bit] = share;
        }
    }
    return growth;
}

// Without the memory to keep a block's shares, the hash is the same, and that block is hashed every time.
static uint64_t hash_store(const td_world *world, tdi_store *store, uint64_t now) {
    if (store->stamp > store->hashed_at || store->unkept_hash) {
        store->hash -= store->unkept_hash;
        store->unkept_hash = 0;
        for (uint32_t b = 0; b < store->zones[TDI_SHARED_ZONE].count; b++) {
            tdi_block *block = &store->zones[TDI_SHARED_ZONE].items[b];
            uint64_t growth = hash_block(world, store, block, tdi_first_index(TDI_SHARED_ZONE, b));
            store->hash += growth;
            store->unkept_hash += block->hashes ? 0 : growth;
        }
    }
    store->hashed_at = now;
    return store->hash;
}

// Dead slots count too, since their generations decide the handles to come.
static uint64_t hash_entities(tdi_entities *entities, uint64_t now) {
    for (uint32_t slot = 0; entities->stamp > entities->hashed_at && slot < entities->slot_count;
         slot += TDI_BLOCK_SLOTS) {
        static const uint32_t unused[TDI_BLOCK_SLOTS] = {0};
        tdi_entity_block *block = &entities->blocks[slot / TDI_BLOCK_SLOTS];
        if (block->stamp > entities->hashed_at) {
            const uint32_t *generations = &entities->generations[slot];
            bool is_unused = memcmp(generations, unused, sizeof unused) == 0;
            entities->hash -= block->hash;
            block->hash = is_unused ? 0 : tdi_hash_u64(slot, tdi_hash(generations, sizeof unused, 0));
            entities->hash += block->hash;
        }
    }
    entities->hashed_at = now;
    return entities->hash;
}

uint64_t td_world_hash(td_world *world) {
    uint64_t now = tdi_look(world);
    uint64_t sum = hash_entities(&world->entities[TDI_SHARED_ZONE], now);
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        tdi_store *store = world->stores[id];
        sum += store && tdi_is_hashed(store->trait) ? hash_store(world, store, now) : 0;
    }
    for (uint32_t i = 0; i < world->attachments.count; i++) {
        tdi_attachment attachment = world->attachments.items[i];
        sum += attachment.kind->hash ? attachment.kind->hash(world, attachment.state) : 0;
    }
    return sum;
}
