#include "room/relay.h"

#include "files/disk.h"

#include <stdlib.h>
#include <string.h>

#define MOST_HEAD 4 // Bytes before a message in a tray.

// Messages that are on their way to one thread: for each, whether it is text, and its bytes.
typedef struct tray {
    tdi_thread *thread;
    tdi_bell bell;
    tdi_writer waiting;
    tdi_writer taken; // That thread's alone. The two change places, so a steady stream allocates nothing.
} tray;

struct tdi_relay {
    tdi_relay_def def;
    pthread_mutex_t lock; // Of all that follows.
    tray up, down;
    size_t unsent; // Bytes that have left `down.waiting` and, when last looked at, not the socket.
    bool has_alarm, is_closed;
    uint16_t peer_code, own_code;
    char reason[TDI_MAX_CLOSE_REASON + 1];
};

// A message that memory cannot hold is left out whole.
static bool put(tray *to, size_t room, td_bytes message, bool is_text) {
    tdi_writer *waiting = &to->waiting;
    size_t before = waiting->size;
    if (before + MOST_HEAD + message.size <= room) {
        tdi_put_u8(waiting, is_text);
        tdi_put_bytes(waiting, message);
    }
    waiting->size = waiting->failed ? before : waiting->size;
    waiting->failed = false;
    tdi_ring(to->thread, &to->bell);
    return waiting->size > before;
}

static tdi_cursor take(tray *from) {
    tdi_writer full = from->waiting;
    tdi_writer_recycle(&from->taken);
    from->waiting = from->taken;
    from->taken = full;
    return tdi_cursor_over(tdi_written(&from->taken));
}

// ---- The session's end

static void free_relay(tdi_relay *relay) {
    tdi_silence(relay->up.thread, &relay->up.bell);
    tdi_writer_free(&relay->up.waiting);
    tdi_writer_free(&relay->up.taken);
    tdi_writer_free(&relay->down.waiting);
    tdi_writer_free(&relay->down.taken);
    pthread_mutex_destroy(&relay->lock);
    free(relay);
}

static void deliver_up(void *context) {
    tdi_relay *relay = context;
    const tdi_relay_def *def = &relay->def;
    pthread_mutex_lock(&relay->lock);
    tdi_cursor messages = take(&relay->up);
    bool has_alarm = relay->has_alarm, is_closed = relay->is_closed;
    relay->has_alarm = false;
    pthread_mutex_unlock(&relay->lock);

    // Only this thread sets `own_code`.
    while (messages.left && !relay->own_code) {
        bool is_text = tdi_take_u8(&messages);
        def->receive(def->session, tdi_take_bytes(&messages), is_text);
    }
    tdi_nap_note(&def->thread->nap, true);
    if (is_closed) {
        def->close(def->session, relay->peer_code);
        free_relay(relay);
    } else if (has_alarm && !relay->own_code) {
        def->alarm(def->session);
    }
}

// Even a message that does not fit rings the bell, so that `unsent` is looked at again.
bool tdi_relay_send(tdi_relay *relay, td_bytes message) {
    pthread_mutex_lock(&relay->lock);
    size_t room = relay->def.max_queue > relay->unsent ? relay->def.max_queue - relay->unsent : 0;
    bool is_taken = !relay->is_closed && !relay->own_code && put(&relay->down, room, message, false);
    pthread_mutex_unlock(&relay->lock);
    return is_taken;
}

void tdi_relay_end(tdi_relay *relay, uint16_t code, const char *reason) {
    pthread_mutex_lock(&relay->lock);
    if (!relay->is_closed && !relay->own_code) {
        relay->own_code = code;
        memcpy(relay->reason, reason, tdi_whole_characters(reason, TDI_MAX_CLOSE_REASON));
        tdi_ring(relay->down.thread, &relay->down.bell);
    }
    pthread_mutex_unlock(&relay->lock);
}

// ---- The socket's end

static void deliver_down(void *context) {
    tdi_relay *relay = context;
    tdi_socket *socket = relay->def.socket;
    pthread_mutex_lock(&relay->lock);
    tdi_cursor messages = take(&relay->down);
    relay->unsent += messages.left;
    uint16_t code = relay->own_code;
    pthread_mutex_unlock(&relay->lock);

    while (messages.left) {
        bool is_text = tdi_take_u8(&messages);
        tdi_socket_send(socket, tdi_take_bytes(&messages), is_text);
    }
    if (code) {
        tdi_socket_end(socket, code, relay->reason);
    }
    pthread_mutex_lock(&relay->lock);
    relay->unsent = tdi_socket_queued(socket);
    pthread_mutex_unlock(&relay->lock);
}

static tray tray_for(tdi_thread *thread, void (*deliver)(void *relay), tdi_relay *relay) {
    return (tray){thread, {deliver, .context = relay}, {.allocator = &tdi_heap}, {.allocator = &tdi_heap}};
}

tdi_relay *tdi_relay_open(const tdi_relay_def *def) {
    tdi_relay *relay = malloc(sizeof *relay);
    if (relay) {
        *relay = (tdi_relay){.def = *def,
                             .up = tray_for(def->thread, deliver_up, relay),
                             .down = tray_for(tdi_socket_thread(def->socket), deliver_down, relay)};
        relay->down.thread->nap.vigils++;
    }
    return relay;
}

void tdi_relay_on_message(tdi_relay *relay, td_bytes message, bool is_text) {
    pthread_mutex_lock(&relay->lock);
    put(&relay->up, relay->def.max_queue, message, is_text);
    pthread_mutex_unlock(&relay->lock);
}

void tdi_relay_on_alarm(tdi_relay *relay) {
    pthread_mutex_lock(&relay->lock);
    relay->has_alarm = true;
    tdi_ring(relay->up.thread, &relay->up.bell);
    pthread_mutex_unlock(&relay->lock);
}

// The session's thread may free the relay as soon as the lock is let go.
void tdi_relay_on_closed(tdi_relay *relay, uint16_t code) {
    relay->down.thread->nap.vigils--;
    pthread_mutex_lock(&relay->lock);
    relay->is_closed = true;
    relay->peer_code = code;
    tdi_silence(relay->down.thread, &relay->down.bell);
    tdi_ring(relay->up.thread, &relay->up.bell);
    pthread_mutex_unlock(&relay->lock);
}
