// Prediction: a client runs Both systems some steps ahead of the room, so its player waits for nothing.
//
//     TD_TRAIT(Gun, "gun", TD_PREDICTED, TD_I64(readyAt, 0));
//
//     static void fire(const td_step *step) {                  // .side = TD_BOTH
//         TD_UPDATE_EACH(step->world, it, TD_WITH(Gun, gun)) {
//             if (td_predicts(step->world, it.entity) && gun->readyAt <= step->number &&
//                 TD_INPUT_OF(step->world, it.entity, td_input).action) {
//                 gun->readyAt = step->number + td_steps(0.5f);
//                 td_entity shot = td_spawn_predicted(step, td_owner(step->world, it.entity));
//                 ...
//
// The client keeps what its systems wrote to TD_PREDICTED traits in each step. When the room's word for a
// step differs, the client goes back to that word and replays its Both systems up to the present.
#pragma once

#include "player.h"

/// The room moves this entity, and a client predicts how: its owner's client or, if `byAll`, each one, which
/// suits a lift. td_simulates is true there. Its td_transform, td_velocity and td_sensors are then predicted,
/// as is any nameless TD_PREDICTED trait on its owner's client. It must not be a dynamic body.
TD_TRAIT(td_predicted, "tdPredicted", TD_BOOL(byAll, false));

/// Whether a Both system is to step the entity's TD_PREDICTED traits here: always in a room or alone, and on
/// the client of its td_owner. A system that predicts what its player does to a door need not ask.
TD_API bool td_predicts(td_world *world, td_entity entity);

/// Whether the running step is being run again in a rollback. Only Both systems run then. Events that they
/// emit reach no Client system, and what they make with td_spawn is destroyed, so most need not ask.
TD_API bool td_is_replaying(const td_world *world);

/// Spawns an entity that `player` owns and whose movement they predict. Their client spawns a local one,
/// which the room's replaces, or which goes if the room makes none in that step. Other clients get TD_NONE,
/// which every call takes. Call it from a Both system. For player 0 it is the room's own td_spawn.
TD_API td_entity td_spawn_predicted(const td_step *step, uint32_t player);

/// What matches a predicted spawn with the room's. `ordinal` counts the player's spawns in the step, from 0.
TD_TRAIT(td_spawn_key, "tdSpawnKey", TD_U32(player, 0), TD_I64(step, 0), TD_U32(ordinal, 0));

/// Destroys an entity, from a Both system. A client cannot destroy the room's, so there it loses its named
/// TD_PREDICTED traits, gets td_vanished and is not drawn, until the room confirms or reverts that.
TD_API void td_destroy_predicted(const td_step *step, td_entity entity);

/// On a client: it expects the room to destroy this entity.
TD_TAG(td_vanished, "tdVanished", TD_PREDICTED);
