// What can be carried. Each item's model has its name, and its icon is the next frame of the sheet.
#include "arena.h"

#define ITEM(s, frame_, name_, ...)                                                                \
    TD_ENTITY(s, .key = (name_)) {                                                                 \
        TD_USE(s, td_item, .name = (name_), .model = (name_), .image = "icons", .frame = (frame_), \
               __VA_ARGS__);                                                                       \
    }

#define MODIFIERS(...) TD_ITEMS(td_modifier, __VA_ARGS__)

void items(td_scene *s) {
    ITEM(s, 0, "potion", .title = "Potion", .description = "Heals 50. Q drinks one.", .color = 0xff4d5e,
         .stack = 5, .usable = true, .restores = TD_HEALTH, .amount = 50, .cooldown = 4)
    ITEM(s, 1, "tonic", .title = "Tonic", .description = "Run and fire a third faster for 15 seconds.",
         .color = 0x4fe08c, .stack = 5, .usable = true, .seconds = 15, .cooldown = 15,
         .modifiers = MODIFIERS({"speed", .more = 0.33f}, {"rate", .more = 0.33f}))
    ITEM(s, 2, "shard", .title = "Gloom shard", .description = "Mira pays 3 coins for each.",
         .color = 0xc455ff, .stack = 50)
    ITEM(s, 3, "key", .title = "Strongbox key", .description = "Opens the strongbox by the stall.",
         .color = 0xffbf3c, .stack = 3)
    ITEM(s, 4, "heavyBarrel", .title = "Heavy barrel", .description = "Twice the damage, at a slower rate.",
         .color = 0xe0564a, .worn = "barrel",
         .modifiers = MODIFIERS({"damage", .more = 1}, {"rate", .more = -0.3f}))
    ITEM(s, 5, "rapidBarrel", .title = "Rapid barrel",
         .description = "Fires half as fast again, and a little wide.", .color = 0x5fe8ff, .worn = "barrel",
         .modifiers = MODIFIERS({"rate", .more = 0.5f}, {"spread", .flat = 0.015f}))
    ITEM(s, 6, "scatterBarrel", .title = "Scatter barrel",
         .description = "Six pellets a shot, for close work.", .color = 0xffbf3c, .worn = "barrel",
         .modifiers = MODIFIERS({"pellets", .flat = 5}, {"spread", .flat = 0.09f}, {"rate", .more = -0.7f}))
    ITEM(s, 7, "helmet", .title = "Crested helmet", .description = "50 more health.", .color = 0xaab4cc,
         .worn = "head", .modifiers = MODIFIERS({"health", .flat = 50}))
    ITEM(s, 8, "boots", .title = "Swift boots", .description = "Run a fifth faster.", .color = 0x3aa6a6,
         .worn = "feet", .modifiers = MODIFIERS({"speed", .percent = 0.2f}))
    ITEM(s, 9, "charm", .title = "Comet charm", .description = "Energy comes back twice as fast.",
         .color = 0x5fe8ff, .worn = "charm", .modifiers = MODIFIERS({"focus", .percent = 1}))
}
