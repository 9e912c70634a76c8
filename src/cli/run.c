#include "cli/run.h"

#include "cli/process.h"
#include "step/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum { NODES_SOCKET = 3 };

struct tdi_run {
    const tdi_project *project;
    tdi_runner *runner; // NULL if it is in Node.
    pid_t node;
    int socket;
    td_world *copy;
    uint32_t players;
    const char *recording_path;
    int recording;
    tdi_writer request;
    uint8_t *answer; // Node's latest.
};

static bool start_node(tdi_run *run, tdi_project *project, td_error *error) {
    const char *script = tdi_project_installed(project, "share/tandem/tools/runner.mjs", error);
    const char *module = script ? tdi_project_runner_module(project, error) : NULL;
    int ends[2];
    if (!module) {
        return false;
    }
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return tdi_fail_io(error, "connect to", "node");
    }
    const char *arguments[] = {"node", "--no-warnings", script, module, NULL};
    run->node = tdi_process_start(&(tdi_launch){arguments, NULL, ends[1], NODES_SOCKET}, error);
    run->socket = ends[0];
    close(ends[1]);
    return run->node >= 0;
}

// Moves all of `size` bytes one way or the other.
static bool exchange(int socket, bool sends, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        char *at = (char *)data + done;
        ssize_t count = TEMP_FAILURE_RETRY(sends ? send(socket, at, size - done, MSG_NOSIGNAL)
                                                 : recv(socket, at, size - done, 0));
        if (count <= 0) {
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

static bool ask_node(tdi_run *run, td_bytes *answer, td_error *error) {
    uint32_t size = (uint32_t)run->request.size;
    if (exchange(run->socket, true, &size, sizeof size) &&
        exchange(run->socket, true, run->request.data, run->request.size) &&
        exchange(run->socket, false, &size, sizeof size)) {
        tdi_free(&tdi_heap, run->answer);
        run->answer = tdi_resize(&tdi_heap, NULL, size);
        *answer = (td_bytes){run->answer, size};
        if (!run->answer || exchange(run->socket, false, run->answer, size)) {
            return run->answer || tdi_out_of_memory(error);
        }
    }
    return td_fail(error, TD_IO_FAILED, "the WebAssembly module stopped");
}

static bool ask_here(tdi_run *run, td_bytes *answer, td_error *error) {
    tdi_cursor cursor = tdi_cursor_over(tdi_runner_answer(run->runner, tdi_written(&run->request)));
    *answer = tdi_take_section(&cursor);
    return !cursor.failed || tdi_out_of_memory(error);
}

// The file is made with the first bytes, so that a run that cannot start leaves an older recording alone.
static bool record(tdi_run *run, td_bytes bytes, td_error *error) {
    if (run->recording < 0) {
        run->recording = open(run->recording_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    }
    return (run->recording >= 0 && tdi_write_all(run->recording, bytes)) ||
           tdi_fail_io(error, "write the recording", run->recording_path);
}

static tdi_writer *begin(tdi_run *run, tdi_request request) {
    tdi_writer_clear(&run->request);
    tdi_put_u8(&run->request, request);
    return &run->request;
}

// Sends the request that `begin` began. `result`, which may be NULL, is set even if the runner failed.
static bool ask(tdi_run *run, td_bytes *result, td_error *error) {
    td_bytes bytes = {0};
    if (run->request.failed) {
        return tdi_out_of_memory(error);
    }
    if (!(run->runner ? ask_here(run, &bytes, error) : ask_node(run, &bytes, error))) {
        return false;
    }
    tdi_cursor answer = tdi_cursor_over(bytes);
    td_status status = tdi_take_u8(&answer);
    const char *message = tdi_take_string(&answer);
    td_bytes recorded = tdi_take_bytes(&answer);
    fputs(tdi_take_string(&answer), stderr);
    if (result) {
        *result = tdi_take_bytes(&answer);
    }
    bool is_recorded =
        recorded.size == 0 || (status != TD_OK && run->recording < 0) || record(run, recorded, error);
    return status == TD_OK ? is_recorded : td_fail(error, status, "%s", message);
}

static bool ask_for(tdi_run *run, void *result, size_t size, td_error *error) {
    td_bytes bytes = {0};
    bool ok = ask(run, &bytes, error);
    tdi_cursor cursor = tdi_cursor_over(bytes);
    tdi_take(&cursor, result, size);
    return ok;
}

tdi_run *tdi_run_open(tdi_project *project, bool in_wasm, td_error *error) {
    tdi_run *run = tdi_alloc(&tdi_heap, sizeof *run);
    if (!run) {
        tdi_out_of_memory(error);
        return NULL;
    }
    *run = (tdi_run){
        .project = project, .node = -1, .socket = -1, .recording = -1, .request.allocator = &tdi_heap};
    tdi_put_string(begin(run, TDI_GREET), td_build());
    bool is_started = in_wasm ? start_node(run, project, error)
                              : (run->runner = tdi_runner_create(project->game)) || tdi_out_of_memory(error);
    if (!is_started || !ask(run, NULL, error)) {
        tdi_run_close(run);
        return NULL;
    }
    return run;
}

static void forget_copy(tdi_run *run) {
    if (run->copy) {
        td_world_destroy(run->copy);
        run->copy = NULL;
    }
}

void tdi_run_close(tdi_run *run) {
    if (!run) {
        return;
    }
    if (run->runner) {
        tdi_runner_destroy(run->runner);
    }
    if (run->socket >= 0) {
        close(run->socket);
    }
    if (run->node >= 0) {
        tdi_process_wait(run->node);
    }
    if (run->recording >= 0) {
        close(run->recording);
    }
    forget_copy(run);
    tdi_writer_free(&run->request);
    tdi_free(&tdi_heap, run->answer);
    tdi_free(&tdi_heap, run);
}

bool tdi_run_start(tdi_run *run, tdi_run_def def, const char *recording, td_error *error) {
    run->players = def.players;
    run->recording_path = recording;
    def.records = recording != NULL;
    def.stream = tdi_stream_settings_of(&run->project->settings.room);
    tdi_writer *request = begin(run, TDI_START_RIG);
    tdi_put(request, &def, sizeof def);
    tdi_put_string(request, run->project->scene);
    tdi_put_bytes(request, run->project->content);
    return ask(run, NULL, error);
}

bool tdi_run_hold(tdi_run *run, uint32_t player, tdi_action action, double value, td_error *error) {
    tdi_writer *request = begin(run, TDI_HOLD_ACTION);
    tdi_put_u32(request, player);
    tdi_put_string(request,
                   tdi_path_of("%s.%s", action.input->name, action.input->fields[action.field].name).text);
    tdi_put(request, &value, sizeof value);
    return ask(run, NULL, error);
}

bool tdi_run_tick(tdi_run *run, const td_input *inputs, uint64_t count, tdi_progress *progress,
                  td_error *error) {
    tdi_writer *request = begin(run, TDI_TICK);
    // One at a time, so that a crash in the game's code leaves a recording of each step before it.
    tdi_put_u64(request, run->recording_path && count > 1 ? 1 : count);
    tdi_put(request, inputs, run->players * sizeof *inputs);
    return ask_for(run, progress, sizeof *progress, error);
}

bool tdi_run_finish(tdi_run *run, td_error *error) {
    begin(run, TDI_FINISH);
    if (!ask(run, NULL, error)) {
        return false;
    }
    int file = run->recording;
    run->recording = -1;
    return file < 0 || close(file) == 0 || tdi_fail_io(error, "write the recording", run->recording_path);
}

bool tdi_run_open_replay(tdi_run *run, td_bytes recording, td_error *error) {
    tdi_put_bytes(begin(run, TDI_OPEN_REPLAY), recording);
    return ask(run, NULL, error);
}

bool tdi_run_seek(tdi_run *run, int64_t step, td_error *error) {
    tdi_put_u64(begin(run, TDI_SEEK), (uint64_t)step);
    return ask(run, NULL, error);
}

bool tdi_run_describe(tdi_run *run, tdi_run_state *state, td_error *error) {
    begin(run, TDI_DESCRIBE);
    return ask_for(run, state, sizeof *state, error);
}

bool tdi_run_client_stats(tdi_run *run, uint32_t player, td_client_stats *stats, td_error *error) {
    tdi_put_u32(begin(run, TDI_CLIENT_STATS), player);
    return ask_for(run, stats, sizeof *stats, error);
}

td_world *tdi_run_world(tdi_run *run, uint32_t player, td_error *error) {
    if (run->runner) {
        td_world *world = tdi_runner_world(run->runner, player);
        if (!world) {
            td_fail(error, TD_BAD_CALL, "player %u has no world", player);
        }
        return world;
    }
    forget_copy(run);
    td_bytes image = {0};
    tdi_put_u32(begin(run, TDI_IMAGE), player);
    run->copy = ask(run, &image, error) ? tdi_world_mirror(run->project->game, image, error) : NULL;
    return run->copy;
}

bool tdi_run_is_remote(const tdi_run *run) {
    return !run->runner;
}
