// Carries a socket's messages to and from a session on another thread. A connection cannot change threads
// once libwebsockets has read from it, and under TLS that is before its room is known.
//
// Each way, what does not fit in `max_queue` bytes is lost.
#pragma once

#include "room/socket.h"

typedef struct tdi_relay tdi_relay;

typedef struct tdi_relay_def {
    tdi_socket *socket;
    tdi_thread *thread; // The session's.
    size_t max_queue;

    // As in a channel, but called on the session's thread. The relay is gone once `close` has returned.
    void *session;
    void (*receive)(void *session, td_bytes message, bool is_text);
    void (*alarm)(void *session);
    void (*close)(void *session, uint16_t code);
} tdi_relay_def;

// ---- On the socket's thread

// NULL when memory runs out.
tdi_relay *tdi_relay_open(const tdi_relay_def *def);

// Each passes on what the socket's channel was told. Nothing may follow the last.
void tdi_relay_on_message(tdi_relay *relay, td_bytes message, bool is_text);
void tdi_relay_on_alarm(tdi_relay *relay);
void tdi_relay_on_closed(tdi_relay *relay, uint16_t code);

// ---- On the session's thread, as tdi_socket_send of a binary message, and tdi_socket_end

bool tdi_relay_send(tdi_relay *relay, td_bytes message);
void tdi_relay_end(tdi_relay *relay, uint16_t code, const char *reason);
