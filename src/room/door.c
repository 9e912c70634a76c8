#include "room/door.h"

#include "base/error.h"
#include "files/disk.h"
#include "net/protocol.h"
#include "room/forward.h"
#include "room/relay.h"

#include <stdio.h>
#include <stdlib.h>

#define NO_MEMORY "the server has run out of memory"
#define NAME_SIZE (TDI_MAX_ROOM_NAME + 2) // One too long stays too long.

// Once it is open, all but `relay` is for the thread of its place.
typedef struct visit {
    tdi_door *door;
    tdi_socket *socket;
    tdi_relay *relay; // Used in place of the socket, if that is on another thread.
    tdi_address address;
    tdi_place *place; // NULL if it was turned away as it opened, and is not counted.
    char name[NAME_SIZE];
    tdi_room *room; // Both are NULL until its hello.
    tdi_guest *guest;

    // In a fleet. A forward is used in place of a room, and once that has answered it is the only one.
    tdi_forward *forward;
    bool is_answered;
    bool is_forwarded; // By another server. It goes no further, so that it cannot go in circles.
} visit;

static bool send_to(const visit *v, td_bytes message) {
    return v->relay ? tdi_relay_send(v->relay, message) : tdi_socket_send(v->socket, message, false);
}

static void close_socket(const visit *v, uint16_t code, const char *reason) {
    if (v->relay) {
        tdi_relay_end(v->relay, code, reason);
    } else {
        tdi_socket_end(v->socket, code, reason);
    }
}

static void end_socket(const visit *v, tdi_ending ending, const char *reason) {
    uint16_t code = ending == TDI_END_TOO_LARGE ? TDI_CLOSE_TOO_LARGE : TDI_CLOSE_POLICY;
    close_socket(v, ending == TDI_END_CLOSING ? TDI_CLOSE_GOING_AWAY : code, reason);
}

static tdi_venue *venue_of(const visit *v) {
    return v->door->rooms->venue;
}

static tdi_thread *thread_of(const visit *v) {
    return &venue_of(v)->threads.items[v->place->thread];
}

static bool send_message(void *context, td_bytes message) {
    const visit *v = context;
    bool is_taken = send_to(v, message);
    const tdi_peer *peer = tdi_guest_peer(v->guest);
    if (tdi_peer_refusal(peer)) {
        end_socket(v, tdi_peer_ending(peer), tdi_peer_refusal(peer));
    }
    return is_taken;
}

// A page cannot read the status of a failed upgrade, so even a socket that reaches no room is told in words.
TD_PRINTF(3, 4) static void refuse(const visit *v, tdi_ending ending, const char *format, ...) {
    td_error reason;
    va_list values;
    va_start(values, format);
    tdi_vfail(&reason, TD_BAD_DATA, format, values);
    va_end(values);
    if (v->guest) {
        tdi_host_turn_away(tdi_room_host(v->room), tdi_guest_peer(v->guest), ending, "%s", reason.message);
        return;
    }
    tdi_writer message = {.allocator = &tdi_heap};
    tdi_put_refusal(&message, ending, reason.message);
    if (!message.failed) {
        send_to(v, tdi_written(&message));
    }
    tdi_writer_free(&message);
    end_socket(v, ending, reason.message);
    tdi_venue_note_refusal(venue_of(v), tdi_check_room_name(v->name, NULL) ? v->name : "", 0, ending,
                           reason.message);
}

// ---- On the room's thread, in a fleet

static void on_forwarded_message(void *session, td_bytes message) {
    visit *v = session;
    venue_of(v)->counters.sockets_forwarded += !v->is_answered;
    v->is_answered = true;
    send_to(v, message);
}

static void on_forward_closed(void *session, uint16_t code) {
    visit *v = session;
    v->forward = NULL;
    if (v->is_answered) {
        close_socket(v, code ? code : TDI_CLOSE_GOING_AWAY, "");
    } else {
        tdi_doubt_location(venue_of(v), v->name);
    }
}

static void end_forward(visit *v, uint16_t code) {
    if (v->forward) {
        tdi_forward_end(v->forward, code);
    }
    v->forward = NULL;
}

static void forward_hello(visit *v, const char *server, td_bytes hello) {
    if (v->forward && tdi_forward_leads_to(v->forward, server)) {
        tdi_forward_send(v->forward, hello);
        return;
    }
    end_forward(v, TDI_CLOSE_GOING_AWAY);
    v->forward = tdi_forward_open(&(tdi_forward_def){venue_of(v), thread_of(v), server, v->name, hello, v,
                                                     on_forwarded_message, on_forward_closed});
    if (!v->forward) {
        tdi_doubt_location(venue_of(v), v->name);
    }
}

// Whether this server is the one to answer the hello. A client repeats that until it is answered, and so
// keeps asking until the directory has been read, or the lease of a server that has died runs out.
static bool is_room_here(visit *v, td_bytes hello) {
    if (!venue_of(v)->is_in_a_fleet || v->door->rooms->is_closing || !tdi_check_room_name(v->name, NULL)) {
        return true;
    }
    char server[TDI_MAX_SERVER_URL];
    tdi_slot_state state = tdi_locate_room(venue_of(v), v->name, server);
    if (state == TDI_SLOT_UNREADABLE) {
        refuse(v, TDI_END_CLOSING, "the server cannot reach its directory of rooms; try again soon");
    } else if (state == TDI_SLOT_ELSEWHERE && v->is_forwarded) {
        tdi_doubt_location(venue_of(v), v->name);
    } else if (state == TDI_SLOT_ELSEWHERE) {
        forward_hello(v, server, hello);
    }
    return state == TDI_SLOT_READY;
}

// ---- On the room's thread

static void enter_room(visit *v, td_bytes message) {
    tdi_cursor cursor = tdi_cursor_over(message);
    tdi_hello hello;
    tdi_ending ending = TDI_END_FAULT;
    td_error reason = {.message = TDI_DAMAGED_REFUSAL};
    if (tdi_take_u8(&cursor) == TDI_HELLO && tdi_take_hello(&cursor, &hello, &ending, &reason)) {
        if (!is_room_here(v, message)) {
            return;
        }
        end_forward(v, TDI_CLOSE_GOING_AWAY);
        v->room = tdi_rooms_admit(v->door->rooms, v->name, &hello, v->address, &ending, &reason);
    }
    if (!v->room) {
        refuse(v, ending, "%s", reason.message);
    } else if (!(v->guest = tdi_room_enter(v->room, (td_sink){send_message, v}))) {
        refuse(v, TDI_END_FULL, NO_MEMORY);
    }
}

static void on_message(void *session, td_bytes message, bool is_text) {
    visit *v = session;
    if (is_text) {
        refuse(v, TDI_END_FAULT, "the room takes only binary messages");
    } else if (message.size > TDI_MAX_PACKET) {
        refuse(v, TDI_END_TOO_LARGE, TDI_OVERSIZE_REFUSAL, TDI_MAX_PACKET);
    } else if (v->is_answered) {
        if (v->forward) {
            tdi_forward_send(v->forward, message);
        }
    } else {
        if (!v->guest) {
            enter_room(v, message);
        }
        if (v->guest) {
            tdi_guest_receive(v->guest, message);
        }
    }
}

static void on_alarm(void *session) {
    const visit *v = session;
    if (!v->is_answered && (!v->guest || !tdi_peer_player(tdi_guest_peer(v->guest)))) {
        refuse(v, TDI_END_SILENT, "this client did not join within %d s", TDI_SECONDS_TO_JOIN);
    }
}

static void give_up_place(visit *v) {
    thread_of(v)->guests--;
    tdi_rooms_let_go(v->door->rooms, v->place);
    tdi_tally_remove(&v->door->sockets, v->address);
    v->place = NULL;
}

static void on_close(void *session, uint16_t code) {
    visit *v = session;
    if (v->guest) {
        tdi_guest_leave(v->guest, code == TDI_CLOSE_LEAVING);
    }
    end_forward(v, code == TDI_CLOSE_LEAVING ? code : TDI_CLOSE_GOING_AWAY);
    venue_of(v)->counters.sockets_forwarded -= v->is_answered;
    venue_of(v)->counters.sockets_relayed -= v->relay != NULL;
    if (v->place) {
        give_up_place(v);
    }
    free(v);
}

// ---- On the socket's thread

// When memory runs out it returns false, and takes the visit off the tally.
static bool take_place(visit *v) {
    v->place = tdi_rooms_hold(v->door->rooms, v->name);
    if (!v->place) {
        tdi_tally_remove(&v->door->sockets, v->address);
        return false;
    }
    thread_of(v)->guests++;
    if (thread_of(v) == tdi_socket_thread(v->socket)) {
        return true;
    }
    v->relay = tdi_relay_open(
        &(tdi_relay_def){v->socket, thread_of(v), TDI_MAX_SOCKET_QUEUE, v, on_message, on_alarm, on_close});
    if (!v->relay) {
        give_up_place(v);
        return false;
    }
    venue_of(v)->counters.sockets_relayed++;
    return true;
}

static void name_room(char name[NAME_SIZE], const char *rest) {
    (void)snprintf(name, NAME_SIZE, "%s", *rest ? rest : TDI_MAIN_ROOM);
}

static void *open_visit(void *context, tdi_socket *socket, const char *rest) {
    tdi_door *door = context;
    const tdi_room_settings *settings = &door->rooms->venue->settings;
    visit *v = malloc(sizeof *v);
    if (!v) {
        return NULL;
    }
    *v = (visit){.door = door, .socket = socket, .address = tdi_socket_address(socket)};
    name_room(v->name, rest);
    tdi_count count =
        tdi_tally_add(&door->sockets, v->address, settings->maxSocketsPerAddress, settings->maxSockets);
    if (count == TDI_ALL_TAKEN) {
        refuse(v, TDI_END_FULL, "the server is full: it takes %u connections at most", settings->maxSockets);
    } else if (count == TDI_SHARE_TAKEN) {
        refuse(v, TDI_END_FULL, "one address may have at most %u connections",
               settings->maxSocketsPerAddress);
    } else if (!take_place(v)) {
        refuse(v, TDI_END_FULL, NO_MEMORY);
    } else {
        tdi_socket_set_alarm(socket, TDI_SECONDS_TO_JOIN);
    }
    return v;
}

static void *open_forwarded_visit(void *context, tdi_socket *socket, const char *rest) {
    visit *v = open_visit(context, socket, rest);
    if (v) {
        v->is_forwarded = true;
    }
    return v;
}

static void pass_message(void *session, td_bytes message, bool is_text) {
    visit *v = session;
    if (v->relay) {
        tdi_relay_on_message(v->relay, message, is_text);
    } else {
        on_message(v, message, is_text);
    }
}

static void pass_alarm(void *session) {
    visit *v = session;
    if (v->relay) {
        tdi_relay_on_alarm(v->relay);
    } else {
        on_alarm(v);
    }
}

static void pass_close(void *session, uint16_t code) {
    visit *v = session;
    if (v->relay) {
        tdi_relay_on_closed(v->relay, code);
    } else {
        on_close(v, code);
    }
}

// ---- Before there is a socket

static void *reserve(void *context, const char *rest, uint32_t *thread) {
    const tdi_door *door = context;
    char name[NAME_SIZE];
    name_room(name, rest);
    tdi_place *place = tdi_rooms_hold(door->rooms, name);
    *thread = place ? place->thread : *thread;
    return place;
}

static void release(void *context, void *place) {
    const tdi_door *door = context;
    tdi_rooms_let_go(door->rooms, place);
}

tdi_channel tdi_door_channel(tdi_door *door) {
    return (tdi_channel){.path = "/room",
                         .context = door,
                         .max_message = TDI_MAX_PACKET,
                         .max_queue = TDI_MAX_SOCKET_QUEUE,
                         .open = open_visit,
                         .receive = pass_message,
                         .alarm = pass_alarm,
                         .close = pass_close,
                         .reserve = reserve,
                         .release = release,
                         .lingers = true,
                         .can_wait = true};
}

tdi_channel tdi_door_forwarded_channel(tdi_door *door) {
    tdi_channel channel = tdi_door_channel(door);
    channel.path = door->fleet.door;
    channel.open = open_forwarded_visit;
    channel.is_for_servers = true;
    return channel;
}

void tdi_door_free(tdi_door *door) {
    tdi_tally_free(&door->sockets);
}
