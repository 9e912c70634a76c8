// A small game for the native client's tests. Each player has a pawn, and a cloud that no view draws drifts
// by.
#pragma once

#include "support/play.h"

#include <tandem/client.h>

#define CLOUD_SPEED 3.0F

TD_TRAIT(Tools, "tools", TD_PLAYER_INPUT, TD_BOOL(ring, false), TD_U8(slot, 0));
TD_TRAIT(Pawn, "pawn", TD_U32(rings, 0), TD_U32(jumps, 0), TD_U8(slot, 0), TD_STRING(name, ""));
TD_TAG(Cloud, "cloud");
TD_TRAIT(Visits, "visits", TD_SAVED, TD_U32(count, 0));
TD_TRAIT(Flag, "flag", TD_STRING(motto, "")); // A drawing of the game's own.
TD_EVENT(Shout, "shout", TD_FROM_CLIENTS, TD_STRING(text, ""), TD_U32(volume, 1, TD_RANGE(0, 10, 1)));
TD_EVENT(Echo, "echo", TD_STRING(text, ""), TD_U32(from, 0));

static void seatPlayers(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_joined, joined) {
        td_entity pawn = td_spawn(world);
        TD_ADD(world, pawn, td_transform);
        TD_SET(world, pawn, Pawn, .name = TD_GET(world, joined->seat, td_identity).name);
        TD_SET(world, joined->seat, Visits, .count = TD_GET(world, joined->seat, Visits).count + 1);
        td_give_control(step->referee, joined->player, pawn);
    }
    TD_EACH_EVENT(step, it, td_left, left) {
        td_destroy(world, left->body);
    }
}

static void playOnTheLawn(const td_step *step) {
    td_world *world = step->world;
    TD_UPDATE_EACH(world, it, TD_WITH(Pawn, pawn), TD_WITH(td_transform, at)) {
        at->position.x += TD_INPUT_OF(world, it.entity, td_input).moveX / TD_STEPS_PER_SECOND;
        pawn->jumps += TD_INPUT_OF(world, it.entity, td_input).jump;
        pawn->rings += TD_INPUT_OF(world, it.entity, Tools).ring;
        pawn->slot = TD_INPUT_OF(world, it.entity, Tools).slot;
    }
    TD_UPDATE_EACH(world, it, TD_HAVING(Cloud), TD_WITH(td_transform, at)) {
        at->position.z += CLOUD_SPEED / TD_STEPS_PER_SECOND;
    }
    TD_EACH_EVENT(step, it, Shout, shout) {
        TD_EMIT(step, TD_TO_ALL, Echo, .text = shout->text, .from = it.sender);
    }
}

static void draw_pawn(td_view *v) {
    Pawn pawn = TD_READ(v, Pawn);
    TD_DRAW(v, td_shape, .form = TD_FORM_CONE);
    TD_DRAW(v, td_text, .text = td_view_text(v, "%u rings", pawn.rings));
    TD_PLAY(v, td_particles, .color = 0xffcc00, .cue = pawn.rings);
}

static void lawn(td_scene *s) {
    TD_DRAW(s, Flag, .motto = "Keep off");
    TD_ENTITY(s, .key = "cloud", .position = {0, 9, 0}) {
        TD_USE(s, Cloud);
    }
    td_replicas(s);
}

TD_PLUGIN(lawn_plugin, b, .name = "lawn") {
    TD_LIST_TRAIT(b, Tools);
    TD_LIST_TRAIT(b, Visits);
    TD_LIST_TRAIT(b, Shout);
    TD_LIST_TRAIT(b, Echo);
    TD_BEHAVIOUR(b, Cloud, .description = "Drifts.", .trust = TD_SERVER);
    TD_VIEW(b, Pawn, draw_pawn);
    TD_SYSTEM(b, TD_RULES, seatPlayers);
    TD_SYSTEM(b, TD_RULES, playOnTheLawn);
}

static inline void list_lawn(td_builder *b) {
    TD_USE_PLUGIN(b, lawn_plugin);
    TD_SCENE(b, lawn);
}

#define assert_ok(call)                    \
    do {                                   \
        td_error error = {0};              \
        if (!(call)) {                     \
            fail_msg("%s", error.message); \
        }                                  \
    } while (0)

static inline const td_client_status *status(const td_client *client) {
    return td_client_status_of(client);
}

static inline bool plays(const td_client *client) {
    return status(client)->state == TD_CLIENT_PLAYING && !td_is_none(status(client)->character);
}

static inline bool has_stopped(const td_client *client) {
    return status(client)->state == TD_CLIENT_STOPPED;
}

static inline Pawn pawn_of(const td_client *client) {
    return TD_GET(td_client_world(client), status(client)->character, Pawn);
}
