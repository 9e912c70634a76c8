// A room on the public rig, with a game that has what the tests of interest, budgets and drawing need.
#pragma once

#include "net/rig.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <tandem/tandem.h>

TD_TRAIT(Tally, "tally", TD_I32(count, 0), TD_STRING(note, ""));
TD_TRAIT(Aim, "aim", TD_REF(target), TD_LIST(td_entity, others, 4));
TD_TRAIT(Secret, "secret", TD_OWNER_ONLY, TD_U32(code, 0), TD_STRING(note, ""));
TD_TRAIT(Scheme, "scheme", TD_SERVER_ONLY, TD_U32(code, 0));
TD_TRAIT(Cloak, "cloak", TD_SERVER_ONLY, TD_U32(friend, 0));
TD_TRAIT(Beacon, "beacon", TD_SERVER_ONLY, TD_U32(player, 0));
TD_TRAIT(Polish, NULL, TD_U32(shine, 0)); // Never sent: a client gets it from its own run of the scene.

// The room emits a Clash on TD_ROOT as an event, and each client keeps the last that it heard.
TD_EVENT(Clashed, "clashed", TD_REF(first), TD_REF(second), TD_STRING(words, ""));
TD_TRAIT(Clash, "clash", TD_LOCAL, TD_U32(to, TD_TO_ALL), TD_REF(first), TD_REF(second), TD_STRING(words, ""),
         TD_U32(heard, 0));

static void announce(const td_step *step) {
    if (TD_HAS(step->world, TD_ROOT, Clash)) {
        Clash clash = TD_GET(step->world, TD_ROOT, Clash);
        TD_EMIT(step, clash.to, Clashed, .first = clash.first, .second = clash.second, .words = clash.words);
        TD_REMOVE(step->world, TD_ROOT, Clash);
    }
}

static void listen(const td_step *step) {
    TD_EACH_EVENT(step, it, Clashed, clashed) {
        TD_SET(step->world, TD_ROOT, Clash, .first = clashed->first, .second = clashed->second,
               .heard = TD_GET(step->world, TD_ROOT, Clash).heard + 1);
    }
}

// Every player has a body at the origin, which the tests move in the room.
static void embody(const td_step *step) {
    TD_EACH_EVENT(step, it, td_joined, joined) {
        td_entity body = td_spawn(step->world);
        TD_ADD(step->world, body, td_transform);
        td_give_control(step->referee, joined->player, body);
    }
}

static td_verdict hide_from_strangers(const td_sighting *s) {
    return TD_GET(s->world, s->entity, Cloak).friend == s->player ? TD_AS_USUAL : TD_HIDE;
}

static td_verdict show_to_its_player(const td_sighting *s) {
    return TD_GET(s->world, s->entity, Beacon).player == s->player ? TD_SHOW : TD_AS_USUAL;
}

static void field(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .position = {400, -0.5f, 0},
              .collider = TD_COLLIDER(.size = {1000, 1, 20})) {
    }
    TD_ENTITY(s, .key = "crate", .position = {5, 1, 0}, .collider = TD_COLLIDER(.size = {2, 2, 2})) {
        TD_USE(s, Polish, .shine = 7);
    }
}

TD_PLUGIN(meadow_plugin, b, .name = "meadow", .description = "What the tests of a room's stream need.") {
    const td_trait *traits[] = {TD_TRAIT_OF(Tally),  TD_TRAIT_OF(Aim),    TD_TRAIT_OF(Secret),
                                TD_TRAIT_OF(Scheme), TD_TRAIT_OF(Polish), TD_TRAIT_OF(Clashed),
                                TD_TRAIT_OF(Clash)};
    for (size_t i = 0; i < sizeof traits / sizeof(td_trait *); i++) {
        td_list_trait(b, traits[i]);
    }
    TD_INTEREST_RULE(b, Cloak, hide_from_strangers, .only_hides = true);
    TD_INTEREST_RULE(b, Beacon, show_to_its_player);
    TD_SYSTEM(b, TD_INPUT, embody);
    TD_SYSTEM(b, TD_RULES, announce);
    TD_SYSTEM(b, TD_RULES, listen, .side = TD_CLIENT);
}

static void list_meadow(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, meadow_plugin);
    TD_SCENE(b, field);
}

static td_game *game;
static td_rig *rig;
static td_world *room;

#define OPEN_MEADOW(...) open_meadow(TD_RIG_DEF(.is_room = true, __VA_ARGS__))

static inline void open_meadow(td_rig_def *def) {
    td_error error = {0};
    def->game = game = td_game_create(TD_GAME_DEF(list_meadow), &error);
    rig = game ? td_rig_create(def, &error) : NULL;
    assert_string_equal(error.message, "");
    room = td_rig_world(rig);
}

static inline int close_meadow(void **state) {
    (void)state;
    td_rig_destroy(rig);
    td_game_destroy(game);
    return 0;
}

#define meadow_test(name) cmocka_unit_test_teardown(name, close_meadow)

static inline void run(int ticks) {
    td_error error;
    if (!td_rig_run(rig, ticks, &error)) {
        fail_msg("%s", error.message);
    }
}

static inline void put_at(td_entity entity, float x, float z) {
    TD_SET(room, entity, td_transform, .position = {x, 0, z});
}

static inline td_entity spawn_at(float x, float z) {
    td_entity entity = td_spawn(room);
    put_at(entity, x, z);
    return entity;
}

static inline td_world *screen(uint32_t player) {
    return td_rig_screen(rig, player);
}

static inline bool sees(uint32_t player, td_entity entity) {
    return td_is_alive(screen(player), entity);
}

static inline uint64_t bytes_in(uint32_t player) {
    return td_rig_stats(rig, player)->bytes_in;
}

static inline float drawn_x(uint32_t player, td_entity entity) {
    td_world *world = screen(player);
    return TD_HAS(world, entity, td_pose) ? TD_GET(world, entity, td_pose).position.x
                                          : TD_GET(world, entity, td_transform).position.x;
}
