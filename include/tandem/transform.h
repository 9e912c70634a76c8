// Where entities are and how fast they move.
#pragma once

#include "trait.h"

/// In world space, for a child too.
TD_TRAIT(td_transform, "transform", TD_VEC3(position, 0, 0, 0, TD_PRECISION(1.0 / 512), TD_CLIENT_WRITABLE),
         TD_QUAT(rotation, TD_PRECISION(1.0 / 2048), TD_CLIENT_WRITABLE));

/// How often the entity has been teleported. A move that comes with a change of `count` is drawn as a jump.
TD_TRAIT(td_teleports, "tdTeleports", TD_U32(count, 0));

/// `inner`, which is given in the frame of `outer`, in the frame that `outer` is given in.
TD_INLINE td_transform td_transform_compose(td_transform outer, td_transform inner) {
    td_transform composed = {td_v3_add(outer.position, td_quat_rotate(outer.rotation, inner.position)),
                             td_quat_mul(outer.rotation, inner.rotation)};
    return composed;
}

/// `transform` as seen from `frame`. It undoes td_transform_compose.
TD_INLINE td_transform td_transform_within(td_transform frame, td_transform transform) {
    td_quat back = td_quat_inverse(frame.rotation);
    td_transform seen = {td_quat_rotate(back, td_v3_sub(transform.position, frame.position)),
                         td_quat_normalize(td_quat_mul(back, transform.rotation))};
    return seen;
}

/// Metres a second, and radians a second about each world axis. Physics moves bodies by it; an entity
/// without a body moves only when a system moves it.
TD_TRAIT(td_velocity, "velocity", TD_VEC3(linear, 0, 0, 0, TD_PRECISION(1.0 / 64), TD_CLIENT_WRITABLE),
         TD_VEC3(angular, 0, 0, 0, TD_PRECISION(1.0 / 64), TD_CLIENT_WRITABLE));
