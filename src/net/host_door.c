// What a host does with each message: its limits first, then the hello (net/greeting.h), which gives a seat.
#include "base/hash.h"
#include "net/host_state.h"
#include "net/protocol.h"
#include "schema/record.h"
#include "step/runtime.h"

#include <stdio.h>
#include <tandem/player.h>

// ---- Taking a seat that exists

static tdi_peer *holder_of_ticket(const tdi_host *host, const tdi_ticket *ticket) {
    bool is_none = tdi_is_same_seat(ticket, &(tdi_ticket){0});
    for (uint32_t i = 0; !is_none && i < host->peers.count; i++) {
        tdi_peer *peer = host->peers.items[i];
        if (tdi_peer_player(peer) && tdi_is_same_seat(&peer->seat.ticket, ticket)) {
            return peer;
        }
    }
    return NULL;
}

static tdi_peer *holder_of_identity(const tdi_host *host, const char *id) {
    for (uint32_t i = 0; *id && i < host->peers.count; i++) {
        tdi_peer *peer = host->peers.items[i];
        if (tdi_peer_player(peer) && strcmp(peer->seat.identity, id) == 0) {
            return peer;
        }
    }
    return NULL;
}

// A browser's tabs share one secret. So that each can be a player, one that finds the guest connected here is
// the guest's second self, with a save of its own, and so on. Returns the dropped seat that is theirs, if
// any.
static tdi_peer *choose_guest_key(const tdi_host *host, const char *secret, char key[TDI_MAX_SAVE_KEY + 1]) {
    const tdi_doorkeeper *doorkeeper = &host->def.doorkeeper;
    char name[TDI_MAX_GUEST_NAME + 1];
    if (doorkeeper->name_guest) {
        doorkeeper->name_guest(doorkeeper->context, secret, name);
    } else {
        (void)snprintf(name, sizeof name, "%s", secret);
    }
    for (uint32_t self = 1;; self++) {
        (void)snprintf(key, TDI_MAX_SAVE_KEY + 1, TDI_GUEST_KEY "%s/%u", name, self);
        tdi_peer *holder = NULL;
        for (uint32_t i = 0; i < host->peers.count && !holder; i++) {
            tdi_peer *peer = host->peers.items[i];
            holder = tdi_peer_player(peer) && strcmp(peer->seat.save_key, key) == 0 ? peer : NULL;
        }
        if (!holder || holder->seat.is_dropped) {
            return holder;
        }
    }
}

static void turn_away_replaced(tdi_host *host, tdi_peer *peer) {
    tdi_host_turn_away(host, peer, TDI_END_REPLACED, "this player has joined from somewhere else");
}

// The two exchange everything but their connections, so the seat's stream goes on where it was.
static void take_over(tdi_host *host, tdi_peer *peer, tdi_peer *holder) {
    tdi_peer newcomer = *peer, seated = *holder;
    *peer = seated;
    peer->send = newcomer.send;
    peer->rate_debt = newcomer.rate_debt;
    peer->seat.is_dropped = false;
    peer->seat.silent_steps = 0;
    peer->heard_at = host->frame;
    *holder = newcomer;
    holder->send = seated.send;
    if (seated.seat.is_dropped) {
        tdi_host_disconnect(host, holder);
    } else {
        turn_away_replaced(host, holder);
    }
    tdi_host_notify(host, peer, TDI_PLAYER_RETURNED);
}

static void begin_welcome(tdi_host *host, tdi_peer *peer) {
    peer->state = TDI_PEER_SEATED;
    peer->seat.ticket.welcomes++;
    peer->seat.silent_steps = 0;
    peer->join = ++host->joins;
    peer->joined_at = peer->heard_at = host->frame;
}

static void welcome_again(tdi_host *host, tdi_peer *peer) {
    peer->seat.has_played |= tdi_peer_is_playing(peer);
    tdi_peer_end_stream(host, peer);
    tdi_peer_begin_stream(host, peer);
    tdi_peer_reset_inputs(host, peer);
    begin_welcome(host, peer);
}

static void resume(tdi_host *host, tdi_peer *peer, tdi_peer *holder, const tdi_hello *hello) {
    if (!holder) {
        tdi_host_turn_away(host, peer, TDI_END_SEAT_GONE, "the room no longer holds this player's seat");
    } else if (hello->ticket.welcomes != holder->seat.ticket.welcomes) {
        turn_away_replaced(host, peer);
    } else {
        take_over(host, peer, holder);
        if (peer->state == TDI_PEER_RESTARTING) {
            tdi_host_send_refusal(host, peer);
        }
    }
}

void tdi_host_evict(tdi_host *host, uint32_t player) {
    for (uint32_t i = 0; i < host->peers.count; i++) {
        if (tdi_peer_player(host->peers.items[i]) == player) {
            turn_away_replaced(host, host->peers.items[i]);
        }
    }
}

// ---- Taking a new seat

static void draw_ticket(const tdi_host *host, tdi_ticket *ticket) {
    const tdi_doorkeeper *doorkeeper = &host->def.doorkeeper;
    if (doorkeeper->draw_secret) {
        doorkeeper->draw_secret(doorkeeper->context, ticket, sizeof *ticket);
    } else {
        const uint64_t words[] = {tdi_hash_u64(host->joins, 1), tdi_hash_u64(host->joins, 2),
                                  tdi_hash_u64(host->joins, 3)};
        memcpy(ticket, words, sizeof *ticket);
    }
    ticket->welcomes /= 2; // So that counting on never wraps to 0.
}

static void seat(tdi_host *host, tdi_peer *peer, const td_applicant *applicant, const td_trait *claims,
                 const char *save_key) {
    if (host->player_count >= host->def.max_players) {
        tdi_host_turn_away(host, peer, TDI_END_FULL, "the room is full: it takes %u at most",
                           host->def.max_players);
        return;
    }
    uint32_t player = peer->player ? peer->player : host->last_player + 1;
    const td_props known[] = {TD_WHOLE(td_identity, applicant->identity),
                              {.trait = claims, .record = applicant->claims}};
    uint32_t known_count = !*applicant->identity.id ? 0 : claims ? 2 : 1;
    if (!TDI_RESERVE(&host->world->allocator, &host->leavers, host->leavers.count + host->player_count + 1)) {
        tdi_host_turn_away(host, peer, TDI_END_FULL, "the room could not seat another player");
        return;
    }
    td_error error;
    tdi_outcome outcome =
        tdi_keeper_seat(host->def.keeper, host->world, player, save_key, known, known_count, &error);
    if (outcome == TDI_FAILED) {
        tdi_ending ending = error.status == TD_IO_FAILED ? TDI_END_CLOSING : TDI_END_FAULT;
        tdi_host_turn_away(host, peer, error.status == TD_OUT_OF_MEMORY ? TDI_END_FULL : ending, "%s",
                           error.message);
    }
    if (outcome != TDI_DONE) {
        return;
    }
    host->last_player += !peer->player;
    peer->player = player;
    (void)snprintf(peer->seat.save_key, sizeof peer->seat.save_key, "%s", save_key);
    (void)snprintf(peer->seat.identity, sizeof peer->seat.identity, "%s", applicant->identity.id);
    draw_ticket(host, &peer->seat.ticket);
    begin_welcome(host, peer);
    host->player_count++;
    tdi_host_notify(host, peer, TDI_PLAYER_JOINED);
}

static void admit(tdi_host *host, tdi_peer *peer, const tdi_hello *hello) {
    const char *token = hello->token;
    const td_admission_def *admission = &tdi_runtime_of(host->world)->game->admission;
    const tdi_doorkeeper *doorkeeper = &host->def.doorkeeper;
    TDI_RECORD(claims, admission->claims ? admission->claims : TD_TRAIT_OF(td_presence));
    td_applicant applicant = {.room = host->def.name,
                              .identity = TD_DEFAULTS(td_identity),
                              .claims = admission->claims ? claims : NULL};
    td_error refusal = {.message = "the game did not let this player in"};
    bool is_verified = doorkeeper->verify
                           ? doorkeeper->verify(doorkeeper->context, token, &applicant.identity,
                                                admission->claims, claims, &refusal)
                           : !*token || td_fail(&refusal, TD_BAD_DATA, "this room takes no join tokens");
    tdi_peer *holder = is_verified ? holder_of_identity(host, applicant.identity.id) : NULL;
    char save_key[TDI_MAX_SAVE_KEY + 1] = "";
    if (is_verified && *applicant.identity.id) {
        (void)snprintf(save_key, sizeof save_key, TDI_IDENTITY_KEY "%s", applicant.identity.id);
    } else if (is_verified && host->def.keeper && *hello->guest_secret) {
        holder = choose_guest_key(host, hello->guest_secret, save_key);
    }
    applicant.player = holder ? holder->player : 0;
    if (!is_verified || (admission->admit && !admission->admit(host->world, &applicant, &refusal))) {
        tdi_host_turn_away(host, peer, TDI_END_NOT_ADMITTED, "%s", refusal.message);
    } else if (holder) {
        take_over(host, peer, holder);
        welcome_again(host, peer);
    } else {
        seat(host, peer, &applicant, admission->claims, save_key);
    }
}

// ---- Messages

static void greet_newcomer(tdi_host *host, tdi_peer *peer, const tdi_hello *hello) {
    tdi_peer *holder = holder_of_ticket(host, &hello->ticket);
    bool is_same_build = hello->digest == host->wire.digest;
    if (hello->resumes) {
        resume(host, peer, holder, hello);
    } else if (holder && (is_same_build || holder->state == TDI_PEER_RESTARTING)) {
        take_over(host, peer, holder);
        if (is_same_build) {
            welcome_again(host, peer);
        }
    } else if (is_same_build) {
        admit(host, peer, hello);
    } else {
        peer->state = TDI_PEER_OTHER_BUILD;
    }
}

// A client of the build before a reload keeps asking, and the seat waits for its successor.
static void greet_again(tdi_host *host, tdi_peer *peer, const tdi_hello *hello) {
    bool is_restarting = peer->state == TDI_PEER_RESTARTING;
    if (hello->resumes && is_restarting) {
        tdi_host_send_refusal(host, peer);
    } else if (!hello->resumes && hello->digest == host->wire.digest &&
               (is_restarting || hello->ticket.welcomes == peer->seat.ticket.welcomes) &&
               (is_restarting || tdi_is_same_seat(&hello->ticket, &peer->seat.ticket))) {
        welcome_again(host, peer);
    }
}

static void take_hello(tdi_host *host, tdi_peer *peer, tdi_cursor *message) {
    tdi_hello hello;
    tdi_ending ending;
    td_error reason;
    td_bytes bytes = {message->at, message->left};
    if (!tdi_take_hello(message, &hello, &ending, &reason)) {
        tdi_host_turn_away(host, peer, ending, "%s", reason.message);
    } else if (peer->state == TDI_PEER_GREETING) {
        greet_newcomer(host, peer, &hello);
        if (peer->state == TDI_PEER_GREETING) {
            tdi_writer_clear(&peer->waiting_hello);
            tdi_put(&peer->waiting_hello, bytes.data, bytes.size);
        }
    } else if (tdi_peer_player(peer)) {
        greet_again(host, peer, &hello);
    }
}

// Taking over a seat removes a peer, which may leave another to wait for the next call.
void tdi_host_seat_waiting(tdi_host *host) {
    for (uint32_t i = 0; i < host->peers.count; i++) {
        tdi_peer *peer = host->peers.items[i];
        if (peer->state == TDI_PEER_GREETING && peer->waiting_hello.size) {
            tdi_writer hello = peer->waiting_hello;
            tdi_cursor cursor = tdi_cursor_over(tdi_written(&hello));
            peer->waiting_hello = (tdi_writer){.allocator = hello.allocator};
            take_hello(host, peer, &cursor);
            tdi_writer_free(&hello);
        }
    }
}

// Time and debt are in units of a step divided by the rate, so a message costs a second's steps.
static bool is_within_rate(const tdi_host *host, tdi_peer *peer) {
    uint64_t rate = host->def.messages_per_second;
    uint64_t now = host->now * rate;
    peer->rate_debt = (peer->rate_debt > now ? peer->rate_debt : now) + TD_STEPS_PER_SECOND;
    return !rate || peer->rate_debt - now <= rate * TDI_BURST_SECONDS * TD_STEPS_PER_SECOND;
}

static void take_message(tdi_host *host, tdi_peer *peer, tdi_cursor *message) {
    uint8_t kind = tdi_take_u8(message);
    peer->heard_at = host->frame;
    if (kind == TDI_HELLO) {
        take_hello(host, peer, message);
    } else if (peer->state == TDI_PEER_RESTARTING) {
        tdi_host_send_refusal(host, peer);
    } else if (kind == TDI_REPORT && tdi_peer_take_report(peer, message)) {
        peer->seat.silent_steps = 0;
    } else {
        tdi_host_refuse(host, peer, TDI_DAMAGED_REFUSAL);
    }
}

void tdi_host_receive(tdi_host *host, tdi_peer *peer, td_bytes message) {
    tdi_cursor cursor = tdi_cursor_over(message);
    if (peer->state == TDI_PEER_REFUSED) {
        tdi_host_send_refusal(host, peer); // The last one may have been lost.
    } else if (message.size > TDI_MAX_PACKET) {
        tdi_host_turn_away(host, peer, TDI_END_TOO_LARGE, TDI_OVERSIZE_REFUSAL, TDI_MAX_PACKET);
    } else if (!is_within_rate(host, peer)) {
        tdi_host_turn_away(host, peer, TDI_END_TOO_FAST, "a client may send at most %u messages a second",
                           host->def.messages_per_second);
    } else {
        take_message(host, peer, &cursor);
    }
}
