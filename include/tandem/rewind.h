// Lag compensation: a Server system asks about the bodies as a player saw them.
//
//     TD_USE_PLUGIN(b, td_rewind_plugin);
//     ...
//     td_hit hit = td_cast_ray(world, eye, aim, 100,
//                              TD_BODY_FILTER(.kinds = TD_FIND_COLLIDERS | TD_FIND_WALKERS, .ignore = self,
//                                             .seen_by = player));
//
// The answer is of the player's screen when they gave the input that the running step acts on. What a client
// says that it saw is a command, so snapshots and replays give the same answers. Played alone there is no
// lag to make up for. On that player's own client a cast meets walkers where they are drawn.
#pragma once

#include "casts.h"

/// Keeps a room's history of walkers, and each player's lag. Needs td_physics_plugin.
TD_API const td_plugin td_rewind_plugin;

/// The plugin's options. A player who is more than `limit` seconds behind is answered as of that long ago.
TD_TRAIT(td_rewind_options, "tdRewind", TD_F32(limit, 0.5f, TD_RANGE(0, 1, 0.05)));

/// The step that the player saw, with its fraction, held to the limit.
TD_API double td_seen_step(td_world *world, uint32_t player);

/// Where the player saw an entity that has a body. Any other is where it is now.
TD_API td_vec3 td_seen_position(td_world *world, uint32_t player, td_entity entity);
