// One client's bytes a second, and which entities wait when there are not enough.
#pragma once

#include "net/interest.h"

// In bytes, and negative after an overdraft. Zeroed, it has nothing to spend yet.
typedef struct tdi_budget {
    double all;      // Pays for everything that the client is sent.
    double entities; // A part of the same rate that only entities draw on, so that events cannot starve them.
} tdi_budget;

void tdi_budget_refill(tdi_budget *budget, uint32_t bytes_per_second, double seconds);

// For entities that could wait.
double tdi_budget_spendable(const tdi_budget *budget);
void tdi_budget_spend(tdi_budget *budget, double all, double on_entities);

typedef struct tdi_bid {
    float weight;
    uint32_t index;
} tdi_bid;

typedef TDI_ARRAY(tdi_bid) tdi_bids;

// What an entity bids for its entry of about `bits`, after waiting so many frames. The bid grows without
// limit, so nothing starves, and over time each entity gets bytes in proportion to its priority and nearness.
tdi_bid tdi_bid_of(td_world *world, const tdi_viewer *viewer, uint32_t index, uint64_t frames, uint64_t bits);

// Makes a heap of the bids, from which they are taken highest first.
void tdi_order_bids(tdi_bids *bids);
tdi_bid tdi_take_bid(tdi_bids *bids);
