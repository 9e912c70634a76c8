// The packed form of one field: its items in order, with no names. Equal values give equal bytes on every
// platform. It fits only this build's declaration, so it is for blobs and the wire, never for files.
#pragma once

#include "base/bytes.h"

#include <tandem/trait.h>

void tdi_pack_field(tdi_writer *writer, const td_field *field, const void *record);

// Strings are left pointing into the cursor's bytes. Damaged bytes fail the cursor.
bool tdi_unpack_field(tdi_cursor *cursor, const td_field *field, void *record);

// The fields in which two records differ, by their packed forms. All of them if memory runs out.
td_field_set tdi_differing_fields(tdi_writer *scratch, const td_trait *trait, const void *a, const void *b);

void tdi_pack_item(tdi_writer *writer, const td_type *type, const void *item);

// Gives each NaN in an item the same bits.
void tdi_canonical_nans(const td_type *type, void *item);
