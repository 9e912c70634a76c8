#include "physics/forms.h"

#include "scene/content.h"

#include <math.h>

td_vec3 tdi_primitive_size(td_collider_shape shape, td_vec3 size) {
    switch (shape) {
    case TD_COLLIDER_SPHERE:
        return td_v3(size.x, size.x, size.x);
    case TD_COLLIDER_CAPSULE:
        return td_v3(size.x, fmaxf(size.x, size.y), size.x);
    case TD_COLLIDER_CYLINDER:
        return td_v3(size.x, size.y, size.x);
    default:
        return size;
    }
}

tdi_form tdi_primitive_form(td_collider_shape shape, td_vec3 size) {
    static const uint32_t shapes[] = {[TD_COLLIDER_BOX] = TDI_SHAPE_BOX,
                                      [TD_COLLIDER_SPHERE] = TDI_SHAPE_SPHERE,
                                      [TD_COLLIDER_CAPSULE] = TDI_SHAPE_CAPSULE,
                                      [TD_COLLIDER_CYLINDER] = TDI_SHAPE_CYLINDER};
    tdi_form form = {.shape = shapes[shape], .half = td_v3_scale(tdi_primitive_size(shape, size), 0.5F)};
    if (shape == TD_COLLIDER_CAPSULE) {
        form.half.y -= form.half.x;
    }
    return form;
}

static bool hull_form(td_bytes content, const char *model, tdi_form *form, td_error *error) {
    tdi_geometry geometry;
    if (!tdi_content_geometry(content, model, &geometry, error)) {
        return false;
    }
    *form = (tdi_form){.shape = TDI_SHAPE_HULL,
                       .points = geometry.hull.data,
                       .point_count = geometry.hull.size / sizeof(td_vec3)};
    return form->point_count >= 4 ||
           td_fail(error, TD_BAD_DATA, "the model '%.80s' has no vertices to make a hull of", model);
}

static bool mesh_form(td_bytes content, const char *model, tdi_form *form, td_error *error) {
    tdi_geometry geometry;
    if (!tdi_content_mesh(content, model, &geometry, error)) {
        return false;
    }
    *form = (tdi_form){.shape = TDI_SHAPE_MESH,
                       .points = geometry.vertices.data,
                       .point_count = geometry.vertices.size / sizeof(td_vec3),
                       .triangles = geometry.triangles.data,
                       .triangle_count = geometry.triangles.size / sizeof(uint32_t[3])};
    return true;
}

bool tdi_collider_form(td_bytes content, const td_collider *collider, const char *model, tdi_form *form,
                       td_error *error) {
    if (tdi_is_primitive(collider->shape)) {
        *form = tdi_primitive_form(collider->shape, collider->size);
        return true;
    }
    bool is_hull = collider->shape == TD_COLLIDER_HULL;
    if (!*model) {
        return td_fail(error, TD_BAD_DATA,
                       "a %s collider takes its shape from a model; give the entity a model",
                       is_hull ? "hull" : "mesh");
    }
    if (!is_hull && collider->kind != TD_FIXED) {
        return td_fail(error, TD_BAD_DATA, "a mesh collider must be fixed; use a hull for a body that moves");
    }
    return is_hull ? hull_form(content, model, form, error) : mesh_form(content, model, form, error);
}
