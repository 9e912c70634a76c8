#include "files/models.h"

#include "base/hash.h"
#include "files/gltf.h"
#include "schema/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static tdi_listed_model *find(const tdi_models *models, const char *name) {
    for (uint32_t i = 0; i < models->table.count; i++) {
        if (strcmp(models->table.items[i].name, name) == 0) {
            return &models->table.items[i];
        }
    }
    return NULL;
}

tdi_listed_model *tdi_models_find(const tdi_models *models, const char *name, td_error *error) {
    tdi_listed_model *model = find(models, name);
    if (model) {
        return model;
    }
    tdi_suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < models->table.count; i++) {
        tdi_suggestion_offer(&suggestion, models->table.items[i].name);
    }
    td_fail(error, TD_BAD_SCENE, "there is no model '%.64s'%s", name,
            suggestion.best ? "" : "; list it under \"models\" here or in tandem.json");
    tdi_error_suggest(error, &suggestion);
    return NULL;
}

// How many folders a side file's path climbs.
static size_t climb_of(const char *path) {
    size_t climb = 0;
    while (strncmp(path + 3 * climb, "../", 3) == 0) {
        climb++;
    }
    return climb;
}

static tdi_path ancestor_of(const char *file, size_t climb) {
    tdi_path folder = tdi_folder_of(file);
    for (size_t i = 0; i < climb; i++) {
        folder = tdi_folder_of(folder.text);
    }
    return folder;
}

// A server hands out whatever a model names, so one from a stranger must not name a key or a source file.
static bool may_be_served(const char *path) {
    static const char *const endings[] = {".bin", ".png", ".jpg", ".jpeg", ".webp", ".avif", ".ktx2"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < TDI_COUNT(endings); i++) {
        if (strcasecmp(ending, endings[i]) == 0) {
            return true;
        }
    }
    return false;
}

static tdi_path url_of(const tdi_listed_model *model, const char *file) {
    const char *below = file + strlen(model->top);
    return tdi_path_of("%s/%s", model->top_url, below + (*below == '/'));
}

static bool add_asset(tdi_models *models, const tdi_listed_model *model, const char *file, td_error *error) {
    tdi_path url = url_of(model, file);
    uint64_t key = tdi_hash_text(url.text, 0);
    if (tdi_map_get(&models->asset_urls, key) != TDI_ABSENT) {
        return true;
    }
    tdi_asset asset = {tdi_arena_text(models->arena, url.text), tdi_arena_text(models->arena, file)};
    return (asset.url && asset.file && TDI_PUSH(&tdi_heap, &models->assets, asset) &&
            tdi_map_put(&tdi_heap, &models->asset_urls, key, 0)) ||
           tdi_out_of_memory(error);
}

// `total` is the size of the model's side files so far.
static bool add_side_file(tdi_models *models, tdi_listed_model *model, const char *path, size_t *total,
                          td_error *error) {
    size_t climb = climb_of(path);
    tdi_path file = tdi_path_in(ancestor_of(model->file, climb).text, path + 3 * climb);
    const char *name = tdi_file_name(model->file);
    if (!may_be_served(path)) {
        return td_fail(error, TD_BAD_DATA, "%.100s names '%.100s', which is neither an image nor a .bin file",
                       name, path);
    }
    if (access(file.text, F_OK) != 0) {
        return td_fail(error, TD_IO_FAILED, "%.100s needs the file %.200s, which is missing", name,
                       file.text);
    }
    size_t size = 0;
    if (!tdi_check_file(file.text, TDI_MAX_MODEL_MIB * TDI_MIB, &size, error)) {
        return tdi_error_prefix(error, "%.100s: ", name);
    }
    *total += size;
    return (*total <= TDI_MAX_SIDE_FILES_MIB * TDI_MIB ||
            td_fail(error, TD_BAD_DATA, "%.100s: its side files together pass the limit of %d MiB", name,
                    TDI_MAX_SIDE_FILES_MIB)) &&
           tdi_add_name(&model->side_files, models->arena, file.text, error) &&
           add_asset(models, model, file.text, error);
}

static const char *encode_url(tdi_arena *arena, const char *url) {
    tdi_writer encoded = {.allocator = &tdi_heap};
    for (const unsigned char *c = (const unsigned char *)url; *c; c++) {
        tdi_print(&encoded, isalnum(*c) || strchr("/-_.~", *c) ? "%c" : "%%%02X", *c);
    }
    const char *copy = tdi_arena_text(arena, tdi_written_text(&encoded));
    bool failed = encoded.failed;
    tdi_writer_free(&encoded);
    return failed ? NULL : copy;
}

// Gives the model a URL deep enough that its side files, however far they climb, stay under models/.
static bool place(tdi_models *models, tdi_listed_model *model, const tdi_names *side_files, td_error *error) {
    size_t climb = 0;
    for (uint32_t i = 0; i < side_files->count; i++) {
        size_t own = climb_of(side_files->items[i]);
        climb = own > climb ? own : climb;
    }
    tdi_path top = ancestor_of(model->file, climb);
    for (uint32_t i = 0; i < models->table.count && !model->top_url; i++) {
        if (strcmp(models->table.items[i].top, top.text) == 0) {
            model->top_url = models->table.items[i].top_url;
        }
    }
    if (!model->top_url) {
        model->top_url = tdi_arena_text(models->arena, tdi_path_of("models/%s", model->name).text);
    }
    model->top = tdi_arena_text(models->arena, top.text);
    if (model->top && model->top_url) {
        model->url = encode_url(models->arena, url_of(model, model->file).text);
    }
    return model->url || tdi_out_of_memory(error);
}

// Side files lie beside the name that was given, even if it is a link, so only the folder is resolved.
static bool resolve(const char *path, tdi_path *file, td_error *error) {
    tdi_path folder;
    if (!realpath(tdi_folder_of(path).text, folder.text)) {
        return tdi_fail_io(error, "read", path);
    }
    *file = tdi_path_in(folder.text, tdi_file_name(path));
    return true;
}

bool tdi_models_add(tdi_models *models, const char *name, const char *path, const char *where,
                    td_error *error) {
    tdi_path file;
    if (!resolve(path, &file, error)) {
        return false;
    }
    tdi_listed_model model = {.name = tdi_arena_text(models->arena, name),
                              .file = tdi_arena_text(models->arena, file.text),
                              .where = tdi_arena_text(models->arena, where)};
    if (!model.name || !model.file || !model.where) {
        return tdi_out_of_memory(error);
    }
    tdi_names named = {0};
    size_t side_bytes = 0;
    bool ok = tdi_gltf_side_files(model.file, &named, models->arena, error) &&
              place(models, &model, &named, error) && add_asset(models, &model, model.file, error);
    for (uint32_t i = 0; ok && i < named.count; i++) {
        ok = add_side_file(models, &model, named.items[i], &side_bytes, error);
    }
    ok = ok && (TDI_PUSH(&tdi_heap, &models->table, model) || tdi_out_of_memory(error));
    if (!ok) {
        TDI_FREE_ARRAY(&tdi_heap, &model.side_files);
    }
    TDI_FREE_ARRAY(&tdi_heap, &named);
    return ok;
}

static bool read_listing(const tdi_at *at, const char **path, bool *wants_mesh) {
    static const char *const keys[] = {"file", "mesh", NULL};
    if (!cJSON_IsObject(at->value)) {
        return tdi_read_text(at, path);
    }
    tdi_at file = tdi_member(at, "file");
    tdi_at mesh = tdi_member(at, "mesh");
    return tdi_expect_keys(at, keys) && (file.value || tdi_refuse(at, "the model needs a \"file\"")) &&
           tdi_read_text(&file, path) && tdi_read_flag(&mesh, wants_mesh);
}

static bool check_is_same(const tdi_at *at, const tdi_listed_model *earlier, const char *path) {
    tdi_path file;
    if (!resolve(path, &file, at->error)) {
        return tdi_locate(at);
    }
    return strcmp(earlier->file, file.text) == 0 ||
           tdi_refuse(at, "the model '%s' is another file at %s", earlier->name, earlier->where);
}

static bool read_model(tdi_models *models, const tdi_at *at, bool stands_in) {
    const char *name = at->value->string;
    const char *relative = "";
    bool wants_mesh = false;
    tdi_where where = tdi_describe_place(at, at->file);
    if (!tdi_check_name(TDI_FILE_NAME, "model", name, (td_source){where.text, 0}, at->error) ||
        !read_listing(at, &relative, &wants_mesh)) {
        return false;
    }
    tdi_path path = tdi_path_in(tdi_folder_of(at->file).text, relative);
    tdi_listed_model *model = find(models, name);
    if (model) {
        model->wants_mesh |= wants_mesh;
        return (model->stands_in && !stands_in) || check_is_same(at, model, path.text);
    }
    if (models->table.count == TDI_MAX_MODELS) {
        return tdi_refuse(at, "a game may have at most %d models", TDI_MAX_MODELS);
    }
    if (!tdi_models_add(models, name, path.text, where.text, at->error)) {
        return tdi_locate(at);
    }
    model = &models->table.items[models->table.count - 1];
    model->wants_mesh = wants_mesh;
    model->stands_in = stands_in;
    return true;
}

bool tdi_models_read(tdi_models *models, const tdi_at *at, bool stands_in) {
    if (at->value && !tdi_expect(at, cJSON_IsObject(at->value), "an object from names to files")) {
        return false;
    }
    TDI_EACH_CHILD(member, at) {
        if (!read_model(models, &member, stands_in)) {
            return false;
        }
    }
    return true;
}

void tdi_models_free(tdi_models *models) {
    for (uint32_t i = 0; i < models->table.count; i++) {
        TDI_FREE_ARRAY(&tdi_heap, &models->table.items[i].side_files);
    }
    TDI_FREE_ARRAY(&tdi_heap, &models->table);
    TDI_FREE_ARRAY(&tdi_heap, &models->media);
    TDI_FREE_ARRAY(&tdi_heap, &models->assets);
    tdi_map_free(&tdi_heap, &models->asset_urls);
}
