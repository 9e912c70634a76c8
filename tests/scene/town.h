// A game whose scene is whatever function the test names, for the scene tests to share.
#pragma once

#include "support/play.h"

TD_TRAIT(Lamp, "lamp", TD_F32(radius, 2, TD_RANGE(0, 10, 1)), TD_F32(hold, 3), TD_BOOL(isLit, false));
TD_TRAIT(Knobs, "knobs", TD_I32(a, 0), TD_I32(b, 0));
TD_TRAIT(Size, "size", TD_I32(wheels, 1), TD_COLOR(paint, 0xff0000));
TD_TRAIT(Trigger, "trigger", TD_LOCAL, TD_F32(radius, 2));
TD_TRAIT(Hidden, "hidden", TD_SERVER_ONLY, TD_I32(value, 0));

static td_scene_fn *town_declares;
static td_system_fn *next_rule, *next_client_rule; // Each runs once.
static int town_runs, lamp_draws;

static void town(td_scene *s) {
    town_runs++;
    town_declares(s);
}

static void cart(td_scene *s) {
    Size size = TD_GIVEN(s, Size);
    TD_ENTITY(s, .position = {0, 1, 0}) {
        TD_USE(s, Lamp, .radius = 1);
        for (int i = 0; i < size.wheels; i++) {
            TD_ENTITY(s, .position = {(float)i + 1, 0, 0}) {
                TD_USE(s, Trigger, .radius = 5);
                TD_DRAW(s, td_shape, .form = TD_FORM_CYLINDER, .color = size.paint);
            }
        }
    }
}

static void yard(td_scene *s) {
    for (int i = 0; i < TD_GIVEN(s, Size).wheels; i++) {
        TD_ENTITY(s, .key = td_key(s, "spare%d", i)) {
        }
    }
}

static void draw_lamp(td_view *v) {
    lamp_draws++;
    TD_DRAW(v, td_light, .intensity = TD_READ(v, Lamp).isLit ? 40 : 0);
}

static void draw_plainly(td_view *v) {
    TD_DRAW(v, td_shape, .color = TD_READ(v, td_material).color);
}

static void run_once(td_system_fn **rule, const td_step *step) {
    td_system_fn *run = *rule;
    *rule = NULL;
    if (run) {
        run(step);
    }
}

static void rule(const td_step *step) {
    run_once(&next_rule, step);
}

static void clientRule(const td_step *step) {
    run_once(&next_client_rule, step);
}

TD_PLUGIN(town_plugin, b, .name = "town") {
    TD_BEHAVIOUR(b, Lamp, .trust = TD_SERVER, .view = draw_lamp);
    TD_BEHAVIOUR(b, Trigger, .callbacks = {"enter", "exit"});
    TD_VIEW(b, td_material, draw_plainly, .is_fallback = true);
    TD_LIST_TRAIT(b, Knobs);
    TD_LIST_TRAIT(b, Hidden);
    TD_SYSTEM(b, TD_RULES, rule);
    TD_SYSTEM(b, TD_RULES, clientRule, .side = TD_CLIENT);
}

static void town_game(td_builder *b) {
    TD_USE_PLUGIN(b, town_plugin);
    TD_SCENE(b, town);
    TD_SCENE(b, yard, .props = TD_TRAIT_OF(Size));
    TD_PREFAB(b, cart, .props = TD_TRAIT_OF(Size));
}

static inline play start_town(td_scene_fn *declare) {
    town_declares = declare;
    town_runs = lamp_draws = 0;
    return play_start(town_game, TD_WORLD_DEF(.scene = "town"));
}

// Sets the scene's state, and steps so that it is declared again.
static inline void turn_knobs(td_world *world, int a, int b) {
    TD_PUT(world, TD_ROOT, Knobs, (Knobs){a, b});
    run_steps(world, 1);
}

static inline bool has_place(td_world *world, const char *path) {
    return !td_is_none(td_find_place(world, path));
}

static inline td_vec3 position_at(td_world *world, const char *path) {
    assert_true(has_place(world, path));
    return TD_GET(world, td_find_place(world, path), td_transform).position;
}
