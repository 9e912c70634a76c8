// What the plugin's files share.
#pragma once

#include <tandem/plugins/characters.h>
#include <tandem/step.h>

// On a seat: the load of the scene in which its player last got to a spawn, and their turn at each scene's
// spawns.
TD_TRAIT(tdi_arrival, NULL, TD_U32(loads, 0), TD_U32(turn, 0));

// On a walker that a player runs: for how many more steps its last footing and its last press still count.
TD_TRAIT(tdi_jump_timing, NULL, TD_PREDICTED, TD_I32(footing, 0), TD_I32(press, 0), TD_BOOL(wasHeld, false));

// Removes the characters of players who left, and brings to a spawn each player who is new to the scene.
void tdi_spawn_characters(const td_step *step);

// Turns each player's input into the velocity and facing of the walker that they control.
void tdi_run_characters(const td_step *step);

// Tells a room's movement filter what each client's character can do.
void tdi_limit_characters(const td_step *step);

void tdi_draw_character(td_view *view);
