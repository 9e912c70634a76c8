#include "support/models.h"

#include <math.h>

static const td_allocator heap = {0};

static tdi_model row_of(const test_model *model) {
    td_vec3 min = model->vertices[0];
    td_vec3 max = min;
    for (uint32_t i = 1; i < model->vertex_count; i++) {
        td_vec3 v = model->vertices[i];
        min = td_v3(fminf(min.x, v.x), fminf(min.y, v.y), fminf(min.z, v.z));
        max = td_v3(fmaxf(max.x, v.x), fmaxf(max.y, v.y), fmaxf(max.z, v.z));
    }
    td_vec3 size = td_v3_sub(max, min);
    return (tdi_model){.name = model->name,
                       .url = "model.glb",
                       .min = min,
                       .max = max,
                       .lift = -min.y,
                       .radius = fminf(size.x, fminf(size.y, size.z)) / 2,
                       .height = size.y};
}

void add_test_model(tdi_writer *content, const test_model *model) {
    tdi_model row = row_of(model);
    tdi_writer points = {.allocator = &heap};
    tdi_writer parts = {.allocator = &heap};
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        td_vec3 lifted = td_v3_add(model->vertices[i], td_v3(0, row.lift, 0));
        tdi_put(&points, &lifted, sizeof lifted);
    }
    for (uint32_t i = 0; i < model->part_count; i++) {
        tdi_put_part(&parts, &model->parts[i]);
    }
    tdi_geometry geometry = {.hull = tdi_written(&points), .parts = tdi_written(&parts)};
    if (model->triangle_count) {
        geometry.vertices = geometry.hull;
        geometry.triangles =
            (td_bytes){(const void *)model->triangles, model->triangle_count * sizeof *model->triangles};
    }
    tdi_content_add_model(content, &row, &geometry);
    tdi_writer_free(&points);
    tdi_writer_free(&parts);
}

void add_box_model(tdi_writer *content, const char *name, td_vec3 size) {
    static const uint32_t faces[][3] = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                                        {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    td_vec3 half = td_v3_scale(size, 0.5f);
    td_vec3 corners[8];
    for (uint32_t i = 0; i < TDI_COUNT(corners); i++) {
        corners[i] = td_v3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    }
    add_test_model(content, &(test_model){.name = name,
                                          .vertices = corners,
                                          .vertex_count = TDI_COUNT(corners),
                                          .triangles = faces,
                                          .triangle_count = TDI_COUNT(faces)});
}
