// A game with machines, rounds, npcs and the day clock, whose scene is whatever the test declares. Every step
// is run twice from a snapshot, and every test ends by replaying its recording and reloading its world.
#pragma once

#include "support/play.h"

#include "scene/stage.h"

#include <stdio.h>
#include <tandem/plugins/day_clock.h>
#include <tandem/plugins/npcs.h>
#include <tandem/plugins/rounds.h>
#include <tandem/testing.h>

// What a test asks of the room. It goes in as a command, so that the recording has it.
TD_TRAIT(Order, "order", TD_SERVER_ONLY, TD_STRING(deed, ""), TD_STRING(text, ""), TD_I32(number, 0),
         TD_BOOL(answer, false));

// The events that the room has heard, in words.
TD_TRAIT(Diary, "diary", TD_STRING(text, ""));

static struct {
    td_scene_fn *declare;
    td_game *game;
    td_rig *rig;
    td_world *world, *screen; // The room's, and player 1's.
    tape recording;
} the;

#define assert_ok(call)                    \
    do {                                   \
        td_error error = {0};              \
        if (!(call)) {                     \
            fail_msg("%s", error.message); \
        }                                  \
    } while (0)

static bool is(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static void obey(const td_step *step) {
    td_referee *referee = step->referee;
    Order o = TD_GET(step->world, TD_ROOT, Order);
    td_entity it = td_find_place(step->world, "it");
    if (*o.deed) {
        o.answer = (is(o.deed, "send") && td_machine_send(referee, it, o.text)) ||
                   (is(o.deed, "go") && td_machine_go(referee, it, o.text)) ||
                   (is(o.deed, "score") && td_add_score(referee, o.number)) ||
                   (is(o.deed, "end") && td_end_round(referee, o.number)) ||
                   (is(o.deed, "restart") && td_restart_round(referee)) ||
                   (is(o.deed, "load") && TD_LOAD_SCENE(referee, o.text)) ||
                   (is(o.deed, "skip") && td_skip_to_hour(referee, o.number)) ||
                   (is(o.deed, "talk") && td_begin_talk(referee, (uint32_t)o.number, it, NULL));
        TD_SET(step->world, TD_ROOT, Order, .deed = "", .answer = o.answer);
    }
    TD_EACH_EVENT(step, heard, td_chosen, chosen) {
        uint32_t coins = TD_GET(step->world, chosen->character, td_wallet).coins;
        TD_SET(step->world, chosen->character, td_wallet,
               .coins = coins - (is(chosen->action, "buy") ? 5 : 0));
    }
}

static void note(td_world *world, const char *sign, const char *text) {
    char diary[512];
    (void)snprintf(diary, sizeof diary, "%s%s%s ", TD_GET(world, TD_ROOT, Diary).text, sign, text);
    TD_SET(world, TD_ROOT, Diary, .text = diary);
}

static void keepDiary(const td_step *step) {
    if (!TD_HAS(step->world, td_find_place(step->world, "it"), td_round)) {
        TD_EACH_EVENT(step, it, td_state_exited, event) {
            note(step->world, "-", event->state);
        }
        TD_EACH_EVENT(step, it, td_state_entered, event) {
            note(step->world, "+", event->state);
        }
    }
    TD_EACH_EVENT(step, it, td_round_began, event) {
        note(step->world, "", "began");
    }
    TD_EACH_EVENT(step, it, td_round_ended, event) {
        note(step->world, "", event->isWon ? "won" : "lost");
    }
}

static void declared(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5F, 0}, .collider = TD_COLLIDER(.size = {100, 1, 100})) {
    }
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn);
    }
    the.declare(s);
    td_replicas(s);
}

static void nothing(td_scene *s) {
    (void)s;
}

TD_PLUGIN(test_plugin, b, .name = "test") {
    TD_LIST_TRAIT(b, Order);
    TD_LIST_TRAIT(b, Diary);
    TD_SYSTEM(b, TD_RULES, obey);
    TD_SYSTEM(b, TD_PHYSICS, keepDiary);
}

static inline void list_basics(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_SCENE(b, declared);
    TD_SCENE(b, nothing);
}

static inline void list_story(td_builder *b) {
    list_basics(b);
    TD_USE_PLUGIN(b, td_machines_plugin);
    TD_USE_PLUGIN(b, td_rounds_plugin);
    TD_USE_PLUGIN(b, td_npcs_plugin);
    TD_USE_PLUGIN(b, td_day_clock_plugin);
    TD_USE_PLUGIN(b, test_plugin);
}

static inline void start(void **state, td_scene_fn *declare, uint32_t players) {
    the.declare = declare;
    the.recording = (tape){0};
    assert_ok(the.game = td_game_create(TD_GAME_DEF(list_story), &error));
    assert_ok(the.rig =
                  td_rig_create(TD_RIG_DEF(.game = the.game, .scene = "declared", .players = players,
                                           .is_room = *state != NULL, .checks_determinism = true,
                                           .line = {.latency_ms = 60, .jitter_ms = 30, .loss_percent = 10},
                                           .recording = tape_sink(&the.recording)),
                                &error));
    the.world = td_rig_world(the.rig);
    the.screen = td_rig_screen(the.rig, 1);
    assert_ok(td_rig_run(the.rig, 1, &error));
}

#define RUN(ticks) assert_ok(td_rig_run(the.rig, ticks, &error))
#define WAIT_FOR(condition) assert_ok(TD_RUN_UNTIL(the.rig, condition, 900, &error))

static inline void finish(void) {
    assert_string_equal(td_rig_difference(the.rig)->message, "");
    int64_t last = td_world_step_number(the.world);
    td_replay *replay;
    assert_ok(replay = td_replay_open(the.game, tape_bytes(&the.recording), &error));
    assert_ok(td_replay_seek(replay, last, &error) == TD_REPLAY_PLAYED);
    assert_int_equal(td_world_hash(td_replay_world(replay)), td_world_hash(the.world));
    td_replay_close(replay);

    td_world *reloaded;
    td_difference difference = {0};
    assert_ok(reloaded = td_world_migrate(the.world, TD_WORLD_DEF(.game = the.game), &error));
    // A reload builds the bodies again, and the events that say so last for two steps.
    run_steps(the.world, 2);
    run_steps(reloaded, 2);
    for (int i = 0; i < 90; i++) {
        assert_ok(td_step_together(the.world, reloaded, &difference, &error));
        assert_string_equal(difference.message, "");
    }
    td_world_destroy(reloaded);
    td_rig_destroy(the.rig);
    td_game_destroy(the.game);
    tape_free(&the.recording);
}

static inline td_entity at(const char *place) {
    return td_find_place(the.world, place);
}

static inline void edit(td_entity entity, td_props props) {
    assert_true(td_submit_edit(the.world, entity, props));
    RUN(1);
}

static inline bool order(const char *deed, const char *text, int32_t number) {
    edit(TD_ROOT, TD_PROPS(Order, .deed = deed, .text = text, .number = number));
    return TD_GET(the.world, TD_ROOT, Order).answer;
}

// Checks what has been heard since the last call.
static inline void assert_heard(const char *events) {
    assert_string_equal(TD_GET(the.world, TD_ROOT, Diary).text, events);
    edit(TD_ROOT, TD_PROPS(Diary, .text = ""));
}

// Whether the text is among all that a screen draws now, as JSON.
static inline bool draws(td_world *screen, const char *text) {
    tdi_stage *stage = tdi_stage_create(screen, NULL);
    assert_ok(tdi_stage_update(stage, &error));
    const char *drawn = tdi_stage_take_changes(stage);
    bool is_there = drawn && strstr(drawn, text);
    tdi_stage_destroy(stage);
    return is_there;
}

// The error of the first step of a scene.
static inline const char *mistake_in(td_scene_fn *declare) {
    the.declare = declare;
    play p = play_start(list_story, TD_WORLD_DEF(.scene = "declared"));
    const char *message = step_error(p.world);
    play_stop(p);
    return message;
}

#define BOTH_WAYS(test)                                  \
    {#test, test, NULL, NULL, NULL}, {                   \
        #test "_in_a_lossy_room", test, NULL, NULL, &the \
    }
