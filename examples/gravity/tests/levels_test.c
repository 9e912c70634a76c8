// Two scripted players, each of whom sees only their own screen, play the levels in a room.
#include "../src/gravity.h"

#include <string.h>
#include <tandem/check.h>

typedef enum Deed {
    FINISH, // Runs on for good.
    RUN,    // To `x`. A shut gate is waited at.
    LEAP,   // Jumps, and runs to `x` over whatever is in the way.
    FLIP,   // Votes, and waits to land on the other side.
    PUSH,   // The crate to `x`.
    AWAIT,  // The other player's reaching `x`.
} Deed;

typedef struct Order {
    Deed deed;
    float x;
} Order;

typedef struct Script {
    const char *level;
    Order orders[2][12]; // Sol's and Luna's.
} Script;

static const Script SCRIPTS[] = {
    {"doors", {{{FINISH, 0}}, {{FINISH, 0}}}},
    {"turnabout",
     {{{FLIP, 0}, {RUN, 21}, {FLIP, 0}, {FINISH, 0}},
      {{RUN, 20}, {FLIP, 0}, {RUN, 34}, {FLIP, 0}, {FINISH, 0}}}},
    {"delivery",
     {{{FLIP, 0}, {PUSH, 22.4F}, {FLIP, 0}, {LEAP, 25}, {RUN, 35.2F}, {AWAIT, 33}, {FINISH, 0}},
      {{RUN, 18}, {FLIP, 0}, {RUN, 19.5F}, {LEAP, 27}, {FLIP, 0}, {FINISH, 0}}}},
};

typedef struct Actor {
    const Order *order;
    bool has_begun;
    float gravity; // When it began.
} Actor;

static const td_line ROUGH = {.latency_ms = 200, .jitter_ms = 40, .loss_percent = 10};

static float x_of(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position.x;
}

static bool is_playing(td_world *world, const char *level) {
    return strcmp(TD_GET(world, TD_ROOT, td_current_scene).name, level) == 0;
}

// Sets the player's keys, and returns whether their order is carried out.
static bool act(td_rig *rig, uint32_t player, Actor *actor) {
    td_world *screen = td_rig_screen(rig, player);
    td_entity body = td_rig_body(rig, player);
    Order order = *actor->order;
    bool is_standing = TD_GET(screen, body, td_sensors).ground &&
                       TD_GET(screen, body, td_velocity).linear.y * td_gravity_on(screen, body) >= 0;
    TD_HOLD(rig, player, td_input, .moveX = order.deed == FLIP || order.deed == AWAIT ? 0 : 1);
    if (!actor->has_begun && is_standing) {
        *actor = (Actor){actor->order, true, td_gravity_on(screen, body)};
        TD_TAP(rig, player, td_input, .jump = order.deed == LEAP, .action = order.deed == FLIP);
    }
    if (order.deed == LEAP && is_standing && TD_GET(screen, body, td_sensors).wallAhead) {
        TD_TAP(rig, player, td_input, .jump = true);
    }
    switch (order.deed) {
    case RUN:
    case LEAP:
        return actor->has_begun && x_of(screen, body) >= order.x;
    case FLIP:
        return actor->has_begun && td_gravity_on(screen, body) != actor->gravity && is_standing &&
               td_quat_rotate(TD_GET(screen, body, td_transform).rotation, td_v3(0, actor->gravity, 0)).y > 0;
    case PUSH:
        return x_of(screen, td_find_place(screen, "crate")) >= order.x;
    case AWAIT:
        return x_of(screen, td_rig_body(rig, 3 - player)) >= order.x;
    default:
        return false;
    }
}

static Progress progress_of(td_world *world) {
    return TD_GET(world, td_find_place(world, "#map"), Progress);
}

// Plays until the level is finished, or for `seconds`.
static void play(td_rig *rig, const Script *script, uint32_t players, float seconds) {
    for (uint32_t player = 1; player <= 2; player++) {
        td_rig_release(rig, player);
    }
    TD_WAIT_FOR(rig, is_playing(td_rig_screen(rig, 1), script->level), td_steps(10));
    TD_RUN(rig, 30);
    Actor actors[2] = {{.order = script->orders[0]}, {.order = script->orders[1]}};
    for (int64_t left = td_steps(seconds); left > 0 && !progress_of(td_rig_world(rig)).finishedAt; left--) {
        for (uint32_t i = 0; i < 2; i++) {
            if (players >> i & 1 && act(rig, i + 1, &actors[i])) {
                actors[i] = (Actor){.order = actors[i].order + 1};
            }
        }
        TD_RUN(rig, 1);
    }
}

static void play_through(td_line line) {
    td_rig *rig = TD_START(.players = 2, .is_room = true, .line = line);
    td_world *room = td_rig_world(rig);
    for (const Script *script = SCRIPTS; script < SCRIPTS + 3; script++) {
        play(rig, script, 3, 40);
        if (!progress_of(room).finishedAt) {
            TD_FAIL("'%s' is not finished: Sol is at %g and Luna at %g", script->level,
                    (double)x_of(room, td_rig_body(rig, 1)), (double)x_of(room, td_rig_body(rig, 2)));
        }
    }
    TD_CHECK(TD_GET(room, TD_ROOT, Journey).gems >= 8);
    TD_CHECK_EQUAL(td_refusals_of(room, 1) + td_refusals_of(room, 2), 0);
    TD_WAIT_FOR(rig, is_playing(room, "doors"), td_steps(10));
    TD_CHECK_EQUAL(TD_GET(room, TD_ROOT, Journey).gems, 0);
}

TD_TEST(two_players_finish_all_three_levels) {
    play_through((td_line){0});
}

TD_TEST(they_finish_them_on_a_rough_line_too) {
    play_through(ROUGH);
}

TD_TEST(neither_gets_far_while_the_other_stands_still) {
    for (uint32_t player = 1; player <= 2; player++) {
        for (const Script *script = SCRIPTS; script < SCRIPTS + 3; script++) {
            td_rig *rig = TD_START(.scene = script->level, .players = 2);
            play(rig, &(Script){.level = script->level}, player, 12);
            TD_CHECK(x_of(td_rig_world(rig), td_rig_body(rig, player)) < 32);
        }
    }
}

TD_TEST(spikes_send_a_player_back_to_the_last_lantern) {
    td_rig *rig = TD_START(.scene = "turnabout", .players = 2, .is_room = true, .line = ROUGH);
    td_world *screen = td_rig_screen(rig, 2);
    td_entity luna = td_rig_body(rig, 2);
    TD_HOLD(rig, 2, td_input, .moveX = 1);
    TD_WAIT_FOR(rig, x_of(screen, luna) > 25, td_steps(6));
    td_rig_release(rig, 2);
    TD_WAIT_FOR(rig, x_of(screen, luna) < 24, td_steps(3));
    TD_CHECK_NEAR(x_of(screen, luna), 21, 0.01);
    TD_CHECK_NEAR(TD_GET(screen, luna, td_transform).position.y, 12, 0.05);
}

static uint32_t broken_slabs(td_world *world) {
    uint32_t count = 0;
    TD_READ_EACH(world, it, TD_WITH(td_breakable_floor, floor)) {
        count += floor->broken;
    }
    return count;
}

TD_TEST(a_fall_through_the_bridge_ends_at_the_start_and_mends_it) {
    td_rig *rig = TD_START(.scene = "turnabout", .players = 2, .is_room = true, .line = ROUGH);
    td_world *screen = td_rig_screen(rig, 1);
    td_entity sol = td_rig_body(rig, 1);
    td_teleport_character(td_rig_referee(rig), sol, (td_transform){{41.5F, 2, 0}, td_quat_identity()});
    TD_WAIT_FOR(rig, broken_slabs(screen) == 1, td_steps(3));
    TD_WAIT_FOR(rig, x_of(screen, sol) == 3 && broken_slabs(screen) == 0, td_steps(4));
}

TD_TEST(the_crate_stops_soon_after_sol_does) {
    td_rig *rig = TD_START(.scene = "delivery", .players = 1);
    td_world *world = td_rig_world(rig);
    td_entity crate = td_find_place(world, "crate");
    TD_HOLD(rig, 1, td_input, .moveX = 1);
    TD_WAIT_FOR(rig, x_of(world, crate) > 10, td_steps(3));
    td_rig_release(rig, 1);
    TD_RUN(rig, 60);
    TD_CHECK_NEAR(x_of(world, crate), 11, 0.5);
}

TD_TEST(retry_puts_the_crate_and_gravity_back) {
    td_rig *rig = TD_START(.scene = "delivery", .players = 2, .is_room = true);
    td_world *room = td_rig_world(rig);
    play(rig, &SCRIPTS[2], 3, 6);
    TD_CHECK(x_of(room, td_find_place(room, "crate")) > 10 && td_gravity_on(room, td_rig_body(rig, 1)) > 0);
    td_rig_release(rig, 1);
    td_rig_release(rig, 2);
    TD_TAP(rig, 2, Retry, .retry = true);
    TD_RUN(rig, 60);
    TD_CHECK_NEAR(x_of(room, td_find_place(room, "crate")), 8.5, 0.01);
    TD_CHECK_NEAR(TD_GET(room, td_rig_body(rig, 1), td_transform).position.y, 2, 0.05);
    TD_CHECK_NEAR(TD_GET(room, td_rig_body(rig, 2), td_transform).position.y, 12, 0.05);
}
