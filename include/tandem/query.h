// Walking the entities that match a list of terms.
//
//     TD_UPDATE_EACH(world, it, TD_WITH(Lamp, lamp), TD_WITHOUT(Broken)) {
//         lamp->isLit = it.index % 2 == 0;
//     }
//
// Entities come in order of their index, so the order depends only on the world's state. A body may spawn,
// destroy, add and remove, and may `break`, `continue` or `return`. No entity is visited twice, one that
// stops matching before its turn is skipped, and one spawned during the walk waits for the next walk.
// Server and Both systems in an authoritative world never meet local entities.
#pragma once

#include "world.h"

#define TD_MAX_TERMS 12

// ---- Walks. `it` is a td_row or a td_chunk that the macro declares.

/// Gives the body a copy of each record. Writing to it changes nothing.
#define TD_READ_EACH(world, it, ...) TD_WALK_ROWS_(TD_READING_, world, it, __VA_ARGS__)

/// The same, and each record is stored when the body ends, over any direct write to that trait of that
/// entity. Nothing is stored for an entity that the body destroyed, or a trait that it removed.
#define TD_UPDATE_EACH(world, it, ...) TD_WALK_ROWS_(TD_UPDATING_, world, it, __VA_ARGS__)

/// Gives the body runs of neighbouring entities, for loops over raw columns that the compiler vectorises.
#define TD_EACH_CHUNK(world, it, ...) TD_WALK_CHUNKS_(world, it, __VA_ARGS__)

/// `it.count` values of one field, valid until the body ends. `T` is a trait that the walk requires. Readers
/// and the wire find what changed. Strings, lists and records have no column to hand out. Searches by
/// position are sure to see what is written this way only once the body has ended.
#define TD_COLUMN(it, T, field) \
    ((__typeof__(((T *)0)->field) *)td_chunk_column(&(it), TD_TRAIT_OF(T), offsetof(T, field)))

/// The same for reading only, which spares readers, snapshots and the wire a look at the chunk.
#define TD_CONST_COLUMN(it, T, field) \
    ((const __typeof__(((T *)0)->field) *)td_chunk_const_column(&(it), TD_TRAIT_OF(T), offsetof(T, field)))

/// Put before a function that loops over columns, to have it compiled for AVX2 as well as for SSE2. The
/// processor picks one as the game loads. Both give the bits that a plain loop gives, as SIMD128 does on a
/// page.
#if defined(__x86_64__) && defined(__linux__) && defined(__OPTIMIZE__)
#define TD_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define TD_VECTORISED
#endif

// ---- Terms

/// Has `T`. Declares `T *name` in the body of TD_READ_EACH or TD_UPDATE_EACH.
#define TD_WITH(T, name) (TD_RECORD_, TD_MATCH_WITH, T, name)

/// The same, but an entity without `T` also matches, and `name` is then NULL.
#define TD_OPTIONAL(T, name) (TD_RECORD_, TD_MATCH_OPTIONAL, T, name)

/// Has `T`, and the body gets no record of it.
#define TD_HAVING(T) (TD_FILTER_, TD_MATCH_WITH, TD_TRAIT_OF(T), NULL)

#define TD_WITHOUT(T) (TD_FILTER_, TD_MATCH_WITHOUT, TD_TRAIT_OF(T), NULL)

// These three compare the world with what the reader saw when it last looked, so a value written and then
// put back is no change. Inside a system the reader is that system, which takes one look a step at each
// trait, when a walk first asks. At its first look everything is new.

#define TD_ADDED(T) (TD_FILTER_, TD_MATCH_ADDED, TD_TRAIT_OF(T), NULL)

/// Was added, or has a field whose value differs.
#define TD_CHANGED(T) (TD_FILTER_, TD_MATCH_CHANGED, TD_TRAIT_OF(T), NULL)

/// Lost `T` or was destroyed. `it.entity` is the handle it had, which may be stale.
#define TD_REMOVED(T) (TD_FILTER_, TD_MATCH_REMOVED, TD_TRAIT_OF(T), NULL)

/// Names the reader, for a walk outside any system.
#define TD_SINCE(reader) (TD_FILTER_, TD_MATCH_SINCE, NULL, reader)

// ---- Readers for code outside the step

/// Remembers what it last saw of each trait that it is asked about. Restoring a snapshot does not rewind it.
typedef struct td_reader td_reader;

/// Returns NULL when memory runs out. A reader is destroyed with its world, if not before.
TD_API td_reader *td_reader_create(td_world *world);
TD_API void td_reader_destroy(td_reader *reader);

/// Starts a new look. Walks from now until the next one agree on what has changed.
TD_API void td_reader_look(td_reader *reader);

// ---- The functions behind the macros

typedef enum td_match {
    TD_MATCH_WITH,
    TD_MATCH_OPTIONAL,
    TD_MATCH_WITHOUT,
    TD_MATCH_ADDED,
    TD_MATCH_CHANGED,
    TD_MATCH_REMOVED,
    TD_MATCH_SINCE,
} td_match;

typedef struct td_term {
    td_match match;
    const td_trait *trait;
    td_reader *reader; ///< For TD_MATCH_SINCE.
} td_term;

typedef struct td_walk_term_ {
    td_match match;
    bool is_lent; // As a column that the chunk's body may write.
    void *store, *watch;
    unsigned char *page;
    uint64_t present;
    td_claim_ claim;
} td_walk_term_;

/// A walk in progress. It holds no resource, so it may be dropped at any point. Its members are private.
typedef struct td_walk {
    td_world *world_;
    const uint64_t *structure_; // Counts spawns, deaths, additions and removals.
    uint64_t started_, clock_;
    const uint32_t *generations_;
    uint32_t first_, next_, visited_, term_count_;
    uint32_t capacity_, row_;
    bool stopped_, meets_removed_;
    bool is_plain_;  // Every term requires a trait, and no more.
    bool is_barren_; // It requires a trait that nothing had ever had when it began.
    td_walk_term_ terms_[TD_MAX_TERMS];
} td_walk;

/// The entity whose turn it is.
typedef struct td_row {
    td_entity entity;
    uint32_t index; ///< How many the walk visited before it.
    td_walk *walk_;
    const uint64_t *structure_;
    uint64_t left_, seen_;
    size_t bit_;
    uint32_t capacity_, row_, term_;
    bool inside_, is_shaken_;
} td_row;

/// Entities with neighbouring indices.
typedef struct td_chunk {
    uint32_t count;
    uint32_t index; ///< How many entities the walk visited before them.
    td_walk *walk_;
    uint32_t first_;
} td_chunk;

/// Starts a walk, and returns it. Go on with td_walk_next or td_walk_next_chunk, but not both.
TD_API td_walk *td_walk_begin(td_walk *walk, td_world *world, const td_term *terms, uint32_t count);

/// Finds the next entity, for td_get and td_put. Returns false when there is none.
TD_API bool td_walk_next(td_walk *walk, td_entity *entity);

/// Finds the next chunk. `chunk` starts zeroed. Returns false when there is none.
TD_API bool td_walk_next_chunk(td_walk *walk, td_chunk *chunk);

/// The column of the field at `offset` in the trait's struct. If there is none, an error is kept and the
/// column is a throwaway one of zeros, or NULL without the memory for that.
TD_API void *td_chunk_column(const td_chunk *chunk, const td_trait *trait, size_t offset);
TD_API const void *td_chunk_const_column(const td_chunk *chunk, const td_trait *trait, size_t offset);

/// The entity at position `i` of the chunk.
TD_API td_entity td_chunk_entity(const td_chunk *chunk, uint32_t i);

#include "detail/walk.h"
