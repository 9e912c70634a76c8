#include "room/forward.h"

#include "base/hash.h"
#include "net/protocol.h"
#include "room/dialer.h"
#include "room/door.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NS_BETWEEN_COMPLAINTS UINT64_C(10000000000) // Each of its players tries five times a second.

struct tdi_forward {
    tdi_forward_def def; // Its session is NULL once that no longer listens.
    uint64_t server;     // A hash of its URL.
    char authority[sizeof((tdi_room_url){0}.authority)];
    tdi_outcall call;
    tdi_socket *socket;
    tdi_bell disposal; // libwebsockets still uses the call as its last callback returns.
    uint8_t hello[];
};

static void *on_open(void *context, tdi_socket *socket, const char *rest) {
    (void)rest;
    tdi_forward *forward = context;
    forward->socket = socket;
    if (forward->def.session) {
        tdi_forward_send(forward, forward->def.hello);
    } else {
        tdi_socket_end(socket, TDI_CLOSE_GOING_AWAY, "");
    }
    return forward;
}

static void on_message(void *context, td_bytes message, bool is_text) {
    (void)is_text;
    const tdi_forward *forward = context;
    if (forward->def.session) {
        forward->def.receive(forward->def.session, message);
    }
}

static void on_close(void *context, uint16_t code) {
    tdi_forward *forward = context;
    if (forward->def.session) {
        forward->def.close(forward->def.session, code);
    }
    forward->def.thread->nap.vigils--;
    tdi_ring(forward->def.thread, &forward->disposal);
}

static void on_failure(void *context, const char *reason) {
    const tdi_forward *forward = context;
    tdi_venue *venue = forward->def.venue;
    uint64_t now = uv_hrtime(), last = venue->forward_failed_at;
    if (!last || now > last + NS_BETWEEN_COMPLAINTS) {
        venue->forward_failed_at = now;
        TDI_LOG(&venue->log, TDI_LOG_WARNING, "forwardFailed", {"server", .text = forward->authority},
                {"message", .text = reason});
    }
    on_close(context, 0);
}

tdi_forward *tdi_forward_open(const tdi_forward_def *def) {
    tdi_room_url url;
    tdi_forward *forward =
        tdi_room_url_parse(&url, def->server, NULL) ? malloc(sizeof *forward + def->hello.size) : NULL;
    if (!forward) {
        return NULL;
    }
    *forward = (tdi_forward){*def, tdi_hash_text(def->server, 0),
                             .call = {.channel = {.context = forward,
                                                  .max_message = TDI_MAX_PACKET,
                                                  .max_queue = TDI_MAX_SOCKET_QUEUE,
                                                  .open = on_open,
                                                  .receive = on_message,
                                                  .close = on_close},
                                      .fail = on_failure},
                             .disposal = {free, .context = forward}};
    forward->def.hello.data = memcpy(forward->hello, def->hello.data, def->hello.size);
    forward->def.session = NULL;
    memcpy(forward->authority, url.authority, sizeof forward->authority);
    (void)snprintf(url.room, sizeof url.room, "%s", def->room);
    def->thread->nap.vigils++;
    tdi_dial(def->thread->dialer, &url, &forward->call);
    if (forward->call.is_settled) {
        return NULL;
    }
    forward->def.session = def->session;
    return forward;
}

void tdi_forward_send(tdi_forward *forward, td_bytes message) {
    if (forward->socket) {
        tdi_socket_send(forward->socket, message, false);
    }
}

bool tdi_forward_leads_to(const tdi_forward *forward, const char *server) {
    return forward->server == tdi_hash_text(server, 0);
}

void tdi_forward_end(tdi_forward *forward, uint16_t code) {
    forward->def.session = NULL;
    if (forward->socket) {
        tdi_socket_end(forward->socket, code, "");
    }
}
