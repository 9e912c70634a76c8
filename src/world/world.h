// The inside of a world, for the layers above it.
#pragma once

#include "base/bytes.h"
#include "schema/blobs.h"
#include "world/entities.h"

#include <tandem/query.h>

// What the running code may touch.
typedef enum tdi_scope {
    TDI_SCOPE_HOST,   // Anything. Between steps, and the engine's own stages.
    TDI_SCOPE_SHARED, // A system of an authoritative step: it meets no local entity.
    TDI_SCOPE_CLIENT, // A Client system: it writes only local traits and local entities.
} tdi_scope;

struct td_world {
    td_directory_ directory;
    uint32_t alias_count;
    tdi_entities entities[TDI_ZONES];
    tdi_scope scope;
    bool is_replica; // Its shared entities come from a room, so td_spawn gives local ones.

    // Writes stamp their block with `clock`. Whoever wants to know what is written from now on keeps the
    // result of tdi_look, and later visits the blocks whose stamp is greater. Restoring does not rewind it.
    uint64_t clock;
    uint64_t structure;  // Counts spawns, deaths, additions and removals.
    uint64_t last_birth; // `structure` at the latest spawn.

    const tdi_schema *schema;
    tdi_store **stores; // By trait id. NULL until first used.
    td_allocator allocator;
    tdi_blobs blobs;
    size_t blob_cells; // How many the last sweep looked at.
    tdi_writer scratch;
    TDI_ARRAY(tdi_store *) rewound_stores; // What snapshots copy: the traits' stores and systems' readers'.
    TDI_ARRAY(td_reader *) readers;
    TDI_ARRAY(struct td_snapshot *) snapshots;
    TDI_ARRAY(struct tdi_attachment) attachments;

    // The running system's reader is made when first needed, under this name.
    const char *reader_name;
    uint64_t reader_look; // Counts the runs of systems.

    td_error fault;
};

// A world with only its root. The schema must outlive it.
td_world *tdi_world_create(const tdi_schema *schema, const td_allocator *allocator, td_error *error);
void tdi_world_free(td_world *world);

static inline uint64_t tdi_look(td_world *world) {
    return world->clock++;
}

static inline bool tdi_is_alive(const td_world *world, td_entity entity) {
    const tdi_entities *entities = &world->entities[tdi_zone_of(entity.index)];
    uint32_t slot = tdi_slot_of(entity.index);
    return slot < entities->slot_count && entities->generations[slot] == entity.generation &&
           (entity.generation & 1);
}

// The handle of an index that is alive.
static inline td_entity tdi_entity_at(const td_world *world, uint32_t index) {
    return (td_entity){index, world->entities[tdi_zone_of(index)].generations[tdi_slot_of(index)]};
}

// A handle as one number, for maps.
static inline uint64_t tdi_entity_key(td_entity entity) {
    return (uint64_t)entity.generation << 32 | entity.index;
}

// Makes a zone's table cover a slot, to the end of its page. False, with an error kept, if memory runs out.
bool tdi_reach_slot(td_world *world, uint32_t zone, uint32_t slot);

// Makes exactly this handle alive, destroying whatever holds its index. It is how a replica mirrors its room.
// False if the handle is malformed or past TD_MAX_ENTITIES, or memory runs out.
bool tdi_spawn_as(td_world *world, td_entity entity);

// Keeps an error as td_world_fail does. Both return false.
bool tdi_world_keep(td_world *world, const td_error *error);
bool tdi_world_out_of_memory(td_world *world);

// A trait's store, made if need be. NULL, with an error kept, if that fails or the game does not list it.
tdi_store *tdi_store_by_id(td_world *world, uint32_t id);
tdi_store *tdi_store_by_search(td_world *world, const td_trait *trait);

static inline tdi_store *tdi_aliased_store(const td_alias_ *alias) {
    return (tdi_store *)(void *)alias->blocks;
}

static inline tdi_store *tdi_store_of(td_world *world, const td_trait *trait) {
    const td_alias_ *alias = td_alias_home_(&world->directory, trait);
    return __builtin_expect(alias->trait == trait, 1) ? tdi_aliased_store(alias)
                                                      : tdi_store_by_search(world, trait);
}

// Whether the running code may write this trait of this entity. If not, an error is kept.
bool tdi_may_write(td_world *world, const tdi_store *store, uint32_t index);

// Writes some fields of a record to a store's slot, which gets the defaults first if it was absent. All of
// them are written or none, and the block is stamped only if something differs.
bool tdi_store_write(td_world *world, tdi_store *store, uint32_t index, const void *record,
                     td_field_set fields);

// Frees the strings and lists that nothing holds, if there may be enough of them. Call it between steps.
void tdi_sweep_blobs(td_world *world);
