// Eight behaviours that compose on any entity. `health` and `respawn` are in health.h.
//
//     TD_ENTITY(s, .key = "coin", .position = {0, 0.6f, -3}, .model = "coin") {
//         TD_USE(s, td_spin, .speed = 3);
//         TD_USE(s, td_bob);
//         TD_USE(s, td_pickup, .reward = 5);
//     }
//
// Distances run from the entity's position to a character's feet, and a tie goes to the lower player number.
// A character that has td_fallen counts for nothing.
#pragma once

#include "../event.h"
#include "../spatial.h"
#include "characters.h"
#include "health.h"

#define TD_MAX_TRACK_POINTS 256

/// Needs td_physics_plugin and td_characters_plugin. List it after them.
TD_API const td_plugin td_behaviours_plugin;

/// The standing character whose feet are nearest to `point`.
TD_API td_found td_nearest_character(td_world *world, td_vec3 point);

// clang-format off
/// Client. Turns the drawing about the world's y, at `speed` radians a second.
TD_TRAIT(td_spin, "spin", TD_F32(speed, 1, TD_RANGE(-100, 100, 0.1)));

/// Client. Lifts and lowers the drawing by `height` metres each way, along a sine of `speed` radians a second.
/// With a kinematic collider it is the entity that moves, in the room as on clients.
TD_TRAIT(td_bob, "bob",
         TD_F32(height, 0.2f, TD_RANGE(0, 100, 0.05)),
         TD_F32(speed, 2, TD_RANGE(-100, 100, 0.1)));

/// Server. Adds `reward` to the wallet of the nearest character within `radius`, and destroys the entity.
TD_TRAIT(td_pickup, "pickup",
         TD_U32(reward, 1),
         TD_F32(radius, 1, TD_RANGE(0, 1000, 0.1)));

/// Heard by everyone. `entity` is gone, and was at `position`.
TD_EVENT(td_picked_up, "pickedUp",
         TD_REF(entity), TD_REF(character), TD_U32(player, 0), TD_U32(reward, 0), TD_VEC3(position, 0, 0, 0));

/// Server. A press of the interact key adds 1 to the `uses` of the nearest one that the character has within
/// its `radius` and in sight. That player's screen shows its `prompt`.
TD_TRAIT(td_interact, "interact",
         TD_STRING(prompt, ""),
         TD_F32(radius, 2, TD_RANGE(0, 1000, 0.1)),
         TD_U32(uses, 0));

/// Heard by everyone. `uses` counts this one.
TD_EVENT(td_interacted, "interacted",
         TD_REF(entity), TD_REF(character), TD_U32(player, 0), TD_U32(uses, 0));

/// Client, with the callbacks "show" and "hide". Every td_interact prompts as if it had this with its defaults.
/// The prompt is drawn `height` metres above the entity's position, unless `drawn` is false.
TD_TRAIT(td_interact_prompt, "interactPrompt",
         TD_F32(height, 1.5f, TD_RANGE(-100, 100, 0.1)),
         TD_BOOL(drawn, true));

/// On the td_interact that this screen's player would use.
TD_TAG(td_prompting, "prompting", TD_LOCAL);

/// Client, with the callbacks "enter" and "exit": this screen's character came within `radius`, or ceased to
/// be. Each enter has exactly one exit, and by then the entity may be gone.
TD_TRAIT(td_trigger, "trigger", TD_F32(radius, 2, TD_RANGE(0, 1000, 0.1)));

/// On a td_trigger, from its enter to its exit.
TD_TAG(td_entered, "entered", TD_LOCAL);

/// Server. Walks at `speed` metres a second toward the nearest character within `range`, round obstacles, and
/// stops at `reach`. An entity without a td_body is given one.
TD_TRAIT(td_chase, "chase",
         TD_F32(speed, 2.5f, TD_RANGE(0, 100, 0.1)),
         TD_F32(reach, 1.5f, TD_RANGE(0, 1000, 0.1)),
         TD_F32(range, 30, TD_RANGE(0, 10000, 1)));

/// Both. Moves along the world positions `points` at `speed` metres a second: round and round, or back and
/// forth if `loop` is false. `distance` is how far it is into its round trip from the first point; write it to
/// move the entity. A fixed collider becomes kinematic, and carries whoever stands on it.
TD_TRAIT(td_track_mover, "trackMover",
         TD_LIST(td_vec3, points, TD_MAX_TRACK_POINTS, TD_RANGE(-TD_MAX_DISTANCE, TD_MAX_DISTANCE, 0.1)),
         TD_F32(speed, 2, TD_RANGE(-TD_MAX_SPEED, TD_MAX_SPEED, 0.1)),
         TD_BOOL(loop, true),
         TD_F32(distance, 0));
// clang-format on
