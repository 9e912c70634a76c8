// Who may change what: telling entities apart, proposing changes to shared ones, and guarding those changes.
//
//     static void collect(const td_step *step) {            // a Both system
//         ...
//         TD_PROPOSE(step, td_owner(world, character), gem, Gem, .collected = true);
//     }
//
//     static bool may_collect(const td_write *write) {      // TD_GUARD(b, Gem, may_collect);
//         const Gem *proposed = write->proposed;
//         return proposed->collected && is_near(write->world, write->body, write->entity);
//     }
//
// td_authority itself is in world.h, and the limits on a client's moves are in moves.h.
#pragma once

#include "player.h"
#include "transform.h"

typedef enum td_relation {
    TD_RELATION_REMOTE, ///< The room or another player has it, and it follows the stream.
    TD_RELATION_LOCAL,  ///< This player's client simulates it. So is any entity from the local range.
    TD_RELATION_SHARED, ///< Any player may propose a change to it.
} td_relation;

/// What an entity is to the player whose screen this is, with the same answer when they play alone. To a
/// room, the entities that it has not given away are local.
TD_API td_relation td_relation_to(td_world *world, td_entity entity);

/// Gives an entity to a player's client, or to the room if `player` is 0. Writes that the last owner sent
/// before are dropped, and the new owner starts from the room's values. False if either is not there.
TD_API bool td_hand_over(td_referee *referee, td_entity entity, uint32_t player);

/// Puts an entity at `to` and stops it. That stands against its owner's reports in flight, and nobody draws
/// it on the way there. False if it is gone; a value that is not finite is also an error.
TD_API bool td_teleport(td_referee *referee, td_entity entity, td_transform to);

// ---- Shared entities

/// Proposes, for `player`, a change to client-writable fields of a shared entity. Call it from a Both or a
/// Client system. It returns whether this machine took the proposal up:
///
/// - That player's client shows the change at once, and holds it against older states until the room has
///   answered. It is undone if a guard refuses it, or if the fields had changed in the room meanwhile. Fields
///   with a TD_PRECISION are not compared, so on those the last write wins.
/// - The room and the other clients do nothing, and wait to hear of it.
/// - Played alone, the guards run at once, or for a Client system as the next step begins.
///
/// Player 0 is the room, whose write needs no guard and is made by no client.
#define TD_PROPOSE(step, player, entity, T, ...) td_propose(step, player, entity, TD_PROPS(T, __VA_ARGS__))
TD_API bool td_propose(const td_step *step, uint32_t player, td_entity entity, td_props props);

/// Whether this client has proposed a change to the entity's `T` that the room has not answered.
#define TD_IS_PENDING(world, entity, T) td_is_pending(world, entity, TD_TRAIT_OF(T))
TD_API bool td_is_pending(td_world *world, td_entity entity, const td_trait *trait);

/// A client's write as a guard sees it. The fields are client-writable, finite and in range.
typedef struct td_write {
    td_world *world; ///< The room's, in which the moves that the player made before have been applied.
    uint32_t player;
    td_entity body; ///< What that player controls, or TD_NONE.
    td_entity entity;
    const void *old;      ///< The whole record, as it is
    const void *proposed; ///< and as it would be.
} td_write;

/// Returns whether the write may be made. It reads the world and must not change it.
typedef bool td_guard_fn(const td_write *write);

/// Lists the trait `T`, and a check on each client's write to it, whether the entity is shared or that
/// client's own. All of a trait's guards must agree. No client may write a shared entity's td_transform or
/// td_velocity unless the game guards that trait.
#define TD_GUARD(builder, T, function) td_list_guard(builder, TD_TRAIT_OF(T), function)
TD_API void td_list_guard(td_builder *builder, const td_trait *trait, td_guard_fn *guard);

/// Heard by the room's systems when a player's write has changed the named trait of a shared entity.
TD_EVENT(td_accepted, "tdAccepted", TD_SERVER_ONLY, TD_U32(player, 0), TD_REF(entity), TD_STRING(trait, ""));

// ---- Refusals

// clang-format off
TD_ENUM_TYPE(td_refusal,
             TD_CHOICE(TD_REFUSED_NOT_THEIRS, "notTheirs"), // The entity or a field is not theirs to write.
             TD_CHOICE(TD_REFUSED_BAD_VALUE, "badValue"),   // Not finite, or out of range.
             TD_CHOICE(TD_REFUSED_BY_GUARD, "guard"),
             TD_CHOICE(TD_REFUSED_TOO_FAST, "tooFast"),
             TD_CHOICE(TD_REFUSED_FLYING, "flying"),
             TD_CHOICE(TD_REFUSED_THROUGH_SOLID, "throughSolid"));
// clang-format on

/// Heard by the room's systems when it has refused a player's write or move. A few prove nothing: an honest
/// write can arrive just after its entity has gone.
TD_EVENT(td_refused, "tdRefused", TD_SERVER_ONLY, TD_U32(player, 0), TD_REF(entity),
         TD_ENUM(td_refusal, reason, TD_REFUSED_NOT_THEIRS));

/// How many of a player's commands and moves the room has refused since they joined.
TD_API uint64_t td_refusals_of(td_world *world, uint32_t player);
