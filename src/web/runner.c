#include "web/runner.h"

#include "base/error.h"
#include "schema/record.h"
#include "step/actions.h"
#include "world/image.h"

#include <stdio.h>
#include <string.h>
#include <tandem/snapshot.h>

struct tdi_runner {
    td_allocator allocator;
    const td_game *game;
    td_rig *rig;
    td_replay *replay;
    uint32_t players;
    td_input *inputs;
    td_error parting;
    tdi_writer source; // The content or the recording, which must outlive the run.
    tdi_writer recorded, warned, result, answer;
};

tdi_runner *tdi_runner_create(const td_game *game) {
    tdi_runner *runner = tdi_alloc(&(td_allocator){0}, sizeof *runner);
    if (runner) {
        runner->game = game;
        runner->source = runner->recorded = runner->warned = runner->result = runner->answer =
            (tdi_writer){.allocator = &runner->allocator};
    }
    return runner;
}

static void finish(tdi_runner *runner) {
    if (runner->rig) {
        td_rig_destroy(runner->rig);
    }
    if (runner->replay) {
        td_replay_close(runner->replay);
    }
    tdi_free(&runner->allocator, runner->inputs);
    runner->rig = NULL;
    runner->replay = NULL;
    runner->inputs = NULL;
}

void tdi_runner_destroy(tdi_runner *runner) {
    finish(runner);
    tdi_writer_free(&runner->source);
    tdi_writer_free(&runner->recorded);
    tdi_writer_free(&runner->warned);
    tdi_writer_free(&runner->result);
    tdi_writer_free(&runner->answer);
    tdi_free(&(td_allocator){0}, runner);
}

static tdi_client *client_of(const tdi_runner *runner, uint32_t player) {
    return runner->rig && player >= 1 && player <= runner->players ? tdi_rig_client(runner->rig, player)
                                                                   : NULL;
}

td_world *tdi_runner_world(const tdi_runner *runner, uint32_t player) {
    if (player > 0) {
        const tdi_client *client = client_of(runner, player);
        return client ? tdi_client_world(client) : NULL;
    }
    if (runner->replay) {
        return td_replay_world(runner->replay);
    }
    return runner->rig ? td_rig_world(runner->rig) : NULL;
}

static bool refuse(td_error *error) {
    return td_fail(error, TD_BAD_CALL, "the runner cannot answer that request now");
}

static bool greet(tdi_cursor *request, td_error *error) {
    const char *build = tdi_take_string(request);
    return strcmp(build, td_build()) == 0 ||
           td_fail(error, TD_BAD_CALL,
                   "the program is engine build %s, but its WebAssembly library is %s; build both again",
                   build, td_build());
}

static bool keep_recorded(void *context, td_bytes bytes) {
    tdi_writer *recorded = context;
    tdi_put(recorded, bytes.data, bytes.size);
    return !recorded->failed;
}

static bool keep_warning(void *context, td_bytes text) {
    tdi_print(context, "tandem: warning: %.*s\n", (int)text.size, (const char *)text.data);
    return true;
}

static bool start_over(tdi_runner *runner, td_bytes source, td_error *error) {
    finish(runner);
    tdi_writer_clear(&runner->source);
    tdi_put(&runner->source, source.data, source.size);
    return !runner->source.failed || tdi_out_of_memory(error);
}

static bool start_rig(tdi_runner *runner, tdi_cursor *request, td_error *error) {
    tdi_run_def run;
    tdi_take(request, &run, sizeof run);
    const char *scene = tdi_take_string(request);
    if (!start_over(runner, tdi_take_bytes(request), error)) {
        return false;
    }
    const td_rig_def *def =
        TD_RIG_DEF(.game = runner->game, .scene = scene, .seed = run.seed,
                   .content = tdi_written(&runner->source), .players = run.players, .is_room = run.is_room,
                   .line = run.line, .send_rate = run.stream.send_rate,
                   .interest_radius = run.stream.interest_radius,
                   .bytes_per_second = run.stream.bytes_per_second,
                   .checks_determinism = run.checks_determinism, .warnings = {keep_warning, &runner->warned},
                   .recording = {run.records ? keep_recorded : NULL, &runner->recorded});
    runner->players = run.players;
    runner->inputs = tdi_alloc(&runner->allocator, run.players * sizeof(td_input));
    return runner->inputs ? (runner->rig = td_rig_create(def, error)) != NULL : tdi_out_of_memory(error);
}

static bool hold_action(tdi_runner *runner, tdi_cursor *request, td_error *error) {
    uint32_t player = tdi_take_u32(request);
    const char *name = tdi_take_string(request);
    double value;
    tdi_action action;
    if (!runner->rig || !tdi_take(request, &value, sizeof value)) {
        return refuse(error);
    }
    if (!tdi_find_action(runner->game, name, &action, error)) {
        return false;
    }
    TDI_RECORD(record, action.input);
    td_rig_hold(runner->rig, player, tdi_action_props(action, value, record, &(td_field_set){0}));
    return true;
}

static bool tick(tdi_runner *runner, tdi_cursor *request, td_error *error) {
    uint64_t count = tdi_take_u64(request);
    if (!runner->rig || !tdi_take(request, runner->inputs, runner->players * sizeof(td_input))) {
        return refuse(error);
    }
    const td_difference *difference = td_rig_difference(runner->rig);
    tdi_progress progress = {0};
    bool ok = true;
    for (; ok && progress.ticks < count && !difference->found; progress.ticks++) {
        ok = tdi_rig_tick(runner->rig, runner->inputs, error);
    }
    progress.found_difference = difference->found;
    tdi_put(&runner->result, &progress, sizeof progress);
    return ok;
}

static bool open_replay(tdi_runner *runner, tdi_cursor *request, td_error *error) {
    runner->parting.status = TD_OK;
    return start_over(runner, tdi_take_bytes(request), error) &&
           (runner->replay = td_replay_open(runner->game, tdi_written(&runner->source), error));
}

static bool seek(tdi_runner *runner, tdi_cursor *request, td_error *error) {
    if (!runner->replay) {
        return refuse(error);
    }
    td_error cause = {0};
    td_replay_status status = td_replay_seek(runner->replay, (int64_t)tdi_take_u64(request), &cause);
    runner->parting = status == TD_REPLAY_PARTED ? cause : (td_error){0};
    return status == TD_REPLAY_PLAYED || status == TD_REPLAY_PARTED ||
           td_fail(error, cause.status ? cause.status : TD_BAD_CALL, "%s", cause.message);
}

static bool describe(tdi_runner *runner, td_error *error) {
    td_world *world = tdi_runner_world(runner, 0);
    if (!world) {
        return refuse(error);
    }
    tdi_run_state state = {.hash = td_world_hash(world), .step = td_world_step_number(world)};
    if (runner->rig) {
        state.difference = *td_rig_difference(runner->rig);
    } else {
        const td_replay_info *about = td_replay_about(runner->replay);
        state.first_step = about->first_step;
        state.last_step = about->last_step;
        (void)snprintf(state.engine_build, sizeof state.engine_build, "%s", about->engine_build);
        (void)snprintf(state.game_build, sizeof state.game_build, "%s", about->game_build);
        state.is_other_build = about->is_other_build;
        state.is_cut_off = about->is_cut_off;
        state.has_parted = runner->parting.status != TD_OK;
        state.parting = runner->parting;
    }
    tdi_put(&runner->result, &state, sizeof state);
    return true;
}

static bool give_client_stats(tdi_runner *runner, tdi_cursor *request, td_error *error) {
    const tdi_client *client = client_of(runner, tdi_take_u32(request));
    if (!client) {
        return refuse(error);
    }
    td_client_stats stats = tdi_client_stats_of(client);
    tdi_put(&runner->result, &stats, sizeof stats);
    return true;
}

static bool give_image(tdi_runner *runner, tdi_cursor *request, td_error *error) {
    td_world *world = tdi_runner_world(runner, tdi_take_u32(request));
    if (!world) {
        return refuse(error);
    }
    tdi_image_write(world, &runner->result);
    return true;
}

static bool carry_out(tdi_runner *runner, tdi_cursor *request, td_error *error) {
    switch ((tdi_request)tdi_take_u8(request)) {
    case TDI_GREET:
        return greet(request, error);
    case TDI_START_RIG:
        return start_rig(runner, request, error);
    case TDI_HOLD_ACTION:
        return hold_action(runner, request, error);
    case TDI_TICK:
        return tick(runner, request, error);
    case TDI_OPEN_REPLAY:
        return open_replay(runner, request, error);
    case TDI_SEEK:
        return seek(runner, request, error);
    case TDI_DESCRIBE:
        return describe(runner, error);
    case TDI_CLIENT_STATS:
        return give_client_stats(runner, request, error);
    case TDI_IMAGE:
        return give_image(runner, request, error);
    case TDI_FINISH:
        finish(runner);
        return true;
    }
    return refuse(error);
}

td_bytes tdi_runner_answer(tdi_runner *runner, td_bytes request) {
    tdi_writer *answer = &runner->answer;
    tdi_writer_clear(answer);
    tdi_writer_clear(&runner->recorded);
    tdi_writer_clear(&runner->warned);
    tdi_writer_clear(&runner->result);
    tdi_cursor cursor = tdi_cursor_over(request);
    td_error error = {0};
    bool ok = carry_out(runner, &cursor, &error);

    size_t mark = tdi_begin_section(answer);
    tdi_put_u8(answer, ok ? TD_OK : error.status);
    tdi_put_string(answer, error.message);
    tdi_put_bytes(answer, tdi_written(&runner->recorded));
    tdi_put_string(answer, tdi_written_text(&runner->warned));
    tdi_put_bytes(answer, tdi_written(&runner->result));
    tdi_end_section(answer, mark);
    bool is_whole = !answer->failed && !runner->recorded.failed && !runner->result.failed;
    return is_whole ? tdi_written(answer) : (td_bytes){0};
}
