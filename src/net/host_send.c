// Sends each client its frame.
#include "net/host_state.h"
#include "net/protocol.h"
#include "step/runtime.h"

#include <tandem/scene.h>

// A client that has been silent this long, as a hidden tab is, gets nothing until it speaks again.
#define SILENT_STEPS (3 * TD_STEPS_PER_SECOND)

// However high the send rate, a client for whom nothing has changed gets an update only this often.
#define HEARTBEAT_STEPS 3

// Of a feed. The processor fetches the rest by itself, once they are read in order.
#define PREFETCHED_BLOCKS 24

static bool send_what_is_due(tdi_host *host, tdi_peer *peer, td_bytes loose) {
    peer->channel.opening = peer->acked ? 0 : (uint64_t)peer->seat.ticket.welcomes + 1;
    return tdi_sender_send(&peer->channel, host->steps, loose, &host->packet, peer->send);
}

static td_bytes past_kind(const tdi_writer *message) {
    return (td_bytes){message->data + 1, message->size - 1};
}

static bool send_definitions(tdi_host *host, tdi_peer *peer) {
    if (!peer->channel.sent) {
        tdi_writer_recycle(&host->message);
        tdi_put_u8(&host->message, TDI_DEFINITIONS);
        tdi_put_definitions(&host->message, &host->wire);
        if (host->message.failed || !tdi_sender_queue(&peer->channel, tdi_written(&host->message))) {
            return false;
        }
    }
    send_what_is_due(host, peer, (td_bytes){0});
    return true;
}

// ---- Updates. Each function that returns false has run out of memory, and its peer just misses a frame.

static bool write_update(tdi_host *host, tdi_peer *peer, td_bytes enclosed) {
    tdi_writer *message = &host->message;
    tdi_writer_recycle(message);
    tdi_put_u8(message, peer->sent ? TDI_UPDATE : TDI_WELCOME);
    if (!peer->sent) {
        tdi_put_varint(message, peer->player);
        tdi_put(message, &peer->seat.ticket, sizeof peer->seat.ticket);
        tdi_put_bytes(message, tdi_runtime_of(host->world)->content);
    }
    host->enclosed = enclosed;
    tdi_put_update(message, host, peer, peer->acked > peer->assured ? peer->acked : peer->assured);
    return !message->failed;
}

static bool queue_update(tdi_host *host, tdi_peer *peer) {
    bool is_queued = tdi_sender_queue(&peer->channel, tdi_written(&host->message));
    peer->assured = is_queued ? host->frame : peer->assured;
    return is_queued;
}

// A small record is a message of its own, so that repeating it does not repeat the rest of its update, which
// the next one outdates. A large one may take a while to arrive, so its update goes with it.
static bool send_update(tdi_host *host, tdi_peer *peer, bool *is_record_queued) {
    const tdi_writer *record = &host->source.record;
    bool is_enclosed = !peer->sent || record->size > TDI_SMALL_SEGMENT;
    if (!write_update(host, peer, is_enclosed ? past_kind(record) : (td_bytes){0})) {
        return false;
    }
    if (host->message.size > TDI_MAX_BULK) {
        return true;
    }
    bool is_loose = !is_enclosed && host->message.size <= TDI_SEGMENT_SIZE;
    *is_record_queued = is_enclosed ? queue_update(host, peer)
                                    : !record->size || tdi_sender_queue(&peer->channel, tdi_written(record));
    if (!*is_record_queued || (!is_enclosed && !is_loose && !queue_update(host, peer))) {
        return false;
    }
    peer->sent = host->frame;
    bool has_gone = send_what_is_due(host, peer, is_loose ? past_kind(&host->message) : (td_bytes){0});
    // On a line that never takes a packet at once, records would otherwise wait for ever for an update.
    return has_gone || !is_loose || !record->size || queue_update(host, peer);
}

static bool feed_peer(tdi_host *host, tdi_peer *peer) {
    tdi_source *source = &host->source;
    bool ok =
        tdi_feed_write(&peer->feed, source, (tdi_subscriber){peer->player, peer->join, peer->joined_at});
    bool is_quiet = !source->record.size && !source->sparks.size &&
                    (host->frame - peer->sent) * tdi_source_cadence(source) < HEARTBEAT_STEPS;
    bool is_delivered = ok && is_quiet;
    ok = ok && (is_quiet || send_update(host, peer, &is_delivered));
    tdi_feed_end_turn(&peer->feed, source, is_delivered);
    if (ok && !is_delivered) {
        tdi_host_refuse(host, peer, "the world is larger than the %d MiB that a room can send",
                        TDI_MAX_BULK >> 20);
    }
    return ok;
}

static bool send_frame(tdi_host *host, tdi_peer *peer) {
    uint64_t bytes_before = peer->channel.bytes_out;
    host->source.spent = 0;
    if (tdi_sender_is_backed_up(&peer->channel)) {
        send_what_is_due(host, peer, (td_bytes){0});
    }
    if (tdi_sender_is_backed_up(&peer->channel)) {
        return true;
    }
    if (peer->state == TDI_PEER_OTHER_BUILD) {
        return send_definitions(host, peer);
    }
    bool ok = feed_peer(host, peer);
    if (peer->state == TDI_PEER_SEATED) {
        // The welcome is free, but there is no telling its bytes from the rest until it has arrived.
        double bytes = peer->acked ? (double)(peer->channel.bytes_out - bytes_before) : host->source.spent;
        tdi_budget_spend(&peer->feed.budget, bytes, host->source.spent);
    }
    return ok;
}

// ---- Frames

static uint64_t events_needed_after(const tdi_peer *peer) {
    return peer->feed.frame ? peer->feed.frame : peer->joined_at;
}

static tdi_peer *slowest_player(const tdi_host *host) {
    tdi_peer *slowest = NULL;
    for (uint32_t i = 0; i < host->peers.count; i++) {
        tdi_peer *peer = host->peers.items[i];
        if (peer->state == TDI_PEER_SEATED &&
            (!slowest || events_needed_after(peer) < events_needed_after(slowest))) {
            slowest = peer;
        }
    }
    return slowest;
}

static void trim_events(tdi_host *host) {
    tdi_event_log *log = &host->source.log;
    while (log->events.count) {
        tdi_peer *slowest = slowest_player(host);
        tdi_event_log_trim(log, slowest ? events_needed_after(slowest) : UINT64_MAX);
        if (!slowest || !tdi_event_log_is_full(log)) {
            return;
        }
        tdi_host_restart(host, slowest);
    }
}

TD_INLINE void prefetch_after(const tdi_host *host, uint32_t i) {
    if (i + 2 < host->peers.count) {
        const tdi_peer *next = host->peers.items[i + 1];
        uint32_t blocks = next->feed.blocks.count;
        tdi_prefetch(host->peers.items[i + 2], offsetof(tdi_peer, seat.ticket));
        tdi_prefetch(next->feed.blocks.items,
                     (blocks < PREFETCHED_BLOCKS ? blocks : PREFETCHED_BLOCKS) * sizeof(tdi_feed_block));
        tdi_prefetch(next->channel.segments.items, 1);
        tdi_prefetch(next->channel.bytes.data, 1);
    }
}

static bool send_frames(tdi_host *host, td_error *error) {
    host->frame++;
    trim_events(host);
    if (host->player_count && !tdi_source_begin_frame(&host->source, host->frame, error)) {
        return false;
    }
    uint64_t silent_frames = SILENT_STEPS / tdi_source_cadence(&host->source);
    bool ok = true;
    for (uint32_t i = 0; i < host->peers.count; i++) {
        tdi_peer *peer = host->peers.items[i];
        prefetch_after(host, i);
        if ((peer->state == TDI_PEER_SEATED || peer->state == TDI_PEER_OTHER_BUILD) &&
            host->frame - peer->heard_at <= silent_frames) {
            ok &= send_frame(host, peer);
        }
    }
    return ok || tdi_out_of_memory(error);
}

// A scene loads as one step ends, and systems furnish it in the next: characters go to its spawns, for one. A
// client that was sent the state in between would touch whatever stands where the last scene left it. So that
// frame is put off by a step, though never twice running.
static bool is_frame_due(tdi_host *host) {
    uint32_t loads = TD_GET(host->world, TD_ROOT, td_current_scene).loads;
    bool has_loaded = host->scene_loads && loads != host->scene_loads;
    host->scene_loads = loads;
    bool is_due = ++host->steps % tdi_source_cadence(&host->source) == 0 || host->is_frame_owed;
    host->is_frame_owed = is_due && has_loaded && !host->is_frame_owed;
    return is_due && !host->is_frame_owed;
}

bool tdi_host_after_step(tdi_host *host, td_error *error) {
    uint64_t next = host->frame + 1;
    if (!tdi_event_log_add(&host->source.log, host->world, &host->wire, next, host->joins) ||
        !tdi_claims_review(&host->claims, next)) {
        return tdi_out_of_memory(error);
    }
    return !is_frame_due(host) || send_frames(host, error);
}

// ---- Counting

bool tdi_host_meter(tdi_host *host, bool is_on) {
    const td_allocator *allocator = &host->world->allocator;
    uint64_t **tally = &host->source.tally;
    if (!is_on) {
        tdi_free(allocator, *tally);
        *tally = NULL;
    } else if (!*tally) {
        *tally = tdi_alloc(allocator, host->world->schema->traits.count * sizeof **tally);
    }
    return !is_on || *tally;
}

uint64_t tdi_host_trait_bits(const tdi_host *host, uint32_t trait_id) {
    return host->source.tally && trait_id < host->world->schema->traits.count ? host->source.tally[trait_id]
                                                                              : 0;
}
