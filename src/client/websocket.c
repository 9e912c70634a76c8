#include "client/websocket.h"

#include "net/protocol.h"
#include "room/dialer.h"
#include "room/door.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LINK 2048
#define MOST_TURNS 256 // Of the loop in one poll. Each reads a few kilobytes.
#define NS_TO_LEAVE UINT64_C(1000000000)
#define CLOSE_GOING_AWAY 1001

// One connection. libwebsockets cannot take back a call, so one that was closed lives on until it has ended.
typedef struct call {
    struct call *next;
    tdi_websocket *websocket;
    uv_getaddrinfo_t lookup; // libwebsockets would wait for the answer.
    struct addrinfo *addresses;
    const struct addrinfo *untried;
    tdi_outcall outcall;
    tdi_socket *socket; // While it is open.
    bool is_busy;       // libuv or libwebsockets points at it.
    bool is_leaving;
    td_error failure;
} call;

struct tdi_websocket {
    tdi_room_url url;
    uv_loop_t loop;
    tdi_dialer *dialer;
    call *calls;
    call *current;    // NULL while it is closed, or if there was no memory for one.
    td_sink messages; // During a poll.
};

// ---- One call

static bool is_current(const call *c) {
    return c == c->websocket->current;
}

static void on_failure(void *context, const char *reason) {
    call *c = context;
    c->is_busy = false;
    td_fail(&c->failure, TD_IO_FAILED, "could not connect to %s: %.200s", c->websocket->url.authority,
            reason);
}

static void on_addresses(uv_getaddrinfo_t *lookup, int status, struct addrinfo *addresses) {
    call *c = lookup->data;
    c->untried = c->addresses = addresses;
    on_failure(c, status == 0 ? "it has no address" : uv_strerror(status));
}

static void *on_open(void *context, tdi_socket *socket, const char *rest) {
    (void)rest;
    call *c = context;
    c->socket = socket;
    c->untried = NULL;
    if (!is_current(c)) {
        tdi_socket_end(socket, CLOSE_GOING_AWAY, "");
    }
    return c;
}

static void on_message(void *context, td_bytes message, bool is_text) {
    (void)is_text;
    const call *c = context;
    if (is_current(c)) {
        c->websocket->messages.write(c->websocket->messages.context, message);
    }
}

static void on_close(void *context, uint16_t code) {
    (void)code;
    call *c = context;
    c->socket = NULL;
    c->is_busy = false;
    td_fail(&c->failure, TD_IO_FAILED, "the connection to %s was lost", c->websocket->url.authority);
}

// The Host header and the check of the certificate still go by the link's name.
static void dial_next_address(call *c) {
    tdi_room_url url = c->websocket->url;
    uv_ip_name(c->untried->ai_addr, url.name, sizeof url.name);
    c->untried = c->untried->ai_next;
    c->outcall = (tdi_outcall){.channel = {.context = c,
                                           .max_message = TDI_MAX_PACKET,
                                           .max_queue = TDI_MAX_SOCKET_QUEUE,
                                           .open = on_open,
                                           .receive = on_message,
                                           .close = on_close},
                               .fail = on_failure};
    c->is_busy = true;
    tdi_dial(c->websocket->dialer, &url, &c->outcall);
}

// ---- The loop

static bool has_work(uv_loop_t *loop) {
    return uv_backend_timeout(loop) == 0 || poll(&(struct pollfd){uv_backend_fd(loop), POLLIN, 0}, 1, 0) > 0;
}

static void free_ended_calls(tdi_websocket *websocket) {
    for (call **link = &websocket->calls; *link;) {
        call *c = *link;
        if (c->is_busy || is_current(c)) {
            link = &c->next;
        } else {
            *link = c->next;
            uv_freeaddrinfo(c->addresses);
            free(c);
        }
    }
}

static void run_loop(tdi_websocket *websocket) {
    int turns = 0;
    do {
        uv_run(&websocket->loop, UV_RUN_NOWAIT);
    } while (++turns < MOST_TURNS && has_work(&websocket->loop));
    free_ended_calls(websocket);
}

void tdi_websocket_tidy(tdi_websocket *websocket) {
    if (websocket && websocket->calls) {
        run_loop(websocket);
    }
}

// ---- As a carrier

static void open_call(void *context) {
    tdi_websocket *websocket = context;
    call *c = websocket->current = malloc(sizeof *c);
    if (!c) {
        return;
    }
    *c = (call){.next = websocket->calls, .websocket = websocket, .lookup.data = c, .is_busy = true};
    websocket->calls = c;
    int status = uv_getaddrinfo(&websocket->loop, &c->lookup, on_addresses, websocket->url.name, NULL,
                                &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (status != 0) {
        on_failure(c, uv_strerror(status));
    }
}

static td_carrier_state poll_call(void *context, td_sink messages, td_error *why) {
    tdi_websocket *websocket = context;
    call *c = websocket->current;
    if (!c) {
        tdi_out_of_memory(why);
        return TD_CARRIER_LOST;
    }
    websocket->messages = messages;
    run_loop(websocket);
    while (!c->is_busy && c->untried) {
        dial_next_address(c);
    }
    if (!c->is_busy) {
        *why = c->failure;
        return TD_CARRIER_LOST;
    }
    return c->socket ? TD_CARRIER_OPEN : TD_CARRIER_OPENING;
}

// A message that does not fit in the queue is lost, which the stream survives.
static void send_message(void *context, td_bytes message) {
    const call *c = ((tdi_websocket *)context)->current;
    if (c->socket) {
        tdi_socket_send(c->socket, message, false);
    }
}

static void close_call(void *context, bool is_leaving) {
    tdi_websocket *websocket = context;
    call *c = websocket->current;
    websocket->current = NULL;
    if (c && c->socket) {
        c->is_leaving = is_leaving;
        tdi_socket_end(c->socket, is_leaving ? TDI_CLOSE_LEAVING : CLOSE_GOING_AWAY, "");
        run_loop(websocket);
    }
}

td_carrier tdi_websocket_carrier(tdi_websocket *websocket) {
    return *TD_CARRIER(.context = websocket, .open = open_call, .poll = poll_call, .send = send_message,
                       .close = close_call, .is_lossless = true);
}

// ---- Its life

// The fragment is left out, since an error quotes the link and should not give a token away.
static bool parse_link(tdi_room_url *url, td_bytes link, td_error *error) {
    char text[MAX_LINK + 1] = "";
    for (size_t i = 0; i < link.size && link.data[i] != '#'; i++) {
        if (i == MAX_LINK) {
            return td_fail(error, TD_BAD_DATA, "a room's link may have at most %d bytes", MAX_LINK);
        }
        if (link.data[i] <= ' ') {
            return td_fail(error, TD_BAD_DATA, "the link has a space or a control character after '%.200s'",
                           text);
        }
        text[i] = (char)link.data[i];
    }
    td_error cause;
    if (!tdi_room_url_parse(url, text, &cause)) {
        return td_fail(error, cause.status, "%s", cause.message);
    }
    // Of a socket's URL the last part names the room. Of a link it is passed over, which would lead to
    // `main`.
    text[strcspn(text, "?")] = 0;
    const char *last = strrchr(strstr(text, "://") + strlen("://"), '/');
    return *url->room || !last || strcmp(last, "/new") != 0 ||
           td_fail(error, TD_BAD_DATA, "'%.200s' only makes links; join the one that it answers with", text);
}

tdi_websocket *tdi_websocket_create(td_bytes link, const char *authorities, td_error *error) {
    tdi_room_url url = {0};
    if (!parse_link(&url, link, error)) {
        return NULL;
    }
    tdi_websocket *websocket = calloc(1, sizeof *websocket);
    int status = websocket ? uv_loop_init(&websocket->loop) : UV_ENOMEM;
    if (status != 0) {
        td_fail(error, TD_IO_FAILED, "cannot start an event loop: %s", uv_strerror(status));
        free(websocket);
        return NULL;
    }
    websocket->url = url;
    websocket->dialer = tdi_dialer_open_small(&websocket->loop, url.is_secure, authorities, error);
    if (!websocket->dialer) {
        tdi_websocket_destroy(websocket);
        return NULL;
    }
    return websocket;
}

static bool is_anyone_leaving(const tdi_websocket *websocket) {
    const call *c = websocket->calls;
    while (c && !(c->is_leaving && c->is_busy)) {
        c = c->next;
    }
    return c != NULL;
}

void tdi_websocket_destroy(tdi_websocket *websocket) {
    if (!websocket) {
        return;
    }
    for (uint64_t deadline = uv_hrtime() + NS_TO_LEAVE;
         is_anyone_leaving(websocket) && uv_hrtime() < deadline;) {
        uv_sleep(1);
        run_loop(websocket);
    }
    if (websocket->dialer) {
        tdi_dialer_close(websocket->dialer);
    }
    uv_run(&websocket->loop, UV_RUN_DEFAULT); // Only lookups are left.
    uv_loop_close(&websocket->loop);
    for (call *c = websocket->calls; c; c = c->next) {
        c->is_busy = false;
    }
    free_ended_calls(websocket);
    free(websocket);
}
