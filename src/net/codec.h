// Fields on the wire, driven by their descriptors.
#pragma once

#include "net/bits.h"

#include <tandem/trait.h>

// The rounded form: a field bit-packed at its declared precision. A local entity is written as none.
void tdi_put_field(tdi_bit_writer *writer, const td_field *field, const unsigned char *record);
void tdi_take_field(tdi_bit_reader *reader, const td_field *field, unsigned char *record);

// Every field of a record in that form.
void tdi_put_rounded(tdi_bit_writer *writer, const td_trait *trait, const unsigned char *record);
void tdi_take_rounded(tdi_bit_reader *reader, const td_trait *trait, unsigned char *record);

// A bit for each of `count` fields.
void tdi_put_set(tdi_bit_writer *writer, td_field_set fields, uint32_t count);
td_field_set tdi_take_set(tdi_bit_reader *reader, uint32_t count);

// The exact form, for what a client reports and for the room's rulings on that: whole bytes, nothing rounded.
void tdi_put_exact(tdi_writer *writer, const td_trait *trait, const void *record, td_field_set fields);
td_field_set tdi_take_exact(tdi_cursor *cursor, const td_trait *trait, void *record);

// Rounds `count` items of a number, vector or quaternion field in place, to what a reader would get.
void tdi_round_items(const td_field *field, void *items, uint32_t count);

// Visits each entity other than none that a field holds, in its items and their records too.
typedef void tdi_reference_visitor(td_entity *reference, void *context);
void tdi_each_reference(const td_field *field, unsigned char *record, tdi_reference_visitor *visit,
                        void *context);
