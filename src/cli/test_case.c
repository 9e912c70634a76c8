#include "cli/test_case.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <tandem/check.h>
#include <unistd.h>

// A library's constructors have nothing to be handed, and neither has a check deep in a test's helpers.
static tdi_test_cases listed;
static bool has_lost_a_case;
static const td_rig_def *tested;
static tdi_test_result *shared_result; // With the process that waits for the case.

void td_list_test(const char *name, void (*run)(void), td_source source) {
    has_lost_a_case |= !TDI_PUSH(&tdi_heap, &listed, (tdi_test_case){name, run, source});
}

static int by_place(const void *first, const void *second) {
    const tdi_test_case *a = first;
    const tdi_test_case *b = second;
    int order = strcmp(a->source.file, b->source.file);
    return order ? order : a->source.line - b->source.line;
}

bool tdi_take_test_cases(tdi_test_cases *cases, td_error *error) {
    *cases = listed;
    listed = (tdi_test_cases){0};
    td_sort(cases->items, cases->count, sizeof *cases->items, by_place);
    return !has_lost_a_case || tdi_out_of_memory(error);
}

// ---- Within a case's process

static __attribute__((noreturn)) void end_case(void) {
    (void)fflush(NULL);
    _exit(0);
}

void td_test_fail(td_source source, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(shared_result->message, sizeof shared_result->message, format, values);
    va_end(values);
    shared_result->source = source;
    end_case();
}

void td_test_near(const char *what, double number, double wanted, double tolerance, td_source source) {
    if (number == wanted || fabs(number - wanted) <= tolerance) {
        return;
    }
    if (tolerance == 0) {
        td_test_fail(source, "%s is %.16g, not %.16g", what, number, wanted);
    }
    td_test_fail(source, "%s is %.9g, not within %g of %.9g", what, number, tolerance, wanted);
}

static bool print_warning(void *context, td_bytes warning) {
    (void)context;
    return fprintf(stderr, "warning: %.*s\n", (int)warning.size, warning.data) >= 0;
}

td_rig *td_test_start(const td_rig_def *def, td_source source) {
    td_rig_def own;
    tdi_copy_def(&own, sizeof own, def);
    own.size = sizeof own;
    if (!own.game) {
        own.game = tested->game;
        own.content = tested->content;
        own.scene = own.scene ? own.scene : tested->scene;
        own.send_rate = own.send_rate ? own.send_rate : tested->send_rate;
        own.interest_radius = own.interest_radius > 0 ? own.interest_radius : tested->interest_radius;
        own.bytes_per_second = own.bytes_per_second ? own.bytes_per_second : tested->bytes_per_second;
    }
    own.warnings.write = own.warnings.write ? own.warnings.write : print_warning;
    td_error error;
    td_rig *rig = td_rig_create(&own, &error);
    if (!rig) {
        td_test_fail(source, "%s", error.message);
    }
    return rig;
}

// It passes only by reaching its end, so a call of exit(0) is a failure too.
static __attribute__((noreturn)) void run_case(const tdi_test_case *test, unsigned most_seconds) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    (void)setvbuf(stdout, NULL, _IONBF, 0); // So that what it printed is not lost if it crashes.
    alarm(most_seconds);
    test->run();
    shared_result->has_passed = true;
    end_case();
}

// ---- Waiting for it

static void explain_end(tdi_test_result *result, int status, unsigned most_seconds) {
    char *text = result->message;
    if (!WIFSIGNALED(status)) {
        (void)snprintf(text, sizeof result->message, "it called exit(%d) before its end",
                       WEXITSTATUS(status));
    } else if (WTERMSIG(status) == SIGALRM) {
        (void)snprintf(text, sizeof result->message, "it was still running after %u s; --timeout allows more",
                       most_seconds);
    } else {
        (void)snprintf(text, sizeof result->message, "it crashed: %s", strsignal(WTERMSIG(status)));
    }
}

bool tdi_run_test_case(const td_rig_def *usual, const tdi_test_case *test, unsigned most_seconds,
                       tdi_test_result *result, td_error *error) {
    tested = usual;
    shared_result = mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared_result == MAP_FAILED) {
        return tdi_out_of_memory(error);
    }
    shared_result->source = test->source;
    (void)fflush(NULL);
    pid_t process = fork();
    if (process == 0) {
        run_case(test, most_seconds);
    }
    int status = 0;
    bool ok = (process > 0 && TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) == process) ||
              tdi_fail_io(error, "run the test", test->name);
    *result = *shared_result;
    if (!result->has_passed && !result->message[0]) {
        explain_end(result, status, most_seconds);
    }
    munmap(shared_result, sizeof *result);
    return ok;
}
