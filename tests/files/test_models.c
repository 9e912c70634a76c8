#include "files/models.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

#define GLTF(members) "{\"asset\": {\"version\": \"2.0\"}, " members "}"

typedef struct fixture {
    tdi_path folder;
    tdi_arena arena;
    tdi_models models;
    td_error error;
} fixture;

static int set_up(void **state) {
    fixture *f = test_calloc(1, sizeof *f);
    char made[] = P_tmpdir "/tandem-models-XXXXXX";
    assert_non_null(mkdtemp(made));
    assert_non_null(realpath(made, f->folder.text));
    assert_int_equal(mkdir(tdi_path_in(made, "kit").text, 0777), 0);
    assert_int_equal(mkdir(tdi_path_in(made, "Textures").text, 0777), 0);
    f->arena.allocator = &tdi_heap;
    f->models.arena = &f->arena;
    *state = f;
    return 0;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static int tear_down(void **state) {
    fixture *f = *state;
    int failure = nftw(f->folder.text, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    tdi_models_free(&f->models);
    tdi_arena_free(&f->arena);
    test_free(f);
    return failure;
}

static void write_bytes(fixture *f, const char *name, td_bytes bytes) {
    assert_true(tdi_replace_file(tdi_path_in(f->folder.text, name).text, bytes, NULL));
}

static void write_text(fixture *f, const char *name, const char *text) {
    write_bytes(f, name, (td_bytes){(const uint8_t *)text, strlen(text)});
}

// A binary model, without its last `missing` bytes.
static void write_glb(fixture *f, const char *name, const char *json, size_t missing) {
    tdi_writer glb = {.allocator = &tdi_heap};
    tdi_print(&glb, "glTF");
    tdi_put_u32(&glb, 2);
    tdi_put_u32(&glb, 20 + (uint32_t)strlen(json));
    tdi_put_u32(&glb, (uint32_t)strlen(json));
    tdi_print(&glb, "JSON%s", json);
    write_bytes(f, name, (td_bytes){glb.data, glb.size - missing});
    tdi_writer_free(&glb);
}

static bool list_models(fixture *f, const char *json) {
    tdi_path file = tdi_path_in(f->folder.text, "tandem.json");
    cJSON *root = cJSON_Parse(json);
    bool ok =
        tdi_models_read(&f->models, &(tdi_at){.value = root, .file = file.text, .error = &f->error}, false);
    cJSON_Delete(root);
    return ok;
}

static void expect_asset(fixture *f, uint32_t index, const char *url, const char *file) {
    assert_in_range(index, 0, f->models.assets.count - 1);
    assert_string_equal(f->models.assets.items[index].url, url);
    assert_string_equal(f->models.assets.items[index].file, tdi_path_in(f->folder.text, file).text);
}

static void expect_refusal(fixture *f, const char *cause) {
    assert_false(list_models(f, "{\"bad\": \"kit/bad.glb\"}"));
    if (!strstr(f->error.message, "bad.glb") || !strstr(f->error.message, cause)) {
        fail_msg("%s", f->error.message);
    }
}

static void side_files_resolve_under_the_models_url(void **state) {
    fixture *f = *state;
    write_text(f, "my hero#1.gltf",
               GLTF("\"buffers\": [{\"uri\": \"raw 100%.bin\"}, {\"uri\": \"data:;base64,AA==\"}, {}],"
                    "\"images\": [{\"uri\": \"./Textures/arm%C3%A9%20map.png\"}]"));
    write_text(f, "raw 100%.bin", "");
    write_text(f, "Textures/armé map.png", "");
    assert_true(list_models(f, "{\"hero\": \"my hero#1.gltf\"}"));
    assert_string_equal(f->models.table.items[0].url, "models/hero/my%20hero%231.gltf");
    assert_int_equal(f->models.assets.count, 3);
    expect_asset(f, 0, "models/hero/my hero#1.gltf", "my hero#1.gltf");
    expect_asset(f, 1, "models/hero/raw 100%.bin", "raw 100%.bin");
    expect_asset(f, 2, "models/hero/Textures/armé map.png", "Textures/armé map.png");
}

static void models_that_share_a_texture_share_its_url(void **state) {
    fixture *f = *state;
    write_glb(f, "a.glb", GLTF("\"images\": [{\"uri\": \"Textures/colormap.png\"}]"), 0);
    write_glb(f, "kit/b.glb", GLTF("\"images\": [{\"uri\": \"..\\\\kit/../Textures/colormap.png\"}]"), 0);
    write_text(f, "Textures/colormap.png", "");
    assert_true(list_models(f, "{\"a\": \"a.glb\", \"b\": \"kit/b.glb\"}"));
    assert_string_equal(f->models.table.items[1].url, "models/a/kit/b.glb");
    assert_int_equal(f->models.assets.count, 3);
    expect_asset(f, 1, "models/a/Textures/colormap.png", "Textures/colormap.png");
}

static void a_model_that_cannot_be_served_is_refused_by_name(void **state) {
    fixture *f = *state;
    expect_refusal(f, "No such file");
    write_text(f, "kit/bad.glb", "solid cube");
    expect_refusal(f, "not a glTF 2 model");
    write_glb(f, "kit/bad.glb", GLTF("\"images\": []"), 3);
    expect_refusal(f, "cut short");
    write_glb(f, "kit/bad.glb", GLTF("\"images\": [{\"uri\": \"gone.png\"}]"), 0);
    expect_refusal(f, "kit/gone.png, which is missing");
    write_glb(f, "kit/bad.glb", GLTF("\"images\": [{\"uri\": \"https://example.com/a.png\"}]"), 0);
    expect_refusal(f, "not a path relative to it");
}

static void a_model_cannot_have_another_kind_of_file_served(void **state) {
    fixture *f = *state;
    write_text(f, "notes.txt", "private");
    write_glb(f, "kit/bad.glb", GLTF("\"buffers\": [{\"uri\": \"../notes.txt\"}]"), 0);
    expect_refusal(f, "neither an image nor a .bin file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(side_files_resolve_under_the_models_url, set_up, tear_down),
        cmocka_unit_test_setup_teardown(models_that_share_a_texture_share_its_url, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_model_that_cannot_be_served_is_refused_by_name, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_model_cannot_have_another_kind_of_file_served, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
