// A host's peers and their seats: leaving, dropping, being turned away, and running out of time.
#include "net/host_state.h"

#include <stdio.h>
#include <tandem/player.h>
#include <tandem/query.h>

#define SECONDS_OF_GRACE_FOR_A_NEWCOMER 2

void tdi_host_notify(const tdi_host *host, const tdi_peer *peer, tdi_notice_kind kind) {
    const tdi_doorkeeper *doorkeeper = &host->def.doorkeeper;
    if (doorkeeper->notice) {
        doorkeeper->notice(
            doorkeeper->context,
            &(tdi_notice){kind, tdi_peer_player(peer), peer->seat.identity, peer->ending, peer->refusal});
    }
}

tdi_peer *tdi_host_connect(tdi_host *host, td_sink send, uint32_t player) {
    const td_allocator *allocator = &host->world->allocator;
    tdi_peer *peer = tdi_alloc(allocator, sizeof *peer);
    if (!peer || !TDI_PUSH(allocator, &host->peers, peer)) {
        tdi_free(allocator, peer);
        return NULL;
    }
    peer->send = send;
    peer->player = player;
    tdi_peer_begin_stream(host, peer);
    host->last_player = player > host->last_player ? player : host->last_player;
    return peer;
}

static void unseat(tdi_host *host, tdi_peer *peer) {
    if (tdi_peer_player(peer)) {
        tdi_keeper_unseat(host->def.keeper, peer->player);
        if (!td_submit_leave(host->world, peer->player)) {
            host->leavers.items[host->leavers.count++] = peer->player;
        }
        host->player_count--;
        tdi_host_notify(host, peer, TDI_PLAYER_LEFT);
    }
    peer->state = TDI_PEER_REFUSED;
}

void tdi_host_disconnect(tdi_host *host, tdi_peer *peer) {
    unseat(host, peer);
    TDI_REMOVE(&host->peers, peer);
    tdi_peer_end_stream(host, peer);
    tdi_free(&host->world->allocator, peer);
    if (!host->player_count) {
        tdi_host_free_stream(host);
    }
}

static bool discard(void *context, td_bytes message) {
    (void)context;
    (void)message;
    return false;
}

void tdi_host_drop(tdi_host *host, tdi_peer *peer) {
    if (!tdi_peer_player(peer) || !host->def.grace_seconds) {
        tdi_host_disconnect(host, peer);
        return;
    }
    peer->send = (td_sink){discard, NULL};
    peer->seat.is_dropped = true;
    // One who is not known to have had their welcome is unlikely to have a ticket to come back with.
    uint32_t seconds = host->def.grace_seconds;
    if (!peer->seat.has_played && !tdi_peer_is_playing(peer) && seconds > SECONDS_OF_GRACE_FOR_A_NEWCOMER) {
        seconds = SECONDS_OF_GRACE_FOR_A_NEWCOMER;
    }
    peer->seat.grace_left = (uint64_t)seconds * TD_STEPS_PER_SECOND;
    tdi_host_notify(host, peer, TDI_PLAYER_DROPPED);
}

// ---- Refusals

void tdi_host_send_refusal(tdi_host *host, const tdi_peer *peer) {
    tdi_writer message = {.allocator = &host->world->allocator};
    if (peer->state == TDI_PEER_RESTARTING) {
        tdi_put_refusal(&message, TDI_END_RESTART, "the room needs this client to start again");
    } else {
        tdi_put_refusal(&message, peer->ending, peer->refusal);
    }
    if (!message.failed) {
        peer->send.write(peer->send.context, tdi_written(&message));
    }
    tdi_writer_free(&message);
}

void tdi_host_turn_away(tdi_host *host, tdi_peer *peer, tdi_ending ending, const char *format, ...) {
    if (peer->state == TDI_PEER_REFUSED) {
        return;
    }
    va_list values;
    va_start(values, format);
    vsnprintf(peer->refusal, sizeof peer->refusal, format, values);
    va_end(values);
    peer->refusal[tdi_whole_characters(peer->refusal, TDI_MAX_REFUSAL)] = 0;
    peer->ending = ending;
    tdi_host_notify(host, peer, TDI_PEER_TURNED_AWAY);
    unseat(host, peer);
    tdi_sender_free(&peer->channel);
    tdi_host_send_refusal(host, peer);
}

void tdi_host_clear(tdi_host *host, tdi_ending ending, const char *reason) {
    for (uint32_t i = host->peers.count; i-- > 0;) {
        tdi_peer *peer = host->peers.items[i];
        if (peer->seat.is_dropped) {
            tdi_host_disconnect(host, peer);
        } else {
            tdi_host_turn_away(host, peer, ending, "%s", reason);
        }
    }
}

// ---- Restarts

void tdi_host_restart(tdi_host *host, tdi_peer *peer) {
    peer->seat.has_played |= tdi_peer_is_playing(peer);
    peer->state = TDI_PEER_RESTARTING;
    tdi_peer_end_stream(host, peer);
    tdi_peer_begin_stream(host, peer);
    tdi_host_send_refusal(host, peer);
}

static bool has_player(const tdi_host *host, uint32_t player) {
    for (uint32_t i = 0; i < host->peers.count; i++) {
        if (tdi_peer_player(host->peers.items[i]) == player) {
            return true;
        }
    }
    return false;
}

static void match_seats(tdi_host *host) {
    td_world *world = host->world;
    TD_READ_EACH(world, it, TD_WITH(td_player, seat)) {
        if (!has_player(host, seat->number)) {
            td_submit_leave(world, seat->number);
        }
    }
    for (uint32_t i = 0; i < host->peers.count; i++) {
        const tdi_peer *peer = host->peers.items[i];
        bool has_save = host->def.keeper && *peer->seat.save_key;
        if (tdi_peer_player(peer) && !has_save && td_is_none(td_seat(world, peer->player))) {
            const char *id = peer->seat.identity;
            td_submit_join(world, peer->player, (td_props[]){TD_PROPS(td_identity, .id = id)}, *id != 0);
        }
    }
}

static void carry_over(tdi_host *from, tdi_host *to, tdi_peer *peer) {
    peer->seat.has_played |= tdi_peer_is_playing(peer);
    tdi_peer_end_stream(from, peer);
    tdi_peer_begin_stream(to, peer);
    to->peers.items[to->peers.count++] = peer;
    if (tdi_peer_player(peer)) {
        tdi_host_restart(to, peer);
    } else if (peer->state == TDI_PEER_OTHER_BUILD) {
        tdi_host_turn_away(to, peer, TDI_END_OTHER_BUILD, "the room's game changed as this client joined");
    }
}

tdi_host *tdi_host_move(tdi_host *host, const tdi_host_def *def, td_error *error) {
    td_world *world = def->world;
    tdi_host *moved = tdi_host_create(def, error);
    if (!moved || !TDI_RESERVE(&world->allocator, &moved->peers, host->peers.count) ||
        !TDI_RESERVE(&world->allocator, &moved->leavers, host->player_count)) {
        tdi_host_destroy(moved);
        tdi_out_of_memory(error);
        return NULL;
    }
    moved->player_count = host->player_count;
    moved->last_player = host->last_player;
    moved->joins = host->joins;
    moved->now = host->now;
    moved->steps = host->steps;
    moved->frame = host->frame;
    for (uint32_t i = 0; i < host->peers.count; i++) {
        carry_over(host, moved, host->peers.items[i]);
    }
    host->peers.count = 0;
    tdi_host_destroy(host);
    match_seats(moved);
    tdi_keeper_move(def->keeper, world);
    return moved;
}

// ---- Time

void tdi_host_note_pause(tdi_host *host, uint64_t steps) {
    host->now += steps;
}

void tdi_host_note_sleep(tdi_host *host, uint64_t steps) {
    host->now += steps;
    for (uint32_t i = host->peers.count; i-- > 0;) {
        tdi_peer *peer = host->peers.items[i];
        if (peer->seat.is_dropped && (peer->seat.grace_left <= steps || !tdi_peer_player(peer))) {
            tdi_host_disconnect(host, peer);
        } else if (peer->seat.is_dropped) {
            peer->seat.grace_left -= steps;
        }
    }
}

void tdi_host_tend_seats(tdi_host *host) {
    while (host->leavers.count &&
           td_submit_leave(host->world, host->leavers.items[host->leavers.count - 1])) {
        host->leavers.count--;
    }
    tdi_host_note_sleep(host, 1);
    uint32_t limit = host->def.silent_seconds;
    for (uint32_t i = 0; i < host->peers.count; i++) {
        tdi_peer *peer = host->peers.items[i];
        if (!tdi_peer_player(peer)) {
            continue;
        }
        if (++peer->seat.silent_steps > (uint64_t)limit * TD_STEPS_PER_SECOND && limit &&
            !peer->seat.is_dropped) {
            tdi_host_turn_away(host, peer, TDI_END_SILENT, "the room heard nothing from this client for %u s",
                               limit);
        } else {
            tdi_peer_follow_presence(host, peer);
        }
    }
}

// ---- Questions

uint32_t tdi_host_player_count(const tdi_host *host) {
    return host->player_count;
}

uint32_t tdi_host_dropped_count(const tdi_host *host) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < host->peers.count; i++) {
        count += host->peers.items[i]->seat.is_dropped && tdi_peer_player(host->peers.items[i]);
    }
    return count;
}

uint32_t tdi_peer_player(const tdi_peer *peer) {
    return peer->state == TDI_PEER_SEATED || peer->state == TDI_PEER_RESTARTING ? peer->player : 0;
}

bool tdi_peer_is_playing(const tdi_peer *peer) {
    return peer->state == TDI_PEER_SEATED && peer->acked;
}

const char *tdi_peer_refusal(const tdi_peer *peer) {
    return peer->state == TDI_PEER_REFUSED ? peer->refusal : NULL;
}

tdi_ending tdi_peer_ending(const tdi_peer *peer) {
    return peer->ending;
}
