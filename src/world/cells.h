// Comparing and copying the cells of columns.
#pragma once

#include <tandem/base.h>

// memcpy, without a call for the commonest sizes.
static inline void tdi_copy_cell(void *to, const void *from, uint32_t size) {
    if (size == 4) {
        __builtin_memcpy(to, from, 4);
    } else if (size == 12) {
        __builtin_memcpy(to, from, 12);
    } else {
        __builtin_memcpy(to, from, size);
    }
}

// memcmp, likewise.
static inline bool tdi_cells_differ(const void *a, const void *b, uint32_t size) {
    if (size == 4) {
        return __builtin_memcmp(a, b, 4) != 0;
    }
    return size == 12 ? __builtin_memcmp(a, b, 12) != 0 : __builtin_memcmp(a, b, size) != 0;
}

// Makes 64 cells of `size` bytes equal to those at `from`, and returns which of them differed.
typedef uint64_t tdi_cell_copier(void *to, const void *from, uint32_t size);

// With the widest instructions that this processor has.
tdi_cell_copier tdi_copy_changed_cells;

// Each form that this processor can run, the widest first, and then NULL. All give the same result.
tdi_cell_copier *const *tdi_cell_copiers(void);
