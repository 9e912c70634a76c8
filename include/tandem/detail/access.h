// Reading and writing records in line. Not API: names that end in an underscore may change.
//
// A plain trait, one without strings, arrays or lists, keeps the column of a field at
// `page + offsetof(field) * capacity`. Its declaration makes accessors that know this, so that a record
// stays in registers. Other traits go through the library's td_get and td_put.
#pragma once

#include "storage.h"

struct td_walk;

// Marks the entity at `bit` of the walk's block as written, and returns the term's page. NULL if its record
// is not to be stored.
TD_API unsigned char *td_walk_claim_(struct td_walk *walk, uint32_t term, size_t bit);

// Whole records of any trait. Updating does nothing unless the entity still has the trait.
TD_API bool td_read_(struct td_world *world, td_entity entity, const struct td_trait *trait, void *record);
TD_API bool td_write_(struct td_world *world, td_entity entity, const struct td_trait *trait,
                      const void *record);
TD_API void td_update_(struct td_world *world, td_entity entity, const struct td_trait *trait,
                       const void *record);

// A term's leave to write in its block. It holds until the clock moves, or the world's structure changes.
typedef struct td_claim_ {
    const uint64_t *clock;
    uint64_t made_at;
    uint64_t *written;
    unsigned char *page;
} td_claim_;

// A record that a walk has handed to its body, and where it came from.
typedef struct td_lent_ {
    struct td_world *world;
    td_entity entity;
    struct td_walk *walk;
    const td_claim_ *claim;
    const bool *is_shaken; // Whether the body may have changed the world's structure.
    uint32_t term;
    size_t bit;
    td_cells_ cells;
    void *record; // NULL for an optional trait that is absent.
    bool once;
} td_lent_;

// The cells to store the record in, or a NULL page.
TD_INLINE td_cells_ td_lent_claim_(const td_lent_ *lent) {
    td_cells_ cells = lent->cells;
    if (__builtin_expect(*lent->is_shaken || lent->claim->made_at != *lent->claim->clock, 0)) {
        cells.page = td_walk_claim_(lent->walk, lent->term, lent->bit);
        return cells;
    }
    *lent->claim->written |= (uint64_t)1 << lent->bit;
    cells.page = lent->claim->page;
    return cells;
}

typedef enum td_cells_op_ { TD_LOAD_, TD_STORE_, TD_COMPARE_ } td_cells_op_;

// Up to eight bytes, taken four at a time. Through memcmp or a wider copy, gcc would pin the record to
// memory.
TD_INLINE uint64_t td_words_(const unsigned char *at, size_t size) {
    typedef uint32_t pair __attribute__((vector_size(8)));
    uint32_t low = 0;
    uint32_t high = 0;
    __builtin_memcpy(&low, at, size < 4 ? size : 4);
    if (size < 8) {
        return low;
    }
    __builtin_memcpy(&high, at + 4, 4);
    pair both = {low, high};
    return (uint64_t)both;
}

TD_INLINE void td_copy_word_(unsigned char *to, const unsigned char *from, size_t size) {
    uint32_t word = 0;
    __builtin_memcpy(&word, from, size < 4 ? size : 4);
    __builtin_memcpy(to, &word, size < 4 ? size : 4);
}

// Moves up to eight bytes of the field at `offset`, from its byte `at` on. TD_COMPARE_ returns whether they
// differ.
TD_INLINE bool td_move_cell_(td_cells_ cells, void *record, td_cells_op_ op, size_t offset, size_t size,
                             size_t at) {
    unsigned char *cell = cells.page + offset * cells.capacity + cells.row * size + at;
    unsigned char *member = (unsigned char *)record + offset + at;
    if (op == TD_COMPARE_) {
        return td_words_(cell, size - at) != td_words_(member, size - at);
    }
    unsigned char *to = op == TD_LOAD_ ? member : cell;
    const unsigned char *from = op == TD_LOAD_ ? cell : member;
    td_copy_word_(to, from, size);
    if (size - at >= 8) {
        td_copy_word_(to + 4, from + 4, 4);
    }
    return false;
}

// clang-format off
#define TD_ACCESSORS_(T, is_plain) \
    TD_INLINE T td_get_##T##_(struct td_world *world, td_entity entity) { \
        T record = td_defaults_of_##T; \
        if (!(is_plain)) { \
            td_read_(world, entity, &td_trait_of_##T, &record); \
            return record; \
        } \
        td_cells_ cells = td_find_cells_(world, entity, &td_trait_of_##T); \
        (void)(cells.page && td_move_##T##_(cells, &record, TD_LOAD_)); \
        return record; \
    } \
    TD_INLINE bool td_put_##T##_(struct td_world *world, td_entity entity, T record) { \
        if (!(is_plain)) { \
            return td_write_(world, entity, &td_trait_of_##T, &record); \
        } \
        td_cells_ cells = td_cells_to_write_(world, entity, &td_trait_of_##T); \
        (void)(cells.page && td_move_##T##_(cells, &record, TD_STORE_)); \
        return cells.page != NULL; \
    } \
    TD_INLINE T *td_lend_##T##_(td_lent_ lent) { \
        (void)(lent.record && ((is_plain) ? td_move_##T##_(lent.cells, (T *)lent.record, TD_LOAD_) \
                                          : td_read_(lent.world, lent.entity, &td_trait_of_##T, lent.record))); \
        return (T *)lent.record; \
    } \
    TD_INLINE void td_take_back_##T##_(const td_lent_ *lent) { \
        if (lent->record && !(is_plain)) { \
            td_update_(lent->world, lent->entity, &td_trait_of_##T, lent->record); \
        } else if (lent->record && __builtin_expect(td_move_##T##_(lent->cells, (T *)lent->record, TD_COMPARE_), 0)) { \
            td_cells_ cells = td_lent_claim_(lent); \
            (void)(cells.page && td_move_##T##_(cells, (T *)lent->record, TD_STORE_)); \
        } \
    }
// clang-format on
