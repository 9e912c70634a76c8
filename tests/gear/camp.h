// A game with stats, cooldowns, resources, inventory, weapons and abilities, in whatever scene a test
// declares.
#pragma once

#include "support/play.h"

#include <tandem/plugins/abilities.h>
#include <tandem/plugins/inventory.h>
#include <tandem/testing.h>

TD_TRAIT(Hands, "hands", TD_PLAYER_INPUT, TD_BOOL(fire, false), TD_BOOL(cast, false), TD_U8(spell, 0));

typedef struct setting {
    bool is_room, client_moves, is_checked;
    td_line line;
    uint32_t players; // 0 is 1.
    uint64_t seed;
    float interest_radius;
} setting;

static const setting ALONE = {0};
static const setting LOSSY = {
    .is_room = true, .line = {.latency_ms = 75, .jitter_ms = 30, .loss_percent = 10, .repeat_percent = 5}};
static const setting STEADY = {.is_room = true, .line.latency_ms = 100};

static struct {
    td_game *game;
    td_rig *rig;
    td_world *room, *screen; // The screen is player 1's,
    td_entity body;          // and so is the body.
    td_referee *referee;
    td_error error;
    tape recording;
    td_scene_fn *outfit, *declare;
    td_system_fn *rule;    // A Server system.
    td_system_fn *screens; // A Client system.
    bool client_moves;
} the;

#define assert_ok(call)                        \
    do {                                       \
        if (!(call)) {                         \
            fail_msg("%s", the.error.message); \
        }                                      \
    } while (0)

#define run_until(condition, most) assert_ok(TD_RUN_UNTIL(the.rig, condition, most, &the.error))

static void camp(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {400, 1, 400})) {
    }
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn, .movedBy = the.client_moves ? TD_MOVED_BY_CLIENT : TD_MOVED_BY_ROOM);
        if (the.outfit) {
            the.outfit(s);
        }
    }
    if (the.declare) {
        the.declare(s);
    }
    td_replicas(s);
}

static void testRule(const td_step *step) {
    if (the.rule) {
        the.rule(step);
    }
}

static void testScreens(const td_step *step) {
    if (the.screens) {
        the.screens(step);
    }
}

TD_PLUGIN(camp_plugin, b, .name = "camp") {
    TD_LIST_TRAIT(b, Hands);
    TD_LIST_TRAIT(b, td_pointer);
    TD_SYSTEM(b, TD_RULES, testRule);
    TD_SYSTEM(b, TD_PHYSICS, testScreens, .side = TD_CLIENT);
}

static inline void list_bare_camp(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, camp_plugin);
    TD_SCENE(b, camp);
}

static inline void list_camp(td_builder *b) {
    list_bare_camp(b);
    TD_USE_PLUGIN(b, td_rewind_plugin);
    TD_USE_PLUGIN(b, td_stats_plugin);
    TD_USE_PLUGIN(b, td_cooldowns_plugin);
    TD_USE_PLUGIN(b, td_resources_plugin);
    TD_USE_PLUGIN(b, td_inventory_plugin);
    TD_USE_PLUGIN(b, td_weapons_plugin);
    TD_USE_PLUGIN(b, td_abilities_plugin);
}

static inline int stop(void **state) {
    (void)state;
    td_rig_destroy(the.rig);
    if (the.game) {
        td_game_destroy(the.game);
    }
    tape_free(&the.recording);
    memset(&the, 0, sizeof the);
    return 0;
}

static inline void run(int64_t ticks) {
    assert_ok(td_rig_run(the.rig, ticks, &the.error));
}

// Long enough for what the room knows to reach each screen, and the other way round.
static inline void settle(void) {
    run(the.room == the.screen ? 2 : 45);
}

// `outfit` declares what is on the spawn, and `declare` the rest. Either may be NULL. It runs no step alone.
static inline void open_camp(td_scene_fn *outfit, td_scene_fn *declare, setting given) {
    stop(NULL);
    the.outfit = outfit;
    the.declare = declare;
    the.client_moves = given.client_moves;
    assert_ok(the.game = td_game_create(TD_GAME_DEF(list_camp), &the.error));
    assert_ok(the.rig = td_rig_create(
                  TD_RIG_DEF(.game = the.game, .scene = "camp", .players = given.players ? given.players : 1,
                             .is_room = given.is_room, .line = given.line, .seed = given.seed,
                             .interest_radius = given.interest_radius, .checks_determinism = given.is_checked,
                             .recording = given.is_checked ? tape_sink(&the.recording) : (td_sink){0}),
                  &the.error));
    the.room = td_rig_world(the.rig);
    the.referee = td_rig_referee(the.rig);
}

static inline void start(td_scene_fn *outfit, td_scene_fn *declare, setting given) {
    open_camp(outfit, declare, given);
    run(1);
    the.screen = td_rig_screen(the.rig, 1);
    the.body = td_rig_body(the.rig, 1);
    settle();
}

// The message of the error that a scene's first steps report.
static inline const char *mistake_in(td_scene_fn *outfit, td_scene_fn *declare) {
    open_camp(outfit, declare, ALONE);
    assert_false(td_rig_run(the.rig, 3, &the.error));
    return the.error.message;
}

static inline setting with_players(setting given, uint32_t players) {
    given.players = players;
    return given;
}

static inline setting checked(setting given) {
    given.is_checked = true;
    return given;
}

static inline td_entity at(const char *place) {
    return td_find_place(the.room, place);
}

static inline td_vec3 where(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position;
}

static inline void send_to(td_entity walker, float x, float z) {
    assert_true(td_teleport_character(the.referee, walker, (td_transform){{x, 0, z}, td_quat_identity()}));
}

static inline float health_of(td_entity entity) {
    return TD_GET(the.room, entity, td_health).current;
}

static inline uint64_t corrections(void) {
    return td_rig_stats(the.rig, 1)->corrections;
}

// For a `checked` game that has been played by inputs alone. Each step has been run again from a snapshot.
// The recording must give the same hashes, and so must a reloaded world for `steps` more.
static inline void assert_survives(int steps) {
    const td_difference *difference = td_rig_difference(the.rig);
    if (difference->found) {
        fail_msg("%s", difference->message);
    }
    td_replay *replay = td_replay_open(the.game, tape_bytes(&the.recording), &the.error);
    assert_ok(replay);
    assert_ok(td_replay_seek(replay, td_world_step_number(the.room), &the.error) == TD_REPLAY_PLAYED);
    assert_int_equal(td_world_hash(td_replay_world(replay)), td_world_hash(the.room));
    td_replay_close(replay);

    td_game *rebuilt = td_game_create(TD_GAME_DEF(list_camp), &the.error);
    td_world *reloaded = td_world_migrate(the.room, TD_WORLD_DEF(.game = rebuilt), &the.error);
    assert_ok(reloaded);
    for (int i = 0; i < steps; i++) {
        assert_ok(td_world_step(the.room, &the.error) && td_world_step(reloaded, &the.error));
        // A reload makes the bodies anew, which the first step's events tell of.
        assert_true(i == 0 || td_world_hash(the.room) == td_world_hash(reloaded));
    }
    td_world_destroy(reloaded);
    td_game_destroy(rebuilt);
}

// A test that reads SETTING runs once alone, and once in a room.
#define SETTING (*(const setting *)*state)
#define ONCE(test) cmocka_unit_test_teardown(test, stop)
#define BOTH_WAYS(test)                                      \
    {#test, test, NULL, stop, (void *)&ALONE}, {             \
        #test "_in_a_room", test, NULL, stop, (void *)&LOSSY \
    }
