// The named form of a record: each field under its name, each value under a tag. It is what commands, events,
// baked scenes and images hold, and it reads into a later declaration of the trait. docs/replays.md has it.
#pragma once

#include "base/bytes.h"

#include <tandem/trait.h>

// Stored in files: never renumber.
enum tdi_tag {
    TDI_TAG_BOOL = 1,
    TDI_TAG_INT,
    TDI_TAG_UINT,
    TDI_TAG_F32,
    TDI_TAG_F64,
    TDI_TAG_TEXT,
    TDI_TAG_VEC3,
    TDI_TAG_QUAT,
    TDI_TAG_ENTITY,
    TDI_TAG_RECORD,
    TDI_TAG_ITEMS,
};

void tdi_put_named(tdi_writer *writer, const td_trait *trait, const void *record, td_field_set fields);

// Reads over `record`, and notes in `read`, which may be NULL, the fields that it wrote. A field that is gone
// or whose value no longer fits its kind is skipped; numbers are converted. Strings are left pointing into
// the cursor's bytes. With a NULL `trait` it only skips. Damaged bytes fail the cursor.
bool tdi_take_named(tdi_cursor *cursor, const td_trait *trait, void *record, td_field_set *read);

// Skips the value that follows a tag other than TDI_TAG_ITEMS.
void tdi_skip_named_item(tdi_cursor *cursor, uint8_t tag);

void tdi_put_entity(tdi_writer *writer, td_entity entity);
td_entity tdi_take_entity(tdi_cursor *cursor);
