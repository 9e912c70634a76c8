// `tandem create`: a new game, from templates/game.
#include "cli/options.h"
#include "cli/scaffold.h"
#include "schema/names.h"

#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_letter_or_digit(char c) {
    return isalnum((unsigned char)c) || (c & 0x80);
}

static bool is_utf8(const char *text) {
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    bool is_valid = mbstowcs(NULL, text, 0) != (size_t)-1;
    (void)setlocale(LC_CTYPE, "C");
    return is_valid;
}

// What passes is a folder's name on any system, and needs no escape in JSON or Markdown.
static bool check_game_name(const char *name, td_error *error) {
    size_t length = strlen(name);
    bool is_valid = is_letter_or_digit(name[0]) && !strchr(" .", name[length - 1]) && is_utf8(name);
    for (const char *c = name; *c; c++) {
        is_valid &= is_letter_or_digit(*c) || strchr(" -_.", *c);
    }
    if (length > TDI_MAX_NAME) {
        return td_fail(error, TD_BAD_DATA, "the game's name '%.32s...' is longer than %d bytes", name,
                       TDI_MAX_NAME);
    }
    return is_valid ||
           td_fail(error, TD_BAD_DATA,
                   "'%s' cannot be a game's name: use letters and digits, with spaces, '-', '_' or "
                   "'.' between them, as 'kart-racer' does",
                   name);
}

// The build leaves what editors need. Without a compiler the game is still whole, so that is only a warning.
static void build_once(const char *folder) {
    td_error error;
    tdi_project *project = tdi_project_open_code(folder, &error);
    if (!project) {
        tdi_error_prefix(&error, "the game was made, but is not built yet: ");
        tdi_complain(&error);
    }
    tdi_project_close(project);
}

static tdi_path advice_for(const char *folder) {
    const char *quote = folder[strcspn(folder, " \t\n!\"#$&'()*;<>?[\\]`{|}~")] ? "'" : "";
    tdi_writer word = {.allocator = &tdi_heap};
    for (const char *c = folder; *c; c++) {
        tdi_print(&word, *c == '\'' ? "'\\%c'" : "%c", *c);
    }
    tdi_path advice = tdi_path_of("Next:\n"
                                  "  cd %s%s%s%s\n"
                                  "  tandem dev     # play it, and see each change as you save\n"
                                  "  tandem test    # run its tests",
                                  quote, *folder == '-' ? "./" : "", tdi_written_text(&word), quote);
    tdi_writer_free(&word);
    return advice;
}

static tdi_exit create(int argc, char **argv) {
    const char *given = NULL;
    bool is_json = false;
    const tdi_option options[] = {TDI_JSON_OPTION(&is_json), {0}};
    const tdi_usage usage = {&tdi_create_command, options, "NAME", &given,
                             "NAME is the new folder, and may be a path. Its last part names the game."};
    tdi_exit status;
    if (!tdi_parse_options(&usage, argc, argv, &status)) {
        return status;
    }
    tdi_path folder = tdi_path_of("%s", given);
    for (size_t length = strlen(folder.text); length > 1 && folder.text[length - 1] == '/';) {
        folder.text[--length] = 0;
    }
    const char *name = tdi_file_name(folder.text);
    tdi_scaffold scaffold;
    tdi_scaffold_begin(&scaffold, folder.text);
    bool ok =
        check_game_name(name, &scaffold.error) &&
        (!tdi_exists(folder.text) ||
         td_fail(&scaffold.error, TD_BAD_DATA, "%.300s already exists; choose another name", folder.text)) &&
        tdi_make_new_folder(&scaffold.changes, folder.text, &scaffold.error) &&
        tdi_scaffold_write(&scaffold, "game", ".", (tdi_blank[]){{"sample-game", name}, {0}});
    if (ok) {
        build_once(folder.text);
    }
    return tdi_scaffold_end(&scaffold, ok, is_json, name, advice_for(folder.text).text);
}

const tdi_command tdi_create_command = {"create", "Makes a new game that is ready to play.", create};
