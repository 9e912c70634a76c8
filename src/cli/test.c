// `tandem test`: builds a game with its tests/ folder, and runs each TD_TEST.
#include "cli/builds.h"
#include "cli/library.h"
#include "cli/options.h"
#include "cli/project.h"
#include "cli/report.h"
#include "cli/test_case.h"

#include <stdio.h>
#include <string.h>

typedef struct session {
    const char *only;
    int64_t most_seconds;
    tdi_project *project; // For its content.
    tdi_library library;  // The game's code again, linked with the tests.
    tdi_test_cases cases;
    uint32_t passed, failed;
    tdi_report report;
    td_error error;
} session;

static bool load_tests(session *s) {
    tdi_arena arena = {.allocator = &tdi_heap};
    tdi_sources sources = {.folder = s->project->folder, .arena = &arena, .with_tests = true};
    tdi_path path;
    bool ok = tdi_sources_scan(&sources, &s->error) &&
              tdi_build_product(&sources, TDI_LIBRARY, &path, &s->error) &&
              tdi_library_open(&s->library, path.text, &s->error);
    tdi_sources_free(&sources);
    tdi_arena_free(&arena);
    return ok && tdi_take_test_cases(&s->cases, &s->error);
}

// A run of no tests would pass whatever the game did, so it is an error.
static bool choose_cases(session *s) {
    if (s->cases.count == 0) {
        return td_fail(&s->error, TD_BAD_DATA,
                       "%.300s holds no test; write a TD_TEST from <tandem/check.h> in a .c file there",
                       tdi_path_in(s->project->folder, "tests").text);
    }
    tdi_suggestion suggestion = {.typed = s->only};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->cases.count; i++) {
        tdi_test_case test = s->cases.items[i];
        tdi_suggestion_offer(&suggestion, test.name);
        if (strstr(test.name, s->only) || strcmp(test.source.file, s->only) == 0) {
            s->cases.items[kept++] = test;
        }
    }
    s->cases.count = kept;
    return kept > 0 || td_fail(&s->error, TD_BAD_DATA, "--only: no test has '%.64s' in its name", s->only) ||
           tdi_error_suggest(&s->error, &suggestion);
}

// The text form is printed as it goes, so that it stands beside whatever the test itself printed.
static void report_case(session *s, const tdi_test_case *test, const tdi_test_result *result, double ms) {
    tdi_report *report = &s->report;
    if (!report->is_json) {
        printf("%s  %s (%.0f ms)\n", result->has_passed ? "ok    " : "FAILED", test->name, ms);
    }
    if (!report->is_json && !result->has_passed) {
        printf("%s:%d: %s\n", tdi_path_in(s->project->folder, result->source.file).text, result->source.line,
               result->message);
    }
    tdi_report_mark(report, "{");
    tdi_report_string(report, "name", test->name);
    tdi_report_flag(report, "passed", result->has_passed);
    tdi_report_string(report, "file", result->source.file);
    tdi_report_member(report, "line", "%d", result->source.line);
    tdi_report_string(report, "message", result->message);
    tdi_report_member(report, "ms", "%.3f", ms);
    tdi_report_mark(report, "}");
}

static bool run_cases(session *s) {
    const tdi_room_settings *room = &s->project->settings.room;
    const td_rig_def *usual =
        TD_RIG_DEF(.game = s->library.game, .scene = s->project->scene, .content = s->project->content,
                   .send_rate = room->sendRate, .interest_radius = room->interestRadius,
                   .bytes_per_second = room->bytesPerSecond);
    tdi_report_member(&s->report, "tests", "[");
    for (uint32_t i = 0; i < s->cases.count; i++) {
        tdi_test_result result;
        double start = tdi_milliseconds();
        if (!tdi_run_test_case(usual, &s->cases.items[i], (unsigned)s->most_seconds, &result, &s->error)) {
            return false;
        }
        s->passed += result.has_passed;
        s->failed += !result.has_passed;
        report_case(s, &s->cases.items[i], &result, tdi_milliseconds() - start);
    }
    tdi_report_mark(&s->report, "]");
    tdi_report_member(&s->report, "passed", "%u", s->passed);
    tdi_report_member(&s->report, "failed", "%u", s->failed);
    tdi_report_line(&s->report, "%u passed, %u failed", s->passed, s->failed);
    return true;
}

static tdi_exit test(int argc, char **argv) {
    const char *folder = ".";
    bool is_json = false;
    session s = {.only = "", .most_seconds = 60};
    const tdi_option options[] = {
        TDI_GAME_OPTION(&folder),
        {"only", "TEXT", "run the tests with this in their names, or those of this file", .text = &s.only},
        {"timeout", "SECONDS", "fail a test that runs longer (default: 60; 0 for no limit)",
         .integer = &s.most_seconds, .maximum = 86400},
        TDI_JSON_OPTION(&is_json),
        {0},
    };
    const tdi_usage usage = {
        &tdi_test_command, options,
        .notes = "The tests are each TD_TEST (<tandem/check.h>) in the .c files under tests/.\n"
                 "Exits 1 if one fails."};
    tdi_exit status;
    if (!tdi_parse_options(&usage, argc, argv, &status)) {
        return status;
    }
    s.project = tdi_project_open_whole(folder, &s.error);
    bool ok = s.project && load_tests(&s) && choose_cases(&s) &&
              tdi_report_begin(&s.report, is_json, NULL, NULL, &s.error) && run_cases(&s);
    TDI_FREE_ARRAY(&tdi_heap, &s.cases);
    tdi_library_close(&s.library);
    tdi_project_close(s.project);
    status = s.failed ? TDI_EXIT_CHECK_FAILED : TDI_EXIT_OK;
    return tdi_report_end(&s.report, ok ? status : TDI_EXIT_BAD_INPUT, &s.error);
}

const tdi_command tdi_test_command = {"test", "Builds and runs the tests in a game's tests/ folder.", test};
