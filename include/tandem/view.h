// Views: functions that read traits and declare what is drawn.
//
//     static void draw_bulb(td_view *v) {
//         Lamp lamp = TD_READ(v, Lamp);
//         TD_DRAW(v, td_shape, .form = TD_FORM_SPHERE, .glow = lamp.isLit ? 2 : 0);
//     }
//
// A view runs when its entity appears, and again only when something that it read has changed. What it
// draws follows the entity without the view running. A room runs no view.
#pragma once

#include "draw.h"
#include "game.h"

/// The entity being drawn. For a view outside any entity it is TD_ROOT.
TD_API td_entity td_view_entity(const td_view *view);

/// The player whose screen this is.
TD_API uint32_t td_view_player(const td_view *view);

/// The entity's `T`, or the defaults if it has none.
#define TD_READ(view, T) TD_READ_OF(view, td_view_entity(view), T)

/// The same for any entity.
#define TD_READ_OF(view, entity, T) ((void)0, *(T *)td_view_read(view, entity, TD_TRAIT_OF(T), &(T){}))
TD_API void *td_view_read(td_view *view, td_entity entity, const td_trait *trait, void *record);

/// Whether the entity has `T`. The view runs again when that changes, but not when the values do.
#define TD_SEES(view, entity, T) td_view_has(view, entity, TD_TRAIT_OF(T))
TD_API bool td_view_has(td_view *view, td_entity entity, const td_trait *trait);

/// From `low` to `high`, out of the stream that Client systems use.
TD_API float td_view_random(td_view *view, float low, float high);

/// Formats text for a drawing. It is valid until the view returns.
TD_API const char *td_view_text(td_view *view, const char *format, ...) TD_PRINTF(2, 3);

/// Declares one of the drawings in draw.h, in the entity's frame. `where` is a view, or a scene for a drawing
/// that never changes. A `T` of the game's own is drawn by the game's script.
#define TD_DRAW(where, T, ...) \
    _Generic((where), td_view *: td_view_draw, td_scene *: td_scene_draw)(where, TD_PROPS(T, __VA_ARGS__))
TD_API void td_view_draw(td_view *view, td_props drawing);
TD_API void td_scene_draw(td_scene *scene, td_props drawing);

/// Where an entity is drawn, in place of its transform. A client smooths remote entities through it.
TD_TRAIT(td_pose, "pose", TD_LOCAL, TD_VEC3(position, 0, 0, 0), TD_QUAT(rotation));

/// Shifts and turns the drawing from there, along the world's axes and about the entity's position. Children
/// that follow the entity are drawn where it would then hold them.
TD_TRAIT(td_pose_offset, "poseOffset", TD_LOCAL, TD_VEC3(position, 0, 0, 0), TD_QUAT(rotation));

/// The entity's views draw nothing.
TD_TAG(td_undrawn, "undrawn", TD_LOCAL);
