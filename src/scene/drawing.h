// One drawing, as the stage hands it to a renderer.
#pragma once

#include "base/bytes.h"

#include <tandem/draw.h>

typedef struct tdi_drawing {
    const td_trait *kind;
    td_bytes fields; // Every one, packed (schema/packed.h).
} tdi_drawing;

// Gives each TD_STARTS_AS field that was not passed the value of its other field, and packs the record in
// place of what the writer held.
tdi_drawing tdi_pack_drawing(tdi_writer *writer, const td_trait *kind, unsigned char *record,
                             td_field_set passed);

// Fills a record, whose strings point into the drawing's bytes.
void tdi_unpack_drawing(tdi_drawing drawing, void *record);

uint64_t tdi_hash_drawing(tdi_drawing drawing);

bool tdi_is_engines_drawing(const td_trait *kind);

// Whether the drawing gives its entity a look, which leaves a fallback view nothing to do.
bool tdi_is_solid(const td_trait *kind);
