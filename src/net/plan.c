#include "net/plan.h"

bool tdi_plan_fit(tdi_plan *plan, const td_allocator *allocator, uint32_t blocks) {
    uint32_t words = (blocks + 63) / 64;
    if (!TDI_RESERVE(allocator, &plan->blocks, blocks) || !TDI_RESERVE(allocator, &plan->touched, words) ||
        !TDI_RESERVE(allocator, &plan->listed, blocks) || !TDI_RESERVE(allocator, &plan->places, blocks)) {
        return false;
    }
    plan->blocks.count = blocks;
    plan->touched.count = words;
    return true;
}

void tdi_plan_list(tdi_plan *plan) {
    uint32_t *listed = plan->listed.items, count = 0;
    for (uint32_t word = 0, words = plan->touched.count; word < words; word++) {
        TDI_EACH_BIT(bit, plan->touched.items[word]) {
            listed[count++] = word * 64 + (uint32_t)bit;
        }
    }
    plan->listed.count = count;
}

void tdi_plan_clear(tdi_plan *plan) {
    TDI_EACH_LISTED(number, plan) {
        plan->blocks.items[number] = (tdi_plan_block){0};
        plan->touched.items[number / 64] = 0;
    }
    plan->listed.count = 0;
}

void tdi_plan_free(tdi_plan *plan, const td_allocator *allocator) {
    TDI_FREE_ARRAY(allocator, &plan->blocks);
    TDI_FREE_ARRAY(allocator, &plan->touched);
    TDI_FREE_ARRAY(allocator, &plan->listed);
    TDI_FREE_ARRAY(allocator, &plan->places);
}
