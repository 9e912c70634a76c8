#include "scenery.h"

#include <tandem/plugins/behaviours.h>

void gem(td_scene *s) {
    td_quat on_a_corner = td_quat_from_axis(td_v3(1, 0, 1), 0.96F);
    TD_ENTITY(s, .position = {0, 0.6F, 0}) {
        TD_USE(s, td_pickup);
        TD_USE(s, td_spin, .speed = 2);
        TD_USE(s, td_bob, .height = 0.1F);
        TD_DRAW(s, td_shape, .size = {0.36F, 0.36F, 0.36F}, .rotation = on_a_corner, .color = 0xff5d9e,
                .roughness = 0.2F, .glow = 0.5F);
    }
}

void tree(td_scene *s) {
    TD_ENTITY(s, .position = {0, 1, 0},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_CYLINDER, .size = {0.4F, 2, 0.4F})) {
        TD_DRAW(s, td_shape, .form = TD_FORM_CYLINDER, .size = {0.4F, 2, 0.4F}, .color = 0x8a5a3c);
        for (int tier = 0; tier < 3; tier++) {
            float width = 2.6F - 0.6F * tier;
            TD_DRAW(s, td_shape, .form = TD_FORM_CONE, .size = {width, 1.6F, width},
                    .position = {0, 1.2F + 0.8F * tier, 0}, .color = tier % 2 ? 0x45a868 : 0x35935c);
        }
    }
}

void rock(td_scene *s) {
    TD_ENTITY(s, .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .size = {1.1F, 1.1F, 1.1F})) {
        TD_DRAW(s, td_shape, .form = TD_FORM_SPHERE, .size = {1.4F, 1.1F, 1.2F}, .color = 0xa9b1bd);
        TD_DRAW(s, td_shape, .form = TD_FORM_SPHERE, .size = {0.6F, 0.5F, 0.6F}, .position = {0.7F, 0, 0.4F},
                .color = 0x939caa);
    }
}
