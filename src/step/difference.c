#include "step/difference.h"

#include "schema/json.h"
#include "schema/record.h"
#include "step/runtime.h"

#include <inttypes.h>
#include <stdio.h>
#include <tandem/snapshot.h>

#define COPY_TEXT(to, text) (void)snprintf(to, sizeof(to), "%s", text)

// One of the two worlds, and its side of what is being compared.
typedef struct side {
    td_world *world;
    const tdi_store *store; // NULL if it has never had the trait.
    tdi_writer value;
} side;

static uint32_t generation_at(const td_world *world, uint32_t slot) {
    const tdi_entities *entities = &world->entities[TDI_SHARED_ZONE];
    return slot < entities->slot_count ? entities->generations[slot] : 0;
}

static uint32_t slot_count(const side *sides) {
    uint32_t a = sides[0].world->entities[TDI_SHARED_ZONE].slot_count;
    uint32_t b = sides[1].world->entities[TDI_SHARED_ZONE].slot_count;
    return a > b ? a : b;
}

static bool find_in_entities(side *sides, td_difference *difference) {
    for (uint32_t slot = 0; slot < slot_count(sides); slot++) {
        uint32_t generations[2] = {generation_at(sides[0].world, slot), generation_at(sides[1].world, slot)};
        if (generations[0] != generations[1]) {
            // The earliest entity at this index whose life went differently.
            difference->entity =
                (td_entity){slot, (generations[0] < generations[1] ? generations[0] : generations[1]) | 1};
            for (int s = 0; s < 2; s++) {
                uint32_t lived = difference->entity.generation;
                tdi_print(&sides[s].value, "%s",
                          generations[s] == lived  ? "alive"
                          : generations[s] > lived ? "destroyed"
                                                   : "not spawned");
            }
            return true;
        }
    }
    return false;
}

static bool holds(const side *s, uint32_t slot) {
    return s->store && (tdi_present_at(s->store, slot) & tdi_bit_of(slot));
}

static void describe_field(side *s, uint32_t slot, const char *name) {
    const td_trait *trait = s->store->trait->declared;
    int field = tdi_find_field(trait, name, NULL);
    TDI_RECORD(record, trait);
    tdi_store_read(s->store, slot, record);
    tdi_writer_clear(&s->value);
    if (field < 0) {
        tdi_print(&s->value, "absent");
    } else {
        tdi_json_field(&s->value, &trait->fields[field], record);
    }
}

static bool find_in_row(side *sides, uint32_t slot, td_difference *difference) {
    if (!holds(&sides[0], slot) || !holds(&sides[1], slot)) {
        for (int s = 0; s < 2; s++) {
            tdi_writer_clear(&sides[s].value);
            tdi_print(&sides[s].value, "%s", holds(&sides[s], slot) ? "present" : "absent");
        }
        return holds(&sides[0], slot) != holds(&sides[1], slot);
    }
    for (int s = 0; s < 2; s++) {
        const td_trait *trait = sides[s].store->trait->declared;
        for (uint32_t f = 0; f < trait->field_count; f++) {
            describe_field(&sides[0], slot, trait->fields[f].name);
            describe_field(&sides[1], slot, trait->fields[f].name);
            if (strcmp(tdi_written_text(&sides[0].value), tdi_written_text(&sides[1].value)) != 0) {
                COPY_TEXT(difference->field, trait->fields[f].name);
                return true;
            }
        }
    }
    return false;
}

static bool find_in_trait(side *sides, const char *name, td_difference *difference) {
    for (int s = 0; s < 2; s++) {
        const tdi_trait *trait = tdi_schema_trait(sides[s].world->schema, name);
        sides[s].store = trait && tdi_is_hashed(trait) ? sides[s].world->stores[trait->id] : NULL;
    }
    // Both worlds have just been hashed, so equal shares rule a trait out at once.
    if ((sides[0].store ? sides[0].store->hash : 0) == (sides[1].store ? sides[1].store->hash : 0)) {
        return false;
    }
    for (uint32_t slot = 0; slot < slot_count(sides); slot++) {
        if (find_in_row(sides, slot, difference)) {
            difference->entity = tdi_entity_at(sides[0].world, slot);
            COPY_TEXT(difference->trait, name);
            return true;
        }
    }
    return false;
}

static bool find_in_traits(side *sides, td_difference *difference) {
    for (int s = 0; s < 2; s++) {
        const tdi_schema *schema = sides[s].world->schema;
        for (uint32_t id = 0; id < schema->traits.count; id++) {
            const tdi_trait *trait = &schema->traits.items[id];
            if (tdi_is_hashed(trait) && !(trait->flags & TD_TRAIT_EVENT) &&
                find_in_trait(sides, trait->name, difference)) {
                return true;
            }
        }
    }
    return false;
}

static void describe_entity(tdi_writer *text, td_world *world, td_entity entity) {
    tdi_print(text, "entity %s", tdi_id_of(entity).text);
    // The scene's trait is in a later layer, so it is looked up as any tool would.
    const td_trait *place = td_find_trait(world, "place");
    const char *path;
    if (place && place->record_size == sizeof path && td_get(world, entity, place, (void *)&path)) {
        tdi_print(text, " at '%s'", path);
    }
}

static const char *what_else(td_world *a, td_world *b) {
    const tdi_runtime *x = tdi_runtime_of(a);
    const tdi_runtime *y = tdi_runtime_of(b);
    return x->number != y->number                 ? "the step numbers differ"
           : x->shared_random != y->shared_random ? "the random streams differ"
                                                  : "the pending events differ";
}

void tdi_describe_difference(td_world *a, td_world *b, const char *system, td_difference *difference) {
    *difference = (td_difference){.found = true, .step = td_world_step_number(a)};
    COPY_TEXT(difference->system, system);
    side sides[2] = {{.world = a, .value.allocator = &a->allocator},
                     {.world = b, .value.allocator = &a->allocator}};
    tdi_writer text = {.allocator = &a->allocator};
    td_world_hash(a);
    td_world_hash(b);
    tdi_print(&text, "the runs part on step %" PRId64 ", in %s: ", difference->step, system);
    if (find_in_entities(sides, difference) || find_in_traits(sides, difference)) {
        tdi_print(&text, "%s%s%s%s", difference->trait, *difference->field ? "." : "", difference->field,
                  *difference->trait ? " of " : "");
        describe_entity(&text, a, difference->entity);
        tdi_print(&text, " is %.200s in the first and %.200s in the second",
                  tdi_written_text(&sides[0].value), tdi_written_text(&sides[1].value));
    } else {
        tdi_print(&text, "%s", what_else(a, b));
    }
    COPY_TEXT(difference->message, tdi_written_text(&text));
    tdi_writer_free(&text);
    tdi_writer_free(&sides[0].value);
    tdi_writer_free(&sides[1].value);
}
