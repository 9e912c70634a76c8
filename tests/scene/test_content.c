#include "support/models.h"
#include "support/play.h"

#include <math.h>

static const td_allocator heap = {0};

TEST(a_model_reads_back_lifted_and_says_how_to_get_its_mesh) {
    tdi_writer content = {.allocator = &heap};
    tdi_content_begin(&content);
    add_box_model(&content, "crate", td_v3(2, 4, 6));
    add_test_model(&content, &(test_model){.name = "dot", .vertices = &(td_vec3){0}, .vertex_count = 1});
    td_bytes bytes = tdi_written(&content);
    td_error error;
    tdi_model row;
    tdi_geometry geometry;
    assert_true(tdi_content_check(bytes, NULL));
    assert_true(tdi_content_model(bytes, "crate", &row, NULL));
    assert_near(td_v3(row.lift, row.radius, row.height), td_v3(2, 1, 4));
    assert_true(tdi_content_mesh(bytes, "crate", &geometry, NULL));
    assert_int_equal(geometry.triangles.size, sizeof(uint32_t[12][3]));
    assert_memory_equal(geometry.hull.data, (&(td_vec3){-1, 0, -3}), sizeof(td_vec3));
    assert_false(tdi_content_mesh(bytes, "dot", &geometry, &error));
    assert_contains(error.message, "\"dot\": {\"file\": ..., \"mesh\": true}");
    tdi_writer_free(&content);
}

static bool passes(tdi_model row, tdi_geometry geometry) {
    tdi_writer content = {.allocator = &heap};
    row.name = "rock";
    tdi_content_begin(&content);
    tdi_content_add_model(&content, &row, &geometry);
    td_error error;
    bool is_sound = tdi_content_check(tdi_written(&content), &error);
    if (!is_sound) {
        assert_contains(error.message, "damaged, in the model 'rock'");
    }
    tdi_writer_free(&content);
    return is_sound;
}

#define BYTES(type, ...) {(const uint8_t *)(type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})}

TEST(a_damaged_model_is_refused) {
    tdi_model row = TD_DEFAULTS(tdi_model);
    td_bytes three = BYTES(float, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_true(
        passes(row, (tdi_geometry){.hull = three, .vertices = three, .triangles = BYTES(uint32_t, 0, 1, 2)}));
    assert_false(passes(row, (tdi_geometry){.vertices = three, .triangles = BYTES(uint32_t, 0, 1, 3)}));
    assert_false(passes(row, (tdi_geometry){.vertices = three, .triangles = BYTES(uint32_t, 0, 1)}));
    assert_false(passes(row, (tdi_geometry){.hull = BYTES(float, 0, 0)}));
    assert_false(passes(row, (tdi_geometry){.hull = BYTES(float, 0, NAN, 0)}));
    assert_false(passes(row, (tdi_geometry){.vertices = BYTES(float, 0, 1e30f, 0)}));
    assert_false(passes(row, (tdi_geometry){.parts = BYTES(uint8_t, 1, 'a', 0, 0)}));
    assert_false(passes((tdi_model){.height = 1e30f}, (tdi_geometry){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_reads_back_lifted_and_says_how_to_get_its_mesh),
        cmocka_unit_test(a_damaged_model_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
