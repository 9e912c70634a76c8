// Items, bags, loot and locks. Only the room moves an item, and each move is whole within one step.
//
//     TD_ENTITY(s, .key = "potion") {
//         TD_USE(s, td_item, .name = "potion", .usable = true, .restores = "health", .amount = 40);
//     }
//     TD_ENTITY(s, .key = "start") {
//         TD_USE(s, td_character_spawn);
//         TD_USE(s, td_bag, .size = 12, .worn = TD_ITEMS(td_string, "head", "hand"));
//     }
//     TD_ENTITY(s, .position = {0, 0, -3}) {
//         TD_USE(s, td_loot, .item = "potion", .count = 2);
//     }
#pragma once

#include "resources.h"
#include "stats.h"

#define TD_MAX_BAG_SIZE 64
#define TD_MAX_WORN 8
#define TD_MAX_SLOTS 96 ///< In all, with those that hold what a smaller bag has no place for.
#define TD_MAX_STACK 1000000

/// Needs td_stats_plugin and td_resources_plugin.
TD_API const td_plugin td_inventory_plugin;

// clang-format off
/// Server. Defines the item `name`, for as long as its entity is there. A slot holds up to `stack` of it. The
/// bag shows its `title`, its `description`, and a `frame` of its `image`. As loot it is its `model`, or a
/// gem of its `color`.
///
/// One that is `worn` fits a worn slot of that name, where its `modifiers` apply. Unless it is `usable`,
/// using it puts it on or takes it off.
///
/// Using one that is `usable` takes one from the stack, unless it is `kept`. That gives `amount` of the
/// resource that it `restores`, and applies its `modifiers` for `seconds`, in place of those of its last use.
/// It then waits `cooldown` seconds, on the cooldown `timer` or else `name`.
TD_TRAIT(td_item, "item",
         TD_STRING(name, ""),
         TD_STRING(title, "", TD_STARTS_AS(name)),
         TD_STRING(description, ""),
         TD_IMAGE(image),
         TD_U32(frame, 0),
         TD_MODEL(model),
         TD_COLOR(color, 0xffc65c),
         TD_U32(stack, 1, TD_RANGE(1, TD_MAX_STACK, 1)),
         TD_STRING(worn, ""),
         TD_LIST(td_modifier, modifiers, 4),
         TD_BOOL(usable, false),
         TD_BOOL(kept, false),
         TD_STRING(restores, ""),
         TD_F32(amount, 0, TD_RANGE(0, 1000000, 1)),
         TD_F32(seconds, 0, TD_RANGE(0, 1000000, 0.5)),
         TD_F32(cooldown, 0, TD_RANGE(0, 1000000, 0.5)),
         TD_STRING(timer, ""));

/// `count` of an item, where 0 stands for 1.
TD_RECORD(td_stack, TD_STRING(item, ""), TD_U32(count, 0, TD_RANGE(0, TD_MAX_STACK, 1)));

/// Server. Gives the entity `size` slots, and one for each name in `worn`. It begins with `start`, unless its
/// player has belongings already. On a characterSpawn, it is what each character starts with.
TD_TRAIT(td_bag, "bag", TD_OWNER_ONLY,
         TD_U32(size, 16, TD_RANGE(1, TD_MAX_BAG_SIZE, 1)),
         TD_LIST(td_string, worn, TD_MAX_WORN),
         TD_LIST(td_stack, start, 16));

/// It is empty if `count` is 0. A `locked` stack cannot be used, dropped, split or taken.
TD_RECORD(td_slot, TD_STRING(worn, ""), TD_STRING(item, ""), TD_U32(count, 0), TD_BOOL(locked, false));

/// What is in a bag, the worn slots first. A character's are on its player's seat, and so in their save. Those
/// of a bag on TD_ROOT are in the room's. Read and change them through the functions below. An item that the
/// scene does not define stays where it is, and can only be moved.
TD_TRAIT(td_belongings, "belongings", TD_OWNER_ONLY, TD_SAVED, TD_LIST(td_slot, slots, TD_MAX_SLOTS));

/// The same on any other holder, such as a chest. They are not saved.
TD_TRAIT(td_contents, "contents", TD_OWNER_ONLY, TD_LIST(td_slot, slots, TD_MAX_SLOTS));

/// Server. The nearest character within `radius` that has room takes as many as fit, and the entity goes with
/// the last. Until the step `until` it is locked to the player `owner`. After `seconds`, unless that is 0, it
/// goes untaken.
TD_TRAIT(td_loot, "loot",
         TD_STRING(item, ""),
         TD_U32(count, 1, TD_RANGE(1, TD_MAX_STACK, 1)),
         TD_F32(radius, 1.2f, TD_RANGE(0, 1000, 0.1)),
         TD_F32(seconds, 0, TD_RANGE(0, 1000000, 1)),
         TD_U32(owner, 0),
         TD_I64(until, 0));

/// From `count` to `most` of an item, one time in `oneIn`. A `count` or a `oneIn` below 1 stands for 1.
TD_RECORD(td_drop,
          TD_STRING(item, ""),
          TD_U32(count, 0, TD_RANGE(0, TD_MAX_STACK, 1)),
          TD_U32(most, 0, TD_RANGE(0, TD_MAX_STACK, 1)),
          TD_F32(oneIn, 0, TD_RANGE(0, 1000000, 0.5)));

/// Server. Leaves loot when the entity's health runs out, or its td_key_lock opens. That is locked to the
/// player who did it for `lockSeconds`.
TD_TRAIT(td_drops, "drops", TD_SERVER_ONLY,
         TD_LIST(td_drop, drops, 16),
         TD_F32(lockSeconds, 0, TD_RANGE(0, 1000000, 1)));

/// Server, with td_interact. It opens for a character who has the item `key`, and takes that if it
/// `takesKey`.
TD_TRAIT(td_key_lock, "keyLock", TD_STRING(key, ""), TD_BOOL(takesKey, true), TD_BOOL(open, false));

/// The plugin's options. Loot that is dropped, by td_drops or from a bag, has `lootSeconds` as its `seconds`.
TD_TRAIT(td_inventory_options, "inventory", TD_F32(lootSeconds, 0, TD_RANGE(0, 1000000, 1)));

// ---- Orders

TD_ENUM_TYPE(td_bag_verb, TD_CHOICE(TD_BAG_MOVE, "move"), TD_CHOICE(TD_BAG_USE, "use"),
             TD_CHOICE(TD_BAG_DROP, "drop"), TD_CHOICE(TD_BAG_LOCK, "lock"),
             TD_CHOICE(TD_BAG_UNLOCK, "unlock"));

/// What a player asks of their own bag, as the page's does. It acts on the slot `from` or, if that is -1, on
/// the first that holds `item`. It is refused if `item` is given and the slot holds another by then. A move
/// or a drop takes `count`, or all if that is 0. A move joins a stack of the same item in the slot `to`, and
/// swaps with any other.
TD_EVENT(td_bag_order, "bagOrder", TD_FROM_CLIENTS,
         TD_ENUM(td_bag_verb, verb, TD_BAG_MOVE),
         TD_STRING(item, ""),
         TD_I32(from, -1, TD_RANGE(-1, TD_MAX_SLOTS - 1, 1)),
         TD_I32(to, 0, TD_RANGE(0, TD_MAX_SLOTS - 1, 1)),
         TD_U32(count, 0));

TD_ENUM_TYPE(td_bag_result,
             TD_CHOICE(TD_BAG_DONE, "done"),
             TD_CHOICE(TD_BAG_NOT_THERE, "notThere"), // The slot, or the item in it.
             TD_CHOICE(TD_BAG_NO_ROOM, "noRoom"),
             TD_CHOICE(TD_BAG_WRONG_SLOT, "wrongSlot"),
             TD_CHOICE(TD_BAG_LOCKED, "locked"),
             TD_CHOICE(TD_BAG_NO_USE, "noUse"),       // It has none, or all that it restores is full.
             TD_CHOICE(TD_BAG_NOT_READY, "notReady"), // Its cooldown is running, or the holder has fallen.
             TD_CHOICE(TD_BAG_NO_KEY, "noKey"));

// ---- Events. These three are heard by the room's systems, and by the holder's player alone.

TD_EVENT(td_looted, "looted", TD_REF(holder), TD_STRING(item, ""), TD_U32(count, 0));
TD_EVENT(td_item_used, "itemUsed", TD_REF(holder), TD_STRING(item, ""));
TD_EVENT(td_bag_refused, "bagRefused", TD_ENUM(td_bag_result, reason, TD_BAG_DONE), TD_STRING(item, ""));

/// Heard by everyone when a td_key_lock opens.
TD_EVENT(td_unlocked, "unlocked", TD_REF(entity), TD_REF(character));

// ---- The page's bag

/// A slot with its item's definition. `wait` is how much of its cooldown is left, from 0 to 1.
TD_RECORD(td_shown_slot,
          TD_STRING(worn, ""), TD_STRING(item, ""), TD_U32(count, 0), TD_BOOL(locked, false),
          TD_STRING(title, ""), TD_STRING(description, ""), TD_IMAGE(image), TD_U32(frame, 0),
          TD_COLOR(color, 0), TD_STRING(fits, ""), TD_BOOL(usable, false), TD_F32(wait, 0));

/// On TD_ROOT while this screen's player controls a holder, and drawn as their bag. `notice` says what last
/// happened to it, in the step `noticed`. A game that draws a bag of its own lists a view of this with
/// `.instead_of` it.
TD_TRAIT(td_bag_panel, "bagPanel", TD_LOCAL,
         TD_REF(holder), TD_LIST(td_shown_slot, slots, TD_MAX_SLOTS),
         TD_STRING(notice, ""), TD_I64(noticed, 0));
// clang-format on

// A `holder` is an entity with a td_bag, and has its belongings from the first step after it got that.
// Anything else holds nothing, even a character whose player has belongings from another scene.

/// The entity that defines an item, or TD_NONE.
TD_API td_entity td_find_item(td_world *world, const char *name);

/// What is in the holder's bag. A client knows only its own player's.
TD_API td_belongings td_belongings_of(td_world *world, td_entity holder);

/// How many of an item the holder has, worn and locked ones included.
TD_API uint32_t td_count_items(td_world *world, td_entity holder, const char *item);

/// How many more of an item would fit, in slots that are not worn.
TD_API uint32_t td_room_for(td_world *world, td_entity holder, const char *item);

/// Puts `count` new items into the bag, or none and returns false if they do not all fit. An unknown item is
/// an error.
TD_API bool td_give_items(td_referee *referee, td_entity holder, const char *item, uint32_t count);

/// Destroys `count` items, worn ones last, or none and returns false if the bag has too few that are not
/// locked.
TD_API bool td_take_items(td_referee *referee, td_entity holder, const char *item, uint32_t count);

/// Carries out an order for any holder. In a struct that you fill yourself, a `from` that is left out is the
/// slot 0, not -1.
TD_API td_bag_result td_order_bag(const td_step *step, td_entity holder, td_bag_order order);

/// Uses an item, from whichever slot holds it.
TD_API td_bag_result td_use_item(const td_step *step, td_entity holder, const char *item);

/// Leaves loot round an entity from its td_drops, as if `player` had earned it. That may be 0.
TD_API void td_drop_loot(td_referee *referee, td_entity entity, uint32_t player);
