#include "cli/scaffold.h"

#include "cli/process.h"
#include "cli/report.h"
#include "cli/sources.h"
#include "files/game_block.h"
#include "schema/json.h"
#include "step/game.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

// Ctrl-C waits while files are half written. The compiler inherits the mask, so it is lifted before a build.
static void hold_signals(bool is_held) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(is_held ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
}

void tdi_scaffold_begin(tdi_scaffold *scaffold, const char *folder) {
    *scaffold = (tdi_scaffold){
        .folder = folder, .arena.allocator = &tdi_heap, .changes.arena = &scaffold->arena, .lock = -1};
    // A write past the limit on a file's size then fails, as one to a full disk does, and can be undone.
    (void)signal(SIGXFSZ, SIG_IGN);
}

tdi_project *tdi_scaffold_open_game(tdi_scaffold *scaffold) {
    if (!tdi_check_game_folder(scaffold->folder, &scaffold->error)) {
        return NULL;
    }
    scaffold->lock = tdi_lock_folder(scaffold->folder, &scaffold->error);
    return scaffold->lock >= 0 ? tdi_project_open_code(scaffold->folder, &scaffold->error) : NULL;
}

// ---- Templates

// In one pass, so that a value which holds a blank's word stays as it is.
static const char *fill(tdi_writer *filled, const char *text, const tdi_blank *blanks) {
    while (*text) {
        const tdi_blank *blank = blanks;
        while (blank->word && strncmp(text, blank->word, strlen(blank->word)) != 0) {
            blank++;
        }
        tdi_put(filled, blank->word ? blank->value : text, blank->word ? strlen(blank->value) : 1);
        text += blank->word ? strlen(blank->word) : 1;
    }
    return tdi_written_text(filled);
}

static bool write_file(tdi_scaffold *scaffold, const char *template, const char *name, const char *within,
                       const tdi_blank *blanks) {
    td_error *error = &scaffold->error;
    tdi_writer blank = {.allocator = &tdi_heap};
    tdi_writer filled = {.allocator = &tdi_heap};
    bool is_hidden = strncmp(name, "dot-", strlen("dot-")) == 0;
    tdi_print(&filled, "%s", is_hidden ? "." : "");
    tdi_path file = tdi_path_in(within, fill(&filled, is_hidden ? name + strlen("dot-") : name, blanks));
    bool ok = (!filled.failed || tdi_out_of_memory(error)) && tdi_read_file(template, TDI_MIB, &blank, error);
    tdi_writer_clear(&filled);
    fill(&filled, tdi_written_text(&blank), blanks);
    ok = ok && ((!blank.failed && !filled.failed) || tdi_out_of_memory(error)) &&
         tdi_make_new_file(&scaffold->changes, tdi_path_in(scaffold->folder, file.text).text,
                           tdi_written(&filled), error) &&
         tdi_add_name(&scaffold->written, &scaffold->arena, file.text, error);
    tdi_writer_free(&blank);
    tdi_writer_free(&filled);
    return ok;
}

static bool write_files(tdi_scaffold *scaffold, const char *name, const char *within,
                        const tdi_blank *blanks) {
    tdi_path relative = tdi_path_of("share/tandem/templates/%s", name);
    tdi_path top;
    tdi_names files = {0};
    bool ok = tdi_installed_path(relative.text, &top, &scaffold->error) &&
              tdi_list_files(".", top.text, "", &files, &scaffold->arena, &scaffold->error);
    for (uint32_t i = 0; ok && i < files.count; i++) {
        ok = write_file(scaffold, files.items[i], files.items[i] + strlen(top.text) + 1, within, blanks);
    }
    TDI_FREE_ARRAY(&tdi_heap, &files);
    return ok;
}

bool tdi_scaffold_write(tdi_scaffold *scaffold, const char *name, const char *within,
                        const tdi_blank *blanks) {
    hold_signals(true);
    bool ok = write_files(scaffold, name, within, blanks);
    hold_signals(!ok);
    return ok;
}

// ---- Listing code in the game

static bool amend_source(tdi_scaffold *scaffold, const char *file, const tdi_game_addition *addition,
                         tdi_writer *amended) {
    td_error *error = &scaffold->error;
    tdi_writer source = {.allocator = &tdi_heap};
    bool ok =
        tdi_read_file(file, TDI_MAX_SOURCE_MIB * TDI_MIB, &source, error) &&
        (strlen(tdi_written_text(&source)) == source.size ||
         td_fail(error, TD_BAD_DATA, "%.300s holds a zero byte; save it as UTF-8 text", file)) &&
        (tdi_add_to_game_block(amended, tdi_written_text(&source), addition) ||
         td_fail(error, TD_BAD_DATA, "%.300s:%d: there is no `TD_GAME(b) { ... }` here to add %s(b, %s) to",
                 file, addition->line, addition->macro, addition->symbol)) &&
        (!amended->failed || tdi_out_of_memory(error));
    tdi_writer_free(&source);
    return ok;
}

static uint32_t count_parts(const td_game *game) {
    return game->plugins.count + game->scenes.count;
}

// Only the compiler knows every name that the game's C code and its headers have taken.
static bool check_build(tdi_scaffold *scaffold, const td_game *before, const tdi_game_addition *addition) {
    tdi_project *project = tdi_project_open_code(scaffold->folder, &scaffold->error);
    if (!project) {
        return tdi_error_prefix(&scaffold->error, "the name clashes with one in the game's C code: ");
    }
    bool ok =
        (count_parts(project->game) > count_parts(before) ||
         td_fail(&scaffold->error, TD_BAD_DATA, "%.300s:%d: the TD_GAME block never reaches a new %s(b, %s)",
                 scaffold->changed, addition->line, addition->macro, addition->symbol));
    tdi_project_close(project);
    return ok;
}

bool tdi_scaffold_add_code(tdi_scaffold *scaffold, const td_game *game, const char *name,
                           const tdi_blank *blanks, const char *stem, const char *macro, const char *symbol) {
    td_source block = game->def.source;
    tdi_path file = tdi_path_in(scaffold->folder, block.file);
    tdi_path header = tdi_path_of("%s.h", stem);
    tdi_game_addition addition = {block.line, header.text, macro, symbol};
    // Only what is under src/ is compiled, and it is on the path of includes.
    bool is_in_sources = strncmp(block.file, "src/", strlen("src/")) == 0 && !strstr(block.file, "/.");
    tdi_path within = is_in_sources ? tdi_folder_of(block.file) : tdi_path_of("src");
    tdi_writer amended = {.allocator = &tdi_heap};
    hold_signals(true);
    bool ok = amend_source(scaffold, file.text, &addition, &amended) &&
              write_files(scaffold, name, within.text, blanks) &&
              tdi_change_file(&scaffold->changes, file.text, tdi_written(&amended), &scaffold->error) &&
              ((scaffold->changed = tdi_arena_text(&scaffold->arena, block.file)) ||
               tdi_out_of_memory(&scaffold->error));
    hold_signals(!ok);
    tdi_writer_free(&amended);
    return ok && check_build(scaffold, game, &addition);
}

// ---- The end

static void report_files(tdi_report *report, const tdi_scaffold *scaffold, const char *verb,
                         const char *const *files, uint32_t count) {
    tdi_writer list = {.allocator = &tdi_heap};
    for (uint32_t i = 0; i < count; i++) {
        tdi_report_line(report, "%-8s%s", verb, tdi_path_in(scaffold->folder, files[i]).text);
        tdi_print(&list, "%s", i ? "," : "");
        tdi_json_string(&list, files[i]);
    }
    tdi_report_member(report, verb, "[%s]", tdi_written_text(&list));
    tdi_writer_free(&list);
}

tdi_exit tdi_scaffold_end(tdi_scaffold *scaffold, bool ok, bool is_json, const char *name, const char *next) {
    tdi_report report;
    tdi_report_begin(&report, is_json, NULL, NULL, NULL);
    if (ok) {
        tdi_report_string(&report, "name", name);
        tdi_report_string(&report, "folder", scaffold->folder);
        report_files(&report, scaffold, "wrote", scaffold->written.items, scaffold->written.count);
        report_files(&report, scaffold, "changed", &scaffold->changed, scaffold->changed != NULL);
        tdi_report_line(&report, "\n%s", next);
    } else {
        hold_signals(true);
        bool had_changed = scaffold->changes.rewritten != NULL;
        tdi_changes_undo(&scaffold->changes);
        if (had_changed && !scaffold->changes.rewritten) {
            tdi_error_append(&scaffold->error, ". Nothing was changed");
        }
    }
    tdi_exit status = tdi_report_end(&report, ok ? TDI_EXIT_OK : TDI_EXIT_BAD_INPUT, &scaffold->error);
    tdi_unlock(scaffold->lock);
    TDI_FREE_ARRAY(&tdi_heap, &scaffold->written);
    tdi_changes_free(&scaffold->changes);
    tdi_arena_free(&scaffold->arena);
    hold_signals(false);
    return status;
}
