#include "net/outbox.h"

#include "base/hash.h"
#include "net/codec.h"
#include "schema/named.h"
#include "schema/record.h"
#include "step/overlay.h"

#include <math.h>
#include <tandem/player.h>

// Bytes that a move may run past the end of the journal's share.
#define LONGEST_MOVE 300

tdi_outbox tdi_empty_outbox(const tdi_wire *wire, const td_allocator *allocator) {
    tdi_writer empty = {.allocator = allocator};
    return (tdi_outbox){.wire = wire, .journal = {.proposals = empty}, .writes = empty, .scratch = empty};
}

static bool fits(const tdi_outbox *outbox, const char *what, size_t size, size_t most) {
    return size <= most ||
           td_world_fail(outbox->world, TD_BAD_CALL, "%s: %zu bytes, but a client sends at most %zu at once",
                         what, size, most);
}

// ---- Proposals

static void add_proposal(tdi_outbox *outbox, tdi_layer *layer) {
    const td_trait *trait = layer->trait->declared;
    TDI_RECORD(record, trait);
    tdi_cursor asked = tdi_cursor_over(tdi_written(&layer->asked));
    tdi_take_named(&asked, trait, record, NULL);
    tdi_writer *proposal = &outbox->scratch;
    tdi_writer_clear(proposal);
    tdi_put_entity(proposal, layer->entity);
    tdi_put_varint(proposal, outbox->wire->by_id.items[layer->trait->id]->number);
    tdi_put_u32(proposal, layer->base);
    tdi_put_exact(proposal, trait, record, layer->fields);
    if (proposal->failed) {
        tdi_world_out_of_memory(outbox->world);
    } else if (fits(outbox, "a proposal", proposal->size, TDI_MAX_PROPOSAL)) {
        tdi_journal_add_proposal(&outbox->journal, tdi_written(proposal), outbox->motion.ticks);
        outbox->has_news = true;
    }
    layer->awaits = tdi_journal_end(&outbox->journal);
    tdi_writer_free(&layer->asked);
}

static void gather_proposals(tdi_outbox *outbox) {
    tdi_overlay *overlay = tdi_overlay_of(outbox->world);
    for (uint32_t i = 0; overlay && i < overlay->layers.count; i++) {
        if (overlay->layers.items[i].asked.size) {
            add_proposal(outbox, &overlay->layers.items[i]);
        }
    }
}

// ---- Writes

static void find_held(tdi_outbox *outbox) {
    td_world *world = outbox->world;
    const tdi_store *store = tdi_store_of(world, TD_TRAIT_OF(td_authority));
    if (!store || store->stamp <= outbox->held_look) {
        return;
    }
    outbox->held.count = 0;
    for (uint32_t block = 0; block < store->zones[TDI_SHARED_ZONE].count; block++) {
        TDI_EACH_BIT(bit, store->zones[TDI_SHARED_ZONE].items[block].present) {
            td_entity entity = tdi_entity_at(world, block * TDI_BLOCK_SLOTS + bit);
            if (tdi_holder_of(world, entity) == td_local_player(world) &&
                !TDI_PUSH(&world->allocator, &outbox->held, entity)) {
                tdi_world_out_of_memory(world);
                return;
            }
        }
    }
    outbox->held_look = tdi_look(world);
}

static void add_write(tdi_outbox *outbox, td_entity entity, const tdi_wire_trait *sent) {
    TDI_RECORD(record, sent->trait->declared);
    if (!tdi_is_moved(outbox->world, entity, sent->trait->declared) &&
        td_get(outbox->world, entity, sent->trait->declared, record)) {
        tdi_put_entity(&outbox->writes, entity);
        tdi_put_varint(&outbox->writes, sent->number);
        tdi_put_exact(&outbox->writes, sent->trait->declared, record, sent->writable);
    }
}

static void gather_writes(tdi_outbox *outbox) {
    tdi_writer *writes = &outbox->writes;
    tdi_writer_clear(writes);
    for (uint32_t i = 0; i < outbox->held.count; i++) {
        uint32_t turn = (outbox->next_held + i) % outbox->held.count;
        size_t start = writes->size;
        for (uint32_t k = 0; k < outbox->wire->writable.count; k++) {
            add_write(outbox, outbox->held.items[turn], outbox->wire->writable.items[k]);
        }
        if (!fits(outbox, "one entity's client-writable fields", writes->size - start, TDI_MAX_WRITES)) {
            writes->size = start;
        } else if (writes->size > TDI_MAX_WRITES) {
            writes->size = start;
            outbox->next_held = turn;
            outbox->has_news = true;
            return;
        }
    }
}

// ---- Updates and steps

void tdi_outbox_before_update(tdi_outbox *outbox) {
    tdi_lift_overlay(outbox->world);
}

static tdi_layer_fate fate_of(void *context, const tdi_layer *layer) {
    const tdi_outbox *outbox = context;
    if (layer->asked.size || layer->awaits > outbox->journal.first) {
        return TDI_LAY_LAYER;
    }
    bool is_granted =
        layer->is_loan && tdi_holder_of(outbox->world, layer->entity) == td_local_player(outbox->world);
    return is_granted ? TDI_ADOPT_LAYER : TDI_DROP_LAYER;
}

void tdi_outbox_after_update(tdi_outbox *outbox, uint64_t done, int64_t step) {
    tdi_journal_forget(&outbox->journal, done);
    tdi_lay_overlay(outbox->world, fate_of, outbox);
    find_held(outbox);
    tdi_motion_take_rulings(&outbox->motion, outbox->world, outbox->held.items, outbox->held.count, step);
}

void tdi_outbox_before_step(tdi_outbox *outbox) {
    tdi_motion_before_step(&outbox->motion, outbox->world, &outbox->journal);
}

void tdi_outbox_gather(tdi_outbox *outbox, double shown) {
    double lag = ((double)td_world_step_number(outbox->world) - shown) * TDI_LAG_UNITS;
    outbox->lag = (uint64_t)fmin(fmax(round(lag), 0), UINT16_MAX);
    find_held(outbox);
    outbox->has_news |= tdi_motion_after_step(&outbox->motion, outbox->world, &outbox->journal);
    gather_proposals(outbox);
    gather_writes(outbox);
    uint64_t hash = tdi_hash(outbox->writes.data, outbox->writes.size, 0);
    outbox->has_news |= hash != outbox->writes_hash;
    outbox->writes_hash = hash;
}

void tdi_put_outbox(tdi_writer *report, tdi_outbox *outbox) {
    size_t share = TDI_REPORT_SHARE - LONGEST_MOVE - outbox->writes.size;
    tdi_put_varint(report, outbox->lag);
    tdi_put_journal(report, &outbox->journal, share, &outbox->scratch);
    tdi_put(report, outbox->writes.data, outbox->writes.size);
    report->failed |= outbox->writes.failed;
    outbox->has_news = false;
}

void tdi_outbox_free(tdi_outbox *outbox) {
    TDI_FREE_ARRAY(outbox->writes.allocator, &outbox->held);
    tdi_motion_free(&outbox->motion, outbox->writes.allocator);
    tdi_journal_free(&outbox->journal);
    tdi_writer_free(&outbox->scratch);
    tdi_writer_free(&outbox->writes);
}
