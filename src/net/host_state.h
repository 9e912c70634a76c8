// The inside of a host, shared by host.c and the host_*.c files.
#pragma once

#include "net/backlog.h"
#include "net/channel.h"
#include "net/claims.h"
#include "net/exact.h"
#include "net/feed.h"
#include "net/host.h"
#include "net/protocol.h"
#include "net/schedule.h"

typedef enum tdi_peer_state {
    TDI_PEER_GREETING,
    TDI_PEER_OTHER_BUILD, // It is being sent the room's definitions, to tell its player which one differs.
    TDI_PEER_SEATED,
    TDI_PEER_RESTARTING, // It keeps its seat for a new client, and is sent nothing until that says hello.
    TDI_PEER_REFUSED,
} tdi_peer_state;

// What lasts through a player's connections and clients.
typedef struct tdi_seat {
    uint64_t grace_left, silent_steps;
    bool has_played; // An earlier client of theirs held the world.
    bool is_dropped; // It has no connection, and the host owns the peer.
    bool is_away;    // As td_presence says.
    tdi_ticket ticket;
    char identity[TD_MAX_IDENTITY + 1];
    char save_key[TDI_MAX_SAVE_KEY + 1]; // "" if they have no save.
} tdi_seat;

// A reconnect moves it by copying, so nothing but `peers` and its connection may point at it or into it.
// What every step reads comes together, after what every frame does.
struct tdi_peer {
    // One client's stream, which starts again with the next.
    uint32_t join;      // Its place in the order of joins, from 1.
    uint64_t joined_at; // The last frame before it joined.
    uint64_t assured;   // The latest frame whose update went on the channel, and so is sure to arrive.
    tdi_exact_sent exact;
    tdi_feed feed;
    tdi_sender channel;
    uint64_t sent, acked; // The latest frame that it was sent, and the latest that it is known to hold.
    uint64_t heard_at;    // The frame in which its last message came.

    // Each report repeats whatever is unconfirmed, so only the newest is kept: a flood has nowhere to pile
    // up.
    uint64_t report_number;
    tdi_writer report; // Its journal and writes. Empty once they are taken.
    tdi_backlog backlog;
    tdi_schedule schedule;

    // These five outlast a client.
    td_sink send;
    uint64_t rate_debt;
    tdi_peer_state state;
    uint32_t player;
    tdi_seat seat;

    tdi_writer waiting_hello; // While its save is being fetched.
    tdi_writer held_inputs;   // While it is away: each input as it was, in named form.
    tdi_ending ending;
    char refusal[TDI_MAX_REFUSAL + 2];
};

struct tdi_host {
    tdi_host_def def;
    td_world *world;
    tdi_exact exact;
    tdi_wire wire;
    tdi_source source;
    tdi_claims claims;
    TDI_ARRAY(tdi_peer *) peers;
    TDI_ARRAY(uint32_t) leavers; // Whose leave could not be queued yet. It has room for every player.
    uint32_t player_count, last_player, joins;
    uint64_t steps, frame;
    uint64_t now;      // In steps, counting those that a pause or a sleep left out.
    td_bytes enclosed; // The record that goes within the update being written, if one does.
    tdi_writer packet, message, section;
    uint32_t scene_loads; // As of the last step. 0 before the first.
    bool is_frame_owed;   // The last step's was put off.
};

// A large room's peers do not stay in the cache from one step to the next, so a loop over them asks for
// their memory a little ahead.
TD_INLINE void tdi_prefetch(const void *start, size_t size) {
    for (size_t offset = 0; start && offset < size; offset += 64) {
        __builtin_prefetch((const char *)start + offset);
    }
}

// Begin readies a zeroed stream. End frees it and zeroes it, and keeps the peer's connection and seat.
void tdi_peer_begin_stream(tdi_host *host, tdi_peer *peer);
void tdi_peer_end_stream(tdi_host *host, tdi_peer *peer);

// A room without players keeps nothing for the stream.
void tdi_host_free_stream(tdi_host *host);

// Before each step: ends the seats whose time has run out, and follows who is away.
void tdi_host_tend_seats(tdi_host *host);
void tdi_peer_follow_presence(tdi_host *host, tdi_peer *peer);

// For a new client, whose inputs start at their defaults.
void tdi_peer_reset_inputs(tdi_host *host, tdi_peer *peer);

void tdi_host_notify(const tdi_host *host, const tdi_peer *peer, tdi_notice_kind kind);

// Tells a refused or restarting peer so.
void tdi_host_send_refusal(tdi_host *host, const tdi_peer *peer);

// Takes what follows a report's first byte. False if it is damaged.
bool tdi_peer_take_report(tdi_peer *peer, tdi_cursor *report);

// Writes this frame's update (net/update.h) for the peer whose turn it is, which has all that was sent up to
// `baseline`.
void tdi_put_update(tdi_writer *writer, tdi_host *host, tdi_peer *peer, uint64_t baseline);
