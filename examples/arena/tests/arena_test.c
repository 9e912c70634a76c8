#include "../src/arena.h"

#include <tandem/check.h>

static const td_line BAD_LINE = {.latency_ms = 75, .jitter_ms = 25, .loss_percent = 5};

static Career career_of(td_rig *rig, uint32_t player) {
    td_world *screen = td_rig_screen(rig, player);
    return TD_GET(screen, td_seat(screen, player), Career);
}

static td_round_phase phase_of(td_rig *rig) {
    return TD_GET(td_rig_world(rig), TD_ROOT, td_round_status).phase;
}

static uint32_t held(td_rig *rig, const char *item) {
    return td_count_items(td_rig_screen(rig, 1), td_rig_body(rig, 1), item);
}

static void go_to(td_rig *rig, float x, float z) {
    td_teleport_character(td_rig_referee(rig), td_rig_body(rig, 1),
                          (td_transform){{x, 0, z}, td_quat_identity()});
    TD_RUN(rig, 30);
}

// Each player fires at the nearest monster, where their own screen draws it, until the wave is over.
static void fight(td_rig *rig, uint32_t players) {
    TD_WAIT_FOR(rig, phase_of(rig) == TD_ROUND_PLAYING, td_steps(30));
    while (phase_of(rig) == TD_ROUND_PLAYING) {
        for (uint32_t player = 1; player <= players; player++) {
            td_world *screen = td_rig_screen(rig, player);
            td_vec3 from = td_muzzle_of(screen, td_rig_body(rig, player));
            td_entity monster = td_nearest(screen, from, TD_SEARCH(.having = TD_TRAIT_OF(Monster))).entity;
            td_vec3 feet = TD_HAS(screen, monster, td_pose) ? TD_GET(screen, monster, td_pose).position
                                                            : TD_GET(screen, monster, td_transform).position;
            TD_HOLD(rig, player, td_pointer, .from = from, .at = td_v3_add(feet, td_v3(0, 0.6f, 0)));
            TD_HOLD(rig, player, Controls, .fire = !td_is_none(monster), .comet = !td_is_none(monster));
        }
        TD_RUN(rig, 1);
    }
    TD_RUN(rig, 30);
}

TD_TEST(two_rangers_on_a_bad_line_clear_a_wave_and_are_paid) {
    td_rig *rig = TD_START(.players = 2, .is_room = true, .line = BAD_LINE);
    fight(rig, 2);
    TD_CHECK(phase_of(rig) == TD_ROUND_WON);
    TD_CHECK_EQUAL(career_of(rig, 1).kills + career_of(rig, 2).kills, 12);
    TD_CHECK_EQUAL(career_of(rig, 1).coins, career_of(rig, 1).kills + 5);
    TD_CHECK_EQUAL(TD_GET(td_rig_screen(rig, 2), TD_ROOT, Siege).wave, 2);
}

TD_TEST(a_ranger_who_does_nothing_is_overrun_and_starts_again) {
    td_rig *rig = TD_START(.players = 1);
    td_world *world = td_rig_world(rig);
    TD_SET(world, TD_ROOT, Siege, .wave = 4);
    TD_WAIT_FOR(rig, phase_of(rig) == TD_ROUND_LOST, td_steps(45));
    TD_WAIT_FOR(rig, phase_of(rig) == TD_ROUND_READY, td_steps(5));
    TD_CHECK_EQUAL(TD_GET(world, TD_ROOT, Siege).wave, 1);
    TD_CHECK(td_is_none(td_nearest(world, td_v3(0, 0, 0), TD_SEARCH(.having = TD_TRAIT_OF(Monster))).entity));
}

TD_TEST(running_firing_and_casting_are_never_corrected) {
    td_rig *rig = TD_START(.players = 1, .is_room = true, .line.latency_ms = 150);
    TD_RUN(rig, 60);
    uint64_t before = td_rig_stats(rig, 1)->corrections;
    TD_HOLD(rig, 1, td_input, .moveZ = -1, .yaw = 0.4f, .jump = true);
    TD_HOLD(rig, 1, Controls, .fire = true, .comet = true);
    TD_RUN(rig, 240);
    TD_CHECK(td_resource_of(td_rig_world(rig), td_rig_body(rig, 1), "energy").current < 100);
    TD_CHECK_EQUAL(td_rig_stats(rig, 1)->corrections, before);
}

static td_talk talk_of(td_rig *rig) {
    return TD_GET(td_rig_world(rig), td_seat(td_rig_world(rig), 1), td_talk);
}

// False if she does not offer it.
static bool answer(td_rig *rig, const char *opening) {
    td_talk talk = talk_of(rig);
    for (uint32_t i = 0; i < talk.choices.count; i++) {
        if (strncmp(talk.choices.items[i], opening, strlen(opening)) == 0) {
            td_submit_event(td_rig_world(rig), 1, TD_PROPS(td_choose, .turn = talk.turn, .choice = i));
            TD_RUN(rig, 3);
            return true;
        }
    }
    return false;
}

TD_TEST(mira_buys_shards_and_sells_what_a_ranger_can_pay_for_and_carry) {
    td_rig *rig = TD_START(.players = 1);
    TD_RUN(rig, 2);
    td_entity ranger = td_rig_body(rig, 1);
    td_give_items(td_rig_referee(rig), ranger, "shard", 30);
    go_to(rig, 0, 17);
    TD_TAP(rig, 1, td_input, .interact = true);
    TD_RUN(rig, 3);
    TD_CHECK(answer(rig, "Sell") && career_of(rig, 1).coins == 90 && held(rig, "shard") == 0);
    TD_CHECK(answer(rig, "What do you have") && !answer(rig, "A heavy barrel") && answer(rig, "Swift boots"));
    TD_CHECK(career_of(rig, 1).coins == 50 && held(rig, "boots") == 1);

    td_give_items(td_rig_referee(rig), ranger, "charm", td_room_for(td_rig_world(rig), ranger, "charm"));
    TD_CHECK(answer(rig, "What do you have") && answer(rig, "Swift boots"));
    TD_CHECK(is_named(talk_of(rig).line, "full") && career_of(rig, 1).coins == 50 && held(rig, "boots") == 1);
}

TD_TEST(a_key_opens_the_strongbox) {
    td_rig *rig = TD_START(.players = 1);
    TD_RUN(rig, 2);
    td_give_items(td_rig_referee(rig), td_rig_body(rig, 1), "key", 1);
    go_to(rig, 3.6f, 17.4f);
    TD_TAP(rig, 1, td_input, .interact = true);
    TD_RUN(rig, 3);
    go_to(rig, 4.6f, 18.6f);
    go_to(rig, 2.6f, 18.6f);
    go_to(rig, 3.6f, 19.6f);
    TD_CHECK(held(rig, "key") == 0 && held(rig, "shard") >= 5);
}

TD_TEST(progress_is_there_tomorrow) {
    td_saves *saves = td_saves_create();
    td_rig *rig = TD_START(.players = 1, .is_room = true, .saves = saves);
    TD_RUN(rig, 2);
    td_give_items(td_rig_referee(rig), td_rig_body(rig, 1), "heavyBarrel", 1);
    td_submit_event(td_rig_world(rig), 1, TD_PROPS(td_bag_order, .verb = TD_BAG_USE, .item = "heavyBarrel"));
    fight(rig, 1);
    fight(rig, 1);
    Career today = career_of(rig, 1);
    uint32_t potions = held(rig, "potion");
    td_rig_destroy(rig);

    rig = TD_START(.players = 1, .is_room = true, .saves = saves);
    TD_RUN(rig, 10);
    Career tomorrow = career_of(rig, 1);
    TD_CHECK(tomorrow.coins == today.coins && tomorrow.kills == 19 && tomorrow.bestWave == 2 &&
             tomorrow.level == 2);
    TD_CHECK_EQUAL(held(rig, "potion"), potions);
    TD_CHECK_NEAR(TD_GET(td_rig_screen(rig, 1), td_rig_body(rig, 1), td_weapon).damage, 10 * 1.05 * 2, 0.001);
    TD_CHECK_EQUAL(TD_GET(td_rig_screen(rig, 1), TD_ROOT, Record).wave, 2);
}
