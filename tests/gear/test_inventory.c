#include "gear/wares.h"

static td_bag_result refusal; // The last that player 1's screen heard.

static void play_bag(const td_step *step) {
    send_orders(step);
    TD_EACH_EVENT(step, it, td_bag_refused, refused) {
        refusal = td_local_player(step->world) == 1 ? refused->reason : refusal;
    }
}

static void pack(td_scene_fn *scene, setting given) {
    start(packed, scene, given);
    the.screens = play_bag;
    if (given.players > 1) {
        send_to(td_rig_body(the.rig, 2), 30, 0);
    }
}

static td_bag_result order(td_bag_verb verb, int32_t from, int32_t to, uint32_t count, const char *item) {
    refusal = TD_BAG_DONE;
    unsent.player = 1;
    unsent.order = (td_bag_order){verb, item, from, to, count};
    settle();
    return refusal;
}

#define MOVE(from, to, count) order(TD_BAG_MOVE, from, to, count, "")
#define USE(from) order(TD_BAG_USE, from, 0, 0, "")

static void give(const char *item, uint32_t count) {
    assert_true(td_give_items(the.referee, the.body, item, count));
}

// Each slot on player 1's screen, as its item's initial and its count.
static const char *bag(void) {
    static char text[3 * TD_MAX_SLOTS];
    td_belongings all = td_belongings_of(the.screen, the.body);
    char *end = text;
    for (const td_slot *slot = all.slots.items; slot < all.slots.items + all.slots.count; slot++) {
        *end++ = slot->count ? *slot->item : '.';
        *end++ = slot->count ? (char)('0' + slot->count) : '.';
        *end++ = ' ';
    }
    end[end > text ? -1 : 0] = '\0';
    return text;
}

static float power(void) {
    return td_stat_of(the.screen, the.body, "power");
}

TEST(items_stack_and_are_given_and_taken_whole_or_not_at_all) {
    pack(wares, SETTING);
    give("potion", 4);
    give("helmet", 1);
    assert_int_equal(td_room_for(the.room, the.body, "potion"), 8);
    assert_false(td_give_items(the.referee, the.body, "potion", 9));
    assert_false(td_take_items(the.referee, the.body, "potion", 8));
    settle();
    assert_string_equal(bag(), ".. .. .. p5 p2 h1 ..");
    assert_true(td_take_items(the.referee, the.body, "potion", 3));
    settle();
    assert_string_equal(bag(), ".. .. .. p4 .. h1 ..");
    assert_false(td_give_items(the.referee, at("floor"), "potion", 1));
}

TEST(a_move_splits_joins_and_swaps) {
    pack(wares, SETTING);
    give("potion", 6);
    give("key", 1);
    assert_int_equal(MOVE(FIRST, FOURTH, 2), TD_BAG_DONE);
    assert_string_equal(bag(), ".. .. .. p3 p4 k1 p2");
    assert_int_equal(MOVE(FIRST, SECOND, 0), TD_BAG_DONE);
    assert_string_equal(bag(), ".. .. .. p2 p5 k1 p2");
    assert_int_equal(MOVE(THIRD, SECOND, 0), TD_BAG_DONE);
    assert_int_equal(MOVE(FIRST, FIRST, 1), TD_BAG_DONE);
    assert_int_equal(MOVE(FIRST, SECOND, 1), TD_BAG_NO_ROOM);
    assert_int_equal(MOVE(FIRST, THIRD, 0), TD_BAG_NO_ROOM);
    assert_int_equal(MOVE(FIRST, SLOTS, 0), TD_BAG_NOT_THERE);
    assert_int_equal(MOVE(HEAD, FIRST, 0), TD_BAG_NOT_THERE);
    assert_int_equal(order(TD_BAG_DROP, SECOND, 0, 0, "potion"), TD_BAG_NOT_THERE);
    assert_string_equal(bag(), ".. .. .. p2 k1 p5 p2");
}

TEST(what_is_worn_adds_its_modifiers) {
    pack(wares, SETTING);
    give("helmet", 1);
    give("ring", 3);
    assert_int_equal(MOVE(SECOND, RING, 0), TD_BAG_WRONG_SLOT);
    assert_int_equal(MOVE(SECOND, HEAD, 0), TD_BAG_DONE);
    assert_int_equal(MOVE(HEAD, FIRST, 0), TD_BAG_WRONG_SLOT);
    assert_true(power() == 15);
    USE(THIRD);
    USE(THIRD);
    assert_string_equal(bag(), "h1 r1 r1 p3 .. r1 ..");
    assert_true(power() == 17);
    USE(HEAD);
    assert_true(power() == 12);
    assert_true(td_take_items(the.referee, the.body, "ring", 2));
    settle();
    assert_string_equal(bag(), ".. r1 .. p3 h1 .. ..");
    assert_true(power() == 11);
    USE(SECOND);
    TD_SET(the.room, at("helmet"), td_item, .modifiers = TD_ITEMS(td_modifier, {"power", .flat = 9}));
    settle();
    assert_true(power() == 20);
}

TEST(a_use_restores_or_modifies_and_starts_a_shared_cooldown) {
    pack(wares, SETTING);
    give("tonic", 2);
    give("key", 1);
    assert_int_equal(USE(FIRST), TD_BAG_NO_USE);
    td_damage(the.referee, the.body, 80, TD_NONE);
    assert_int_equal(order(TD_BAG_USE, -1, 0, 0, "potion"), TD_BAG_DONE);
    assert_true(health_of(the.body) == 50 &&
                TD_GET(the.screen, TD_ROOT, td_bag_panel).slots.items[SECOND].wait > 0);
    assert_int_equal(USE(SECOND), TD_BAG_NOT_READY);
    run(60);
    assert_true(TD_GET(the.screen, TD_ROOT, td_bag_panel).slots.items[SECOND].wait == 0);
    USE(SECOND);
    run(12);
    USE(SECOND);
    assert_true(power() == 20);
    assert_int_equal(USE(THIRD), TD_BAG_DONE);
    assert_string_equal(bag(), ".. .. .. p2 .. k1 ..");
    run_until(power() == 10, 240);
    td_damage(the.referee, the.body, 100, TD_NONE);
    assert_int_equal(USE(FIRST), TD_BAG_NOT_READY);
}

TEST(a_locked_stack_can_only_be_moved_whole) {
    pack(wares, SETTING);
    order(TD_BAG_LOCK, FIRST, 0, 0, "");
    assert_int_equal(USE(FIRST), TD_BAG_LOCKED);
    assert_int_equal(MOVE(FIRST, SECOND, 1), TD_BAG_LOCKED);
    assert_int_equal(MOVE(FIRST, SECOND, 0), TD_BAG_DONE);
    assert_int_equal(order(TD_BAG_DROP, SECOND, 0, 0, ""), TD_BAG_LOCKED);
    assert_false(td_take_items(the.referee, the.body, "potion", 1));
    order(TD_BAG_UNLOCK, -1, 0, 0, "potion");
    assert_true(td_take_items(the.referee, the.body, "potion", 3));
}

TEST(loot_goes_to_the_nearest_with_room_and_the_rest_stays) {
    pack(wares, with_players(SETTING, 2));
    td_entity other = td_rig_body(the.rig, 2);
    send_to(other, 1, 0);
    td_entity loot = lay_loot("helmet", 7, td_v3(0.4f, 0, 0));
    run(1);
    assert_int_equal(td_count_items(the.room, the.body, "helmet"), 3);
    assert_int_equal(td_count_items(the.room, other, "helmet"), 3);
    assert_int_equal(TD_GET(the.room, loot, td_loot).count, 1);
    run_until(strcmp(TD_GET(the.screen, TD_ROOT, td_bag_panel).notice, "+3 helmet") == 0, 90);
    td_take_items(the.referee, other, "potion", 3);
    run(1);
    assert_false(td_is_alive(the.room, loot));
}

TEST(what_is_dropped_is_taken_back_only_after_walking_away) {
    pack(wares, SETTING);
    order(TD_BAG_DROP, FIRST, 0, 2, "");
    run(30);
    assert_int_equal(on_the_ground("potion"), 2);
    send_to(the.body, 5, 0);
    run(1);
    send_to(the.body, 0, 0);
    settle();
    assert_string_equal(bag(), ".. .. .. p3 .. .. ..");
}

static void dungeon(td_scene *s) {
    wares(s);
    TD_ENTITY(s, .key = "rat", .position = {10, 0, 0}) {
        TD_USE(s, td_health);
        TD_USE(s, td_drops, .drops = TD_ITEMS(td_drop, {"ring", .count = 2, .most = 4}, {.item = "key"}),
               .lockSeconds = 1);
    }
    TD_ENTITY(s, .key = "piñata", .position = {-10, 2, 0}) {
        TD_USE(s, td_health);
        TD_USE(s, td_respawn, .seconds = 0.05f);
        TD_USE(s, td_drops, .drops = TD_ITEMS(td_drop, {"tonic", .oneIn = 4}));
    }
    TD_ENTITY(s, .key = "chest", .position = {0, 0, -1.9f}) {
        TD_USE(s, td_interact);
        TD_USE(s, td_key_lock, .key = "key");
        TD_USE(s, td_drops, .drops = TD_ITEMS(td_drop, {.item = "helmet"}));
    }
}

static void slay_rat(const td_step *step) {
    td_damage(step->referee, td_find_place(step->world, "rat"), 100, td_rig_body(the.rig, 2));
}

TEST(drops_are_locked_to_the_killer_for_a_time) {
    pack(dungeon, with_players(SETTING, 2));
    send_to(the.body, 10, 0);
    the.rule = slay_rat;
    run(59);
    assert_true(td_is_none(at("rat")) && on_the_ground("key") == 1);
    uint32_t rings = on_the_ground("ring");
    assert_in_range(rings, 2, 4);
    run(3);
    assert_int_equal(td_count_items(the.room, the.body, "ring"), rings);
}

TEST(each_death_rolls_once_and_loot_lands_on_the_ground_and_may_expire) {
    pack(dungeon, ALONE);
    TD_SET(the.room, TD_ROOT, td_inventory_options, .lootSeconds = 20);
    for (int deaths = 0; deaths < 200; deaths++) {
        TD_SET(the.room, at("piñata"), td_health, .current = 0);
        run(5);
    }
    assert_in_range(on_the_ground("tonic"), 30, 70);
    TD_READ_EACH(the.room, it, TD_HAVING(td_loot), TD_WITH(td_transform, lying)) {
        assert_float_equal(lying->position.y, 0, 0.001);
    }
    run(1200);
    assert_int_equal(on_the_ground("tonic"), 0);
}

TEST(a_key_opens_a_lock_once) {
    pack(dungeon, SETTING);
    TD_TAP(the.rig, 1, td_input, .interact = true);
    settle();
    assert_false(TD_GET(the.room, at("chest"), td_key_lock).open);
    assert_string_equal(TD_GET(the.screen, TD_ROOT, td_bag_panel).notice, "You need: key");
    give("key", 2);
    for (int presses = 0; presses < 2; presses++) {
        TD_TAP(the.rig, 1, td_input, .interact = true);
        settle();
    }
    assert_true(TD_GET(the.screen, at("chest"), td_key_lock).open);
    assert_int_equal(td_count_items(the.room, the.body, "key"), 1);
    assert_int_equal(on_the_ground("helmet") + td_count_items(the.room, the.body, "helmet"), 1);
}

TEST(a_bag_that_shrinks_or_an_item_that_is_no_longer_defined_loses_nothing) {
    pack(wares, SETTING);
    give("helmet", 2);
    give("ring", 1);
    USE(SECOND);
    td_destroy(the.room, at("potion"));
    assert_int_equal(order(TD_BAG_DROP, FIRST, 0, 0, ""), TD_BAG_LOCKED);
    assert_int_equal(MOVE(FIRST, SECOND, 0), TD_BAG_DONE);
    TD_SET(the.room, the.body, td_bag, .size = 2, .worn = TD_ITEMS(td_string, "ring"));
    settle();
    assert_string_equal(bag(), ".. h1 p3 h1 r1");
    assert_true(power() == 10);
}

TEST(a_character_without_a_bag_has_no_use_of_its_players_belongings) {
    pack(wares, SETTING);
    give("helmet", 1);
    assert_int_equal(td_use_item(&(td_step){.world = the.room, .referee = the.referee}, the.body, "helmet"),
                     TD_BAG_DONE);
    TD_REMOVE(the.room, at("start"), td_bag);
    settle();
    TD_REMOVE(the.room, the.body, td_bag);
    assert_false(td_give_items(the.referee, the.body, "potion", 1));
    assert_int_equal(order(TD_BAG_DROP, FIRST, 0, 0, ""), TD_BAG_NOT_THERE);
    assert_true(power() == 10);
    TD_SET(the.room, the.body, td_bag, .size = 4, .worn = TD_ITEMS(td_string, "head", "ring", "ring"));
    settle();
    assert_string_equal(bag(), "h1 .. .. p3 .. .. ..");
    assert_true(power() == 15);
}

static void storeroom(td_scene *s) {
    wares(s);
    TD_ENTITY(s, .key = "chest") {
        TD_USE(s, td_bag, .start = TD_ITEMS(td_stack, {"ring", 2}));
    }
}

TEST(a_chest_holds_items_and_only_a_bag_on_the_root_is_in_the_rooms_save) {
    pack(storeroom, ALONE);
    TD_ADD(the.room, TD_ROOT, td_bag);
    run(1);
    assert_true(td_give_items(the.referee, at("chest"), "ring", 1));
    assert_true(td_give_items(the.referee, TD_ROOT, "key", 1));
    run(2);
    assert_int_equal(td_count_items(the.room, at("chest"), "ring"), 3);
    assert_string_equal(TD_GET(the.room, TD_ROOT, td_belongings).slots.items[0].item, "key");
    TD_ADD(the.room, at("chest"), td_belongings);
    assert_false(td_rig_run(the.rig, 2, &the.error));
    assert_contains(the.error.message, "td_belongings is TD_SAVED, but is on 'chest'");
}

TEST(the_bag_is_shown_far_from_where_its_items_are_defined) {
    setting given = LOSSY;
    given.interest_radius = 10;
    pack(wares, given);
    send_to(the.body, 100, 0);
    run(90);
    give("helmet", 1);
    settle();
    td_bag_panel panel = TD_GET(the.screen, TD_ROOT, td_bag_panel);
    assert_string_equal(panel.slots.items[FIRST].title, "Red potion");
    assert_string_equal(panel.slots.items[SECOND].fits, "head");
}

static void twice(td_scene *s) {
    wares(s);
    TD_ENTITY(s, .key = "again") {
        TD_USE(s, td_item, .name = "potion");
    }
}

static void misspelt(td_scene *s) {
    TD_ENTITY(s) {
        TD_USE(s, td_loot, .item = "poiton");
    }
}

static void overpacked(td_scene *s) {
    TD_USE(s, td_bag, .size = 1, .start = TD_ITEMS(td_stack, {"potion", 6}));
}

TEST(mistakes_in_a_scene_are_named) {
    assert_contains(mistake_in(NULL, twice), "'potion' is defined twice: at 'potion' and at 'again'");
    assert_contains(mistake_in(NULL, misspelt), "`loot` behaviour names the item 'poiton'");
    assert_contains(mistake_in(packed, NULL), "`start` names the item 'potion'");
    assert_contains(mistake_in(overpacked, wares), "no room to start with 6 of 'potion'");
}

static void trail(td_scene *s) {
    dungeon(s);
    for (int i = 1; i < 8; i++) {
        TD_ENTITY(s, .position = {0, 0, 3.0f * (float)i}) {
            TD_USE(s, td_loot, .item = i % 2 ? "tonic" : "ring", .seconds = 10);
        }
    }
}

TEST(it_survives_snapshots_replays_and_a_reload) {
    pack(trail, checked(SETTING));
    TD_HOLD(the.rig, 1, td_input, .moveZ = 0.5f);
    run(140);
    td_submit_event(the.room, 1, TD_PROPS(td_bag_order, .verb = TD_BAG_USE, .item = "ring"));
    td_submit_event(the.room, 1, TD_PROPS(td_bag_order, .verb = TD_BAG_USE, .item = "tonic"));
    td_submit_event(the.room, 1, TD_PROPS(td_bag_order, .verb = TD_BAG_DROP, .from = FIRST, .count = 1));
    settle();
    assert_true(power() == 22 && on_the_ground("potion") == 1);
    assert_survives(200);
    assert_true(td_stat_of(the.room, the.body, "power") == 11);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(items_stack_and_are_given_and_taken_whole_or_not_at_all),
        BOTH_WAYS(a_move_splits_joins_and_swaps),
        BOTH_WAYS(what_is_worn_adds_its_modifiers),
        BOTH_WAYS(a_use_restores_or_modifies_and_starts_a_shared_cooldown),
        BOTH_WAYS(a_locked_stack_can_only_be_moved_whole),
        BOTH_WAYS(loot_goes_to_the_nearest_with_room_and_the_rest_stays),
        BOTH_WAYS(what_is_dropped_is_taken_back_only_after_walking_away),
        BOTH_WAYS(drops_are_locked_to_the_killer_for_a_time),
        ONCE(each_death_rolls_once_and_loot_lands_on_the_ground_and_may_expire),
        BOTH_WAYS(a_key_opens_a_lock_once),
        BOTH_WAYS(a_bag_that_shrinks_or_an_item_that_is_no_longer_defined_loses_nothing),
        BOTH_WAYS(a_character_without_a_bag_has_no_use_of_its_players_belongings),
        ONCE(a_chest_holds_items_and_only_a_bag_on_the_root_is_in_the_rooms_save),
        ONCE(the_bag_is_shown_far_from_where_its_items_are_defined),
        ONCE(mistakes_in_a_scene_are_named),
        BOTH_WAYS(it_survives_snapshots_replays_and_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
