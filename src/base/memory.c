#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *tdi_resize(const td_allocator *allocator, void *memory, size_t size) {
    size = size ? size : 1;
    return allocator->resize ? allocator->resize(allocator->context, memory, size) : realloc(memory, size);
}

void *tdi_alloc(const td_allocator *allocator, size_t size) {
    void *memory = tdi_resize(allocator, NULL, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void tdi_free(const td_allocator *allocator, void *memory) {
    if (!allocator->resize) {
        free(memory);
    } else if (memory) {
        allocator->resize(allocator->context, memory, 0);
    }
}

bool tdi_out_of_memory(td_error *error) {
    return td_fail(error, TD_OUT_OF_MEMORY, "out of memory");
}

void tdi_copy_def(void *copy, size_t size, const void *def) {
    uint32_t given;
    memcpy(&given, def, sizeof given);
    memset(copy, 0, size);
    memcpy(copy, def, given < size ? given : size);
}

bool tdi_array_grow(const td_allocator *allocator, void *items, uint32_t *capacity, size_t wanted,
                    size_t item_size) {
    uint64_t grown = *capacity ? (uint64_t)*capacity * 2 : 4;
    grown = grown < wanted ? wanted : grown;
    if (grown > UINT32_MAX || grown > SIZE_MAX / item_size) {
        return false;
    }
    unsigned char *memory;
    memcpy((void *)&memory, items, sizeof memory);
    memory = tdi_resize(allocator, memory, (size_t)grown * item_size);
    if (!memory) {
        return false;
    }
    memset(memory + *capacity * item_size, 0, (size_t)(grown - *capacity) * item_size);
    memcpy(items, (void *)&memory, sizeof memory);
    *capacity = (uint32_t)grown;
    return true;
}
