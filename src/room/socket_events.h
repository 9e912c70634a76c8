// The side of a socket that libwebsockets drives. Functions that return int return what its callback must.
#pragma once

#include "base/bytes.h"
#include "room/socket.h"

#include <libwebsockets.h>

// Zeroed, it is closed.
struct tdi_socket {
    struct lws *wsi;
    const tdi_channel *channel;
    void *session;
    tdi_address address;
    tdi_thread *thread;
    tdi_writer incoming; // The fragments so far of one message.
    tdi_writer queue;    // For each message: a head, the LWS_PRE bytes that lws_write needs, and the message.
    uint16_t own_code;   // Set once it is ending.
    uint16_t peer_code;
    bool is_closing;          // libwebsockets has been asked to send the close frame.
    lws_usec_t lingers_until; // Set once it is ending and its queue has been sent.
    char reason[TDI_MAX_CLOSE_REASON + 1];
};

int tdi_socket_on_open(tdi_socket *socket, struct lws *wsi, const tdi_channel *channel, const char *rest,
                       tdi_address address, tdi_thread *thread);
void tdi_socket_on_fragment(tdi_socket *socket, td_bytes fragment);
bool tdi_socket_can_wait(const tdi_socket *socket); // Whether what follows that fragment can.
int tdi_socket_on_writable(tdi_socket *socket);
int tdi_socket_on_timer(tdi_socket *socket);
void tdi_socket_on_close_frame(tdi_socket *socket, td_bytes payload);
void tdi_socket_on_closed(tdi_socket *socket);
