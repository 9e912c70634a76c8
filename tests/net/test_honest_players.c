// An honest player is never set back, whatever the line, the level and the room's rules do to them.
// TANDEM_SEEDS=N plays N seeds, and TANDEM_FIRST_SEED names the first.
#include "net/proving_ground.h"

static void slope(td_scene *s, const char *key, td_vec3 at, float angle) {
    TD_ENTITY(s, .key = key, .position = at, .rotation = td_quat_from_axis(td_v3(0, 0, 1), angle),
              .collider = TD_COLLIDER(.size = {8, 0.4f, 5})) {
    }
}

static void lift(td_scene *s, const char *key, td_vec3 from, td_vec3 to, float speed) {
    TD_ENTITY(s, .key = key, .position = from,
              .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {4, 0.4f, 4})) {
        TD_USE(s, td_track_mover, .points = TD_ITEMS(td_vec3, from, to), .speed = speed, .loop = false);
    }
}

static void swinging(td_scene *s, const char *key, td_vec3 size, Swing swing) {
    TD_ENTITY(s, .key = key, .position = swing.home,
              .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = size)) {
        TD_USE(s, Swing, .home = swing.home, .reach = swing.reach, .turn = swing.turn);
    }
}

static void course(td_scene *s) {
    level_ground(s);
    block(s, "ceiling", td_v3(0, 30.5f, 0), td_v3(400, 1, 400));
    block(s, "wall", td_v3(0, 1.5f, -5), td_v3(6, 3, 0.1f));
    block(s, "pillar", td_v3(-3, 1.5f, -3), td_v3(1, 3, 1));
    block(s, "door", td_v3(3, 1.5f, 0), td_v3(1.5f, 3, 5));
    block(s, "tower", td_v3(-10, 10, -10), td_v3(3, 20, 3));
    block(s, "trap", td_v3(0, 5, 12), td_v3(6, 0.3f, 6));
    block(s, "eave", td_v3(-4, 2.2f, 3), td_v3(3, 0.3f, 3));
    for (int i = 0; i < 6; i++) {
        block(s, td_key(s, "stair%d", i), td_v3(8 + 0.5f * (float)i, 0.25f + 0.5f * (float)i, -6),
              td_v3(0.5f, 0.5f, 4));
    }
    slope(s, "ramp", td_v3(-10, 2, 4), 0.7f);
    slope(s, "cliff", td_v3(-12, 3, 14), 1.15f);
    slope(s, "crag", td_v3(-15.5f, 3, 14), -1.15f);
    lift(s, "lift", td_v3(12, 0, 4), td_v3(12, 8, 4), 3);
    lift(s, "ferry", td_v3(10, 1, 14), td_v3(22, 1, 14), 4);
    swinging(s, "carousel", td_v3(6, 0.4f, 6), (Swing){.home = {0, 0.2f, -14}, .turn = 1});
    swinging(s, "raft", td_v3(4, 0.4f, 4), (Swing){.home = {12, 3, -16}, .reach = {3, 2, 0}});
    swinging(s, "ram", td_v3(0.5f, 2, 4), (Swing){.home = {-20, 1, 0}, .reach = {4, 0, 0}});
    for (int i = 0; i < 4; i++) {
        TD_ENTITY(s, .key = td_key(s, "prop%d", i), .position = {-2 + 1.3f * (float)i, 0.5f, 4},
                  .collider = TD_COLLIDER(.shape = i % 2 ? TD_COLLIDER_SPHERE : TD_COLLIDER_BOX,
                                          .kind = TD_DYNAMIC, .linearDamping = 1)) {
            if (i < 2) {
                TD_USE(s, td_lendable);
            }
        }
    }
}

static void build(td_builder *b) {
    list_proving_plugins(b);
    TD_SCENE(b, course);
}

static float between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)roll(seed, 1001) / 1000;
}

static void teleport(session s, uint32_t player, uint64_t *seed) {
    static const char *const places[] = {"wall",  "door",     "tower", "trap", "stair0", "stair5",
                                         "ramp",  "cliff",    "crag",  "lift", "lift",   "ferry",
                                         "ferry", "carousel", "raft",  "raft", "ram",    "prop0"};
    td_entity near = td_find_place(s.room, places[roll(seed, TDI_COUNT(places))]);
    float x = between(seed, -1, 1), z = between(seed, -1, 1);
    float y = roll(seed, 6) ? TD_GET(s.room, near, td_collider).size.y / 2 + between(seed, 0.5f, 3) : 0;
    send_to(s, player, td_v3_add(place_of(s.room, near), td_v3(x, y, z)));
}

static void toggle(session s, const char *place) {
    td_entity entity = td_find_place(s.room, place);
    TD_SET(s.room, entity, td_collider, .enabled = !TD_GET(s.room, entity, td_collider).enabled);
}

static void apply_a_rule(session s, uint32_t player, uint64_t *seed) {
    td_entity body = td_rig_body(s.rig, player);
    td_referee *referee = td_rig_referee(s.rig);
    float x = between(seed, -12, 12), y = between(seed, -4, 14), z = between(seed, -12, 12);
    switch (roll(seed, 9)) {
    case 0:
    case 1:
        teleport(s, player, seed);
        break;
    case 2:
        td_push_character(referee, body, td_v3(x, y, z));
        break;
    case 3:
        td_set_character_pace(referee, body, roll(seed, 2) ? 1 : between(seed, 0.2f, 4));
        break;
    case 4:
        TD_SET(s.room, body, td_gravity,
               .scale = roll(seed, 3)   ? 1
                        : roll(seed, 2) ? -1
                                        : between(seed, 0.3f, 2));
        break;
    case 5:
        toggle(s, "trap");
        break;
    case 6:
        TD_SET(s.room, body, td_velocity, .linear = {0, y, 0});
        break;
    default:
        toggle(s, "door");
    }
}

static td_line any_line(uint64_t *seed) {
    double latency = roll(seed, 250), jitter = roll(seed, 80), loss = roll(seed, 25);
    return (td_line){latency, fmin(jitter, latency), loss, roll(seed, 10)};
}

static void make_trouble(session s, uint32_t player, uint64_t *seed) {
    switch (roll(seed, 8)) {
    case 0:
        td_rig_stall(s.rig, player, 1 + roll(seed, 40));
        break;
    case 1:
        td_rig_stall(s.rig, player, roll(seed, 3) ? 100 : 420); // A hidden tab.
        break;
    case 2:
        td_rig_set_line(s.rig, player, (td_line){.loss_percent = 100});
        run(s, roll(seed, 4) ? 20 + (int)roll(seed, 60) : 220);
        td_rig_set_line(s.rig, player, any_line(seed));
        break;
    case 3:
        td_rig_set_clock_rate(s.rig, player, between(seed, 0.98f, 1.02f));
        break;
    default:
        td_rig_set_line(s.rig, player, any_line(seed));
    }
}

static void steer(session s, uint32_t player, uint64_t *seed) {
    float pace = roll(seed, 4) ? -1 : 0, yaw = between(seed, -3.2f, 3.2f);
    TD_HOLD(s.rig, player, td_input, .moveZ = pace, .yaw = yaw, .jump = roll(seed, 3) == 0);
}

static void expect_no_refusal(session s, uint64_t seed) {
    for (td_refusal reason = 0; reason <= TD_REFUSED_THROUGH_SOLID; reason++) {
        if (verdicts(s, reason)) {
            fail_msg("seed %llu: a move was refused as %s by step %lld", (unsigned long long)seed,
                     td_choices_of_td_refusal[reason], (long long)td_world_step_number(s.room));
        }
    }
}

static void play_seed(uint64_t number, td_rig_def *def, const tape *recording, int64_t last_step) {
    uint64_t seed = number;
    def->seed = number;
    def->line = any_line(&seed);
    session s = open_session(build, def);
    for (int turn = 0; turn < 60 && td_world_step_number(s.room) < last_step; turn++) {
        uint32_t player = 1 + roll(&seed, def->players);
        steer(s, player, &seed);
        if (!recording && roll(&seed, 2)) {
            apply_a_rule(s, player, &seed);
        }
        if (roll(&seed, 10) == 0) {
            make_trouble(s, player, &seed);
        }
        run(s, 1 + (int)roll(&seed, 30));
        expect_no_refusal(s, number);
    }
    for (uint32_t player = 1; player <= def->players; player++) {
        assert_int_equal(TD_GET(s.room, td_rig_body(s.rig, player), tdi_ruling).setBacks, 0);
    }
    assert_false(td_rig_difference(s.rig)->found);
    if (recording) {
        assert_replays(s, recording);
    }
    close_session(s);
}

static void play_course(uint64_t seed, int64_t last_step) {
    play_seed(seed, TD_RIG_DEF(.scene = "course", .players = 1 + (seed % 4 == 0)), NULL, last_step);
}

TEST(an_honest_player_is_never_set_back) {
    uint64_t first = setting_of("TANDEM_FIRST_SEED", 1);
    for (uint64_t seed = first; seed < first + setting_of("TANDEM_SEEDS", 2); seed++) {
        play_course(seed, INT64_MAX);
    }
}

// Each of these has something rare: a ledge, a brush with a moving body, or a long silence at a bad moment.
TEST(nor_is_one_who_is_unlucky) {
    const uint64_t seeds[] = {191, 889, 2013, 2367, 3260, 3599};
    for (size_t i = 0; i < TDI_COUNT(seeds); i++) {
        play_course(seeds[i], INT64_MAX);
    }
    play_course(3110, 522);  // Teleported onto the raft as an outage ends.
    play_course(5766, 461);  // Put inside a prop, which lifts it against the eave.
    play_course(5804, 898);  // Turned over just after a jump from the lift.
    play_course(10880, 566); // Carried off the raft's edge in the step that it lands.
}

TEST(the_filters_verdicts_survive_snapshots_and_replays) {
    tape recording = {0};
    play_seed(1, TD_RIG_DEF(.scene = "course", .players = 2, .recording = tape_sink(&recording)), &recording,
              INT64_MAX);
    tape_free(&recording);

    session s = open_session(
        build, TD_RIG_DEF(.scene = "course", .players = 1, .line = ROUGH, .checks_determinism = true));
    send_to(s, 1, td_v3(0, 1, -13));
    TD_HOLD(s.rig, 1, td_input, .moveX = 0.25f, .jump = true);
    run(s, 60);
    assert_false(td_rig_difference(s.rig)->found);
    close_session(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_honest_player_is_never_set_back),
        cmocka_unit_test(nor_is_one_who_is_unlucky),
        cmocka_unit_test(the_filters_verdicts_survive_snapshots_and_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
