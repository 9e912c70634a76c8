#include "schema/schema.h"

#include "base/error.h"
#include "base/hash.h"
#include "schema/names.h"
#include "schema/record.h"

#include <stdio.h>

typedef struct private_name {
    char text[160];
} private_name;

static const char *file_name(const td_trait *trait) {
    const char *path = trait->source.file ? trait->source.file : "";
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static private_name private_name_of(const td_trait *trait) {
    private_name name;
    (void)snprintf(name.text, sizeof name.text, "%s@%s", trait->type_name, file_name(trait));
    return name;
}

static const char *kind_of(const td_trait *trait) {
    return trait->flags & TD_TRAIT_EVENT ? "event" : "trait";
}

// Events and traits have separate names, so the flag goes into the key.
static uint64_t key_of(const char *name, uint32_t flags) {
    return tdi_hash_text(name, flags & TD_TRAIT_EVENT);
}

static tdi_trait *find_by_name(const tdi_schema *schema, const char *name, uint32_t flags) {
    uint32_t id = tdi_map_get(&schema->by_name, key_of(name, flags));
    return id == TDI_ABSENT ? NULL : &schema->traits.items[id];
}

static tdi_trait *find_by_declared_name(const tdi_schema *schema, const td_trait *trait) {
    return find_by_name(schema, trait->name ? trait->name : private_name_of(trait).text, trait->flags);
}

const tdi_trait *tdi_schema_stored(const tdi_schema *schema, const char *stored_name) {
    return find_by_name(schema, stored_name, 0);
}

const tdi_trait *tdi_schema_trait(const tdi_schema *schema, const char *name) {
    return strchr(name, '@') ? NULL : find_by_name(schema, name, 0);
}

const tdi_trait *tdi_schema_event(const tdi_schema *schema, const char *name) {
    return find_by_name(schema, name, TD_TRAIT_EVENT);
}

const char *tdi_stored_name(const tdi_trait *trait) {
    return trait->name ? trait->name : trait->private_name;
}

// The line is no use here: gcc and clang report different ones for a macro call that spans several.
bool tdi_same_declaration(const td_trait *a, const td_trait *b) {
    if (a == b) {
        return true;
    }
    bool same = a->flags == b->flags && a->record_size == b->record_size &&
                a->field_count == b->field_count && strcmp(a->type_name, b->type_name) == 0 &&
                strcmp(file_name(a), file_name(b)) == 0;
    for (uint32_t i = 0; same && i < a->field_count; i++) {
        const td_field *x = &a->fields[i];
        const td_field *y = &b->fields[i];
        same = x->offset == y->offset && x->type->kind == y->type->kind && strcmp(x->name, y->name) == 0;
    }
    return same;
}

static bool fail_twice(const td_trait *listed, const td_trait *trait, const char *name, td_error *error) {
    return tdi_fail_twice(kind_of(trait), name, listed->source, trait->source, error);
}

const tdi_trait *tdi_schema_find(const tdi_schema *schema, const td_trait *trait, td_error *error) {
    const tdi_trait *found = find_by_declared_name(schema, trait);
    if (!found) {
        td_fail(error, TD_BAD_CALL, "the %s '%s' (%s) is not listed; add TD_LIST_TRAIT(b, %s) to its plugin",
                kind_of(trait), tdi_title(trait), tdi_where_of(trait->source).text, trait->type_name);
    } else if (!tdi_same_declaration(found->declared, trait)) {
        fail_twice(found->declared, trait, tdi_title(trait), error);
        found = NULL;
    }
    return found;
}

// ---- Checking a declaration

static const char *record_fault(const td_trait *record) {
    for (uint32_t i = 0; i < record->field_count; i++) {
        if (record->fields[i].arity != TD_ARITY_ONE || record->fields[i].type->kind == TD_KIND_RECORD) {
            return "holds records whose fields are not all single values";
        }
    }
    return record->field_count > TD_MAX_FIELDS ? "holds records with too many fields" : NULL;
}

// The index of the field that gives this one its first value, or -1 if there is none that can.
static int first_from(const td_trait *trait, const td_field *field) {
    int i = field->starts_as ? tdi_find_field(trait, field->starts_as, NULL) : (int)(field - trait->fields);
    const td_field *other = i < 0 ? NULL : &trait->fields[i];
    bool is_alike =
        other && other->type == field->type && other->arity == TD_ARITY_ONE && field->arity == TD_ARITY_ONE;
    return other == field || is_alike ? i : -1;
}

static const char *field_fault(const td_trait *trait, const td_field *field) {
    bool is_float = tdi_float_count(field->type) > 0 || field->type->kind == TD_KIND_F64;
    if (field->range.is_set && !(field->range.minimum <= field->range.maximum)) {
        return "has a range whose minimum is above its maximum";
    }
    if (!(field->precision >= 0) || (field->precision > 0 && !is_float)) {
        return "has a precision, which must be above 0 and is only for floats, vectors and rotations";
    }
    if ((trait->flags & TD_TRAIT_INPUT) && is_float && field->precision == 0) {
        return "is an input, so it needs TD_PRECISION";
    }
    if (first_from(trait, field) < 0) {
        return "has a TD_STARTS_AS, which must name a single value of its type in the same trait";
    }
    if (field->capacity == 0) {
        return "has room for no items";
    }
    return field->type->kind == TD_KIND_RECORD ? record_fault(field->type->record) : NULL;
}

static const char *trait_fault(const td_trait *trait) {
    uint32_t reach = trait->flags & (TD_TRAIT_OWNER_ONLY | TD_TRAIT_SERVER_ONLY | TD_TRAIT_LOCAL);
    if (trait->field_count > TD_MAX_FIELDS) {
        return "has more than " TD_QUOTE_VALUE_(TD_MAX_FIELDS) " fields";
    }
    if (trait->record_size > TD_MAX_RECORD) {
        return "is larger than " TD_QUOTE_VALUE_(TD_MAX_RECORD) " bytes";
    }
    if (reach & (reach - 1)) {
        return "may have only one of TD_OWNER_ONLY, TD_SERVER_ONLY and TD_LOCAL";
    }
    if ((trait->flags & (TD_TRAIT_PREDICTED | TD_TRAIT_INPUT | TD_TRAIT_FROM_CLIENTS)) &&
        (reach & (TD_TRAIT_SERVER_ONLY | TD_TRAIT_LOCAL))) {
        return "passes between room and client, so it cannot be TD_SERVER_ONLY or TD_LOCAL";
    }
    return (trait->flags & (TD_TRAIT_EVENT | TD_TRAIT_INPUT)) && !trait->name ? "needs a name" : NULL;
}

static bool check_declaration(const td_trait *trait, td_error *error) {
    tdi_where where = tdi_where_of(trait->source);
    if (trait->name && !tdi_check_name(TDI_THING_NAME, kind_of(trait), trait->name, trait->source, error)) {
        return false;
    }
    const char *fault = trait_fault(trait);
    if (fault) {
        return td_fail(error, TD_BAD_DEFINITION, "%s: the %s '%s' %s", where.text, kind_of(trait),
                       tdi_title(trait), fault);
    }
    for (uint32_t i = 0; i < trait->field_count; i++) {
        fault = field_fault(trait, &trait->fields[i]);
        if (fault) {
            return td_fail(error, TD_BAD_DEFINITION, "%s: the field %s.%s %s", where.text, tdi_title(trait),
                           trait->fields[i].name, fault);
        }
    }
    return true;
}

// ---- Listing

// A plain trait's row mirrors its struct, which is what the inline accessors count on. Others are packed:
// pages hold a multiple of 64 slots, so any offset leaves a column aligned.
static void lay_out(tdi_trait *trait) {
    const td_trait *declared = trait->declared;
    bool is_plain = !(declared->flags & TD_TRAIT_COMPOUND);
    for (uint32_t i = 0; i < declared->field_count; i++) {
        const td_field *field = &declared->fields[i];
        td_kind kind = field->type->kind;
        tdi_column *column = &trait->columns[i];
        column->field = field;
        column->first_from = (uint32_t)first_from(declared, field);
        column->is_boxed = field->arity == TD_ARITY_LIST || kind == TD_KIND_STRING || kind == TD_KIND_RECORD;
        column->size = column->is_boxed ? sizeof(const char *) : field->capacity * field->type->size;
        column->offset = is_plain ? field->offset : trait->row_size;
        trait->row_size = column->offset + column->size;
        trait->has_boxes |= column->is_boxed;
    }
}

static bool give_name(tdi_schema *schema, tdi_trait *trait, const char *name, td_error *error) {
    const tdi_trait *other = find_by_name(schema, name, trait->flags);
    if (other && other != trait) {
        return fail_twice(other->declared, trait->declared, name, error);
    }
    trait->name = name == trait->private_name ? NULL : name;
    trait->key = key_of(name, trait->flags);
    for (uint32_t i = 0; i < trait->column_count; i++) {
        trait->columns[i].key = tdi_hash_text(trait->columns[i].field->name, trait->key);
    }
    return tdi_map_put(schema->allocator, &schema->by_name, trait->key, trait->id) ||
           tdi_out_of_memory(error);
}

static tdi_trait *append(tdi_schema *schema, const td_trait *declared, td_error *error) {
    if (schema->traits.count == TD_MAX_TRAITS) {
        td_fail(error, TD_BAD_DEFINITION, "%s: a game may list at most %d traits and events",
                tdi_where_of(declared->source).text, TD_MAX_TRAITS);
        return NULL;
    }
    tdi_trait entry = {.declared = declared,
                       .id = schema->traits.count,
                       .flags = declared->flags,
                       .column_count = declared->field_count};
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array with capacity has items
    if (!TDI_PUSH(schema->allocator, &schema->traits, entry)) {
        tdi_out_of_memory(error);
        return NULL;
    }
    tdi_trait *trait = &schema->traits.items[entry.id];
    trait->columns = tdi_alloc(schema->allocator, declared->field_count * sizeof(tdi_column));
    if (!declared->name) {
        trait->private_name = tdi_alloc(schema->allocator, sizeof(private_name));
    }
    if (!trait->columns || (!declared->name && !trait->private_name)) {
        tdi_out_of_memory(error);
        return NULL;
    }
    if (trait->private_name) {
        memcpy(trait->private_name, private_name_of(declared).text, sizeof(private_name));
    }
    lay_out(trait);
    return give_name(schema, trait, declared->name ? declared->name : trait->private_name, error) ? trait
                                                                                                  : NULL;
}

bool tdi_schema_add(tdi_schema *schema, const td_trait *trait, const char *lent_name, td_error *error) {
    if (!check_declaration(trait, error)) {
        return false;
    }
    tdi_trait *listed = find_by_declared_name(schema, trait);
    if (listed && !tdi_same_declaration(listed->declared, trait)) {
        return fail_twice(listed->declared, trait, tdi_title(trait), error);
    }
    listed = listed ? listed : append(schema, trait, error);
    return listed && (listed->name || !lent_name || give_name(schema, listed, lent_name, error));
}

void tdi_schema_free(tdi_schema *schema) {
    for (uint32_t i = 0; i < schema->traits.count; i++) {
        tdi_free(schema->allocator, schema->traits.items[i].columns);
        tdi_free(schema->allocator, schema->traits.items[i].private_name);
    }
    TDI_FREE_ARRAY(schema->allocator, &schema->traits);
    tdi_map_free(schema->allocator, &schema->by_name);
}
