// Moving the running rooms to a new build. `def` has its game, its content and its first scene.
#pragma once

#include "dev/devtools.h"
#include "dev/trial.h"

// In a trial: opens the first scene, moves each room, and runs a few steps of each. A step's error does not
// fail it, since a room goes on after one.
bool tdi_rehearse_reload(tdi_devtools *devtools, const td_world_def *def, tdi_trial *trial, td_error *error);

// A new world for each room, in the order of their list.
typedef TDI_ARRAY(td_world *) tdi_world_list;

// Makes them all, or none. The rooms are left as they were.
bool tdi_prepare_reload(tdi_devtools *devtools, const td_world_def *def, tdi_world_list *worlds,
                        td_error *error);

// Gives each room its world, and frees the list. It fails only when memory runs out, and then some rooms may
// still need the old build.
bool tdi_finish_reload(tdi_devtools *devtools, tdi_world_list *worlds, td_error *error);
