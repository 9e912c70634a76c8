// What a room tells the client that moves a body. It is a trait, so it travels with the step that made it.
#pragma once

#include "step/players.h"

#include <tandem/transform.h>
#include <tandem/world.h>

enum { TDI_PUSH_PARTS = 6 };

// clang-format off
// On a body that the client of `player` moves.
//
// Each time that the room puts the body somewhere (a handover, a teleport, a set-back), `epoch` becomes that
// step's number. The client then takes the four values once, unless a client before it has (`isTaken`), and the
// room drops moves that name another epoch. A loan starts at epoch 0, from the borrower's own values.
//
// A change to the velocity alone is a push, which drops nothing. `pushes` is the wrapping sum of them in this
// epoch, linear and angular, in TDI_VELOCITY_UNITS; the client adds what is new to its own velocity. A change
// to the rotation alone sets `turnedAt` to its step.
TD_TRAIT(tdi_ruling, "tdRuling",
         TD_U32(player, 0),
         TD_I64(epoch, 0),
         TD_BOOL(isTaken, false),
         TD_U32(setBacks, 0),
         TD_VEC3(position, 0, 0, 0),
         TD_QUAT(rotation),
         TD_VEC3(linear, 0, 0, 0),
         TD_VEC3(angular, 0, 0, 0),
         TD_ARRAY(uint32_t, pushes, TDI_PUSH_PARTS),
         TD_I64(turnedAt, 0));
// clang-format on

// On a walker that a room carries along with the body under it, so that clients draw it there.
TD_TRAIT(tdi_footing, "tdFooting", TD_REF(ground));

// On a td_lendable that is lent or was lately: nobody else may borrow it before step `freeAt`.
TD_TRAIT(tdi_loan, "tdLoan", TD_I64(freeAt, 0));

// What was pushed between two of a ruling's sums.
td_velocity tdi_pushes_between(const uint32_t from[TDI_PUSH_PARTS], const uint32_t to[TDI_PUSH_PARTS]);
