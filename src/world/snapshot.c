// A snapshot is a second set of pages. Saving and restoring both copy only the slots that the world has
// written since the two were last alike.
#include "world/snapshot.h"

#include "world/attachment.h"

#include <string.h>

struct td_snapshot {
    td_world *world;
    bool is_whole;
    uint64_t alike_at;
    TDI_ARRAY(uint32_t) generations[TDI_ZONES];
    TDI_ARRAY(tdi_store) stores;   // In the order of the world's `rewound_stores`.
    TDI_ARRAY(void *) attachments; // In the order of the world's.
};

// Copies `count` slots of one page, from `index` on, between two stores that both have that page.
static void copy_slots(tdi_store *to, const tdi_store *from, uint32_t index, uint32_t count) {
    tdi_block *target = tdi_block_at(to, index);
    const tdi_block *source = tdi_block_at(from, index);
    const tdi_trait *trait = from->trait;
    if (count == tdi_page_capacity(index)) {
        memcpy(target->page, source->page, (size_t)count * from->row_size);
        return;
    }
    for (uint32_t c = 0; c < trait->column_count; c++) {
        const tdi_column *column = &trait->columns[c];
        tdi_copy_cell(tdi_column_cell(target, index, column), tdi_column_cell(source, index, column),
                      count * column->size);
    }
    // A reader's store has columns of generations after the trait's.
    for (uint32_t at = trait->row_size; at < from->row_size; at += sizeof(uint32_t)) {
        tdi_copy_cell(tdi_cell(target, index, at, sizeof(uint32_t)),
                      tdi_cell(source, index, at, sizeof(uint32_t)), count * sizeof(uint32_t));
    }
}

// Copies what `live`, which is one of the two stores, has written in a page after `since`. Neighbouring
// blocks that were much written go as one run.
static void copy_page(tdi_store *to, const tdi_store *from, const tdi_store *live, uint32_t first,
                      uint64_t since) {
    const tdi_block *written = tdi_block_at(live, first);
    const tdi_block *sources = tdi_block_at(from, first);
    tdi_block *targets = tdi_block_at(to, first);
    uint32_t run = first;
    uint32_t end = first + tdi_page_capacity(first);
    for (uint32_t b = 0, index = first; index < end; b++, index += TDI_BLOCK_SLOTS) {
        uint64_t slots = tdi_written_since(&written[b], since);
        if (slots) {
            targets[b].present = sources[b].present;
        }
        if (tdi_are_few(slots)) {
            if (run < index) {
                copy_slots(to, from, run, index - run);
            }
            run = index + TDI_BLOCK_SLOTS;
            TDI_EACH_BIT(bit, slots) {
                copy_slots(to, from, index + (uint32_t)bit, 1);
            }
        }
    }
    if (run < end) {
        copy_slots(to, from, run, end - run);
    }
}

static bool is_page_written(const tdi_store *store, uint32_t zone, uint32_t page, uint64_t since) {
    for (uint32_t b = page, end = page + tdi_page_blocks(page); b < end; b++) {
        if (store->zones[zone].items[b].stamp > since) {
            return true;
        }
    }
    return false;
}

// ---- Saving

static bool save_store(const td_snapshot *snapshot, tdi_store *saved, const tdi_store *live) {
    saved->trait = live->trait;
    saved->row_size = live->row_size;
    for (uint32_t zone = 0; live->stamp > snapshot->alike_at && zone < TDI_ZONES; zone++) {
        for (uint32_t page = 0; page < live->zones[zone].count; page += tdi_page_blocks(page)) {
            if (!is_page_written(live, zone, page, snapshot->alike_at)) {
                continue;
            }
            if (!tdi_store_reach(&snapshot->world->allocator, saved, tdi_first_index(zone, page))) {
                return false;
            }
            copy_page(saved, live, live, tdi_first_index(zone, page), snapshot->alike_at);
        }
    }
    return true;
}

static bool save_entities(td_snapshot *snapshot, uint32_t zone) {
    const tdi_entities *entities = &snapshot->world->entities[zone];
    if (!TDI_RESERVE(&snapshot->world->allocator, &snapshot->generations[zone], entities->slot_count)) {
        return false;
    }
    snapshot->generations[zone].count = entities->slot_count;
    for (uint32_t slot = 0; entities->stamp > snapshot->alike_at && slot < entities->slot_count;
         slot += TDI_BLOCK_SLOTS) {
        if (entities->blocks[slot / TDI_BLOCK_SLOTS].stamp > snapshot->alike_at) {
            memcpy(&snapshot->generations[zone].items[slot], &entities->generations[slot],
                   TDI_BLOCK_SLOTS * sizeof(uint32_t));
        }
    }
    return true;
}

// Gives the snapshot a zeroed copy of each attachment that it has not met.
static bool meet_attachments(td_snapshot *snapshot) {
    td_world *world = snapshot->world;
    while (snapshot->attachments.count < world->attachments.count) {
        void *saved = tdi_alloc(&world->allocator,
                                world->attachments.items[snapshot->attachments.count].kind->saved_size);
        if (!saved || !TDI_PUSH(&world->allocator, &snapshot->attachments, saved)) {
            tdi_free(&world->allocator, saved);
            return false;
        }
    }
    return true;
}

static bool save_all(td_snapshot *snapshot) {
    td_world *world = snapshot->world;
    if (!save_entities(snapshot, TDI_SHARED_ZONE) || !save_entities(snapshot, TDI_LOCAL_ZONE) ||
        !TDI_RESERVE(&world->allocator, &snapshot->stores, world->rewound_stores.count) ||
        !meet_attachments(snapshot)) {
        return false;
    }
    snapshot->stores.count = world->rewound_stores.count;
    for (uint32_t i = 0; i < snapshot->stores.count; i++) {
        if (!save_store(snapshot, &snapshot->stores.items[i], world->rewound_stores.items[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < world->attachments.count; i++) {
        tdi_attachment attachment = world->attachments.items[i];
        if (attachment.kind->save &&
            !attachment.kind->save(world, attachment.state, snapshot->attachments.items[i])) {
            return false;
        }
    }
    return true;
}

bool td_snapshot_save(td_snapshot *snapshot, td_error *error) {
    if (snapshot->world->reader_name) {
        return td_fail(error, TD_BAD_CALL, "a snapshot can be saved only between steps");
    }
    snapshot->is_whole = save_all(snapshot);
    if (!snapshot->is_whole) {
        return tdi_out_of_memory(error);
    }
    snapshot->alike_at = tdi_look(snapshot->world);
    return true;
}

// ---- Restoring

static void restore_page(const td_snapshot *snapshot, tdi_store *live, const tdi_store *saved,
                         uint32_t first) {
    const tdi_block *source = tdi_block_at(saved, first);
    bool was_saved = source && source->page;
    if (was_saved) {
        copy_page(live, saved, live, first, snapshot->alike_at);
    }
    tdi_block *blocks = tdi_block_at(live, first);
    for (uint32_t b = 0, count = tdi_page_capacity(first) / TDI_BLOCK_SLOTS; b < count; b++) {
        uint64_t slots = tdi_written_since(&blocks[b], snapshot->alike_at);
        if (slots) {
            blocks[b].present = was_saved ? blocks[b].present : 0;
            tdi_stamp(live, &blocks[b], slots, snapshot->world->clock);
        }
    }
}

static void restore_store(const td_snapshot *snapshot, tdi_store *live, const tdi_store *saved) {
    for (uint32_t zone = 0; live->stamp > snapshot->alike_at && zone < TDI_ZONES; zone++) {
        for (uint32_t page = 0; page < live->zones[zone].count; page += tdi_page_blocks(page)) {
            if (is_page_written(live, zone, page, snapshot->alike_at)) {
                restore_page(snapshot, live, saved, tdi_first_index(zone, page));
            }
        }
    }
}

static void restore_entities(const td_snapshot *snapshot, uint32_t zone) {
    tdi_entities *entities = &snapshot->world->entities[zone];
    for (uint32_t slot = 0; entities->stamp > snapshot->alike_at && slot < entities->slot_count;
         slot += TDI_BLOCK_SLOTS) {
        if (entities->blocks[slot / TDI_BLOCK_SLOTS].stamp <= snapshot->alike_at) {
            continue;
        }
        if (slot < snapshot->generations[zone].count) {
            memcpy(&entities->generations[slot], &snapshot->generations[zone].items[slot],
                   TDI_BLOCK_SLOTS * sizeof(uint32_t));
        } else {
            memset(&entities->generations[slot], 0, TDI_BLOCK_SLOTS * sizeof(uint32_t));
        }
        tdi_entities_recount(entities, slot / TDI_BLOCK_SLOTS, snapshot->world->clock);
    }
}

// Only attachments can fail, so they go first. The step's and the scene's come last among them, and cannot
// fail once prepared.
static bool restore_attachments(td_snapshot *snapshot) {
    td_world *world = snapshot->world;
    if (!meet_attachments(snapshot)) {
        return false;
    }
    for (uint32_t i = 0; i < world->attachments.count; i++) {
        tdi_attachment attachment = world->attachments.items[i];
        if (attachment.kind->prepare &&
            !attachment.kind->prepare(world, attachment.state, snapshot->attachments.items[i])) {
            return false;
        }
    }
    for (uint32_t i = world->attachments.count; i-- > 0;) {
        tdi_attachment attachment = world->attachments.items[i];
        if (attachment.kind->restore &&
            !attachment.kind->restore(world, attachment.state, snapshot->attachments.items[i])) {
            return false;
        }
    }
    return true;
}

bool td_snapshot_restore(td_snapshot *snapshot, td_error *error) {
    td_world *world = snapshot->world;
    if (!snapshot->is_whole) {
        return td_fail(error, TD_BAD_CALL, "the snapshot's last save failed, so it cannot be restored");
    }
    if (world->reader_name) {
        return td_fail(error, TD_BAD_CALL, "a snapshot can be restored only between steps");
    }
    if (!restore_attachments(snapshot)) {
        return tdi_out_of_memory(error);
    }
    restore_entities(snapshot, TDI_SHARED_ZONE);
    restore_entities(snapshot, TDI_LOCAL_ZONE);
    for (uint32_t i = 0; i < world->rewound_stores.count; i++) {
        static const tdi_store never_saved = {0};
        restore_store(snapshot, world->rewound_stores.items[i],
                      i < snapshot->stores.count ? &snapshot->stores.items[i] : &never_saved);
    }
    world->structure++;
    snapshot->alike_at = tdi_look(world);
    return true;
}

// ---- Its life

td_snapshot *td_snapshot_create(td_world *world, td_error *error) {
    td_snapshot *snapshot = tdi_alloc(&world->allocator, sizeof *snapshot);
    if (!snapshot || !TDI_PUSH(&world->allocator, &world->snapshots, snapshot)) {
        tdi_free(&world->allocator, snapshot);
        tdi_out_of_memory(error);
        return NULL;
    }
    snapshot->world = world;
    if (!td_snapshot_save(snapshot, error)) {
        td_snapshot_destroy(snapshot);
        return NULL;
    }
    return snapshot;
}

void td_snapshot_destroy(td_snapshot *snapshot) {
    if (!snapshot) {
        return;
    }
    td_world *world = snapshot->world;
    for (uint32_t i = 0; i < snapshot->attachments.count; i++) {
        const tdi_attachment_kind *kind = world->attachments.items[i].kind;
        if (kind->discard) {
            kind->discard(world, snapshot->attachments.items[i]);
        }
        tdi_free(&world->allocator, snapshot->attachments.items[i]);
    }
    for (uint32_t i = 0; i < snapshot->stores.count; i++) {
        tdi_store_free(&world->allocator, &snapshot->stores.items[i]);
    }
    for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
        TDI_FREE_ARRAY(&world->allocator, &snapshot->generations[zone]);
    }
    TDI_FREE_ARRAY(&world->allocator, &snapshot->attachments);
    TDI_FREE_ARRAY(&world->allocator, &snapshot->stores);
    TDI_REMOVE(&world->snapshots, snapshot);
    tdi_free(&world->allocator, snapshot);
}

size_t tdi_snapshot_mark_blobs(const td_snapshot *snapshot) {
    size_t cells = 0;
    for (uint32_t i = 0; i < snapshot->stores.count; i++) {
        cells += tdi_store_mark_blobs(&snapshot->stores.items[i]);
    }
    return cells;
}
