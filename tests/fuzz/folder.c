// The fairground's files.
#include "fuzz/fairground.h"
#include "support/models.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static char folder[] = "/tmp/tandem-fair-XXXXXX";

tdi_writer project_file(const char *relative) {
    td_error error;
    tdi_writer bytes = {.allocator = &tdi_heap};
    require(tdi_read_file(tdi_path_in(TEST_SOURCE_DIR, relative).text, TDI_MIB, &bytes, &error), &error);
    return bytes;
}

static void copy_in(const char *from, const char *relative) {
    td_error error;
    tdi_path path = tdi_path_in(folder, relative);
    tdi_writer bytes = project_file(tdi_path_in(from, relative).text);
    require(tdi_make_folders(tdi_folder_of(path.text).text, &error) &&
                tdi_replace_file(path.text, tdi_written(&bytes), &error),
            &error);
    tdi_writer_free(&bytes);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void make_folder(void) {
    require_that(mkdtemp(folder) && atexit(remove_folder) == 0, "cannot make a folder in /tmp");
    for (size_t i = 0; i < TDI_COUNT(FAIR_FILES); i++) {
        copy_in("tests/fuzz/fair", FAIR_FILES[i]);
    }
    copy_in("examples/street", "assets/crate.glb");
    copy_in("examples/street", "assets/ramp.glb");
    copy_in("examples/street", "assets/land.wav");
    copy_in("examples/gravity", "assets/owl.png");
    copy_in("examples/gravity", "assets/tiles.png");
}

tdi_path fair_path(const char *relative) {
    static bool is_made;
    if (!is_made) {
        make_folder();
        is_made = true;
    }
    return tdi_path_in(folder, relative);
}

bool bake_fair(baking *baked, const char *file, td_error *error) {
    tdi_bakery *bakery = &baked->bakery;
    baked->arena.allocator = &tdi_heap;
    // assets/ stands for a game without scenes.
    if (!tdi_bakery_open(bakery, fairground_game(), fair_path(file ? "assets" : "").text, &baked->arena,
                         error) ||
        !tdi_settings_read(folder, &baked->settings, &bakery->models, error)) {
        return false;
    }
    const tdi_json_scene *scene =
        file ? tdi_bakery_scene_at(bakery, fair_path(file).text, false, error) : NULL;
    baked->scene = scene ? scene->name : baked->settings.scene;
    return (!file || scene) && tdi_bakery_finish(bakery, error);
}

td_bytes with_stand_ins(baking *baked) {
    static const td_vec3 corners[] = {{-0.5f, 0, -0.5f}, {0.5f, 0, -0.5f}, {0, 0, 0.5f}, {0, 1, 0}};
    static const uint32_t faces[][3] = {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {2, 3, 0}};
    static const tdi_model_part lid = {"lid", {{0, 1, 0}, {0, 0, 0, 1}}};
    const tdi_models *models = &baked->bakery.models;
    for (uint32_t i = 0; i < models->table.count; i++) {
        const tdi_listed_model *model = &models->table.items[i];
        add_test_model(&baked->bakery.content,
                       &(test_model){model->name, corners, TDI_COUNT(corners), faces,
                                     model->wants_mesh ? TDI_COUNT(faces) : 0, &lid, 1});
    }
    return tdi_written(&baked->bakery.content);
}

void free_baking(baking *baked) {
    tdi_bakery_free(&baked->bakery);
    tdi_arena_free(&baked->arena);
}

td_bytes fair_content(void) {
    static baking baked;
    static td_bytes content;
    if (!content.size) {
        td_error error;
        require(bake_fair(&baked, NULL, &error), &error);
        content = with_stand_ins(&baked);
    }
    return content;
}
