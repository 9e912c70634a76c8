// A game whose characters the room moves, in whatever scene the test declares.
#pragma once

#include "support/play.h"

#include <tandem/plugins/behaviours.h>
#include <tandem/plugins/characters.h>
#include <tandem/testing.h>

static const td_line STEADY = {.latency_ms = 100};
static const td_line ROUGH = {.latency_ms = 100, .jitter_ms = 60, .loss_percent = 15, .repeat_percent = 10};

static struct {
    td_game *game;
    td_rig *rig;
    td_world *room, *screen; // The screen is player 1's.
    td_entity body;
    td_error error;
    td_scene_fn *declare;
    const td_plugin *plugin;
    td_mover mover;
} the;

#define assert_ok(call)                        \
    do {                                       \
        if (!(call)) {                         \
            fail_msg("%s", the.error.message); \
        }                                      \
    } while (0)

#define run_until(condition, most) assert_ok(TD_RUN_UNTIL(the.rig, condition, most, &the.error))

static void range(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {400, 1, 400})) {
    }
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn, .movedBy = the.mover);
    }
    td_replicas(s);
    if (the.declare) {
        the.declare(s);
    }
}

static void list_range(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    if (the.plugin) {
        TD_USE_PLUGIN(b, *the.plugin);
    }
    TD_SCENE(b, range);
}

static inline int stop(void **state) {
    (void)state;
    td_rig_destroy(the.rig);
    if (the.game) {
        td_game_destroy(the.game);
    }
    memset(&the, 0, sizeof the);
    return 0;
}

static inline void run(int64_t ticks) {
    assert_ok(td_rig_run(the.rig, ticks, &the.error));
}

typedef struct setting {
    td_scene_fn *scene;
    const td_plugin *plugin;
    td_line line;
    uint64_t seed;
    bool has_two, is_alone, client_moves;
} setting;

#define START(...) start((setting){__VA_ARGS__})

static inline void start(setting given) {
    stop(NULL);
    the.declare = given.scene;
    the.plugin = given.plugin;
    the.mover = given.client_moves ? TD_MOVED_BY_CLIENT : TD_MOVED_BY_ROOM;
    assert_ok(the.game = td_game_create(TD_GAME_DEF(list_range), &the.error));
    assert_ok(the.rig = td_rig_create(TD_RIG_DEF(.game = the.game, .scene = "range",
                                                 .players = 1 + given.has_two, .is_room = !given.is_alone,
                                                 .line = given.line, .seed = given.seed),
                                      &the.error));
    run(1);
    the.room = td_rig_world(the.rig);
    the.screen = td_rig_screen(the.rig, 1);
    the.body = td_rig_body(the.rig, 1);
}

static inline td_client_stats stats(void) {
    return *td_rig_stats(the.rig, 1);
}

static inline td_vec3 where(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position;
}

static inline td_vec3 drawn(td_entity entity) {
    return TD_HAS(the.screen, entity, td_pose) ? TD_GET(the.screen, entity, td_pose).position
                                               : where(the.screen, entity);
}

static inline td_entity at(const char *place) {
    return td_find_place(the.room, place);
}

#define assert_at_one_place(entity) \
    assert_true(td_v3_distance(where(the.screen, entity), where(the.room, entity)) == 0)

#define CASE(test) cmocka_unit_test_teardown(test, stop)
