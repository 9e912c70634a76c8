// What the game's files share. Each prefab is a class of object in the maps, and its props are that object's
// properties. A map fills in `size`.
#pragma once

#include <tandem/plugins/coop.h>
#include <tandem/tandem.h>

#define EARSHOT 30 // Metres.

// Sol falls down and Luna falls up, until they vote otherwise.
TD_ENUM_TYPE(Who, TD_CHOICE(SOL, "sol"), TD_CHOICE(LUNA, "luna"));

// The class of a whole map. `next` is the scene that follows, and `flips` lets the players vote.
TD_TRAIT(Level, "level", TD_VEC3(size, 40, 14, 2), TD_STRING(title, ""), TD_STRING(next, ""),
         TD_BOOL(flips, false), TD_BOOL(isLast, false));

// On the level's entity. `finishedAt` is the step in which both were in their portals, or 0.
TD_TRAIT(Progress, "progress", TD_U32(players, 0), TD_U32(gems, 0), TD_U32(allGems, 0),
         TD_I64(finishedAt, 0));

// On TD_ROOT: the gems of the levels that have been finished.
TD_TRAIT(Journey, "journey", TD_U32(gems, 0), TD_U32(allGems, 0));

TD_TRAIT(Portal, "portal", TD_VEC3(size, 2, 3, 2), TD_ENUM(Who, who, SOL), TD_BOOL(isReached, false));
TD_TRAIT(Lantern, "lantern", TD_BOOL(isLit, false));

TD_TRAIT(Retry, "retry", TD_PLAYER_INPUT, TD_BOOL(retry, false));

// The `name` of each one's td_character_type.
static inline const char *name_of(Who who) {
    return td_choices_of_Who[who];
}

static inline td_color color_of(Who who) {
    return who == SOL ? 0xffab52 : 0x8fd8ff;
}

// The frames of assets/things.png.
enum {
    FRAME_GEM = 0,
    FRAME_PLATE = 8,
    FRAME_BUTTON_UP,
    FRAME_BUTTON_DOWN,
    FRAME_SLAB,
    FRAME_CRACKED_SLAB,
    FRAME_CRATE = 14,
    FRAME_SPARK,
    FRAME_LANTERN,
    FRAME_LIT_LANTERN,
    FRAME_BALLOT = 19,
};

// Sprite layers. A map's own are multiples of 10, and the characters' is 5.
enum { LAYER_GLOW = 1, LAYER_SCENERY, LAYER_THINGS, LAYER_FRONT, LAYER_BALLOT = 50 };

// A sprite that turns with its entity, which hangs from the ceiling if the map has it upside down.
#define SPRITE(where, ...) TD_DRAW(where, td_sprite, .facing = TD_FACE_ENTITY, __VA_ARGS__)
#define GLOW(where, ...) TD_DRAW(where, td_sprite, .image = "glow", .layer = LAYER_GLOW, __VA_ARGS__)

// Declares, on the level's entity, the camera and all that is behind the tiles.
void scenery(td_scene *s, td_vec3 size);

extern const td_plugin heroes_plugin, puzzles_plugin, levels_plugin, hud_plugin;
