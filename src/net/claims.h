// A room's account of the fields that clients write on the entities they hold.
//
// After each step it compares them with what their client last reported. A difference is the room's own
// doing: a teleport, or a write that it refused. It becomes a ruling, stamped with the frame that will first
// carry it. That frame is the field's epoch: the client takes the ruling once, and reports made before it had
// that frame are dropped. Giving a client an entity rules on all of its fields.
//
// A ruling is: its age in frames, u8 whether it overrules the client, entity, wire number, exact field.
#pragma once

#include "net/ledger.h"

typedef struct tdi_claim {
    uint64_t expected; // A hash of the value, or 0 while the entity lacks the trait.
    uint64_t ruled_at;
} tdi_claim;

typedef struct tdi_holding {
    td_entity entity;
    uint32_t player;
    bool was_reported; // Since the last review.
    uint64_t granted_at;
    uint64_t ruled_at; // The latest of its claims'.
    tdi_claim *claims; // One for each writable field of the game.
} tdi_holding;

// Starts as `{.world = ..., .wire = ..., .scratch = {.allocator = ...}}`.
typedef struct tdi_claims {
    td_world *world;
    const tdi_wire *wire;
    tdi_writer scratch;
    uint64_t look;
    uint64_t ruled_at; // The latest of its holdings'.
    TDI_ARRAY(tdi_holding) holdings;
    tdi_map by_index;
} tdi_claims;

// Follows changes of authority, and rules on what the room has changed. False when memory runs out.
bool tdi_claims_review(tdi_claims *claims, uint64_t next_frame);

// Submits what is new in a write that a player made while holding `frame`. A write that the player has no
// right to is submitted too, for the world to refuse and count.
void tdi_claims_submit(tdi_claims *claims, uint32_t player, uint64_t frame, td_entity entity,
                       const tdi_wire_trait *sent, const void *record, td_field_set fields);

// The rulings after `baseline` on a player's entities, all of which are among `owned`.
void tdi_put_rulings(tdi_writer *writer, const tdi_claims *claims, uint32_t player, tdi_owned owned,
                     uint64_t baseline, uint64_t frame);

void tdi_claims_free(tdi_claims *claims);
