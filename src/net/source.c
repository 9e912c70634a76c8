// What a room's feeds share.
#include "net/feed.h"

#include <tandem/step.h>

void tdi_source_open(tdi_source *source, td_world *world, const tdi_wire *wire,
                     tdi_stream_settings settings) {
    settings.send_rate = settings.send_rate ? settings.send_rate : TDI_USUAL_SEND_RATE;
    settings.bytes_per_second =
        settings.bytes_per_second ? settings.bytes_per_second : TDI_USUAL_BYTES_PER_SECOND;
    settings.interest_radius = settings.interest_radius > 0 ? settings.interest_radius : 0;
    tdi_writer empty = {.allocator = &world->allocator};
    *source = (tdi_source){.settings = settings,
                           .ledger = {.world = world, .wire = wire},
                           .entries = {.ledger = &source->ledger, .bytes = empty},
                           .log = {.bytes = empty, .texts = {.allocator = empty.allocator}},
                           .chorus = {.bytes = empty},
                           .record = empty,
                           .sparks = empty};
}

uint32_t tdi_source_cadence(const tdi_source *source) {
    uint32_t rate = source->settings.send_rate;
    return rate < TD_STEPS_PER_SECOND ? (TD_STEPS_PER_SECOND + rate / 2) / rate : 1;
}

bool tdi_source_begin_frame(tdi_source *source, uint64_t frame, td_error *error) {
    if (!tdi_ledger_update(&source->ledger, frame, error)) {
        return false;
    }
    return (tdi_entries_begin(&source->entries) &&
            tdi_plan_fit(&source->plan, &source->ledger.world->allocator, source->ledger.blocks.count)) ||
           tdi_out_of_memory(error);
}

void tdi_source_clear(tdi_source *source) {
    const td_allocator *allocator = &source->ledger.world->allocator;
    tdi_ledger_free(&source->ledger);
    tdi_entries_free(&source->entries);
    tdi_atlas_free(&source->atlas, allocator);
    tdi_event_log_free(&source->log);
    tdi_plan_free(&source->plan, allocator);
    tdi_feed_free(&source->chorus.feed, allocator);
    tdi_writer_free(&source->chorus.bytes);
    TDI_FREE_ARRAY(allocator, &source->bids);
    tdi_writer_free(&source->record);
    tdi_writer_free(&source->sparks);
}
