// Players, what they control, and the commands through which the outside changes a world.
//
// Each player has a seat: an entity that holds td_player and the player's inputs for as long as they stay.
#pragma once

#include "event.h"
#include "spatial.h"

/// An option that makes a trait part of a player's input. Every seat gets it, its floats must declare a
/// precision, and it is not sent to other clients.
#define TD_PLAYER_INPUT (TD_FLAG_, TD_TRAIT_INPUT)

/// The input that every game has. `moveX` is to the right and `moveZ` backward, as seen when facing `yaw`.
TD_TRAIT(td_input, "input", TD_PLAYER_INPUT, TD_F32(moveX, 0, TD_RANGE(-1, 1, 0), TD_PRECISION(1.0 / 64)),
         TD_F32(moveZ, 0, TD_RANGE(-1, 1, 0), TD_PRECISION(1.0 / 64)),
         TD_F32(yaw, 0, TD_RANGE(-4, 4, 0), TD_PRECISION(1.0 / 1024)),
         TD_F32(pitch, 0, TD_RANGE(-2, 2, 0), TD_PRECISION(1.0 / 1024)), TD_BOOL(jump, false),
         TD_BOOL(interact, false), TD_BOOL(action, false));

/// On a seat. Players are numbered from 1. `body` is what the player controls, if anything.
TD_TRAIT(td_player, "player", TD_U32(number, 0), TD_REF(body));

/// On an entity that a player controls. It stays, with no player and no seat, once they let go.
TD_TRAIT(td_control, "control", TD_U32(player, 0), TD_REF(seat));

/// Heard by the room's systems in the step in which a player joins.
TD_EVENT(td_joined, "joined", TD_U32(player, 0), TD_REF(seat));

/// Heard by the room's systems in the step in which a player leaves. `body` has been released.
TD_EVENT(td_left, "left", TD_U32(player, 0), TD_REF(body));

/// The player's seat, or TD_NONE.
TD_API td_entity td_seat(td_world *world, uint32_t player);

/// The player whose screen this is, or 0 in a room.
TD_API uint32_t td_local_player(const td_world *world);

/// The player whose entity this is: the one who sits on it, controls it, has authority over it or spawned it
/// with td_spawn_predicted. Or 0.
TD_API uint32_t td_owner(td_world *world, td_entity entity);

/// The input `T` of whoever controls `entity`, or its defaults.
#define TD_INPUT_OF(world, entity, T) TD_GET(world, TD_GET(world, entity, td_control).seat, T)

/// One boolean or number field of that input, by its name as an action (controls.h). It is 0 if nobody
/// controls the entity. An unknown name is an error.
TD_API double td_action_of(td_world *world, td_entity entity, const char *action);

/// Gives the player's input and camera to `entity`, releasing what either had. False if either is gone.
TD_API bool td_give_control(td_referee *referee, uint32_t player, td_entity entity);

/// Takes `entity` from whoever controls it.
TD_API void td_release_control(td_referee *referee, td_entity entity);

/// The closest entity that a player controls or once controlled, measured to its position, which is at a
/// walker's feet. A tie goes to the lower player number. `search` may be NULL.
TD_API td_found td_nearest_controlled(td_world *world, td_vec3 point, const td_search *search);

// ---- Commands
//
// Each is applied at the start of the next step, in the order submitted, and is what a replay records. One
// that is not allowed by then changes nothing and is counted. Each returns false if it could not be queued.

/// Seats a player. `saved` are `count` traits for the seat, such as those that the player's save held.
TD_API bool td_submit_join(td_world *world, uint32_t player, const td_props *saved, uint32_t count);

/// Unseats a player. The room takes authority over what they held: its `mode` changes, and `owner` stays.
TD_API bool td_submit_leave(td_world *world, uint32_t player);

/// Sets fields of one of the player's inputs, held to their ranges and rounded to their precision. They keep
/// their values until set again.
TD_API bool td_submit_input(td_world *world, uint32_t player, td_props input);

/// A client's write. The entity must be the player's or shared, each field client-writable and in range, and
/// the trait's guards must agree (authority.h).
TD_API bool td_submit_write(td_world *world, uint32_t player, td_entity entity, td_props props);

/// A client's event, which must be TD_FROM_CLIENTS and in range.
TD_API bool td_submit_event(td_world *world, uint32_t player, td_props event);

/// A trusted write, as from an inspector. It adds the trait if need be. Values must be in range.
TD_API bool td_submit_edit(td_world *world, td_entity entity, td_props props);

/// How many commands the world has refused.
TD_API uint64_t td_refused_commands(const td_world *world);
