// Finding a number in an entity by its path, and writing it.
#include "drive.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PATH = 255 };

// A field, and the record or the item of a list that holds it.
typedef struct target {
    const td_trait *trait;
    unsigned char *record;
    const td_field *field;
} target;

static const td_field *find_field(const td_trait *trait, const char *name) {
    for (uint32_t i = 0; i < trait->field_count; i++) {
        if (strcmp(trait->fields[i].name, name) == 0) {
            return &trait->fields[i];
        }
    }
    return NULL;
}

static bool enter_item(target *at, const char *name) {
    for (const td_field *list = at->trait->fields; list < at->trait->fields + at->trait->field_count;
         list++) {
        const td_trait *kind = list->arity == TD_ARITY_LIST ? list->type->record : NULL;
        const td_field *key = kind ? find_field(kind, "name") : NULL;
        uint32_t count =
            key && key->type->kind == TD_KIND_STRING ? *(uint32_t *)(at->record + list->offset) : 0;
        for (uint32_t i = 0; i < count; i++) {
            unsigned char *item = at->record + list->items_offset + (size_t)i * list->type->size;
            const char *own = *(td_string *)(item + key->offset);
            if (own && strcmp(own, name) == 0) {
                *at = (target){kind, item, NULL};
                return true;
            }
        }
    }
    return false;
}

static bool is_number(const td_field *field) {
    td_kind kind = field->type->kind;
    return field->arity == TD_ARITY_ONE &&
           (kind == TD_KIND_F32 || kind == TD_KIND_F64 || kind == TD_KIND_INT || kind == TD_KIND_UINT);
}

static void store(target at, double value) {
    const td_type *type = at.field->type;
    unsigned char *item = at.record + at.field->offset;
    if (at.field->range.is_set) {
        value = fmin(fmax(value, at.field->range.minimum), at.field->range.maximum);
    }
    if (type->kind == TD_KIND_F32) {
        *(float *)item = (float)value;
    } else if (type->kind == TD_KIND_F64) {
        *(double *)item = value;
    } else {
        bool is_signed = type->kind == TD_KIND_INT;
        double bound = type->size < 8 ? (double)(UINT64_C(1) << 8 * type->size >> is_signed) : 0x1p53;
        int64_t whole = (int64_t)fmin(fmax(floor(value + 0.5), is_signed ? -bound : 0), bound - 1);
        memcpy(item, &whole, type->size); // Every target is little-endian.
    }
}

static void store_in_followers(target at, double value) {
    for (const td_field *field = at.trait->fields; field < at.trait->fields + at.trait->field_count;
         field++) {
        if (field->starts_as && strcmp(field->starts_as, at.field->name) == 0 &&
            memcmp(at.record + field->offset, at.record + at.field->offset, field->type->size) == 0) {
            store((target){at.trait, at.record, field}, value);
        }
    }
}

static void refuse(td_world *world, const td_stat *stat, const char *lack, const char *name) {
    td_world_fail(world, TD_BAD_DEFINITION, "the stat '%.64s' drives '%.255s', but %s '%.64s'", stat->name,
                  stat->drives, lack, name);
}

void tdi_drive_field(td_world *world, td_entity entity, const td_stat *stat, bool is_first) {
    char path[MOST_PATH + 1];
    (void)snprintf(path, sizeof path, "%s", stat->drives);
    char *first_dot = strchr(path, '.'), *last_dot = strrchr(path, '.');
    if (!first_dot || !last_dot) {
        refuse(world, stat, "that should be a trait and a field, as in", "pace.factor");
        return;
    }
    *first_dot = *last_dot = '\0';
    const td_trait *trait = td_find_trait(world, path);
    if (!trait) {
        refuse(world, stat, "the game lists no trait", path);
        return;
    }
    _Alignas(8) unsigned char record[trait->record_size];
    td_get(world, entity, trait, record);
    target at = {trait, record, NULL};
    if (first_dot != last_dot && !enter_item(&at, first_dot + 1)) {
        refuse(world, stat, "the entity's trait has no item named", first_dot + 1);
    } else if (!(at.field = find_field(at.trait, last_dot + 1)) || !is_number(at.field)) {
        refuse(world, stat, "there is no number named", last_dot + 1);
    } else {
        if (is_first) {
            store_in_followers(at, stat->value);
        }
        store(at, stat->value);
        td_put(world, entity, trait, record);
    }
}
