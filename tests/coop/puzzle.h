// Two players and a scene, played in each way that the plugin must bear: alone, and in rooms on good and bad
// lines.
#pragma once

#include "scene/content.h"
#include "scene/stage.h"
#include "support/models.h"
#include "support/play.h"

#include <tandem/plugins/coop.h>
#include <tandem/testing.h>

typedef struct setting {
    bool is_room;
    td_line line;
    td_mover mover;
} setting;

static setting ALONE = {0};
static setting PERFECT = {.is_room = true};
static setting ROUGH = {true, {.latency_ms = 200, .jitter_ms = 40, .loss_percent = 10}, TD_MOVED_BY_CLIENT};
static setting PREDICTED = {true, {.latency_ms = 200, .jitter_ms = 40, .loss_percent = 10}, TD_MOVED_BY_ROOM};

#define IN(test, how) {#test " " #how, test, NULL, NULL, &how}
#define IN_ROOMS(test) IN(test, PERFECT), IN(test, ROUGH)
#define EVERYWHERE(test) IN(test, ALONE), IN_ROOMS(test)

// A test whose state is its setting.
#define PUZZLE(name) static void name(void **state)

// Ticks in which anything that was sent has been answered.
enum { SETTLED = 75 };

static struct {
    const setting *how;
    td_scene_fn *pieces;
    td_game *game;
    td_rig *rig;
    td_world *room;
    tdi_writer content;
    tape recording, warnings;
} the;

// On TD_ROOT of each machine: the events that it has heard.
TD_TRAIT(Heard, "heard", TD_LOCAL, TD_U32(collected, 0), TD_U32(collector, 0), TD_U32(flips, 0),
         TD_U32(sentBack, 0));

// On TD_ROOT of a client: its next step proposes all that a character could do to this entity.
TD_TRAIT(Reach, "reach", TD_LOCAL, TD_REF(entity));

static void countEvents(const td_step *step) {
    Heard heard = TD_GET(step->world, TD_ROOT, Heard);
    TD_EACH_EVENT(step, it, td_collected, collected) {
        heard.collected++;
        heard.collector = collected->player;
    }
    TD_EACH_EVENT(step, it, td_gravity_flipped, flip) {
        heard.flips++;
    }
    TD_EACH_EVENT(step, it, td_sent_back, sent) {
        heard.sentBack++;
    }
    TD_PUT(step->world, TD_ROOT, Heard, heard);
}

static void reachFromAfar(const td_step *step) {
    td_entity entity = TD_GET(step->world, TD_ROOT, Reach).entity;
    uint32_t player = td_local_player(step->world);
    if (TD_REMOVE(step->world, TD_ROOT, Reach)) {
        TD_PROPOSE(step, player, entity, td_pressure_plate, .triggered = true);
        TD_PROPOSE(step, player, entity, td_collectible, .collected = true);
        TD_PROPOSE(step, player, entity, td_storyteller, .line = 0);
        TD_PROPOSE(step, player, entity, td_breakable_floor, .cracked = true, .broken = true);
    }
}

TD_PLUGIN(probes_plugin, b, .name = "probes",
          .description = "Counts events, and makes proposals from afar.") {
    TD_LIST_TRAIT(b, Heard);
    TD_LIST_TRAIT(b, Reach);
    TD_SYSTEM(b, TD_RULES, countEvents, .side = TD_CLIENT);
    TD_SYSTEM(b, TD_RULES, reachFromAfar, .side = TD_CLIENT);
}

static inline void spawn(td_scene *s, const char *key, td_vec3 at) {
    TD_ENTITY(s, .key = key, .position = at) {
        TD_USE(s, td_character_spawn, .movedBy = the.how->mover);
    }
}

// The floor's top is at y = 0 and the ceiling's underside at 8. The players start at x = -5 and x = 5.
static void hall(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {60, 1, 60})) {
    }
    TD_ENTITY(s, .key = "ceiling", .position = {0, 8.5f, 0}, .collider = TD_COLLIDER(.size = {60, 1, 60})) {
    }
    spawn(s, "west", td_v3(-5, 0, 0));
    spawn(s, "east", td_v3(5, 0, 0));
    the.pieces(s);
    td_replicas(s);
}

static void list_parts(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_coop_plugin);
    TD_USE_PLUGIN(b, probes_plugin);
    TD_SCENE(b, hall);
}

static inline void run(int ticks) {
    td_error error;
    if (!td_rig_run(the.rig, ticks, &error)) {
        fail_msg("%s", error.message);
    }
}

#define WAIT_FOR(condition)                                    \
    do {                                                       \
        td_error error_;                                       \
        if (!TD_RUN_UNTIL(the.rig, condition, 400, &error_)) { \
            fail_msg("%s", error_.message);                    \
        }                                                      \
    } while (0)

// Its content has the image "hero", the models "crate" (a 1 m cube) and "slab" (2 by 0.2 by 2), and the
// sounds "jump", "land" and "bump".
static inline void open_puzzle(void **state, td_scene_fn *pieces) {
    static const td_allocator heap = {0};
    memset(&the, 0, sizeof the);
    the.how = *state;
    the.pieces = pieces;
    the.content.allocator = &heap;
    tdi_content_begin(&the.content);
    const char *const names[] = {"hero", "jump", "land", "bump"};
    for (size_t i = 0; i < TDI_COUNT(names); i++) {
        tdi_content_add_medium(&the.content,
                               &(tdi_medium){.kind = i ? TD_MEDIA_SOUND : TD_MEDIA_IMAGE, .name = names[i]});
    }
    add_box_model(&the.content, "crate", td_v3(1, 1, 1));
    add_box_model(&the.content, "slab", td_v3(2, 0.2f, 2));
    td_error error;
    the.game = td_game_create(TD_GAME_DEF(list_parts), &error);
    if (!the.game ||
        !(the.rig = td_rig_create(
              TD_RIG_DEF(.game = the.game, .scene = "hall", .players = 2, .seed = 7,
                         .is_room = the.how->is_room, .line = the.how->line,
                         .content = tdi_written(&the.content), .checks_determinism = !the.how->is_room,
                         .recording = tape_sink(&the.recording), .warnings = tape_sink(&the.warnings)),
              &error))) {
        fail_msg("%s", error.message);
    }
    the.room = td_rig_world(the.rig);
}

static inline void start_puzzle(void **state, td_scene_fn *pieces) {
    open_puzzle(state, pieces);
    run(40);
}

static inline void close_puzzle(void) {
    td_rig_destroy(the.rig);
    td_game_destroy(the.game);
    tdi_writer_free(&the.content);
    tape_free(&the.recording);
    tape_free(&the.warnings);
}

// For a test in which both played fair: the room has refused nothing, and each step repeats from a snapshot.
static inline void end_puzzle(void) {
    assert_int_equal(td_refused_commands(the.room), 0);
    assert_false(td_rig_difference(the.rig)->found);
    close_puzzle();
}

// For a test that wrote nothing to the room itself.
static inline void assert_replays(void) {
    td_replay *replay = td_replay_open(the.game, tape_bytes(&the.recording), NULL);
    assert_int_equal(td_replay_seek(replay, td_world_step_number(the.room), NULL), TD_REPLAY_PLAYED);
    assert_int_equal(td_world_hash(td_replay_world(replay)), td_world_hash(the.room));
    td_replay_close(replay);
}

static inline td_world *screen(uint32_t player) {
    return td_rig_screen(the.rig, player);
}

static inline td_entity body(uint32_t player) {
    return td_rig_body(the.rig, player);
}

static inline td_entity at(const char *place) {
    return td_find_place(the.room, place);
}

static inline td_vec3 position_in(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position;
}

// Where a player has themselves.
static inline td_vec3 own_position(uint32_t player) {
    return position_in(screen(player), body(player));
}

static inline void go(uint32_t player, float x) {
    TD_HOLD(the.rig, player, td_input, .moveX = x);
}

static inline void walk_to(uint32_t player, float x) {
    float way = x > own_position(player).x ? 1 : -1;
    go(player, way);
    WAIT_FOR((x - own_position(player).x) * way < 0.25f);
    go(player, 0);
}

static inline void put_at(uint32_t player, td_vec3 feet) {
    assert_true(td_teleport_character(td_rig_referee(the.rig), body(player),
                                      (td_transform){feet, td_quat_identity()}));
}

static inline uint32_t join(void) {
    td_error error;
    uint32_t player = td_rig_join(the.rig, &error);
    if (!player) {
        fail_msg("%s", error.message);
    }
    return player;
}

// What a stage has newly drawn and played, as JSON.
static inline const char *changes_on(tdi_stage *stage) {
    assert_true(tdi_stage_update(stage, NULL));
    const char *json = tdi_stage_take_changes(stage);
    return json ? json : "";
}
