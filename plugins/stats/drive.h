#pragma once

#include <tandem/plugins/stats.h>

// Writes a stat's value to the field that it drives, or keeps an error that says why there is no such field.
// If it `is_first`, the fields that start as that one and still equal it get the value too.
void tdi_drive_field(td_world *world, td_entity entity, const td_stat *stat, bool is_first);
