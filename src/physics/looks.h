// The views of colliders and walkers.
#pragma once

#include <tandem/view.h>

// Fallbacks, which draw the bare shape in the entity's material.
void tdi_draw_collider(td_view *view);
void tdi_draw_capsule(td_view *view);

// Draws a walker's model, facing as the walker does and playing the clip that suits its motion.
void tdi_draw_walker(td_view *view);
