#include "net/claims.h"

#include "base/hash.h"
#include "net/codec.h"
#include "schema/named.h"
#include "schema/packed.h"
#include "schema/record.h"
#include "step/moves.h"

#include <tandem/authority.h>

static uint64_t hash_field(tdi_claims *claims, const td_field *field, const void *record) {
    claims->scratch.size = 0;
    tdi_pack_field(&claims->scratch, field, record);
    return tdi_hash(claims->scratch.data, claims->scratch.size, 0);
}

static tdi_holding *holding_at(const tdi_claims *claims, uint32_t index) {
    uint32_t found = tdi_map_get(&claims->by_index, index);
    return found == TDI_ABSENT ? NULL : &claims->holdings.items[found];
}

// ---- Who holds what

static void release(tdi_claims *claims, tdi_holding *holding) {
    const td_allocator *allocator = &claims->world->allocator;
    uint32_t index = holding->entity.index;
    tdi_free(allocator, holding->claims);
    *holding = claims->holdings.items[--claims->holdings.count];
    tdi_map_put(allocator, &claims->by_index, holding->entity.index,
                (uint32_t)(holding - claims->holdings.items));
    tdi_map_remove(&claims->by_index, index);
}

static bool grant(tdi_claims *claims, td_entity entity, uint32_t player, uint64_t frame) {
    const td_allocator *allocator = &claims->world->allocator;
    tdi_claim *fields = tdi_alloc(allocator, claims->wire->claim_count * sizeof *fields);
    if (!fields || !TDI_RESERVE(allocator, &claims->holdings, claims->holdings.count + 1) ||
        !tdi_map_put(allocator, &claims->by_index, entity.index, claims->holdings.count)) {
        tdi_free(allocator, fields);
        return false;
    }
    claims->holdings.items[claims->holdings.count++] = (tdi_holding){
        .entity = entity, .player = player, .was_reported = true, .granted_at = frame, .claims = fields};
    return true;
}

static void release_lapsed(tdi_claims *claims) {
    for (uint32_t i = claims->holdings.count; i-- > 0;) {
        tdi_holding *holding = &claims->holdings.items[i];
        if (tdi_holder_of(claims->world, holding->entity) != holding->player) {
            release(claims, holding);
        }
    }
}

static bool follow_authority(tdi_claims *claims, uint64_t frame) {
    td_world *world = claims->world;
    const tdi_store *store = tdi_store_of(world, TD_TRAIT_OF(td_authority));
    if (!store || store->stamp <= claims->look) {
        return store != NULL;
    }
    release_lapsed(claims);
    for (uint32_t block = 0; block < store->zones[TDI_SHARED_ZONE].count; block++) {
        const tdi_block *written = &store->zones[TDI_SHARED_ZONE].items[block];
        TDI_EACH_BIT(bit, written->stamp > claims->look ? written->present : 0) {
            td_entity entity = tdi_entity_at(world, block * TDI_BLOCK_SLOTS + bit);
            uint32_t player = tdi_holder_of(world, entity);
            if (player && !holding_at(claims, entity.index) && !grant(claims, entity, player, frame)) {
                return false;
            }
        }
    }
    return true;
}

// ---- Rulings

static void review_trait(tdi_claims *claims, tdi_holding *holding, const tdi_wire_trait *sent,
                         uint64_t frame) {
    const tdi_store *store = claims->world->stores[sent->trait->id];
    const tdi_block *block = store ? tdi_block_at(store, holding->entity.index) : NULL;
    if (!block || (block->stamp <= claims->look && !holding->was_reported)) {
        return;
    }
    const td_trait *trait = sent->trait->declared;
    if (tdi_is_moved(claims->world, holding->entity, trait)) {
        return;
    }
    TDI_RECORD(record, trait);
    bool is_present = td_get(claims->world, holding->entity, trait, record);
    tdi_claim *claim = holding->claims + sent->first_claim;
    for (uint32_t i = 0; i < trait->field_count; i++) {
        if (!tdi_in_set(sent->writable, i)) {
            continue;
        }
        uint64_t actual = is_present ? hash_field(claims, &trait->fields[i], record) : 0;
        if (actual != claim->expected) {
            claim->expected = actual;
            claims->ruled_at = holding->ruled_at = claim->ruled_at = frame;
        }
        claim++;
    }
}

bool tdi_claims_review(tdi_claims *claims, uint64_t next_frame) {
    tdi_writer_clear(&claims->scratch);
    if (!follow_authority(claims, next_frame)) {
        return false;
    }
    for (uint32_t i = 0; i < claims->holdings.count; i++) {
        tdi_holding *holding = &claims->holdings.items[i];
        for (uint32_t k = 0; k < claims->wire->writable.count; k++) {
            review_trait(claims, holding, claims->wire->writable.items[k], next_frame);
        }
        holding->was_reported = false;
    }
    claims->look = tdi_look(claims->world);
    return !claims->scratch.failed;
}

// Takes out of `fields` those that are stale or unchanged, and expects the rest.
static td_field_set accept(tdi_claims *claims, tdi_holding *holding, uint64_t frame,
                           const tdi_wire_trait *sent, const void *record, td_field_set fields) {
    const td_trait *trait = sent->trait->declared;
    td_field_set accepted = tdi_set_without(fields, sent->writable);
    tdi_claim *claim = holding->claims + sent->first_claim;
    for (uint32_t i = 0; i < trait->field_count; i++) {
        if (!tdi_in_set(sent->writable, i)) {
            continue;
        }
        bool counts = tdi_in_set(fields, i) && claim->expected && frame >= claim->ruled_at;
        uint64_t reported = counts ? hash_field(claims, &trait->fields[i], record) : claim->expected;
        if (reported != claim->expected) {
            claim->expected = reported;
            holding->was_reported = true;
            tdi_add_to_set(&accepted, i);
        }
        claim++;
    }
    return accepted;
}

void tdi_claims_submit(tdi_claims *claims, uint32_t player, uint64_t frame, td_entity entity,
                       const tdi_wire_trait *sent, const void *record, td_field_set fields) {
    tdi_holding *holding = holding_at(claims, entity.index);
    if (holding && holding->player == player && td_same(holding->entity, entity)) {
        fields = accept(claims, holding, frame, sent, record, fields);
    } else if (td_relation_to(claims->world, entity) == TD_RELATION_SHARED) {
        return; // It was sent before a handover. Changes to a shared entity come as proposals.
    }
    if (!tdi_is_empty_set(fields)) {
        td_submit_write(claims->world, player, entity,
                        (td_props){sent->trait->declared, record, NULL, &fields});
    }
}

static void put_trait_rulings(tdi_writer *writer, td_world *world, const tdi_holding *holding,
                              const tdi_wire_trait *sent, uint64_t baseline, uint64_t frame) {
    const td_trait *trait = sent->trait->declared;
    TDI_RECORD(record, trait);
    if (!td_get(world, holding->entity, trait, record) ||
        (sent->route == TDI_ROUTE_OWN && td_owner(world, holding->entity) != holding->player)) {
        return;
    }
    const tdi_claim *claim = holding->claims + sent->first_claim;
    for (uint32_t i = 0; i < trait->field_count; i++) {
        if (!tdi_in_set(sent->writable, i)) {
            continue;
        }
        if (claim->ruled_at > baseline) {
            td_field_set field = {0};
            tdi_add_to_set(&field, i);
            tdi_put_varint(writer, frame - claim->ruled_at);
            tdi_put_u8(writer, claim->ruled_at != holding->granted_at);
            tdi_put_entity(writer, holding->entity);
            tdi_put_varint(writer, sent->number);
            tdi_put_exact(writer, trait, record, field);
        }
        claim++;
    }
}

void tdi_put_rulings(tdi_writer *writer, const tdi_claims *claims, uint32_t player, tdi_owned owned,
                     uint64_t baseline, uint64_t frame) {
    for (uint32_t i = 0; i < owned.count && claims->ruled_at > baseline; i++) {
        const tdi_holding *holding = holding_at(claims, (uint32_t)owned.entries[i]);
        if (!holding || holding->player != player || holding->ruled_at <= baseline) {
            continue;
        }
        for (uint32_t k = 0; k < claims->wire->writable.count; k++) {
            put_trait_rulings(writer, claims->world, holding, claims->wire->writable.items[k], baseline,
                              frame);
        }
    }
}

void tdi_claims_free(tdi_claims *claims) {
    const td_allocator *allocator = &claims->world->allocator;
    for (uint32_t i = 0; i < claims->holdings.count; i++) {
        tdi_free(allocator, claims->holdings.items[i].claims);
    }
    TDI_FREE_ARRAY(allocator, &claims->holdings);
    tdi_map_free(allocator, &claims->by_index);
    tdi_writer_free(&claims->scratch);
}
