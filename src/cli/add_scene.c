// `tandem add scene`: a floor and a place to start, as JSON or as C.
#include "cli/editor_files.h"
#include "cli/options.h"
#include "cli/scaffold.h"
#include "schema/names.h"
#include "step/game.h"

#include <ctype.h>
#include <string.h>

static bool check_name_is_free(tdi_scaffold *scaffold, const td_game *game, const char *name) {
    const td_scene_def *in_c = tdi_find_scene_def(&game->scenes, name);
    tdi_path json = tdi_path_in(scaffold->folder, tdi_path_of("scenes/%s.json", name).text);
    tdi_path map = tdi_path_in(scaffold->folder, tdi_path_of("scenes/%s.tmj", name).text);
    json = tdi_exists(map.text) ? map : json;
    return (!in_c && !tdi_exists(json.text)) ||
           td_fail(&scaffold->error, TD_BAD_DATA,
                   "the game already has a scene '%s', at %.300s; choose another name", name,
                   in_c ? tdi_where_of(in_c->source).text : json.text);
}

// The starting floor and spawn need the characters plugin, which needs physics.
static bool has_characters(const td_game *game) {
    return tdi_game_behaviour(game, "characterSpawn", NULL) != NULL;
}

static bool add_json(tdi_scaffold *scaffold, const td_game *game, const char *name) {
    bool ok = tdi_scaffold_write(scaffold, has_characters(game) ? "json-scene" : "empty-json-scene", "scenes",
                                 (tdi_blank[]){{"sample_scene", name}, {0}});
    if (ok) {
        tdi_refresh_editor_files(scaffold->folder, game);
    }
    return ok;
}

// A C scene goes by its function's name.
static bool add_c(tdi_scaffold *scaffold, const td_game *game, const char *name) {
    if (isdigit((unsigned char)name[0]) || strchr(name, '-')) {
        return td_fail(&scaffold->error, TD_BAD_DATA,
                       "a C scene is named by its function, so '%s' must match [A-Za-z][A-Za-z0-9_]*", name);
    }
    return tdi_scaffold_add_code(scaffold, game, has_characters(game) ? "c-scene" : "empty-c-scene",
                                 (tdi_blank[]){{"sample_scene", name}, {0}}, name, "TD_SCENE", name);
}

static tdi_exit add_scene(int argc, char **argv) {
    const char *folder = ".";
    const char *name = NULL;
    bool is_c = false;
    bool is_json = false;
    const tdi_option options[] = {
        TDI_GAME_OPTION(&folder),
        {"code", NULL, "write it in C, and not as scenes/NAME.json", .flag = &is_c},
        TDI_JSON_OPTION(&is_json),
        {0},
    };
    tdi_exit status;
    if (!tdi_parse_options(&(tdi_usage){&tdi_add_scene_command, options, "NAME", &name, NULL}, argc, argv,
                           &status)) {
        return status;
    }
    tdi_scaffold scaffold;
    tdi_scaffold_begin(&scaffold, folder);
    tdi_project *project =
        tdi_check_name(TDI_FILE_NAME, "scene", name, (td_source){"add scene", 0}, &scaffold.error)
            ? tdi_scaffold_open_game(&scaffold)
            : NULL;
    bool ok = project && check_name_is_free(&scaffold, project->game, name) &&
              (is_c ? add_c : add_json)(&scaffold, project->game, name);
    tdi_project_close(project);
    tdi_path next =
        tdi_path_of("Play it with `tandem dev --scene %s`, or make it the \"scene\" in tandem.json.", name);
    return tdi_scaffold_end(&scaffold, ok, is_json, name, next.text);
}

const tdi_command tdi_add_scene_command = {
    "add scene", "Writes a new scene, with a floor and a place to start.", add_scene};
