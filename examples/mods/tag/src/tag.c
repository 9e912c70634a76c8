// A gamemode. For a round each player controls a runner, and between rounds they have their own bodies back.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tandem/mod.h>

#define SECONDS(count) ((uint64_t)(count) * TD_MOD_STEPS_PER_SECOND)

enum { MOST_PLAYERS = 64, RUNNING_COLOR = 0x3d8bf2, IT_COLOR = 0xf2483a };

typedef struct entrant {
    uint32_t player; // 0 while this place is free.
    td_handle own_body, runner;
    uint64_t steps_as_it;
} entrant;

static entrant entrants[MOST_PLAYERS];
static entrant *it;
static bool is_in_round;
static uint64_t changes_at; // When the round or the break ends.
static uint64_t safe_until; // Nobody is tagged straight back.

// With player 0, a free place. NULL if there is none.
static entrant *find_entrant(uint32_t player) {
    for (entrant *e = entrants; e < entrants + MOST_PLAYERS; e++) {
        if (e->player == player) {
            return e;
        }
    }
    return NULL;
}

// A runner is a player's body, so outside that player's events only the manifest's decorations can be
// written.
static void dress(const entrant *e) {
    TD_MOD_SET(e->runner, "material", {"color", td_mod_color(e == it ? IT_COLOR : RUNNING_COLOR)},
               {"glow", td_mod_number(e == it ? 0.5 : 0)});
    TD_MOD_SET(e->runner, "label", {"text", td_mod_text(e == it ? "It!" : "")});
}

static void make_it(entrant *e) {
    const entrant *before = it;
    it = e;
    safe_until = td_mod_step() + SECONDS(1);
    if (before) {
        dress(before);
    }
    dress(e);
    td_mod_log("player %u is it", e->player);
}

static void choose_it(void) {
    uint32_t first = td_mod_random_below(MOST_PLAYERS);
    for (uint32_t i = 0; !it && i < MOST_PLAYERS; i++) {
        entrant *e = &entrants[(first + i) % MOST_PLAYERS];
        if (e->player) {
            make_it(e);
        }
    }
}

// Runners start ahead of the scene's spawns, where the players' own bodies wait.
static void enter_round(entrant *e) {
    td_spawn_points starts = td_mod_spawn_points();
    size_t place = (size_t)(e - entrants), rank = starts.count ? place / starts.count : place;
    td_spawn_point at = starts.count ? starts.items[place % starts.count] : (td_spawn_point){0};
    at.position.x -= sinf(at.yaw) * (2.5F + (float)rank);
    at.position.z -= cosf(at.yaw) * (2.5F + (float)rank);
    e->runner = td_mod_keep(td_mod_spawn("runner", at));
    e->steps_as_it = 0;
    td_mod_set_id(e->runner, td_mod_format("runner/%u", e->player));
    td_mod_control(e->player, e->runner);
    dress(e);
}

static void label(const entrant *e, const char *text) {
    if (td_mod_holds(e->own_body)) {
        TD_MOD_SET(e->own_body, "label", {"text", td_mod_text(text)});
    }
}

static void begin_round(void) {
    is_in_round = true;
    changes_at = td_mod_step() + SECONDS(45);
    for (entrant *e = entrants; e < entrants + MOST_PLAYERS; e++) {
        if (e->player) {
            label(e, "");
            enter_round(e);
        }
    }
    choose_it();
}

static void end_round(void) {
    const entrant *winner = NULL;
    for (entrant *e = entrants; e < entrants + MOST_PLAYERS; e++) {
        if (e->player) {
            td_mod_release(e->runner);
            td_mod_despawn(e->runner);
            winner = !winner || e->steps_as_it < winner->steps_as_it ? e : winner;
        }
    }
    if (winner) {
        label(winner, "Winner");
        td_mod_log("player %u wins", winner->player);
    }
    it = NULL;
    is_in_round = false;
    changes_at = td_mod_step() + SECONDS(6);
}

void td_mod_init(void) {
    begin_round();
}

void td_mod_on_join(uint32_t player) {
    entrant *e = find_entrant(0);
    if (!e) {
        return;
    }
    *e = (entrant){.player = player, .own_body = td_mod_keep(td_mod_body_of(player))};
    if (is_in_round) {
        enter_round(e);
        choose_it();
    }
}

void td_mod_on_leave(uint32_t player) {
    entrant *e = find_entrant(player);
    if (!e) {
        return;
    }
    it = e == it ? NULL : it;
    td_mod_drop(e->own_body);
    e->player = 0;
    if (is_in_round) {
        td_mod_despawn(e->runner);
        choose_it();
    }
}

static entrant *entrant_of(td_mod_subject subject) {
    static const char family[] = "runner/";
    return strncmp(subject.id, family, strlen(family)) == 0
               ? find_entrant((uint32_t)strtoul(subject.id + strlen(family), NULL, 10))
               : NULL;
}

void td_mod_on_contact(const td_mod_contact *contact) {
    entrant *toucher = entrant_of(contact->target), *touched = entrant_of(contact->other);
    if (contact->started && toucher && toucher == it && touched && td_mod_step() >= safe_until) {
        make_it(touched);
    }
}

void td_mod_on_tick(void) {
    if (it) {
        it->steps_as_it++;
    }
    if (td_mod_step() >= changes_at) {
        (is_in_round ? end_round : begin_round)();
    }
}
