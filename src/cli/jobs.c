#include "cli/jobs.h"

#include "base/error.h"
#include "cli/process.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum { MOST_AT_ONCE = 64 };

void tdi_job_add(tdi_job *job, const char *word) {
    if (job->error.status == TD_OK) {
        tdi_add_name(&job->words, &job->arena, word, &job->error);
    }
}

void tdi_job_add_words(tdi_job *job, const char *words) {
    for (const char *at = words + strspn(words, " "); *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        tdi_job_add(job, tdi_path_of("%.*s", (int)length, at).text);
        at += length;
    }
}

void tdi_job_add_installed(tdi_job *job, const char *before, const char *relative, const char *after) {
    tdi_path path;
    if (job->error.status == TD_OK && tdi_installed_path(relative, &path, &job->error)) {
        tdi_job_add(job, tdi_path_of("%s%s%s", before, path.text, after).text);
    }
}

void tdi_job_free(tdi_job *job) {
    TDI_FREE_ARRAY(&tdi_heap, &job->words);
    tdi_arena_free(&job->arena);
    tdi_writer_free(&job->said);
}

// The jobs that are running. One has ended when the pipe from its standard error does.
typedef struct pool {
    const tdi_jobs *jobs;
    struct pollfd pipes[MOST_AT_ONCE];
    struct worker {
        pid_t process;
        uint32_t job;
    } workers[MOST_AT_ONCE];
    uint32_t count;
    bool is_stopping;
    td_error error;
} pool;

static bool start(pool *p, uint32_t index) {
    tdi_job *job = &p->jobs->items[index];
    int ends[2];
    if (!tdi_error_pass(&p->error, &job->error) ||
        !(TDI_PUSH(&tdi_heap, &job->words, NULL) || tdi_out_of_memory(&p->error))) {
        return false;
    }
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return tdi_fail_io(&p->error, "run", job->words.items[0]);
    }
    pid_t process = tdi_process_start(
        &(tdi_launch){job->words.items, p->jobs->folder, ends[1], STDERR_FILENO}, &p->error);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    p->pipes[p->count] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    p->workers[p->count++] = (struct worker){process, index};
    return true;
}

static void listen_to(pool *p, uint32_t i) {
    uint32_t index = p->workers[i].job;
    tdi_job *job = &p->jobs->items[index];
    char part[4096];
    ssize_t size = TEMP_FAILURE_RETRY(read(p->pipes[i].fd, part, sizeof part));
    if (size > 0) {
        tdi_put(&job->said, part, (size_t)size);
        return;
    }
    close(p->pipes[i].fd);
    job->has_ended = true;
    job->has_succeeded = tdi_process_wait(p->workers[i].process);
    p->count--;
    p->pipes[i] = p->pipes[p->count];
    p->workers[i] = p->workers[p->count];
    bool goes_on = !p->jobs->on_end || p->jobs->on_end(p->jobs->context, index, &p->error);
    p->is_stopping |= !goes_on || !job->has_succeeded;
}

// A mistake in a header fails every file that includes it, and once is enough to hear of it.
static bool tell(const tdi_jobs *jobs, td_error *error) {
    for (const tdi_job *job = jobs->items; job < jobs->items + jobs->count && job->has_ended; job++) {
        if (!job->is_quiet || !job->has_succeeded) {
            tdi_write_all(STDERR_FILENO, tdi_written(&job->said));
        }
        if (!job->has_succeeded) {
            return td_fail(
                error, TD_BAD_DEFINITION, "the %s in %.300s does not compile; %s's messages are above",
                jobs->noun ? jobs->noun : "game",
                strcmp(jobs->folder, ".") == 0 ? "this folder" : jobs->folder, job->words.items[0]);
        }
    }
    return true;
}

bool tdi_run_jobs(const tdi_jobs *jobs, td_error *error) {
    pool p = {.jobs = jobs};
    uint32_t cores = uv_available_parallelism();
    uint32_t next = 0;
    do {
        while (!p.is_stopping && next < jobs->count && p.count < cores && p.count < MOST_AT_ONCE) {
            p.is_stopping = !start(&p, next++);
        }
        bool has_news = p.count && poll(p.pipes, p.count, -1) > 0;
        for (uint32_t i = p.count; has_news && i-- > 0;) {
            if (p.pipes[i].revents) {
                listen_to(&p, i);
            }
        }
    } while (p.count || (!p.is_stopping && next < jobs->count));
    return tdi_error_pass(error, &p.error) && tell(jobs, error);
}
