// A tile layer's data, in each form that Tiled saves it.
#pragma once

#include "files/document.h"

// Fills `cells` with exactly `count` tile numbers, row by row from the top left.
bool tdi_read_cells(const tdi_at *layer, uint32_t *cells, size_t count);
