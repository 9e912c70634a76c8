#include "net/references.h"

#include "net/codec.h"
#include "net/mirror.h"
#include "world/world.h"

typedef struct noting {
    tdi_mirror *mirror;
    const unsigned char *record;
    tdi_reference reference;
    bool has_failed;
} noting;

static void note(td_entity *item, void *context) {
    noting *n = context;
    tdi_replica *replica = &n->mirror->replica;
    n->reference.offset = (uint32_t)((unsigned char *)item - n->record);
    n->reference.target = *item;
    n->reference.is_resolved = tdi_replica_holds(replica, *item);
    n->has_failed |= !TDI_PUSH(&n->mirror->world->allocator, &replica->references.all, n->reference);
    replica->references.needs_review = true;
    *item = n->reference.is_resolved ? *item : TD_NONE;
}

bool tdi_note_references(tdi_mirror *mirror, const tdi_wire_trait *sent, uint32_t index, uint32_t field,
                         unsigned char *record) {
    noting n = {mirror, record, {index, sent->number, field, .written_at = mirror->replica.frame}, false};
    tdi_each_reference(&sent->trait->declared->fields[field], record, note, &n);
    return !n.has_failed || tdi_world_out_of_memory(mirror->world);
}

static bool is_current(const tdi_replica *replica, const tdi_reference *reference) {
    const tdi_row_table *table = &replica->rows.tables.items[reference->number];
    return tdi_has_row(table, reference->index) &&
           tdi_kept_in(tdi_row_at(table, reference->index), &table->forms[reference->field])->changed_at ==
               reference->written_at;
}

static bool rewrite(tdi_mirror *mirror, const tdi_reference *reference) {
    const tdi_wire_trait *sent = &mirror->wire->traits.items[reference->number];
    td_entity entity = {reference->index, mirror->replica.generations.items[reference->index]};
    TDI_RECORD(record, sent->trait->declared);
    if (!td_get(mirror->world, entity, sent->trait->declared, record)) {
        return true;
    }
    td_entity target = reference->is_resolved ? reference->target : TD_NONE;
    memcpy(record + reference->offset, &target, sizeof target);
    td_field_set field = {0};
    tdi_add_to_set(&field, reference->field);
    return tdi_mirror_write(mirror, sent, entity, record, field);
}

bool tdi_review_references(tdi_mirror *mirror) {
    tdi_replica *replica = &mirror->replica;
    tdi_references *references = &replica->references;
    bool ok = true;
    for (uint32_t i = references->needs_review ? references->all.count : 0; i-- > 0;) {
        tdi_reference *reference = &references->all.items[i];
        if (!is_current(replica, reference)) {
            *reference = references->all.items[--references->all.count];
        } else if (reference->is_resolved != tdi_replica_holds(replica, reference->target)) {
            reference->is_resolved = !reference->is_resolved;
            ok &= rewrite(mirror, reference);
        }
    }
    references->needs_review = false;
    return ok;
}
