// What the engine's own code needs of a td_rig, beyond the public API.
#pragma once

#include "net/client.h"
#include "net/host.h"
#include "net/line.h"

#include <tandem/testing.h>

// Each is NULL when played alone.
tdi_client *tdi_rig_client(const td_rig *rig, uint32_t player);
tdi_host *tdi_rig_host(const td_rig *rig);

// Holds a td_input for each of the players that the rig began with, and runs one tick.
bool tdi_rig_tick(td_rig *rig, const td_input *inputs, td_error *error);
