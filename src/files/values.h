// Reading JSON into a trait's record, by its field table.
#pragma once

#include "files/document.h"

#include <tandem/trait.h>

// Reads an object over `record`, and notes in `passed` the fields that it gives. Each value is checked
// against its type and range. Strings are left pointing into the document.
bool tdi_read_record(const tdi_at *at, const td_trait *trait, void *record, td_field_set *passed);

// Reads a member into the field of the same name. One that is not there leaves the record as it was.
bool tdi_read_field(const tdi_at *member, const td_trait *trait, void *record, td_field_set *passed);
