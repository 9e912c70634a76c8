#include "net/wire.h"

#include "base/hash.h"
#include "net/codec.h"
#include "schema/record.h"

#include <stdlib.h>

static bool is_sent(const tdi_trait *trait) {
    bool comes_from_clients = trait->flags & (TD_TRAIT_INPUT | TD_TRAIT_FROM_CLIENTS);
    return tdi_is_hashed(trait) && (comes_from_clients || !(trait->flags & TD_TRAIT_SERVER_ONLY));
}

static tdi_route route_of(const tdi_trait *trait) {
    if (trait->flags & TD_TRAIT_EVENT) {
        return TDI_ROUTE_EVENT;
    }
    if (trait->flags & TD_TRAIT_INPUT) {
        return TDI_ROUTE_INPUT;
    }
    return trait->flags & TD_TRAIT_OWNER_ONLY ? TDI_ROUTE_OWN : TDI_ROUTE_SHARED;
}

static const char *kind_of(const tdi_wire_trait *sent) {
    return sent->route == TDI_ROUTE_EVENT ? "event" : "trait";
}

static int rank_of(const tdi_wire_trait *sent) {
    return sent->route == TDI_ROUTE_EVENT ? 2
                                          : strcmp(sent->trait->name, TD_TRAIT_OF(td_authority)->name) != 0;
}

static int compare_traits(const void *left, const void *right) {
    const tdi_wire_trait *a = left, *b = right;
    return rank_of(a) != rank_of(b) ? rank_of(a) - rank_of(b) : strcmp(a->trait->name, b->trait->name);
}

// Nothing here may depend on the width of a pointer, as a string's size and any offset do.
static void describe_fields(tdi_writer *writer, const td_trait *trait) {
    for (const td_field *field = trait->fields; field < trait->fields + trait->field_count; field++) {
        const td_type *type = field->type;
        bool is_integer = type->kind == TD_KIND_INT || type->kind == TD_KIND_UINT;
        double facts[] = {
            type->kind,       is_integer ? type->size : 0, field->arity,         field->capacity,
            field->precision, field->client_writable,      field->range.minimum, field->range.maximum};
        tdi_put_string(writer, field->name);
        tdi_put(writer, facts, sizeof facts);
        for (uint32_t i = 0; i < type->choice_count; i++) {
            tdi_put_string(writer, type->choices[i]);
        }
        if (type->record) {
            describe_fields(writer, type->record);
        }
    }
}

// The defaults count, because the stream leaves out the fields of a new trait that are at theirs.
static uint64_t digest_of(tdi_writer *scratch, const tdi_trait *trait) {
    scratch->size = 0;
    tdi_put_string(scratch, trait->name);
    tdi_put_u32(scratch, trait->flags & ~(uint32_t)TD_TRAIT_SAVED);
    describe_fields(scratch, trait->declared);
    tdi_put_exact(scratch, trait->declared, trait->declared->defaults, TDI_ALL_FIELDS);
    return tdi_hash(scratch->data, scratch->size, 0);
}

static void note_writable_fields(tdi_wire *wire, tdi_wire_trait *sent) {
    const td_trait *declared = sent->trait->declared;
    sent->first_claim = wire->claim_count;
    for (uint32_t i = 0; i < declared->field_count && sent->route <= TDI_ROUTE_OWN; i++) {
        if (declared->fields[i].client_writable) {
            tdi_add_to_set(&sent->writable, i);
            wire->claim_count++;
        }
    }
}

bool tdi_wire_build(const td_allocator *allocator, tdi_wire *wire, const tdi_schema *schema) {
    if (!TDI_RESERVE(allocator, &wire->traits, schema->traits.count) ||
        !TDI_RESERVE(allocator, &wire->by_id, schema->traits.count)) {
        return false;
    }
    for (uint32_t id = 0; id < schema->traits.count; id++) {
        const tdi_trait *trait = &schema->traits.items[id];
        if (is_sent(trait)) {
            wire->traits.items[wire->traits.count++] =
                (tdi_wire_trait){.trait = trait, .route = route_of(trait)};
        }
    }
    qsort(wire->traits.items, wire->traits.count, sizeof *wire->traits.items, compare_traits);

    tdi_writer scratch = {.allocator = allocator};
    bool ok = true;
    for (uint32_t number = 0; ok && number < wire->traits.count; number++) {
        tdi_wire_trait *sent = &wire->traits.items[number];
        sent->number = number;
        sent->digest = digest_of(&scratch, sent->trait);
        wire->digest = tdi_hash_u64(sent->digest, wire->digest);
        wire->by_id.items[sent->trait->id] = sent;
        note_writable_fields(wire, sent);
        ok = !scratch.failed &&
             (tdi_is_empty_set(sent->writable) || TDI_PUSH(allocator, &wire->writable, sent));
    }
    tdi_writer_free(&scratch);
    return ok;
}

void tdi_wire_free(const td_allocator *allocator, tdi_wire *wire) {
    TDI_FREE_ARRAY(allocator, &wire->traits);
    TDI_FREE_ARRAY(allocator, &wire->by_id);
    TDI_FREE_ARRAY(allocator, &wire->writable);
}

const tdi_wire_trait *tdi_take_wire_trait(tdi_cursor *cursor, const tdi_wire *wire) {
    uint64_t number = tdi_take_varint(cursor);
    if (number >= wire->traits.count) {
        tdi_cursor_fail(cursor);
    }
    return cursor->failed ? NULL : &wire->traits.items[number];
}

void tdi_put_definitions(tdi_writer *writer, const tdi_wire *wire) {
    tdi_put_u64(writer, wire->digest);
    for (uint32_t i = 0; i < wire->traits.count; i++) {
        tdi_put_string(writer, kind_of(&wire->traits.items[i]));
        tdi_put_string(writer, wire->traits.items[i].trait->name);
        tdi_put_u64(writer, wire->traits.items[i].digest);
    }
}

static const tdi_wire_trait *find_named(const tdi_wire *wire, const char *kind, const char *name) {
    for (uint32_t i = 0; i < wire->traits.count; i++) {
        const tdi_wire_trait *sent = &wire->traits.items[i];
        if (strcmp(kind_of(sent), kind) == 0 && strcmp(sent->trait->name, name) == 0) {
            return sent;
        }
    }
    return NULL;
}

static bool fail_other_build(td_error *error, const char *kind, const char *name, const char *fault) {
    return td_fail(error, TD_BAD_DEFINITION, "the room runs another build of the game: %.5s '%.63s' %s", kind,
                   name, fault);
}

// Both lists are in the same order, so the first place where they part has the answer.
bool tdi_fail_definitions(const tdi_wire *wire, td_bytes definitions, td_error *error) {
    tdi_cursor cursor = tdi_cursor_over(definitions);
    tdi_take_u64(&cursor);
    uint32_t agreed = 0;
    for (; cursor.left; agreed++) {
        const char *kind = tdi_take_string(&cursor);
        const char *name = tdi_take_string(&cursor);
        uint64_t digest = tdi_take_u64(&cursor);
        const tdi_wire_trait *own = find_named(wire, kind, name);
        if (!own) {
            return fail_other_build(error, kind, name, "is sent by the room's and not by this one");
        }
        if (own->digest != digest) {
            return fail_other_build(error, kind, name, "is defined differently");
        }
        if (own->number != agreed) {
            break;
        }
    }
    if (agreed == wire->traits.count) {
        return td_fail(error, TD_BAD_DATA, "the room refused definitions that match its own");
    }
    const tdi_wire_trait *extra = &wire->traits.items[agreed];
    return fail_other_build(error, kind_of(extra), extra->trait->name,
                            "is sent by this one and not by the room's");
}
