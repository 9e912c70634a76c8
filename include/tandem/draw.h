// What TD_DRAW can declare. Positions and rotations are in the frame of the entity being drawn.
// effects.h has particles and sounds, camera.h the camera and what is behind everything, and controls.h keys.
#pragma once

#include "trait.h"

TD_ENUM_TYPE(td_form, TD_CHOICE(TD_FORM_BOX, "box"), TD_CHOICE(TD_FORM_SPHERE, "sphere"),
             TD_CHOICE(TD_FORM_CAPSULE, "capsule"), TD_CHOICE(TD_FORM_CYLINDER, "cylinder"),
             TD_CHOICE(TD_FORM_CONE, "cone"));

/// A primitive of the full `size`, centred on `position`, with its axis along y. `glow` makes it shine in its
/// own colour.
TD_TRAIT(td_shape, "shape", TD_ENUM(td_form, form, TD_FORM_BOX), TD_VEC3(size, 1, 1, 1),
         TD_VEC3(position, 0, 0, 0), TD_QUAT(rotation), TD_COLOR(color, 0xb8c0cc), TD_F32(roughness, 0.8f),
         TD_F32(metalness, 0), TD_F32(glow, 0), TD_F32(opacity, 1));

/// A light that shines all round, out to `range` metres.
TD_TRAIT(td_light, "light", TD_VEC3(position, 0, 0, 0), TD_COLOR(color, 0xffffff), TD_F32(intensity, 10),
         TD_F32(range, 10));

/// One of the game's models, standing on its lowest point at `position`. It plays the animation `clip`, named
/// in any case of letters, at `speed` times its own, and without `loop` stays at its end. A model that lacks
/// that clip plays its "idle", if it has one.
TD_TRAIT(td_gltf, "gltf", TD_MODEL(model), TD_VEC3(position, 0, 0, 0), TD_QUAT(rotation), TD_F32(scale, 1),
         TD_STRING(clip, ""), TD_F32(speed, 1), TD_BOOL(loop, true));

/// Changes the node at `path` in each td_gltf of the same entity. `position` and `rotation` move it from
/// where its file and its clip have it, in its own frame. `hidden` hides it with all below it. If `painted`,
/// the five fields that follow replace those of its materials and of those below it, and textures are kept.
TD_TRAIT(td_gltf_part, "gltfPart", TD_STRING(path, ""), TD_VEC3(position, 0, 0, 0), TD_QUAT(rotation),
         TD_BOOL(hidden, false), TD_BOOL(painted, false), TD_COLOR(color, 0xffffff), TD_F32(roughness, 0.8f),
         TD_F32(metalness, 0), TD_F32(glow, 0), TD_F32(opacity, 1));

/// Which way a sprite faces: flat to the screen however its entity is turned; toward the camera but upright,
/// as a tree would; or along its entity's +z, turning with it.
TD_ENUM_TYPE(td_facing, TD_CHOICE(TD_FACE_CAMERA, "camera"), TD_CHOICE(TD_FACE_UPRIGHT, "upright"),
             TD_CHOICE(TD_FACE_ENTITY, "entity"));

// clang-format off
/// An image, or a frame of a sprite sheet, unlit. All sprites of one image and `layer` are one draw call.
TD_TRAIT(td_sprite, "sprite",
         TD_IMAGE(image),
         TD_U32(frame, 0),            // In the sheet's grid, row by row from the top left.
         TD_U32(frames, 1),           // It plays this many from `frame`, and starts again when either changes.
         TD_F32(fps, 10),
         TD_BOOL(loop, true),         // If not, it stays on the last.
         TD_ARRAY(float, region, 4),  // x, y, width and height in pixels: frame 0 of a row, in place of the grid.
         TD_VEC3(position, 0, 0, 0),
         TD_F32(height, 1),           // Metres.
         TD_F32(width, 0),            // 0 keeps the frame's proportions.
         TD_F32(pivotX, 0.5f),        // The point that is at `position`, from 0, 0 at the bottom left to 1, 1.
         TD_F32(pivotY, 0.5f),
         TD_F32(angle, 0),            // Radians anticlockwise, about the pivot.
         TD_BOOL(flipX, false),       // Each mirrors it about the pivot.
         TD_BOOL(flipY, false),
         TD_BOOL(flipDiagonal, false), // Swaps the frame's x and y before those, as Tiled does.
         TD_COLOR(color, 0xffffff),   // Multiplies the image.
         TD_F32(opacity, 1),
         TD_I16(layer, 0),            // A higher one is in front.
         TD_ENUM(td_facing, facing, TD_FACE_CAMERA));
// clang-format on

/// Text that faces the camera.
TD_TRAIT(td_text, "text", TD_STRING(text, ""), TD_VEC3(position, 0, 0, 0), TD_COLOR(color, 0xffffff));

/// A speech bubble whose tail points at `position`, from above or from `below`. Without text it is not shown.
TD_TRAIT(td_bubble, "bubble", TD_STRING(text, ""), TD_STRING(speaker, ""), TD_VEC3(position, 0, 0, 0),
         TD_BOOL(below, false));

/// Offers the player something to do, just above `position`: the key that is bound to `action` (controls.h),
/// then `text`. On a touch screen the action has a button for as long as this is drawn.
TD_TRAIT(td_prompt, "prompt", TD_STRING(text, ""), TD_STRING(action, "interact"), TD_VEC3(position, 0, 0, 0));

/// A gauge that faces the camera, such as for health. `fill` goes from 0, empty, to 1.
TD_TRAIT(td_bar, "bar", TD_F32(fill, 1), TD_VEC3(position, 0, 0, 0), TD_COLOR(color, 0x6fd08c));

// ---- On the screen, wherever their entity is. What shares a corner stacks inward, oldest first.

TD_ENUM_TYPE(td_corner, TD_CHOICE(TD_TOP_LEFT, "topLeft"), TD_CHOICE(TD_TOP_RIGHT, "topRight"),
             TD_CHOICE(TD_BOTTOM_LEFT, "bottomLeft"), TD_CHOICE(TD_BOTTOM_RIGHT, "bottomRight"),
             TD_CHOICE(TD_TOP_CENTER, "topCenter"), TD_CHOICE(TD_BOTTOM_CENTER, "bottomCenter"));

/// A readout. With a `fill` from 0 to 1 it has a gauge too.
TD_TRAIT(td_hud, "hud", TD_STRING(label, ""), TD_STRING(value, ""), TD_COLOR(color, 0xffc65c),
         TD_ENUM(td_corner, corner, TD_TOP_LEFT), TD_F32(fill, -1));

/// A button that holds `action` at `value` while it is pressed, as a key would.
TD_TRAIT(td_button, "button", TD_STRING(text, ""), TD_STRING(action, "action"), TD_F32(value, 1),
         TD_BOOL(enabled, true), TD_COLOR(color, 0xffc65c), TD_ENUM(td_corner, corner, TD_BOTTOM_CENTER));

/// Large words across the screen, such as for the end of a round. With `seconds` above 0 they fade after that
/// long, and come again when they change.
TD_TRAIT(td_banner, "banner", TD_STRING(title, ""), TD_STRING(text, ""), TD_COLOR(color, 0xffc65c),
         TD_F32(seconds, 0));
