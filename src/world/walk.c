// Walks. A walk matches one block of 64 slots at a time, by combining its terms' masks.
#include "world/walk.h"

#include "world/reader.h"

typedef struct td_walk_term_ walk_term;

enum { OVER_CHANGES = 1 << TD_MATCH_ADDED | 1 << TD_MATCH_CHANGED | 1 << TD_MATCH_REMOVED };

static td_reader *reader_for(td_world *world, const td_term *terms, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (terms[i].match == TD_MATCH_SINCE && terms[i].reader) {
            return terms[i].reader;
        }
    }
    if (!world->reader_name) {
        td_world_fail(world, TD_BAD_CALL, "outside a system, a walk over changes needs TD_SINCE(reader)");
        return NULL;
    }
    return tdi_running_reader(world);
}

static bool requires_trait(td_match match) {
    return match == TD_MATCH_WITH || match == TD_MATCH_ADDED || match == TD_MATCH_CHANGED;
}

// Gives each term over changes its watch. Returns whether all of them have news.
static bool open_watches(td_walk *walk, const td_term *terms) {
    td_reader *reader = reader_for(walk->world_, terms, walk->term_count_);
    bool has_news = reader != NULL;
    for (uint32_t i = 0; reader && i < walk->term_count_; i++) {
        walk_term *term = &walk->terms_[i];
        if (term->store && (OVER_CHANGES >> term->match & 1)) {
            tdi_watch *watch = term->watch = tdi_fresh_watch(reader, term->store);
            has_news &= watch && watch->has_news;
        }
    }
    return has_news;
}

// Most walks in a step are over a trait that nothing has, so this is often their whole cost.
td_walk *td_walk_begin(td_walk *walk, td_world *world, const td_term *terms, uint32_t count) {
    walk->world_ = world;
    walk->structure_ = &world->structure;
    walk->started_ = world->structure;
    walk->first_ = walk->next_ = walk->visited_ = walk->capacity_ = walk->row_ = 0;
    bool is_possible = count <= TD_MAX_TERMS ||
                       td_world_fail(world, TD_BAD_CALL, "a walk may have at most %d terms", TD_MAX_TERMS);
    count = walk->term_count_ = is_possible ? count : 0;
    bool is_barren = false;
    uint32_t matches = 0; // A bit for each kind of term.
    for (uint32_t i = 0; i < count; i++) {
        td_match match = terms[i].match;
        tdi_store *store = NULL;
        if (match != TD_MATCH_SINCE) {
            store = tdi_store_of(world, terms[i].trait);
            is_possible &= store != NULL;
            is_barren |= store && !store->stamp && match == TD_MATCH_WITH;
        }
        walk->terms_[i].match = match;
        walk->terms_[i].is_lent = false;
        walk->terms_[i].store = store;
        walk->terms_[i].watch = NULL;
        matches |= 1u << match;
    }
    walk->is_barren_ = is_barren;
    walk->is_plain_ = matches == 1u << TD_MATCH_WITH;
    walk->meets_removed_ = matches & 1u << TD_MATCH_REMOVED;
    walk->stopped_ = ((matches & OVER_CHANGES) && !open_watches(walk, terms)) || !is_possible;
    return walk;
}

// ---- Matching

// Which of the slots still hold the entity that the generations name.
static uint64_t same_entities(const uint32_t *a, const uint32_t *b, uint64_t slots) {
    uint64_t same = 0;
    TDI_EACH_BIT(bit, slots) {
        same |= (uint64_t)(a[bit] == b[bit]) << bit;
    }
    return same;
}

static uint64_t born_in_walk(const td_walk *walk, const uint64_t *births, uint64_t slots) {
    uint64_t born = 0;
    TDI_EACH_BIT(bit, slots) {
        born |= (uint64_t)(births[bit] > walk->started_) << bit;
    }
    return born;
}

static inline uint64_t news_for(const walk_term *term, uint32_t first) {
    tdi_news news = tdi_news_at(term->watch, first);
    return term->match == TD_MATCH_CHANGED ? news.changed
           : term->match == TD_MATCH_ADDED ? news.added
                                           : news.removed;
}

// A walk over the removed meets the entities that the slots held. This points `walk->generations_` at those,
// returns their slots, and narrows `living` to the ones that are still there.
static uint64_t meet_removed(td_walk *walk, uint32_t first, uint64_t *living) {
    const walk_term *term = walk->terms_;
    while (term->match != TD_MATCH_REMOVED) {
        term++;
    }
    uint64_t slots = news_for(term, first);
    if (slots) {
        const uint32_t *held = tdi_seen_generations(term->watch, first, true);
        *living &= same_entities(held, walk->generations_, slots);
        walk->generations_ = held;
    }
    return slots;
}

// A look may be older than the walk, and a slot may have changed hands since.
static uint64_t still_news(const td_walk *walk, const walk_term *term, uint32_t first, uint64_t slots) {
    return same_entities(tdi_seen_generations(term->watch, first, term->match == TD_MATCH_REMOVED),
                         walk->generations_, slots);
}

// If there is no match, `culprit` is the term that ruled out the last slot, if one did.
static inline __attribute__((always_inline)) uint64_t match_block(td_walk *walk, uint32_t first,
                                                                  const walk_term **culprit) {
    const tdi_entities *entities = &walk->world_->entities[tdi_zone_of(first)];
    uint32_t slot = tdi_slot_of(first);
    const tdi_entity_block *crowd = &entities->blocks[slot / TDI_BLOCK_SLOTS];
    walk->generations_ = &entities->generations[slot];
    uint64_t living = crowd->alive;
    uint64_t slots = living;
    if (walk->meets_removed_) {
        uint64_t narrowed = living;
        slots = meet_removed(walk, first, &narrowed);
        living = narrowed;
    }
    for (walk_term *term = walk->terms_, *end = term + walk->term_count_; term < end; term++) {
        if (!term->store) {
            continue;
        }
        const tdi_block *block = tdi_block_at(term->store, first);
        uint64_t present = term->present = block ? block->present & living : 0;
        term->page = block ? block->page : NULL;
        term->claim.clock = &walk->world_->clock;
        term->claim.made_at = 0;
        slots &= requires_trait(term->match) ? present : term->match == TD_MATCH_WITHOUT ? ~present : slots;
        const tdi_watch *watch = term->watch;
        if (watch && (slots &= news_for(term, first)) &&
            (walk->meets_removed_ || crowd->stamp > watch->seen_at)) {
            slots = still_news(walk, term, first, slots);
        }
        if (!slots) {
            *culprit = term;
            return 0;
        }
    }
    if (walk->world_->last_birth > walk->started_) {
        slots &= ~born_in_walk(walk, &entities->births[slot], slots & living);
    }
    return slots;
}

uint64_t tdi_walk_match(td_walk *walk, uint32_t first) {
    const walk_term *culprit;
    return match_block(walk, first, &culprit);
}

// The first block from `block` on that the term does not rule out whole, or else `end`. So a walk over a rare
// trait in a large world spends little on each block that lacks it.
static inline uint32_t skip_blocks(const walk_term *term, uint32_t zone, uint32_t block, uint32_t end) {
    if (term->watch) {
        while (block < end && !news_for(term, tdi_first_index(zone, block))) {
            block++;
        }
    } else if (term->match == TD_MATCH_WITH) {
        const td_blocks_ *blocks = &((const tdi_store *)term->store)->zones[zone];
        while (block < blocks->count && !blocks->items[block].present) {
            block++;
        }
        block = block < blocks->count ? block : end;
    }
    return block;
}

__attribute__((noinline)) static uint64_t seek(td_walk *walk) {
    const td_world *world = walk->world_;
    uint32_t zone = tdi_zone_of(walk->next_);
    uint32_t block = tdi_slot_of(walk->next_) / TDI_BLOCK_SLOTS;
    for (uint64_t wanted = ~(tdi_bit_of(walk->next_) - 1); !walk->stopped_; wanted = UINT64_MAX) {
        uint32_t end = world->entities[zone].slot_count / TDI_BLOCK_SLOTS;
        if (block >= end) {
            walk->stopped_ = ++zone == TDI_ZONES || world->scope == TDI_SCOPE_SHARED;
            block = 0;
            continue;
        }
        uint32_t first = tdi_first_index(zone, block++);
        const walk_term *culprit = NULL;
        uint64_t matches = match_block(walk, first, &culprit) & wanted;
        if (matches) {
            walk->first_ = first;
            walk->next_ = first + TDI_BLOCK_SLOTS;
            walk->capacity_ = tdi_page_capacity(first);
            walk->row_ = first & (walk->capacity_ - 1);
            return matches;
        }
        block = culprit ? skip_blocks(culprit, zone, block, end) : block;
    }
    return 0;
}

uint64_t tdi_walk_seek(td_walk *walk) {
    return walk->stopped_ || (walk->is_barren_ && *walk->structure_ == walk->started_) ? 0 : seek(walk);
}

// ---- Rows

// Within a page, the terms of a plain walk need only step to their next blocks.
uint64_t td_walk_next_block_(td_walk *walk) {
    uint32_t first = walk->next_;
    if (walk->row_ + TDI_BLOCK_SLOTS >= walk->capacity_ || !walk->is_plain_ ||
        walk->world_->last_birth > walk->started_) {
        return tdi_walk_seek(walk);
    }
    uint64_t slots = UINT64_MAX;
    for (walk_term *term = walk->terms_, *end = term + walk->term_count_; term < end; term++) {
        const tdi_store *store = term->store;
        slots &= store->zones[tdi_zone_of(first)].items[tdi_slot_of(first) / TDI_BLOCK_SLOTS].present;
        term->claim.made_at = 0;
    }
    if (!slots) {
        return tdi_walk_seek(walk);
    }
    walk->first_ = first;
    walk->next_ = first + TDI_BLOCK_SLOTS;
    walk->row_ += TDI_BLOCK_SLOTS;
    walk->generations_ += TDI_BLOCK_SLOTS;
    return slots;
}

uint64_t td_walk_refresh_(td_walk *walk, size_t bit) {
    return tdi_walk_match(walk, walk->first_) & ~(((uint64_t)2 << bit) - 1);
}

unsigned char *td_walk_claim_(td_walk *walk, uint32_t term, size_t bit) {
    td_world *world = walk->world_;
    tdi_store *store = walk->terms_[term].store;
    uint32_t index = walk->first_ + (uint32_t)bit;
    tdi_block *block = tdi_block_at(store, index);
    // The body may have removed the trait, or destroyed the entity and put a new one in its slot.
    bool is_new = world->last_birth > walk->started_ &&
                  world->entities[tdi_zone_of(index)].births[tdi_slot_of(index)] > walk->started_;
    if (is_new || !(block->present & tdi_bit_of(index)) || !tdi_may_write(world, store, index)) {
        return NULL;
    }
    tdi_stamp(store, block, tdi_bit_of(index), world->clock);
    walk->terms_[term].claim = (td_claim_){&world->clock, world->clock, &block->written, block->page};
    return block->page;
}

bool td_walk_next(td_walk *walk, td_entity *entity) {
    uint64_t matches = tdi_walk_seek(walk);
    if (!matches) {
        return false;
    }
    uint32_t bit = (uint32_t)__builtin_ctzll(matches);
    *entity = (td_entity){walk->first_ + bit, walk->generations_[bit]};
    walk->next_ = entity->index + 1;
    return true;
}
