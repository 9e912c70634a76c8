// Mira's stall, and the strongbox beside it.
#include "arena.h"

enum { SHARD_PRICE = 3 };

// What she sells, and for how many coins. A choice's action is the item's name.
static const struct ware {
    const char *item, *title;
    uint32_t price;
} WARES[] = {{"potion", "A potion", 10},
             {"tonic", "A tonic", 15},
             {"boots", "Swift boots", 40},
             {"helmet", "A crested helmet", 60},
             {"rapidBarrel", "A rapid barrel", 90},
             {"heavyBarrel", "A heavy barrel", 120}};
enum { WARE_COUNT = sizeof WARES / sizeof *WARES };

static td_dialogue patter(td_scene *s) {
    td_dialogue talk = {
        .speaker = "Mira",
        .lines = TD_ITEMS(
            td_dialogue_line,
            {"hello", "With that lot at your back? Be quick.", .when = "roundStatus.phase == 'playing'"},
            {"hello", "A veteran! I keep the good stock for your sort.", .when = "career.bestWave >= 5"},
            {"hello", .text = "New here? Imps are quick, brutes are slow, and I am expensive."},
            {"wares", "Nothing here is under 10 coins. Come back when you have earned some.",
             .when = "career.coins < 10"},
            {"wares", .text = "Here is what your purse will stretch to."},
            {"sold", .text = "It is in your bag. Anything else?"},
            {"full", .text = "Your bag is full. Make room, and keep your coins until you have."},
            {"paid", .text = "A pleasure. Anything else?"}, {"none", .text = "You have no shards to sell."}),
        .farewell = "Goodbye",
        .range = 5};
    static const char *const OPENINGS[] = {"hello", "sold", "paid", "none", "full"};
    td_dialogue_choice *next = talk.choices.items;
    for (size_t i = 0; i < sizeof OPENINGS / sizeof *OPENINGS; i++) {
        *next++ = (td_dialogue_choice){OPENINGS[i], "What do you have?", .to = "wares"};
        *next++ = (td_dialogue_choice){OPENINGS[i], "Sell my shards", .to = "paid", .action = "sell"};
        *next++ = (td_dialogue_choice){OPENINGS[i], .text = "Goodbye"};
    }
    for (const struct ware *ware = WARES; ware < WARES + WARE_COUNT; ware++) {
        *next++ = (td_dialogue_choice){"wares", td_key(s, "%s, for %u", ware->title, ware->price), "sold",
                                       td_key(s, "career.coins >= %u", ware->price), ware->item};
    }
    *next++ = (td_dialogue_choice){"wares", .text = "Goodbye"};
    talk.choices.count = (uint32_t)(next - talk.choices.items);
    return talk;
}

static void draw_strongbox(td_view *v) {
    TD_DRAW(v, td_gltf, .model = "strongbox", .position = {0, -0.4f, 0}, .rotation = {0, 1, 0, 0});
    if (TD_READ(v, td_key_lock).open) {
        TD_DRAW(v, td_gltf_part, .path = "lid", .rotation = td_quat_from_axis(td_v3(1, 0, 0), -1.9f));
        TD_PLAY(v, td_sound, .sound = "won", .range = 25);
        TD_PLAY(v, td_particles, .count = 40, .velocity = {0, 4, 0}, .gravity = 5, .color = 0xffd36b);
    }
}

void shop(td_scene *s) {
    TD_ENTITY(s, .key = "stall", .position = {0, 0.4f, 18.5f},
              .collider = TD_COLLIDER(.size = {3, 0.8f, 0.8f})) {
        draw_model(s, "stall", 0.4f);
    }
    // She has no body, so shots and monsters pass her by.
    TD_ENTITY(s, .key = "mira", .position = {0, 1.2f, 19.6f}) {
        TD_DRAW(s, td_gltf, .model = "keeper", .position = {0, -1.2f, 0}, .rotation = {0, 1, 0, 0},
                .clip = "idle");
        TD_USE(s, td_interact, .prompt = "Trade with Mira", .radius = 3.6f);
        TD_USE(s, td_interact_prompt, .height = 0.7f);
        td_dialogue talk = patter(s);
        td_use(s, TD_WHOLE(td_dialogue, talk), (td_source)TD_HERE);
        TD_USE(s, td_routine, .height = 1.7f,
               .tasks = TD_ITEMS(td_task, {TD_TASK_WAIT, .seconds = 5},
                                 {TD_TASK_SAY, .text = "Potions! Barrels! Boots!", .seconds = 3},
                                 {TD_TASK_WAIT, .seconds = 9},
                                 {TD_TASK_SAY, .text = "Good coin for gloom shards!", .seconds = 3}));
    }
    TD_ENTITY(s, .key = "strongbox", .position = {3.6f, 0.4f, 18.6f},
              .collider = TD_COLLIDER(.size = {1.1f, 0.8f, 0.7f})) {
        td_use_view(s, draw_strongbox);
        TD_USE(s, td_interact, .prompt = "Unlock");
        TD_USE(s, td_key_lock, .key = "key");
        TD_USE(s, td_drops, .lockSeconds = 20,
               .drops = TD_ITEMS(td_drop, {"shard", .count = 5, .most = 12}, {"potion", .most = 2},
                                 {"scatterBarrel", .oneIn = 2.5f}, {"charm", .oneIn = 2.5f}));
    }
}

// Returns the line that she says if the deal falls through, or NULL.
static const char *deal(const td_step *step, const td_chosen *chosen, Career *career) {
    if (is_named(chosen->action, "sell")) {
        uint32_t before = career->coins;
        while (td_take_items(step->referee, chosen->character, "shard", 1)) {
            career->coins += SHARD_PRICE;
        }
        return career->coins > before ? NULL : "none";
    }
    for (const struct ware *ware = WARES; ware < WARES + WARE_COUNT; ware++) {
        if (is_named(chosen->action, ware->item)) {
            if (career->coins < ware->price) {
                return "wares";
            }
            if (!td_give_items(step->referee, chosen->character, ware->item, 1)) {
                return "full";
            }
            career->coins -= ware->price;
        }
    }
    return NULL;
}

static void trade(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_chosen, chosen) {
        Career career = TD_GET(world, td_seat(world, chosen->player), Career);
        const char *excuse = deal(step, chosen, &career);
        TD_PUT(world, td_seat(world, chosen->player), Career, career);
        if (excuse) {
            td_begin_talk(step->referee, chosen->player, chosen->npc, excuse);
        }
    }
}

static void refillStrongbox(const td_step *step) {
    TD_EACH_EVENT(step, it, td_round_began, began) {
        TD_SET(step->world, td_find_place(step->world, "strongbox"), td_key_lock, .open = false);
    }
}

TD_PLUGIN(shop_plugin, b, .name = "shop",
          .description = "Trades coins for items, and shuts the strongbox each wave.") {
    TD_NEEDS(b, td_npcs_plugin);
    TD_NEEDS(b, td_inventory_plugin);
    TD_SYSTEM(b, TD_RULES, trade);
    TD_SYSTEM(b, TD_RULES, refillStrongbox);
}
