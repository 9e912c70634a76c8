// The room and the prompt choose by one rule, so what is prompted is what a press uses.
#include "parts.h"

// On a seat whose interact key was down in the last step.
TD_TAG(tdi_interact_held, NULL);

// Of a character's height.
static const float EYE_LEVEL = 0.9F;
// Metres by which a thing may be sunk in the floor or wall that holds it.
static const float SINKING = 0.05F;

static bool is_in_sight(td_world *world, td_entity character, td_entity entity) {
    td_transform at = TD_GET(world, character, td_transform);
    td_vec3 rise = {0, EYE_LEVEL * TD_GET(world, character, td_body).height, 0};
    td_vec3 eye = td_v3_add(at.position, td_quat_rotate(at.rotation, rise));
    td_vec3 way = td_v3_sub(tdi_position_of(world, entity), eye);
    float distance = td_v3_length(way) - SINKING;
    td_entity met = distance > 0 ? td_cast_ray(world, eye, way, distance, NULL).entity : TD_NONE;
    return td_is_none(met) || tdi_descends_from(world, met, entity);
}

static td_entity find_usable(td_world *world, td_entity character) {
    td_found best = {TD_NONE, 0};
    if (!TD_HAS(world, character, td_control) || TD_HAS(world, character, td_fallen)) {
        return TD_NONE;
    }
    td_vec3 feet = tdi_position_of(world, character);
    TD_READ_EACH(world, it, TD_WITH(td_interact, interact), TD_WITH(td_transform, at),
                 TD_WITHOUT(td_fallen)) {
        float distance = td_v3_distance(at->position, feet);
        if (distance <= interact->radius && (td_is_none(best.entity) || distance < best.distance) &&
            !td_same(it.entity, character) && is_in_sight(world, character, it.entity)) {
            best = (td_found){it.entity, distance};
        }
    }
    return best.entity;
}

static void press(const td_step *step, td_player player) {
    td_world *world = step->world;
    td_entity entity = find_usable(world, player.body);
    if (!td_is_none(entity)) {
        uint32_t uses = TD_GET(world, entity, td_interact).uses;
        uses += uses < UINT32_MAX;
        TD_SET(world, entity, td_interact, .uses = uses);
        TD_EMIT(step, TD_TO_ALL, td_interacted, .entity = entity, .character = player.body,
                .player = player.number, .uses = uses);
    }
}

// The player with the lowest number above `after` whose key has just gone down. Seats are in no such order.
static td_player next_to_press(td_world *world, uint32_t after) {
    td_player next = TD_DEFAULTS(td_player);
    TD_READ_EACH(world, it, TD_WITH(td_player, player), TD_WITH(td_input, input),
                 TD_WITHOUT(tdi_interact_held)) {
        if (input->interact && player->number > after && (!next.number || player->number < next.number)) {
            next = *player;
        }
    }
    return next;
}

static void useInteractables(const td_step *step) {
    td_world *world = step->world;
    for (td_player player = next_to_press(world, 0); player.number;
         player = next_to_press(world, player.number)) {
        press(step, player);
    }
    TD_READ_EACH(world, it, TD_HAVING(td_player), TD_WITH(td_input, input)) {
        if (input->interact) {
            TD_ADD(world, it.entity, tdi_interact_held);
        } else {
            TD_REMOVE(world, it.entity, tdi_interact_held);
        }
    }
}

static void promptInteractables(const td_step *step) {
    td_world *world = step->world;
    td_entity usable =
        find_usable(world, TD_GET(world, td_seat(world, td_local_player(world)), td_player).body);
    TD_READ_EACH(world, it, TD_HAVING(td_prompting)) {
        if (!td_same(it.entity, usable)) {
            TD_REMOVE(world, it.entity, td_prompting);
        }
    }
    TD_ADD(world, usable, td_prompting);
    tdi_notify_span(step, (tdi_callback_span){TD_TRAIT_OF(td_interact), TD_TRAIT_OF(td_prompting),
                                              TD_TRAIT_OF(td_interact_prompt), "show", "hide"});
}

static void draw_prompt(td_view *view) {
    td_interact_prompt prompt = TD_READ(view, td_interact_prompt);
    if (prompt.drawn) {
        TD_DRAW(view, td_prompt, .text = TD_READ(view, td_interact).prompt,
                .position = {0, prompt.height, 0});
    }
}

void tdi_list_interact(td_builder *b) {
    TD_BEHAVIOUR(b, td_interact,
                 .description = "Counts each press of the interact key within reach and sight.",
                 .trust = TD_SERVER);
    TD_BEHAVIOUR(b, td_interact_prompt,
                 .description = "Shows an interact's prompt to the player who could use it.",
                 .callbacks = {"show", "hide"});
    TD_VIEW(b, td_prompting, draw_prompt);
    TD_LIST_TRAIT(b, td_interacted);
    TD_LIST_TRAIT(b, tdi_interact_held);
    TD_SYSTEM(b, TD_RULES, useInteractables);
    TD_SYSTEM(b, TD_PHYSICS, promptInteractables, .side = TD_CLIENT);
}
