// Rows of the model table without a glTF file. Call tdi_content_begin, then these, and give
// tdi_written(&content) to the world as its `content`.
#pragma once

#include "scene/content.h"

// As a file would have it, before the lift. Its vertices are taken for its hull too.
typedef struct test_model {
    const char *name;
    const td_vec3 *vertices;
    uint32_t vertex_count;
    const uint32_t (*triangles)[3]; // Without any, the model comes without its mesh.
    uint32_t triangle_count;
    const tdi_model_part *parts; // Lifted already.
    uint32_t part_count;
} test_model;

void add_test_model(tdi_writer *content, const test_model *model);

// A box of the full `size`, centred on its origin, with its mesh.
void add_box_model(tdi_writer *content, const char *name, td_vec3 size);
