#include "parts.h"

// On a body whose td_gravity this plugin has negated.
TD_TAG(tdi_turned_over, NULL);

// On a character whose action key was down in the last step.
TD_TAG(tdi_vote_held, NULL);

// On a td_gravity_vote: its `flipped`, as everyone was last told it.
TD_TRAIT(tdi_flip_told, NULL, TD_BOOL(flipped, false));

static td_entity find_vote(td_world *world) {
    TD_READ_EACH(world, it, TD_HAVING(td_gravity_vote)) {
        return it.entity;
    }
    return TD_NONE;
}

static void take_press(td_world *world, td_entity character) {
    if (!TD_INPUT_OF(world, character, td_input).action) {
        TD_REMOVE(world, character, tdi_vote_held);
    } else if (!TD_HAS(world, character, tdi_vote_held)) {
        TD_ADD(world, character, tdi_vote_held);
        if (!TD_REMOVE(world, character, td_voted)) {
            TD_ADD(world, character, td_voted);
        }
    }
}

static void clear_votes(td_world *world) {
    TD_READ_EACH(world, it, TD_HAVING(td_voted)) {
        TD_REMOVE(world, it.entity, td_voted);
    }
}

static void countVotes(const td_step *step) {
    td_world *world = step->world;
    td_entity entity = find_vote(world);
    td_gravity_vote vote = TD_GET(world, entity, td_gravity_vote);
    // Votes do not outlast their scene.
    if (!TD_HAS(world, entity, tdi_flip_told)) {
        clear_votes(world);
        if (!TD_PUT(world, entity, tdi_flip_told, (tdi_flip_told){vote.flipped})) {
            return;
        }
    }
    vote.votes = vote.voters = 0;
    TD_READ_EACH(world, it, TD_HAVING(td_character)) {
        if (vote.byAction) {
            take_press(world, it.entity);
        }
        vote.voters++;
        vote.votes += TD_HAS(world, it.entity, td_voted);
    }
    if (vote.votes > 0 && vote.votes == vote.voters) {
        vote.flipped = !vote.flipped;
        vote.votes = 0;
        clear_votes(world);
    }
    TD_PUT(world, entity, td_gravity_vote, vote);
    if (vote.flipped != TD_GET(world, entity, tdi_flip_told).flipped) {
        TD_SET(world, entity, tdi_flip_told, .flipped = vote.flipped);
        TD_EMIT(step, TD_TO_ALL, td_gravity_flipped, .flipped = vote.flipped);
    }
}

// It negates the scale and does not set it, so a light body stays light.
static void turn(td_world *world, td_entity body, bool is_over) {
    if (is_over != TD_HAS(world, body, tdi_turned_over)) {
        TD_SET(world, body, td_gravity, .scale = -TD_GET(world, body, td_gravity).scale);
        if (!TD_REMOVE(world, body, tdi_turned_over)) {
            TD_ADD(world, body, tdi_turned_over);
        }
    }
}

static void turnBodies(const td_step *step) {
    td_world *world = step->world;
    bool is_flipped = TD_GET(world, find_vote(world), td_gravity_vote).flipped;
    TD_READ_EACH(world, it, TD_HAVING(td_character), TD_OPTIONAL(td_character_type, type)) {
        turn(world, it.entity, is_flipped != (type && type->reversed));
    }
    TD_READ_EACH(world, it, TD_HAVING(td_box)) {
        turn(world, it.entity, is_flipped);
    }
}

void tdi_list_gravity_vote(td_builder *b) {
    TD_BEHAVIOUR(b, td_gravity_vote,
                 .description = "Flips gravity for characters and boxes when every player has voted.",
                 .trust = TD_SERVER);
    TD_LIST_TRAIT(b, td_voted);
    TD_LIST_TRAIT(b, td_gravity_flipped);
    TD_LIST_TRAIT(b, tdi_turned_over);
    TD_LIST_TRAIT(b, tdi_vote_held);
    TD_LIST_TRAIT(b, tdi_flip_told);
    TD_SYSTEM(b, TD_INPUT, countVotes);
    TD_SYSTEM(b, TD_INPUT, turnBodies);
}
