// The sets of entities from which one client's record is made, as a mask for each block of 64. One plan
// serves each client in turn, and only the blocks that a client touches are walked or cleared.
#pragma once

#include "base/map.h"
#include "world/store.h"

typedef struct tdi_plan_block {
    // As of the client's last record.
    uint64_t held;
    uint64_t hot;     // Had an entry that was not whole in the frame before, so they likely have one now.
    uint64_t waiting; // Had an entry that did not fit the budget.

    // From its interest.
    uint64_t wanted;
    uint64_t near; // Just outside its radius. What is held here stays.
    uint64_t far;  // Found to be further than that.
    uint64_t hidden;
    uint64_t own;

    uint64_t due;      // Need an entry.
    uint64_t deferred; // Those of them that must wait.
} tdi_plan_block;

// Zeroed, it is empty.
typedef struct tdi_plan {
    TDI_ARRAY(tdi_plan_block) blocks;
    TDI_ARRAY(uint64_t) touched; // A bit for each block that may not be all zero.
    TDI_ARRAY(uint32_t) listed;  // The numbers of those blocks, rising, as of tdi_plan_list.
    TDI_ARRAY(uint32_t) places;  // By block: where the client's feed has it. Anything, if that lacks it.
} tdi_plan;

// Makes room for so many blocks. False when memory runs out.
bool tdi_plan_fit(tdi_plan *plan, const td_allocator *allocator, uint32_t blocks);

void tdi_plan_list(tdi_plan *plan);

// Zeroes the listed blocks, which must be all that were touched.
void tdi_plan_clear(tdi_plan *plan);

void tdi_plan_free(tdi_plan *plan, const td_allocator *allocator);

static inline tdi_plan_block *tdi_plan_touch(tdi_plan *plan, uint32_t block) {
    plan->touched.items[block / 64] |= tdi_bit_of(block);
    return &plan->blocks.items[block];
}

static inline bool tdi_plan_has(const tdi_plan *plan, uint32_t block) {
    return plan->touched.items[block / 64] & tdi_bit_of(block);
}

// The first touched block from `from` on, or TDI_ABSENT.
static inline uint32_t tdi_plan_next(const tdi_plan *plan, uint32_t from) {
    for (; from / 64 < plan->touched.count; from = (from | 63) + 1) {
        uint64_t rest = plan->touched.items[from / 64] >> from % 64;
        if (rest) {
            return from + (uint32_t)__builtin_ctzll(rest);
        }
    }
    return TDI_ABSENT;
}

// For a body that may touch more.
#define TDI_EACH_TOUCHED(number, plan)                                     \
    for (uint32_t number = tdi_plan_next(plan, 0); (number) != TDI_ABSENT; \
         (number) = tdi_plan_next(plan, (number) + 1))

#define TDI_EACH_LISTED(number, plan)                                                          \
    for (uint32_t number, number##_at = 0, number##_count = (plan)->listed.count;              \
         number##_at < number##_count && ((number) = (plan)->listed.items[number##_at], true); \
         number##_at++)
