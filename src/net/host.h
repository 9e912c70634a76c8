// A room's end of the stream. It has no socket and no clock: its owner hands it connections and their
// messages between steps, and calls it before and after each step of the world.
#pragma once

#include "net/greeting.h"

#include "net/stream_settings.h"
#include "saves/keeper.h"
#include <tandem/admission.h>

#include <tandem/step.h>

// A connection may send at once what its rate allows in this time, as an honest one does after a stall.
#define TDI_BURST_SECONDS 15

#define TDI_MAX_GUEST_NAME 64

typedef struct tdi_host tdi_host;

// One connection. It becomes a player when its hello is accepted.
typedef struct tdi_peer tdi_peer;

typedef enum tdi_notice_kind {
    TDI_PLAYER_JOINED,
    TDI_PLAYER_DROPPED,
    TDI_PLAYER_RETURNED,
    TDI_PLAYER_LEFT,
    TDI_PEER_TURNED_AWAY,
} tdi_notice_kind;

typedef struct tdi_notice {
    tdi_notice_kind kind;
    uint32_t player;      // 0 for a peer without a seat.
    const char *identity; // "" for a guest.
    tdi_ending ending;    // With the reason, for one that is turned away.
    const char *reason;
} tdi_notice;

// What a host asks of the world outside. Any function may be NULL, and none may call the host.
typedef struct tdi_doorkeeper {
    void *context;

    // Fills a ticket with random bytes. Without it they follow a fixed sequence, which suits only a virtual
    // network.
    void (*draw_secret)(void *context, void *secret, size_t size);

    // Checks a join token, which is "" for a guest, and fills in who it is for. `claims` is a record of
    // `trait`, unless that is NULL. Strings must last until the next call. Without it only guests get in.
    bool (*verify)(void *context, const char *token, td_identity *identity, const td_trait *trait,
                   void *claims, td_error *refusal);

    void (*notice)(void *context, const tdi_notice *notice);

    // Writes the name of a guest's save, from which their secret cannot be found. Without it the secret is
    // used.
    void (*name_guest)(void *context, const char *secret, char name[TDI_MAX_GUEST_NAME + 1]);
} tdi_doorkeeper;

typedef struct tdi_host_def {
    td_world *world;  // A TD_ROLE_ROOM, which must outlive the host.
    const char *name; // The room's, for the game's admission. It must outlive the host too.
    uint32_t max_players;
    uint32_t grace_seconds;       // For which a dropped player keeps their seat.
    uint32_t silent_seconds;      // After which a connected player who sends nothing loses it. 0 for never.
    uint32_t messages_per_second; // From one connection. 0 for any number.
    tdi_doorkeeper doorkeeper;
    tdi_keeper *keeper; // Of the saves, or NULL. It must outlive the host.
    tdi_stream_settings stream;
} tdi_host_def;

// `tdi_host_create(&TDI_HOST_DEF(.world = world, .max_players = 4), &error)`
#define TDI_HOST_DEF(...)                       \
    ((tdi_host_def){.name = "main",             \
                    .grace_seconds = 30,        \
                    .silent_seconds = 900,      \
                    .messages_per_second = 200, \
                    __VA_ARGS__})

// NULL when memory runs out.
tdi_host *tdi_host_create(const tdi_host_def *def, td_error *error);

// Frees its peers too.
void tdi_host_destroy(tdi_host *host);

// Replaces the host with one whose world has the old world's allocator and may be that world itself,
// rewound. Peers and seats carry over, each client is told to restart, and joins and leaves are submitted so
// that the world's seats match. NULL when memory runs out, which leaves the old host as it was.
tdi_host *tdi_host_move(tdi_host *host, const tdi_host_def *def, td_error *error);

// `send` takes one whole message a call. It may lose any, and must not call the host. `player` is the number
// that the peer will have, or 0 for one that nobody has had. NULL when memory runs out.
tdi_peer *tdi_host_connect(tdi_host *host, td_sink send, uint32_t player);

// Each ends the connection, and the peer with it. A player who disconnects leaves in the next step. One who
// is dropped keeps their seat for the grace time.
void tdi_host_disconnect(tdi_host *host, tdi_peer *peer);
void tdi_host_drop(tdi_host *host, tdi_peer *peer);

// The bytes need not outlive the call.
void tdi_host_receive(tdi_host *host, tdi_peer *peer, td_bytes message);

// Sends the peer the reason, for its player to read, and unseats it. Its owner should then disconnect it.
void tdi_host_turn_away(tdi_host *host, tdi_peer *peer, tdi_ending ending, const char *format, ...)
    TD_PRINTF(4, 5);
#define tdi_host_refuse(host, peer, ...) tdi_host_turn_away(host, peer, TDI_END_FAULT, __VA_ARGS__)

// Turns a player away because they have joined another room.
void tdi_host_evict(tdi_host *host, uint32_t player);

// Tries again the hellos that wait for a save to be fetched. A client's next hello does the same.
void tdi_host_seat_waiting(tdi_host *host);

// Turns everyone away, and gives up the seats of dropped players.
void tdi_host_clear(tdi_host *host, tdi_ending ending, const char *reason);

// Forgets what a seated peer's client holds, and tells it that a new client must take the seat.
void tdi_host_restart(tdi_host *host, tdi_peer *peer);

// Submits what the clients have reported, as commands. An edit that must win over that is submitted after.
bool tdi_host_before_step(tdi_host *host, td_error *error);

// Notes what the step did, and sends a frame if one is due.
bool tdi_host_after_step(tdi_host *host, td_error *error);

// Starts or stops counting the bits of each trait's and event's values that are sent, to all clients
// together. While it counts, clients share no encoding. False when memory runs out.
bool tdi_host_meter(tdi_host *host, bool is_on);

// Since counting started, or 0.
uint64_t tdi_host_trait_bits(const tdi_host *host, uint32_t trait_id);

// Each says that time has passed without steps. After a pause or a stall that only lets peers send more.
// After a sleep it also counts against the grace times.
void tdi_host_note_pause(tdi_host *host, uint64_t steps);
void tdi_host_note_sleep(tdi_host *host, uint64_t steps);

// The seats that are taken, and those among them whose players have dropped.
uint32_t tdi_host_player_count(const tdi_host *host);
uint32_t tdi_host_dropped_count(const tdi_host *host);

// The peer's number while it is seated, and otherwise 0.
uint32_t tdi_peer_player(const tdi_peer *peer);

// Whether its client is known to hold the world.
bool tdi_peer_is_playing(const tdi_peer *peer);

// Why it was refused, or NULL.
const char *tdi_peer_refusal(const tdi_peer *peer);
tdi_ending tdi_peer_ending(const tdi_peer *peer);
