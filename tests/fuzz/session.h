// A room of the fairground with an honest player in it, and recordings of a second.
#pragma once

#include "fuzz/target.h"
#include "net/link.h"

// Bit 0 has the room move the characters, and bit 1 adds the market.
#define SESSION_VARIANTS 4

typedef struct session {
    td_world *room;
    tdi_host *host;
    tdi_link bystander; // Player 1.
} session;

// It must not move until it is closed. `recording` may be zeroed.
void open_session(session *s, uint8_t variant, td_sink recording);
void close_session(session *s);

// One tick of the room and the bystander. Neither may have an error, whatever a third party has sent.
void tick_session(session *s);

// Hears each tick's messages between player 2 and the room. Any function may be NULL.
typedef struct wiretap {
    void *context;
    void (*to_room)(void *context, td_bytes message);
    void (*to_client)(void *context, td_bytes message);
    void (*between_steps)(void *context, session *s);
} wiretap;

// Has player 2 join and play.
void play_honestly(session *s, const wiretap *tap);

// A sink that loses everything.
td_sink nowhere(void);
