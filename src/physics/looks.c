#include "physics/looks.h"

#include "physics/forms.h"

#include <tandem/scene.h>

// Metres a second below which a walker plays `idle`.
static const float WALKING_SPEED = 0.5F;

static void draw_painted(td_view *view, td_form form, td_vec3 size, td_vec3 position) {
    td_material material = TD_READ(view, td_material);
    TD_DRAW(view, td_shape, .form = form, .size = size, .position = position, .color = material.color,
            .roughness = material.roughness, .metalness = material.metalness, .glow = material.glow,
            .opacity = material.opacity);
}

void tdi_draw_collider(td_view *view) {
    static const td_form forms[] = {[TD_COLLIDER_BOX] = TD_FORM_BOX,
                                    [TD_COLLIDER_SPHERE] = TD_FORM_SPHERE,
                                    [TD_COLLIDER_CAPSULE] = TD_FORM_CAPSULE,
                                    [TD_COLLIDER_CYLINDER] = TD_FORM_CYLINDER};
    td_collider collider = TD_READ(view, td_collider);
    bool is_unseen = collider.sensor && !TD_SEES(view, td_view_entity(view), td_material);
    if (collider.enabled && !is_unseen && tdi_is_primitive(collider.shape)) {
        draw_painted(view, forms[collider.shape], tdi_primitive_size(collider.shape, collider.size),
                     td_v3(0, 0, 0));
    }
}

void tdi_draw_capsule(td_view *view) {
    td_body body = TD_READ(view, td_body);
    if (body.radius > 0 && body.height > 0) {
        draw_painted(view, TD_FORM_CAPSULE, td_v3(2 * body.radius, body.height, 2 * body.radius),
                     td_v3(0, body.height / 2, 0));
    }
}

static const char *choose_clip(td_view *view) {
    td_vec3 velocity = TD_READ(view, td_velocity).linear;
    if (!TD_READ(view, td_sensors).ground) {
        return "jump";
    }
    return td_v3_length(td_v3(velocity.x, 0, velocity.z)) > WALKING_SPEED ? "walk" : "idle";
}

void tdi_draw_walker(td_view *view) {
    const char *model = TD_READ(view, td_model).name;
    if (*model) {
        // A glTF model faces +z, and a walker -z.
        TD_DRAW(view, td_gltf, .model = model, .rotation = {0, 1, 0, 0}, .clip = choose_clip(view));
    }
}
