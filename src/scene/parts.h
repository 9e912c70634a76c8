// A model's parts as entities. Each is the child of the part above it, or else of the entity with the model.
#pragma once

#include "scene/declare.h"

// Opens the node for `def->part` of the nearest entity, `offset` from where it rests, having declared those
// on the way to it. One that is declared already is opened again.
bool tdi_open_model_part(td_scene *scene, const td_node_def *def, td_transform offset);

// Lists their traits and views.
void tdi_list_model_parts(td_builder *b);
