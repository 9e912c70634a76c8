// A small game that uses everything a step can depend on: input, randomness, events, strings, readers, spawns
// and deaths, prefabs, children, scene state and a Client system.
#pragma once

#include "support/play.h"

#include <stdio.h>

TD_TRAIT(Drifter, "drifter", TD_F32(speed, 1), TD_STRING(mood, ""), TD_I32(life, 20));
TD_TRAIT(Tally, "tally", TD_I32(born, 0), TD_I32(changed, 0), TD_I32(gone, 0), TD_I32(heard, 0));
TD_TRAIT(Level, "level", TD_I32(posts, 2));
TD_EVENT(Bumped, "bumped", TD_FROM_CLIENTS, TD_I32(force, 1));

// A test sets this to make `drift` depend on something outside the world.
static float outside_wind;

static void tally(const td_step *step) {
    Tally sums = TD_GET(step->world, TD_ROOT, Tally);
    TD_READ_EACH(step->world, it, TD_ADDED(Drifter)) {
        sums.born++;
    }
    TD_READ_EACH(step->world, it, TD_CHANGED(Drifter)) {
        sums.changed += (int)it.entity.index;
    }
    TD_READ_EACH(step->world, it, TD_REMOVED(Drifter)) {
        sums.gone++;
    }
    TD_EACH_EVENT(step, it, Bumped, bumped) {
        sums.heard += bumped->force;
    }
    TD_PUT(step->world, TD_ROOT, Tally, sums);
}

static void drift(const td_step *step) {
    td_world *world = step->world;
    float push = TD_GET(world, td_seat(world, 1), td_input).moveX;
    TD_UPDATE_EACH(world, it, TD_WITH(Drifter, drifter), TD_WITH(td_transform, at)) {
        at->position.x += (drifter->speed + push) * step->dt + outside_wind;
        if (td_random_below(world, 3) == 0 && --drifter->life == 0) {
            td_destroy(world, it.entity);
            TD_EMIT(step, TD_TO_ALL, Bumped, .force = 2);
        }
    }
    if (step->number % 4 == 0) {
        char mood[32];
        (void)snprintf(mood, sizeof mood, "born on step %d", (int)step->number);
        TD_SET(world, TD_SPAWN_PREFAB(world, "mote", TD_DEFAULTS(td_transform)), Drifter, .mood = mood);
    }
    TD_SET(world, TD_ROOT, Level, .posts = 2 + (int)(step->number / 50 % 3));
}

static void cheer(const td_step *step) {
    if (td_random_below(step->world, 10) == 0) {
        TD_EMIT(step, TD_TO_ROOM, Bumped, .force = 100);
    }
}

static void draw_drifter(td_view *v) {
    TD_DRAW(v, td_text, .text = td_view_text(v, "%d", TD_READ(v, Drifter).life));
}

static void mote(td_scene *s) {
    TD_ENTITY(s) {
        TD_USE(s, Drifter, .life = 5);
        TD_ENTITY(s, .position = {0, 1, 0}) {
            TD_DRAW(s, td_shape);
        }
    }
}

static void field(td_scene *s) {
    for (int i = 0; i < TD_STATE(s, Level).posts; i++) {
        TD_ENTITY(s, .key = td_key(s, "post%d", i)) {
            TD_USE(s, Drifter, .speed = (float)TD_STATE(s, Level).posts, .life = 30);
        }
    }
    td_replicas(s);
}

TD_PLUGIN(busy_plugin, b, .name = "busy") {
    TD_BEHAVIOUR(b, Drifter, .trust = TD_SERVER, .view = draw_drifter);
    TD_LIST_TRAIT(b, Tally);
    TD_LIST_TRAIT(b, Level);
    TD_LIST_TRAIT(b, Bumped);
    TD_SYSTEM(b, TD_INPUT, tally);
    TD_SYSTEM(b, TD_MOTION, drift);
    TD_SYSTEM(b, TD_RULES, cheer, .side = TD_CLIENT);
}

static void busy(td_builder *b) {
    TD_USE_PLUGIN(b, busy_plugin);
    TD_PREFAB(b, mote);
    TD_SCENE(b, field);
}

// The commands that come before the world's next step.
static inline void submit_script(td_world *world) {
    int64_t step = td_world_step_number(world) + 1;
    if (step == 1) {
        td_submit_join(world, 1, NULL, 0);
    }
    if (step % 7 == 0) {
        td_submit_input(world, 1, TD_PROPS(td_input, .moveX = (float)(step % 3) - 1));
    }
    if (step == 30) {
        td_submit_edit(world, td_find_place(world, "post0"), TD_PROPS(Drifter, .mood = "edited"));
    }
}

// Plays up to step `last`, noting each step's hash under its number.
static inline void play_script(td_world *world, int64_t last, uint64_t *hashes) {
    while (td_world_step_number(world) < last) {
        submit_script(world);
        run_steps(world, 1);
        hashes[td_world_step_number(world)] = td_world_hash(world);
    }
}
