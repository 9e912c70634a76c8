// Records, the C structs of traits, handled through their field tables.
#pragma once

#include <tandem/trait.h>

#include <string.h>

// Declares `name`, a record of `trait` on the stack, holding the defaults. TD_MAX_RECORD bounds its size.
#define TDI_RECORD(name, trait)                           \
    _Alignas(8) unsigned char name[(trait)->record_size]; \
    memcpy(name, (trait)->defaults, (trait)->record_size)

#define TDI_ALL_FIELDS ((td_field_set){{UINT64_MAX, UINT64_MAX}})

static inline bool tdi_is_empty_set(td_field_set set) {
    return !(set.bits[0] | set.bits[1]);
}

static inline bool tdi_in_set(td_field_set set, uint32_t field) {
    return set.bits[field / 64] >> (field % 64) & 1;
}

static inline void tdi_add_to_set(td_field_set *set, uint32_t field) {
    set->bits[field / 64] |= (uint64_t)1 << (field % 64);
}

static inline td_field_set tdi_set_union(td_field_set a, td_field_set b) {
    return (td_field_set){{a.bits[0] | b.bits[0], a.bits[1] | b.bits[1]}};
}

static inline td_field_set tdi_set_without(td_field_set set, td_field_set unwanted) {
    return (td_field_set){{set.bits[0] & ~unwanted.bits[0], set.bits[1] & ~unwanted.bits[1]}};
}

// The trait's name, or its type's if it has none.
const char *tdi_title(const td_trait *trait);

// The field's index, or -1 with an error that suggests the nearest name.
int tdi_find_field(const td_trait *trait, const char *name, td_error *error);

// Which fields `props` pass. Fails if their initialiser does not name each field that it fills.
bool tdi_props_passed(td_props props, td_field_set *passed, td_error *error);

// Fills `record` with the defaults and what `props` pass over them. `passed` may be NULL.
bool tdi_props_resolve(td_props props, void *record, td_field_set *passed, td_error *error);

// Copies some fields. Strings are not copied, only pointed at.
void tdi_copy_fields(const td_trait *trait, void *to, const void *from, td_field_set fields);

// How many items of a field are in use: 1, an array's length, or a list's count held to its capacity.
uint32_t tdi_item_count(const td_field *field, const void *record);
void tdi_set_item_count(const td_field *field, void *record, uint32_t count);

// Whether a list's count is past its capacity.
bool tdi_is_overfull(const td_field *field, const void *record);

// Whether any string in the field, or in its records, is longer than TD_MAX_TEXT.
bool tdi_has_overlong_text(const td_field *field, const void *record);

// Where item `i` of a field is, relative to its record.
static inline size_t tdi_item_offset(const td_field *field, uint32_t i) {
    return field->items_offset + (size_t)i * field->type->size;
}

// An item of kind bool, int, uint, enum or color, widened. Signed values are sign-extended.
uint64_t tdi_load_integer(const td_type *type, const void *item);
void tdi_store_integer(const td_type *type, void *item, uint64_t value);

// An item of any numeric kind. A number that is stored is rounded, and held to what the type can hold.
double tdi_load_number(const td_type *type, const void *item);
void tdi_store_number(const td_type *type, void *item, double value);

// A string item. NULL reads as "".
const char *tdi_load_string(const void *item);

// The floats in an item: 1 for f32, 3 for vec3, 4 for quat, and otherwise 0.
uint32_t tdi_float_count(const td_type *type);

// Checks values from outside: finite, in range, within limits, and valid for their enum. The error names
// the trait and the field.
bool tdi_check_fields(const td_trait *trait, const void *record, td_field_set fields, td_error *error);

// Holds each number to its range and rounds it to its precision. What is not finite becomes 0.
void tdi_quantise(const td_trait *trait, void *record);
