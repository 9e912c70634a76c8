// The far half of the street, where each of the engine's behaviours has something to do.
#pragma once

#include <tandem/plugins/behaviours.h>
#include <tandem/tandem.h>

// A td_interact that throws out `coins` when used, and stays open for `seconds`.
TD_TRAIT(Chest, "chest", TD_U32(coins, 6, TD_RANGE(0, 32, 1)), TD_F32(seconds, 10, TD_RANGE(0, 600, 1)),
         TD_F32(open, 0), TD_I64(shutTick, -1)); // The step on which it shuts, or -1.

// Nips a character who comes too close, and is hurt by one who lands on it.
TD_TRAIT(Slime, "slime", TD_F32(nip, 20, TD_RANGE(0, 100, 5)), TD_I64(readyTick, 0));

extern const td_plugin chests_plugin, slimes_plugin, hud_plugin, flourishes_plugin;

// A prefab.
void coin(td_scene *s);

void playground(td_scene *s);

// Birdsong and falling petals.
void ambience(td_scene *s);
