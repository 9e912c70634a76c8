// `tandem add mod`: a mod in C under mods/, listed in tandem.json.
#include "cli/options.h"
#include "cli/scaffold.h"
#include "files/amend.h"
#include "schema/names.h"
#include "step/game.h"

// The template's line that needs the behaviours plugin.
#define INTERACT "      \"interact\": { \"prompt\": \"Ring\", \"radius\": 2.5 },\n"

static bool check_name_is_free(tdi_scaffold *scaffold, const char *settings, const char *name,
                               const char *within) {
    td_error *error = &scaffold->error;
    tdi_path folder = tdi_path_in(scaffold->folder, within);
    cJSON *document = tdi_document_read(settings, error);
    tdi_at root = {.value = document, .file = settings, .error = error};
    tdi_at mods = tdi_member(&root, "mods");
    tdi_mod_settings listed;
    bool ok =
        document && tdi_expect(&root, cJSON_IsObject(document), "an object") &&
        tdi_mod_settings_read(&root, &listed, &scaffold->arena) &&
        (listed.count < TDI_MAX_MODS || tdi_refuse(&mods, "a room runs at most %d mods", TDI_MAX_MODS)) &&
        (!tdi_member(&mods, name).value ||
         tdi_refuse(&mods, "the game already has a mod '%s'; choose another name", name)) &&
        (!tdi_exists(folder.text) ||
         td_fail(error, TD_BAD_DATA, "%.300s exists already; choose another name", folder.text));
    cJSON_Delete(document);
    return ok;
}

static bool add(tdi_scaffold *scaffold, const td_game *game, const char *name) {
    tdi_path settings = tdi_path_in(scaffold->folder, "tandem.json");
    tdi_path within = tdi_path_of("mods/%s", name);
    const tdi_blank blanks[] = {
        {"sample-mod", name}, {INTERACT, tdi_game_behaviour(game, "interact", NULL) ? INTERACT : ""}, {0}};
    scaffold->changed = "tandem.json";
    return check_name_is_free(scaffold, settings.text, name, within.text) &&
           tdi_scaffold_write(scaffold, "mod", within.text, blanks) &&
           tdi_amend(settings.text, "mods", name, within.text, &scaffold->error);
}

static tdi_exit add_mod(int argc, char **argv) {
    const char *folder = ".";
    const char *name = NULL;
    bool is_json = false;
    const tdi_option options[] = {TDI_GAME_OPTION(&folder), TDI_JSON_OPTION(&is_json), {0}};
    tdi_exit status;
    if (!tdi_parse_options(&(tdi_usage){&tdi_add_mod_command, options, "NAME", &name, NULL}, argc, argv,
                           &status)) {
        return status;
    }
    tdi_scaffold scaffold;
    tdi_scaffold_begin(&scaffold, folder);
    tdi_project *project =
        tdi_check_name(TDI_PLUGIN_NAME, "mod", name, (td_source){"add mod", 0}, &scaffold.error)
            ? tdi_scaffold_open_game(&scaffold)
            : NULL;
    bool ok = project && add(&scaffold, project->game, name);
    tdi_project_close(project);
    return tdi_scaffold_end(
        &scaffold, ok, is_json, name,
        "`tandem dev` runs it, and reloads it on save. `tandem build` builds it for `tandem serve`.");
}

const tdi_command tdi_add_mod_command = {
    "add mod", "Writes a sandboxed mod in C, for the game's rooms to run.", add_mod};
