// The round's machine decides its phase, and td_round_status follows that.
#include <tandem/player.h>
#include <tandem/plugins/rounds.h>
#include <tandem/query.h>
#include <tandem/scene.h>
#include <tandem/view.h>

// On TD_ROOT, which every client holds wherever the round's entity is, while the round is drawn.
TD_TRAIT(tdi_round_display, "roundDisplay", TD_STRING(label, ""));

#define WAITING "ready/waiting"
#define COUNTING "ready/counting"

static td_entity find_round(td_world *world) {
    TD_READ_EACH(world, it, TD_HAVING(td_round)) {
        return it.entity;
    }
    return TD_NONE;
}

static td_machine machine_for(const td_round *round) {
    td_machine machine = {TD_ITEMS(td_string, WAITING, COUNTING, "playing", "won", "lost"),
                          TD_ITEMS(td_transition, {WAITING, COUNTING, .on = "gather"},
                                   {COUNTING, WAITING, .on = "scatter"},
                                   {COUNTING, "playing", .after = round->readySeconds},
                                   {"playing", "won", .on = "win"}, {"playing", "lost", .on = "lose"})};
    td_transition *list = machine.transitions.items;
    uint32_t *count = &machine.transitions.count;
    if (round->target > 0) {
        list[(*count)++] = (td_transition){"playing", "won", .when = "roundStatus.score >= round.target"};
    }
    if (round->seconds > 0) {
        list[(*count)++] =
            (td_transition){"playing", round->winsOnTime ? "won" : "lost", .after = round->seconds};
    }
    if (round->restartSeconds > 0) {
        list[(*count)++] = (td_transition){"won", "ready", .after = round->restartSeconds};
        list[(*count)++] = (td_transition){"lost", "ready", .after = round->restartSeconds};
    }
    return machine;
}

static td_round_phase phase_of(td_world *world, td_entity entity) {
    td_round_phase phase = TD_ROUND_LOST;
    while (phase > TD_ROUND_READY && !td_is_in_state(world, entity, td_choices_of_td_round_phase[phase])) {
        phase--;
    }
    return phase;
}

static int32_t seconds_left(const td_step *step, td_entity entity, const td_round *round,
                            td_round_phase phase) {
    td_machine_state state = TD_GET(step->world, entity, td_machine_state);
    float seconds = phase == TD_ROUND_READY     ? round->readySeconds
                    : phase == TD_ROUND_PLAYING ? round->seconds
                                                : round->restartSeconds;
    if (!state.since.count ||
        (phase == TD_ROUND_READY ? !td_is_in_state(step->world, entity, COUNTING) : seconds <= 0)) {
        return -1;
    }
    int64_t since = state.since.items[state.since.count - 1], expired = step->number - td_steps(seconds);
    if (since <= expired) {
        return 0;
    }
    int64_t steps = (since < step->number ? since : step->number) - expired;
    return (int32_t)((steps + TD_STEPS_PER_SECOND - 1) / TD_STEPS_PER_SECOND);
}

// A round that a scene has just brought is not a reason to load that scene again.
static td_round_status follow(td_referee *referee, td_entity entity, bool is_new) {
    td_world *world = td_referee_world(referee);
    td_step step = {world, td_world_step_number(world), 1.0F / TD_STEPS_PER_SECOND, referee};
    td_round round = TD_GET(world, entity, td_round);
    td_round_status status = TD_GET(world, TD_ROOT, td_round_status);
    td_round_phase before = status.phase;
    status.phase = phase_of(world, entity);
    status.target = round.target;
    status.secondsLeft = seconds_left(&step, entity, &round, status.phase);
    if (status.phase != before && status.phase == TD_ROUND_READY) {
        status.number++;
        status.score = 0;
        if (round.reloadsScene && !is_new) {
            td_restart_scene(referee);
        }
    } else if (status.phase != before && status.phase == TD_ROUND_PLAYING) {
        TD_EMIT(&step, TD_TO_ALL, td_round_began, .number = status.number);
    } else if (status.phase != before) {
        TD_EMIT(&step, TD_TO_ALL, td_round_ended, .number = status.number,
                .isWon = status.phase == TD_ROUND_WON, .score = status.score);
    }
    TD_PUT(world, TD_ROOT, td_round_status, status);
    return status;
}

bool td_is_round_playing(td_world *world) {
    return TD_GET(world, TD_ROOT, td_round_status).phase == TD_ROUND_PLAYING;
}

bool td_end_round(td_referee *referee, bool is_won) {
    td_entity entity = find_round(td_referee_world(referee));
    bool has_ended = td_machine_send(referee, entity, is_won ? "win" : "lose");
    if (has_ended) {
        follow(referee, entity, false);
    }
    return has_ended;
}

bool td_add_score(td_referee *referee, int32_t points) {
    td_world *world = td_referee_world(referee);
    td_entity entity = find_round(world);
    if (!td_is_in_state(world, entity, "playing")) {
        return false;
    }
    td_round_status status = follow(referee, entity, false);
    if (__builtin_add_overflow(status.score, points, &status.score)) {
        status.score = points > 0 ? INT32_MAX : INT32_MIN;
    }
    TD_PUT(world, TD_ROOT, td_round_status, status);
    if (status.target > 0 && status.score >= status.target) {
        td_end_round(referee, true);
    }
    return true;
}

bool td_restart_round(td_referee *referee) {
    td_entity entity = find_round(td_referee_world(referee));
    if (td_machine_go(referee, entity, "ready")) {
        follow(referee, entity, false);
    }
    return !td_is_none(entity);
}

static void runRounds(const td_step *step) {
    td_world *world = step->world;
    td_entity entity = find_round(world);
    bool is_new = !TD_HAS(world, entity, td_machine);
    TD_READ_EACH(world, it, TD_WITH(td_round, round), TD_CHANGED(td_round)) {
        if (td_same(it.entity, entity)) {
            TD_PUT(world, entity, td_machine, machine_for(round));
        } else {
            td_world_fail(world, TD_BAD_SCENE, "'%.200s' is the scene's second round, and it may have one",
                          TD_GET(world, it.entity, td_place).path);
        }
    }
    td_round round = TD_GET(world, entity, td_round);
    if (td_is_none(entity) || !round.drawn) {
        TD_REMOVE(world, TD_ROOT, tdi_round_display);
    } else {
        TD_SET(world, TD_ROOT, tdi_round_display, .label = round.label);
    }
    if (td_is_none(entity)) {
        TD_REMOVE(world, TD_ROOT, td_round_status);
        return;
    }
    uint32_t players = 0;
    TD_READ_EACH(world, it, TD_HAVING(td_player)) {
        players++;
    }
    if (phase_of(world, entity) == TD_ROUND_READY) {
        td_machine_send(step->referee, entity, players >= round.minPlayers ? "gather" : "scatter");
    }
    follow(step->referee, entity, is_new);
}

static void draw_round(td_view *v) {
    td_round_status status = TD_READ(v, td_round_status);
    int left = status.secondsLeft;
    TD_DRAW(v, td_hud, .label = TD_READ(v, tdi_round_display).label, .corner = TD_TOP_CENTER,
            .value = status.target ? td_view_text(v, "%d / %d", status.score, status.target)
                                   : td_view_text(v, "%d", status.score),
            .fill = status.target ? td_clamp((float)status.score / (float)status.target, 0, 1) : -1);
    if (status.phase == TD_ROUND_PLAYING && left >= 0) {
        TD_DRAW(v, td_hud, .label = "Time", .value = td_view_text(v, "%d:%02d", left / 60, left % 60),
                .corner = TD_TOP_CENTER, .color = left <= 10 ? 0xf2705c : 0xffffff);
    } else if (status.phase == TD_ROUND_READY && left != 0) {
        TD_DRAW(v, td_banner, .title = td_view_text(v, "Round %u", status.number),
                .text = left < 0 ? "Waiting for players" : td_view_text(v, "Starts in %d", left));
    } else if (status.phase >= TD_ROUND_WON) {
        bool is_won = status.phase == TD_ROUND_WON;
        TD_DRAW(v, td_banner, .title = is_won ? "Round won" : "Round lost",
                .color = is_won ? 0x6fd08c : 0xf2705c,
                .text = left < 0 ? "" : td_view_text(v, "Next round in %d", left));
    }
}

TD_PLUGIN(
    td_rounds_plugin, b, .name = "rounds",
    .description = "Rounds that are ready, played, then won or lost, with a score, a target and a clock.",
    .is_engine = true) {
    TD_NEEDS(b, td_machines_plugin);
    TD_BEHAVIOUR(b, td_round,
                 .description =
                     "Plays the scene in rounds, each won at the target score or ended by the clock.",
                 .trust = TD_SERVER);
    TD_LIST_TRAIT(b, td_round_status);
    TD_LIST_TRAIT(b, td_round_began);
    TD_LIST_TRAIT(b, td_round_ended);
    TD_VIEW(b, tdi_round_display, draw_round);
    TD_SYSTEM(b, TD_RULES, runRounds);
}
