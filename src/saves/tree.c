#include "saves/tree.h"

#include "schema/record.h"

#include <math.h>

enum { DEEPEST = 4 };

tdi_grove tdi_grove_of(const td_allocator *allocator) {
    return (tdi_grove){.arena.allocator = allocator, .scratch.allocator = allocator};
}

void tdi_grove_clear(tdi_grove *grove) {
    tdi_arena_clear(&grove->arena);
    grove->failed = false;
}

void tdi_grove_free(tdi_grove *grove) {
    tdi_arena_free(&grove->arena);
    tdi_writer_free(&grove->scratch);
}

static void *copy_into(tdi_grove *grove, const void *data, size_t size) {
    void *copy = tdi_arena_copy(&grove->arena, data, size);
    grove->failed |= !copy;
    return copy;
}

// The scratch bytes, moved to where they last.
static tdi_cursor keep_scratch(tdi_grove *grove) {
    grove->failed |= grove->scratch.failed;
    const uint8_t *data = grove->failed ? NULL : copy_into(grove, grove->scratch.data, grove->scratch.size);
    return tdi_cursor_over((td_bytes){data, data ? grove->scratch.size : 0});
}

// ---- To and from bytes

static bool is_branch(const tdi_tree_node *node) {
    return node->tag == TDI_TAG_RECORD || node->tag == TDI_TAG_ITEMS;
}

// Returns false for a value that is left out.
static bool take_value(tdi_grove *grove, tdi_cursor *cursor, tdi_tree_node *node, int depth) {
    if (!is_branch(node)) {
        const uint8_t *start = cursor->at;
        size_t left = cursor->left;
        tdi_skip_named_item(cursor, node->tag);
        node->value = (td_bytes){start, left - cursor->left};
        return node->tag != TDI_TAG_ENTITY && !cursor->failed;
    }
    uint64_t count = depth > DEEPEST ? tdi_cursor_fail(cursor) : tdi_take_varint(cursor);
    tdi_tree_node **end = &node->first;
    for (uint64_t i = 0; i < count && !cursor->failed; i++) {
        tdi_tree_node child = {.name = node->tag == TDI_TAG_RECORD ? tdi_take_string(cursor) : NULL};
        child.tag = tdi_take_u8(cursor);
        if (take_value(grove, cursor, &child, depth + 1) && (*end = copy_into(grove, &child, sizeof child))) {
            end = &(*end)->next;
        }
    }
    return node->tag == TDI_TAG_RECORD || count == 0 || node->first;
}

tdi_tree_node *tdi_tree_take(tdi_grove *grove, tdi_cursor *cursor) {
    tdi_tree_node record = {.tag = TDI_TAG_RECORD};
    take_value(grove, cursor, &record, 0);
    tdi_tree_node *kept = copy_into(grove, &record, sizeof record);
    grove->spare = (tdi_tree_node){.tag = TDI_TAG_RECORD};
    return kept ? kept : &grove->spare;
}

tdi_tree_node *tdi_tree_of(tdi_grove *grove, const td_trait *trait, const void *record) {
    tdi_writer_clear(&grove->scratch);
    tdi_put_named(&grove->scratch, trait, record, TDI_ALL_FIELDS);
    tdi_cursor cursor = keep_scratch(grove);
    return tdi_tree_take(grove, &cursor);
}

void tdi_tree_put(tdi_writer *writer, const tdi_tree_node *record) {
    uint64_t count = 0;
    for (const tdi_tree_node *child = record->first; child; child = child->next) {
        count++;
    }
    tdi_put_varint(writer, count);
    for (const tdi_tree_node *child = record->first; child; child = child->next) {
        if (child->name) {
            tdi_put_string(writer, child->name);
        }
        tdi_put_u8(writer, child->tag);
        if (is_branch(child)) {
            tdi_tree_put(writer, child);
        } else {
            tdi_put(writer, child->value.data, child->value.size);
        }
    }
}

td_props tdi_tree_read(tdi_grove *grove, const tdi_tree_node *record, const td_trait *trait) {
    tdi_writer_clear(&grove->scratch);
    tdi_tree_put(&grove->scratch, record);
    tdi_cursor cursor = keep_scratch(grove);
    void *values = copy_into(grove, trait->defaults, trait->record_size);
    td_field_set *passed = copy_into(grove, &(td_field_set){0}, sizeof *passed);
    if (grove->failed) {
        return (td_props){.trait = trait};
    }
    tdi_take_named(&cursor, trait, values, passed);
    return (td_props){.trait = trait, .record = values, .passed = passed};
}

// ---- Fields

tdi_tree_node *tdi_tree_find(const tdi_tree_node *record, const char *name) {
    tdi_tree_node *field = record->first;
    while (field && strcmp(field->name, name) != 0) {
        field = field->next;
    }
    return field;
}

static tdi_tree_node **link_to(tdi_tree_node *record, const char *name) {
    tdi_tree_node **link = &record->first;
    while (*link && strcmp((*link)->name, name) != 0) {
        link = &(*link)->next;
    }
    return link;
}

tdi_tree_node *tdi_tree_remove(tdi_tree_node *record, const char *name) {
    tdi_tree_node **link = link_to(record, name), *field = *link;
    *link = field ? field->next : NULL;
    return field;
}

void tdi_tree_set(tdi_tree_node *record, tdi_tree_node *field) {
    tdi_tree_node **link = link_to(record, field->name);
    field->next = *link ? (*link)->next : NULL;
    *link = field;
}

// ---- Comparing

// Any number, exactly: a whole one by its sign and size, and any other as a double.
typedef struct number {
    bool is_negative;
    uint64_t whole;
    double other;
} number;

static number number_of(const tdi_tree_node *node) {
    tdi_cursor cursor = tdi_cursor_over(node->value);
    if (node->tag == TDI_TAG_INT) {
        int64_t value = tdi_take_signed(&cursor);
        return (number){value < 0, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, 0};
    }
    if (node->tag != TDI_TAG_F32 && node->tag != TDI_TAG_F64) {
        return (number){.whole = tdi_take_varint(&cursor)};
    }
    float narrow = 0;
    double value = 0;
    tdi_take(&cursor, node->tag == TDI_TAG_F32 ? (void *)&narrow : &value, node->value.size);
    value = node->tag == TDI_TAG_F32 ? narrow : value;
    return value == floor(value) && fabs(value) < 0x1p64 ? (number){value < 0, (uint64_t)fabs(value), 0}
                                                         : (number){.other = value};
}

static bool is_same_number(number a, number b) {
    return a.is_negative == b.is_negative && a.whole == b.whole &&
           (a.other == b.other || (isnan(a.other) && isnan(b.other)));
}

// A single value counts as a list of one.
static tdi_tree_node *first_item(const tdi_tree_node *field) {
    return field->tag == TDI_TAG_ITEMS ? field->first : (tdi_tree_node *)field;
}

static tdi_tree_node *next_item(const tdi_tree_node *item) {
    return item->name ? NULL : item->next;
}

static bool holds_item(const tdi_tree_node *now, const tdi_tree_node *stored) {
    if (now->tag <= TDI_TAG_F64 && stored->tag <= TDI_TAG_F64) {
        return is_same_number(number_of(now), number_of(stored));
    }
    if (now->tag != stored->tag || is_branch(now)) {
        return now->tag == TDI_TAG_RECORD && stored->tag == TDI_TAG_RECORD &&
               !tdi_tree_first_loss(now, stored);
    }
    return tdi_is_same_bytes(now->value, stored->value);
}

const char *tdi_tree_first_loss(const tdi_tree_node *now, const tdi_tree_node *stored) {
    for (const tdi_tree_node *field = stored->first; field; field = field->next) {
        const tdi_tree_node *known = tdi_tree_find(now, field->name);
        const tdi_tree_node *item = known ? first_item(known) : NULL;
        for (const tdi_tree_node *old = first_item(field); known && old; old = next_item(old)) {
            if (!item || !holds_item(item, old)) {
                return field->name;
            }
            item = next_item(item);
        }
    }
    return NULL;
}

static void keep_unknown_of_item(tdi_tree_node *item, const tdi_tree_node *stored) {
    for (tdi_tree_node *old = first_item(stored); old; old = next_item(old)) {
        if (!old->is_matched && holds_item(item, old)) {
            old->is_matched = true;
            tdi_tree_keep_unknown(item, old);
            return;
        }
    }
}

void tdi_tree_keep_unknown(tdi_tree_node *now, tdi_tree_node *stored) {
    for (tdi_tree_node *field = stored->first, *next; field; field = next) {
        next = field->next;
        const tdi_tree_node *known = tdi_tree_find(now, field->name);
        if (!known) {
            tdi_tree_set(now, field);
            continue;
        }
        for (tdi_tree_node *item = first_item(known); item && item->tag == TDI_TAG_RECORD;
             item = next_item(item)) {
            keep_unknown_of_item(item, field);
        }
    }
}
