#include "net/ledger.h"

#include "net/protocol.h"

#include <stdlib.h>
#include <tandem/player.h>
#include <tandem/prediction.h>

// ---- Entities

static void update_slot(tdi_ledger *ledger, uint32_t index, td_entity entity) {
    tdi_ledger_slot *slot = &ledger->slots.items[index];
    uint32_t owner = td_owner(ledger->world, entity), holder = tdi_holder_of(ledger->world, entity);
    slot->is_shared = TD_GET(ledger->world, entity, td_authority).mode == TD_AUTHORITY_SHARED;
    if (entity.generation != slot->generation) {
        tdi_rows_clear(&ledger->rows, index);
        if (slot->generation) {
            slot->former = slot->generation;
            slot->former_born_at = slot->born_at;
        }
        slot->born_at = ledger->frame;
    } else if (owner == slot->owner && holder == slot->holder) {
        return;
    }
    ledger->is_owned_stale |= owner != slot->owner || holder != slot->holder;
    slot->generation = entity.generation;
    slot->owner = owner;
    slot->holder = holder;
    ledger->blocks.items[index / TDI_BLOCK_SLOTS].renewed_at = slot->renewed_at = ledger->frame;
    tdi_ledger_note_upset(ledger, index);
}

static void update_slots(tdi_ledger *ledger, uint32_t block) {
    uint64_t alive = ledger->world->entities[TDI_SHARED_ZONE].blocks[block].alive;
    TDI_EACH_BIT(bit, alive | ledger->blocks.items[block].alive) {
        uint32_t index = block * TDI_BLOCK_SLOTS + bit;
        update_slot(ledger, index, alive >> bit & 1 ? tdi_entity_at(ledger->world, index) : TD_NONE);
    }
    ledger->blocks.items[block].alive = alive;
}

static bool update_entities(tdi_ledger *ledger, td_error *error) {
    td_world *world = ledger->world;
    const tdi_entities *entities = &world->entities[TDI_SHARED_ZONE];
    if (entities->slot_count > TDI_MAX_STREAM_SLOTS) {
        return td_fail(error, TD_BAD_DATA, "a room streams at most %d entities", TDI_MAX_STREAM_SLOTS);
    }
    uint32_t known = ledger->blocks.count, count = entities->slot_count / TDI_BLOCK_SLOTS;
    if (!TDI_RESERVE(&world->allocator, &ledger->blocks, count) ||
        !TDI_RESERVE(&world->allocator, &ledger->slots, entities->slot_count) ||
        !TDI_RESERVE(&world->allocator, &ledger->drafts, entities->slot_count)) {
        return tdi_out_of_memory(error);
    }
    ledger->blocks.count = count;
    ledger->slots.count = entities->slot_count;
    // What td_owner and tdi_holder_of read.
    const tdi_store *authorities = tdi_store_of(world, TD_TRAIT_OF(td_authority));
    const tdi_store *controls = tdi_store_of(world, TD_TRAIT_OF(td_control));
    const tdi_store *players = tdi_store_of(world, TD_TRAIT_OF(td_player));
    const tdi_store *keys = tdi_store_of(world, TD_TRAIT_OF(td_spawn_key));
    uint64_t look = ledger->look;
    for (uint32_t block = 0; block < count; block++) {
        if (block >= known || entities->blocks[block].stamp > look ||
            tdi_was_written(authorities, block, look) || tdi_was_written(controls, block, look) ||
            tdi_was_written(players, block, look) || tdi_was_written(keys, block, look)) {
            update_slots(ledger, block);
        }
    }
    return true;
}

static int compare_owned(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool list_owned(tdi_ledger *ledger) {
    const td_allocator *allocator = &ledger->world->allocator;
    ledger->owned.count = 0;
    for (uint32_t index = 0; index < ledger->slots.count; index++) {
        uint64_t owner = ledger->slots.items[index].owner, holder = ledger->slots.items[index].holder;
        if ((owner && !TDI_PUSH(allocator, &ledger->owned, owner << 32 | index)) ||
            (holder && holder != owner && !TDI_PUSH(allocator, &ledger->owned, holder << 32 | index))) {
            return false;
        }
    }
    if (ledger->owned.count) {
        qsort(ledger->owned.items, ledger->owned.count, sizeof *ledger->owned.items, compare_owned);
    }
    ledger->is_owned_stale = false;
    return true;
}

tdi_owned tdi_ledger_owned(const tdi_ledger *ledger, uint32_t player) {
    const uint64_t *all = ledger->owned.items;
    uint32_t first = 0;
    for (uint32_t past = ledger->owned.count; first < past;) {
        uint32_t middle = first + (past - first) / 2;
        if (all[middle] >> 32 < player) {
            first = middle + 1;
        } else {
            past = middle;
        }
    }
    uint32_t end = first;
    while (end < ledger->owned.count && all[end] >> 32 == player) {
        end++;
    }
    return (tdi_owned){end > first ? all + first : NULL, end - first};
}

// ---- All together

bool tdi_ledger_update(tdi_ledger *ledger, uint64_t frame, td_error *error) {
    ledger->frame = frame;
    if (!update_entities(ledger, error)) {
        return false;
    }
    bool ok = !ledger->is_owned_stale || list_owned(ledger);
    for (uint32_t number = 0; ok && number < ledger->wire->traits.count; number++) {
        ok = tdi_ledger_update_trait(ledger, &ledger->wire->traits.items[number]);
    }
    if (!ok) {
        return tdi_out_of_memory(error);
    }
    ledger->look = tdi_look(ledger->world);
    return true;
}

uint64_t tdi_ledger_older_changes(const tdi_ledger *ledger, uint32_t block, uint64_t since) {
    uint64_t changes = 0;
    for (uint32_t bit = 0; bit < TDI_BLOCK_SLOTS; bit++) {
        changes |= (uint64_t)(ledger->slots.items[block * TDI_BLOCK_SLOTS + bit].changed_at > since) << bit;
    }
    return changes;
}

void tdi_ledger_free(tdi_ledger *ledger) {
    const td_allocator *allocator = &ledger->world->allocator;
    tdi_rows_free(allocator, &ledger->rows);
    for (uint32_t number = 0; number < ledger->copies.capacity; number++) {
        tdi_copies *copies = &ledger->copies.items[number];
        for (uint32_t block = 0; block < copies->capacity; block++) {
            tdi_free(allocator, copies->items[block]);
        }
        TDI_FREE_ARRAY(allocator, copies);
    }
    TDI_FREE_ARRAY(allocator, &ledger->copies);
    TDI_FREE_ARRAY(allocator, &ledger->blocks);
    TDI_FREE_ARRAY(allocator, &ledger->slots);
    TDI_FREE_ARRAY(allocator, &ledger->drafts);
    TDI_FREE_ARRAY(allocator, &ledger->owned);
    *ledger = (tdi_ledger){.world = ledger->world, .wire = ledger->wire};
}
