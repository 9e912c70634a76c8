// A game with the behaviours, whose scene is whatever the test declares, played alone or in a room.
#pragma once

#include "characters/field.h"
#include "net/rig.h"
#include "scene/stage.h"

#include <string.h>
#include <tandem/plugins/behaviours.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// Scene state, for a test that changes what is declared.
TD_TRAIT(Switches, "switches", TD_BOOL(isOn, false));

static const td_rig_def ALONE = {.players = 1};
static const td_rig_def ON_A_BAD_LINE = {
    .players = 1, .is_room = true, .line = {.latency_ms = 100, .jitter_ms = 40, .loss_percent = 10}};

static struct {
    td_game *game;
    td_rig *rig;
    td_world *world;  // The authoritative one.
    td_world *screen; // Player 1's.
    tdi_stage *stage;
    const char *drawn; // The stage's changes in the last step.
    td_scene_fn *declare;
    td_system_fn *next_rule; // It runs once.
    td_input inputs[2];
    int pickups, uses, deaths, returns; // Events heard on player 1's screen.
    td_died death;
} the;

static void declared(td_scene *s) {
    the.declare(s);
}

static void runTestRule(const td_step *step) {
    td_system_fn *rule = the.next_rule;
    the.next_rule = NULL;
    if (rule) {
        rule(step);
    }
}

static void hearEvents(const td_step *step) {
    if (td_local_player(step->world) != 1) {
        return;
    }
    TD_EACH_EVENT(step, it, td_picked_up, event) {
        the.pickups++;
    }
    TD_EACH_EVENT(step, it, td_interacted, event) {
        the.uses++;
    }
    TD_EACH_EVENT(step, it, td_died, event) {
        the.deaths++;
        the.death = *event;
    }
    TD_EACH_EVENT(step, it, td_respawned, event) {
        the.returns++;
    }
}

TD_PLUGIN(test_plugin, b, .name = "test") {
    TD_SYSTEM(b, TD_RULES, runTestRule);
    TD_SYSTEM(b, TD_PHYSICS, hearEvents, .side = TD_CLIENT);
}

static inline void list_behaviours(td_builder *b) {
    list_characters(b);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, test_plugin);
    TD_LIST_TRAIT(b, Switches);
    TD_SCENE(b, declared);
}

static inline int stop(void **state) {
    (void)state;
    tdi_stage_destroy(the.stage);
    if (the.rig) {
        td_rig_destroy(the.rig);
        td_game_destroy(the.game);
    }
    memset(&the, 0, sizeof the);
    return 0;
}

static inline void start(td_scene_fn *declare, td_rig_def def) {
    stop(NULL);
    td_error error;
    the.declare = declare;
    the.game = td_game_create(TD_GAME_DEF(list_behaviours), &error);
    def.size = sizeof def;
    def.game = the.game;
    def.scene = "declared";
    the.rig = the.game ? td_rig_create(&def, &error) : NULL;
    if (!the.rig) {
        fail_msg("%s", error.message);
    }
    the.world = td_rig_world(the.rig);
    the.screen = def.is_room ? tdi_client_world(tdi_rig_client(the.rig, 1)) : the.world;
    the.stage = tdi_stage_create(the.screen, NULL);
}

static inline td_rig_def for_two(td_rig_def def) {
    def.players = 2;
    return def;
}

static inline void play(int steps) {
    for (int i = 0; i < steps; i++) {
        td_error error;
        if (!tdi_rig_tick(the.rig, the.inputs, &error) || !tdi_stage_update(the.stage, &error)) {
            fail_msg("%s", error.message);
        }
        the.drawn = tdi_stage_take_changes(the.stage);
        the.drawn = the.drawn ? the.drawn : "";
    }
}

// Player 1 holds an input, then lets go.
static inline void hold(td_input input, int steps) {
    the.inputs[0] = input;
    play(steps);
    the.inputs[0] = (td_input){0};
}

static inline void rule(td_system_fn *run) {
    the.next_rule = run;
    play(1);
}

static inline void edit(td_entity entity, td_props props) {
    assert_true(td_submit_edit(the.world, entity, props));
    play(1);
}

static inline td_entity at(const char *place) {
    return td_find_place(the.world, place);
}

static inline td_entity player(uint32_t number) {
    return character_of(the.world, number);
}

static inline td_vec3 where(td_entity entity) {
    return position_of(the.world, entity);
}

static inline void teleport(td_entity entity, float x, float y, float z) {
    edit(entity, TD_PROPS(td_transform, .position = {x, y, z}));
}

static inline td_transform drawn_at(td_entity entity) {
    uint32_t anchor = tdi_stage_anchor(the.stage, entity), count;
    assert_int_not_equal(anchor, TDI_NO_ANCHOR);
    const float *pose = tdi_stage_poses(the.stage, 1, &count) + (size_t)anchor * TDI_POSE_FLOATS;
    return (td_transform){{pose[0], pose[1], pose[2]}, {pose[3], pose[4], pose[5], pose[6]}};
}

// A fixed box that stands on `foot`.
static inline void block(td_scene *s, const char *key, td_vec3 foot, td_vec3 size) {
    TD_ENTITY(s, .key = key, .position = {foot.x, foot.y + size.y / 2, foot.z},
              .collider = TD_COLLIDER(.size = size)) {
    }
}

static inline void spawn_at(td_scene *s, float x, float y, float z) {
    TD_ENTITY(s, .position = {x, y, z}) {
        TD_USE(s, td_character_spawn);
    }
}

#define assert_at(actual, x, y, z, tolerance) \
    assert_near(td_v3_distance(actual, td_v3(x, y, z)), 0, tolerance)

// A test that reads SETTING runs once alone, and once in a room.
#define SETTING (*(const td_rig_def *)*state)
#define ONCE(test) cmocka_unit_test_teardown(test, stop)
#define BOTH_WAYS(test)                                              \
    {#test, test, NULL, stop, (void *)&ALONE}, {                     \
        #test "_in_a_room", test, NULL, stop, (void *)&ON_A_BAD_LINE \
    }
