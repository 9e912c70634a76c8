// The camera, and what it sees behind everything else. Each is a drawing, so a scene or a view chooses it:
//
//     TD_DRAW(s, td_side_camera, .height = 14, .max = {40, 14, 0});
//     TD_DRAW(s, td_backdrop, .image = "hills", .height = 8, .parallax = 0.3f);
//
// Of several cameras, or skies, the one that was drawn last holds. Without any, a td_follow_camera and a
// td_sky at their defaults do.
#pragma once

#include "view.h"

/// How the player turns a td_follow_camera: by dragging; with the mouse captured and a crosshair, as in a
/// shooter; or not at all. Touch and a gamepad's right stick turn it in the first two.
TD_ENUM_TYPE(td_look, TD_CHOICE(TD_LOOK_DRAG, "drag"), TD_CHOICE(TD_LOOK_LOCKED, "locked"),
             TD_CHOICE(TD_LOOK_FIXED, "fixed"));

// clang-format off
/// A third-person camera. Where it looks is the `yaw` and `pitch` of td_input.
TD_TRAIT(td_follow_camera, "followCamera",
         TD_F32(distance, 7, TD_RANGE(0, 150, 0.5)),     // Metres. The wheel makes it half to twice that.
         TD_F32(height, 1.6f),                           // Of the point that it looks at, above its subject,
         TD_F32(shoulder, 0),                            // and how far that is to the right.
         TD_F32(pitch, -0.2f, TD_RANGE(-1.5, 1.5, 0.05)), // Radians upward, at first.
         TD_F32(yaw, 0),                                 // For TD_LOOK_FIXED. Others start behind the subject.
         TD_F32(fieldOfView, 48, TD_RANGE(10, 120, 1)),  // Degrees, upright. A tall screen widens it.
         TD_ENUM(td_look, look, TD_LOOK_DRAG),
         TD_BOOL(avoidsWalls, true),                     // It comes in front of fixed and kinematic colliders.
         TD_BOOL(followsPlayer, true));                  // If not, it follows the entity that draws it.

/// An orthographic camera that looks along -z, with +x to the right. td_input's `yaw` and `pitch` are 0.
TD_TRAIT(td_side_camera, "sideCamera",
         TD_F32(height, 12, TD_RANGE(0.1, 10000, 0.5)),  // It shows at least this many metres each way,
         TD_F32(width, 12, TD_RANGE(0.1, 10000, 0.5)),   // and more along one to fill the screen.
         TD_VEC3(offset, 0, 1, 0),                       // Of the screen's centre from its subject.
         TD_VEC3(min, 0, 0, 0),                          // It keeps within this box, or centres a smaller one,
         TD_VEC3(max, 0, 0, 0),                          // along x and along y if the two differ there.
         TD_BOOL(followsPlayer, true));

/// The sky, the light that it gives, and the fog that meets it. A side camera has no fog.
TD_TRAIT(td_sky, "sky",
         TD_COLOR(zenith, 0x4a7bc8),
         TD_COLOR(middle, 0xa9b6e2),
         TD_COLOR(horizon, 0xfbd6b8),                    // The fog's too.
         TD_COLOR(sunlight, 0xffdcb0),                   // It casts the shadows.
         TD_COLOR(skylight, 0xc3cdf5),                   // From above, also in shadow,
         TD_COLOR(groundlight, 0xc4ab90),                // and from below.
         TD_VEC3(toSun, -0.52f, 0.56f, 0.64f),
         TD_F32(clouds, 0.5f, TD_RANGE(0, 1, 0.05)),
         TD_F32(stars, 0, TD_RANGE(0, 1, 0.05)),
         TD_F32(fogStart, 25, TD_RANGE(0, 100000, 5)),   // Metres from the camera.
         TD_F32(fogEnd, 190, TD_RANGE(1, 100000, 5)));   // Nothing is drawn beyond it.

/// An image in front of the sky and behind everything else, for a side camera.
TD_TRAIT(td_backdrop, "backdrop",
         TD_IMAGE(image),
         TD_F32(height, 12, TD_RANGE(0.01, 10000, 0.5)), // Metres. Its width is in proportion.
         TD_VEC3(position, 0, 0, 0),                     // Of its foot, while the camera is at the origin.
         TD_F32(parallax, 0.5f),                         // At 1 it stays in the world, and at 0 on the screen.
         TD_F32(drift, 0),                               // Metres a second to the right, as clouds go.
         TD_BOOL(repeatX, true),
         TD_BOOL(repeatY, false),
         TD_COLOR(color, 0xffffff),
         TD_F32(opacity, 1),
         TD_I16(layer, 0));                              // Among backdrops.
// clang-format on
