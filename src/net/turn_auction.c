// Which of a turn's entries must wait for the client's budget.
#include "net/turn.h"

// What a bid takes these entries to cost, since encoding all that wait would be the dearest part of a frame.
#define REFRESH_BITS 128
#define WHOLE_BITS 256

// A client must hear at once who owns an entity that it holds, and what came of proposals for a shared one.
static bool may_wait(const tdi_turn *t, uint32_t index, uint64_t since) {
    const tdi_ledger_slot *slot = &t->ledger->slots.items[index];
    return slot->born_at > since || !(slot->renewed_at > since || slot->is_shared);
}

static uint64_t entry_bits(const tdi_turn *t, uint32_t index) {
    bool is_drafted = tdi_drafted(t, tdi_planned_at(t, index)) & tdi_bit_of(index);
    const tdi_draft *draft = is_drafted ? tdi_finished_draft(t->ledger, index) : NULL;
    return draft ? draft->length : tdi_entry_of(&t->source->entries, index, tdi_held_since(t, index)).length;
}

// Stops counting once it is past `most`.
static double waitable_bytes(const tdi_turn *t, double most) {
    uint64_t bits = 0;
    TDI_EACH_LISTED(number, t->plan) {
        const tdi_plan_block *block = &t->plan->blocks.items[number];
        TDI_EACH_BIT(bit, !bits || (double)bits <= most * 8 ? block->due & block->wanted & ~block->own : 0) {
            bits += entry_bits(t, number * TDI_BLOCK_SLOTS + bit);
        }
    }
    return (double)bits / 8;
}

static bool bid_for(const tdi_turn *t, uint32_t index) {
    uint64_t since = tdi_held_since(t, index), frame = t->ledger->frame, waited = tdi_waited_since(t, index);
    if (!may_wait(t, index, since)) {
        return true;
    }
    uint64_t bits = t->ledger->slots.items[index].renewed_at > since ? WHOLE_BITS
                    : since + 1 < frame                              ? REFRESH_BITS
                                                                     : entry_bits(t, index);
    tdi_planned_at(t, index)->deferred |= tdi_bit_of(index);
    return TDI_PUSH(&t->ledger->world->allocator, &t->source->bids,
                    tdi_bid_of(t->ledger->world, t->viewer, index, frame - waited, bits));
}

// The entry that uses up the budget still goes whole, however large, and later frames pay it off.
static bool hold_auction(tdi_turn *t, double spendable) {
    tdi_source *source = t->source;
    source->bids.count = 0;
    TDI_EACH_LISTED(number, t->plan) {
        const tdi_plan_block *block = &t->plan->blocks.items[number];
        TDI_EACH_BIT(bit, block->due & block->wanted & ~block->own) {
            if (!bid_for(t, number * TDI_BLOCK_SLOTS + bit)) {
                return false;
            }
        }
    }
    tdi_order_bids(&source->bids);
    for (source->spent = 0; source->bids.count && source->spent < spendable;) {
        uint32_t index = tdi_take_bid(&source->bids).index;
        tdi_planned_at(t, index)->deferred &= ~tdi_bit_of(index);
        source->spent += (double)entry_bits(t, index) / 8;
    }
    for (uint32_t i = 0; i < source->bids.count; i++) {
        uint32_t index = source->bids.items[i].index;
        if (!tdi_map_put(&t->ledger->world->allocator, &t->feed->waits, index,
                         (uint32_t)tdi_waited_since(t, index) & TDI_WAIT_BITS)) {
            return false;
        }
    }
    return true;
}

// An entity that must wait may have taken the slot of one that the client holds. That one goes now.
static uint64_t replaced_among(const tdi_turn *t, uint32_t number, uint64_t deferred) {
    uint64_t replaced = 0;
    TDI_EACH_BIT(bit, deferred & t->plan->blocks.items[number].held) {
        uint32_t index = number * TDI_BLOCK_SLOTS + bit;
        replaced |= (uint64_t)(t->ledger->slots.items[index].born_at > tdi_waited_since(t, index)) << bit;
    }
    return replaced;
}

static void settle_plan(const tdi_turn *t) {
    TDI_EACH_LISTED(number, t->plan) {
        tdi_plan_block *block = &t->plan->blocks.items[number];
        if (block->deferred) {
            uint64_t replaced = replaced_among(t, number, block->deferred);
            block->due &= ~block->deferred | replaced;
            block->wanted &= ~block->deferred | (block->held & ~replaced);
        }
    }
}

bool tdi_keep_to_budget(tdi_turn *t) {
    double spendable = tdi_budget_spendable(&t->feed->budget);
    t->source->spent = t->feed->frame ? waitable_bytes(t, spendable) : 0;
    if (tdi_fits_budget(t->feed, t->source->spent)) {
        return true;
    }
    if (!hold_auction(t, spendable)) {
        return false;
    }
    settle_plan(t);
    return true;
}
