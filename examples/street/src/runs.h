#pragma once

#include <tandem/plugins/behaviours.h>
#include <tandem/plugins/rounds.h>
#include <tandem/tandem.h>

// On a seat, and so in its player's save: the rounds that were won while they were there.
TD_TRAIT(Runs, "runs", TD_SAVED, TD_U32(won, 0));

extern const td_plugin runs_plugin;
