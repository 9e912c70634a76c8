#include "cli/keys.h"
#include "cli/options.h"
#include "cli/report.h"
#include "cli/simulated_mods.h"
#include "cli/until.h"

#include <inttypes.h>

typedef struct flags {
    const char *game, *scene, *until, *fields, *record;
    tdi_texts keys;
    int64_t steps;
    bool wasm, json;
    tdi_run_def run;
    tdi_mod_flags mods;
} flags;

typedef struct simulation {
    flags flags;
    tdi_keys keys[TDI_MAX_REPEATS];
    tdi_span spans[TDI_MAX_REPEATS]; // The last that each player played.
    tdi_project *project;
    tdi_run *run;
    tdi_until *until;
    tdi_simulated_mods mods;
    tdi_report report;
    int64_t step;
    bool held, differs;
    double milliseconds;
} simulation;

static bool parse(flags *f, int argc, char **argv, tdi_exit *status) {
    td_line *line = &f->run.line;
    const tdi_option options[] = {
        TDI_GAME_OPTION(&f->game),
        {"scene", "SCENE", "a scene's name, or a JSON scene's path (default: the first)", .text = &f->scene},
        {"keys", "SPANS", "one player's input; repeat it for more players", .texts = &f->keys},
        {"steps", "N", "stop after N steps (default: 600)", .integer = &f->steps, .maximum = 1e12},
        {"until", "FILTER", "stop when this jq filter holds; exit 1 if it never does", .text = &f->until},
        {"fields", "A,B", "print only these traits, and only entities that have one", .text = &f->fields},
        {"seed", "N", "seed the world and the virtual network (default: 0)", .natural = &f->run.seed},
        {"record", "FILE", "write a recording for `tandem replay`", .text = &f->record},
        TDI_MOD_OPTIONS(&f->mods),
        {"wasm", NULL, "run the WebAssembly build under Node", .flag = &f->wasm},
        {"check-determinism", NULL, "run each step twice; exit 1 at the first difference",
         .flag = &f->run.checks_determinism},
        {"room", NULL, "run a room, and a client for each player", .flag = &f->run.is_room},
        {"latency", "MS", "with --room: the delay each way", .number = &line->latency_ms, .maximum = 10000,
         .needs = "room"},
        {"jitter", "MS", "with --room: how much the delay varies", .number = &line->jitter_ms,
         .maximum = 10000, .needs = "room"},
        {"loss", "PERCENT", "with --room: the messages lost each way", .number = &line->loss_percent,
         .maximum = 100, .needs = "room"},
        TDI_JSON_OPTION(&f->json),
        {0},
    };
    const char *notes =
        "SPANS is a list of KEYS[:STEPS], such as w:60,w+space:1,none. The keys are w (-z), s (+z),\n"
        "a (-x), d (+x), space (jump), e (interact), f (action) and none. Any field of an input is a key\n"
        "too, held at 1 or at a value: fire+yaw=1.57:10.\n"
        "FILTER reads {step, entities, singletons, players, clients}.";
    return tdi_parse_options(&(tdi_usage){&tdi_simulate_command, options, .notes = notes}, argc, argv,
                             status);
}

static bool has_character_spawn(td_world *world) {
    const td_trait *spawn = td_find_trait(world, "characterSpawn");
    td_walk walk;
    return spawn && td_walk_next(td_walk_begin(&walk, world, &(td_term){.trait = spawn}, 1), &(td_entity){0});
}

// Without --keys, the scene is mounted once beforehand to see whether a player has somewhere to stand.
static bool count_players(const simulation *s, uint32_t *players, td_error *error) {
    *players = s->flags.keys.count;
    if (*players > 0) {
        return true;
    }
    const tdi_project *project = s->project;
    td_world *world = td_world_create(TD_WORLD_DEF(.game = project->game, .scene = project->scene,
                                                   .content = project->content, .seed = s->flags.run.seed),
                                      error);
    if (world) {
        *players = has_character_spawn(world);
        td_world_destroy(world);
    }
    return world != NULL;
}

static uint32_t client_count(const flags *f) {
    return f->run.is_room ? f->run.players : 0;
}

static bool set_up(simulation *s, td_error *error) {
    flags *f = &s->flags;
    bool ok = (s->project = tdi_project_open(f->game, f->scene, error)) != NULL;
    for (uint32_t i = 0; ok && i < f->keys.count; i++) {
        ok = tdi_keys_parse(&s->keys[i], f->keys.items[i], s->project->game, error);
    }
    return ok && tdi_report_begin(&s->report, f->json, s->project->game, f->fields, error) &&
           count_players(s, &f->run.players, error) &&
           (!f->until || (s->until = tdi_until_create(f->until, client_count(f), error))) &&
           tdi_simulated_mods_open(&s->mods, s->project, &f->mods, f->wasm, error) &&
           (s->run = tdi_run_open(s->project, f->wasm, error)) &&
           tdi_run_start(s->run, f->run, f->record, error);
}

// Holds the game's own actions of a player's span at their values times `factor`.
static bool hold_actions(simulation *s, uint32_t index, double factor, td_error *error) {
    tdi_span span = s->spans[index];
    bool ok = true;
    for (uint32_t i = 0; ok && i < span.held_count; i++) {
        tdi_held held = s->keys[index].held.items[span.first_held + i];
        ok = tdi_run_hold(s->run, index + 1, held.action, factor * held.value, error);
    }
    return ok;
}

static bool enter_span(simulation *s, uint32_t index, tdi_span span, td_error *error) {
    if (span.last_step == s->spans[index].last_step) {
        return true;
    }
    bool has_let_go = hold_actions(s, index, 0, error);
    s->spans[index] = span;
    return has_let_go && hold_actions(s, index, 1, error);
}

// Plays until any player's keys change, or one step if the condition must be tried or mods must run.
static bool play_span(simulation *s, td_error *error) {
    td_input inputs[TDI_MAX_REPEATS];
    int64_t last_step = s->until || s->mods.running ? s->step + 1 : s->flags.steps;
    for (uint32_t i = 0; i < s->flags.run.players; i++) {
        tdi_span span = tdi_keys_at(&s->keys[i], s->step + 1);
        if (!enter_span(s, i, span, error)) {
            return false;
        }
        inputs[i] = span.input;
        last_step = span.last_step < last_step ? span.last_step : last_step;
    }
    tdi_simulated_mods_run(&s->mods, s->run);
    tdi_progress progress = {0};
    bool ok = tdi_run_tick(s->run, inputs, (uint64_t)(last_step - s->step), &progress, error);
    s->step += (int64_t)progress.ticks;
    s->differs = progress.found_difference;
    return ok && (!s->until || s->differs || tdi_until_try(s->until, s->run, s->step, &s->held, error));
}

static bool play(simulation *s, td_error *error) {
    double start = tdi_milliseconds();
    while (s->step < s->flags.steps && !s->held && !s->differs) {
        if (!play_span(s, error)) {
            return tdi_error_append(error, " (on step %" PRId64 ")", s->step);
        }
    }
    s->milliseconds = tdi_milliseconds() - start;
    return true;
}

static void report_outcome(simulation *s, const tdi_run_state *state) {
    tdi_report *report = &s->report;
    if (s->until) {
        tdi_report_flag(report, "held", s->held);
        tdi_report_line(report, s->held ? "held on step %" PRId64 : "did not hold in %" PRId64 " steps",
                        s->step);
    } else {
        tdi_report_member(report, "held", "null");
        tdi_report_line(report, "ran to step %" PRId64, s->step);
    }
    tdi_report_member(report, "step", "%" PRId64, s->step);
    if (s->flags.run.is_room) {
        tdi_report_member(report, "roomStep", "%" PRId64, state->step);
        tdi_report_line(report, "the room's own step is %" PRId64, state->step);
    }
    if (s->flags.run.checks_determinism) {
        tdi_report_difference(report, &state->difference);
    }
    tdi_report_hash(report, state->hash, s->milliseconds);
}

static bool report_world(simulation *s, uint32_t player, td_error *error) {
    td_world *world = tdi_run_world(s->run, player, error);
    if (world) {
        tdi_report_world(&s->report, world);
    }
    return world != NULL;
}

static bool report_clients(simulation *s, td_error *error) {
    tdi_report *report = &s->report;
    tdi_report_member(report, "clients", "[");
    for (uint32_t player = 1; player <= client_count(&s->flags); player++) {
        td_client_stats stats;
        if (!tdi_run_client_stats(s->run, player, &stats, error)) {
            return false;
        }
        tdi_report_line(report, "\nclient of player %u: %" PRIu64 " bytes in, %" PRIu64 " corrections",
                        player, stats.bytes_in, stats.corrections);
        tdi_report_mark(report, "{");
        tdi_report_member(report, "player", "%u", player);
        tdi_report_member(report, "bytesIn", "%" PRIu64, stats.bytes_in);
        tdi_report_member(report, "corrections", "%" PRIu64, stats.corrections);
        if (!report_world(s, player, error)) {
            return false;
        }
        tdi_report_mark(report, "}");
    }
    tdi_report_mark(report, "]");
    return true;
}

static bool report_all(simulation *s, td_error *error) {
    tdi_run_state state;
    if (!tdi_run_describe(s->run, &state, error)) {
        return false;
    }
    s->differs = state.difference.found;
    report_outcome(s, &state);
    tdi_report_game(&s->report, s->project->game);
    tdi_report_mods(&s->report, &s->mods);
    return report_world(s, 0, error) && (!s->flags.run.is_room || report_clients(s, error));
}

static tdi_exit simulate(int argc, char **argv) {
    simulation s = {.flags = {.game = ".", .steps = 600}};
    tdi_exit status;
    if (!parse(&s.flags, argc, argv, &status)) {
        return status;
    }
    td_error error = {0};
    if (!set_up(&s, &error) || !play(&s, &error) || !report_all(&s, &error) ||
        !tdi_run_finish(s.run, &error)) {
        status = TDI_EXIT_BAD_INPUT;
    } else if (s.differs || (s.until && !s.held)) {
        status = TDI_EXIT_CHECK_FAILED;
    }
    status = tdi_report_end(&s.report, status, &error);
    tdi_until_destroy(s.until);
    tdi_simulated_mods_close(&s.mods);
    tdi_run_close(s.run);
    tdi_project_close(s.project);
    for (uint32_t i = 0; i < s.flags.keys.count; i++) {
        tdi_keys_free(&s.keys[i]);
    }
    return status;
}

const tdi_command tdi_simulate_command = {"simulate", "Runs a scene without drawing.", simulate};
