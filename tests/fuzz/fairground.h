// A room whose play uses every part of the wire, and the honest players that the fuzzers record in it.
#pragma once

#include "fuzz/script.h"
#include "net/link.h"

typedef struct fairground {
    td_world *room;
    tdi_host *host;
    tdi_link bystander; // Player 1.
} fairground;

// Ends the process, with the error's message, unless `ok`.
void require(bool ok, const td_error *error);

const td_game *fairground_game(void);

// In variant 0 clients move their characters, and in 1 the room does. It must not move until it is closed.
void open_fairground(fairground *fair, uint8_t variant);
void close_fairground(fairground *fair);

// One tick of the room and the bystander. Neither may have an error, whatever a third party has sent.
void tick_fairground(fairground *fair);

// Runs into a ball, jumps and acts.
td_input honest_input(int64_t tick);

// Writes the messages that a second player sends the room, or else those that it sends them.
void record_a_player(tdi_writer *script, uint8_t variant, bool to_room);
