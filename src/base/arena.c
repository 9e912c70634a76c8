#include "base/arena.h"

#include <stdio.h>
#include <string.h>

enum { SMALLEST_SLAB = 512 };

struct tdi_slab {
    struct tdi_slab *older;
    size_t used, capacity;
    _Alignas(8) unsigned char bytes[];
};

void *tdi_arena_alloc(tdi_arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    struct tdi_slab *slab = arena->newest;
    if (!slab || size > slab->capacity - slab->used) {
        size_t capacity = size + (slab ? slab->capacity + slab->capacity / 2 : SMALLEST_SLAB);
        slab = tdi_resize(arena->allocator, NULL, sizeof *slab + capacity);
        if (!slab) {
            return NULL;
        }
        *slab = (struct tdi_slab){.older = arena->newest, .capacity = capacity};
        arena->newest = slab;
    }
    slab->used += size;
    return slab->bytes + slab->used - size;
}

void *tdi_arena_copy(tdi_arena *arena, const void *data, size_t size) {
    void *copy = tdi_arena_alloc(arena, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

const char *tdi_arena_text(tdi_arena *arena, const char *text) {
    return tdi_arena_copy(arena, text, strlen(text) + 1);
}

const char *tdi_arena_format(tdi_arena *arena, const char *format, va_list values) {
    va_list copy;
    va_copy(copy, values);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    char *text = length < 0 ? NULL : tdi_arena_alloc(arena, (size_t)length + 1);
    if (text) {
        (void)vsnprintf(text, (size_t)length + 1, format, values);
    }
    return text;
}

static void free_slabs(const tdi_arena *arena, struct tdi_slab *slab) {
    while (slab) {
        struct tdi_slab *older = slab->older;
        tdi_free(arena->allocator, slab);
        slab = older;
    }
}

void tdi_arena_clear(tdi_arena *arena) {
    if (arena->newest) {
        free_slabs(arena, arena->newest->older);
        arena->newest->older = NULL;
        arena->newest->used = 0;
    }
}

void tdi_arena_free(tdi_arena *arena) {
    free_slabs(arena, arena->newest);
    arena->newest = NULL;
}
