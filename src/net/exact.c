#include "net/exact.h"

#include "base/hash.h"
#include "net/codec.h"
#include "schema/named.h"
#include "schema/packed.h"
#include "schema/record.h"

#include <stdlib.h>
#include <tandem/casts.h>
#include <tandem/prediction.h>

// A walker that rides a lift depends on every bit of its pose. Further than this, in metres, it will not
// reach one before the next word on it.
#define LIFT_REACH 6
#define MOST_NEAR_SOLIDS 64

static int compare_rows(const void *left, const void *right) {
    const tdi_owned_row *a = left, *b = right;
    if (a->player != b->player) {
        return a->player < b->player ? -1 : 1;
    }
    uint64_t first = (uint64_t)a->entity.index << 32 | a->number,
             second = (uint64_t)b->entity.index << 32 | b->number;
    return (first > second) - (first < second);
}

static bool find_owned(tdi_exact *exact, uint32_t number) {
    td_world *world = exact->world;
    const tdi_predictable *what = &exact->table.items[number];
    for (uint32_t block = 0; block < tdi_predictable_blocks(world, what); block++) {
        TDI_EACH_BIT(bit, tdi_predictable_in(world, what, block)) {
            td_entity entity = tdi_entity_at(world, block * TDI_BLOCK_SLOTS + bit);
            uint32_t player = td_owner(world, entity);
            exact->has_lifts |= what->is_movement && !player;
            if (player && tdi_is_predicted(world, what, entity, player) &&
                !TDI_PUSH(&world->allocator, &exact->owned, (tdi_owned_row){player, number, entity})) {
                return false;
            }
        }
    }
    return true;
}

// Once a frame, for all players.
static bool find_rows(tdi_exact *exact, uint64_t frame) {
    if (exact->frame == frame) {
        return true;
    }
    td_world *world = exact->world;
    if (!exact->table.count &&
        !tdi_list_predictables(&world->allocator, &exact->table, exact->wire, world->schema)) {
        exact->table.count = 0;
        return false;
    }
    exact->owned.count = 0;
    exact->has_lifts = false;
    for (uint32_t number = 0; number < exact->table.count; number++) {
        if (!find_owned(exact, number)) {
            return false;
        }
    }
    if (exact->owned.count) {
        qsort(exact->owned.items, exact->owned.count, sizeof *exact->owned.items, compare_rows);
    }
    exact->frame = frame;
    return true;
}

// How many rows belong to players with a lower number.
static uint32_t rows_before(const tdi_exact *exact, uint32_t player) {
    uint32_t low = 0;
    for (uint32_t high = exact->owned.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (exact->owned.items[middle].player < player) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static uint32_t find_near_lifts(td_world *world, uint32_t player, td_entity lifts[MOST_NEAR_SOLIDS]) {
    td_entity body = TD_GET(world, td_seat(world, player), td_player).body;
    if (!TD_HAS(world, body, td_predicted) || !td_find_trait(world, TD_TRAIT_OF(td_sensors)->name)) {
        return 0;
    }
    uint32_t found = td_overlap(world,
                                TD_VOLUME(.shape = TD_COLLIDER_SPHERE,
                                          .extent = {2 * LIFT_REACH, 2 * LIFT_REACH, 2 * LIFT_REACH},
                                          .position = TD_GET(world, body, td_transform).position),
                                TD_BODY_FILTER(.kinds = TD_FIND_KINEMATIC), lifts, MOST_NEAR_SOLIDS);
    uint32_t count = 0;
    for (uint32_t i = 0; i < found && i < MOST_NEAR_SOLIDS; i++) {
        if (TD_GET(world, lifts[i], td_predicted).byAll) {
            lifts[count++] = lifts[i];
        }
    }
    return count;
}

static void put_row(tdi_writer *writer, tdi_exact *exact, td_entity entity, uint32_t number) {
    const td_trait *trait = exact->table.items[number].trait->declared;
    TDI_RECORD(record, trait);
    td_get(exact->world, entity, trait, record);
    tdi_put_entity(writer, entity);
    tdi_put_varint(writer, number);
    tdi_put_exact(writer, trait, record,
                  tdi_differing_fields(&exact->scratch, trait, record, trait->defaults));
}

static uint32_t number_of_transform(const tdi_exact *exact) {
    const tdi_trait *transform = tdi_schema_trait(exact->world->schema, TD_TRAIT_OF(td_transform)->name);
    uint32_t number = 0;
    while (exact->table.items[number].trait != transform) {
        number++;
    }
    return number;
}

void tdi_put_exact_state(tdi_writer *writer, tdi_exact *exact, tdi_exact_sent *sent, uint32_t player,
                         uint64_t baseline, uint64_t frame) {
    if (!find_rows(exact, frame)) {
        writer->failed = true;
        return;
    }
    td_entity lifts[MOST_NEAR_SOLIDS];
    uint32_t lift_count = exact->has_lifts ? find_near_lifts(exact->world, player, lifts) : 0;
    uint32_t first = rows_before(exact, player), end = rows_before(exact, player + 1);
    size_t start = writer->size;
    tdi_put_varint(writer, end - first + lift_count);
    for (uint32_t i = first; i < end; i++) {
        put_row(writer, exact, exact->owned.items[i].entity, exact->owned.items[i].number);
    }
    for (uint32_t i = 0; i < lift_count; i++) {
        put_row(writer, exact, lifts[i], number_of_transform(exact));
    }
    if (writer->failed) {
        return;
    }
    uint64_t hash = end > first || lift_count ? tdi_hash(writer->data + start, writer->size - start, 0) : 0;
    if (hash != sent->hash) {
        *sent = (tdi_exact_sent){hash, frame};
    }
    if (sent->changed_at <= baseline) {
        writer->size = start;
    }
}

void tdi_exact_free(tdi_exact *exact) {
    TDI_FREE_ARRAY(&exact->world->allocator, &exact->table);
    TDI_FREE_ARRAY(&exact->world->allocator, &exact->owned);
    tdi_writer_free(&exact->scratch);
    exact->frame = 0;
}
