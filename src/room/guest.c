// A room's connections, and the virtual lines that development puts on them.
#include "room/room_state.h"

#include "files/disk.h"

#include <stdlib.h>

struct tdi_guest {
    tdi_room *room;
    tdi_peer *peer;
    td_sink carrier;
    tdi_line up, down;
};

// What is on a line that has been taken off still goes first.
static bool is_in_use(const tdi_line *line) {
    td_line quality = line->quality;
    return line->parcels.count || quality.latency_ms > 0 || quality.jitter_ms > 0 ||
           quality.loss_percent > 0 || quality.repeat_percent > 0;
}

static bool carry(tdi_guest *guest, td_bytes message) {
    tdi_traffic_count *traffic = &guest->room->traffic;
    bool is_taken = guest->carrier.write(guest->carrier.context, message);
    traffic->messages_out += is_taken;
    traffic->bytes_out += is_taken ? message.size : 0;
    traffic->messages_unsent += !is_taken;
    return is_taken;
}

// A refusal skips the line, since the carrier closes after it and could not repeat one that was lost.
static bool send_message(void *context, td_bytes message) {
    tdi_guest *guest = context;
    return is_in_use(&guest->down) && !tdi_peer_refusal(guest->peer)
               ? tdi_line_sink(&guest->down).write(&guest->down, message)
               : carry(guest, message);
}

tdi_guest *tdi_room_enter(tdi_room *room, td_sink send) {
    tdi_guest *guest = malloc(sizeof *guest);
    if (!guest || !TDI_RESERVE(&tdi_heap, &room->guests, room->guests.count + 1)) {
        free(guest);
        return NULL;
    }
    tdi_line line = {.allocator = &tdi_heap, .quality = room->line, .random = uv_hrtime()};
    *guest = (tdi_guest){.room = room, .carrier = send, .up = line, .down = line};
    guest->down.random = ~line.random;
    guest->peer =
        tdi_room_wake(room) ? tdi_host_connect(room->host, (td_sink){send_message, guest}, 0) : NULL;
    if (!guest->peer) {
        free(guest);
        return NULL;
    }
    room->guests.items[room->guests.count++] = guest;
    return guest;
}

void tdi_guest_receive(tdi_guest *guest, td_bytes message) {
    guest->room->traffic.messages_in++;
    guest->room->traffic.bytes_in += message.size;
    if (is_in_use(&guest->up)) {
        tdi_line_sink(&guest->up).write(&guest->up, message);
    } else {
        tdi_host_receive(guest->room->host, guest->peer, message);
        tdi_room_count_seats(guest->room);
    }
}

tdi_peer *tdi_guest_peer(const tdi_guest *guest) {
    return guest->peer;
}

void tdi_guest_leave(tdi_guest *guest, bool is_for_good) {
    tdi_room *room = guest->room;
    (is_for_good ? tdi_host_disconnect : tdi_host_drop)(room->host, guest->peer);
    TDI_REMOVE(&room->guests, guest);
    tdi_count_traffic(&room->def.venue->counters, &room->traffic);
    tdi_room_count_seats(room);
    tdi_line_free(&guest->up);
    tdi_line_free(&guest->down);
    free(guest);
}

void tdi_room_set_line(tdi_room *room, uint32_t player, td_line quality) {
    room->line = player ? room->line : quality;
    for (uint32_t i = 0; i < room->guests.count; i++) {
        tdi_guest *guest = room->guests.items[i];
        if (!player || tdi_peer_player(guest->peer) == player) {
            guest->up.quality = guest->down.quality = quality;
        }
    }
}

void tdi_room_run_lines(tdi_room *room) {
    for (uint32_t i = 0; i < room->guests.count; i++) {
        tdi_guest *guest = room->guests.items[i];
        guest->up.now++;
        guest->down.now++;
        for (td_bytes message; tdi_line_take(&guest->up, &message);) {
            tdi_host_receive(room->host, guest->peer, message);
        }
        for (td_bytes message; tdi_line_take(&guest->down, &message);) {
            carry(guest, message);
        }
    }
}
