// A host's memory, and that of its peers' streams.
#include "net/host_state.h"

tdi_host *tdi_host_create(const tdi_host_def *def, td_error *error) {
    td_world *world = def->world;
    tdi_host *host = tdi_alloc(&world->allocator, sizeof *host);
    if (!host) {
        tdi_out_of_memory(error);
        return NULL;
    }
    tdi_writer empty = {.allocator = &world->allocator};
    *host = (tdi_host){.def = *def,
                       .exact = {.world = world, .wire = &host->wire, .scratch = empty},
                       .world = world,
                       .claims = {.world = world, .wire = &host->wire, .scratch = empty},
                       .message = empty,
                       .packet = empty,
                       .section = empty};
    tdi_source_open(&host->source, world, &host->wire, def->stream);
    if (!tdi_wire_build(&world->allocator, &host->wire, world->schema)) {
        tdi_host_destroy(host);
        tdi_out_of_memory(error);
        return NULL;
    }
    return host;
}

void tdi_peer_begin_stream(tdi_host *host, tdi_peer *peer) {
    const td_allocator *allocator = &host->world->allocator;
    peer->report.allocator = allocator;
    peer->waiting_hello.allocator = allocator;
    peer->channel.bytes.allocator = allocator;
    peer->schedule.waiting.allocator = allocator;
    peer->held_inputs.allocator = allocator;
}

void tdi_peer_end_stream(tdi_host *host, tdi_peer *peer) {
    tdi_sender_free(&peer->channel);
    tdi_feed_free(&peer->feed, &host->world->allocator);
    tdi_writer_free(&peer->report);
    tdi_writer_free(&peer->waiting_hello);
    tdi_journal_free(&peer->backlog.journal);
    tdi_schedule_free(&peer->schedule);
    tdi_writer_free(&peer->held_inputs);
    *peer = (tdi_peer){.send = peer->send,
                       .rate_debt = peer->rate_debt,
                       .state = peer->state,
                       .player = peer->player,
                       .seat = peer->seat};
}

void tdi_host_free_stream(tdi_host *host) {
    tdi_source_clear(&host->source);
    tdi_writer_free(&host->message);
    tdi_writer_free(&host->packet);
    tdi_writer_free(&host->section);
    tdi_exact_free(&host->exact);
}

void tdi_host_destroy(tdi_host *host) {
    if (!host) {
        return;
    }
    const td_allocator *allocator = &host->world->allocator;
    for (uint32_t i = 0; i < host->peers.count; i++) {
        tdi_peer_end_stream(host, host->peers.items[i]);
        tdi_free(allocator, host->peers.items[i]);
    }
    TDI_FREE_ARRAY(allocator, &host->peers);
    TDI_FREE_ARRAY(allocator, &host->leavers);
    tdi_host_free_stream(host);
    tdi_host_meter(host, false);
    tdi_claims_free(&host->claims);
    tdi_wire_free(allocator, &host->wire);
    tdi_free(allocator, host);
}
