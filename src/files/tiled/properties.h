// Tiled's custom properties, read into the fields of the same names.
#pragma once

#include "files/tiled/reading.h"

// A record that properties may fill. One without a trait takes none.
typedef struct tdi_target {
    const td_trait *trait;
    void *record;
    td_field_set passed;
} tdi_target;

static inline td_props tdi_props_of(const tdi_target *target) {
    return target->trait
               ? (td_props){.trait = target->trait, .record = target->record, .passed = &target->passed}
               : (td_props){0};
}

// Reads each of the owner's properties into the first target that has its field, and refuses one that none
// has.
bool tdi_read_properties(tdi_tiled *map, const tdi_at *owner, tdi_target *targets, size_t count);

// Sets a target's field, and returns true, if it has a single value of that name and type.
bool tdi_offer(tdi_target *target, const char *name, const td_type *type, const void *value);

// The value of the owner's string property of that name, or NULL.
const char *tdi_string_property(const tdi_at *owner, const char *name);
