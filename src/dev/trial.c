#include "dev/trial.h"

#include "files/disk.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// In memory that both processes share.
typedef struct verdict {
    char where[256];
    td_error error;
} verdict;

struct tdi_trial {
    tdi_trial_def def;
    uv_pipe_t pipe; // From its standard error.
    pid_t process;  // Also its group.
    verdict *verdict;
    tdi_writer output;
    char part[4096];
};

void tdi_trial_enter(tdi_trial *trial, const char *where) {
    (void)snprintf(trial->verdict->where, sizeof trial->verdict->where, "%s", where ? where : "");
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = where ? TDI_TRIAL_SECONDS : 0}, NULL);
}

// If the game calls exit, libuv's own clean-up would wait for threads that the copy does not have.
static _Noreturn void leave_at_once(void) {
    _exit(EXIT_FAILURE);
}

// The loop's signal handlers would wake the original, and a socket that stayed open here would not close
// there.
static _Noreturn void run_copy(tdi_trial *trial, int output, const sigset_t *mask) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    for (int number = 1; number < SIGRTMIN; number++) {
        (void)signal(number, SIG_DFL);
    }
    pthread_sigmask(SIG_SETMASK, mask, NULL);
    int nothing = open("/dev/null", O_RDWR);
    if (nothing < 0 || atexit(leave_at_once) != 0) {
        tdi_fail_io(&trial->verdict->error, "start", "a process for the build");
        leave_at_once();
    }
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    bool has_passed = trial->def.work(trial->def.context, trial, &trial->verdict->error);
    tdi_trial_enter(trial, NULL);
    _exit(has_passed ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void free_trial(uv_handle_t *pipe) {
    tdi_trial *trial = pipe->data;
    if (trial->verdict != MAP_FAILED) {
        munmap(trial->verdict, sizeof *trial->verdict);
    }
    tdi_writer_free(&trial->output);
    free(trial);
}

static void explain(tdi_trial *trial, int status) {
    const verdict *v = trial->verdict;
    const char *who = *v->where ? "the game" : "the build";
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
        tdi_print(&trial->output, "tandem: the game hangs %s: it ran for %d s\n", v->where,
                  TDI_TRIAL_SECONDS);
    } else if (WIFSIGNALED(status)) {
        tdi_print(&trial->output, "tandem: %s crashed%s%s: %s\n", who, *v->where ? " " : "", v->where,
                  strsignal(WTERMSIG(status)));
    } else if (v->error.status != TD_OK) {
        tdi_print(&trial->output, "tandem: %s\n", v->error.message);
    } else {
        tdi_print(&trial->output, "tandem: the game called exit %s\n", v->where);
    }
}

static void lend_part(uv_handle_t *pipe, size_t wanted, uv_buf_t *buffer) {
    (void)wanted;
    tdi_trial *trial = pipe->data;
    *buffer = uv_buf_init(trial->part, sizeof trial->part);
}

static void on_output(uv_stream_t *pipe, ssize_t size, const uv_buf_t *buffer) {
    tdi_trial *trial = pipe->data;
    if (size >= 0) {
        size_t room = TDI_MOST_TRIAL_OUTPUT - trial->output.size;
        tdi_put(&trial->output, buffer->base, (size_t)size < room ? (size_t)size : room);
        return;
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(trial->process, &status, 0));
    bool has_passed = status == 0 && !*trial->verdict->where;
    if (trial->output.size && trial->output.data[trial->output.size - 1] != '\n') {
        tdi_put_u8(&trial->output, '\n');
    }
    if (!has_passed) {
        explain(trial, status);
    }
    uv_close((uv_handle_t *)pipe, free_trial);
    trial->def.on_end(trial->def.context, has_passed, tdi_written(&trial->output));
}

static pid_t make_copy(tdi_trial *trial, int output) {
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    pid_t process = fork();
    if (process == 0) {
        run_copy(trial, output, &mask);
    }
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return process;
}

tdi_trial *tdi_trial_start(const tdi_trial_def *def, td_error *error) {
    tdi_trial *trial = malloc(sizeof *trial);
    if (!trial) {
        tdi_out_of_memory(error);
        return NULL;
    }
    *trial = (tdi_trial){.def = *def, .process = -1, .output.allocator = &tdi_heap};
    trial->verdict = mmap(NULL, sizeof(verdict), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    uv_pipe_init(def->loop, &trial->pipe, 0);
    trial->pipe.data = trial;
    int ends[2];
    if (trial->verdict != MAP_FAILED && pipe2(ends, O_CLOEXEC) == 0) {
        uv_pipe_open(&trial->pipe, ends[0]);
        trial->process = make_copy(trial, ends[1]);
        close(ends[1]);
    }
    if (trial->process < 0) {
        tdi_fail_io(error, "start", "a process for the build");
        uv_close((uv_handle_t *)&trial->pipe, free_trial);
        return NULL;
    }
    setpgid(trial->process, trial->process);
    uv_read_start((uv_stream_t *)&trial->pipe, lend_part, on_output);
    return trial;
}

// SIGTERM lets a compiler remove its temporary files.
void tdi_trial_cancel(tdi_trial *trial) {
    kill(trial->process, SIGKILL);
    kill(-trial->process, SIGTERM);
    TEMP_FAILURE_RETRY(waitpid(trial->process, NULL, 0));
    uv_close((uv_handle_t *)&trial->pipe, free_trial);
}
