// Playing a game in a test: alone, or as a room with a client for each player on a seeded virtual network.
//
//     td_rig *rig = td_rig_create(
//         TD_RIG_DEF(.game = game, .scene = "street", .players = 2, .is_room = true, .line.latency_ms = 100),
//         &error);
//     TD_HOLD(rig, 1, td_input, .moveZ = -1);
//     TD_RUN_UNTIL(rig, TD_GET(td_rig_screen(rig, 2), lamp, Lamp).isLit, 600, &error);
//     td_rig_destroy(rig);
//
// Nothing waits on real time, and one definition always plays the same way. Time is in ticks, each as long as
// a step. A mistake in a call that takes no td_error, such as naming a player who has left, is kept for the
// next td_rig_run to report.
#pragma once

#include "player.h"
#include "replay.h"

typedef struct td_rig td_rig;

/// Saves in memory, for rigs to share as the rooms of one server do, or those of today and tomorrow.
typedef struct td_saves td_saves;

/// NULL when memory runs out.
TD_API td_saves *td_saves_create(void);

/// Destroy the rigs that use it first. NULL is allowed.
TD_API void td_saves_destroy(td_saves *saves);

/// Each direction of one player's connection. Zeroed, it is perfect: a message arrives in the tick that sent
/// it.
typedef struct td_line {
    double latency_ms;
    double jitter_ms; ///< Each message is up to this much earlier or later, which also reorders them.
    double loss_percent;
    double repeat_percent; ///< These arrive twice, each copy with a delay of its own.
} td_line;

typedef struct td_rig_def {
    uint32_t size;
    const td_game *game; ///< It must outlive the rig.
    const char *scene;
    td_props scene_props;
    td_bytes content; ///< Baked JSON scenes and the model table. The bytes must outlive the rig.
    uint64_t seed;    ///< Of the world and of the network.
    uint32_t players; ///< How many are there from the start, numbered from 1. May be 0.
    bool is_room;
    td_line line;            ///< Of each player, until td_rig_set_line.
    bool checks_determinism; ///< The authoritative world runs each step twice: see td_rig_difference.
    td_sink recording;       ///< These three are as in td_world_def.
    td_sink warnings;
    td_allocator allocator;
    uint32_t send_rate; ///< These three are the room's settings in tandem.json. A 0 stands for the default.
    float interest_radius;
    uint32_t bytes_per_second;
    td_saves *saves;  ///< If NULL, the rig has saves of its own, which start empty.
    const char *room; ///< Names the room's save: "main" if NULL. It must outlive the rig.
} td_rig_def;

/// `td_rig_create(TD_RIG_DEF(.game = game, .scene = "street", .players = 1), &error)`
#define TD_RIG_DEF(...) TD_TEMPORARY_(td_rig_def, .size = sizeof(td_rig_def), __VA_ARGS__)

/// Alone, the world is at step 0 and the players join in step 1. A room has run until each client plays and
/// has set its clock. NULL on failure, as when the line is too bad for that.
TD_API td_rig *td_rig_create(const td_rig_def *def, td_error *error);

/// Saves, and destroys its worlds, which ends the recording. NULL is allowed.
TD_API void td_rig_destroy(td_rig *rig);

/// The same without saving, as when a server is killed. A rig saves every 60 steps, and when a player leaves.
TD_API void td_rig_crash(td_rig *rig);

// ---- Looking

/// The authoritative world. A test may write to it between ticks, though a recording does not hold that.
TD_API td_world *td_rig_world(const td_rig *rig);

/// For calling, between ticks, the functions that decide an outcome.
TD_API td_referee *td_rig_referee(const td_rig *rig);

/// The world that a player sees: their client's, under the room's handles, or played alone the only one. NULL
/// if they are not in the game.
TD_API td_world *td_rig_screen(const td_rig *rig, uint32_t player);

/// What the player controls, or TD_NONE.
TD_API td_entity td_rig_body(const td_rig *rig, uint32_t player);

/// A client's counts since it was made. Played alone they are all 0.
typedef struct td_client_stats {
    uint64_t bytes_in, bytes_out; ///< Payload, with what the line went on to lose among `bytes_out`.
    uint64_t corrections;         ///< How often the room has overruled what the client did or predicted.
    uint64_t replayed_steps;      ///< Run again in rollbacks.
    int64_t lead;                 ///< Steps by which the client is now ahead of the room.
} td_client_stats;

/// Never NULL. It is valid until the next call of this for the same player.
TD_API const td_client_stats *td_rig_stats(td_rig *rig, uint32_t player);

/// The first difference that checking determinism has found. Look at its `found`.
TD_API const td_difference *td_rig_difference(const td_rig *rig);

// ---- Playing

/// Sets fields of any of a player's inputs, from the next tick until they are set again.
#define TD_HOLD(rig, player, T, ...) td_rig_hold(rig, player, TD_PROPS(T, __VA_ARGS__))
TD_API void td_rig_hold(td_rig *rig, uint32_t player, td_props input);

/// Sets them for the player's next step only, and then to their defaults.
#define TD_TAP(rig, player, T, ...) td_rig_tap(rig, player, TD_PROPS(T, __VA_ARGS__))
TD_API void td_rig_tap(td_rig *rig, uint32_t player, td_props input);

/// Sets all of a player's inputs to their defaults.
TD_API void td_rig_release(td_rig *rig, uint32_t player);

/// On each tick every client steps, then the room, then messages that are due arrive. Stops, and returns
/// false, at the first error that a world kept or when the room turns a player away.
TD_API bool td_rig_run(td_rig *rig, int64_t ticks, td_error *error);

/// Runs until `condition`, which is tried before each tick and after the last, is true. Gives false as
/// td_rig_run does, or with an error that quotes the condition if `most_ticks` were not enough.
#define TD_RUN_UNTIL(rig, condition, most_ticks, error)                                               \
    __extension__({                                                                                   \
        td_rig *const td_rig_ = (rig);                                                                \
        const int64_t td_deadline_ = td_rig_ticks(td_rig_) + (most_ticks);                            \
        bool td_held_;                                                                                \
        while (!(td_held_ = (condition)) && td_rig_await(td_rig_, #condition, td_deadline_, error)) { \
        }                                                                                             \
        td_held_;                                                                                     \
    })

/// Runs one tick or, if td_rig_ticks has reached `deadline`, fails saying that `awaited` did not come about.
TD_API bool td_rig_await(td_rig *rig, const char *awaited, int64_t deadline, td_error *error);

/// The ticks that have run since td_rig_create returned.
TD_API int64_t td_rig_ticks(const td_rig *rig);

// ---- Coming and going

/// Adds a player, and returns their number or 0. In a room it runs until their client plays. They are a
/// guest, as those who were there from the start are, with the save of whoever had that number in an earlier
/// rig.
TD_API uint32_t td_rig_join(td_rig *rig, td_error *error);

/// The same for someone whose join token has this id, with their td_identity and their save. If they are in
/// this rig they leave first, and if they are in another that shares its saves, they leave that.
TD_API uint32_t td_rig_join_as(td_rig *rig, const char *id, td_error *error);

/// Whoever was `player` comes back with their save, under a new number. They leave first if they have not.
TD_API uint32_t td_rig_rejoin(td_rig *rig, uint32_t player, td_error *error);

/// The player leaves in the next tick. Their client's world is destroyed now.
TD_API void td_rig_leave(td_rig *rig, uint32_t player);

// ---- Trouble, in a room
//
// From any of these on, the player's client keeps time as a page does: it steps twice in some ticks, or not
// at all, until it has found its lead again.

/// Cuts a player's connection, losing what is on the line. Their client stands still, and the room keeps
/// their seat for its grace time of 30 s.
TD_API void td_rig_drop(td_rig *rig, uint32_t player);

/// Connects the same client again, and runs until it has caught up. False if the room turns it away.
TD_API bool td_rig_reconnect(td_rig *rig, uint32_t player, td_error *error);

/// As a reload of the page does, connects a new client that asks for the old one's seat, and runs until it
/// plays. The player's screen is then another world, and their inputs are at their defaults.
TD_API bool td_rig_reload(td_rig *rig, uint32_t player, td_error *error);

/// Changes a player's line for the messages sent from now on.
TD_API void td_rig_set_line(td_rig *rig, uint32_t player, td_line line);

/// Freezes a player's client for the next `ticks`, as a busy or hidden tab is. Its messages wait for it.
TD_API void td_rig_stall(td_rig *rig, uint32_t player, int64_t ticks);

/// Makes the player's machine count time at `rate` times the room's, from 0.5 to 2.
TD_API void td_rig_set_clock_rate(td_rig *rig, uint32_t player, double rate);
