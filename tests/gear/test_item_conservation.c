// Players loot, move, use and drop at random, on bad lines, while they drop out, reload, leave and come back.
// After every tick each item that was made is on the ground, in a bag, in a leaver's save, or has been used.
// TANDEM_SEEDS=N plays more seeds.
#include "gear/wares.h"

#include <stdlib.h>

enum { PEOPLE = 3, KINDS = 5, TICKS = 900 };
static const char *const ITEMS[KINDS] = {"potion", "tonic", "helmet", "ring", "key"};

typedef enum presence { HERE, CUT_OFF, GONE } presence;

static struct {
    uint64_t seed;
    struct person {
        uint32_t player;
        presence presence;
        uint32_t held[KINDS]; // As of the last step in which they had a seat.
    } people[PEOPLE];
    uint32_t made[KINDS], used[KINDS];
    uint32_t expected; // The person who is joining, whose number is not known yet.
} game;

static struct {
    uint32_t lootings, uses, refusals, reconnects, reloads, rejoins;
} seen;

static uint32_t kind_of(const char *item) {
    uint32_t kind = 0;
    while (kind < KINDS && strcmp(ITEMS[kind], item) != 0) {
        kind++;
    }
    assert_in_range(kind, 0, KINDS - 1);
    return kind;
}

static void count_bag(td_world *world, td_entity seat, uint32_t held[KINDS]) {
    td_belongings all = TD_GET(world, seat, td_belongings);
    memset(held, 0, KINDS * sizeof *held);
    assert_int_equal(all.slots.count, SLOTS);
    for (const td_slot *slot = all.slots.items; slot < all.slots.items + SLOTS; slot++) {
        if (slot->count > 0) {
            td_item item = TD_GET(world, td_find_item(world, slot->item), td_item);
            assert_true(*slot->worn ? slot->count == 1 && strcmp(slot->worn, item.worn) == 0
                                    : slot->count <= item.stack);
            held[kind_of(slot->item)] += slot->count;
        }
    }
}

// It runs after every system that moves an item, also in the ticks that the rig runs while someone joins.
static void audit(const td_step *step) {
    TD_EACH_EVENT(step, it, td_joined, joined) {
        game.people[game.expected].player = joined->player;
    }
    TD_EACH_EVENT(step, it, td_item_used, used) {
        game.used[kind_of(used->item)] += strcmp(used->item, "key") != 0;
        seen.uses++;
    }
    TD_EACH_EVENT(step, it, td_looted, looted) {
        seen.lootings++;
    }
    TD_EACH_EVENT(step, it, td_bag_refused, refused) {
        seen.refusals++;
    }
    for (struct person *person = game.people; person < game.people + PEOPLE; person++) {
        if (!td_is_none(td_seat(step->world, person->player))) {
            count_bag(step->world, td_seat(step->world, person->player), person->held);
        }
    }
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        uint32_t found = on_the_ground(ITEMS[kind]) + game.used[kind];
        for (uint32_t i = 0; i < PEOPLE; i++) {
            found += game.people[i].held[kind];
        }
        if (found != game.made[kind]) {
            fail_msg("step %lld: %u of %s were made, and %u are found", (long long)step->number,
                     game.made[kind], ITEMS[kind], found);
        }
    }
}

static void assert_holds_only_its_own(td_world *screen, uint32_t player) {
    TD_READ_EACH(screen, it, TD_HAVING(td_belongings)) {
        assert_int_equal(td_owner(screen, it.entity), player);
    }
    TD_READ_EACH(screen, it, TD_HAVING(td_modifiers)) {
        assert_int_equal(td_owner(screen, it.entity), player);
    }
}

static uint32_t pick(uint32_t bound) {
    return roll(&game.seed, bound);
}

static void play_screens(const td_step *step) {
    uint32_t player = td_local_player(step->world);
    assert_holds_only_its_own(step->world, player);
    TD_EACH_EVENT(step, it, td_looted, looted) {
        assert_true(!td_is_alive(step->world, looted->holder) ||
                    td_owner(step->world, looted->holder) == player);
    }
    // Several at once, and by a picture of the bag that is out of date.
    td_belongings all = TD_GET(step->world, td_seat(step->world, player), td_belongings);
    static const td_bag_verb VERBS[] = {TD_BAG_MOVE, TD_BAG_MOVE, TD_BAG_MOVE,   TD_BAG_USE,   TD_BAG_USE,
                                        TD_BAG_DROP, TD_BAG_LOCK, TD_BAG_UNLOCK, TD_BAG_UNLOCK};
    while (all.slots.count > 0 && pick(4) == 0) {
        td_bag_order order = {.verb = VERBS[pick(sizeof VERBS / sizeof *VERBS)]};
        order.from = (int32_t)pick(SLOTS + 2) - 1;
        order.to = (int32_t)pick(SLOTS + 1);
        order.count = pick(8) == 0 ? UINT32_MAX : pick(3);
        order.item = pick(2) ? all.slots.items[(uint32_t)order.from % SLOTS].item : "";
        td_emit(step, TD_TO_ROOM, TD_WHOLE(td_bag_order, order));
    }
}

static td_vec3 somewhere(void) {
    float x = (float)pick(5);
    return td_v3(x, 0, (float)pick(3));
}

static void come_or_go(uint32_t index) {
    struct person *person = &game.people[index];
    uint32_t way = pick(3);
    game.expected = index;
    if (person->presence == HERE && way < 2) {
        (way ? td_rig_drop : td_rig_leave)(the.rig, person->player);
        person->presence = way ? CUT_OFF : GONE;
        return;
    }
    if (person->presence == CUT_OFF && way == 0) {
        assert_ok(td_rig_reconnect(the.rig, person->player, &the.error));
        seen.reconnects++;
    } else if (person->presence != GONE && pick(2)) {
        assert_ok(td_rig_reload(the.rig, person->player, &the.error));
        seen.reloads++;
    } else {
        assert_ok(td_rig_rejoin(the.rig, person->player, &the.error));
        seen.rejoins++;
    }
    person->presence = HERE;
}

static void play_seed(uint64_t seed) {
    setting given = with_players(LOSSY, PEOPLE);
    given.seed = seed;
    start(packed, wares, given);
    memset(&game, 0, sizeof game);
    game.seed = seed;
    game.made[0] = 3 * PEOPLE;
    for (uint32_t i = 0; i < PEOPLE; i++) {
        game.people[i].player = i + 1;
    }
    the.rule = audit;
    the.screens = play_screens;
    for (int tick = 0; tick < TICKS; tick++) {
        uint32_t index = pick(PEOPLE), chance = pick(200);
        td_entity body = TD_GET(the.room, td_seat(the.room, game.people[index].player), td_player).body;
        if (chance < 8) {
            uint32_t kind = pick(KINDS), count = 1 + pick(4);
            lay_loot(ITEMS[kind], count, somewhere());
            game.made[kind] += count;
        } else if (chance < 24) {
            td_teleport_character(the.referee, body, (td_transform){somewhere(), td_quat_identity()});
        } else if (chance < 28) {
            td_damage(the.referee, body, 40, TD_NONE);
        } else if (chance < 32) {
            come_or_go(index);
        }
        run(1);
    }
    // What a leaver was last seen with must be what their save gives back.
    for (game.expected = 0; game.expected < PEOPLE; game.expected++) {
        assert_ok(td_rig_rejoin(the.rig, game.people[game.expected].player, &the.error));
    }
    run(2);
}

TEST(no_order_of_messages_and_disconnects_makes_or_loses_an_item) {
    const char *wanted = getenv("TANDEM_SEEDS");
    for (uint64_t seed = 1; seed <= (wanted ? strtoull(wanted, NULL, 10) : 2); seed++) {
        play_seed(seed);
    }
    print_message("%u lootings, %u uses, %u refusals, %u reconnects, %u reloads, %u rejoins\n", seen.lootings,
                  seen.uses, seen.refusals, seen.reconnects, seen.reloads, seen.rejoins);
    assert_true(seen.lootings && seen.uses && seen.refusals && seen.reconnects && seen.reloads &&
                seen.rejoins);
}

static uint64_t bytes_to(uint32_t watcher, bool is_rummaging) {
    start(packed, wares, with_players(STEADY, 2));
    the.screens = send_orders;
    for (int32_t i = 0; is_rummaging && i < 12; i++) {
        td_give_items(the.referee, the.body, ITEMS[i % KINDS], 1);
        unsent.player = 1;
        unsent.order = (td_bag_order){i % 4 ? TD_BAG_MOVE : TD_BAG_LOCK, "", FIRST + i % 4, FIRST + i % 3, 0};
        run(5);
    }
    run(is_rummaging ? 30 : 90);
    return td_rig_stats(the.rig, watcher)->bytes_in;
}

TEST(what_a_player_does_in_their_bag_adds_not_one_byte_to_anothers_stream) {
    assert_int_equal(bytes_to(2, true), bytes_to(2, false));
    assert_true(bytes_to(1, true) > bytes_to(1, false) + 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ONCE(no_order_of_messages_and_disconnects_makes_or_loses_an_item),
        ONCE(what_a_player_does_in_their_bag_adds_not_one_byte_to_anothers_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
