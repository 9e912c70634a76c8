// A world's life, its kept error, and finding a trait's store.
#include "world/world.h"

#include "base/error.h"
#include "world/attachment.h"
#include "world/reader.h"
#include "world/snapshot.h"

enum { FIRST_ALIASES = 64 };

td_world *tdi_world_create(const tdi_schema *schema, const td_allocator *allocator, td_error *error) {
    td_world *world = tdi_alloc(allocator, sizeof *world);
    if (!world) {
        tdi_out_of_memory(error);
        return NULL;
    }
    world->allocator = *allocator;
    world->schema = schema;
    world->blobs.allocator = world->scratch.allocator = &world->allocator;
    world->clock = 1;
    for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
        world->entities[zone].store_words = schema->traits.count / 64 + 1;
    }
    world->stores = (tdi_store **)tdi_alloc(allocator, schema->traits.count * sizeof(tdi_store *));
    world->directory.aliases = tdi_alloc(allocator, FIRST_ALIASES * sizeof(td_alias_));
    world->directory.alias_mask = FIRST_ALIASES - 1;
    if (!world->stores || !world->directory.aliases || !tdi_spawn_as(world, TD_ROOT)) {
        tdi_world_free(world);
        tdi_out_of_memory(error);
        return NULL;
    }
    return world;
}

void tdi_world_free(td_world *world) {
    td_allocator allocator = world->allocator;
    while (world->snapshots.count) {
        td_snapshot_destroy(world->snapshots.items[world->snapshots.count - 1]);
    }
    for (; world->attachments.count; world->attachments.count--) {
        tdi_attachment last = world->attachments.items[world->attachments.count - 1];
        last.kind->destroy(world, last.state);
        tdi_free(&allocator, last.state);
    }
    while (world->readers.count) {
        td_reader_destroy(world->readers.items[world->readers.count - 1]);
    }
    for (uint32_t id = 0; world->stores && id < world->schema->traits.count; id++) {
        if (world->stores[id]) {
            tdi_store_free(&allocator, world->stores[id]);
            tdi_free(&allocator, world->stores[id]);
        }
    }
    for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
        tdi_entities_free(&allocator, &world->entities[zone]);
    }
    TDI_FREE_ARRAY(&allocator, &world->snapshots);
    TDI_FREE_ARRAY(&allocator, &world->attachments);
    TDI_FREE_ARRAY(&allocator, &world->readers);
    TDI_FREE_ARRAY(&allocator, &world->rewound_stores);
    tdi_blobs_free(&world->blobs);
    tdi_writer_free(&world->scratch);
    tdi_free(&allocator, (void *)world->stores);
    tdi_free(&allocator, world->directory.aliases);
    tdi_free(&allocator, world);
}

void *tdi_attach(td_world *world, const tdi_attachment_kind *kind) {
    void *state = tdi_attached(world, kind);
    if (state) {
        return state;
    }
    state = tdi_alloc(&world->allocator, kind->size);
    if (!state || !TDI_PUSH(&world->allocator, &world->attachments, (tdi_attachment){kind, state})) {
        tdi_free(&world->allocator, state);
        tdi_world_out_of_memory(world);
        return NULL;
    }
    return state;
}

// ---- The kept error

bool tdi_world_keep(td_world *world, const td_error *error) {
    if (world->fault.status == TD_OK) {
        world->fault = *error;
        if (world->reader_name) {
            tdi_error_prefix(&world->fault, "in %s: ", world->reader_name);
        }
    }
    return false;
}

bool td_world_fail(td_world *world, td_status status, const char *format, ...) {
    td_error error;
    va_list values;
    va_start(values, format);
    tdi_vfail(&error, status, format, values);
    va_end(values);
    return tdi_world_keep(world, &error);
}

bool tdi_world_out_of_memory(td_world *world) {
    td_error error;
    tdi_out_of_memory(&error);
    return tdi_world_keep(world, &error);
}

bool td_world_check(td_world *world, td_error *error) {
    bool is_well = tdi_error_pass(error, &world->fault);
    world->fault.status = TD_OK;
    return is_well;
}

// ---- Stores

tdi_store *tdi_store_by_id(td_world *world, uint32_t id) {
    if (world->stores[id]) {
        return world->stores[id];
    }
    tdi_store *store = tdi_alloc(&world->allocator, sizeof *store);
    if (!store || !TDI_PUSH(&world->allocator, &world->rewound_stores, store)) {
        tdi_free(&world->allocator, store);
        tdi_world_out_of_memory(world);
        return NULL;
    }
    store->trait = &world->schema->traits.items[id];
    store->row_size = store->trait->row_size;
    world->stores[id] = store;
    return store;
}

static td_alias_ *probe_aliases(const td_directory_ *directory, const td_trait *trait) {
    size_t i = (size_t)(td_alias_home_(directory, trait) - directory->aliases);
    while (directory->aliases[i].trait && directory->aliases[i].trait != trait) {
        i = (i + 1) & directory->alias_mask;
    }
    return &directory->aliases[i];
}

// The table is only a cache, so it starts afresh when it grows, and does without when it cannot.
static void remember_alias(td_world *world, td_alias_ alias) {
    td_directory_ *directory = &world->directory;
    size_t capacity = directory->alias_mask + 1;
    if (world->alias_count >= capacity / 2) {
        td_alias_ *grown = tdi_alloc(&world->allocator, 2 * sizeof(td_alias_) * capacity);
        if (!grown) {
            return;
        }
        tdi_free(&world->allocator, directory->aliases);
        directory->aliases = grown;
        directory->alias_mask = 2 * capacity - 1;
        world->alias_count = 0;
    }
    *probe_aliases(directory, alias.trait) = alias;
    world->alias_count++;
}

__attribute__((noinline)) static tdi_store *first_search(td_world *world, const td_trait *trait) {
    td_error error;
    const tdi_trait *listed = tdi_schema_find(world->schema, trait, &error);
    if (!listed) {
        tdi_world_keep(world, &error);
        return NULL;
    }
    if (listed->flags & TD_TRAIT_EVENT) {
        td_world_fail(world, TD_BAD_CALL, "'%s' is an event, and cannot be used as a trait", listed->name);
        return NULL;
    }
    tdi_store *store = tdi_store_by_id(world, listed->id);
    if (store) {
        remember_alias(world, (td_alias_){trait, store->zones});
    }
    return store;
}

// What is found moves to its home, where a loop that asks again finds it at once.
tdi_store *tdi_store_by_search(td_world *world, const td_trait *trait) {
    td_alias_ *place = probe_aliases(&world->directory, trait);
    if (!place->trait) {
        return first_search(world, trait);
    }
    td_alias_ *home = td_alias_home_(&world->directory, trait);
    td_alias_ found = *place;
    *place = *home;
    *home = found;
    return tdi_aliased_store(home);
}

const td_trait *td_find_trait(const td_world *world, const char *name) {
    const tdi_trait *trait = tdi_schema_trait(world->schema, name);
    return trait ? trait->declared : NULL;
}

void tdi_sweep_blobs(td_world *world) {
    if (!tdi_blobs_want_sweep(&world->blobs, world->blob_cells)) {
        return;
    }
    size_t cells = 0;
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        cells += world->stores[id] ? tdi_store_mark_blobs(world->stores[id]) : 0;
    }
    for (uint32_t i = 0; i < world->readers.count; i++) {
        cells += tdi_reader_mark_blobs(world->readers.items[i]);
    }
    for (uint32_t i = 0; i < world->snapshots.count; i++) {
        cells += tdi_snapshot_mark_blobs(world->snapshots.items[i]);
    }
    world->blob_cells = cells;
    tdi_blobs_sweep(&world->blobs);
}
