// Who may join a room, and who they are. docs/rooms.md describes join tokens.
//
//     TD_TRAIT(Pass, "pass", TD_SERVER_ONLY, TD_BOOL(isTester, false));
//
//     static bool admitTesters(td_world *world, const td_applicant *applicant, td_error *refusal) {
//         const Pass *pass = applicant->claims;
//         return pass->isTester || td_fail(refusal, TD_BAD_CALL, "this room is for testers");
//     }
//
//     TD_ADMISSION(b, admitTesters, .claims = TD_TRAIT_OF(Pass));
#pragma once

#include "game.h"
#include "world.h"

#define TD_MAX_IDENTITY 255 ///< Bytes in an identity's id, and in its name.

/// On the seat of a player who joined with a signed token, from the step in which td_joined is heard. `id` is
/// the token's "sub", which names the same person on every visit. No client is sent it.
TD_TRAIT(td_identity, "tdIdentity", TD_SERVER_ONLY, TD_STRING(id, ""), TD_STRING(name, ""));

/// On the seat of a player who has ever been away: their connection has dropped, or has been silent for three
/// seconds. While they are, they keep what they control and their inputs are at rest.
TD_TRAIT(td_presence, "tdPresence", TD_BOOL(isAway, false));

/// Someone who asks to join. Its pointers last as long as the call.
typedef struct td_applicant {
    const char *room;     ///< The name in the room's link.
    td_identity identity; ///< Verified. Its id is "" for a guest, who has no token.
    const void *claims;   ///< The admission's `claims` trait: the token's claims over its defaults.
    uint32_t player;      ///< The seat that this identity has here already and would take over, or 0.
} td_applicant;

/// Returns true to let the applicant in. Otherwise they are shown the message that it leaves in `refusal`.
/// It runs in the room between steps and is not part of a replay, so it must only read the world. It is not
/// asked again when a player reconnects, nor in a game that is played alone.
typedef bool td_admit_fn(td_world *world, const td_applicant *applicant, td_error *refusal);

typedef struct td_admission_def {
    uint32_t size;
    td_admit_fn *admit;     ///< NULL lets everyone in.
    const td_trait *claims; ///< If set, it is filled from the token by field name, and put on the seat.
    td_source source;
} td_admission_def;

/// Lists the game's check on joining. A game has at most one.
#define TD_ADMISSION(builder, function, ...) \
    td_list_admission(                       \
        builder, &(td_admission_def){        \
                     .size = sizeof(td_admission_def), .admit = (function), .source = TD_HERE, __VA_ARGS__})
TD_API void td_list_admission(td_builder *builder, const td_admission_def *def);
