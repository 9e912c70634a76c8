// A WebSocket that a server has accepted, and the channels that say what one is for.
#pragma once

#include "room/addresses.h"
#include "room/threads.h"

#define TDI_MAX_CLOSE_REASON 123

enum { TDI_CLOSE_GOING_AWAY = 1001, TDI_CLOSE_POLICY = 1008, TDI_CLOSE_TOO_LARGE = 1009 };

typedef struct tdi_socket tdi_socket;

// The sockets at a path and under it. Only `alarm`, and `reserve` with `release`, may be NULL.
typedef struct tdi_channel {
    const char *path; // Such as "/room".
    void *context;
    size_t
        max_message;  // Of a longer one, `receive` gets a start that is longer too. It should end the socket.
    size_t max_queue; // Bytes that may wait for a peer that does not read.

    // `rest` follows the path and a '/', or is "". It returns what the others are given, or NULL to close.
    void *(*open)(void *context, tdi_socket *socket, const char *rest);
    void (*receive)(void *session, td_bytes message, bool is_text);
    void (*alarm)(void *session);

    // The socket is gone. `code` is that of the peer's close frame, or 0.
    void (*close)(void *session, uint16_t code);

    // On the home thread, for a connection that seems to be asking for a socket. It may name the thread that
    // should serve that, and returns what `release` is given when the connection has gone, or NULL.
    void *(*reserve)(void *context, const char *rest, uint32_t *thread);
    void (*release)(void *context, void *reservation);

    // An ending socket waits, for a second at most, until its peer stops sending. Closing on unread bytes
    // resets the connection, and the peer may then never read the reason.
    bool lingers;
    bool can_wait;        // Its messages are of no use before the loop's next timer: see room/nap.h.
    bool is_for_own_page; // The other sites that the server allows may not open it.
    bool is_for_servers;  // Its path is their secret. They may use any host name, and have no limit per
                          // address.
} tdi_channel;

// Sends one message, or queues it. False if it does not fit in the queue, or the socket is ending.
bool tdi_socket_send(tdi_socket *socket, td_bytes message, bool is_text);
size_t tdi_socket_queued(const tdi_socket *socket);

// Has the channel's `alarm` called once, in place of any that was set before.
void tdi_socket_set_alarm(tdi_socket *socket, uint32_t seconds);

// Receives no more, and closes once the queue is sent or after 5 s. The channel's `close` is called then.
void tdi_socket_end(tdi_socket *socket, uint16_t code, const char *reason);

tdi_address tdi_socket_address(const tdi_socket *socket);

// The only one that may use it. NULL for a socket that was dialled.
tdi_thread *tdi_socket_thread(const tdi_socket *socket);
