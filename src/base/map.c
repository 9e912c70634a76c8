#include "base/map.h"

#include <string.h>

// Open addressing with linear probing, at most three quarters full.
struct tdi_map_entry {
    uint32_t key_low, key_high;
    uint32_t value_plus_one; // 0 in a free entry.
};

static uint64_t key_of(const struct tdi_map_entry *entry) {
    return (uint64_t)entry->key_high << 32 | entry->key_low;
}

static uint32_t home_of(const tdi_map *map, uint64_t key) {
    return (uint32_t)(((key ^ key >> 29) * 0x9e3779b97f4a7c15u) >> 32) & (map->capacity - 1);
}

// The key's entry, or the free one where it would go.
static struct tdi_map_entry *probe(const tdi_map *map, uint64_t key) {
    uint32_t i = home_of(map, key);
    while (map->entries[i].value_plus_one && key_of(&map->entries[i]) != key) {
        i = (i + 1) & (map->capacity - 1);
    }
    return &map->entries[i];
}

uint32_t tdi_map_get(const tdi_map *map, uint64_t key) {
    return map->count ? probe(map, key)->value_plus_one - 1 : TDI_ABSENT;
}

static bool grow(const td_allocator *allocator, tdi_map *map) {
    tdi_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 8};
    grown.entries =
        grown.capacity <= 1u << 27 ? tdi_alloc(allocator, grown.capacity * sizeof *grown.entries) : NULL;
    if (!grown.entries) {
        return false;
    }
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value_plus_one) {
            *probe(&grown, key_of(&map->entries[i])) = map->entries[i];
        }
    }
    tdi_free(allocator, map->entries);
    *map = grown;
    return true;
}

bool tdi_map_put(const td_allocator *allocator, tdi_map *map, uint64_t key, uint32_t value) {
    if (tdi_map_get(map, key) == TDI_ABSENT) {
        if (map->count >= map->capacity / 4 * 3 && !grow(allocator, map)) {
            return false;
        }
        map->count++;
    }
    *probe(map, key) = (struct tdi_map_entry){(uint32_t)key, (uint32_t)(key >> 32), value + 1};
    return true;
}

void tdi_map_remove(tdi_map *map, uint64_t key) {
    if (tdi_map_get(map, key) == TDI_ABSENT) {
        return;
    }
    uint32_t mask = map->capacity - 1;
    uint32_t hole = (uint32_t)(probe(map, key) - map->entries);
    // Entries that probed past the hole move back into it, so that no tombstone is needed.
    for (uint32_t i = (hole + 1) & mask; map->entries[i].value_plus_one; i = (i + 1) & mask) {
        uint32_t home = home_of(map, key_of(&map->entries[i]));
        if (((i - home) & mask) >= ((i - hole) & mask)) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    }
    map->entries[hole].value_plus_one = 0;
    map->count--;
}

bool tdi_map_copy(const td_allocator *allocator, tdi_map *to, const tdi_map *from) {
    if (from->count == 0) {
        tdi_map_clear(to);
        return true;
    }
    size_t size = from->capacity * sizeof *from->entries;
    struct tdi_map_entry *entries =
        to->capacity == from->capacity ? to->entries : tdi_resize(allocator, to->entries, size);
    if (entries) {
        *to = (tdi_map){memcpy(entries, from->entries, size), from->count, from->capacity};
    }
    return entries != NULL;
}

void tdi_map_clear(tdi_map *map) {
    if (map->count) {
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
        map->count = 0;
    }
}

void tdi_map_free(const td_allocator *allocator, tdi_map *map) {
    tdi_free(allocator, map->entries);
    *map = (tdi_map){0};
}
