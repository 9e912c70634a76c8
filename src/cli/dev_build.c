#include "cli/dev_build.h"

#include "base/hash.h"
#include "cli/builds.h"
#include "cli/game_site.h"
#include "cli/library.h"
#include "files/document.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

// Loading is tried alone first, since opening the project may take long with no fault of the game's code.
static bool try_library(tdi_sources *sources, tdi_trial *trial, td_error *error) {
    tdi_path path;
    tdi_library library;
    if (!tdi_build_product(sources, TDI_LIBRARY, &path, error)) {
        return false;
    }
    tdi_trial_enter(trial, "as it lists its plugins");
    bool ok = tdi_library_open(&library, path.text, error);
    tdi_library_close(&library);
    tdi_trial_enter(trial, NULL);
    return ok;
}

tdi_project *tdi_dev_compile(const char *folder, const char *scene, uint64_t session, tdi_trial *trial,
                             td_error *error) {
    tdi_arena arena = {.allocator = &tdi_heap};
    tdi_sources sources = {.folder = folder, .arena = &arena, .session = session};
    bool ok = tdi_check_game_folder(folder, error) && tdi_sources_scan(&sources, error) &&
              tdi_build_library_and_module(&sources, error) && try_library(&sources, trial, error);
    tdi_sources_free(&sources);
    tdi_arena_free(&arena);
    return ok ? tdi_project_open(folder, scene, error) : NULL;
}

static uint64_t digest_settings(const char *folder) {
    tdi_writer text = {.allocator = &tdi_heap};
    tdi_read_file(tdi_path_in(folder, "tandem.json").text, TDI_MAX_JSON_MIB * TDI_MIB, &text, NULL);
    uint64_t digest = tdi_hash(text.data, text.size, 0);
    tdi_writer_free(&text);
    return digest;
}

static bool fill(tdi_dev_build *build, td_error *error) {
    tdi_project *project = build->project;
    const char *module = tdi_project_module(project, error);
    if (!module) {
        return false;
    }
    build->module_file = open(module, O_RDONLY | O_CLOEXEC);
    if (build->module_file < 0) {
        return tdi_fail_io(error, "read", module);
    }
    build->module = tdi_hash_text(module, 0);
    // The content has a digest of each asset.
    build->whole = tdi_hash(project->content.data, project->content.size,
                            tdi_hash_u64(build->module, digest_settings(project->folder)));
    return tdi_gather_devtools_site(&build->site, project,
                                    tdi_path_of("/proc/self/fd/%d", build->module_file).text, error);
}

tdi_dev_build *tdi_dev_build_open(const char *folder, const char *scene, td_error *error) {
    tdi_dev_build *build = malloc(sizeof *build);
    if (!build) {
        tdi_out_of_memory(error);
        return NULL;
    }
    *build = (tdi_dev_build){.project = tdi_project_open(folder, scene, error),
                             .site.texts.allocator = &tdi_heap,
                             .module_file = -1};
    if (!build->project || !fill(build, error)) {
        tdi_dev_build_close(build);
        return NULL;
    }
    return build;
}

void tdi_dev_build_close(tdi_dev_build *build) {
    if (!build) {
        return;
    }
    if (build->module_file >= 0) {
        close(build->module_file);
    }
    tdi_site_free(&build->site);
    tdi_project_close(build->project);
    free(build);
}

static void watch_file(void *watched, const char *path) {
    tdi_watch_file(watched, path);
}

void tdi_dev_list_files(const tdi_dev_build *build, tdi_watch_list *watched) {
    tdi_arena arena = {.allocator = &tdi_heap};
    tdi_sources sources = {.folder = watched->folder, .arena = &arena};
    tdi_sources_scan(&sources, NULL);
    for (uint32_t i = 0; i < sources.includes.count; i++) {
        tdi_watch_file(watched, tdi_path_in(watched->folder, sources.includes.items[i]).text);
    }
    tdi_sources_free(&sources);
    tdi_arena_free(&arena);
    if (build) {
        tdi_project_each_file(build->project, watch_file, watched);
    }
}
