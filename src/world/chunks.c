// Walks by chunk, and their raw columns.
#include "base/arena.h"
#include "schema/record.h"
#include "world/attachment.h"
#include "world/reader.h"
#include "world/walk.h"

typedef struct td_walk_term_ walk_term;

static void stamp_chunk(const td_chunk *chunk, tdi_store *store) {
    tdi_block *block =
        &store->zones[tdi_zone_of(chunk->first_)].items[tdi_slot_of(chunk->first_) / TDI_BLOCK_SLOTS];
    uint64_t clock = chunk->walk_->world_->clock;
    uint64_t slots = ~(tdi_bit_of(chunk->first_) - 1);
    uint32_t left = chunk->first_ % TDI_BLOCK_SLOTS + chunk->count;
    for (; left > TDI_BLOCK_SLOTS; left -= TDI_BLOCK_SLOTS, slots = UINT64_MAX) {
        tdi_stamp(store, block++, slots, clock);
    }
    tdi_stamp(store, block, slots & UINT64_MAX >> (TDI_BLOCK_SLOTS - left), clock);
}

// If something looked at the world in the middle of the body, what was written after that is still unseen.
void td_chunk_close_(const td_chunk *chunk) {
    td_walk *walk = chunk->walk_;
    for (uint32_t i = 0; walk && i < walk->term_count_; i++) {
        if (walk->terms_[i].is_lent && walk->clock_ != walk->world_->clock) {
            stamp_chunk(chunk, walk->terms_[i].store);
        }
        walk->terms_[i].is_lent = false;
    }
}

// How many blocks from `first` on, to the end of the page, have every required trait in every slot. It spares
// the commonest walk, over a dense world, the general match of each block.
static uint32_t full_blocks(const td_walk *walk, uint32_t first, uint32_t page_end) {
    bool is_simple = walk->is_plain_ && walk->world_->last_birth <= walk->started_;
    uint32_t count = is_simple ? (page_end - first) / TDI_BLOCK_SLOTS : 0;
    for (uint32_t i = 0; count && i < walk->term_count_; i++) {
        const tdi_block *blocks = tdi_block_at(walk->terms_[i].store, first);
        uint32_t full = 0;
        while (full < count && blocks[full].present == UINT64_MAX) {
            full++;
        }
        count = full;
    }
    return count;
}

static uint32_t trailing_ones(uint64_t bits) {
    return bits == UINT64_MAX ? 64 : (uint32_t)__builtin_ctzll(~bits);
}

bool td_walk_next_chunk(td_walk *walk, td_chunk *chunk) {
    td_chunk_close_(chunk);
    uint64_t matches = tdi_walk_seek(walk);
    if (!matches) {
        return false;
    }
    uint32_t bit = (uint32_t)__builtin_ctzll(matches);
    uint32_t first = walk->first_ + bit;
    uint32_t end = first + trailing_ones(matches >> bit);
    uint32_t page_end = (first | (walk->capacity_ - 1)) + 1;
    if (end % TDI_BLOCK_SLOTS == 0) {
        end += full_blocks(walk, end, page_end) * TDI_BLOCK_SLOTS;
    }
    for (uint32_t run = 1; run && end % TDI_BLOCK_SLOTS == 0 && end < page_end; end += run) {
        run = trailing_ones(tdi_walk_match(walk, end));
    }
    *chunk = (td_chunk){.count = end - first, .index = walk->visited_, .walk_ = walk, .first_ = first};
    walk->visited_ += chunk->count;
    walk->clock_ = walk->world_->clock;
    walk->next_ = end;
    return true;
}

td_entity td_chunk_entity(const td_chunk *chunk, uint32_t i) {
    uint32_t index = chunk->first_ + i;
    for (uint32_t t = 0; i < chunk->count && t < chunk->walk_->term_count_; t++) {
        if (chunk->walk_->terms_[t].match == TD_MATCH_REMOVED) {
            return (td_entity){index, *tdi_seen_generations(chunk->walk_->terms_[t].watch, index, true)};
        }
    }
    if (i >= chunk->count) {
        return TD_NONE;
    }
    // The body may have destroyed it already, and may have put a new entity in its slot.
    const td_world *world = chunk->walk_->world_;
    td_entity entity = tdi_entity_at(world, index);
    bool is_new = world->entities[tdi_zone_of(index)].births[tdi_slot_of(index)] > chunk->walk_->started_;
    return (entity.generation & 1) && !is_new ? entity : TD_NONE;
}

static walk_term *required_term(const td_chunk *chunk, const td_trait *trait) {
    td_walk *walk = chunk->walk_;
    const tdi_store *store = tdi_store_of(walk->world_, trait);
    for (uint32_t i = 0; i < walk->term_count_; i++) {
        td_match match = walk->terms_[i].match;
        if (walk->terms_[i].store == store &&
            (match == TD_MATCH_WITH || match == TD_MATCH_ADDED || match == TD_MATCH_CHANGED)) {
            return &walk->terms_[i];
        }
    }
    td_world_fail(walk->world_, TD_BAD_CALL, "a column of '%s' needs TD_HAVING(%s) in its walk",
                  tdi_title(trait), trait->type_name);
    return NULL;
}

static void *find_column(const td_chunk *chunk, const tdi_store *store, size_t offset) {
    for (uint32_t c = 0; c < store->trait->column_count; c++) {
        const tdi_column *column = &store->trait->columns[c];
        if (column->field->offset == offset && !column->is_boxed) {
            return tdi_column_cell(tdi_block_at(store, chunk->first_), chunk->first_, column);
        }
    }
    td_world_fail(chunk->walk_->world_, TD_BAD_CALL,
                  "that field of '%s' has no raw column; walk strings, lists and records with TD_UPDATE_EACH",
                  tdi_title(store->trait->declared));
    return NULL;
}

// What a refused column is replaced with. A body may still hold a smaller one, so none is freed early.
typedef struct decoy {
    tdi_arena arena;
    void *cells;
    size_t size;
} decoy;

static void destroy_decoy(td_world *world, void *state) {
    (void)world;
    tdi_arena_free(&((decoy *)state)->arena);
}

static const tdi_attachment_kind decoy_kind = {
    .name = "decoy", .size = sizeof(decoy), .destroy = destroy_decoy};

// With NULL, the body's loop would crash before the step could report the mistake.
static void *or_decoy(const td_chunk *chunk, const td_trait *trait, void *column) {
    td_world *world = chunk->walk_->world_;
    decoy *spare = column ? NULL : tdi_attach(world, &decoy_kind);
    if (!spare) {
        return column;
    }
    size_t size = (size_t)chunk->count * trait->record_size;
    if (size > spare->size) {
        spare->arena.allocator = &world->allocator;
        spare->cells = tdi_arena_alloc(&spare->arena, size);
        spare->size = spare->cells ? size : 0;
    }
    return spare->cells ? memset(spare->cells, 0, size) : NULL;
}

const void *td_chunk_const_column(const td_chunk *chunk, const td_trait *trait, size_t offset) {
    const walk_term *term = required_term(chunk, trait);
    return or_decoy(chunk, trait, term ? find_column(chunk, term->store, offset) : NULL);
}

void *td_chunk_column(const td_chunk *chunk, const td_trait *trait, size_t offset) {
    walk_term *term = required_term(chunk, trait);
    if (!term || !tdi_may_write(chunk->walk_->world_, term->store, chunk->first_)) {
        return or_decoy(chunk, trait, NULL);
    }
    term->is_lent = true;
    stamp_chunk(chunk, term->store);
    return or_decoy(chunk, trait, find_column(chunk, term->store, offset));
}
