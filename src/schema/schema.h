// A game's traits and events, checked, numbered, and laid out as columns. It does not change once built.
#pragma once

#include "base/map.h"

#include <tandem/trait.h>

// How one field is stored. A boxed cell is a `const char *` to a blob (schema/blobs.h): a string's text, or
// the packed form (schema/packed.h) of a list or of an array of strings or records. Any other cell holds the
// bytes of the C member.
typedef struct tdi_column {
    const td_field *field;
    uint32_t offset; // Within a row. The column starts at `offset * capacity` in a page.
    uint32_t size;   // Of one cell.
    bool is_boxed;
    // The column whose value it takes when its trait is added without it: usually its own.
    uint32_t first_from;
    uint64_t key; // A hash of the trait's name and the field's.
} tdi_column;

typedef struct tdi_trait {
    const td_trait *declared;
    const char *name;   // Its own, or its behaviour's. NULL if it is private to the process.
    char *private_name; // "Type@file", if it was declared without a name.
    uint32_t id;        // Its index in the schema, which depends on the order of listing. Never store it.
    uint32_t flags;
    uint32_t row_size;
    uint32_t column_count;
    tdi_column *columns; // In the order of the fields.
    bool has_boxes;
    uint64_t key; // A hash of its name.
} tdi_trait;

// Starts as `{.allocator = ...}`.
typedef struct tdi_schema {
    const td_allocator *allocator;
    TDI_ARRAY(tdi_trait) traits;
    tdi_map by_name;
} tdi_schema;

// Checks and lists a trait or an event, unless it is listed. `lent_name` names a nameless one, or is NULL.
bool tdi_schema_add(tdi_schema *schema, const td_trait *trait, const char *lent_name, td_error *error);
void tdi_schema_free(tdi_schema *schema);

// Each returns NULL if there is none.
const tdi_trait *tdi_schema_trait(const tdi_schema *schema, const char *name);
const tdi_trait *tdi_schema_event(const tdi_schema *schema, const char *name);

// The entry for a descriptor. A header gives each file its own copy of one, so this goes by name and place.
const tdi_trait *tdi_schema_find(const tdi_schema *schema, const td_trait *trait, td_error *error);

// Whether two descriptors are copies of one declaration.
bool tdi_same_declaration(const td_trait *a, const td_trait *b);

// What commands and images call a trait: its name, or else its private name.
const char *tdi_stored_name(const tdi_trait *trait);
const tdi_trait *tdi_schema_stored(const tdi_schema *schema, const char *stored_name);

// Whether the trait's values are part of the hash.
static inline bool tdi_is_hashed(const tdi_trait *trait) {
    return trait->name && !(trait->flags & TD_TRAIT_LOCAL);
}

// Whether every client that sees an entity holds a named trait with these flags.
static inline bool tdi_reaches_everyone(uint32_t flags) {
    return !(flags &
             (TD_TRAIT_OWNER_ONLY | TD_TRAIT_SERVER_ONLY | TD_TRAIT_LOCAL | TD_TRAIT_INPUT | TD_TRAIT_EVENT));
}
