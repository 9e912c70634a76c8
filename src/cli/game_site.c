#include "cli/game_site.h"

#include "cli/sources.h"
#include "files/disk.h"
#include "schema/json.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MANIFEST "game.json"
#define CONTENT "game.content"
#define MOST_FILE_BYTES (2048 * TDI_MIB)

// page/src/manifest.ts reads it. The module's size is for the progress bar: a compressed answer does not tell
// it.
static bool write_manifest(const char *path, tdi_project *project, bool plays_alone, td_error *error) {
    const char *module = tdi_project_module(project, error);
    struct stat about;
    if (!module || stat(module, &about) != 0) {
        return module && tdi_fail_io(error, "read", module);
    }
    tdi_writer json = {.allocator = &tdi_heap};
    tdi_print(&json, "{\"name\":");
    tdi_json_string(&json, project->settings.name);
    tdi_print(&json, ",\"moduleBytes\":%lld", (long long)about.st_size);
    if (plays_alone) {
        tdi_print(&json, ",\"alone\":{\"scene\":");
        tdi_json_string(&json, project->scene ? project->scene : "");
        tdi_print(&json, ",\"contentBytes\":%zu}", project->content.size);
    }
    tdi_print(&json, "}\n");
    bool ok = json.failed ? tdi_out_of_memory(error) : tdi_update_file(path, tdi_written(&json), error);
    tdi_writer_free(&json);
    return ok;
}

static bool gather(tdi_site *site, tdi_project *project, const char *page, const char *module,
                   const char *compressed, td_error *error) {
    const char *folder = tdi_project_installed(project, page, error);
    tdi_path manifest = tdi_path_in(project->folder, TDI_BUILDS "/" MANIFEST);
    bool ok = folder && tdi_site_add_folder(site, folder, error) &&
              tdi_site_add(site, "game.wasm", module, compressed, error) &&
              write_manifest(manifest.text, project, false, error) &&
              tdi_site_add(site, MANIFEST, manifest.text, NULL, error);
    for (uint32_t i = 0; ok && i < project->assets.count; i++) {
        ok = tdi_site_add(site, project->assets.items[i].url, project->assets.items[i].file, NULL, error);
    }
    return ok;
}

bool tdi_gather_site(tdi_site *site, tdi_project *project, td_error *error) {
    const char *module = tdi_project_module(project, error);
    const char *compressed = module ? tdi_project_served_module(project, error) : NULL;
    return compressed && gather(site, project, TDI_PLAYERS_PAGE, module, compressed, error);
}

bool tdi_gather_devtools_site(tdi_site *site, tdi_project *project, const char *module, td_error *error) {
    return gather(site, project, TDI_DEVTOOLS_PAGE, module, NULL, error);
}

// ---- Writing it out

static bool copy_file(const char *from, const char *to, td_error *error) {
    tdi_writer bytes = {.allocator = &tdi_heap};
    bool ok = tdi_read_file(from, MOST_FILE_BYTES, &bytes, error) &&
              tdi_update_file(to, tdi_written(&bytes), error);
    tdi_writer_free(&bytes);
    return ok;
}

static bool copy_files(const tdi_site *site, const char *folder, td_error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < site->files.count; i++) {
        const tdi_site_file *file = &site->files.items[i];
        tdi_path path = tdi_path_in(folder, file->url);
        ok = strcmp(file->url, MANIFEST) == 0 ||
             (copy_file(file->file, path.text, error) &&
              (!file->brotli_file ||
               copy_file(file->brotli_file, tdi_path_of("%s.br", path.text).text, error)));
    }
    return ok;
}

// Only the folders that a site fills are its own. Anything else, such as a host's settings, is the author's.
static bool is_left_over(const tdi_site *site, const char *name) {
    size_t length = strlen(name) - (tdi_ends_with(name, ".br") ? strlen(".br") : 0);
    size_t top = strcspn(name, "/");
    bool is_in_own_folder = false;
    for (uint32_t i = 0; name[top] && !is_in_own_folder && i < site->files.count; i++) {
        is_in_own_folder = strncmp(site->files.items[i].url, name, top + 1) == 0;
    }
    return is_in_own_folder && !tdi_site_find(site, tdi_path_of("%.*s", (int)length, name).text);
}

static bool check_folder(const char *folder, const tdi_names *files, td_error *error) {
    bool has_manifest = false;
    bool has_content = false;
    for (uint32_t i = 0; i < files->count; i++) {
        has_manifest |= strcmp(files->items[i], MANIFEST) == 0;
        has_content |= strcmp(files->items[i], CONTENT) == 0;
    }
    return files->count == 0 || (has_manifest && has_content) ||
           td_fail(error, TD_BAD_DATA,
                   "%.200s holds files, such as %.100s, and no site of Tandem's; "
                   "empty it, or choose another folder with --out",
                   folder, files->items[0]);
}

bool tdi_write_site(tdi_project *project, const char *folder, td_error *error) {
    tdi_site site = {.texts.allocator = &tdi_heap};
    tdi_names older = {0};
    bool ok = tdi_gather_site(&site, project, error) && tdi_make_folders(folder, error) &&
              tdi_list_files(folder, "", "", &older, &site.texts, error) &&
              check_folder(folder, &older, error) &&
              write_manifest(tdi_path_in(folder, MANIFEST).text, project, true, error) &&
              tdi_update_file(tdi_path_in(folder, CONTENT).text, project->content, error) &&
              copy_files(&site, folder, error);
    for (uint32_t i = 0; ok && i < older.count; i++) {
        if (is_left_over(&site, older.items[i])) {
            unlink(tdi_path_in(folder, older.items[i]).text);
        }
    }
    TDI_FREE_ARRAY(&tdi_heap, &older);
    tdi_site_free(&site);
    return ok;
}
