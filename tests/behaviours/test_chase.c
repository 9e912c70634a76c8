#include "behaviours/playground.h"

static td_vec3 den;
static td_props wolf_body;
static td_scene_fn *obstacles;

static void wolf_among_obstacles(td_scene *s) {
    obstacles(s);
    TD_ENTITY(s, .key = "wolf", .position = den, .body = wolf_body) {
        TD_USE(s, td_chase);
    }
}

static void loose(td_scene_fn *course, td_vec3 from, td_rig_def setting) {
    obstacles = course;
    den = from;
    start(wolf_among_obstacles, setting);
    wolf_body = (td_props){0};
    play(1);
}

static float gap(void) {
    return td_v3_distance(where(at("wolf")), where(player(1)));
}

typedef struct journey {
    float length, lowest;
} journey;

static journey run_until_caught(int most_steps) {
    journey trip = {.lowest = INFINITY};
    for (int i = 0; gap() > 1.5F && i < most_steps; i++) {
        td_vec3 before = where(at("wolf"));
        play(1);
        trip.length += td_v3_distance(before, where(at("wolf")));
        trip.lowest = fminf(trip.lowest, where(at("wolf")).y);
    }
    return trip;
}

// It must arrive by a way not much longer than the shortest, and without dawdling.
static journey assert_caught_within(float metres) {
    journey trip = run_until_caught((int)(metres / 2.5F * 60) + 40);
    td_vec3 end = where(at("wolf"));
    if (gap() > 1.5F || trip.length > metres) {
        fail_msg("after %.1f m it is at %.2f %.2f %.2f", (double)trip.length, (double)end.x, (double)end.y,
                 (double)end.z);
    }
    return trip;
}

TEST(a_chaser_walks_at_its_speed_faces_its_way_and_rests_at_its_reach) {
    loose(field, td_v3(10, 0, 0), SETTING);
    play(60);
    assert_near(td_v3_length(velocity_of(the.world, at("wolf"))), 2.5, 1e-3);
    assert_near(td_quat_yaw(TD_GET(the.world, at("wolf"), td_transform).rotation), TD_PI / 2, 1e-3);
    play(200);
    assert_near(gap(), 1.495, 0.005);
    td_transform rest = TD_GET(the.world, at("wolf"), td_transform);
    for (int i = 0; i < 60; i++) {
        play(1);
        td_transform now = TD_GET(the.world, at("wolf"), td_transform);
        assert_memory_equal(&now, &rest, sizeof rest);
    }
    assert_near(td_v3_distance(position_of(the.screen, at("wolf")), rest.position), 0, 0.01);
}

TEST(a_chaser_waits_for_a_character_in_range_and_stops_when_it_leaves) {
    loose(field, td_v3(0, 0, -31), ALONE);
    play(60);
    assert_at(where(at("wolf")), 0, 0, -31, 1e-3);
    teleport(player(1), 0, 0, -5);
    play(60);
    teleport(player(1), 0, 0, 50);
    play(60);
    assert_near(where(at("wolf")).z, -28.5, 0.1);
}

TEST(a_chaser_goes_for_the_nearest_and_a_tie_goes_to_the_lower_player) {
    loose(arena, td_v3(0, 0, 0), for_two(ALONE));
    play(60);
    assert_true(where(at("wolf")).x < -2);
    teleport(player(2), 2, 0, 0);
    play(90);
    assert_near(where(at("wolf")).x, 0.5, 0.02);
}

static void long_wall(td_scene *s) {
    field(s);
    block(s, "wall", td_v3(0, 0, -5), td_v3(50, 2, 0.1F));
}

TEST(a_chaser_goes_round_a_long_thin_wall_even_out_of_range) {
    loose(long_wall, td_v3(1, 0, -10), SETTING);
    edit(at("wolf"), TD_PROPS(td_chase, .range = 12));
    assert_caught_within(53);
}

TEST(small_and_large_chasers_go_round_too) {
    for (int i = 0; i < 2; i++) {
        wolf_body = TD_BODY(.radius = i ? 1.2F : 0.1F, .height = i ? 3 : 0.3F, .stepHeight = i ? 1 : 0.1F);
        loose(long_wall, td_v3(15, 0, -10), ALONE);
        assert_caught_within(43);
    }
}

static void trap(td_scene *s) {
    field(s);
    block(s, "end", td_v3(0, 0, -5), td_v3(10, 2, 0.5F));
    block(s, "left", td_v3(-5, 0, -12), td_v3(0.5F, 2, 14));
    block(s, "right", td_v3(5, 0, -12), td_v3(0.5F, 2, 14));
}

TEST(a_chaser_leaves_a_u_shaped_trap) {
    loose(trap, td_v3(0, 0, -7), ALONE);
    assert_caught_within(38);
}

static float door_x, door_yaw;

static void doorway(td_scene *s) {
    field(s);
    TD_ENTITY(s, .position = {door_x, 0, -5}, .rotation = td_quat_from_yaw(door_yaw)) {
        block(s, "left", td_v3(-30.5F, 0, 0), td_v3(60, 2, 0.3F));
        block(s, "right", td_v3(30.5F, 0, 0), td_v3(60, 2, 0.3F));
    }
}

TEST(a_chaser_finds_a_doorway_a_metre_wide_wherever_it_is) {
    for (int i = 0; i < 12; i++) {
        door_x = 3 + 0.07F * (float)i;
        door_yaw = -0.07F * (float)i;
        loose(doorway, td_v3(0, 0, -14), ALONE);
        assert_caught_within(18);
    }
}

static void gate(td_scene *s) {
    field(s);
    block(s, "left", td_v3(-13, 0, -5), td_v3(24, 2, 0.5F));
    block(s, "right", td_v3(9, 0, -5), td_v3(16, 2, 0.5F));
    if (TD_STATE(s, Switches).isOn) {
        block(s, "gate", td_v3(0, 0, -5), td_v3(2, 2, 0.5F));
    }
}

TEST(a_chaser_changes_its_way_when_a_gate_shuts_or_opens) {
    for (int shuts = 0; shuts < 2; shuts++) {
        loose(gate, td_v3(-8, 0, -12), ALONE);
        edit(TD_ROOT, TD_PROPS(Switches, .isOn = !shuts));
        play(60);
        edit(TD_ROOT, TD_PROPS(Switches, .isOn = shuts));
        assert_caught_within(shuts ? 50 : 26);
    }
}

// Two islands, and a bridge off to one side that turns two corners.
static void islands(td_scene *s) {
    spawn_at(s, 0, 0, 0);
    block(s, "near", td_v3(0, -1, 0), td_v3(6, 1, 6));
    block(s, "far", td_v3(0, -1, -10), td_v3(6, 1, 6));
    block(s, "seabed", td_v3(0, -4, 0), td_v3(30, 1, 30));
    if (!TD_STATE(s, Switches).isOn) {
        block(s, "out", td_v3(6, -1, -10), td_v3(6, 1, 1));
        block(s, "across", td_v3(8.5F, -1, -5), td_v3(1, 1, 9));
        block(s, "back", td_v3(6, -1, 0), td_v3(6, 1, 1));
    }
}

TEST(a_chaser_takes_the_bridge) {
    loose(islands, td_v3(0, 0, -10), ALONE);
    assert_true(assert_caught_within(27).lowest > -0.1F);
}

TEST(a_chaser_that_cannot_get_there_waits_at_the_brink) {
    loose(islands, td_v3(0, 0, -12), ALONE);
    edit(TD_ROOT, TD_PROPS(Switches, .isOn = true));
    assert_true(run_until_caught(300).lowest > -0.1F);
    assert_at(where(at("wolf")), 0, 0, -7.2F, 0.5);
    assert_near(run_until_caught(200).length, 0, 1e-3);
}

// A deck 2.4 m up, with room beneath it.
static void deck(td_scene *s) {
    field(s);
    block(s, "deck", td_v3(0, 2.2F, 0), td_v3(6, 0.2F, 6));
}

static void deck_with_stairs(td_scene *s) {
    deck(s);
    for (int i = 0; i < 7; i++) {
        block(s, NULL, td_v3(0, 0, 3.2F + 0.4F * (float)i), td_v3(2, 2.1F - 0.3F * (float)i, 0.4F));
    }
}

static void deck_with_ramp(td_scene *s) {
    deck(s);
    TD_ENTITY(s, .position = {0, 1.1F, 5}, .rotation = td_quat_from_axis(td_v3(1, 0, 0), 0.54F),
              .collider = TD_COLLIDER(.size = {2, 0.2F, 4.8F})) {
    }
}

TEST(a_chaser_climbs_to_the_floor_above_it) {
    for (int i = 0; i < 2; i++) {
        loose(i ? deck_with_ramp : deck_with_stairs, td_v3(0, 0, -1), ALONE);
        teleport(player(1), 0, 2.45F, -1);
        assert_caught_within(18);
    }
}

TEST(a_chaser_takes_the_stairs_down_and_drops_only_if_there_are_none) {
    for (int has_stairs = 0; has_stairs < 2; has_stairs++) {
        loose(has_stairs ? deck_with_stairs : deck, td_v3(0, 2.4F, 0), ALONE);
        teleport(player(1), 0, 0, -8);
        assert_int_equal(assert_caught_within(has_stairs ? 24 : 10).length > 12, has_stairs);
    }
}

static void chasing_crate(td_scene *s) {
    TD_ENTITY(s, .key = "crate", .collider = TD_COLLIDER(.kind = TD_DYNAMIC)) {
        TD_USE(s, td_chase);
    }
}

TEST(chase_on_a_collider_is_refused_by_place) {
    start(chasing_crate, ALONE);
    td_error error;
    assert_false(td_world_step(the.world, &error));
    assert_non_null(strstr(error.message, "'crate' has chase and a collider"));
}

TEST(a_snapshot_taken_in_the_middle_of_a_search_steps_to_the_same_hash) {
    loose(long_wall, td_v3(1, 0, -10), ALONE);
    advance(the.world, 3);
    td_snapshot *snapshot = td_snapshot_create(the.world, NULL);
    advance(the.world, 200);
    uint64_t hash = td_world_hash(the.world);
    assert_true(fabsf(where(at("wolf")).x) > 5);
    assert_true(td_snapshot_restore(snapshot, NULL));
    advance(the.world, 200);
    assert_int_equal(td_world_hash(the.world), hash);
}

// Turned walls all round the character, and a pack beyond them whose members also spin, bob and can be hurt.
static void thicket(td_scene *s) {
    field(s);
    for (int i = 0; i < 80; i++) {
        float angle = 2.4F * (float)i, distance = 4 + 0.2F * (float)i;
        TD_ENTITY(s, .position = {distance * td_cos(angle), 1, distance * td_sin(angle)},
                  .rotation = td_quat_from_yaw(1.7F * (float)i),
                  .collider = TD_COLLIDER(.size = {3, 2, 0.4F})) {
        }
    }
    for (int i = 0; i < 30; i++) {
        TD_ENTITY(s, .position = {24 * td_cos((float)i), 0, 24 * td_sin((float)i)}) {
            TD_USE(s, td_chase);
            TD_USE(s, td_spin);
            TD_USE(s, td_bob);
            TD_USE(s, td_health);
        }
    }
}

static uint8_t recorded[1 << 18];
static size_t recorded_size;

static bool record(void *context, td_bytes bytes) {
    (void)context;
    assert_true(bytes.size <= sizeof recorded - recorded_size);
    memcpy(recorded + recorded_size, bytes.data, bytes.size);
    recorded_size += bytes.size;
    return true;
}

TEST(a_pack_gets_through_a_thicket_and_its_recording_replays) {
    start(thicket, (td_rig_def){.players = 1, .recording.write = record});
    play(840);
    TD_READ_EACH(the.world, it, TD_HAVING(td_chase), TD_WITH(td_transform, wolf)) {
        assert_near(td_v3_length(wolf->position), 1.5, 0.01);
    }
    td_replay *replay = td_replay_open(the.game, (td_bytes){recorded, recorded_size}, NULL);
    assert_non_null(replay);
    assert_int_equal(td_replay_seek(replay, 400, NULL), TD_REPLAY_PLAYED);
    td_replay_close(replay);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_chaser_walks_at_its_speed_faces_its_way_and_rests_at_its_reach),
        ONCE(a_chaser_waits_for_a_character_in_range_and_stops_when_it_leaves),
        ONCE(a_chaser_goes_for_the_nearest_and_a_tie_goes_to_the_lower_player),
        BOTH_WAYS(a_chaser_goes_round_a_long_thin_wall_even_out_of_range),
        ONCE(small_and_large_chasers_go_round_too),
        ONCE(a_chaser_leaves_a_u_shaped_trap),
        ONCE(a_chaser_finds_a_doorway_a_metre_wide_wherever_it_is),
        ONCE(a_chaser_changes_its_way_when_a_gate_shuts_or_opens),
        ONCE(a_chaser_takes_the_bridge),
        ONCE(a_chaser_that_cannot_get_there_waits_at_the_brink),
        ONCE(a_chaser_climbs_to_the_floor_above_it),
        ONCE(a_chaser_takes_the_stairs_down_and_drops_only_if_there_are_none),
        ONCE(chase_on_a_collider_is_refused_by_place),
        ONCE(a_snapshot_taken_in_the_middle_of_a_search_steps_to_the_same_hash),
        ONCE(a_pack_gets_through_a_thicket_and_its_recording_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
