// The shapes of colliders.
#pragma once

#include "physics/rapier.h"

#include <tandem/physics.h>

static inline bool tdi_is_primitive(td_collider_shape shape) {
    return (unsigned)shape <= TD_COLLIDER_CYLINDER;
}

// The size that a primitive really has: a round one ignores some of `size`.
td_vec3 tdi_primitive_size(td_collider_shape shape, td_vec3 size);

tdi_form tdi_primitive_form(td_collider_shape shape, td_vec3 size);

// The form of a collider on an entity whose model is `model`, which may be empty. It points into the content.
bool tdi_collider_form(td_bytes content, const td_collider *collider, const char *model, tdi_form *form,
                       td_error *error);
