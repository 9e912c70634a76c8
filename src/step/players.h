// Seating players, for the commands that do it. Both return false if the command must be refused.
#pragma once

#include <tandem/player.h>

bool tdi_seat_player(td_world *world, uint32_t player);
bool tdi_unseat_player(td_world *world, uint32_t player);

// After a reload: gives each seat the inputs that the old build lacked.
void tdi_give_new_inputs(td_world *world);
