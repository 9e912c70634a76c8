// Named values (schema/named.h) as a tree, for working on them without the declaration that wrote them.
#pragma once

#include "base/arena.h"
#include "schema/named.h"

typedef struct tdi_tree_node {
    const char *name; // NULL for an item.
    uint8_t tag;
    td_bytes value;              // What follows the tag, unless it is a record or items.
    struct tdi_tree_node *first; // A record's fields, or the items.
    struct tdi_tree_node *next;
    uint32_t version; // Of a trait in a save.
    bool is_matched;  // For tdi_tree_keep_unknown.
} tdi_tree_node;

// Where trees are made. Memory that runs out sets `failed`, and leaves a tree incomplete but safe to walk.
typedef struct tdi_grove {
    tdi_arena arena;
    tdi_writer scratch;
    tdi_tree_node spare;
    bool failed;
} tdi_grove;

tdi_grove tdi_grove_of(const td_allocator *allocator);
void tdi_grove_clear(tdi_grove *grove);
void tdi_grove_free(tdi_grove *grove);

// Takes a record. The tree points into the cursor's bytes. Entities, which mean nothing in another world, are
// left out.
tdi_tree_node *tdi_tree_take(tdi_grove *grove, tdi_cursor *cursor);

// The tree of a C record.
tdi_tree_node *tdi_tree_of(tdi_grove *grove, const td_trait *trait, const void *record);

void tdi_tree_put(tdi_writer *writer, const tdi_tree_node *record);

// Reads a tree into a new C record in the grove. The props have no record if memory ran out.
td_props tdi_tree_read(tdi_grove *grove, const tdi_tree_node *record, const td_trait *trait);

// Each goes by the name of a record's field. Find and remove return it, or NULL. Set replaces it or appends.
tdi_tree_node *tdi_tree_find(const tdi_tree_node *record, const char *name);
tdi_tree_node *tdi_tree_remove(tdi_tree_node *record, const char *name);
void tdi_tree_set(tdi_tree_node *record, tdi_tree_node *field);

// The first field that both records have and in which `now` does not hold all that `stored` does, or NULL.
const char *tdi_tree_first_loss(const tdi_tree_node *now, const tdi_tree_node *stored);

// Moves into `now` the fields of `stored` that it lacks. A record in a list gets them from the stored one
// that is equal in all else, wherever that was.
void tdi_tree_keep_unknown(tdi_tree_node *now, tdi_tree_node *stored);
