#include "cli/game_site.h"
#include "cli/mod_build.h"
#include "cli/options.h"
#include "cli/report.h"
#include "files/changes.h"
#include "mods/code.h"

// Mounting finds what reading alone cannot, such as a C scene's unknown model.
static bool check_first_scene(const tdi_project *project, td_error *error) {
    td_world *world = td_world_create(
        TD_WORLD_DEF(.game = project->game, .scene = project->scene, .content = project->content), error);
    if (world) {
        td_world_destroy(world);
    }
    return world != NULL;
}

static void report_file(tdi_report *report, const char *what, const char *path) {
    tdi_report_line(report, "%-11s%s", what, path);
    tdi_report_string(report, what, path);
}

static bool build_listed_mods(const tdi_project *project, td_error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < project->settings.mods.count; i++) {
        ok = tdi_build_mod(project->settings.mods.listed[i].folder, error);
    }
    return ok;
}

static tdi_exit build_mods(const tdi_texts *folders, bool is_json) {
    td_error error = {0};
    tdi_report report;
    bool ok = tdi_report_begin(&report, is_json, NULL, NULL, &error);
    tdi_report_member(&report, "mods", "[");
    for (uint32_t i = 0; ok && i < folders->count; i++) {
        tdi_path component = tdi_path_in(folders->items[i], TDI_MOD_COMPONENT);
        ok = tdi_build_mod(folders->items[i], &error) &&
             (tdi_exists(component.text) ||
              td_fail(&error, TD_BAD_DATA, "the mod in '%.300s' has no C files under src/",
                      folders->items[i]));
        tdi_report_mark(&report, "{");
        report_file(&report, "component", component.text);
        tdi_report_mark(&report, "}");
    }
    tdi_report_mark(&report, "]");
    return tdi_report_end(&report, ok ? TDI_EXIT_OK : TDI_EXIT_BAD_INPUT, &error);
}

static tdi_exit build(int argc, char **argv) {
    const char *folder = ".";
    const char *scene = NULL;
    const char *out = NULL;
    tdi_texts mods = {0};
    bool is_json = false;
    const tdi_option options[] = {
        TDI_GAME_OPTION(&folder),
        {"scene", "SCENE", "what the site plays: a scene's name or path (default: the first)",
         .text = &scene},
        {"out", "DIR", "the site's folder (default: dist, in the game's folder)", .text = &out},
        {"mod", "DIR", "build this mod, and no game; repeat it for more", .texts = &mods},
        TDI_JSON_OPTION(&is_json),
        {0},
    };
    const char *notes = "Any file server can host the site. It plays alone, or with ?join=LINK in that room.";
    tdi_exit status;
    if (!tdi_parse_options(&(tdi_usage){&tdi_build_command, .options = options, .notes = notes}, argc, argv,
                           &status)) {
        return status;
    }
    if (mods.count) {
        return build_mods(&mods, is_json);
    }
    td_error error = {0};
    tdi_report report = {0};
    const char *module;
    const char *compressed;
    tdi_path site = out ? tdi_path_of("%s", out) : tdi_path_in(folder, "dist");
    tdi_project *project =
        scene ? tdi_project_open(folder, scene, &error) : tdi_project_open_whole(folder, &error);
    if (project && check_first_scene(project, &error) && build_listed_mods(project, &error) &&
        (module = tdi_project_module(project, &error)) &&
        (compressed = tdi_project_compressed_module(project, &error)) &&
        tdi_write_site(project, site.text, &error) &&
        tdi_report_begin(&report, is_json, project->game, NULL, &error)) {
        report_file(&report, "library", project->library);
        report_file(&report, "module", module);
        report_file(&report, "compressed", compressed);
        report_file(&report, "site", site.text);
    } else {
        status = TDI_EXIT_BAD_INPUT;
    }
    tdi_project_close(project);
    return tdi_report_end(&report, status, &error);
}

const tdi_command tdi_build_command = {"build", "Compiles a game for the room, and makes its static site.",
                                       build};
