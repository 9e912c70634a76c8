// Writes one client's update.
#include "net/host_state.h"
#include "net/update.h"

// The client has, or is sure to get, all that was sent up to the frame `baseline`.
static void put_section(tdi_writer *writer, tdi_host *host, tdi_peer *peer, tdi_section section,
                        uint64_t baseline) {
    switch (section) {
    case TDI_SECTION_CLOCK:
        tdi_put_need(writer, &peer->schedule);
        break;
    case TDI_SECTION_PREDICTED:
        tdi_put_exact_state(writer, &host->exact, &peer->exact, peer->player, baseline, host->frame);
        break;
    case TDI_SECTION_RULINGS:
        tdi_put_rulings(writer, &host->claims, peer->player, host->source.viewer.owned, baseline,
                        host->frame);
        break;
    case TDI_SECTION_JOURNAL:
        tdi_put_backlog_answer(writer, &peer->backlog, baseline);
        break;
    case TDI_SECTION_SPARKS:
        tdi_put(writer, host->source.sparks.data, host->source.sparks.size);
        break;
    case TDI_SECTION_RECORD:
        tdi_put(writer, host->enclosed.data, host->enclosed.size);
        break;
    case TDI_SECTIONS:
        break;
    }
}

void tdi_put_update(tdi_writer *writer, tdi_host *host, tdi_peer *peer, uint64_t baseline) {
    tdi_writer *sections = &host->section;
    tdi_writer_recycle(sections);
    size_t starts[TDI_SECTIONS + 1] = {0};
    uint64_t filled = 0;
    for (uint32_t i = 0; i < TDI_SECTIONS; i++) {
        put_section(sections, host, peer, i, baseline);
        starts[i + 1] = sections->size;
        filled |= (uint64_t)(starts[i + 1] > starts[i]) << i;
    }
    tdi_put_varint(writer, host->frame);
    tdi_put_varint(writer, (uint64_t)td_world_step_number(host->world));
    tdi_put_varint(writer, peer->schedule.acts_done);
    tdi_put_varint(writer, filled);
    TDI_EACH_BIT(i, filled) {
        tdi_put_bytes(writer, (td_bytes){sections->data + starts[i], starts[i + 1] - starts[i]});
    }
    writer->failed |= sections->failed;
}
