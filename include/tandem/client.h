// Playing in a room from a program that has its own renderer and main loop. Link it with Tandem::client.
//
//     td_client *client = td_client_create(TD_CLIENT_DEF(.game = game, .link = link), &error);
//     while (td_client_status_of(client)->state != TD_CLIENT_STOPPED) {
//         TD_CLIENT_HOLD(client, td_input, .moveZ = is_w_down ? -1 : 0);
//         td_client_update(client, seconds_since_last_frame, &error);
//         draw(td_client_drawings(client));
//     }
//     td_client_destroy(client);
//
// One thread at a time may use a client. What it hands out is valid until its next update, and a struct that
// it hands out by pointer may gain fields at its end. A mistake in a call that takes no td_error is kept for
// the next update to report.
#pragma once

#include "effects.h"
#include "player.h"
#include "transform.h"

typedef struct td_client td_client;
typedef struct td_carrier td_carrier;

/// The client copies the strings, the ticket and the carrier.
typedef struct td_client_def {
    uint32_t size;
    const td_game *game; ///< The one that the server runs. It must outlive the client.

    /// A room's link, such as "https://play.example.com/?room=friday", or the ws or wss URL of its socket.
    const char *link;
    const char *token;         ///< A join token. Without one, that of a link which ends in "#token=...".
    const char *guest_secret;  ///< Names the save of a player who has no token: see td_invent_guest_secret.
    td_bytes ticket;           ///< An earlier client's, to take its seat if the room still keeps it.
    const char *authorities;   ///< A PEM file of certificates to trust besides the system's, or NULL.
    const td_carrier *carrier; ///< Takes the place of the WebSocket, and so of `link` and `authorities`.
    td_allocator allocator;    ///< For all but the WebSocket.
} td_client_def;

/// `td_client_create(TD_CLIENT_DEF(.game = game, .link = link), &error)`
#define TD_CLIENT_DEF(...) TD_TEMPORARY_(td_client_def, .size = sizeof(td_client_def), __VA_ARGS__)

/// A client that joins as it is updated. NULL for a bad definition, such as a link that is none.
TD_API td_client *td_client_create(const td_client_def *def, td_error *error);

/// Unless the player has left, the room keeps their seat for its grace time. If they have, this waits up to a
/// second for the room to hear of it. It also waits for a host's name that is being looked up. NULL is
/// allowed.
TD_API void td_client_destroy(td_client *client);

/// Call it every frame, with the real time since the last call. It takes what has arrived, runs the steps
/// that are due, 30 at most, and sends. It never waits. False means a mistake in the game's code or in a
/// call, or a lack of memory, after which it can go on. Trouble with the room is in the status.
TD_API bool td_client_update(td_client *client, double seconds, td_error *error);

// ---- Coming and going

typedef enum td_client_state {
    TD_CLIENT_JOINING,
    TD_CLIENT_PLAYING,
    TD_CLIENT_RECONNECTING, ///< The world stands still meanwhile.
    TD_CLIENT_STOPPED,      ///< Until td_client_join_again. A world that it had stays readable.
} td_client_state;

/// Why a client is not playing. More may be added.
typedef enum td_cause {
    TD_CAUSE_NONE,
    TD_CAUSE_LEFT,         ///< By td_client_leave.
    TD_CAUSE_UNREACHABLE,  ///< The connection could not be made, was lost, or brought nothing for 10 s.
    TD_CAUSE_FAULT,        ///< One end sent what the other could not take, or memory ran out.
    TD_CAUSE_OTHER_BUILD,  ///< The server runs another version of the game or of the wire.
    TD_CAUSE_FULL,         ///< The room, or the server.
    TD_CAUSE_NOT_ADMITTED, ///< For the token, or by the game's own check.
    TD_CAUSE_PAST_LIMIT,   ///< The client sent too much, or too often.
    TD_CAUSE_REPLACED,     ///< The same player has joined from somewhere else.
    TD_CAUSE_SEAT_GONE,    ///< The room no longer keeps the seat.
    TD_CAUSE_RESTARTING,   ///< The room is starting its clients afresh, as after a reload.
    TD_CAUSE_CLOSING,      ///< The server is stopping.
} td_cause;

typedef struct td_client_status {
    td_client_state state;
    td_cause cause;
    const char *reason; ///< The cause in words for the player, or "". It may quote the room: show it as text.

    /// The last update replaced the world, or brought the first. Handles into an older one mean nothing now.
    bool is_new_world;
    uint32_t player;              ///< The player's number, or 0 while there is no world.
    td_entity character;          ///< What the player controls, or TD_NONE.
    uint64_t bytes_in, bytes_out; ///< Payload, since the client was made.
} td_client_status;

/// Never NULL. It is the same pointer for as long as the client lives.
TD_API const td_client_status *td_client_status_of(const td_client *client);

/// Gives up the seat at once, and stops. If it is not connected, the seat goes when its grace time ends.
TD_API void td_client_leave(td_client *client);

/// Starts over if it has stopped, in the same seat if the room still keeps that. If it is waiting to
/// reconnect, it tries now.
TD_API void td_client_join_again(td_client *client);

/// Replaces the join token with a fresher one for the same person. It is used if the seat is ever lost.
TD_API bool td_client_set_token(td_client *client, const char *token, td_error *error);

/// The right to the player's seat, for a later client's definition. Empty if there is none. Keep it secret.
TD_API td_bytes td_client_ticket(const td_client *client);

#define TD_GUEST_SECRET_SIZE 33

/// Writes 128 random bits as text. Store that, and give it as `guest_secret` on every visit.
TD_API bool td_invent_guest_secret(char secret[TD_GUEST_SECRET_SIZE], td_error *error);

// ---- Input and events

/// Sets fields of any of the player's inputs until they are set again, whatever the client's state.
#define TD_CLIENT_HOLD(client, T, ...) td_client_hold(client, TD_PROPS(T, __VA_ARGS__))
TD_API void td_client_hold(td_client *client, td_props input);

/// Sets them for the next step only, so that a key which is pressed and let go between two steps still
/// counts. It does nothing unless the client is playing.
#define TD_CLIENT_TAP(client, T, ...) td_client_tap(client, TD_PROPS(T, __VA_ARGS__))
TD_API void td_client_tap(td_client *client, td_props input);

/// The same for one action (controls.h), by the name that a td_binding, td_prompt or td_button gives.
TD_API void td_client_hold_action(td_client *client, const char *action, double value);
TD_API void td_client_tap_action(td_client *client, const char *action, double value);

/// Sets all of the player's inputs to their defaults, as when the window loses the keyboard.
TD_API void td_client_release(td_client *client);

/// Sends the room a TD_FROM_CLIENTS event, which it hears once unless the seat is lost first. False if the
/// event is a mistake, or the client has no seat to send it from.
#define TD_CLIENT_SEND(client, T, ...) td_client_send(client, TD_PROPS(T, __VA_ARGS__))
TD_API bool td_client_send(td_client *client, td_props event);

/// Declares `const T *name`, and runs the body for each event of that type that the game's Client systems
/// could hear during the last update.
// clang-format off
#define TD_CLIENT_EACH_EVENT(client, it, T, name) \
    for (T name##_record_, *name##_once_ = &name##_record_; name##_once_; name##_once_ = NULL) \
    for (const T *const name __attribute__((unused)) = &name##_record_; name##_once_; name##_once_ = NULL) \
    for (td_event_cursor it = {0}; td_client_next_event(client, &it, TD_TRAIT_OF(T), &name##_record_);)
// clang-format on

/// Fills `record` with the next such event, or returns false. `cursor` starts zeroed.
TD_API bool td_client_next_event(td_client *client, td_event_cursor *cursor, const td_trait *type,
                                 void *record);

// ---- The picture

/// This player's copy of the room's world, to read, walk and cast rays in. NULL until the client first plays.
/// Do not step or destroy it.
TD_API td_world *td_client_world(const td_client *client);

/// Where to draw the entity in this frame: smoothed over the network's delays and corrections, and blended
/// between two steps. For one without a transform it is the origin.
TD_API td_transform td_client_pose(const td_client *client, td_entity entity);

/// Something that the game declared with TD_DRAW or TD_PLAY.
typedef struct td_drawing {
    uint32_t id; ///< A small number, given again once this is erased. An effect's is 0.
    const td_trait
        *kind;          ///< Of draw.h, effects.h, camera.h, controls.h, a plugin or the game. NULL if erased.
    const void *props;  ///< A whole record of `kind`.
    td_entity entity;   ///< TD_ROOT outside any entity. An effect's is TD_NONE.
    td_transform frame; ///< The entity's pose, in which the props' positions and rotations are given.
} td_drawing;

typedef struct td_drawings {
    const td_drawing *const *items;
    uint32_t count;
} td_drawings;

/// The drawing's props as a `const T *`, or NULL if it is of another kind.
#define TD_DRAWN_AS(drawing, T) ((const T *)td_drawn_as(drawing, TD_TRAIT_OF(T)))
TD_API const void *td_drawn_as(const td_drawing *drawing, const td_trait *kind);

/// All that is drawn now, oldest first.
TD_API td_drawings td_client_drawings(const td_client *client);

/// For a renderer that keeps objects of its own by `id`: each drawing that the last update added, erased or
/// changed, once. Any field may have changed, and moving is no change.
TD_API td_drawings td_client_changes(const td_client *client);

/// The sounds and bursts that the last update played, each to happen once.
TD_API td_drawings td_client_effects(const td_client *client);

// ---- The game's files, as the room lists them. The client fetches none.

typedef enum td_asset_kind { TD_ASSET_MODEL, TD_ASSET_IMAGE, TD_ASSET_SOUND } td_asset_kind;

typedef struct td_asset {
    td_asset_kind kind;
    const char *name; ///< As tandem.json and the drawings have it.
    const char *url;  ///< Where the server has the file, relative to the room's link.
    uint32_t digest;  ///< Changes with the file.
    td_vec3 min, max; ///< A model's bounds, as its file has it,
    float lift;       ///< and how far to raise it onto its lowest point.
    uint32_t frame_width, frame_height, margin, spacing; ///< A sprite sheet's grid in pixels, or 0.
    bool is_smooth;                                      ///< An image's pixels are to be blurred.
} td_asset;

/// The assets from 0 on, and then NULL. There are none until there is a world.
TD_API const td_asset *td_client_asset(const td_client *client, uint32_t index);

/// NULL if there is none of that kind and name.
TD_API const td_asset *td_client_find_asset(const td_client *client, td_asset_kind kind, const char *name);

// ---- A carrier of your own

typedef enum td_carrier_state { TD_CARRIER_OPENING, TD_CARRIER_OPEN, TD_CARRIER_LOST } td_carrier_state;

/// Takes whole messages of up to 16 KiB to a room and back, over one connection at a time. The client decides
/// when to connect and when to give up. No function may wait, or call the client.
struct td_carrier {
    uint32_t size;
    void *context;

    /// Starts a connection. The client closes each before it opens the next, also one that was lost.
    void (*open)(void *context);

    /// Writes each message that has arrived to `messages`. With TD_CARRIER_LOST it fills `why`.
    td_carrier_state (*poll)(void *context, td_sink messages, td_error *why);

    /// Called only while the connection is open. The bytes do not outlive the call.
    void (*send)(void *context, td_bytes message);

    /// With `is_leaving`, the room should be told that the player gives up their seat.
    void (*close)(void *context, bool is_leaving);

    bool is_lossless; ///< No message is lost while a connection lasts, so the client repeats itself less.
};

/// `TD_CLIENT_DEF(.game = game, .carrier = TD_CARRIER(.open = dial, ...))`
#define TD_CARRIER(...) TD_TEMPORARY_(td_carrier, .size = sizeof(td_carrier), __VA_ARGS__)
