#include "cli/project.h"

#include "cli/builds.h"
#include "cli/editor_files.h"
#include "cli/library.h"
#include "cli/model_table.h"
#include "cli/process.h"
#include "files/bakery.h"
#include "mods/set.h"

typedef struct open_project {
    tdi_project shown; // First, so that a pointer to it is a pointer to the whole.
    tdi_arena arena;
    tdi_sources sources;
    tdi_library library;
    tdi_bakery bakery;
} open_project;

static const char *keep(open_project *project, const char *text, td_error *error) {
    const char *copy = tdi_arena_text(&project->arena, text);
    if (!copy) {
        tdi_out_of_memory(error);
    }
    return copy;
}

static const char *build(open_project *project, tdi_product product, td_error *error) {
    tdi_path path;
    return tdi_build_product(&project->sources, product, &path, error) ? keep(project, path.text, error)
                                                                       : NULL;
}

static bool load_code(open_project *project, const char *folder, td_error *error) {
    tdi_project *shown = &project->shown;
    if (!tdi_check_game_folder(folder, error)) {
        return false;
    }
    project->sources = (tdi_sources){.folder = keep(project, folder, error), .arena = &project->arena};
    shown->folder = project->sources.folder;
    bool ok = shown->folder && tdi_sources_scan(&project->sources, error) &&
              (shown->library = build(project, TDI_LIBRARY, error)) &&
              tdi_library_open(&project->library, shown->library, error);
    shown->game = project->library.game;
    if (ok) {
        tdi_refresh_editor_files(folder, shown->game);
    }
    return ok;
}

// A scene given by path is baked before anything else, so that its models stand in for the game's.
static bool bake_path(open_project *project, const char *path, td_error *error) {
    tdi_json_scene *scene = tdi_bakery_scene_at(&project->bakery, path, true, error);
    project->shown.scene = scene ? scene->name : NULL;
    return scene && tdi_bakery_bake(&project->bakery, scene, error);
}

static bool choose_scene(open_project *project, const char *asked, td_error *error) {
    tdi_project *shown = &project->shown;
    const char *first = shown->settings.scene;
    tdi_json_scene *json;
    if (first && !tdi_bakery_scene_named(&project->bakery, first, &json, error)) {
        return tdi_error_prefix(error, "%.200s: scene: ", tdi_path_in(shown->folder, "tandem.json").text);
    }
    if (!asked) {
        shown->scene = first;
    }
    return !asked || shown->scene ||
           (tdi_bakery_scene_named(&project->bakery, asked, &json, error) &&
            (shown->scene = keep(project, asked, error)));
}

static bool check_modding(const tdi_project *project, td_error *error) {
    tdi_mod_set *set =
        tdi_mod_set_create(project->game, (td_bytes){0}, &project->settings.mods.modding, error);
    bool ok = set != NULL;
    tdi_mod_set_destroy(set);
    return ok;
}

static bool load_content(open_project *project, const char *scene, td_error *error) {
    tdi_project *shown = &project->shown;
    tdi_bakery *bakery = &project->bakery;
    bool ok = tdi_bakery_open(bakery, shown->game, shown->folder, &project->arena, error) &&
              (!scene || !tdi_is_scene_path(scene) || bake_path(project, scene, error)) &&
              tdi_settings_read(shown->folder, &shown->settings, &bakery->models, error) &&
              check_modding(shown, error) && choose_scene(project, scene, error) &&
              tdi_bakery_finish(bakery, error) &&
              tdi_add_model_table(&bakery->content, &bakery->models, shown->folder, error);
    shown->content = tdi_written(&bakery->content);
    shown->assets = bakery->models.assets;
    return ok;
}

static tdi_project *unless_failed(tdi_project *project, bool ok) {
    if (!ok) {
        tdi_project_close(project);
    }
    return ok ? project : NULL;
}

tdi_project *tdi_project_open_code(const char *folder, td_error *error) {
    open_project *project = tdi_alloc(&tdi_heap, sizeof *project);
    if (!project) {
        tdi_out_of_memory(error);
        return NULL;
    }
    project->arena.allocator = &tdi_heap;
    project->bakery.content.allocator = &tdi_heap;
    return unless_failed(&project->shown, load_code(project, folder, error));
}

static tdi_project *open_all(const char *folder, const char *scene, td_error *error) {
    tdi_project *project = tdi_project_open_code(folder, error);
    return unless_failed(project, project && load_content((open_project *)project, scene, error));
}

tdi_project *tdi_project_open_whole(const char *folder, td_error *error) {
    return open_all(folder, NULL, error);
}

tdi_project *tdi_project_open(const char *folder, const char *scene, td_error *error) {
    tdi_project *project = open_all(folder, scene, error);
    if (project && !project->scene) {
        td_fail(error, TD_BAD_DATA, "%.300s names no first \"scene\"; add one, or choose one with --scene",
                tdi_path_in(folder, "tandem.json").text);
    }
    return unless_failed(project, project && project->scene);
}

void tdi_project_close(tdi_project *project) {
    open_project *whole = (open_project *)project;
    if (whole) {
        tdi_bakery_free(&whole->bakery);
        tdi_library_close(&whole->library);
        tdi_sources_free(&whole->sources);
        tdi_arena_free(&whole->arena);
        tdi_free(&tdi_heap, whole);
    }
}

const char *tdi_project_module(tdi_project *project, td_error *error) {
    return build((open_project *)project, TDI_MODULE, error);
}

const char *tdi_project_runner_module(tdi_project *project, td_error *error) {
    return build((open_project *)project, TDI_RUNNER_MODULE, error);
}

const char *tdi_project_compressed_module(tdi_project *project, td_error *error) {
    return tdi_project_module(project, error) ? build((open_project *)project, TDI_COMPRESSED_MODULE, error)
                                              : NULL;
}

const char *tdi_project_served_module(tdi_project *project, td_error *error) {
    return tdi_project_module(project, error)
               ? build((open_project *)project, TDI_QUICKLY_COMPRESSED_MODULE, error)
               : NULL;
}

void tdi_project_each_file(const tdi_project *project, void (*visit)(void *context, const char *path),
                           void *context) {
    const open_project *whole = (const open_project *)project;
    for (uint32_t i = 0; i < whole->bakery.scenes.count; i++) {
        visit(context, whole->bakery.scenes.items[i]->path);
    }
    for (uint32_t i = 0; i < whole->bakery.side_files.count; i++) {
        visit(context, whole->bakery.side_files.items[i]);
    }
    for (uint32_t i = 0; i < project->assets.count; i++) {
        visit(context, project->assets.items[i].file);
    }
}

const char *tdi_project_installed(tdi_project *project, const char *relative, td_error *error) {
    tdi_path path;
    return tdi_installed_path(relative, &path, error) ? keep((open_project *)project, path.text, error)
                                                      : NULL;
}
