#include "world/reader.h"

#include <string.h>

td_reader *td_reader_create(td_world *world) {
    td_reader *reader = tdi_alloc(&world->allocator, sizeof *reader);
    if (!reader || !TDI_PUSH(&world->allocator, &world->readers, reader)) {
        tdi_free(&world->allocator, reader);
        tdi_world_out_of_memory(world);
        return NULL;
    }
    *reader = (td_reader){.world = world, .look = 1};
    return reader;
}

void td_reader_destroy(td_reader *reader) {
    if (!reader) {
        return;
    }
    td_world *world = reader->world;
    for (uint32_t i = 0; i < reader->watches.count; i++) {
        tdi_watch *watch = reader->watches.items[i];
        tdi_store_free(&world->allocator, &watch->seen);
        for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
            TDI_FREE_ARRAY(&world->allocator, &watch->news[zone]);
        }
        tdi_free(&world->allocator, watch);
    }
    TDI_REMOVE(&world->readers, reader);
    TDI_FREE_ARRAY(&world->allocator, &reader->watches);
    tdi_free(&world->allocator, reader->name);
    tdi_free(&world->allocator, reader);
}

void td_reader_look(td_reader *reader) {
    reader->look++;
}

td_reader *tdi_named_reader(td_world *world, const char *name) {
    for (uint32_t i = 0; i < world->readers.count; i++) {
        td_reader *reader = world->readers.items[i];
        if (reader->name && strcmp(reader->name, name) == 0) {
            return reader;
        }
    }
    size_t size = strlen(name) + 1;
    char *copy = tdi_alloc(&world->allocator, size);
    td_reader *reader = copy ? td_reader_create(world) : NULL;
    if (!reader) {
        tdi_free(&world->allocator, copy);
        tdi_world_out_of_memory(world);
        return NULL;
    }
    reader->name = memcpy(copy, name, size);
    return reader;
}

td_reader *tdi_running_reader(td_world *world) {
    td_reader *reader = NULL;
    for (uint32_t i = 0; !reader && i < world->readers.count; i++) {
        reader = world->readers.items[i]->system == world->reader_name ? world->readers.items[i] : NULL;
    }
    reader = reader ? reader : tdi_named_reader(world, world->reader_name);
    if (reader) {
        reader->system = world->reader_name;
        reader->look = world->reader_look;
    }
    return reader;
}

tdi_watch *tdi_watch_of(td_reader *reader, tdi_store *live) {
    td_world *world = reader->world;
    for (uint32_t i = 0; i < reader->watches.count; i++) {
        if (reader->watches.items[i]->live == live) {
            return reader->watches.items[i];
        }
    }
    tdi_watch *watch = tdi_alloc(&world->allocator, sizeof *watch);
    if (!watch || !TDI_RESERVE(&world->allocator, &reader->watches, reader->watches.count + 1) ||
        (reader->name && !TDI_PUSH(&world->allocator, &world->rewound_stores, &watch->seen))) {
        tdi_free(&world->allocator, watch);
        tdi_world_out_of_memory(world);
        return NULL;
    }
    watch->live = live;
    watch->seen =
        (tdi_store){.trait = live->trait, .row_size = live->row_size + 2 * (uint32_t)sizeof(uint32_t)};
    reader->watches.items[reader->watches.count++] = watch;
    return watch;
}

size_t tdi_reader_mark_blobs(const td_reader *reader) {
    size_t cells = 0;
    for (uint32_t i = 0; i < reader->watches.count; i++) {
        cells += tdi_store_mark_blobs(&reader->watches.items[i]->seen);
    }
    return cells;
}

// ---- Looking

// Which slots hold another entity than when last seen. What they held is kept for walks over the removed.
static uint64_t catch_up_on_entities(const tdi_entities *entities, tdi_watch *watch, uint32_t first) {
    uint32_t *generations = tdi_seen_generations(watch, first, false);
    memcpy(tdi_seen_generations(watch, first, true), generations, TDI_BLOCK_SLOTS * sizeof *generations);
    return tdi_copy_changed_cells(generations, &entities->generations[tdi_slot_of(first)],
                                  sizeof *generations);
}

// Brings the reader's copy of at least these slots up to date, and returns those that differed.
static inline uint64_t catch_up_on_values(const tdi_trait *trait, const tdi_block *seen,
                                          const tdi_block *live, uint32_t first, uint64_t slots) {
    size_t capacity = tdi_page_capacity(first);
    size_t row = first & (capacity - 1);
    bool are_few = tdi_are_few(slots);
    uint64_t differs = 0;
    for (const tdi_column *column = trait->columns, *end = column + trait->column_count; column < end;
         column++) {
        uint32_t size = column->size;
        unsigned char *copies = seen->page + column->offset * capacity + row * size;
        const unsigned char *cells = live->page + (copies - seen->page);
        if (!are_few) {
            differs |= tdi_copy_changed_cells(copies, cells, size);
            continue;
        }
        TDI_EACH_BIT(bit, slots) {
            differs |= (uint64_t)tdi_cells_differ(copies + bit * size, cells + bit * size, size) << bit;
            tdi_copy_cell(copies + bit * size, cells + bit * size, size);
        }
    }
    return differs;
}

static inline tdi_news look_at_block(const td_world *world, tdi_watch *watch, uint32_t first, tdi_block *seen,
                                     const tdi_block *live) {
    const tdi_entities *entities = &world->entities[tdi_zone_of(first)];
    // A restore stamps the reader's own blocks when it rewinds them.
    uint64_t rewound = tdi_written_since(seen, watch->seen_at);
    uint64_t written = (tdi_written_since(live, watch->seen_at) | rewound) & live->present;
    uint64_t differs = written ? catch_up_on_values(watch->live->trait, seen, live, first, written) : 0;
    if (!rewound && seen->present == live->present &&
        entities->blocks[tdi_slot_of(first) / TDI_BLOCK_SLOTS].stamp <= watch->seen_at) {
        if (differs) {
            tdi_stamp(&watch->seen, seen, differs, world->clock);
        }
        return (tdi_news){.changed = differs & live->present};
    }
    uint64_t stayed = live->present & seen->present & ~catch_up_on_entities(entities, watch, first);
    tdi_news news = {.added = live->present & ~stayed, .removed = seen->present & ~stayed};
    news.changed = news.added | (differs & stayed);
    seen->present = live->present;
    tdi_stamp(&watch->seen, seen, UINT64_MAX, world->clock);
    return news;
}

static bool look_at_zone(td_world *world, tdi_watch *watch, uint32_t zone) {
    static const tdi_block empty = {0};
    const td_blocks_ lives = watch->live->zones[zone];
    const td_blocks_ *copies = &watch->seen.zones[zone];
    uint32_t count = lives.count > copies->count ? lives.count : copies->count;
    if (!TDI_RESERVE(&world->allocator, &watch->news[zone], count)) {
        return false;
    }
    watch->news[zone].count = count;
    tdi_news *news = watch->news[zone].items;
    uint64_t seen_at = watch->seen_at;
    for (uint32_t b = 0; b < count; b++) {
        const tdi_block *live = b < lives.count ? &lives.items[b] : &empty;
        const tdi_block *seen = b < copies->count ? &copies->items[b] : &empty;
        news[b] = (tdi_news){0};
        if ((live->stamp <= seen_at && seen->stamp <= seen_at) || !(live->present | seen->present)) {
            continue;
        }
        uint32_t first = tdi_first_index(zone, b);
        if (!seen->page && !tdi_store_reach(&world->allocator, &watch->seen, first)) {
            return false;
        }
        news[b] = look_at_block(world, watch, first, &copies->items[b], live);
        watch->has_news |= (news[b].changed | news[b].removed) != 0;
    }
    return true;
}

tdi_watch *tdi_fresh_watch(td_reader *reader, tdi_store *live) {
    td_world *world = reader->world;
    tdi_watch *watch = tdi_watch_of(reader, live);
    if (!watch || watch->look == reader->look) {
        return watch;
    }
    watch->has_news = false;
    if (live->stamp > watch->seen_at || watch->seen.stamp > watch->seen_at) {
        if (!look_at_zone(world, watch, TDI_SHARED_ZONE) || !look_at_zone(world, watch, TDI_LOCAL_ZONE)) {
            tdi_world_out_of_memory(world);
            return NULL;
        }
        watch->seen_at = tdi_look(world);
    }
    watch->look = reader->look;
    return watch;
}
