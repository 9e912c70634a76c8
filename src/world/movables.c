#include "world/movables.h"

#include "world/attachment.h"
#include "world/reader.h"

static void move_pages(tdi_store *store, tdi_mover mover) {
    for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
        tdi_block *blocks = store->zones[zone].items;
        for (uint32_t first = 0; first < store->zones[zone].count; first += tdi_page_blocks(first)) {
            size_t size = (size_t)tdi_page_blocks(first) * TDI_BLOCK_SLOTS * store->row_size;
            unsigned char *page = mover.move(mover.context, blocks[first].page, size);
            for (uint32_t b = first; b < first + tdi_page_blocks(first); b++) {
                blocks[b].page = page;
            }
        }
    }
}

void tdi_move_pieces(td_world *world, tdi_mover mover) {
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        if (world->stores[id]) {
            move_pages(world->stores[id], mover);
        }
    }
    for (uint32_t r = 0; r < world->readers.count; r++) {
        const td_reader *reader = world->readers.items[r];
        for (uint32_t i = 0; i < reader->watches.count; i++) {
            move_pages(&reader->watches.items[i]->seen, mover);
        }
    }
    for (uint32_t i = 0; i < world->attachments.count; i++) {
        const tdi_attachment *attachment = &world->attachments.items[i];
        if (attachment->kind->move_pieces) {
            attachment->kind->move_pieces(attachment->state, mover);
        }
    }
}

void tdi_trim_world(td_world *world) {
    for (uint32_t i = 0; i < world->attachments.count; i++) {
        const tdi_attachment *attachment = &world->attachments.items[i];
        if (attachment->kind->trim) {
            attachment->kind->trim(world, attachment->state);
        }
    }
}
