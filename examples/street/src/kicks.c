#include "kicks.h"

// On a seat whose action key was down in the last step.
TD_TAG(KickHeld, NULL);

// On the ball that this screen's player would kick.
TD_TAG(Kickable, "kickable", TD_LOCAL);

// The nearest ball whose surface is within its reach of the character's feet.
static td_entity ball_in_reach(td_world *world, td_entity character) {
    if (!TD_HAS(world, character, td_character) || TD_HAS(world, character, td_fallen)) {
        return TD_NONE;
    }
    td_found nearest = td_nearest(world, TD_GET(world, character, td_transform).position,
                                  TD_SEARCH(.having = TD_TRAIT_OF(Ball)));
    float radius = TD_GET(world, nearest.entity, td_collider).size.x / 2;
    return nearest.distance - radius <= TD_GET(world, nearest.entity, Ball).reach ? nearest.entity : TD_NONE;
}

static void kick(const td_step *step, td_entity character) {
    td_world *world = step->world;
    td_entity entity = ball_in_reach(world, character);
    if (td_is_none(entity)) {
        return;
    }
    Ball ball = TD_GET(world, entity, Ball);
    td_vec3 at = TD_GET(world, entity, td_transform).position;
    td_vec3 away = td_v3_sub(at, TD_GET(world, character, td_transform).position);
    td_vec3 velocity = td_v3_scale(td_v3_normalize(td_v3(away.x, 0, away.z)), ball.speed);
    TD_SET(world, entity, td_velocity, .linear = {velocity.x, ball.lift, velocity.z});
    TD_EMIT(step, TD_TO_ALL, Kicked, .position = at);
}

static void kickBalls(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(td_player, player), TD_WITH(td_input, input)) {
        if (!input->action) {
            TD_REMOVE(step->world, it.entity, KickHeld);
        } else if (!TD_HAS(step->world, it.entity, KickHeld)) {
            TD_ADD(step->world, it.entity, KickHeld);
            kick(step, player->body);
        }
    }
}

static void showKicks(const td_step *step) {
    td_world *world = step->world;
    td_entity ball =
        ball_in_reach(world, TD_GET(world, td_seat(world, td_local_player(world)), td_player).body);
    TD_READ_EACH(world, it, TD_HAVING(Kickable)) {
        if (!td_same(it.entity, ball)) {
            TD_REMOVE(world, it.entity, Kickable);
        }
    }
    TD_ADD(world, ball, Kickable);
    TD_EACH_EVENT(step, it, Kicked, kicked) {
        TD_PLAY(step, td_sound, .sound = "land", .position = kicked->position, .range = 28, .pitch = 1.5F);
    }
}

static void draw_prompt(td_view *v) {
    TD_DRAW(v, td_prompt, .text = "Kick", .action = "action");
}

TD_PLUGIN(kicks_plugin, b, .name = "kicks", .description = "The action key kicks a ball in reach.") {
    TD_NEEDS(b, td_characters_plugin);
    TD_BEHAVIOUR(b, Ball, .description = "With a dynamic collider: flies from whoever kicks it.",
                 .trust = TD_SERVER);
    TD_LIST_TRAIT(b, Kicked);
    TD_LIST_TRAIT(b, KickHeld);
    TD_VIEW(b, Kickable, draw_prompt);
    TD_SYSTEM(b, TD_RULES, kickBalls);
    TD_SYSTEM(b, TD_RULES, showKicks, .side = TD_CLIENT);
}
