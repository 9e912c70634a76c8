// What the files of the npcs plugin share.
#pragma once

#include <tandem/player.h>
#include <tandem/plugins/npcs.h>
#include <tandem/query.h>
#include <tandem/scene.h>
#include <tandem/view.h>

// The seat of a player who is talking to it, or TD_NONE.
td_entity tdi_find_talker(td_world *world, td_entity npc);

void tdi_list_routines(td_builder *b);
void tdi_list_dialogue(td_builder *b);
