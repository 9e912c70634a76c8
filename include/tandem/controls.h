// Binding keys to actions. An action is a boolean or number field of a TD_PLAYER_INPUT trait, so it reaches
// the room, is predicted and is recorded as any input is:
//
//     TD_TRAIT(Weapons, "weapons", TD_PLAYER_INPUT, TD_BOOL(fire, false));
//
//     TD_DRAW(s, td_binding, .action = "fire", .keys = "MouseLeft KeyQ PadRT", .label = "Fire");
//
// It goes by the field's name or, if two inputs have that field, as "weapons.fire". td_input's are bound
// from the start: moveX, moveZ, jump, interact and action.
#pragma once

#include "player.h"
#include "view.h"

/// While it is drawn, each of `keys` adds `value` to `action` when held. It replaces the usual keys for that
/// action and value, and takes its own from whatever they usually do. So a view rebinds by drawing another.
///
/// `keys` are separated by spaces:
///   - a key's place on the keyboard, as KeyboardEvent.code names it: KeyQ, Digit1, Space, ShiftLeft, ArrowUp
///   - MouseLeft, MouseMiddle, MouseRight
///   - PadA, PadB, PadX, PadY, PadLB, PadRB, PadLT, PadRT, PadBack, PadStart, PadLS, PadRS, PadUp, PadDown,
///     PadLeft, PadRight
///   - StickLeft, StickRight, StickUp, StickDown: a gamepad's left stick, or the one on a touch screen
///
/// With a `label` it is shown in the hint of the controls, and has a button on a touch screen.
TD_TRAIT(td_binding, "binding", TD_STRING(action, ""), TD_STRING(keys, ""), TD_F32(value, 1),
         TD_STRING(label, ""));

/// Where the player points, for a game that lists it with TD_LIST_TRAIT. That is the mouse, the last tap, or
/// the middle of the screen with a gamepad or TD_LOOK_LOCKED. `from` is at the camera. `at` is on the first
/// collider or walker along the way, or 200 m off; with a side camera it is where z is 0.
TD_TRAIT(td_pointer, "tdPointer", TD_PLAYER_INPUT,
         TD_VEC3(from, 0, 0, 0, TD_RANGE(-100000, 100000, 0), TD_PRECISION(1.0 / 128)),
         TD_VEC3(at, 0, 0, 0, TD_RANGE(-100000, 100000, 0), TD_PRECISION(1.0 / 128)));
