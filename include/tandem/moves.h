// Bodies that clients move: what the room's movement filter lets them do, and props that it lends them.
//
//     TD_SET(world, character, td_move_limits, .airJumps = 1);       // the game has a double jump
//
//     TD_ENTITY(s, .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC)) {
//         TD_USE(s, td_lendable);
//     }
//
// The physics plugin lists both traits. Played alone they have no effect.
#pragma once

#include "physics.h"

// clang-format off
/// What a client may report of a body that it owns, besides the pushes and teleports that the room gives it.
/// It may go level at `speed` plus `extraSpeed` metres a second, and must lose any more at `braking` metres a
/// second squared. A walker may jump `jumpHeight`, up to `jumpLate` seconds after it has left the ground, and
/// `airJumps` more times before it lands. One that `flies` may rise and sink at its speed.
///
/// The characters plugin keeps the first four fields of a character. A collider without the trait may go at
/// 30 m/s. A limit that is lowered holds from the moment that the client hears of it.
TD_TRAIT(td_move_limits, "tdMoveLimits", TD_SERVER_ONLY,
         TD_F32(speed, 10, TD_RANGE(0, 2000, 0.5)),
         TD_F32(braking, 0, TD_RANGE(0, 10000, 1)),
         TD_F32(jumpHeight, 2, TD_RANGE(0, 1000, 0.1)),
         TD_F32(jumpLate, 0, TD_RANGE(0, 10, 0.05)),
         TD_F32(extraSpeed, 0, TD_RANGE(0, TD_MAX_SPEED, 0.5)),
         TD_U8(airJumps, 0),
         TD_BOOL(flies, false),
         TD_BOOL(passesSolids, false));

/// The behaviour that lets the room lend a dynamic body to the client that runs into it, so that it gives way
/// at once. The room takes it back when it has come to rest, is `range` metres from that player, or is
/// reported faster than `speed` metres a second plus what falls and the room's own pushes explain.
TD_TRAIT(td_lendable, "tdLendable",
         TD_F32(speed, 15, TD_RANGE(1, TD_MAX_SPEED, 0.5)),
         TD_F32(range, 20, TD_RANGE(2, 1000, 1)));
// clang-format on
