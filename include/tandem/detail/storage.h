// As much of a world's storage as it takes to find a record in line. Not API: names that end in an underscore
// may change.
#pragma once

#include "../base.h"

struct td_trait;
struct td_world;

// One trait over 64 neighbouring slots.
typedef struct td_block_ {
    uint64_t present;
    unsigned char *page; // NULL until the page is made. Cells of absent slots hold anything.
    uint64_t stamp;      // The world's clock when anything in the block was last written, changed or not.
    uint64_t written;    // The slots that were written, added or removed at `stamp`.
    uint64_t earlier;    // The stamp before that one.
    uint64_t *hashes;    // Each slot's share of the trait's hash, once the block has been hashed.
} td_block_;

typedef struct td_blocks_ {
    td_block_ *items;
    uint32_t count, capacity;
} td_blocks_;

// A header gives each file its own descriptor of a trait, so several lead to the same blocks.
typedef struct td_alias_ {
    const struct td_trait *trait;
    td_blocks_ *blocks; // Over the shared entities. A trait's store starts with them.
} td_alias_;

// A world starts with this.
typedef struct td_directory_ {
    td_alias_ *aliases; // A hash table by the descriptors' addresses.
    size_t alias_mask;
    const uint32_t *generations; // Of the shared entities, by slot.
} td_directory_;

// One entity's row in a page of columns.
typedef struct td_cells_ {
    unsigned char *page;
    uint32_t capacity;
    uint32_t row;
} td_cells_;

// Each returns a NULL page when there is nothing to read or write. Writing adds the trait.
TD_API td_cells_ td_cells_to_read_(struct td_world *world, td_entity entity, const struct td_trait *trait);
TD_API td_cells_ td_cells_to_write_(struct td_world *world, td_entity entity, const struct td_trait *trait);

// Where the descriptor is, unless another has taken its place or the world has not met it.
TD_INLINE td_alias_ *td_alias_home_(const td_directory_ *directory, const struct td_trait *trait) {
    return &directory->aliases[(uint32_t)((uintptr_t)trait / 16 * 0x9e3779b1u) >> 16 & directory->alias_mask];
}

// How many slots the page around a slot holds. A page starts at a multiple of that. Handles come in any
// order, so a branch here would often be guessed wrong.
TD_INLINE uint32_t td_page_capacity_(uint32_t slot) {
    static const uint16_t by_highest_bit[32] = {
        0,    0,    0,    0,    0,    0,    64,   128,  256,  512,  1024, 1024, 1024, 1024, 8192, 8192,
        8192, 8192, 8192, 8192, 8192, 8192, 8192, 8192, 8192, 8192, 8192, 8192, 8192, 8192, 8192, 8192};
    return by_highest_bit[31 - __builtin_clz(slot | 64)];
}

TD_INLINE td_cells_ td_cells_at_(const td_block_ *block, uint32_t slot) {
    td_cells_ cells = {block->page, td_page_capacity_(slot), slot & (td_page_capacity_(slot) - 1)};
    return cells;
}

// td_cells_to_read_, without the call where the entity is shared. A page takes the call, for its size.
TD_INLINE td_cells_ td_find_cells_(struct td_world *world, td_entity entity, const struct td_trait *trait) {
#ifndef __wasm__
    const td_directory_ *directory = (const td_directory_ *)(const void *)world;
    const td_alias_ *alias = td_alias_home_(directory, trait);
    if (__builtin_expect(alias->trait == trait && entity.index / 64 < alias->blocks->count, 1)) {
        const td_block_ *block = &alias->blocks->items[entity.index / 64];
        bool has = (block->present >> entity.index % 64 & 1) &&
                   directory->generations[entity.index] == entity.generation;
        td_cells_ none = {NULL, 0, 0};
        return __builtin_expect(has, 1) ? td_cells_at_(block, entity.index) : none;
    }
#endif
    return td_cells_to_read_(world, entity, trait);
}
