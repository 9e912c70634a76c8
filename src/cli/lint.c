// `tandem lint`: has clang translate each source, and reports what the rules find in the result.
#include "cli/compiler.h"
#include "cli/lint/findings.h"
#include "cli/options.h"
#include "cli/project.h"
#include "cli/report.h"
#include "cli/sources.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_ASSEMBLY_MIB = 1024 };

// Nothing is folded, inlined or dropped, so each use stays on its line. With -fgnu89-inline a plain `inline`
// function has a body too. Warnings are the build's to give, and an undeclared `random` is still a finding.
#define TRANSLATE                                                                                         \
    "clang-19 " TDI_GAME_FLAGS " -w -Wno-implicit-function-declaration -O0 -Xclang -disable-llvm-passes " \
    "-fno-builtin -fgnu89-inline -g -fdebug-compilation-dir=. -fno-discard-value-names -S -emit-llvm"

static bool read_assembly(const char *path, tdi_program *program, td_error *error) {
    tdi_writer text = {.allocator = &tdi_heap};
    bool ok = tdi_read_file(path, MOST_ASSEMBLY_MIB * TDI_MIB, &text, error);
    tdi_put_u8(&text, 0);
    ok = ok && ((!text.failed && tdi_program_add(program, (char *)text.data)) || tdi_out_of_memory(error));
    tdi_writer_free(&text);
    return ok;
}

// `scratch` is an empty folder within the game's builds, and is left empty.
static bool translate(const tdi_sources *sources, const char *scratch, tdi_program *program,
                      td_error *error) {
    tdi_jobs jobs = {.count = sources->c_files.count, .folder = sources->folder};
    jobs.items = tdi_alloc(&tdi_heap, jobs.count * sizeof *jobs.items);
    if (!jobs.items) {
        return tdi_out_of_memory(error);
    }
    for (uint32_t i = 0; i < jobs.count; i++) {
        tdi_job *job = &jobs.items[i];
        *job = TDI_JOB;
        tdi_job_add_words(job, TRANSLATE);
        tdi_job_add_installed(job, "-I", "include", "");
        tdi_job_add(job, sources->c_files.items[i]);
        tdi_job_add(job, tdi_path_of("-o" TDI_BUILDS "/%s/%u.ll", tdi_file_name(scratch), i).text);
    }
    bool ok = tdi_run_jobs(&jobs, error);
    for (uint32_t i = 0; i < jobs.count; i++) {
        tdi_path assembly = tdi_path_of("%s/%u.ll", scratch, i);
        ok = ok && read_assembly(assembly.text, program, error);
        unlink(assembly.text);
        tdi_job_free(&jobs.items[i]);
    }
    tdi_free(&tdi_heap, jobs.items);
    return ok;
}

static bool read_program(const tdi_sources *sources, tdi_program *program, td_error *error) {
    tdi_path builds = tdi_path_in(sources->folder, TDI_BUILDS);
    tdi_path scratch = tdi_path_in(builds.text, "lint-XXXXXX");
    if (!tdi_make_folders(builds.text, error) ||
        !(mkdtemp(scratch.text) || tdi_fail_io(error, "build in", builds.text))) {
        return false;
    }
    bool ok = translate(sources, scratch.text, program, error);
    rmdir(scratch.text);
    return ok;
}

// ---- The report

static void report_place(tdi_report *report, td_source source) {
    tdi_report_string(report, "file", source.file);
    tdi_report_member(report, "line", "%d", source.line);
}

static void report_finding(tdi_report *report, const char *folder, const tdi_finding *finding) {
    tdi_path message = tdi_path_of("%s %s", finding->subject, finding->fault);
    tdi_writer path = {.allocator = &tdi_heap};
    for (uint32_t i = 0; i < finding->path_length; i++) {
        tdi_print(&path, "%s%s", i ? " > " : "", finding->path[i]);
    }
    tdi_report_line(report, "%s:%d: %s [%s]", tdi_path_in(folder, finding->source.file).text,
                    finding->source.line, message.text, finding->rule);
    if (finding->use.file) {
        tdi_report_line(report, "    used at %s:%d, in %s", tdi_path_in(folder, finding->use.file).text,
                        finding->use.line, tdi_written_text(&path));
    } else if (path.size > 0) {
        tdi_report_line(report, "    in %s", tdi_written_text(&path));
    }
    tdi_report_line(report, "    instead: %s", finding->instead);

    tdi_report_mark(report, "{");
    report_place(report, finding->source);
    tdi_report_string(report, "rule", finding->rule);
    tdi_report_string(report, "subject", finding->subject);
    tdi_report_string(report, "message", message.text);
    tdi_report_string(report, "instead", finding->instead);
    tdi_report_string(report, "in", tdi_written_text(&path));
    if (finding->use.file) {
        tdi_report_member(report, "use", "{");
        report_place(report, finding->use);
        tdi_report_mark(report, "}");
    }
    tdi_report_mark(report, "}");
    tdi_writer_free(&path);
}

static void report_findings(tdi_report *report, const tdi_sources *sources, const tdi_findings *findings) {
    tdi_report_member(report, "files", "%u", sources->c_files.count);
    tdi_report_member(report, "findings", "[");
    for (uint32_t i = 0; i < findings->count; i++) {
        report_finding(report, sources->folder, &findings->items[i]);
    }
    tdi_report_mark(report, "]");
    tdi_report_line(report, "%u finding%s in %u file%s", findings->count, findings->count == 1 ? "" : "s",
                    sources->c_files.count, sources->c_files.count == 1 ? "" : "s");
}

// ---- The command

// A finding may be the very reason that the game does not load, so findings come before that error.
static tdi_exit judge(tdi_report *report, const tdi_sources *sources, tdi_program *program, td_error *error) {
    tdi_findings findings = {0};
    tdi_project *project = tdi_project_open_code(sources->folder, error);
    tdi_exit status = TDI_EXIT_BAD_INPUT;
    if (!tdi_find_faults(program, project ? project->game : NULL, &findings)) {
        tdi_out_of_memory(error);
    } else if (project || findings.count > 0) {
        report_findings(report, sources, &findings);
        status = findings.count > 0 ? TDI_EXIT_CHECK_FAILED : TDI_EXIT_OK;
    }
    if (!project && status != TDI_EXIT_BAD_INPUT) {
        tdi_complain(error);
    }
    TDI_FREE_ARRAY(&tdi_heap, &findings);
    tdi_project_close(project);
    return status;
}

static tdi_exit lint(int argc, char **argv) {
    tdi_program program = {.arena.allocator = &tdi_heap};
    tdi_sources sources = {.folder = ".", .arena = &program.arena};
    bool is_json = false;
    const tdi_option options[] = {TDI_GAME_OPTION(&sources.folder), TDI_JSON_OPTION(&is_json), {0}};
    const tdi_usage usage = {
        &tdi_lint_command, options,
        .notes =
            "It finds the wall clock, rand, platform maths, mutable globals and outside input in simulation\n"
            "code, and callbacks on Server or Both behaviours. Code that only views, callbacks and Client\n"
            "systems reach is not simulation. Exits 1 if there are findings."};
    tdi_exit status;
    if (!tdi_parse_options(&usage, argc, argv, &status)) {
        return status;
    }
    td_error error = {0};
    tdi_report report = {0};
    bool ok = tdi_check_game_folder(sources.folder, &error) && tdi_sources_scan(&sources, &error) &&
              read_program(&sources, &program, &error) &&
              tdi_report_begin(&report, is_json, NULL, NULL, &error);
    status = ok ? judge(&report, &sources, &program, &error) : TDI_EXIT_BAD_INPUT;
    tdi_sources_free(&sources);
    tdi_program_free(&program);
    return tdi_report_end(&report, status, &error);
}

const tdi_command tdi_lint_command = {"lint", "Finds code that would break replays or trust.", lint};
