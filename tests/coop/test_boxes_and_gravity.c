// Boxes, character types, the vote and the world's bounds.
#include "puzzle.h"

static void box_and_plate(td_scene *s) {
    TD_ENTITY(s, .key = "box", .position = {3, 0.5f, 0}) {
        TD_USE(s, td_box, .player = 2);
    }
    TD_ENTITY(s, .key = "plate", .position = {0, 0.05f, 0},
              .collider = TD_COLLIDER(.size = {0.4f, 0.1f, 2}, .sensor = true)) {
        TD_USE(s, td_pressure_plate);
    }
    TD_ENTITY(s, .key = "stated", .position = {0, 0.5f, 9},
              .authority = TD_AUTHORITY(.mode = TD_AUTHORITY_SERVER)) {
        TD_USE(s, td_box);
    }
}

static bool is_triggered(td_world *world) {
    return TD_GET(world, at("plate"), td_pressure_plate).triggered;
}

PUZZLE(a_box_gives_way_at_once_to_its_player_and_holds_a_plate) {
    start_puzzle(state, box_and_plate);
    assert_int_equal(td_relation_to(screen(2), at("box")),
                     the.how->is_room ? TD_RELATION_LOCAL : TD_RELATION_REMOTE);
    assert_int_equal(td_relation_to(screen(1), at("box")), TD_RELATION_REMOTE);
    assert_int_equal(TD_GET(the.room, at("stated"), td_authority).mode, TD_AUTHORITY_SERVER);
    go(2, -1);
    WAIT_FOR(own_position(2).x < 3.9f);
    run(6);
    assert_true(position_in(screen(2), at("box")).x < 2.8f);
    go(2, -0.3f);
    WAIT_FOR(is_triggered(screen(2)));
    assert_true(position_in(screen(2), at("box")).x > 0.55f);
    run(8);
    go(2, 1);
    for (int tick = 0; tick < SETTLED; tick++) {
        run(1);
        assert_true(is_triggered(screen(2)));
    }
    assert_true(is_triggered(screen(1)));
    assert_float_equal(position_in(screen(1), at("box")).x, position_in(screen(2), at("box")).x, 0.01);
    assert_replays();
    end_puzzle();
}

static void give_type(const char *spawn, const char *name, bool is_reversed) {
    TD_SET(the.room, at(spawn), td_character_type, .name = name, .reversed = is_reversed);
}

PUZZLE(the_room_takes_a_box_whose_owner_leaves_and_gives_it_to_the_next_of_that_type) {
    start_puzzle(state, box_and_plate);
    give_type("east", "porter", false);
    TD_SET(the.room, at("box"), td_box, .characterType = "porter");
    td_teleport(td_rig_referee(the.rig), at("box"), (td_transform){{0, 7, 0}, td_quat_identity()});
    WAIT_FOR(position_in(the.room, at("box")).y < 6);
    td_rig_leave(the.rig, 2);
    WAIT_FOR(is_triggered(screen(1)));
    assert_int_equal(td_relation_to(the.room, at("box")), TD_RELATION_LOCAL);
    walk_to(1, -0.5f);
    run(2 * SETTLED);
    float left_at = position_in(the.room, at("box")).x;
    assert_true(left_at > 0.2f);

    uint32_t heir = join();
    WAIT_FOR(td_relation_to(screen(heir), at("box")) == TD_RELATION_LOCAL);
    run(SETTLED);
    assert_float_equal(position_in(screen(heir), at("box")).x, left_at, 0.02);
    end_puzzle();
}

// ---- The vote

static void voting_hall(td_scene *s) {
    TD_ENTITY(s, .key = "vote") {
        TD_USE(s, td_gravity_vote);
    }
    TD_ENTITY(s, .key = "box", .position = {0, 0.5f, 0}) {
        TD_USE(s, td_box);
        TD_USE(s, td_gravity, .scale = 2);
    }
    TD_ENTITY(s, .key = "ball", .position = {0, 0.5f, 5}, .collider = TD_COLLIDER(.kind = TD_DYNAMIC)) {
    }
}

static void vote(uint32_t player) {
    TD_TAP(the.rig, player, td_input, .action = true);
    run(SETTLED + 30);
}

static void assert_heights(float first, float second, float box) {
    for (uint32_t player = 1; player <= 2; player++) {
        assert_float_equal(position_in(screen(player), body(1)).y, first, 0.05);
        assert_float_equal(position_in(screen(player), body(2)).y, second, 0.05);
        assert_float_equal(position_in(screen(player), at("box")).y, box, 0.05);
        assert_float_equal(position_in(screen(player), at("ball")).y, 0.5, 0.05);
    }
}

PUZZLE(gravity_flips_for_characters_and_boxes_when_all_have_voted) {
    start_puzzle(state, voting_hall);
    give_type("east", "bat", true);
    vote(1);
    assert_int_equal(TD_GET(screen(2), at("vote"), td_gravity_vote).votes, 1);
    vote(1);
    vote(2);
    assert_heights(0, 8, 0.5f);
    vote(1);
    run(30);
    assert_heights(8, 0, 7.5f);
    assert_true(TD_GET(screen(1), body(1), td_sensors).ground && !TD_HAS(screen(1), body(2), td_voted));
    assert_float_equal(TD_GET(screen(2), at("box"), td_gravity).scale, -2, 0);
    assert_true(TD_GET(screen(1), TD_ROOT, Heard).flips == 1 && TD_GET(screen(2), TD_ROOT, Heard).flips == 1);

    assert_true(td_restart_scene(td_rig_referee(the.rig)));
    run(SETTLED + 30);
    assert_heights(0, 0, 0.5f);
    end_puzzle();
}

PUZZLE(a_leaver_need_not_vote_and_a_joiner_falls_as_the_rest_do) {
    start_puzzle(state, voting_hall);
    vote(1);
    td_rig_leave(the.rig, 2);
    WAIT_FOR(TD_GET(screen(1), at("vote"), td_gravity_vote).flipped);
    uint32_t late = join();
    WAIT_FOR(own_position(late).y > 7.9f);
    assert_replays();
    end_puzzle();
}

// ---- Types

static void nothing(td_scene *s) {
    (void)s;
}

// Runs until the stage draws or plays that.
static void await_on(tdi_stage *stage, const char *first, const char *second) {
    const char *changes = "";
    WAIT_FOR(strstr(changes = changes_on(stage), first));
    assert_contains(changes, second);
}

PUZZLE(sensors_choose_a_types_frames_and_sounds) {
    start_puzzle(state, nothing);
    TD_SET(the.room, at("ceiling"), td_transform, .position = {0, 2.9f, 0});
    TD_SET(the.room, at("east"), td_collider, .size = {1, 4, 1});
    TD_SET(the.room, at("west"), td_character_type, .image = "hero", .jumpSound = "jump", .landSound = "land",
           .bumpSound = "bump",
           .clips =
               TD_ITEMS(td_stance_clip, {TD_STANCE_IDLE, 10, 1, 1}, {TD_STANCE_RUN, 11, 4, 8},
                        {TD_STANCE_PUSH, 15, 1, 1}, {TD_STANCE_JUMP, 16, 1, 1}, {TD_STANCE_BUMP, 17, 1, 1}));
    tdi_stage *stage = tdi_stage_create(screen(1), NULL);
    await_on(stage, "\"frame\":10", "\"flipY\":false");
    TD_TAP(the.rig, 1, td_input, .jump = true);
    await_on(stage, "\"frame\":16", "\"sound\":\"jump\"");
    await_on(stage, "\"frame\":17", "\"sound\":\"bump\"");
    await_on(stage, "\"frame\":10", "\"hero\"");
    await_on(stage, "\"sound\":\"land\"", "\"play\"");
    go(1, -1);
    await_on(stage, "\"frame\":11,\"frames\":4", "\"flipX\":true");
    go(1, 1);
    await_on(stage, "\"frame\":15", "\"flipX\":false");
    TD_SET(the.room, at("west"), td_character_type, .reversed = true);
    await_on(stage, "\"flipY\":true", "\"hero\"");
    tdi_stage_destroy(stage);
    end_puzzle();
}

// ---- Bounds

static void bounded_hall(td_scene *s) {
    TD_ENTITY(s) {
        TD_USE(s, td_world_bounds, .size = {20, 20, 20});
    }
    TD_ENTITY(s, .key = "box", .position = {-7, 0.5f, 0}) {
        TD_USE(s, td_box);
    }
}

PUZZLE(what_leaves_the_bounds_is_sent_back_once) {
    start_puzzle(state, bounded_hall);
    go(1, -1);
    WAIT_FOR(own_position(1).x < -10.1f || own_position(1).x > -4.9f ||
             TD_GET(screen(1), TD_ROOT, Heard).sentBack == 2);
    go(1, 0);
    run(2 * SETTLED);
    assert_float_equal(own_position(1).x, -5, 0.5);
    assert_float_equal(position_in(screen(2), at("box")).x, -7, 0.05);
    assert_int_equal(TD_GET(screen(2), TD_ROOT, Heard).sentBack, 2);
    assert_replays();
    end_puzzle();
}

static void list_without_coop(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_SCENE(b, hall);
}

PUZZLE(the_plugin_changes_nothing_in_a_scene_that_does_not_use_it) {
    open_puzzle(state, nothing);
    td_game *game = td_game_create(TD_GAME_DEF(list_without_coop), NULL);
    td_rig *plain = td_rig_create(TD_RIG_DEF(.game = game, .scene = "hall", .players = 2, .seed = 7), NULL);
    td_rig *const rigs[] = {the.rig, plain};
    for (size_t i = 0; i < TDI_COUNT(rigs); i++) {
        TD_HOLD(rigs[i], 1, td_input, .moveX = 1, .action = true);
        TD_HOLD(rigs[i], 2, td_input, .jump = true, .action = true);
        assert_true(td_rig_run(rigs[i], 30, NULL));
    }
    assert_int_equal(td_world_hash(the.room), td_world_hash(td_rig_world(plain)));
    td_rig_destroy(plain);
    td_game_destroy(game);
    end_puzzle();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EVERYWHERE(a_box_gives_way_at_once_to_its_player_and_holds_a_plate),
        IN_ROOMS(the_room_takes_a_box_whose_owner_leaves_and_gives_it_to_the_next_of_that_type),
        EVERYWHERE(gravity_flips_for_characters_and_boxes_when_all_have_voted),
        EVERYWHERE(a_leaver_need_not_vote_and_a_joiner_falls_as_the_rest_do),
        IN(a_leaver_need_not_vote_and_a_joiner_falls_as_the_rest_do, PREDICTED),
        IN(sensors_choose_a_types_frames_and_sounds, ALONE),
        IN(sensors_choose_a_types_frames_and_sounds, ROUGH),
        EVERYWHERE(what_leaves_the_bounds_is_sent_back_once),
        IN(the_plugin_changes_nothing_in_a_scene_that_does_not_use_it, ALONE),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
