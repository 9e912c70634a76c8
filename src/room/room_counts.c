// What a room tells other threads of itself: its part of the venue's counters, and what its steps cost.
#include "room/room_state.h"

static void move_count(_Atomic uint32_t *total, uint32_t *counted, uint32_t now) {
    if (now != *counted) {
        *total += now - *counted;
        *counted = now;
    }
}

void tdi_room_count_seats(tdi_room *room) {
    tdi_counters *counters = &room->def.venue->counters;
    move_count(&counters->rooms_awake, &room->counted.awake, !room->is_asleep);
    if (room->has_news) {
        move_count(&counters->players, &room->counted.players, tdi_host_player_count(room->host));
        move_count(&counters->players_dropped, &room->counted.dropped, tdi_host_dropped_count(room->host));
        room->has_news = false;
    }
}

void tdi_room_count_step(tdi_room *room, uint64_t ns) {
    tdi_count_step(&room->def.venue->counters, ns);
    tdi_count_traffic(&room->def.venue->counters, &room->traffic);
    tdi_room_count_seats(room);
    if (room->is_asleep || !room->def.step_ns) {
        return;
    }
    room->recent_ns += ns;
    if (++room->recent_steps == TD_STEPS_PER_SECOND) {
        *room->def.step_ns = room->recent_ns / room->recent_steps;
        room->recent_ns = room->recent_steps = 0;
    }
}
