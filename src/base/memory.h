// Allocation through a td_allocator, and growable arrays. Everything here returns NULL or false when memory
// runs out, and leaves what it was given as it was.
#pragma once

#include <tandem/base.h>

// Zeroed memory.
void *tdi_alloc(const td_allocator *allocator, size_t size);
void *tdi_resize(const td_allocator *allocator, void *memory, size_t size);
void tdi_free(const td_allocator *allocator, void *memory);

// Fills `error` for a failed allocation, and returns false.
bool tdi_out_of_memory(td_error *error);

// Copies a definition struct that starts with its own size, zeroing what an older caller did not know of.
void tdi_copy_def(void *copy, size_t size, const void *def);

// A growable array. Zeroed, it is empty. Capacity that it gains is zeroed.
#define TDI_ARRAY(T)              \
    struct {                      \
        T *items;                 \
        uint32_t count, capacity; \
    }

bool tdi_array_grow(const td_allocator *allocator, void *items, uint32_t *capacity, size_t wanted,
                    size_t item_size);

// NOLINTBEGIN(bugprone-sizeof-expression): the items may well be pointers
// Makes room for `wanted` items in all.
#define TDI_RESERVE(allocator, array, wanted) \
    ((wanted) <= (array)->capacity ||         \
     tdi_array_grow(allocator, (void *)&(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))
// NOLINTEND(bugprone-sizeof-expression)

// Appends a value.
#define TDI_PUSH(allocator, array, ...)                           \
    (TDI_RESERVE(allocator, array, (size_t)(array)->count + 1) && \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

// Makes `to` hold the items of `from`. If memory runs out, it is left as it was.
#define TDI_COPY_ARRAY(allocator, to, from)       \
    (TDI_RESERVE(allocator, to, (from)->count) && \
     (((to)->count = (from)->count) == 0 ||       \
      __builtin_memcpy((to)->items, (from)->items, (from)->count * sizeof *(from)->items) != NULL))

// Takes a value out of an array of pointers or numbers, and moves the last one into its place.
#define TDI_REMOVE(array, value)                                   \
    for (uint32_t i_ = (array)->count; i_-- > 0;) {                \
        if ((array)->items[i_] == (value)) {                       \
            (array)->items[i_] = (array)->items[--(array)->count]; \
            break;                                                 \
        }                                                          \
    }

#define TDI_FREE_ARRAY(allocator, array)                                 \
    (tdi_free(allocator, (void *)(array)->items), (array)->items = NULL, \
     (array)->count = (array)->capacity = 0)

#define TDI_COUNT(array) (sizeof(array) / sizeof *(array))

// Runs the body with `bit` at the position of each set bit of a uint64_t, lowest first.
#define TDI_EACH_BIT(bit, mask)                                                                      \
    for (uint64_t bit##_left = (mask), bit; bit##_left && (bit = __builtin_ctzll(bit##_left), true); \
         bit##_left &= bit##_left - 1)
