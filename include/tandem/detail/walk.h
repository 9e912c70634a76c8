// The inline half of the walks. Not API: names that end in an underscore may change.
//
// The library matches 64 slots at a time; the loop over them is here, so that records stay in registers.
#pragma once

#include "../query.h"

// Moves to the next block with a match, and returns its matches, or 0 at the walk's end.
TD_API uint64_t td_walk_next_block_(td_walk *walk);

// Matches the current block again after the world's structure changed, and returns the slots past `bit`.
TD_API uint64_t td_walk_refresh_(td_walk *walk, size_t bit);
// Ends a chunk's body, however it was left.
TD_API void td_chunk_close_(const td_chunk *chunk);

TD_INLINE td_row td_row_first_(td_walk *walk) {
    td_row row = {{0, 0}, UINT32_MAX, walk, walk->structure_, 0, 0, 0, 0, 0, 0, false, false};
    return row;
}

// Takes the next block's matches, or matches this one again. What a record's address depends on is copied out
// of the walk, so that the loop over the block can keep it in registers.
TD_INLINE bool td_row_next_block_(td_row *row, unsigned char **pages, uint32_t count) {
    td_walk *walk = row->walk_;
    // It is cleared when a body runs to its end, so finding it set means `break`.
    if (row->inside_) {
        return false;
    }
    row->left_ = row->is_shaken_ ? td_walk_refresh_(walk, row->bit_) : 0;
    if (!row->left_ && !(row->left_ = td_walk_next_block_(walk))) {
        return false;
    }
    row->is_shaken_ = false;
    row->capacity_ = walk->capacity_;
    row->row_ = walk->row_;
    count = count < TD_MAX_TERMS ? count : TD_MAX_TERMS;
#pragma GCC unroll 12
    for (uint32_t i = 0; i < count; i++) {
        pages[i] = walk->terms_[i].page;
    }
    return true;
}

TD_INLINE bool td_row_next_(td_row *row) {
    if (__builtin_expect(row->inside_ || row->is_shaken_ || !row->left_, 0)) {
        return false;
    }
    row->bit_ = (size_t)__builtin_ctzll(row->left_);
    row->left_ &= row->left_ - 1;
    row->entity.index = row->walk_->first_ + (uint32_t)row->bit_;
    row->entity.generation = row->walk_->generations_[row->bit_];
    row->index++;
    row->term_ = 0;
    row->seen_ = *row->structure_;
    row->inside_ = row->is_shaken_ = true;
    return true;
}

// The world's structure is read on both sides of the body, so that a compiler drops the check from a body
// that calls nothing.
TD_INLINE void td_row_done_(td_row *row) {
    row->inside_ = false;
    row->is_shaken_ = *row->structure_ != row->seen_;
}

// Where the row's next term is to be loaded from, and into.
TD_INLINE td_lent_ td_row_lent_(const td_row *row, unsigned char *const *pages, td_match match,
                                void *record) {
    td_walk *walk = row->walk_;
    td_walk_term_ *term = &walk->terms_[row->term_];
    bool is_absent = match == TD_MATCH_OPTIONAL && !(term->present >> row->bit_ & 1);
    td_cells_ cells = {pages[row->term_], row->capacity_, row->row_ + (uint32_t)row->bit_};
    td_lent_ lent = {walk->world_,
                     row->entity,
                     walk,
                     &term->claim,
                     &row->is_shaken_,
                     row->term_,
                     row->bit_,
                     cells,
                     is_absent ? NULL : record,
                     true};
    return lent;
}

// clang-format off
#define TD_TERM_TD_RECORD_(it, match, T, name) {match, TD_TRAIT_OF(T), NULL},
#define TD_TERM_TD_FILTER_(it, match, trait, reader) {match, trait, reader},
#define TD_TERM_TD_NONE_(...)
#define TD_COUNT_TD_RECORD_(...) + 1
#define TD_COUNT_TD_FILTER_(...) + 1
#define TD_COUNT_TD_NONE_(...)

// Each `for` below runs once. It is the only statement that can declare a variable for the body.
#define TD_LOAD_RECORD_(it, match, T, name) \
    for (T name##_record_, *name##_once_ = &name##_record_, \
           *const name __attribute__((unused)) = \
               td_lend_##T##_(td_row_lent_(&it, it##_pages_, match, &name##_record_)); \
         name##_once_; name##_once_ = NULL)
#define TD_PASS_TERM_(it, ...) switch (it.term_++) default:

#define TD_READING_TD_RECORD_(it, match, T, name) TD_LOAD_RECORD_(it, match, T, name) TD_PASS_TERM_(it)
#define TD_READING_TD_FILTER_ TD_PASS_TERM_
#define TD_READING_TD_NONE_(...)

#define TD_UPDATING_TD_RECORD_(it, match, T, name) \
    TD_LOAD_RECORD_(it, match, T, name) \
    for (td_lent_ name##_lent_ __attribute__((cleanup(td_take_back_##T##_))) = td_row_lent_(&it, it##_pages_, TD_MATCH_WITH, name); \
         name##_lent_.once; name##_lent_.once = false) \
    TD_PASS_TERM_(it)
#define TD_UPDATING_TD_FILTER_ TD_PASS_TERM_
#define TD_UPDATING_TD_NONE_(...)

#define TD_BEGIN_WALK_(world, it, ...) \
    for (td_walk it##_state_, *it##_walk_ = td_walk_begin(&it##_state_, world, \
             TD_TEMPORARIES_(td_term, TD_EACH_(TD_TERM_, it, __VA_ARGS__)), 0 TD_EACH_(TD_COUNT_, it, __VA_ARGS__)); \
         it##_walk_; it##_walk_ = NULL)

#define TD_WALK_ROWS_(pass, world, it, ...) \
    TD_BEGIN_WALK_(world, it, __VA_ARGS__) \
    for (unsigned char *it##_pages_[TD_MAX_TERMS], **it##_once_ = it##_pages_; it##_once_; it##_once_ = NULL) \
    for (td_row it = td_row_first_(&it##_state_); \
         td_row_next_block_(&it, it##_pages_, 0 TD_EACH_(TD_COUNT_, it, __VA_ARGS__));) \
    while (td_row_next_(&it)) \
    TD_EACH_(pass, it, __VA_ARGS__) \
    for (; it.inside_; td_row_done_(&it))

#define TD_WALK_CHUNKS_(world, it, ...) \
    TD_BEGIN_WALK_(world, it, __VA_ARGS__) \
    for (td_chunk it __attribute__((cleanup(td_chunk_close_))) = {0}; td_walk_next_chunk(it##_walk_, &it);)
// clang-format on
