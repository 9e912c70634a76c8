// How a character is drawn without a model: as a plain figure that fills its capsule.
#include "parts.h"

#include <tandem/scene.h>
#include <tandem/view.h>

static const td_color PLAYER_COLORS[] = {0xf2684a, 0x3d8bf2, 0x3fbf7f, 0xf2b63d,
                                         0x9d6bf2, 0x2fbfcf, 0xf26bb0, 0x93bf3f};
enum { FACE_COLOR = 0xfdf3e3, DARK_COLOR = 0x252a38 };

// One part of the figure, which faces -z. Level lengths are in radii, and upright ones in heights.
typedef struct figure_part {
    td_form form;
    td_vec3 size, position;
    td_color color; // 0 is the player's
    bool is_paired; // with another across the middle
} figure_part;

static const figure_part FIGURE[] = {
    {TD_FORM_CAPSULE, {1.5F, 0.58F, 1.5F}, {0, 0.36F, 0}, 0, false},                   // trunk
    {TD_FORM_SPHERE, {1.7F, 0.4F, 1.6F}, {0, 0.8F, 0}, 0, false},                      // hood
    {TD_FORM_SPHERE, {1.3F, 0.28F, 1}, {0, 0.79F, -0.38F}, FACE_COLOR, false},         // face
    {TD_FORM_SPHERE, {0.17F, 0.065F, 0.14F}, {0.24F, 0.8F, -0.83F}, DARK_COLOR, true}, // eyes
    {TD_FORM_SPHERE, {0.42F, 0.105F, 0.42F}, {0.9F, 0.36F, -0.1F}, FACE_COLOR, true},  // hands
    {TD_FORM_SPHERE, {0.6F, 0.1F, 0.95F}, {0.38F, 0.05F, -0.15F}, DARK_COLOR, true},   // shoes
    {TD_FORM_BOX, {0.85F, 0.22F, 0.45F}, {0, 0.42F, 0.78F}, FACE_COLOR, false},        // pack
};

static td_vec3 fit(td_vec3 v, td_body body) {
    return td_v3(v.x * body.radius, v.y * body.height, v.z * body.radius);
}

static void draw_figure(td_view *view) {
    td_body body = TD_READ(view, td_body);
    uint32_t player = TD_READ(view, td_character).player;
    td_color own = PLAYER_COLORS[(player - 1) % (sizeof PLAYER_COLORS / sizeof *PLAYER_COLORS)];
    for (size_t i = 0; i < sizeof FIGURE / sizeof *FIGURE; i++) {
        const figure_part *part = &FIGURE[i];
        td_vec3 position = fit(part->position, body);
        for (int side = 0; side <= part->is_paired; side++) {
            TD_DRAW(view, td_shape, .form = part->form, .size = fit(part->size, body), .position = position,
                    .color = part->color ? part->color : own, .roughness = 0.6F);
            position.x = -position.x;
        }
    }
}

void tdi_draw_character(td_view *view) {
    if (!*TD_READ(view, td_model).name) {
        draw_figure(view);
    }
}
