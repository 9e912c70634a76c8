#include "files/bakery.h"

#include "files/entities.h"
#include "files/tiled/map.h"
#include "schema/names.h"
#include "step/game.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define ENDING ".json"

bool tdi_is_scene_path(const char *scene) {
    return strpbrk(scene, "/.") != NULL;
}

static bool has_scene_ending(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && (strcasecmp(ending, ENDING) == 0 || strcasecmp(ending, TDI_MAP_ENDING) == 0);
}

bool tdi_list_scene_files(const char *folder, tdi_names *files, tdi_arena *arena, td_error *error) {
    uint32_t kept = files->count;
    bool ok = tdi_list_files(folder, "scenes", "", files, arena, error);
    for (uint32_t i = kept; i < files->count; i++) {
        if (has_scene_ending(files->items[i]) && !strchr(files->items[i] + strlen("scenes/"), '/')) {
            files->items[kept++] = files->items[i];
        }
    }
    files->count = kept;
    return ok;
}

tdi_path tdi_scene_name_of(const char *path) {
    const char *file = tdi_file_name(path);
    return tdi_path_of("%.*s", (int)(strrchr(file, '.') - file), file);
}

static tdi_json_scene *find_named(const tdi_bakery *bakery, const char *name) {
    for (uint32_t i = 0; i < bakery->scenes.count; i++) {
        if (strcmp(bakery->scenes.items[i]->name, name) == 0) {
            return bakery->scenes.items[i];
        }
    }
    return NULL;
}

// Adds a copy of `scene`, with copies of its strings.
static tdi_json_scene *add_scene(tdi_bakery *bakery, tdi_json_scene scene, td_error *error) {
    if (bakery->scenes.count == TDI_MAX_JSON_SCENES) {
        td_fail(error, TD_BAD_SCENE, "%.300s: a game may have at most %d JSON scenes", scene.path,
                TDI_MAX_JSON_SCENES);
        return NULL;
    }
    tdi_arena *arena = bakery->models.arena;
    scene.name = tdi_arena_text(arena, scene.name);
    scene.path = tdi_arena_text(arena, scene.path);
    scene.real_path = tdi_arena_text(arena, scene.real_path);
    scene.title = tdi_arena_text(arena, scene.title);
    tdi_json_scene *copy = tdi_arena_copy(arena, &scene, sizeof scene);
    if (!scene.name || !scene.path || !scene.real_path || !scene.title || !copy ||
        !TDI_PUSH(&tdi_heap, &bakery->scenes, copy)) {
        tdi_out_of_memory(error);
        return NULL;
    }
    return copy;
}

// A path that does not resolve, such as a pipe's, stands for itself. Reading it reports any fault.
static tdi_path real_path_of(const char *path) {
    tdi_path real;
    return realpath(path, real.text) ? real : tdi_path_of("%s", path);
}

static bool add_game_scene(tdi_bakery *bakery, const char *folder, const char *title, td_error *error) {
    tdi_path path = tdi_path_in(folder, title);
    tdi_path name = tdi_scene_name_of(title);
    td_source source = {path.text, 0};
    const td_scene_def *in_c = tdi_find_scene_def(&bakery->game->scenes, name.text);
    const tdi_json_scene *in_json = find_named(bakery, name.text);
    if (in_c || in_json) {
        return tdi_fail_twice("scene", name.text, in_c ? in_c->source : (td_source){in_json->path, 0}, source,
                              error);
    }
    tdi_path real = real_path_of(path.text);
    tdi_json_scene scene = {.name = name.text, .path = path.text, .real_path = real.text, .title = title};
    return tdi_check_name(TDI_FILE_NAME, "scene", name.text, source, error) &&
           add_scene(bakery, scene, error);
}

bool tdi_bakery_open(tdi_bakery *bakery, const td_game *game, const char *folder, tdi_arena *arena,
                     td_error *error) {
    *bakery = (tdi_bakery){.game = game, .models.arena = arena, .content.allocator = &tdi_heap};
    tdi_content_begin(&bakery->content);
    tdi_names files = {0};
    bool ok = tdi_list_scene_files(folder, &files, arena, error);
    for (uint32_t i = 0; ok && i < files.count; i++) {
        ok = add_game_scene(bakery, folder, files.items[i], error);
    }
    TDI_FREE_ARRAY(&tdi_heap, &files);
    return ok;
}

tdi_json_scene *tdi_bakery_scene_at(tdi_bakery *bakery, const char *path, bool is_outside, td_error *error) {
    tdi_path real = real_path_of(path);
    for (uint32_t i = 0; i < bakery->scenes.count; i++) {
        if (strcmp(bakery->scenes.items[i]->real_path, real.text) == 0) {
            return bakery->scenes.items[i];
        }
    }
    const char *file = tdi_file_name(path);
    tdi_path name = tdi_path_of("%s%s", file, has_scene_ending(file) ? "" : ENDING);
    if (find_named(bakery, name.text)) {
        name = tdi_path_of("%u/%s", bakery->scenes.count, file);
    }
    return add_scene(bakery, (tdi_json_scene){name.text, path, real.text, file, is_outside, TDI_UNBAKED},
                     error);
}

bool tdi_bakery_scene_named(const tdi_bakery *bakery, const char *name, tdi_json_scene **json,
                            td_error *error) {
    const tdi_scene_list *in_c = &bakery->game->scenes;
    *json = find_named(bakery, name);
    if (*json || tdi_find_scene_def(in_c, name)) {
        return true;
    }
    tdi_suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < in_c->count; i++) {
        tdi_suggestion_offer(&suggestion, in_c->items[i].name);
    }
    for (uint32_t i = 0; i < bakery->scenes.count; i++) {
        tdi_suggestion_offer(&suggestion, bakery->scenes.items[i]->name);
    }
    td_fail(error, TD_BAD_SCENE, "there is no scene '%.64s' in the game's code or in its scenes/ folder",
            name);
    return tdi_error_suggest(error, &suggestion);
}

cJSON *tdi_bakery_read(tdi_bakery *bakery, const char *path, td_error *error) {
    struct stat about;
    // A file that is too large by itself is refused as such.
    bool counts = stat(path, &about) == 0 && (size_t)about.st_size <= TDI_MAX_JSON_MIB * TDI_MIB;
    bakery->open_bytes += counts ? (size_t)about.st_size : 0;
    if (bakery->open_bytes > TDI_MAX_OPEN_JSON_MIB * TDI_MIB) {
        td_fail(error, TD_BAD_DATA,
                "with %.200s, a scene, those that include it and its tilesets pass the limit of %d MiB", path,
                TDI_MAX_OPEN_JSON_MIB);
        return NULL;
    }
    return tdi_document_read(path, error);
}

bool tdi_bakery_has_room(const tdi_bakery *bakery, const tdi_baker *baker, const tdi_at *at) {
    return bakery->content.size + bakery->outer_bytes + baker->calls.size <= TDI_MAX_CONTENT_MIB * TDI_MIB ||
           tdi_refuse(at, "with this, the game's baked scenes pass the limit of %d MiB", TDI_MAX_CONTENT_MIB);
}

static bool bake_entities(tdi_bakery *bakery, const tdi_json_scene *scene, tdi_baker *baker,
                          const tdi_at *root) {
    static const char *const keys[] = {"entities", "models", "$schema", NULL};
    tdi_at models = tdi_member(root, "models");
    tdi_at entities = tdi_member(root, "entities");
    return tdi_expect_keys(root, keys) &&
           (entities.value || tdi_refuse(root, "a scene needs a list of \"entities\"")) &&
           tdi_models_read(&bakery->models, &models, scene->is_outside) &&
           tdi_bake_entities(bakery, scene, baker, &entities);
}

static bool bake_document(tdi_bakery *bakery, const tdi_json_scene *scene, const tdi_at *root) {
    tdi_baker baker = {.game = bakery->game, .calls.allocator = &tdi_heap};
    bool ok = (tdi_is_tiled_map(root) ? tdi_bake_map : bake_entities)(bakery, scene, &baker, root) &&
              (tdi_error_pass(root->error, &baker.error) || tdi_locate(root)) &&
              (!baker.calls.failed || tdi_out_of_memory(root->error)) &&
              tdi_bakery_has_room(bakery, &baker, root);
    if (baker.error.status == TD_OUT_OF_MEMORY) {
        // The reader went on without what it lacked, and may then have blamed the file.
        tdi_out_of_memory(root->error);
        tdi_locate(root);
    } else if (ok) {
        tdi_content_add_scene(&bakery->content, scene->name, tdi_written(&baker.calls));
    }
    tdi_writer_free(&baker.calls);
    return ok;
}

bool tdi_bakery_bake(tdi_bakery *bakery, tdi_json_scene *scene, td_error *error) {
    if (scene->state == TDI_BAKED) {
        return true;
    }
    if (tdi_ends_with(scene->path, ".tmx")) {
        return td_fail(error, TD_BAD_DATA,
                       "%.300s: an XML map is not supported; in Tiled, save it as " TDI_MAP_ENDING,
                       scene->path);
    }
    size_t open_before = bakery->open_bytes;
    cJSON *root = tdi_bakery_read(bakery, scene->path, error);
    scene->state = TDI_BAKING;
    bakery->depth++;
    bool ok =
        root && bake_document(bakery, scene, &(tdi_at){.value = root, .file = scene->path, .error = error});
    bakery->depth--;
    bakery->open_bytes = open_before;
    scene->state = ok ? TDI_BAKED : TDI_UNBAKED;
    cJSON_Delete(root);
    return ok;
}

bool tdi_bakery_finish(tdi_bakery *bakery, td_error *error) {
    for (uint32_t i = 0; i < bakery->scenes.count; i++) {
        if (!tdi_bakery_bake(bakery, bakery->scenes.items[i], error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < bakery->model_uses.count; i++) {
        const tdi_model_use *use = &bakery->model_uses.items[i];
        tdi_listed_model *model = tdi_models_find(&bakery->models, use->name, error);
        if (!model) {
            return tdi_error_prefix(error, "%s: ", use->where);
        }
        model->wants_mesh |= use->needs_mesh;
    }
    for (uint32_t i = 0; i < bakery->models.media.count; i++) {
        tdi_content_add_medium(&bakery->content, &bakery->models.media.items[i]);
    }
    return !bakery->content.failed || tdi_out_of_memory(error);
}

void tdi_bakery_free(tdi_bakery *bakery) {
    tdi_models_free(&bakery->models);
    TDI_FREE_ARRAY(&tdi_heap, &bakery->scenes);
    TDI_FREE_ARRAY(&tdi_heap, &bakery->model_uses);
    TDI_FREE_ARRAY(&tdi_heap, &bakery->side_files);
    tdi_writer_free(&bakery->content);
}
