// A real client of a room, on a real socket, that plays by itself.
#pragma once

#include "net/client.h"
#include "room/dialer.h"

typedef struct tdi_bot_def {
    const td_game *game;
    const char *token; // A join token, or NULL. It must outlive the bot.
    uint64_t seed;
    bool stands_still; // Otherwise it wanders, and now and then presses a button.
} tdi_bot_def;

// Zeroed, it has not started. It must not move from then until its socket or its dialer has closed. Times are
// by uv_hrtime.
typedef struct tdi_bot {
    tdi_bot_def def;
    tdi_outcall call;
    tdi_socket *socket; // While it is open.
    tdi_client *client;
    td_input input;
    uint32_t steps_to_turn;
    bool is_leaving;
    uint64_t started_at, joined_at, heard_at; // `joined_at` is 0 until it plays.
    uint64_t longest_wait;                    // For a message, while it played.
    td_error failure;                         // The first. It does nothing more after one.
} tdi_bot;

void tdi_bot_start(tdi_bot *bot, const tdi_bot_def *def, tdi_dialer *dialer, const tdi_room_url *url);

// Call it 60 times a second.
void tdi_bot_step(tdi_bot *bot);

// Gives up its seat. Its `socket` is NULL once the room knows.
void tdi_bot_leave(tdi_bot *bot);

// Cuts its connection without a word, as a failing network would. Its `socket` is NULL soon after.
void tdi_bot_drop(tdi_bot *bot);

void tdi_bot_free(tdi_bot *bot);
