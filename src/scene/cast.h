// Deciding which views draw an entity.
#pragma once

#include "scene/view.h"

// Gives the entity's figure the views that it should now have, making or removing the figure as need be.
void tdi_cast_figure(tdi_stage *stage, td_entity entity);

void tdi_figure_destroy(tdi_stage *stage, tdi_figure *figure);
