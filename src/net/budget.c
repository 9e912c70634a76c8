#include "net/budget.h"

#define SECONDS_SAVED 0.5 // How long a quiet spell can pay for a burst.
#define SECONDS_OWED 1.0  // Beyond that, a debt for what could not wait is forgiven.
#define ENTITIES_SHARE 0.25

#define NEAR_METRES 20.0f // An entity this far from the player counts half.
#define LEAST_NEARNESS 0.125f
#define MOST_BITS_WEIGHED 256 // Or a long string would wait for minutes behind small moves.

void tdi_budget_refill(tdi_budget *budget, uint32_t bytes_per_second, double seconds) {
    double rate = bytes_per_second, most = rate * fmax(SECONDS_SAVED, seconds);
    budget->all = fmin(fmax(budget->all, -rate * SECONDS_OWED) + rate * seconds, most);
    budget->entities = fmin(budget->entities + rate * seconds * ENTITIES_SHARE, most * ENTITIES_SHARE);
}

double tdi_budget_spendable(const tdi_budget *budget) {
    return fmax(budget->all, budget->entities);
}

void tdi_budget_spend(tdi_budget *budget, double all, double on_entities) {
    // What the main account covers leaves the entities' own at 0 at worst.
    double covered = fmin(on_entities, fmax(budget->all, 0));
    budget->entities -= fmin(covered, fmax(budget->entities, 0)) + (on_entities - covered);
    budget->all -= all;
}

tdi_bid tdi_bid_of(td_world *world, const tdi_viewer *viewer, uint32_t index, uint64_t frames,
                   uint64_t bits) {
    td_entity entity = tdi_entity_at(world, index);
    float priority =
        fminf(fmaxf(TD_GET(world, entity, td_interest).priority, TD_MIN_PRIORITY), TD_MAX_PRIORITY);
    float distance = TD_HAS(world, entity, td_transform)
                         ? td_v3_distance(TD_GET(world, entity, td_transform).position, viewer->outlook.point)
                         : 0;
    float nearness = fmaxf(NEAR_METRES / (NEAR_METRES + distance), LEAST_NEARNESS);
    float cost = (float)(bits < MOST_BITS_WEIGHED ? bits + 1 : MOST_BITS_WEIGHED);
    return (tdi_bid){priority * nearness * (float)frames / cost, index};
}

static bool outbids(tdi_bid a, tdi_bid b) {
    return a.weight > b.weight || (a.weight == b.weight && a.index < b.index);
}

static void sink(tdi_bids *bids, uint32_t i, tdi_bid bid) {
    for (uint32_t child = 2 * i + 1; child < bids->count; i = child, child = 2 * i + 1) {
        child += child + 1 < bids->count && outbids(bids->items[child + 1], bids->items[child]);
        if (!outbids(bids->items[child], bid)) {
            break;
        }
        bids->items[i] = bids->items[child];
    }
    bids->items[i] = bid;
}

void tdi_order_bids(tdi_bids *bids) {
    for (uint32_t i = bids->count / 2; i-- > 0;) {
        sink(bids, i, bids->items[i]);
    }
}

tdi_bid tdi_take_bid(tdi_bids *bids) {
    tdi_bid highest = bids->items[0];
    bids->count--;
    sink(bids, 0, bids->items[bids->count]);
    return highest;
}
