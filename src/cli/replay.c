#include "cli/options.h"
#include "cli/report.h"
#include "cli/run.h"
#include "files/recorder.h"

#include <inttypes.h>

typedef struct flags {
    const char *file, *game, *fields, *against, *against_game;
    int64_t seek; // -1 for the end.
    bool wasm, json;
} flags;

// A recording, and the build of the game that plays it.
typedef struct side {
    tdi_project *project;
    tdi_writer bytes;
    td_replay *replay; // Only when comparing.
} side;

static bool parse(flags *f, int argc, char **argv, tdi_exit *status) {
    const tdi_option options[] = {
        TDI_GAME_OPTION(&f->game),
        {"seek", "N", "stop at step N (default: the last)", .integer = &f->seek, .maximum = 1e15},
        {"wasm", NULL, "play it in the WebAssembly build under Node", .flag = &f->wasm},
        {"fields", "A,B", "print only these traits, and only entities that have one", .text = &f->fields},
        {"against", "FILE", "name the first difference from another recording", .text = &f->against},
        {"against-game", "DIR", "name the first difference from another build of the game",
         .text = &f->against_game},
        TDI_JSON_OPTION(&f->json),
        {0},
    };
    tdi_usage usage = {
        &tdi_replay_command, options, "FILE", &f->file,
        "It exits 1 if a step's hash differs from the recorded one, or a comparison finds a difference."};
    return tdi_parse_options(&usage, argc, argv, status);
}

static bool open_side(side *s, const char *file, const char *game, td_error *error) {
    return tdi_read_file(file, TDI_MAX_RECORDING_MIB * TDI_MIB, &s->bytes, error) &&
           (s->project = tdi_project_open_code(game, error));
}

static void close_side(side *s) {
    if (s->replay) {
        td_replay_close(s->replay);
    }
    tdi_writer_free(&s->bytes);
    tdi_project_close(s->project);
}

// ---- Playing one recording

static bool play_to(tdi_run *run, const flags *f, td_bytes recording, tdi_run_state *state, td_error *error) {
    if (!tdi_run_open_replay(run, recording, error) || !tdi_run_describe(run, state, error)) {
        return false;
    }
    int64_t step = f->seek < 0 ? state->last_step : f->seek;
    if (step < state->first_step || step > state->last_step) {
        return td_fail(error, TD_BAD_DATA,
                       "--seek %" PRId64 " is outside its steps, %" PRId64 " to %" PRId64 "%s", step,
                       state->first_step, state->last_step, state->is_cut_off ? ", where it is cut off" : "");
    }
    return tdi_run_seek(run, step, error) && tdi_run_describe(run, state, error);
}

static void report_playing(tdi_report *report, const tdi_run_state *state) {
    tdi_report_line(report, "%s step %" PRId64,
                    state->has_parted ? "parted from the recording on" : "played to", state->step);
    if (state->is_cut_off) {
        tdi_report_line(report, "the recording is cut off after step %" PRId64, state->last_step);
    }
    if (state->is_other_build) {
        tdi_report_line(report, "another build made it: engine %s, game %s", state->engine_build,
                        state->game_build);
    }
    tdi_report_flag(report, "matches", !state->has_parted);
    tdi_report_member(report, "step", "%" PRId64, state->step);
    tdi_report_member(report, "lastStep", "%" PRId64, state->last_step);
    tdi_report_flag(report, "cutOff", state->is_cut_off);
    tdi_report_flag(report, "otherBuild", state->is_other_build);
}

static tdi_exit play(const side *s, const flags *f, tdi_report *report, td_error *error) {
    tdi_run *run = tdi_run_open(s->project, f->wasm, error);
    tdi_run_state state = {0};
    double start = tdi_milliseconds();
    bool is_played = run && (play_to(run, f, tdi_written(&s->bytes), &state, error) ||
                             tdi_error_prefix(error, "%.200s: ", f->file));
    double milliseconds = tdi_milliseconds() - start;
    td_world *world = is_played ? tdi_run_world(run, 0, error) : NULL;
    if (world) {
        report_playing(report, &state);
        tdi_report_hash(report, state.hash, milliseconds);
        tdi_report_world(report, world);
    }
    tdi_run_close(run);
    if (!world) {
        return TDI_EXIT_BAD_INPUT;
    }
    if (state.has_parted) {
        tdi_error_prefix(&state.parting, "%.200s: ", f->file);
        tdi_complain(&state.parting);
    }
    return state.has_parted ? TDI_EXIT_CHECK_FAILED : TDI_EXIT_OK;
}

// ---- Comparing two

static bool open_replay(side *s, const char *file, td_error *error) {
    s->replay = td_replay_open(s->project->game, tdi_written(&s->bytes), error);
    return s->replay || tdi_error_prefix(error, "%.200s: ", file);
}

static tdi_exit compare(side *a, side *b, const flags *f, tdi_report *report, td_error *error) {
    const char *other = f->against ? f->against : f->file;
    td_difference difference = {0};
    if (!open_replay(a, f->file, error) ||
        !open_side(b, other, f->against_game ? f->against_game : f->game, error) ||
        !open_replay(b, other, error) || !td_replay_compare(a->replay, b->replay, &difference, error)) {
        return TDI_EXIT_BAD_INPUT;
    }
    int64_t step = difference.found ? difference.step : td_world_step_number(td_replay_world(a->replay));
    tdi_report_line(report, "%s step %" PRId64, difference.found ? "parted on" : "no difference up to", step);
    tdi_report_flag(report, "matches", !difference.found);
    tdi_report_member(report, "step", "%" PRId64, step);
    tdi_report_difference(report, &difference);
    return difference.found ? TDI_EXIT_CHECK_FAILED : TDI_EXIT_OK;
}

static tdi_exit replay(int argc, char **argv) {
    flags f = {.game = ".", .seek = -1};
    tdi_exit status;
    if (!parse(&f, argc, argv, &status)) {
        return status;
    }
    td_error error = {0};
    bool compares = f.against || f.against_game;
    if (compares && (f.wasm || f.seek >= 0 || f.fields)) {
        td_fail(&error, TD_BAD_DATA,
                "--against and --against-game do not go with --wasm, --seek or --fields");
        return tdi_complain(&error);
    }
    side first = {.bytes.allocator = &tdi_heap};
    side second = first;
    tdi_report report = {0};
    if (!open_side(&first, f.file, f.game, &error) ||
        !tdi_report_begin(&report, f.json, first.project->game, f.fields, &error)) {
        status = TDI_EXIT_BAD_INPUT;
    } else {
        status = compares ? compare(&first, &second, &f, &report, &error) : play(&first, &f, &report, &error);
    }
    close_side(&second);
    close_side(&first);
    return tdi_report_end(&report, status, &error);
}

const tdi_command tdi_replay_command = {"replay", "Plays a recording again, and checks each step's hash.",
                                        replay};
