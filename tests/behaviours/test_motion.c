// Spin, bob and trackMover.
#include "behaviours/playground.h"

static void mobile(td_scene *s) {
    field(s);
    TD_ENTITY(s, .key = "hub", .position = {5, 2, 0}) {
        TD_DRAW(s, td_shape);
        if (!TD_STATE(s, Switches).isOn) {
            TD_USE(s, td_spin);
            TD_USE(s, td_bob);
        }
        TD_ENTITY(s, .key = "arm", .position = {0, 0, -1}) {
            TD_DRAW(s, td_shape);
        }
    }
}

TEST(spin_and_bob_move_the_drawing_and_its_children_and_nothing_else) {
    start(mobile, SETTING);
    play(60);
    float before = td_quat_yaw(drawn_at(at("hub")).rotation);
    play(30);
    assert_string_equal(the.drawn, "");
    td_transform hub = drawn_at(at("hub"));
    float yaw = td_quat_yaw(hub.rotation), y = 2 + 0.2F * sinf((float)td_world_step_number(the.screen) / 30);
    assert_near(yaw - before, 0.5, 1e-3);
    assert_at(hub.position, 5, y, 0, 1e-3);
    assert_at(drawn_at(at("hub/arm")).position, 5 - sinf(yaw), y, -cosf(yaw), 1e-3);
    assert_at(where(at("hub/arm")), 5, 2, -1, 0);

    edit(TD_ROOT, TD_PROPS(Switches, .isOn = true));
    play(40);
    assert_at(drawn_at(at("hub/arm")).position, 5, 2, -1, 1e-3);
}

static void raft(td_scene *s) {
    spawn_at(s, 0, 3, 0);
    td_replicas(s);
    TD_ENTITY(s, .key = "raft", .position = {0, 1, 0},
              .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {4, 1, 4})) {
        TD_USE(s, td_bob, .height = 0.5F);
    }
}

TEST(a_kinematic_body_bobs_by_the_step_number_with_its_rider) {
    start(raft, SETTING);
    play(90);
    for (int i = 0; i < 200; i++) {
        play(1);
        float y = position_of(the.screen, at("raft")).y;
        assert_near(where(at("raft")).y, 1 + 0.5 * sin((double)td_world_step_number(the.world) / 30), 1e-4);
        assert_near(y, 1 + 0.5 * sin((double)td_world_step_number(the.screen) / 30), 1e-4);
        assert_near(drawn_at(at("raft")).position.y, y, 1e-5);
        assert_near(drawn_at(player(1)).position.y, y + 0.5, 0.01);
    }
}

static void ferry(td_scene *s) {
    spawn_at(s, 0, 0.6F, 0);
    td_replicas(s);
    TD_ENTITY(s, .key = "ferry", .collider = TD_COLLIDER(.size = {8, 1, 8})) {
        TD_USE(s, td_track_mover, .points = TD_ITEMS(td_vec3, {0, 0, 0}, {4, 0, 0}, {4, 3, 0}));
        TD_ENTITY(s, .key = "mast", .position = {0, 2, 0}) {
            TD_DRAW(s, td_shape);
        }
    }
}

TEST(a_mover_goes_round_or_back_and_forth_and_obeys_writes) {
    start(ferry, ALONE);
    play(285);
    assert_at(where(at("ferry")), 2, 1.5F, 0, 1e-4);
    assert_near(TD_GET(the.world, at("ferry"), td_track_mover).distance, 9.5, 1e-4);
    edit(at("ferry"), TD_PROPS(td_track_mover, .loop = false, .distance = 6));
    play(149);
    assert_at(where(at("ferry")), 3, 0, 0, 1e-4);
    edit(at("ferry"), TD_PROPS(td_track_mover, .speed = 0));
    play(30);
    assert_at(where(at("ferry")), 3, 0, 0, 1e-4);
    edit(at("ferry"), TD_PROPS(td_track_mover, .speed = 2, .points = TD_ITEMS(td_vec3, {7, 0, 0})));
    assert_at(where(at("ferry")), 7, 0, 0, 0);
}

TEST(a_rider_keeps_their_place_on_a_mover_that_bobs) {
    start(ferry, SETTING);
    edit(at("ferry"), TD_PROPS(td_bob, .height = 0.1F));
    play(60);
    play(1);
    td_vec3 place = td_v3_sub(drawn_at(player(1)).position, drawn_at(at("ferry")).position);
    for (int i = 0; i < 500; i++) {
        play(1);
        td_vec3 deck = drawn_at(at("ferry")).position;
        assert_at(td_v3_sub(drawn_at(player(1)).position, deck), place.x, 0.5F, place.z, 0.01);
        assert_at(td_v3_sub(drawn_at(at("ferry/mast")).position, deck), 0, 2, 0, 0.01);
    }
}

TEST(movers_go_on_through_a_reload) {
    start(ferry, ALONE);
    edit(at("ferry"), TD_PROPS(td_bob, .height = 0.1F));
    play(100);
    td_world *reloaded = td_world_migrate(the.world, TD_WORLD_DEF(.game = the.game), NULL);
    advance(reloaded, 100);
    play(100);
    assert_near(td_v3_distance(position_of(reloaded, at("ferry")), where(at("ferry"))), 0, 0);
    td_world_destroy(reloaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(spin_and_bob_move_the_drawing_and_its_children_and_nothing_else),
        BOTH_WAYS(a_kinematic_body_bobs_by_the_step_number_with_its_rider),
        ONCE(a_mover_goes_round_or_back_and_forth_and_obeys_writes),
        BOTH_WAYS(a_rider_keeps_their_place_on_a_mover_that_bobs),
        ONCE(movers_go_on_through_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
