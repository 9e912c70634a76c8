// Bodies that change hands, or that the room moves under their owner: teleports, pushes, loans and lifts.
#include "net/proving_ground.h"

static void yard(td_scene *s) {
    level_ground(s);
    TD_ENTITY(s, .key = "crate", .position = {10, 0.5f, 0}, .collider = TD_COLLIDER(.kind = TD_DYNAMIC)) {
    }
    for (int i = 0; i < 2; i++) {
        TD_ENTITY(s, .key = td_key(s, "ball%d", i), .position = {0, 0.5f, -2 - 3 * (float)i},
                  .collider =
                      TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC, .linearDamping = 1)) {
            TD_USE(s, td_lendable);
        }
    }
    TD_ENTITY(s, .key = "ferry", .position = {30, 1, 0},
              .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {6, 0.4f, 6})) {
        TD_USE(s, td_track_mover, .points = TD_ITEMS(td_vec3, {30, 1, 0}, {130, 41, 0}), .speed = 3);
    }
}

static void build(td_builder *b) {
    list_proving_plugins(b);
    TD_SCENE(b, yard);
}

static session open_yard(td_line line) {
    return open_session(build, TD_RIG_DEF(.scene = "yard", .players = 2, .line = line));
}

static void expect_agreement(session s, td_entity entity) {
    assert_within(place_of(td_rig_screen(s.rig, 1), entity), place_of(s.room, entity), 0.01);
    assert_within(place_of(td_rig_screen(s.rig, 2), entity), place_of(s.room, entity), 0.01);
}

static void close_unrefused(session s) {
    assert_int_equal(td_refused_commands(s.room), 0);
    close_session(s);
}

TEST(a_teleport_stands_against_moves_in_flight_and_is_not_drawn_on_its_way) {
    session s = open_yard(LAGGING);
    td_entity body = td_rig_body(s.rig, 1);
    TD_HOLD(s.rig, 1, td_input, .moveZ = 1);
    run(s, 60);
    td_vec3 to = td_v3_add(place_of(s.room, body), td_v3(1.5f, 0, 0));
    assert_true(td_teleport(td_rig_referee(s.rig), body, (td_transform){to, td_quat_identity()}));
    for (int tick = 0; tick < 90; tick++) {
        run(s, 1);
        float drawn = drawn_place_of(td_rig_screen(s.rig, 2), body).x;
        assert_true(place_of(s.room, body).x == 1.5f && (drawn == 0 || drawn == 1.5f));
    }
    assert_true(place_of(s.room, body).z > to.z + 4);
    assert_int_equal(td_rig_stats(s.rig, 1)->corrections, 0);
    close_unrefused(s);
}

TEST(a_teleport_to_where_the_room_has_a_player_brings_their_client_back_too) {
    session s = open_yard(LAGGING);
    td_entity body = td_rig_body(s.rig, 1);
    TD_HOLD(s.rig, 1, td_input, .moveX = 1);
    run(s, 8);
    td_rig_release(s.rig, 1);
    td_teleport(td_rig_referee(s.rig), body, TD_GET(s.room, body, td_transform));
    run(s, 60);
    assert_within(place_of(td_rig_screen(s.rig, 1), body), td_v3(0, 0, 0), 0.01);
    close_unrefused(s);
}

TEST(a_velocity_that_the_room_holds_for_many_steps_is_one_push) {
    session s = open_yard(LAGGING);
    td_entity body = td_rig_body(s.rig, 1);
    float highest = 0;
    for (int tick = 0; tick < 120; tick++) {
        if (tick < 12) {
            TD_SET(s.room, body, td_velocity, .linear = {0, 10, 0});
        }
        run(s, 1);
        highest = fmaxf(highest, place_of(s.room, body).y);
    }
    assert_float_equal(highest, 2.5, 0.15);
    close_unrefused(s);
}

TEST(a_body_goes_from_client_to_client_to_the_room_and_each_new_owners_first_move_counts) {
    session s = open_yard(LAGGING);
    td_entity crate = td_find_place(s.room, "crate");
    for (uint32_t player = 1; player <= 2; player++) {
        td_world *screen = td_rig_screen(s.rig, player);
        td_hand_over(td_rig_referee(s.rig), crate, player);
        td_vec3 handed = place_of(s.room, crate);
        assert_true(TD_RUN_UNTIL(s.rig, td_simulates(screen, crate), 60, NULL));
        assert_within(place_of(screen, crate), handed, 0.001);
        TD_SET(screen, crate, td_velocity, .linear = {0, 0, 8});
        run(s, 1);
        td_vec3 first = place_of(screen, crate);
        assert_true(TD_RUN_UNTIL(s.rig, place_of(s.room, crate).z != handed.z, 60, NULL));
        assert_within(place_of(s.room, crate), first, 0.002);
    }
    td_hand_over(td_rig_referee(s.rig), crate, 0);
    run(s, 180);
    assert_true(place_of(s.room, crate).z > 2);
    expect_agreement(s, crate);
    close_unrefused(s);
}

TEST(a_prop_stays_where_a_player_left_it_when_they_go) {
    session s = open_yard(ROUGH);
    td_entity crate = td_find_place(s.room, "crate");
    td_hand_over(td_rig_referee(s.rig), crate, 1);
    send_to(s, 1, td_v3(10, 0, 2));
    run(s, 40);
    TD_HOLD(s.rig, 1, td_input, .moveZ = -1);
    run(s, 60);
    td_rig_release(s.rig, 1);
    run(s, 120);
    td_vec3 left = place_of(td_rig_screen(s.rig, 1), crate);
    assert_true(left.z < -2);
    td_rig_leave(s.rig, 1);
    run(s, 90);
    assert_true(td_simulates(s.room, crate));
    assert_within(place_of(td_rig_screen(s.rig, 2), crate), left, 0.02);
    close_unrefused(s);
}

TEST(an_owned_prop_that_flies_or_races_is_set_back) {
    session s = open_yard(LAGGING);
    td_entity crate = td_find_place(s.room, "crate");
    td_world *cheat = td_rig_screen(s.rig, 1);
    TD_SET(s.room, crate, td_move_limits, .speed = 6);
    td_hand_over(td_rig_referee(s.rig), crate, 1);
    run(s, 30);
    TD_SET(cheat, crate, td_transform, .position = {15, 0.5f, 0});
    run(s, 40);
    assert_int_equal(verdicts(s, TD_REFUSED_TOO_FAST), 1);
    for (int tick = 0; tick < 240; tick++) {
        TD_SET(cheat, crate, td_velocity, .linear = {0, 4, 0});
        run(s, 1);
        assert_within(place_of(s.room, crate), td_v3(10, 0.5f, 0), 2.5);
    }
    assert_true(verdicts(s, TD_REFUSED_FLYING) > 0);
    close_session(s);
}

static float run_into_the_balls(td_rig *rig) {
    TD_HOLD(rig, 1, td_input, .moveZ = -1);
    assert_true(td_rig_run(rig, 40, NULL));
    td_rig_release(rig, 1);
    return place_of(td_rig_screen(rig, 1), td_rig_body(rig, 1)).z;
}

TEST(a_lent_ball_gives_way_as_soon_as_played_alone_and_goes_back_at_rest) {
    tape recording = {0};
    session s = open_session(
        build, TD_RIG_DEF(.scene = "yard", .players = 2, .line = ROUGH, .recording = tape_sink(&recording)));
    td_rig *alone = td_rig_create(TD_RIG_DEF(.game = s.game, .scene = "yard", .players = 1), NULL);
    assert_true(td_rig_run(alone, 40, NULL));
    assert_float_equal(run_into_the_balls(s.rig), run_into_the_balls(alone), 0.05);
    td_entity balls[] = {td_find_place(s.room, "ball0"), td_find_place(s.room, "ball1")};
    assert_true(TD_RUN_UNTIL(
        s.rig, tdi_holder_of(s.room, balls[0]) == 1 && tdi_holder_of(s.room, balls[1]) == 1, 90, NULL));
    for (float last = 0; td_simulates(td_rig_screen(s.rig, 1), balls[1]); run(s, 1)) {
        float now = place_of(td_rig_screen(s.rig, 1), balls[1]).z;
        assert_true(now <= last + 0.001f && td_rig_ticks(s.rig) < 900);
        last = now;
    }
    run(s, 120);
    assert_true(td_rig_run(alone, 600, NULL));
    for (int i = 0; i < 2; i++) {
        assert_int_equal(td_relation_to(s.room, balls[i]), TD_RELATION_LOCAL);
        assert_within(place_of(s.room, balls[i]), place_of(td_rig_world(alone), balls[i]), 0.5);
        expect_agreement(s, balls[i]);
    }
    assert_replays(s, &recording);
    td_rig_destroy(alone);
    close_unrefused(s);
    tape_free(&recording);
}

TEST(of_two_players_who_reach_a_ball_together_one_gets_it_and_all_agree) {
    session s = open_yard(LAGGING);
    td_entity ball = td_find_place(s.room, "ball0");
    send_to(s, 2, td_v3(2, 0, -2));
    run(s, 40);
    TD_HOLD(s.rig, 1, td_input, .moveZ = -1);
    TD_HOLD(s.rig, 2, td_input, .moveX = -1);
    td_world *first = td_rig_screen(s.rig, 1), *second = td_rig_screen(s.rig, 2);
    assert_true(TD_RUN_UNTIL(s.rig, td_simulates(first, ball) && td_simulates(second, ball), 60, NULL));
    td_rig_release(s.rig, 1);
    td_rig_release(s.rig, 2);
    run(s, 30);
    assert_true(td_simulates(first, ball) != td_simulates(second, ball));
    assert_true(TD_RUN_UNTIL(s.rig, td_simulates(s.room, ball), 900, NULL));
    run(s, 120);
    expect_agreement(s, ball);
    close_unrefused(s);
}

TEST(a_borrower_that_flies_off_with_a_ball_loses_it) {
    session s = open_yard(LAGGING);
    td_entity ball = td_find_place(s.room, "ball0");
    td_world *cheat = td_rig_screen(s.rig, 1);
    run_into_the_balls(s.rig);
    assert_true(td_simulates(cheat, ball));
    for (int tick = 0; tick < 90; tick++) {
        if (td_simulates(cheat, ball)) {
            TD_SET(cheat, ball, td_velocity, .linear = {0, 4, 0});
        }
        run(s, 1);
        assert_true(place_of(s.room, ball).y < 3.5f);
    }
    assert_true(td_simulates(s.room, ball) && !td_simulates(cheat, ball));
    close_session(s);
}

TEST(a_teleported_ball_stays_teleported_though_a_player_has_just_taken_it) {
    session s = open_yard(LAGGING);
    td_entity ball = td_find_place(s.room, "ball0");
    TD_HOLD(s.rig, 1, td_input, .moveZ = -1);
    assert_true(TD_RUN_UNTIL(s.rig, td_simulates(td_rig_screen(s.rig, 1), ball), 60, NULL));
    td_rig_release(s.rig, 1);
    td_teleport(td_rig_referee(s.rig), ball, (td_transform){{2, 0.5f, -2}, td_quat_identity()});
    run(s, 120);
    assert_within(place_of(s.room, ball), td_v3(2, 0.5f, -2), 0.02);
    expect_agreement(s, ball);
    close_unrefused(s);
}

TEST(a_rider_is_on_the_lift_in_the_room_and_on_every_screen) {
    session s = open_yard(ROUGH);
    td_entity body = td_rig_body(s.rig, 1), ferry = td_find_place(s.room, "ferry");
    send_to(s, 1, td_v3_add(place_of(s.room, ferry), td_v3(1, 1, 0)));
    run(s, 150);
    td_world *own = td_rig_screen(s.rig, 1), *other = td_rig_screen(s.rig, 2);
    td_vec3 spot = td_v3_sub(place_of(own, body), place_of(own, ferry));
    assert_float_equal(spot.y, 0.2, 0.02);
    for (int tick = 0; tick < 200; tick++) {
        if (tick == 100) {
            td_rig_stall(s.rig, 1, 10);
        }
        run(s, 1);
        assert_within(td_v3_sub(place_of(s.room, body), place_of(s.room, ferry)), spot, 0.05);
        assert_within(td_v3_sub(drawn_place_of(other, body), drawn_place_of(other, ferry)), spot, 0.25);
    }
    close_unrefused(s);
}

static void hoists(td_scene *s) {
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn);
    }
    TD_ENTITY(s, .key = "hoist", .position = {0, -0.2f, 0},
              .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {3, 0.4f, 3})) {
    }
}

static void list_hoists(td_builder *b) {
    list_proving_plugins(b);
    TD_SCENE(b, hoists);
}

TEST(a_rider_stays_on_a_fast_lift_through_a_hidden_tab_or_an_outage) {
    for (int kind = 0; kind < 8; kind++) {
        bool is_streamed = kind & 1, is_outage = kind & 2;
        int ticks = kind & 4 ? 400 : 45;
        session s = open_session(list_hoists, TD_RIG_DEF(.scene = "hoists", .players = 1, .line = LAGGING));
        td_entity hoist = td_find_place(s.room, "hoist"), body = td_rig_body(s.rig, 1);
        td_vec3 home = place_of(s.room, hoist), reach = {6, 4, 0};
        if (is_streamed) {
            run(s, 188 - (int)td_world_step_number(s.room)); // Its sine is 0 then.
            TD_SET(s.room, hoist, Swing, .home = home, .reach = reach);
        } else {
            TD_SET(s.room, hoist, td_track_mover, .speed = 4,
                   .points = TD_ITEMS(td_vec3, home, td_v3_scale(reach, 20)));
        }
        run(s, 60);
        td_rig_stall(s.rig, 1, is_outage ? 0 : ticks);
        td_rig_set_line(s.rig, 1, is_outage ? (td_line){.loss_percent = 100} : LAGGING);
        run(s, ticks);
        td_rig_set_line(s.rig, 1, LAGGING);
        run(s, 150);
        if (td_v3_distance(place_of(s.room, body), place_of(s.room, hoist)) > 1 ||
            td_rig_stats(s.rig, 1)->corrections) {
            fail_msg("kind %d: the rider fell off or was set back", kind);
        }
        close_session(s);
    }
}

TEST(a_player_whose_line_is_cut_holds_still_and_then_plays_on) {
    session s = open_yard(LAGGING);
    td_entity body = td_rig_body(s.rig, 1);
    TD_HOLD(s.rig, 1, td_input, .moveZ = 1);
    td_rig_set_line(s.rig, 1, (td_line){.loss_percent = 100});
    run(s, 600);
    assert_in_range(place_of(td_rig_screen(s.rig, 1), body).z, 14, 15);
    td_rig_set_line(s.rig, 1, LAGGING);
    run(s, 180);
    assert_true(place_of(s.room, body).z > 20);
    close_unrefused(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_teleport_stands_against_moves_in_flight_and_is_not_drawn_on_its_way),
        cmocka_unit_test(a_teleport_to_where_the_room_has_a_player_brings_their_client_back_too),
        cmocka_unit_test(a_velocity_that_the_room_holds_for_many_steps_is_one_push),
        cmocka_unit_test(a_body_goes_from_client_to_client_to_the_room_and_each_new_owners_first_move_counts),
        cmocka_unit_test(a_prop_stays_where_a_player_left_it_when_they_go),
        cmocka_unit_test(an_owned_prop_that_flies_or_races_is_set_back),
        cmocka_unit_test(a_lent_ball_gives_way_as_soon_as_played_alone_and_goes_back_at_rest),
        cmocka_unit_test(of_two_players_who_reach_a_ball_together_one_gets_it_and_all_agree),
        cmocka_unit_test(a_borrower_that_flies_off_with_a_ball_loses_it),
        cmocka_unit_test(a_teleported_ball_stays_teleported_though_a_player_has_just_taken_it),
        cmocka_unit_test(a_rider_is_on_the_lift_in_the_room_and_on_every_screen),
        cmocka_unit_test(a_rider_stays_on_a_fast_lift_through_a_hidden_tab_or_an_outage),
        cmocka_unit_test(a_player_whose_line_is_cut_holds_still_and_then_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
