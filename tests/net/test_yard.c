// A room with a scene, physics and characters, as a game has, on lines that lag.
#include "support/play.h"
#include "support/stream.h"

#include "scene/stage.h"
#include "step/runtime.h"

#include <float.h>
#include <malloc.h>
#include <stdlib.h>
#include <tandem/plugins/characters.h>
#include <tandem/replay.h>

TD_TRAIT(Stock, "stock", TD_U32(crates, 2));

static void ground(td_scene *s, float spawn_x) {
    TD_ENTITY(s, .key = "floor", .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {400, 1, 400})) {
    }
    TD_ENTITY(s, .key = "start", .position = {spawn_x, 0, 0}) {
        TD_USE(s, td_character_spawn);
    }
    td_replicas(s);
}

static void yard(td_scene *s) {
    ground(s, 0);
    TD_ENTITY(s, .key = "ball", .position = {0, 0.5f, -2},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC, .linearDamping = 2)) {
    }
    for (uint32_t i = 0; i < TD_STATE(s, Stock).crates; i++) {
        TD_ENTITY(s, .key = td_key(s, "crate%u", i), .position = {5, 0, (float)i}) {
            TD_USE(s, td_label, .text = "crate");
        }
    }
}

static void field(td_scene *s) {
    ground(s, 50);
}

static void hat(td_scene *s) {
    TD_ENTITY(s) {
        TD_ENTITY(s, .position = {1, 2, 0}) {
            TD_USE(s, td_label, .text = "feather");
        }
    }
}

TD_PLUGIN(stock_plugin, b, .name = "stock", .description = "Lists the yard's state.") {
    TD_LIST_TRAIT(b, Stock);
}

static void build(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, stock_plugin);
    TD_SCENE(b, yard);
    TD_SCENE(b, field);
    TD_PREFAB(b, hat);
}

static stream *open_yard(td_line quality, td_sink recording) {
    stream *s = stream_open_game(build, quality, 1, TD_WORLD_DEF(.scene = "yard", .recording = recording));
    stream_join(s, 0);
    stream_join(s, 1);
    stream_run(s, 60);
    return s;
}

static td_world *client_of(const stream *s, int link) {
    return tdi_client_world(s->links[link].client);
}

static td_entity character_of(const stream *s, int link) {
    return TD_GET(s->room, td_seat(s->room, tdi_peer_player(s->links[link].peer)), td_player).body;
}

static td_vec3 position_of(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position;
}

static td_referee *referee_of(const stream *s) {
    return &tdi_runtime_of(s->room)->referee;
}

static td_transform drawn(tdi_stage *stage, td_entity entity) {
    uint32_t anchor = tdi_stage_anchor(stage, entity), count;
    const float *poses = tdi_stage_poses(stage, 1, &count);
    assert_true(anchor < count);
    td_transform at;
    memcpy(&at, poses + (size_t)anchor * TDI_POSE_FLOATS, sizeof at);
    return at;
}

static td_entity put_hat_on(td_world *world, td_entity character) {
    td_entity root = TD_SPAWN_PREFAB(world, "hat", TD_GET(world, character, td_transform));
    assert_true(td_attach(world, root, character));
    TD_READ_EACH(world, it, TD_WITH(td_parent, parent)) {
        if (td_same(parent->entity, root)) {
            return it.entity;
        }
    }
    return TD_NONE;
}

TEST(a_characters_children_are_drawn_with_it_on_every_page) {
    stream *s = open_yard(BAD_LINE, (td_sink){0});
    td_entity character = character_of(s, 0), feather = put_hat_on(s->room, character);
    stream_run(s, 60);
    tdi_stage *stages[] = {tdi_stage_create(client_of(s, 0), NULL), tdi_stage_create(client_of(s, 1), NULL)};
    for (int tick = 0; tick < 150; tick++) {
        s->inputs[0].moveX = tick < 60 ? -1 : 0;
        s->inputs[0].moveZ = tick > 30 && tick < 90;
        stream_run(s, 1);
        for (int page = 0; page < 2; page++) {
            assert_true(tdi_stage_update(stages[page], NULL));
            td_vec3 wanted = td_transform_compose(drawn(stages[page], character),
                                                  (td_transform){{1, 2, 0}, td_quat_from_yaw(0)})
                                 .position;
            assert_float_equal(td_v3_distance(drawn(stages[page], feather).position, wanted), 0, 0.01);
        }
    }
    assert_true(drawn(stages[1], character).position.x < -4);
    tdi_stage_destroy(stages[0]);
    tdi_stage_destroy(stages[1]);
    stream_close(s);
}

TEST(a_ball_is_pushed_over_a_bad_line_and_the_recording_replays) {
    tape recording = {0};
    stream *s = open_yard(BAD_LINE, tape_sink(&recording));
    s->inputs[0].moveZ = -1;
    stream_run(s, 60);
    s->inputs[0].moveZ = 0;
    stream_settle(s);
    stream_settle(s);
    assert_true(td_v3_distance(position_of(s->room, td_find_place(s->room, "ball")), td_v3(0, 0.5f, -2)) > 1);
    assert_mirrors(s, 0);
    assert_mirrors(s, 1);
    assert_int_equal(tdi_client_stats_of(s->links[0].client).corrections, 0);

    tdi_link_close(&s->links[0]);
    stream_run(s, 5);
    td_replay *replay = td_replay_open(s->game, tape_bytes(&recording), NULL);
    assert_int_equal(td_replay_seek(replay, td_world_step_number(s->room), NULL), TD_REPLAY_PLAYED);
    assert_int_equal(td_world_hash(td_replay_world(replay)), td_world_hash(s->room));
    td_replay_close(replay);
    stream_close(s);
    tape_free(&recording);
}

TEST(players_come_through_loads_restarts_and_redeclarations) {
    stream *s = open_yard(BAD_LINE, (td_sink){0});
    uint64_t seed = 1;
    s->inputs[0].moveZ = s->inputs[1].moveX = 1;
    for (int round = 0; round < 40; round++) {
        uint32_t choice = roll(&seed, 4);
        if (choice == 0) {
            assert_true(TD_LOAD_SCENE(referee_of(s), roll(&seed, 2) ? "yard" : "field"));
        } else if (choice == 1) {
            assert_true(td_restart_scene(referee_of(s)));
        }
        TD_SET(s->room, TD_ROOT, Stock, .crates = roll(&seed, 5));
        s->is_stalled[1] = roll(&seed, 3) == 0;
        tdi_link_close(&s->links[2 + round % 2]);
        stream_connect(s, 2 + round % 2, NULL);
        stream_run(s, 1 + (int)roll(&seed, 20));
    }
    s->inputs[0].moveZ = s->inputs[1].moveX = 0;
    s->is_stalled[1] = false;
    stream_run(s, 30);
    assert_true(TD_LOAD_SCENE(referee_of(s), "field"));
    stream_settle(s);
    for (int link = 0; link < STREAM_LINKS; link++) {
        assert_mirrors(s, link);
        td_world *client = client_of(s, link);
        assert_true(td_v3_distance(position_of(client, character_of(s, link)), td_v3(50, 0, 0)) < 0.1f);
        assert_same(td_find_place(client, "floor"), td_find_place(s->room, "floor"));
    }
    stream_close(s);
}

TEST(the_room_takes_what_a_player_held_when_they_leave) {
    stream *s = open_yard(SLOW_LINE, (td_sink){0});
    td_entity ball = td_find_place(s->room, "ball");
    TD_SET(s->room, ball, td_authority, .mode = TD_AUTHORITY_CLIENT, .owner = 1);
    TD_SET(s->room, ball, td_transform, .position = {-9, 30, 0});
    stream_run(s, 50);
    assert_true(!td_simulates(s->room, ball) && position_of(s->room, ball).y < 29.9f);
    tdi_link_close(&s->links[0]);
    stream_run(s, 1);
    assert_true(td_simulates(s->room, ball) && position_of(s->room, ball).y > 25);
    assert_false(td_simulates(s->room, character_of(s, 1)));
    stream_settle(s);
    stream_settle(s);
    assert_true(td_v3_distance(position_of(client_of(s, 1), ball), td_v3(-9, 0.5f, 0)) < 0.1f);
    stream_close(s);
}

static void *weighed(void *bytes, void *memory, size_t size) {
    *(size_t *)bytes -= malloc_usable_size(memory);
    if (size == 0) {
        free(memory);
        return NULL;
    }
    void *moved = realloc(memory, size);
    *(size_t *)bytes += malloc_usable_size(moved);
    return moved;
}

TEST(a_room_does_not_grow_as_players_and_scenes_come_and_go) {
    size_t bytes = 0, warm = 0;
    stream *s = stream_open_game(build, PERFECT_LINE, 1,
                                 TD_WORLD_DEF(.scene = "yard", .allocator = {weighed, &bytes}));
    stream_join(s, 0);
    for (int round = 0; round < 90; round++) {
        warm = round < 55 && bytes > warm ? bytes : warm; // By then its 5 s of history have filled.
        stream_connect(s, 1, NULL);
        stream_join(s, 2);
        put_hat_on(s->room, character_of(s, 2));
        td_restart_scene(referee_of(s));
        stream_run(s, 3);
        tdi_link_close(&s->links[1]);
        tdi_link_close(&s->links[2]);
    }
    assert_in_range(bytes, 1, warm + 1024);
    stream_close(s);
}

static float wild(uint64_t *seed) {
    static const float values[] = {0, 0, 0, 0.5f, -2, 1e-40f, 1e5f, -1e19f, FLT_MAX, -FLT_MAX};
    return values[roll(seed, TDI_COUNT(values))];
}

static td_vec3 wild_vector(uint64_t *seed) {
    float x = wild(seed), y = wild(seed);
    return td_v3(x, y, wild(seed));
}

TEST(no_value_that_a_player_reports_stops_the_room_or_another_player) {
    stream *s = open_yard(PERFECT_LINE, (td_sink){0});
    td_entity held[] = {character_of(s, 0), td_find_place(s->room, "ball")};
    put_hat_on(s->room, held[0]);
    s->is_stalled[0] = true;
    tdi_stage *stage = tdi_stage_create(client_of(s, 1), NULL);
    uint64_t seed = 1;
    for (int tick = 0; tick < 600; tick++) {
        TD_SET(s->room, held[1], td_authority,
               .mode = tick % 100 < 50 ? TD_AUTHORITY_SERVER : TD_AUTHORITY_CLIENT, .owner = 1);
        td_entity entity = held[roll(&seed, 2)];
        td_vec3 a = wild_vector(&seed), b = wild_vector(&seed);
        const td_props writes[] = {TD_PROPS(td_transform, .position = a),
                                   TD_PROPS(td_transform, .position = position_of(s->room, held[1])),
                                   TD_PROPS(td_transform, .rotation = {a.x, a.y, a.z, b.x}),
                                   TD_PROPS(td_velocity, .linear = a, .angular = b)};
        td_submit_write(s->room, 1, entity, writes[roll(&seed, TDI_COUNT(writes))]);
        stream_run(s, 1);
        assert_true(tdi_stage_update(stage, NULL));
    }
    tdi_stage_destroy(stage);
    assert_string_equal(tdi_client_refusal(s->links[1].client), "");
    assert_true(td_v3_length(position_of(s->room, character_of(s, 1))) < 100);
    stream_close(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_characters_children_are_drawn_with_it_on_every_page),
        cmocka_unit_test(a_ball_is_pushed_over_a_bad_line_and_the_recording_replays),
        cmocka_unit_test(players_come_through_loads_restarts_and_redeclarations),
        cmocka_unit_test(the_room_takes_what_a_player_held_when_they_leave),
        cmocka_unit_test(a_room_does_not_grow_as_players_and_scenes_come_and_go),
        cmocka_unit_test(no_value_that_a_player_reports_stops_the_room_or_another_player),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
