#include "fuzz/session.h"

#include <tandem/tandem.h>

#define HONEST_TICKS 24

static bool discard(void *context, td_bytes message) {
    (void)context, (void)message;
    return true;
}

td_sink nowhere(void) {
    return (td_sink){discard, NULL};
}

void open_session(session *s, uint8_t variant, td_sink recording) {
    td_error error;
    Fair props = {variant & 1 ? TD_MOVED_BY_ROOM : TD_MOVED_BY_CLIENT, variant & 2};
    s->room = td_world_create(TD_WORLD_DEF(.game = fairground_game(), .scene = "fair",
                                           .scene_props = TD_WHOLE(Fair, props),
                                           .content = props.hasMarket ? fair_content() : (td_bytes){0},
                                           .role = TD_ROLE_ROOM, .recording = recording),
                              &error);
    require(s->room, &error);
    s->host = tdi_host_create(&TDI_HOST_DEF(.world = s->room, .max_players = 2, .stream.interest_radius = 12),
                              &error);
    require(s->host, &error);
    tdi_link_def link = {s->host, fairground_game(), 1, .allocator = &tdi_heap};
    require(tdi_link_open(&s->bystander, &link, &error), &error);
}

void close_session(session *s) {
    tdi_link_close(&s->bystander);
    tdi_host_destroy(s->host);
    td_world_destroy(s->room);
}

void tick_session(session *s) {
    td_error error;
    require(tdi_link_step(&s->bystander, NULL, &error) && tdi_host_before_step(s->host, &error) &&
                td_world_step(s->room, &error) && tdi_host_after_step(s->host, &error),
            &error);
    tdi_link_deliver(&s->bystander);
    const char *refusal = tdi_client_refusal(s->bystander.client);
    require(!*refusal || td_fail(&error, TD_BAD_DATA, "the bystander is out: %s", refusal), &error);
}

static void listen_to(const tdi_line *line, void (*hear)(void *, td_bytes), void *context) {
    for (uint32_t i = 0; hear && i < line->parcels.count; i++) {
        hear(context, tdi_written(&line->parcels.items[i].message));
    }
}

void play_honestly(session *s, const wiretap *tap) {
    td_error error;
    tdi_link link;
    require(
        tdi_link_open(&link, &(tdi_link_def){s->host, fairground_game(), 2, .allocator = &tdi_heap}, &error),
        &error);
    for (int64_t tick = 0; tick < HONEST_TICKS; tick++) {
        td_input input = honest_input(tick);
        require(tdi_client_step(link.client, &input, &error), &error);
        listen_to(&link.up, tap->to_room, tap->context);
        tdi_link_reach_host(&link);
        tick_session(s);
        if (tap->between_steps) {
            tap->between_steps(tap->context, s);
        }
        listen_to(&link.down, tap->to_client, tap->context);
        tdi_link_deliver(&link);
    }
    td_entity body = TD_GET(s->room, td_seat(s->room, 2), td_player).body;
    require_that(TD_GET(s->room, body, td_transform).position.z < -0.2f, "the honest player has not played");
    tdi_link_close(&link);
}
