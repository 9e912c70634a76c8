// On a client, an entity field reads as none unless the client holds its target. This remembers what each
// such field holds in the room, to put it right when the target arrives or goes.
#pragma once

#include "net/wire.h"

typedef struct tdi_reference {
    uint32_t index; // Of the entity that has the field.
    uint32_t number, field;
    uint32_t offset;     // In the trait's record.
    uint64_t written_at; // The field's stamp. With another, the field has been sent again and this is stale.
    td_entity target;
    bool is_resolved;
} tdi_reference;

// Zeroed, it is empty.
typedef struct tdi_references {
    TDI_ARRAY(tdi_reference) all;
    bool needs_review; // An entity has come or gone, or a reference has been added.
} tdi_references;

struct tdi_mirror;

// Notes the entities in a field that has just been read into `record`, and puts none for those not held.
bool tdi_note_references(struct tdi_mirror *mirror, const tdi_wire_trait *sent, uint32_t index,
                         uint32_t field, unsigned char *record);

// After an update's records. Both return false when memory runs out.
bool tdi_review_references(struct tdi_mirror *mirror);
