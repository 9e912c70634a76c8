// A choice is taken in `rules`, and the line that it leads to is picked in `physics`. So that line's
// condition sees what the game has done about the choice.
#include "parts.h"

#include <string.h>

// On a seat, between those two.
TD_TRAIT(tdi_next_line, NULL, TD_STRING(key, ""));

td_entity tdi_find_talker(td_world *world, td_entity npc) {
    TD_READ_EACH(world, it, TD_WITH(td_talk, talk)) {
        if (td_same(talk->npc, npc)) {
            return it.entity;
        }
    }
    return TD_NONE;
}

static td_entity body_of(td_world *world, td_entity seat) {
    return TD_GET(world, seat, td_player).body;
}

// ---- Lines and offers

typedef struct offer {
    uint32_t count;
    td_dialogue_choice choices[TD_MAX_OFFERED_CHOICES];
} offer;

static offer offer_at(td_world *world, td_entity seat, const td_dialogue *dialogue, const char *line) {
    offer made = {0};
    for (uint32_t i = 0; i < dialogue->choices.count; i++) {
        const td_dialogue_choice *choice = &dialogue->choices.items[i];
        if (strcmp(choice->at, line) != 0 || !td_holds(world, body_of(world, seat), choice->when)) {
            continue;
        }
        if (made.count == TD_MAX_OFFERED_CHOICES) {
            td_world_fail(world, TD_BAD_SCENE, "the dialogue's line '%.100s' offers more than %d choices",
                          line, TD_MAX_OFFERED_CHOICES);
            break;
        }
        made.choices[made.count++] = *choice;
    }
    if (!made.count) {
        made.choices[made.count++] = (td_dialogue_choice){line, dialogue->farewell, "", "", ""};
    }
    return made;
}

static bool shows(const td_talk *talk, const offer *made) {
    bool is_same = talk->choices.count == made->count;
    for (uint32_t i = 0; is_same && i < made->count; i++) {
        is_same = strcmp(talk->choices.items[i], made->choices[i].text) == 0;
    }
    return is_same;
}

// Turns follow the step's number, so that none of an earlier talk comes round again.
static void show(td_world *world, td_entity seat, td_talk talk, const offer *made) {
    uint32_t now = (uint32_t)td_world_step_number(world);
    talk.turn = talk.turn < now ? now : talk.turn + 1;
    talk.choices.count = made->count;
    for (uint32_t i = 0; i < made->count; i++) {
        talk.choices.items[i] = made->choices[i].text;
    }
    TD_PUT(world, seat, td_talk, talk);
}

static const td_dialogue_line *find_line(td_world *world, td_entity seat, const td_dialogue *dialogue,
                                         const char *key) {
    for (uint32_t i = 0; i < dialogue->lines.count; i++) {
        const td_dialogue_line *line = &dialogue->lines.items[i];
        if (strcmp(line->key, key) == 0 && td_holds(world, body_of(world, seat), line->when)) {
            return line;
        }
    }
    return NULL;
}

static void say(td_world *world, td_entity seat, td_entity npc, const td_dialogue *dialogue,
                const td_dialogue_line *line) {
    offer made = offer_at(world, seat, dialogue, line->key);
    show(world, seat,
         (td_talk){npc, dialogue->speaker, line->key, line->text, .turn = TD_GET(world, seat, td_talk).turn},
         &made);
}

// ---- Beginning and ending

// On an npc from its first talk's beginning to its last one's end.
TD_TAG(tdi_in_talks, NULL);

static void note_silence(td_referee *referee, td_entity npc) {
    td_world *world = td_referee_world(referee);
    if (td_is_none(tdi_find_talker(world, npc)) && TD_REMOVE(world, npc, tdi_in_talks)) {
        td_machine_send(referee, npc, "farewell");
    }
}

bool td_end_talk(td_referee *referee, uint32_t player) {
    td_world *world = td_referee_world(referee);
    td_entity seat = td_seat(world, player), npc = TD_GET(world, seat, td_talk).npc;
    bool was_talking = TD_REMOVE(world, seat, td_talk);
    TD_REMOVE(world, seat, tdi_next_line);
    note_silence(referee, npc);
    return was_talking;
}

bool td_begin_talk(td_referee *referee, uint32_t player, td_entity npc, const char *key) {
    td_world *world = td_referee_world(referee);
    td_entity seat = td_seat(world, player), earlier = TD_GET(world, seat, td_talk).npc;
    td_dialogue dialogue = TD_GET(world, npc, td_dialogue);
    if (!dialogue.lines.count || !td_is_alive(world, body_of(world, seat))) {
        return false;
    }
    const td_dialogue_line *line = find_line(world, seat, &dialogue, key ? key : dialogue.lines.items[0].key);
    if (!line) {
        return false;
    }
    say(world, seat, npc, &dialogue, line);
    TD_REMOVE(world, seat, tdi_next_line);
    note_silence(referee, earlier);
    if (!TD_HAS(world, npc, tdi_in_talks) && TD_ADD(world, npc, tdi_in_talks)) {
        td_machine_send(referee, npc, "talk");
    }
    return true;
}

// ---- Systems

static void choose(const td_step *step, uint32_t player, td_choose choose) {
    td_world *world = step->world;
    td_entity seat = td_seat(world, player);
    td_talk talk = TD_GET(world, seat, td_talk);
    if (!TD_HAS(world, talk.npc, td_dialogue) || TD_HAS(world, seat, tdi_next_line) ||
        choose.turn != talk.turn) {
        return;
    }
    td_dialogue dialogue = TD_GET(world, talk.npc, td_dialogue);
    offer made = offer_at(world, seat, &dialogue, talk.line);
    if (choose.choice < made.count && shows(&talk, &made)) {
        const td_dialogue_choice *choice = &made.choices[choose.choice];
        TD_SET(world, seat, tdi_next_line, .key = choice->to);
        TD_EMIT(step, player, td_chosen, .npc = talk.npc, .character = body_of(world, seat), .player = player,
                .action = choice->action);
        td_machine_send(step->referee, talk.npc, choice->action);
    }
}

static bool has_line(const td_dialogue *dialogue, const char *key) {
    for (uint32_t i = 0; i < dialogue->lines.count; i++) {
        if (strcmp(dialogue->lines.items[i].key, key) == 0) {
            return true;
        }
    }
    return false;
}

static void check(td_world *world, td_entity npc, const td_dialogue *dialogue) {
    for (uint32_t i = 0; i < dialogue->lines.count; i++) {
        td_holds(world, npc, dialogue->lines.items[i].when);
    }
    for (uint32_t i = 0; i < dialogue->choices.count; i++) {
        const td_dialogue_choice *choice = &dialogue->choices.items[i];
        const char *key = has_line(dialogue, choice->at) && *choice->to ? choice->to : choice->at;
        td_holds(world, npc, choice->when);
        if (!has_line(dialogue, key)) {
            td_world_fail(world, TD_BAD_SCENE,
                          "the dialogue of '%.100s' has no line '%.100s', which the choice \"%.100s\" names",
                          TD_GET(world, npc, td_place).path, key, choice->text);
        }
    }
}

static void takeChoices(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_dialogue, dialogue), TD_CHANGED(td_dialogue)) {
        check(world, it.entity, dialogue);
    }
    TD_EACH_EVENT(step, it, td_choose, event) {
        choose(step, it.sender, *event);
    }
    TD_EACH_EVENT(step, it, td_interacted, use) {
        if (td_same(TD_GET(world, td_seat(world, use->player), td_talk).npc, use->entity)) {
            td_end_talk(step->referee, use->player);
        } else {
            td_begin_talk(step->referee, use->player, use->entity, NULL);
        }
    }
}

static bool can_talk(td_world *world, td_entity npc, td_entity body, float range) {
    return TD_HAS(world, npc, td_dialogue) && td_is_alive(world, body) && !TD_HAS(world, npc, td_fallen) &&
           !TD_HAS(world, body, td_fallen) &&
           td_v3_distance(TD_GET(world, npc, td_transform).position,
                          TD_GET(world, body, td_transform).position) <= range;
}

// Returns whether the talk goes on.
static bool follow(td_world *world, td_entity seat, const td_talk *talk) {
    td_dialogue dialogue = TD_GET(world, talk->npc, td_dialogue);
    const char *key = TD_GET(world, seat, tdi_next_line).key;
    if (!can_talk(world, talk->npc, body_of(world, seat), dialogue.range)) {
        return false;
    }
    if (TD_REMOVE(world, seat, tdi_next_line)) {
        const td_dialogue_line *line = *key ? find_line(world, seat, &dialogue, key) : NULL;
        if (line) {
            say(world, seat, talk->npc, &dialogue, line);
        }
        return line != NULL;
    }
    offer made = offer_at(world, seat, &dialogue, talk->line);
    if (!shows(talk, &made)) {
        show(world, seat, *talk, &made);
    }
    return true;
}

static void followTalks(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(td_talk, talk), TD_WITH(td_player, player)) {
        if (!follow(step->world, it.entity, talk)) {
            td_end_talk(step->referee, player->number);
        }
    }
    // A player who leaves takes their talk with them.
    TD_READ_EACH(step->world, it, TD_HAVING(tdi_in_talks)) {
        note_silence(step->referee, it.entity);
    }
}

static void draw_talk(td_view *v) {
    if (TD_READ(v, td_player).number == td_view_player(v)) {
        td_talk talk = TD_READ(v, td_talk);
        TD_DRAW(v, td_dialogue_box, .speaker = talk.speaker, .text = talk.text, .turn = talk.turn,
                .choices = TD_LIST_FROM(td_dialogue_box, choices, talk.choices));
    }
}

void tdi_list_dialogue(td_builder *b) {
    TD_BEHAVIOUR(b, td_dialogue,
                 .description =
                     "With `interact`: talks to each player, and offers the choices whose conditions hold.",
                 .trust = TD_SERVER);
    TD_VIEW(b, td_talk, draw_talk);
    TD_LIST_TRAIT(b, td_choose);
    TD_LIST_TRAIT(b, td_chosen);
    TD_LIST_TRAIT(b, tdi_next_line);
    TD_LIST_TRAIT(b, tdi_in_talks);
    TD_SYSTEM(b, TD_RULES, takeChoices);
    TD_SYSTEM(b, TD_PHYSICS, followTalks);
}
