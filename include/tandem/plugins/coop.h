// Parts for puzzle platformers, in 2D or 3D. Each takes its extent from its entity's collider.
//
//     TD_ENTITY(s, .key = "plate", .position = {3, 0, 0}, .collider = TD_COLLIDER(.size = {2, 0.2f, 2})) {
//         TD_USE(s, td_pressure_plate);
//     }
//     TD_ENTITY(s, .key = "door", .position = {0, 1.5f, -6}, .collider = TD_COLLIDER(.size = {8, 3, 0.4f})) {
//         TD_USE(s, td_door, .plates = TD_ITEMS(td_string, "plate"));
//     }
//
// A shared one answers at once to the player who touches it, and the room checks that they were there. If the
// scene states another authority, the room alone works it. A character that has td_fallen counts for nothing.
#pragma once

#include "../effects.h"
#include "../event.h"
#include "characters.h"

#define TD_MAX_DOOR_PLATES 16
#define TD_MAX_STORY_LINES 64

/// Needs td_physics_plugin and td_characters_plugin. List it after them.
TD_API const td_plugin td_coop_plugin;

// clang-format off
/// Shared. `triggered` while any character or dynamic body rests on it or, if it is a sensor, is in it.
TD_TRAIT(td_pressure_plate, "pressurePlate", TD_BOOL(triggered, false, TD_CLIENT_WRITABLE));

TD_ENUM_TYPE(td_door_needs, TD_CHOICE(TD_NEEDS_ANY, "any"), TD_CHOICE(TD_NEEDS_ALL, "all"));

/// Server. `open` while any, or all, of its `plates` are triggered, and while a walker or a dynamic body is in
/// the doorway. Its collider is then disabled and its model is not drawn. Each of `plates` is a place, looked
/// for beside the door and then beside each of its ancestors. Without any, `open` is the game's to write.
TD_TRAIT(td_door, "door",
         TD_LIST(td_string, plates, TD_MAX_DOOR_PLATES),
         TD_ENUM(td_door_needs, needs, TD_NEEDS_ANY),
         TD_BOOL(open, false));

/// Shared. It is `cracked` once a character has stood on it, and `broken` `seconds` later. Its collider is then
/// disabled and its model is not drawn. The room mends it by writing `broken`.
TD_TRAIT(td_breakable_floor, "breakableFloor",
         TD_F32(seconds, 0.5f, TD_RANGE(0, 3600, 0.1)),
         TD_BOOL(cracked, false, TD_CLIENT_WRITABLE),
         TD_BOOL(broken, false, TD_CLIENT_WRITABLE));

/// Shared, and a sensor. The first character to enter it collects it for everyone. Those who are there to see
/// that get a burst of particles in its `color`, and hear its `sound`. Its model is then not drawn.
TD_TRAIT(td_collectible, "collectible",
         TD_BOOL(collected, false, TD_CLIENT_WRITABLE),
         TD_COLOR(color, 0xffd36b),
         TD_SOUND(sound));

/// Heard by everyone, once for each collectible, when the room has agreed.
TD_EVENT(td_collected, "tdCollected", TD_REF(entity), TD_REF(character), TD_U32(player, 0));

/// Shared, and a sensor. A character that enters it moves `line` on to the next of `lines`, until the last. Every
/// screen shows that in a bubble, while a character is within `range` metres or, at 0, always.
TD_TRAIT(td_storyteller, "storyteller",
         TD_LIST(td_string, lines, TD_MAX_STORY_LINES),
         TD_I32(line, -1, TD_RANGE(-1, TD_MAX_STORY_LINES - 1, 1), TD_CLIENT_WRITABLE),
         TD_STRING(speaker, ""),
         TD_F32(range, 0, TD_RANGE(0, 1000, 0.5)),
         TD_SOUND(sound));

/// On a storyteller: the line that this screen has reached. If news of several comes at once it takes them in
/// turn, and stays on each until the step `until`.
TD_TRAIT(td_telling, "tdTelling", TD_LOCAL, TD_I32(line, -1), TD_I64(until, 0), TD_BOOL(inRange, true));

/// A dynamic body that obeys gravity flips. The client of `player` simulates it or, if it names a
/// `characterType`, the client of the first player who has that type. While there is none, the room does.
TD_TRAIT(td_box, "box", TD_U32(player, 1), TD_STRING(characterType, ""));

// ---- Characters

/// What a character is doing, by its td_sensors and its own up.
TD_ENUM_TYPE(td_stance,
             TD_CHOICE(TD_STANCE_IDLE, "idle"),
             TD_CHOICE(TD_STANCE_RUN, "run"),
             TD_CHOICE(TD_STANCE_PUSH, "push"),  // On the ground, against a wall or a box.
             TD_CHOICE(TD_STANCE_JUMP, "jump"),
             TD_CHOICE(TD_STANCE_BUMP, "bump"),  // In the air, with its head against a ceiling.
             TD_CHOICE(TD_STANCE_FALL, "fall"));

/// The run of a sprite sheet's frames that shows a stance.
TD_RECORD(td_stance_clip, TD_ENUM(td_stance, stance, TD_STANCE_IDLE), TD_U32(frame, 0), TD_U32(frames, 1),
          TD_F32(fps, 10));

/// Server. On a td_character_spawn, which gives it to the characters that appear there. Those of a `reversed` type
/// fall upward. With an `image` they are drawn as a sprite `height` metres high, which faces right and stands on
/// its lower edge. The first of `clips` stands in for a stance that has none. `bodyHeight`, unless it is 0, goes
/// into their td_body.
TD_TRAIT(td_character_type, "characterType",
         TD_STRING(name, ""),
         TD_BOOL(reversed, false),
         TD_F32(bodyHeight, 0, TD_RANGE(0, TD_MAX_WALKER_HEIGHT, 0.1)),
         TD_IMAGE(image),
         TD_F32(height, 1.5f, TD_RANGE(0.01, 1000, 0.1)),
         TD_I16(layer, 5),
         TD_LIST(td_stance_clip, clips, 16),
         TD_SOUND(jumpSound), TD_SOUND(landSound), TD_SOUND(bumpSound), // Each plays once,
         TD_SOUND(runSound));                                           // and this one loops.
// clang-format on

/// The stance of the walker that a view draws. The view runs again as that walker moves.
TD_API td_stance td_view_stance(td_view *view);

// ---- Gravity flips

/// Server. One entity of a scene may have it. When every character has td_voted, gravity turns over for them
/// and for each td_box, and the votes are cleared. If `byAction`, the action key casts a vote or takes it
/// back. `votes` and `voters` are for showing.
TD_TRAIT(td_gravity_vote, "gravityVote", TD_BOOL(flipped, false), TD_BOOL(byAction, true), TD_U32(votes, 0),
         TD_U32(voters, 0));

/// On a character whose player wants gravity to flip. The room's systems may add and remove it.
TD_TAG(td_voted, "tdVoted");

/// Heard by everyone when a td_gravity_vote's `flipped` has changed, by a vote or by a system's write.
TD_EVENT(td_gravity_flipped, "tdGravityFlipped", TD_BOOL(flipped, false));

// ---- Coming back

/// Server. A character or a td_box that leaves this box about the entity, along the world's axes, is sent
/// back. Of several, it must be outside them all.
TD_TRAIT(td_world_bounds, "worldBounds", TD_VEC3(size, 100, 100, 100, TD_RANGE(0, 2 * TD_MAX_DISTANCE, 1)));

/// Teleports a character to its spawn, or a td_box to where it began. False if it is neither, or has no
/// spawn.
TD_API bool td_send_back(td_referee *referee, td_entity entity);

/// Heard by everyone. `position` is where the entity was.
TD_EVENT(td_sent_back, "tdSentBack", TD_REF(entity), TD_VEC3(position, 0, 0, 0));
