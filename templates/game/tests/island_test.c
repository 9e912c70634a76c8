// `tandem test` runs these. They need no browser and no network, and each run plays exactly as the last.
#include "../src/rounds.h"
#include "../src/spring.h"

#include <tandem/check.h>
#include <tandem/plugins/behaviours.h>

static td_vec3 position_of(td_rig *rig, uint32_t player) {
    return TD_GET(td_rig_world(rig), td_rig_body(rig, player), td_transform).position;
}

TD_TEST(a_spring_throws_a_player_as_high_as_it_says) {
    td_rig *rig = TD_START(.players = 1);
    td_world *world = td_rig_world(rig);
    td_entity spring = td_find_place(world, "spring");
    TD_SET(world, spring, Spring, .height = 3);

    TD_HOLD(rig, 1, td_input, .moveZ = -1);
    TD_WAIT_FOR(rig, TD_GET(world, spring, Spring).readyStep != 0, td_steps(5));
    td_rig_release(rig, 1);
    TD_WAIT_FOR(rig, TD_GET(world, td_rig_body(rig, 1), td_velocity).linear.y <= 0, td_steps(2));
    TD_CHECK_NEAR(position_of(rig, 1).y, 3, 0.2);
}

TD_TEST(a_gem_that_one_player_takes_is_gone_for_the_other) {
    td_rig *rig = TD_START(.players = 2, .is_room = true, .line.latency_ms = 50);
    td_entity gem = td_find_place(td_rig_world(rig), "gems/0");
    TD_CHECK(td_is_alive(td_rig_screen(rig, 2), gem));

    TD_HOLD(rig, 1, td_input, .moveZ = -1);
    TD_WAIT_FOR(rig, !td_is_alive(td_rig_screen(rig, 2), gem), td_steps(5));
    TD_CHECK_EQUAL(TD_GET(td_rig_screen(rig, 2), td_rig_body(rig, 1), td_wallet).coins, 1);
}

TD_TEST(the_gems_come_back_after_the_last_is_taken) {
    td_rig *rig = TD_START(.players = 1);
    td_world *world = td_rig_world(rig);
    TD_RUN(rig, 1);
    uint32_t gems = TD_GET(world, TD_ROOT, Round).gemsLeft;

    td_destroy(world, td_find_place(world, "gems"));
    TD_WAIT_FOR(rig, TD_GET(world, TD_ROOT, Round).gemsLeft == 0, 5);
    TD_WAIT_FOR(rig, TD_GET(world, TD_ROOT, Round).gemsLeft == gems, td_steps(5));
}
