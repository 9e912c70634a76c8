// Turns clients' reports into commands, so that a room's recording replays without them.
#include "net/codec.h"
#include "net/host_state.h"
#include "schema/named.h"
#include "schema/record.h"

#include <tandem/player.h>

bool tdi_peer_take_report(tdi_peer *peer, tdi_cursor *report) {
    uint64_t number = tdi_take_varint(report);
    uint64_t frame = tdi_take_varint(report);
    tdi_receipt receipt = tdi_take_receipt(report);
    td_bytes acts = tdi_take_bytes(report);
    if (report->failed || frame > peer->sent || peer->state == TDI_PEER_GREETING) {
        return false;
    }
    if (number <= peer->report_number) {
        return true;
    }
    if (frame < peer->acked) {
        return false;
    }
    uint64_t missed = number - peer->report_number - 1;
    peer->report_number = number;
    peer->acked = frame;
    tdi_sender_note_receipt(&peer->channel, receipt);
    if (tdi_peer_is_playing(peer)) {
        tdi_writer_clear(&peer->report);
        tdi_put(&peer->report, report->at, report->left);
        return tdi_schedule_take(&peer->schedule, acts, missed);
    }
    return true;
}

static void submit_write(tdi_host *host, const tdi_peer *peer, tdi_cursor *report) {
    td_entity entity = tdi_take_entity(report);
    const tdi_wire_trait *sent = tdi_take_wire_trait(report, &host->wire);
    if (!sent || sent->route > TDI_ROUTE_OWN) {
        tdi_cursor_fail(report);
        return;
    }
    TDI_RECORD(record, sent->trait->declared);
    td_field_set fields = tdi_take_exact(report, sent->trait->declared, record);
    if (!report->failed) {
        tdi_claims_submit(&host->claims, peer->player, peer->acked, entity, sent, record, fields);
    }
}

static void submit_report(tdi_host *host, tdi_peer *peer) {
    tdi_cursor report = tdi_cursor_over(tdi_written(&peer->report));
    peer->report.size = 0;
    tdi_backlog_take(&peer->backlog, host->world, peer->player, peer->schedule.reported_step, &report);
    while (report.left) {
        submit_write(host, peer, &report);
    }
    if (report.failed) {
        tdi_host_refuse(host, peer, TDI_DAMAGED_REFUSAL);
    }
}

TD_INLINE void prefetch_after(const tdi_host *host, uint32_t i) {
    if (i + 2 < host->peers.count) {
        const tdi_peer *next = host->peers.items[i + 1];
        const tdi_journal *journal = &next->backlog.journal;
        tdi_prefetch(&host->peers.items[i + 2]->report,
                     offsetof(tdi_peer, seat) - offsetof(tdi_peer, report));
        tdi_prefetch(next->report.data, next->report.size ? 1 : 0);
        tdi_prefetch(journal->entries.items, journal->entries.capacity > 1 ? 2 * sizeof(tdi_entry) : 0);
    }
}

bool tdi_host_before_step(tdi_host *host, td_error *error) {
    tdi_host_tend_seats(host);
    if (!tdi_claims_review(&host->claims, host->frame + 1)) {
        return tdi_out_of_memory(error);
    }
    for (uint32_t i = 0; i < host->peers.count; i++) {
        tdi_peer *peer = host->peers.items[i];
        prefetch_after(host, i);
        if (peer->state == TDI_PEER_SEATED &&
            !tdi_schedule_submit(&peer->schedule, host->world, &host->wire, peer->player)) {
            tdi_host_refuse(host, peer, TDI_DAMAGED_REFUSAL);
        }
        if (peer->state == TDI_PEER_SEATED && peer->report.size) {
            submit_report(host, peer);
        }
        if (peer->state == TDI_PEER_SEATED &&
            !tdi_backlog_submit(&peer->backlog, host->world, &host->wire, peer->player, host->frame + 1)) {
            tdi_host_refuse(host, peer, TDI_DAMAGED_REFUSAL);
        }
    }
    return true;
}
