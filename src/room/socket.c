#include "room/socket_events.h"

#include "files/disk.h"

#include <stdio.h>
#include <string.h>

#define SECONDS_TO_CLOSE 5
#define QUIET_USEC 100000
#define SYSTEM_BUFFER (128 << 10) // Left to itself, the system holds megabytes for a peer that does not read.
#define KEPT_BUFFER 4096          // A larger one is freed once it is empty.

typedef struct queued_head {
    uint32_t size;
    enum lws_write_protocol kind;
} queued_head;

static void empty(tdi_writer *buffer) {
    if (buffer->capacity > KEPT_BUFFER) {
        tdi_writer_free(buffer);
    }
    tdi_writer_clear(buffer);
}

static void write_first(tdi_socket *socket) {
    tdi_writer *queue = &socket->queue;
    queued_head head;
    memcpy(&head, queue->data, sizeof head);
    uint8_t *message = queue->data + sizeof head + LWS_PRE;
    queue->failed = lws_write(socket->wsi, message, head.size, head.kind) < 0;
    queue->size -= sizeof head + LWS_PRE + head.size;
    memmove(queue->data, message + head.size, queue->size);
}

bool tdi_socket_send(tdi_socket *socket, td_bytes message, bool is_text) {
    static const uint8_t headroom[LWS_PRE];
    tdi_writer *queue = &socket->queue;
    if (socket->own_code || queue->size + message.size > socket->channel->max_queue) {
        return false;
    }
    bool is_first = !queue->size && !lws_partial_buffered(socket->wsi);
    queued_head head = {(uint32_t)message.size, is_text ? LWS_WRITE_TEXT : LWS_WRITE_BINARY};
    tdi_put(queue, &head, sizeof head);
    tdi_put(queue, headroom, sizeof headroom);
    tdi_put(queue, message.data, message.size);
    // Waiting to be told that it is writable would cost two more system calls for each message.
    if (is_first && !queue->failed) {
        write_first(socket);
    }
    if (queue->size || queue->failed) {
        lws_callback_on_writable(socket->wsi);
    }
    return !queue->failed;
}

size_t tdi_socket_queued(const tdi_socket *socket) {
    return socket->queue.size;
}

void tdi_socket_set_alarm(tdi_socket *socket, uint32_t seconds) {
    if (!socket->own_code) {
        lws_set_timer_usecs(socket->wsi, seconds * LWS_USEC_PER_SEC);
    }
}

void tdi_socket_end(tdi_socket *socket, uint16_t code, const char *reason) {
    if (!socket->own_code) {
        socket->own_code = code;
        (void)snprintf(socket->reason, sizeof socket->reason, "%.*s",
                       (int)tdi_whole_characters(reason, TDI_MAX_CLOSE_REASON), reason);
        lws_set_timeout(socket->wsi, PENDING_TIMEOUT_USER_OK, SECONDS_TO_CLOSE);
        lws_callback_on_writable(socket->wsi);
    }
}

tdi_address tdi_socket_address(const tdi_socket *socket) {
    return socket->address;
}

tdi_thread *tdi_socket_thread(const tdi_socket *socket) {
    return socket->thread;
}

// ---- Events

int tdi_socket_on_open(tdi_socket *socket, struct lws *wsi, const tdi_channel *channel, const char *rest,
                       tdi_address address, tdi_thread *thread) {
    *socket = (tdi_socket){.wsi = wsi,
                           .channel = channel,
                           .address = address,
                           .thread = thread,
                           .incoming.allocator = &tdi_heap,
                           .queue.allocator = &tdi_heap};
    setsockopt(lws_get_socket_fd(wsi), SOL_SOCKET, SO_SNDBUF, &(int){SYSTEM_BUFFER}, sizeof(int));
    socket->session = channel->open(channel->context, socket, rest);
    return socket->session ? 0 : -1;
}

void tdi_socket_on_fragment(tdi_socket *socket, td_bytes fragment) {
    if (socket->lingers_until && lws_now_usecs() < socket->lingers_until) {
        lws_set_timer_usecs(socket->wsi, QUIET_USEC);
    }
    if (socket->own_code || !socket->session) {
        return;
    }
    tdi_put(&socket->incoming, fragment.data, fragment.size);
    if (lws_is_final_fragment(socket->wsi) || socket->incoming.size > socket->channel->max_message) {
        if (!socket->incoming.failed) {
            socket->channel->receive(socket->session, tdi_written(&socket->incoming),
                                     !lws_frame_is_binary(socket->wsi));
        }
        empty(&socket->incoming);
    }
}

bool tdi_socket_can_wait(const tdi_socket *socket) {
    return socket->session && socket->channel->can_wait && !socket->incoming.size && !socket->own_code;
}

int tdi_socket_on_writable(tdi_socket *socket) {
    // One that has not lingered waits for its peer's close frame, lest a reset overtake its own.
    if (socket->is_closing && !socket->channel->lingers) {
        return 0;
    }
    tdi_writer *queue = &socket->queue;
    bool had_queue = queue->size > 0;
    while (queue->size && !queue->failed && !lws_partial_buffered(socket->wsi)) {
        write_first(socket);
    }
    if (queue->failed) {
        return -1;
    }
    if (queue->size || (had_queue && socket->own_code)) {
        lws_callback_on_writable(socket->wsi);
    } else if (socket->own_code) {
        // Closing from this callback would end the connection at once. From the timer's, it sends the reason.
        bool lingers = socket->channel->lingers;
        socket->lingers_until = lingers ? lws_now_usecs() + LWS_USEC_PER_SEC : 0;
        lws_set_timer_usecs(socket->wsi, lingers ? QUIET_USEC : 1);
    } else {
        empty(queue);
    }
    return 0;
}

int tdi_socket_on_timer(tdi_socket *socket) {
    if (socket->own_code) {
        socket->is_closing = true;
        lws_close_reason(socket->wsi, socket->own_code, (unsigned char *)socket->reason,
                         strlen(socket->reason));
        return -1;
    }
    if (socket->session && socket->channel->alarm) {
        socket->channel->alarm(socket->session);
    }
    return 0;
}

void tdi_socket_on_close_frame(tdi_socket *socket, td_bytes payload) {
    socket->peer_code = payload.size >= 2 ? (uint16_t)(payload.data[0] << 8 | payload.data[1]) : 0;
    // libwebsockets is about to answer with its own, after which nothing may be written.
    socket->own_code = socket->own_code ? socket->own_code : LWS_CLOSE_STATUS_NORMAL;
}

void tdi_socket_on_closed(tdi_socket *socket) {
    socket->own_code = LWS_CLOSE_STATUS_NORMAL;
    if (socket->session) {
        socket->channel->close(socket->session, socket->peer_code);
    }
    tdi_writer_free(&socket->incoming);
    tdi_writer_free(&socket->queue);
    *socket = (tdi_socket){0};
}
