// The movement filter: a room judges each move of a body that a client simulates. It runs inside the step and
// keeps its state in traits, so a recording holds the moves as they came and replays to the same verdicts.
#pragma once

#include "step/moves.h"

#include <tandem/step.h>

void tdi_list_filter(td_builder *builder);

// The physics plugin's hooks.
bool tdi_is_moved_trait(td_world *world, td_entity entity, const td_trait *trait);
bool tdi_take_move_command(td_world *world, uint32_t player, td_entity entity, const tdi_move *move);

// Call it when an entity's body or authority has changed.
void tdi_follow_mover(td_world *world, td_entity entity);

// Each rules on what the room has done to those bodies, and then on their moves. Props go before Rapier
// steps, so that their stand-ins move in it, and walkers after, as they do on their clients.
void tdi_filter_props(const td_step *step);
void tdi_filter_walkers(const td_step *step);
