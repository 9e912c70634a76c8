#include "loans.h"

#include <stdlib.h>
#include <string.h>

// By the index that the host gave a handle. It gives an index again once that is free, so each has a serial.
// Those on loan are linked, so that ending the loans does not look at the kept ones.
typedef struct slot {
    uint32_t serial; // 0 while it is free.
    uint32_t next_listed;
    bool is_kept, is_listed;
} slot;

typedef struct block {
    struct block *next;
    max_align_t start[];
} block;

static slot *slots;
static uint32_t slot_count, first_listed, last_serial;
static block *blocks;

static void *or_trap(void *memory) {
    if (!memory) {
        __builtin_trap();
    }
    return memory;
}

td_handle tdi_lend_handle(wit_entity_own_handle_t handle) {
    uint32_t index = (uint32_t)handle.__handle;
    if (index >= slot_count) {
        uint32_t count = 2 * index + 16;
        slots = or_trap(realloc(slots, count * sizeof *slots));
        memset(slots + slot_count, 0, (count - slot_count) * sizeof *slots);
        slot_count = count;
    }
    slot *held = &slots[index];
    last_serial += last_serial == UINT32_MAX ? 2 : 1;
    held->serial = last_serial;
    held->is_kept = false;
    if (!held->is_listed) {
        held->is_listed = true;
        held->next_listed = first_listed;
        first_listed = index;
    }
    return (td_handle){index, last_serial};
}

bool td_mod_holds(td_handle handle) {
    return handle.serial_ && handle.index_ < slot_count && slots[handle.index_].serial == handle.serial_;
}

td_handle td_mod_keep(td_handle handle) {
    if (td_mod_holds(handle)) {
        slots[handle.index_].is_kept = true;
    }
    return handle;
}

void tdi_forget_handle(td_handle handle) {
    slots[handle.index_].serial = 0;
}

void td_mod_drop(td_handle handle) {
    if (td_mod_holds(handle)) {
        wit_entity_handle_drop_own((wit_entity_own_handle_t){(int32_t)handle.index_});
        tdi_forget_handle(handle);
    }
}

void *tdi_lend_memory(size_t size) {
    block *added = or_trap(calloc(1, sizeof *added + size));
    added->next = blocks;
    blocks = added;
    return added->start;
}

const char *tdi_lend_text(server_mod_string_t *text) {
    char *copy = memcpy(tdi_lend_memory(text->len + 1), text->ptr, text->len);
    server_mod_string_free(text);
    return copy;
}

// The host's indices start at 1.
void tdi_end_loans(void) {
    while (first_listed) {
        slot *held = &slots[first_listed];
        if (!held->is_kept) {
            td_mod_drop((td_handle){first_listed, held->serial});
        }
        held->is_listed = false;
        first_listed = held->next_listed;
    }
    while (blocks) {
        block *spent = blocks;
        blocks = spent->next;
        free(spent);
    }
}
