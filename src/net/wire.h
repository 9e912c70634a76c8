// The traits and events of a game that cross the wire. They are numbered by name, so two builds that list the
// same definitions in any order agree.
#pragma once

#include "base/bytes.h"
#include "schema/record.h"
#include "schema/schema.h"
#include "step/players.h"

#include <tandem/world.h>

typedef enum tdi_route {
    TDI_ROUTE_SHARED, // From the room to every client.
    TDI_ROUTE_OWN,    // From the room to the entity's owner.
    TDI_ROUTE_INPUT,  // From a client to the room, and no further.
    TDI_ROUTE_EVENT,
} tdi_route;

typedef struct tdi_wire_trait {
    const tdi_trait *trait;
    uint32_t number;
    tdi_route route;
    uint64_t digest;       // Of everything in its declaration that the two ends must agree on.
    td_field_set writable; // By the client that has authority.
    uint32_t first_claim;  // How many writable fields the traits before it have.
} tdi_wire_trait;

typedef struct tdi_wire {
    // By number. `authority` comes first, so that a client knows what is its own as it reads the rest.
    TDI_ARRAY(tdi_wire_trait) traits;
    TDI_ARRAY(const tdi_wire_trait *) by_id;    // NULL for what is never sent.
    TDI_ARRAY(const tdi_wire_trait *) writable; // Those with a writable field.
    uint32_t claim_count;                       // All writable fields.
    uint64_t digest;
} tdi_wire;

// Fills a zeroed table. Free it even if memory ran out.
bool tdi_wire_build(const td_allocator *allocator, tdi_wire *wire, const tdi_schema *schema);
void tdi_wire_free(const td_allocator *allocator, tdi_wire *wire);

// Reads a number, and returns its trait. NULL fails the cursor.
const tdi_wire_trait *tdi_take_wire_trait(tdi_cursor *cursor, const tdi_wire *wire);

// The digest of all, then the name and digest of each.
void tdi_put_definitions(tdi_writer *writer, const tdi_wire *wire);

// Fills `error` with the name of a definition on which a room's and this build's differ. Returns false.
bool tdi_fail_definitions(const tdi_wire *wire, td_bytes definitions, td_error *error);
