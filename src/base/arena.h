// Many small allocations that never move and are freed together. Starts as `{.allocator = ...}`.
#pragma once

#include "base/memory.h"

#include <stdarg.h>

typedef struct tdi_arena {
    const td_allocator *allocator;
    struct tdi_slab *newest;
} tdi_arena;

// Each returns memory aligned to 8 bytes, or NULL when there is none.
void *tdi_arena_alloc(tdi_arena *arena, size_t size);
void *tdi_arena_copy(tdi_arena *arena, const void *data, size_t size);
const char *tdi_arena_text(tdi_arena *arena, const char *text);
const char *tdi_arena_format(tdi_arena *arena, const char *format, va_list values) TD_PRINTF(2, 0);

// Forgets what it holds and keeps its largest slab, so that repeating the same work soon allocates nothing.
void tdi_arena_clear(tdi_arena *arena);
void tdi_arena_free(tdi_arena *arena);
