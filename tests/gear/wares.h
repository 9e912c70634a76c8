// Items for the tests of bags, and a way for a player's client to send orders.
#pragma once

#include "gear/camp.h"

// The slots of the bag that `packed` declares.
enum { HEAD, RING, OTHER_RING, FIRST, SECOND, THIRD, FOURTH, SLOTS };

static inline void packed(td_scene *s) {
    TD_USE(s, td_bag, .size = 4, .worn = TD_ITEMS(td_string, "head", "ring", "ring"),
           .start = TD_ITEMS(td_stack, {"potion", 3}));
    TD_USE(s, td_stats, .stats = TD_ITEMS(td_stat, {.name = "power", .base = 10}));
}

static inline void wares(td_scene *s) {
    TD_ENTITY(s, .key = "potion") {
        TD_USE(s, td_item, .name = "potion", .title = "Red potion", .stack = 5, .usable = true,
               .restores = TD_HEALTH, .amount = 30, .cooldown = 1, .timer = "drink");
    }
    TD_ENTITY(s) {
        TD_USE(s, td_item, .name = "tonic", .stack = 3, .usable = true, .seconds = 3, .cooldown = 0.2f,
               .timer = "drink", .modifiers = TD_ITEMS(td_modifier, {"power", .more = 1}));
    }
    TD_ENTITY(s, .key = "helmet") {
        TD_USE(s, td_item, .name = "helmet", .worn = "head",
               .modifiers = TD_ITEMS(td_modifier, {"power", .flat = 5}));
    }
    TD_ENTITY(s) {
        TD_USE(s, td_item, .name = "ring", .stack = 4, .worn = "ring",
               .modifiers = TD_ITEMS(td_modifier, {"power", .flat = 1}));
    }
    TD_ENTITY(s) {
        TD_USE(s, td_item, .name = "key", .stack = 2, .usable = true, .kept = true);
    }
}

// What one player's client is to send in its next step.
static struct {
    uint32_t player;
    td_bag_order order;
} unsent;

static inline void send_orders(const td_step *step) {
    if (unsent.player == td_local_player(step->world)) {
        td_emit(step, TD_TO_ROOM, TD_WHOLE(td_bag_order, unsent.order));
        unsent.player = 0;
    }
}

static inline uint32_t on_the_ground(const char *item) {
    uint32_t count = 0;
    TD_READ_EACH(the.room, it, TD_WITH(td_loot, loot)) {
        count += strcmp(loot->item, item) == 0 ? loot->count : 0;
    }
    return count;
}

static inline td_entity lay_loot(const char *item, uint32_t count, td_vec3 position) {
    td_entity loot = td_spawn(the.room);
    TD_SET(the.room, loot, td_transform, .position = position);
    TD_SET(the.room, loot, td_loot, .item = item, .count = count);
    return loot;
}
