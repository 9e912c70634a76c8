// Players' seats, and what they have authority over.
#pragma once

#include <tandem/player.h>

// The player whose client has authority over the entity, or 0.
static inline uint32_t tdi_holder_of(td_world *world, td_entity entity) {
    td_authority authority = TD_GET(world, entity, td_authority);
    return authority.mode == TD_AUTHORITY_CLIENT ? authority.owner : 0;
}

// For the commands that do it. Both return false if the command must be refused.
bool tdi_seat_player(td_world *world, uint32_t player);
bool tdi_unseat_player(td_world *world, uint32_t player);

// After a reload: gives each seat the inputs that the old build lacked.
void tdi_give_new_inputs(td_world *world);
