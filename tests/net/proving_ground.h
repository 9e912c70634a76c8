// A room with characters on the virtual network, for the tests of the movement filter, loans and rewinding.
#pragma once

#include "base/memory.h"
#include "physics/rulings.h"
#include "support/play.h"

#include <math.h>
#include <tandem/plugins/behaviours.h>
#include <tandem/plugins/characters.h>
#include <tandem/testing.h>

// The room alone moves and turns it, so clients are streamed it. It swings about `home`.
TD_TRAIT(Swing, "swing", TD_VEC3(home, 0, 0, 0), TD_VEC3(reach, 0, 0, 0), TD_F32(turn, 0));

// On TD_ROOT of the room: what it has refused, by td_refusal.
TD_TRAIT(Verdicts, "verdicts", TD_SERVER_ONLY, TD_ARRAY(uint32_t, counts, TD_REFUSED_THROUGH_SOLID + 1));

static void swingBodies(const td_step *step) {
    float seconds = (float)step->number * step->dt;
    TD_UPDATE_EACH(step->world, it, TD_WITH(Swing, swing), TD_WITH(td_transform, transform)) {
        transform->position = td_v3_add(swing->home, td_v3_scale(swing->reach, td_sin(seconds)));
        transform->rotation = td_quat_from_yaw(swing->turn * seconds);
    }
}

static void noteVerdicts(const td_step *step) {
    TD_EACH_EVENT(step, it, td_refused, refused) {
        Verdicts verdicts = TD_GET(step->world, TD_ROOT, Verdicts);
        verdicts.counts[refused->reason]++;
        TD_PUT(step->world, TD_ROOT, Verdicts, verdicts);
    }
}

TD_PLUGIN(proving_plugin, b, .name = "proving",
          .description = "Swings bodies, and notes what the room refuses.") {
    TD_BEHAVIOUR(b, Swing, .description = "Swings in the room.", .trust = TD_SERVER);
    TD_LIST_TRAIT(b, Verdicts);
    TD_SYSTEM(b, TD_MOTION, swingBodies);
    TD_SYSTEM(b, TD_PHYSICS, noteVerdicts);
}

static inline void list_proving_plugins(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, proving_plugin);
}

static inline void block(td_scene *s, const char *key, td_vec3 at, td_vec3 size) {
    TD_ENTITY(s, .key = key, .position = at, .collider = TD_COLLIDER(.size = size)) {
    }
}

// A floor whose top is at y = 0, and a spawn at the origin.
static inline void level_ground(td_scene *s) {
    block(s, "floor", td_v3(0, -0.5f, 0), td_v3(400, 1, 400));
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn);
    }
}

static const td_line LAGGING = {.latency_ms = 150};
static const td_line ROUGH = {.latency_ms = 100, .jitter_ms = 60, .loss_percent = 15, .repeat_percent = 5};

typedef struct session {
    td_game *game;
    td_rig *rig;
    td_world *room;
} session;

static inline void run(session s, int ticks) {
    td_error error;
    if (!td_rig_run(s.rig, ticks, &error)) {
        fail_msg("%s", error.message);
    }
}

// `def` gives the scene, the players and the line. It runs until every client moves its character.
static inline session open_session(void (*build)(td_builder *), td_rig_def *def) {
    td_error error;
    session s = {.game = td_game_create(TD_GAME_DEF(build), &error)};
    def->game = s.game;
    def->is_room = true;
    if (!s.game || !(s.rig = td_rig_create(def, &error))) {
        fail_msg("%s", error.message);
    }
    s.room = td_rig_world(s.rig);
    run(s, 40);
    return s;
}

static inline void close_session(session s) {
    td_rig_destroy(s.rig);
    td_game_destroy(s.game);
}

static inline td_vec3 place_of(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position;
}

static inline td_vec3 drawn_place_of(td_world *world, td_entity entity) {
    td_vec3 at =
        TD_HAS(world, entity, td_pose) ? TD_GET(world, entity, td_pose).position : place_of(world, entity);
    return td_v3_add(at, TD_GET(world, entity, td_pose_offset).position);
}

static inline uint32_t verdicts(session s, td_refusal reason) {
    return TD_GET(s.room, TD_ROOT, Verdicts).counts[reason];
}

static inline void send_to(session s, uint32_t player, td_vec3 feet) {
    assert_true(td_teleport_character(td_rig_referee(s.rig), td_rig_body(s.rig, player),
                                      (td_transform){feet, td_quat_identity()}));
}

#define assert_within(a, b, metres) assert_float_equal(td_v3_distance(a, b), 0, metres)

static inline void assert_replays(session s, const tape *recording) {
    td_replay *replay = td_replay_open(s.game, tape_bytes(recording), NULL);
    assert_int_equal(td_replay_seek(replay, td_world_step_number(s.room), NULL), TD_REPLAY_PLAYED);
    assert_int_equal(td_world_hash(td_replay_world(replay)), td_world_hash(s.room));
    td_replay_close(replay);
}
