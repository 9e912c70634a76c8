// Lag compensation. Player 1 stands at the origin and shoots at what their screen shows.
#include "net/proving_ground.h"

// On TD_ROOT of the room: what the last shot met.
TD_TRAIT(Shot, "shot", TD_U32(count, 0), TD_REF(ray), TD_REF(ball), TD_REF(plain), TD_U32(overlaps, 0),
         TD_VEC3(seen, 0, 0, 0), TD_F32(distance, 0));
TD_TRAIT(Aim, "aim", TD_PLAYER_INPUT, TD_VEC3(at, 0, 0, 0, TD_PRECISION(1.0 / 256)), TD_BOOL(fire, false));

static const td_vec3 EYE = {0, 0.7f, 0};

static void shoot(const td_step *step) {
    td_world *world = step->world;
    Aim aim = TD_GET(world, td_seat(world, 1), Aim);
    if (!aim.fire) {
        return;
    }
    td_body_filter *filter = TD_BODY_FILTER(.kinds = TD_FIND_COLLIDERS | TD_FIND_WALKERS,
                                            .ignore = TD_GET(world, td_seat(world, 1), td_player).body);
    td_vec3 way = td_v3_sub(aim.at, EYE);
    Shot shot = {.count = TD_GET(world, TD_ROOT, Shot).count + 1,
                 .plain = td_cast_ray(world, EYE, way, 100, filter).entity};
    filter->seen_by = 1;
    td_hit hit = td_cast_ray(world, EYE, way, INFINITY, filter);
    shot.ray = hit.entity;
    shot.distance = hit.distance;
    shot.ball =
        td_cast_shape(world,
                      TD_VOLUME(.shape = TD_COLLIDER_SPHERE, .extent = {0.2f, 0.2f, 0.2f}, .position = EYE),
                      way, 100, filter)
            .entity;
    shot.overlaps =
        td_overlap(world, TD_VOLUME(.extent = {0.1f, 0.1f, 0.1f}, .position = aim.at), filter, NULL, 0);
    shot.seen = td_seen_position(world, 1, hit.entity);
    TD_PUT(world, TD_ROOT, Shot, shot);
}

TD_PLUGIN(rifle_plugin, b, .name = "rifle", .description = "Shoots for player 1.") {
    TD_LIST_TRAIT(b, Shot);
    TD_LIST_TRAIT(b, Aim);
    TD_SYSTEM(b, TD_RULES, shoot);
}

static void range(td_scene *s) {
    level_ground(s);
    block(s, "wall", td_v3(0, 1, 10), td_v3(100, 2, 0.2f));
    block(s, "door", td_v3(-10, 1, 0), td_v3(0.2f, 2, 2));
    block(s, "shed", td_v3(-20, 1, 0), td_v3(2, 2, 2));
    TD_ENTITY(s, .key = "ferry", .position = {20, 3, -50},
              .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {6, 0.1f, 6})) {
        TD_USE(s, td_track_mover, .points = TD_ITEMS(td_vec3, {20, 0.1f, -30}, {20, 0.1f, 0}), .speed = 4);
    }
}

static void build_without_rewind(td_builder *b) {
    list_proving_plugins(b);
    TD_USE_PLUGIN(b, rifle_plugin);
    TD_SCENE(b, range);
}

static void build(td_builder *b) {
    build_without_rewind(b);
    TD_USE_PLUGIN(b, td_rewind_plugin, TD_PROPS(td_rewind_options, .limit = 0.6f));
}

static Shot fire_at(session s, td_vec3 at) {
    uint32_t count = TD_GET(s.room, TD_ROOT, Shot).count;
    TD_TAP(s.rig, 1, Aim, .at = at, .fire = true);
    assert_true(TD_RUN_UNTIL(s.rig, TD_GET(s.room, TD_ROOT, Shot).count > count, 120, NULL));
    return TD_GET(s.room, TD_ROOT, Shot);
}

static td_vec3 chest_of_player_2(session s) {
    return td_v3_add(drawn_place_of(td_rig_screen(s.rig, 1), td_rig_body(s.rig, 2)), EYE);
}

static session open_range(td_line line, float z) {
    session s = open_session(build, TD_RIG_DEF(.scene = "range", .players = 2, .line = line));
    send_to(s, 2, td_v3(-12, 0, z));
    TD_HOLD(s.rig, 2, td_input, .moveX = 1);
    run(s, 120);
    return s;
}

TEST(a_shot_at_what_a_lagging_player_saw_hits) {
    session s = open_range((td_line){.latency_ms = 150, .jitter_ms = 20}, -10);
    for (int shots = 0; shots < 10; shots++) {
        td_vec3 chest = chest_of_player_2(s);
        Shot shot = fire_at(s, chest);
        assert_same(shot.ray, td_rig_body(s.rig, 2));
        assert_same(shot.ball, shot.ray);
        assert_false(td_same(shot.plain, shot.ray));
        assert_int_equal(shot.overlaps, 1);
        assert_within(td_v3_add(shot.seen, EYE), chest, 0.06);
        assert_float_equal(shot.distance, td_v3_distance(chest, EYE) - 0.35f, 0.06);
    }
    close_session(s);
}

TEST(a_shot_at_where_the_target_has_gone_since_misses) {
    session s = open_range(LAGGING, -10);
    Shot shot = fire_at(s, td_v3_add(place_of(td_rig_screen(s.rig, 2), td_rig_body(s.rig, 2)), EYE));
    assert_same(shot.plain, td_rig_body(s.rig, 2));
    assert_true(td_is_none(shot.ray) && td_is_none(shot.ball) && shot.overlaps == 0);
    close_session(s);
}

TEST(a_wall_stops_a_shot) {
    session s = open_range(LAGGING, 15);
    assert_same(fire_at(s, chest_of_player_2(s)).ray, td_find_place(s.room, "wall"));
    close_session(s);
}

TEST(nothing_is_seen_further_back_than_the_limit) {
    session s = open_range((td_line){.latency_ms = 400}, -10);
    assert_true(td_is_none(fire_at(s, chest_of_player_2(s)).ray));
    assert_float_equal((double)td_world_step_number(s.room) - td_seen_step(s.room, 1), 36, 0.01);
    close_session(s);
}

TEST(a_door_is_as_open_or_shut_as_the_player_saw_it) {
    session s = open_range(LAGGING, -10);
    td_entity door = td_find_place(s.room, "door"), shed = td_find_place(s.room, "shed");
    for (int is_shut = 0; is_shut < 2; is_shut++) {
        TD_SET(s.room, door, td_collider, .enabled = is_shut);
        Shot shot = fire_at(s, td_v3(-10, 0.7f, 0));
        assert_same(shot.plain, is_shut ? door : shed);
        assert_same(shot.ray, is_shut ? shed : door);
        assert_same(shot.ball, shot.ray);
        run(s, 60);
        assert_same(fire_at(s, td_v3(-10, 0.7f, 0)).ray, is_shut ? door : shed);
    }
    close_session(s);
}

TEST(a_player_on_a_lift_is_hit_where_they_are_drawn) {
    session s = open_session(build, TD_RIG_DEF(.scene = "range", .players = 2, .line = LAGGING));
    send_to(s, 2, td_v3_add(place_of(s.room, td_find_place(s.room, "ferry")), td_v3(0, 0.3f, 1)));
    run(s, 120);
    assert_same(fire_at(s, chest_of_player_2(s)).ray, td_rig_body(s.rig, 2));
    close_session(s);
}

TEST(shots_survive_snapshots_and_replays) {
    tape recording = {0};
    session s =
        open_session(build, TD_RIG_DEF(.scene = "range", .players = 2, .line = LAGGING,
                                       .checks_determinism = true, .recording = tape_sink(&recording)));
    TD_HOLD(s.rig, 2, td_input, .moveZ = -1, .moveX = 1);
    run(s, 50);
    TD_HOLD(s.rig, 2, td_input, .moveZ = 0);
    run(s, 40);
    assert_same(fire_at(s, chest_of_player_2(s)).ray, td_rig_body(s.rig, 2));
    assert_false(td_rig_difference(s.rig)->found);
    assert_replays(s, &recording);
    close_session(s);
    tape_free(&recording);
}

TEST(played_alone_a_player_sees_the_present) {
    play p = play_start(build, TD_WORLD_DEF(.scene = "range"));
    td_submit_join(p.world, 1, NULL, 0);
    td_submit_input(p.world, 1, TD_PROPS(Aim, .at = {-10, 0.7f, 0}, .fire = true));
    run_steps(p.world, 2);
    assert_same(TD_GET(p.world, TD_ROOT, Shot).ray, td_find_place(p.world, "door"));
    assert_true(td_seen_step(p.world, 1) == 2);
    play_stop(p);
}

TEST(asking_without_the_plugin_says_which_to_list) {
    play p = play_start(build_without_rewind, TD_WORLD_DEF(.scene = "range"));
    run_steps(p.world, 1);
    td_cast_ray(p.world, EYE, EYE, 1, TD_BODY_FILTER(.seen_by = 1));
    assert_contains(kept_error(p.world), "td_rewind_plugin");
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_at_what_a_lagging_player_saw_hits),
        cmocka_unit_test(a_shot_at_where_the_target_has_gone_since_misses),
        cmocka_unit_test(a_wall_stops_a_shot),
        cmocka_unit_test(nothing_is_seen_further_back_than_the_limit),
        cmocka_unit_test(a_door_is_as_open_or_shut_as_the_player_saw_it),
        cmocka_unit_test(a_player_on_a_lift_is_hit_where_they_are_drawn),
        cmocka_unit_test(shots_survive_snapshots_and_replays),
        cmocka_unit_test(played_alone_a_player_sees_the_present),
        cmocka_unit_test(asking_without_the_plugin_says_which_to_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
