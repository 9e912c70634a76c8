// Entities and their traits. td_world_create is in step.h.
//
// A stale handle is never an error: the call returns false, or the trait's defaults. A mistake in the
// program, such as using a trait that no plugin lists, also makes the call do nothing, and the world keeps
// the first such error for td_world_step or td_world_check to report. So does running out of memory.
#pragma once

#include "trait.h"

/// One simulation. Worlds share nothing that changes, so each may run on its own thread.
typedef struct td_world td_world;

#define TD_MAX_ENTITIES (1 << 24) ///< Alive at once in one world, and as many local ones again.

/// No entity.
#define TD_NONE ((td_entity){0, 0})

/// The entity that every world starts with and never loses. Singleton traits go on it.
#define TD_ROOT ((td_entity){0, 1})

TD_INLINE bool td_same(td_entity a, td_entity b) {
    return a.index == b.index && a.generation == b.generation;
}

TD_INLINE bool td_is_none(td_entity entity) {
    return entity.generation == 0;
}

/// Whether the handle is from the local range, which is never sent or hashed.
TD_INLINE bool td_is_local(td_entity entity) {
    return entity.index >> 31 != 0;
}

/// Makes an entity with no traits. It is local if a Client system or a client spawns it.
TD_API td_entity td_spawn(td_world *world);

/// Destroys an entity now. Its children go when the step ends. Returns false if it was not alive.
TD_API bool td_destroy(td_world *world, td_entity entity);

TD_API bool td_is_alive(const td_world *world, td_entity entity);

/// How many entities a walk could meet, not counting the root.
TD_API uint32_t td_entity_count(const td_world *world);

/// Whether the entity is alive and has the trait.
#define TD_HAS(world, entity, T) td_has(world, entity, TD_TRAIT_OF(T))

/// A copy of the entity's `T`, or the defaults if it has none: `Lamp lamp = TD_GET(world, e, Lamp);`
#define TD_GET(world, entity, T) td_get_##T##_(world, entity)

/// Writes the named fields: `TD_SET(world, e, Lamp, .isLit = true)`. An entity without the trait first gets
/// it with its defaults.
#define TD_SET(world, entity, T, ...) td_set(world, entity, TD_PROPS(T, __VA_ARGS__))

/// Writes a whole record, adding the trait if need be: `TD_PUT(world, e, Lamp, lamp)`.
#define TD_PUT(world, entity, T, ...) td_put_##T##_(world, entity, __VA_ARGS__)

/// Adds the trait with its defaults. An entity that already has it keeps its values.
#define TD_ADD(world, entity, T) td_add(world, entity, TD_TRAIT_OF(T))

/// Removes the trait. Returns false if the entity did not have it.
#define TD_REMOVE(world, entity, T) td_remove(world, entity, TD_TRAIT_OF(T))

/// The functions behind those macros. Each returns whether it did what it was asked; td_get returns whether
/// the entity has the trait, and fills `record` either way.
TD_API bool td_has(td_world *world, td_entity entity, const td_trait *trait);
TD_API bool td_get(td_world *world, td_entity entity, const td_trait *trait, void *record);
TD_API bool td_set(td_world *world, td_entity entity, td_props props);
TD_API bool td_put(td_world *world, td_entity entity, const td_trait *trait, const void *record);
TD_API bool td_add(td_world *world, td_entity entity, const td_trait *trait);
TD_API bool td_remove(td_world *world, td_entity entity, const td_trait *trait);

/// The trait that the world's game lists under `name`, or NULL.
TD_API const td_trait *td_find_trait(const td_world *world, const char *name);

/// Keeps an error for td_world_step to report, unless one is kept already. Returns false.
TD_API bool td_world_fail(td_world *world, td_status status, const char *format, ...) TD_PRINTF(3, 4);

/// Hands over the kept error and forgets it. Returns true if there was none.
TD_API bool td_world_check(td_world *world, td_error *error);

TD_ENUM_TYPE(td_authority_mode, TD_CHOICE(TD_AUTHORITY_SERVER, "server"),
             TD_CHOICE(TD_AUTHORITY_CLIENT, "client"), TD_CHOICE(TD_AUTHORITY_SHARED, "shared"));

/// Who may change an entity: the room, the client of player `owner`, or any client by proposal. An entity
/// without the trait reads as the room's.
TD_TRAIT(td_authority, "authority", TD_ENUM(td_authority_mode, mode, TD_AUTHORITY_SERVER), TD_U32(owner, 0));
