// tandem screenshot: the page's own picture of a recording at a step. A scene is recorded first, by
// `simulate`.
#include "cli/game_site.h"
#include "cli/node_tool.h"
#include "cli/options.h"
#include "cli/report.h"
#include "files/recorder.h"
#include "schema/json.h"

#include <tandem/player.h>

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_PIXELS_A_SIDE = 4096 };

typedef struct flags {
    const char *game, *scene, *replay, *until, *seed, *size, *out;
    tdi_texts keys;
    int64_t step; // -1 if it was not given.
    int64_t player;
    bool json;
} flags;

typedef struct shot {
    flags flags;
    long width, height;
    tdi_path recording;
    tdi_project *project;
} shot;

static bool parse(flags *f, int argc, char **argv, tdi_exit *status) {
    const tdi_option options[] = {
        TDI_GAME_OPTION(&f->game),
        {"out", "FILE", "the PNG to write (default: screenshot.png)", .text = &f->out},
        {"size", "WxH", "its width and height in pixels (default: 1280x720)", .text = &f->size},
        {"scene", "SCENE", "a scene's name, or a JSON scene's path (default: the first)", .text = &f->scene},
        {"keys", "SPANS", "one player's input, as for simulate; repeat it for more players",
         .texts = &f->keys},
        {"step", "N", "the step to show (default: 60, or a recording's last)", .integer = &f->step,
         .maximum = 1e12},
        {"until", "FILTER", "show the step on which this jq filter holds, within --step (default: 600)",
         .text = &f->until},
        {"seed", "N", "seed the world (default: 0)", .text = &f->seed},
        {"replay", "FILE", "show a recording instead of a scene", .text = &f->replay},
        {"player", "N", "whose view it is (default: 1)", .integer = &f->player, .minimum = 1,
         .maximum = INT32_MAX},
        TDI_JSON_OPTION(&f->json),
        {0},
    };
    const char *notes = "It needs Node, and Chromium or Chrome: on the PATH, or named by $CHROMIUM.";
    return tdi_parse_options(&(tdi_usage){&tdi_screenshot_command, options, .notes = notes}, argc, argv,
                             status);
}

static bool check_flags(shot *s, td_error *error) {
    const flags *f = &s->flags;
    if (f->replay && (f->keys.count || f->until || f->seed)) {
        return td_fail(error, TD_BAD_DATA, "--replay does not go with --keys, --until or --seed");
    }
    char *end;
    s->width = strtol(f->size, &end, 10);
    s->height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    return (!*end && s->width > 0 && s->height > 0 && s->width <= MOST_PIXELS_A_SIDE &&
            s->height <= MOST_PIXELS_A_SIDE) ||
           td_fail(error, TD_BAD_DATA,
                   "--size takes a width and a height from 1 to %d, such as 1280x720, and not '%.64s'",
                   MOST_PIXELS_A_SIDE, f->size);
}

// ---- Recording the scene

typedef struct arguments {
    const char *words[2 * (TDI_MAX_REPEATS + 8)];
    int count;
} arguments;

static void add_flag(arguments *a, const char *flag, const char *value) {
    if (value) {
        a->words[a->count++] = flag;
        a->words[a->count++] = value;
    }
}

// Its report is dropped. It prints its own errors.
static tdi_exit simulate(const shot *s) {
    const flags *f = &s->flags;
    tdi_path steps = tdi_path_of("%" PRId64, f->step);
    const char *usual_steps = f->until ? NULL : "60";
    arguments a = {{tdi_simulate_command.name}, 1};
    add_flag(&a, "--game", f->game);
    add_flag(&a, "--scene", f->scene);
    add_flag(&a, "--steps", f->step < 0 ? usual_steps : steps.text);
    add_flag(&a, "--until", f->until);
    add_flag(&a, "--seed", f->seed);
    add_flag(&a, "--record", s->recording.text);
    for (uint32_t i = 0; i < f->keys.count; i++) {
        add_flag(&a, "--keys", f->keys.items[i]);
    }
    // A game played alone has only the first player's screen.
    if (f->player > 1) {
        a.words[a.count++] = "--room";
    }
    int output = dup(STDOUT_FILENO);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (output < 0 || nowhere < 0) {
        td_error error;
        tdi_fail_io(&error, "open", "/dev/null");
        return tdi_complain(&error);
    }
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
    tdi_exit status = tdi_simulate_command.run(a.count, (char **)a.words);
    (void)fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
    if (status == TDI_EXIT_CHECK_FAILED) {
        td_error error;
        td_fail(&error, TD_BAD_DATA,
                "--until never held, so there is no picture; a larger --step gives it longer");
        tdi_complain(&error);
    }
    return status;
}

// ---- Drawing the recording

static bool has_view(const shot *s, td_replay *replay, td_error *error) {
    td_world *world = td_replay_world(replay);
    int64_t player = s->flags.player;
    if (player == 1) {
        return true;
    }
    if (td_local_player(world)) {
        return td_fail(error, TD_BAD_DATA, "it was played alone, so it has no view but --player 1");
    }
    td_replay_seek(replay, s->flags.step, NULL);
    return !td_is_none(td_seat(world, (uint32_t)player)) ||
           td_fail(error, TD_BAD_DATA, "there is no player %" PRId64 " on that step", player);
}

static bool settle_step(shot *s, td_error *error) {
    flags *f = &s->flags;
    tdi_writer bytes = {.allocator = &tdi_heap};
    bool is_read = tdi_read_file(s->recording.text, TDI_MAX_RECORDING_MIB * TDI_MIB, &bytes, error);
    td_replay *replay = is_read ? td_replay_open(s->project->game, tdi_written(&bytes), error) : NULL;
    bool ok = replay != NULL;
    if (replay) {
        const td_replay_info *about = td_replay_about(replay);
        f->step = f->step < 0 || !f->replay ? about->last_step : f->step;
        ok = (f->step >= about->first_step && f->step <= about->last_step) ||
             td_fail(error, TD_BAD_DATA, "--step %" PRId64 " is outside its steps, %" PRId64 " to %" PRId64,
                     f->step, about->first_step, about->last_step);
        ok = ok && has_view(s, replay, error);
    }
    td_replay_close(replay);
    tdi_writer_free(&bytes);
    return ok || (is_read && f->replay && tdi_error_prefix(error, "%.200s: ", s->recording.text));
}

// tools/screenshot.mjs reads it.
static bool put_request(tdi_writer *json, shot *s, td_error *error) {
    tdi_site site = {.texts.allocator = &tdi_heap};
    bool ok = tdi_gather_site(&site, s->project, error) &&
              tdi_site_add(&site, "shot.replay", s->recording.text, NULL, error);
    tdi_print(json, "{\"width\":%ld,\"height\":%ld,\"out\":", s->width, s->height);
    tdi_json_string(json, s->flags.out);
    tdi_print(json, ",\"query\":\"replay=shot.replay&step=%" PRId64 "&player=%" PRId64 "&still\",\"files\":[",
              s->flags.step, s->flags.player);
    for (uint32_t i = 0; i < site.files.count; i++) {
        tdi_print(json, "%s{\"type\":\"%s\",\"url\":", i ? "," : "", site.files.items[i].type);
        tdi_json_string(json, site.files.items[i].url);
        tdi_print(json, ",\"path\":");
        tdi_json_string(json, site.files.items[i].file);
        tdi_print(json, "}");
    }
    tdi_print(json, "]}");
    tdi_site_free(&site);
    return ok && (!json->failed || tdi_out_of_memory(error));
}

// The tool's answer is why it failed.
static bool run_tool(const char *tool, tdi_writer *message, td_error *error) {
    bool has_succeeded;
    return tdi_ask_node_tool(tool, message, &has_succeeded, error) &&
           (has_succeeded || td_fail(error, TD_IO_FAILED, "%.500s",
                                     message->size ? tdi_written_text(message) : "Node stopped"));
}

static tdi_exit draw(shot *s) {
    const flags *f = &s->flags;
    td_error error = {0};
    tdi_report report = {0};
    tdi_writer request = {.allocator = &tdi_heap};
    const char *tool = NULL;
    s->project =
        f->scene ? tdi_project_open(f->game, f->scene, &error) : tdi_project_open_whole(f->game, &error);
    bool ok = s->project && settle_step(s, &error) &&
              (tool = tdi_project_installed(s->project, "share/tandem/tools/screenshot.mjs", &error)) &&
              put_request(&request, s, &error) && run_tool(tool, &request, &error) &&
              tdi_report_begin(&report, f->json, s->project->game, NULL, &error);
    if (ok) {
        tdi_report_line(&report, "%s: step %" PRId64 ", %ldx%ld", f->out, f->step, s->width, s->height);
        tdi_report_string(&report, "file", f->out);
        tdi_report_member(&report, "step", "%" PRId64, f->step);
        tdi_report_member(&report, "width", "%ld", s->width);
        tdi_report_member(&report, "height", "%ld", s->height);
    }
    tdi_writer_free(&request);
    tdi_project_close(s->project);
    return tdi_report_end(&report, ok ? TDI_EXIT_OK : TDI_EXIT_BAD_INPUT, &error);
}

static tdi_exit screenshot(int argc, char **argv) {
    shot s = {.flags = {.game = ".", .size = "1280x720", .out = "screenshot.png", .step = -1, .player = 1}};
    tdi_exit status;
    td_error error;
    if (!parse(&s.flags, argc, argv, &status)) {
        return status;
    }
    if (!check_flags(&s, &error)) {
        return tdi_complain(&error);
    }
    if (s.flags.replay) {
        s.recording = tdi_path_of("%s", s.flags.replay);
        return draw(&s);
    }
    int recording = memfd_create("recording", MFD_CLOEXEC);
    if (recording < 0) {
        tdi_fail_io(&error, "make", "a recording");
        return tdi_complain(&error);
    }
    s.recording = tdi_path_of("/proc/%d/fd/%d", getpid(), recording);
    status = simulate(&s);
    status = status == TDI_EXIT_OK ? draw(&s) : status;
    close(recording);
    return status;
}

const tdi_command tdi_screenshot_command = {"screenshot", "Draws a scene or a recording at a step, as a PNG.",
                                            screenshot};
