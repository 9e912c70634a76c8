// Finds the contacts that begin and end.
#pragma once

#include "physics/touches.h"

// Each notes that a body's contacts must be looked at again. With its `pose`, Rapier need not be asked for
// that. A NULL `def` says that the body has gone.
void tdi_stir_body(td_world *world, tdi_touches *touches, uint64_t id);
void tdi_carry_body(td_world *world, tdi_touches *touches, uint64_t id, td_transform pose);
void tdi_redefine_body(td_world *world, tdi_touches *touches, uint64_t id, const tdi_body_def *def);

// False if Rapier has no such body. It spares the adapter a summary, with its bounds.
bool tdi_find_layers_of(const tdi_touches *touches, uint64_t id, tdi_layers *layers);

// The system. It runs once bodies and walkers have moved.
void tdi_report_contacts(const td_step *step);
