// Gives each player a character: a walker that their input moves.
//
//     TD_USE_PLUGIN(b, td_physics_plugin);
//     TD_USE_PLUGIN(b, td_characters_plugin, TD_PROPS(td_characters_options, .speed = 7));
#pragma once

#include "../physics.h"
#include "../step.h"
#include "health.h"

/// Needs td_physics_plugin.
TD_API const td_plugin td_characters_plugin;

// clang-format off
/// The plugin's options. A character runs at `speed` metres a second, which it reaches and loses at
/// `acceleration`, and turns at `turnSpeed` radians a second. A jump still counts up to `jumpLate` seconds
/// after it has run off a ledge, or `jumpEarly` before it lands. `stepHeight`, `maxSlope` and `solid` go into
/// its td_body, so `solid` characters block each other. In a `sideOn` game they run along x alone, and turn
/// round at once.
TD_TRAIT(td_characters_options, "characters",
         TD_F32(speed, 5, TD_RANGE(0, 100, 0.5)),
         TD_F32(acceleration, 50, TD_RANGE(0, 10000, 1)),
         TD_F32(turnSpeed, 14, TD_RANGE(0, 200, 1)),
         TD_F32(jumpHeight, 1.2f, TD_RANGE(0, 50, 0.1)),
         TD_F32(stepHeight, 0.6f, TD_RANGE(0, 50, 0.05)),
         TD_F32(maxSlope, 50 * TD_PI / 180, TD_RANGE(0, 1.5, 0.01)),
         TD_F32(jumpLate, 0, TD_RANGE(0, 1, 0.05)),
         TD_F32(jumpEarly, 0.1f, TD_RANGE(0, 1, 0.05)),
         TD_BOOL(solid, false),
         TD_BOOL(sideOn, false));
// clang-format on

/// Who decides where a character is. Its player's client does, and the room checks that; or the room does,
/// from the player's inputs, and their client predicts it.
TD_ENUM_TYPE(td_mover, TD_CHOICE(TD_MOVED_BY_CLIENT, "client"), TD_CHOICE(TD_MOVED_BY_ROOM, "room"));

/// The behaviour that marks where characters appear, facing as it faces. Players take a scene's spawns in
/// turn, and a newcomer takes one that a leaver left emptier. A character is drawn as `model`, or as a plain
/// figure if that is empty.
TD_TRAIT(td_character_spawn, "characterSpawn", TD_MODEL(model),
         TD_ENUM(td_mover, movedBy, TD_MOVED_BY_CLIENT));

/// The spawn of a player's character, or TD_NONE. Only the room knows it.
TD_API td_entity td_spawn_of(td_world *world, td_entity character);

/// Gives each character that lacks `T` a copy of its spawn's, if that has one. A plugin calls it from a
/// Server system in TD_INPUT, so that a scene can outfit characters by putting the plugin's behaviour on
/// their spawn.
#define TD_OUTFIT_CHARACTERS(step, T) td_outfit_characters(step, TD_TRAIT_OF(T))
TD_API void td_outfit_characters(const td_step *step, const td_trait *trait);

/// On the walker that was made for a player. It goes when they leave.
TD_TRAIT(td_character, "character", TD_U32(player, 0));

/// What a character has collected.
TD_TRAIT(td_wallet, "wallet", TD_U32(coins, 0));

/// Multiplies the speed at which a character runs.
TD_TRAIT(td_pace, "pace", TD_F32(factor, 1, TD_RANGE(0, 20, 0.1)));

// These act on any walker, and reach one that a client owns with the room's next frame. Each returns false if
// the entity is no walker, and also keeps an error if a value is not finite or out of range.

/// Adds to its velocity. A character loses the level part again at its `acceleration`.
TD_API bool td_push_character(td_referee *referee, td_entity character, td_vec3 velocity);

/// Slows it below 1 and speeds it up above, until this is called again.
TD_API bool td_set_character_pace(td_referee *referee, td_entity character, float factor);

/// Puts its feet at `to`, at rest and facing as `to` does. It is upright, or upside down if `to` is.
TD_API bool td_teleport_character(td_referee *referee, td_entity character, td_transform to);

/// Teleports a player's character to their spawn. False too if the scene has none.
TD_API bool td_return_to_spawn(td_referee *referee, td_entity character);
