// Learning that two bodies have begun or ceased to touch.
//
//     TD_EACH_EVENT(step, it, td_contact, heard) {
//         td_contact contact = *heard;
//         if (contact.began && td_contact_by_label(&contact, "goal")) {
//             score(step, contact.b);
//         }
//     }
//
// Each machine finds the contacts among its own bodies, so Both systems on a client hear of them at once.
#pragma once

#include "event.h"
#include "physics.h"

// clang-format off
/// Two bodies whose layers collide began to touch, or ceased to. Each beginning has exactly one end, which
/// repeats its other fields, so by then an entity may be gone. `a` has the lower index. `sensor` says that
/// either is one. `normal` points from `a` to `b`. Two fixed colliders never touch, nor do two walkers that
/// pass through each other. A step's ends come before its beginnings, each in order of `a`, then `b`.
TD_EVENT(td_contact, "contact",
         TD_BOOL(began, false),
         TD_BOOL(sensor, false),
         TD_REF(a), TD_REF(b),
         TD_STRING(labelA, ""), TD_STRING(labelB, ""),
         TD_VEC3(point, 0, 0, 0),
         TD_VEC3(normal, 0, 0, 0));
// clang-format on

/// Whether a side has this label. If only `b` has, the sides are swapped.
TD_API bool td_contact_by_label(td_contact *contact, const char *label);

/// Whether `entity` is a side. If it is `b`, the sides are swapped.
TD_API bool td_contact_by_entity(td_contact *contact, td_entity entity);

/// Finds the entities whose contact with `entity` has begun and not ended, and returns how many there are.
/// The first `capacity` of them, in order of index, are written to `found`.
TD_API uint32_t td_touching(td_world *world, td_entity entity, td_entity *found, uint32_t capacity);
