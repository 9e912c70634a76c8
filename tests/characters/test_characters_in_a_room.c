#include "characters/field.h"
#include "net/rig.h"

typedef struct outcome {
    td_vec3 character, ball, seen_ball;
    float highest;
    uint64_t corrections;
} outcome;

// One player holds an input for some steps, and the world then comes to rest.
static outcome play(const char *scene, td_rig_def def, td_input input, int steps) {
    td_game *game = td_game_create(TD_GAME_DEF(list_characters), NULL);
    def.size = sizeof def;
    def.game = game;
    def.scene = scene;
    def.players = 1;
    td_error error;
    td_rig *rig = td_rig_create(&def, &error);
    assert_non_null(rig);
    td_world *world = td_rig_world(rig);
    outcome result = {0};
    for (int i = 0; i < steps + 900; i++) {
        if (!tdi_rig_tick(rig, i < steps ? &input : &TD_DEFAULTS(td_input), &error)) {
            fail_msg("%s", error.message);
        }
        result.highest = fmaxf(result.highest, position_of(world, character_of(world, 1)).y);
    }
    td_entity ball = td_find_place(world, "ball");
    result.character = position_of(world, character_of(world, 1));
    result.ball = position_of(world, ball);
    if (def.is_room) {
        result.seen_ball = position_of(tdi_client_world(tdi_rig_client(rig, 1)), ball);
        result.corrections = tdi_client_stats_of(tdi_rig_client(rig, 1)).corrections;
    }
    td_rig_destroy(rig);
    td_game_destroy(game);
    return result;
}

static const td_rig_def ALONE = {.is_room = false};
static const td_rig_def ON_A_BAD_LINE = {.is_room = true,
                                         .line = {.latency_ms = 100, .jitter_ms = 40, .loss_percent = 10}};

static void a_character_runs_and_jumps_as_it_does_alone(void **state) {
    (void)state;
    td_input input = {.moveX = 1, .jump = true};
    outcome alone = play("field", ALONE, input, 120);
    outcome room = play("field", ON_A_BAD_LINE, input, 120);
    assert_near(td_v3_distance(room.character, alone.character), 0, 0.01);
    assert_near(room.highest, 1.2, 0.05);
    assert_int_equal(room.corrections, 0);
}

static void a_ball_is_pushed_much_as_it_is_alone(void **state) {
    (void)state;
    td_input input = {.moveZ = -1};
    outcome alone = play("pitch", ALONE, input, 120);
    outcome room = play("pitch", ON_A_BAD_LINE, input, 120);
    assert_true(alone.ball.z < -10);
    assert_near(room.ball.z / alone.ball.z, 1, 0.15);
    assert_near(td_v3_distance(room.seen_ball, room.ball), 0, 0.01);
    assert_int_equal(room.corrections, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_character_runs_and_jumps_as_it_does_alone),
        cmocka_unit_test(a_ball_is_pushed_much_as_it_is_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
