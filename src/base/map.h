// A hash map from 64-bit keys to 32-bit values, usually indices into an array. Zeroed, it is empty.
#pragma once

#include "base/memory.h"

#define TDI_ABSENT UINT32_MAX

typedef struct tdi_map {
    struct tdi_map_entry *entries;
    uint32_t count, capacity;
} tdi_map;

// The key's value, or TDI_ABSENT.
uint32_t tdi_map_get(const tdi_map *map, uint64_t key);

// Sets a value other than TDI_ABSENT. Replacing one never fails.
bool tdi_map_put(const td_allocator *allocator, tdi_map *map, uint64_t key, uint32_t value);

void tdi_map_remove(tdi_map *map, uint64_t key);

// Makes `to` hold what `from` does, in the memory that it has if the two are of one capacity.
bool tdi_map_copy(const td_allocator *allocator, tdi_map *to, const tdi_map *from);

// Empties it and keeps its memory.
void tdi_map_clear(tdi_map *map);
void tdi_map_free(const td_allocator *allocator, tdi_map *map);
