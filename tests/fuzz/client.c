// Sends a client any bytes as its room's. It may refuse them or report errors, but must not crash or hang.
#include "fuzz/session.h"
#include "net/channel.h"
#include "net/codec.h"
#include "net/update.h"
#include "net/wire.h"
#include "scene/stage.h"
#include "schema/named.h"
#include "step/runtime.h"

#include <stdlib.h>

#define LAST_TICKS 3

enum {
    TICK,    // One, and as many more as its first byte says.
    PACKET,  // As it is.
    MESSAGE, // The channel carries these.
    UPDATE,  // Its frame, step and acts done. It takes with it what waits of the next three.
    WELCOME, // The player and the ticket.
    CONTENT,
    SECTION, // One kind for each of an update's.
};

typedef struct viewer {
    tdi_client *client;
    tdi_stage *stage;
    tdi_sender channel;
    td_bytes welcome, content, sections[TDI_SECTIONS];
    int ticks;
} viewer;

static void tick(viewer *v) {
    td_input input = honest_input(v->ticks++);
    tdi_client_stretch(v->client, 1);
    tdi_client_step(v->client, &input, NULL);
    if (tdi_client_state_of(v->client) == TDI_CLIENT_PLAYING &&
        (v->stage || (v->stage = tdi_stage_create(tdi_client_world(v->client), NULL)))) {
        tdi_stage_update(v->stage, NULL);
        tdi_stage_take_changes(v->stage);
        tdi_stage_poses(v->stage, 0.5f, &(uint32_t){0});
    }
}

static bool receive(void *client, td_bytes packet) {
    td_bytes tight = tight_copy(packet);
    tdi_client_receive(client, tight);
    free((void *)tight.data);
    return true;
}

static void carry(viewer *v, td_bytes message) {
    tdi_writer packet = {.allocator = &tdi_heap};
    tdi_sender_queue(&v->channel, message);
    tdi_sender_send(&v->channel, 0, (td_bytes){0}, &packet, (td_sink){receive, v->client});
    tdi_sender_note_receipt(&v->channel, (tdi_receipt){.first_missing = v->channel.sent});
    tdi_writer_free(&packet);
}

static void update(viewer *v, td_bytes head) {
    tdi_writer message = {.allocator = &tdi_heap};
    tdi_put_u8(&message, v->welcome.size ? TDI_WELCOME : TDI_UPDATE);
    if (v->welcome.size) {
        tdi_put(&message, v->welcome.data, v->welcome.size);
        tdi_put_bytes(&message, v->content);
        v->welcome.size = 0;
    }
    tdi_put(&message, head.data, head.size);
    uint32_t filled = 0;
    for (uint32_t i = 0; i < TDI_SECTIONS; i++) {
        filled |= (uint32_t)(v->sections[i].size > 0) << i;
    }
    tdi_put_varint(&message, filled);
    TDI_EACH_BIT(i, filled) {
        tdi_put_bytes(&message, v->sections[i]);
        v->sections[i].size = 0;
    }
    carry(v, tdi_written(&message));
    tdi_writer_free(&message);
}

static void follow(viewer *v, cue next) {
    for (int i = 0; next.kind == TICK && i <= first_byte(next) && v->ticks < MOST_TICKS; i++) {
        tick(v);
    }
    if (next.kind == PACKET) {
        tdi_client_receive(v->client, next.body);
    } else if (next.kind == MESSAGE || next.kind == UPDATE) {
        (next.kind == MESSAGE ? carry : update)(v, next.body);
    } else if (next.kind == WELCOME || next.kind == CONTENT) {
        *(next.kind == WELCOME ? &v->welcome : &v->content) = next.body;
    } else if (next.kind >= SECTION && next.kind < SECTION + TDI_SECTIONS) {
        v->sections[next.kind - SECTION] = next.body;
    }
}

static bool play(const script *cues, td_error *refusal) {
    viewer v = {tdi_client_create(&(tdi_client_def){fairground_game(), .send = nowhere()}, refusal),
                .channel = {.bytes.allocator = &tdi_heap, .opening = 1}};
    require(v.client, refusal);
    for (uint32_t i = 0; i < cues->count && tdi_client_state_of(v.client) != TDI_CLIENT_REFUSED; i++) {
        follow(&v, cues->items[i]);
    }
    for (int i = 0; i < LAST_TICKS; i++) {
        tick(&v);
    }
    bool is_playing = tdi_client_state_of(v.client) == TDI_CLIENT_PLAYING ||
                      td_fail(refusal, TD_BAD_DATA, "it is not playing: %s", tdi_client_refusal(v.client));
    tdi_stage_destroy(v.stage);
    tdi_client_destroy(v.client);
    tdi_sender_free(&v.channel);
    return is_playing;
}

// ---- Seeds

typedef struct recorder {
    script *cues;
    bool keeps_packets;
    tdi_receiver channel;
} recorder;

static td_bytes taken_since(tdi_cursor before, const tdi_cursor *now) {
    return (td_bytes){before.at, before.left - now->left};
}

static void add_update(script *cues, tdi_cursor *message, bool is_welcome) {
    tdi_cursor start = *message;
    if (is_welcome) {
        tdi_take_varint(message);
        tdi_take(message, &(tdi_ticket){0}, sizeof(tdi_ticket));
        add_cue(cues, WELCOME, taken_since(start, message));
        add_cue(cues, CONTENT, tdi_take_bytes(message));
        start = *message;
    }
    for (int i = 0; i < 3; i++) {
        tdi_take_varint(message);
    }
    td_bytes head = taken_since(start, message);
    TDI_EACH_BIT(i, tdi_take_varint(message)) {
        add_cue(cues, (uint8_t)(SECTION + i), tdi_take_bytes(message));
    }
    add_cue(cues, UPDATE, head);
}

static bool hear_packet(void *context, td_bytes bytes) {
    recorder *r = context;
    tdi_cursor packet = tdi_cursor_over(bytes), message;
    uint8_t kind = tdi_take_u8(&packet);
    if (r->keeps_packets || kind == TDI_REFUSAL) {
        add_cue(r->cues, PACKET, bytes);
        return true;
    }
    if (kind == TDI_OPENING) {
        tdi_take_varint(&packet);
    }
    for (tdi_receiver_take(&r->channel, &packet); tdi_receiver_next(&r->channel, &kind, &message);) {
        if (kind == TDI_WELCOME || kind == TDI_UPDATE) {
            add_update(r->cues, &message, kind == TDI_WELCOME);
        } else {
            add_cue(r->cues, MESSAGE, (td_bytes){message.at - 1, message.left + 1});
        }
    }
    return true;
}

static void overhear(void *context, td_bytes packet) {
    hear_packet(context, packet);
}

static void hear_tick(void *context, session *s) {
    (void)s;
    add_cue(((recorder *)context)->cues, TICK, (td_bytes){0});
}

static tdi_wire wire;

static bool seed(script *cues, uint32_t n) {
    if (n > SESSION_VARIANTS) {
        require_that(tdi_wire_build(&tdi_heap, &wire, &fairground_game()->schema), "out of memory");
        return false;
    }
    session s;
    recorder r = {cues, n == SESSION_VARIANTS, {.message.allocator = &tdi_heap}};
    open_session(&s, n % SESSION_VARIANTS, (td_sink){0});
    play_honestly(&s, &(wiretap){&r, .to_client = overhear, .between_steps = hear_tick});
    close_session(&s);
    tdi_receiver_free(&r.channel);
    return true;
}

// ---- Forgeries

static const tdi_wire_trait *roll_streamed(void) {
    for (;;) {
        const tdi_wire_trait *sent = &wire.traits.items[below(wire.traits.count)];
        if (sent->route <= TDI_ROUTE_OWN) {
            return sent;
        }
    }
}

// Most often one that the entity has, since systems look at those.
static void vandalise(td_world *room) {
    td_entity entity = roll_entity();
    const td_trait *trait = roll_streamed()->trait->declared;
    for (int tries = one_in(3) ? 0 : 40; tries && !td_has(room, entity, trait); tries--) {
        trait = roll_streamed()->trait->declared;
    }
    TDI_RECORD(record, trait);
    td_get(room, entity, trait, record);
    roll_fields(trait, record, one_in(2));
    if (td_is_local(entity) || (one_in(30) && td_destroy(room, entity))) {
        return;
    }
    (void)(one_in(12) ? td_remove(room, entity, trait) : td_put(room, entity, trait, record));
}

// What the real encoder sends of a room that holds any values at all. Its systems run only to seat the
// player.
static void improvise(script *cues) {
    enum { SEATED_BY = 3, STEPS = 12 };
    session s;
    recorder r = {cues, false, {.message.allocator = &tdi_heap}};
    open_session(&s, (uint8_t)below(SESSION_VARIANTS), (td_sink){0});
    tdi_link link;
    tdi_link_open(&link, &(tdi_link_def){s.host, fairground_game(), 2, .allocator = &tdi_heap}, NULL);
    tdi_client_step(link.client, NULL, NULL);
    tdi_link_reach_host(&link);
    uint32_t most_harm = 1 + below(16);
    for (int step = 0; step < STEPS; step++) {
        if (step < SEATED_BY - 1) {
            td_world_step(s.room, NULL);
        } else {
            tdi_runtime_of(s.room)->number++;
        }
        for (uint32_t left = step < SEATED_BY - 1 ? 0 : below(most_harm + 1); left; left--) {
            vandalise(s.room);
        }
        tdi_host_after_step(s.host, NULL);
        hear_tick(&r, &s);
        for (td_bytes packet; tdi_line_take(&link.down, &packet);) {
            hear_packet(&r, packet);
        }
    }
    tdi_link_close(&link);
    close_session(&s);
    tdi_receiver_free(&r.channel);
}

static void invent(script *cues) {
    tdi_writer body = {.allocator = &tdi_heap};
    uint32_t kind = below(24);
    if (kind == 0) {
        tdi_put_refusal(&body, (tdi_ending)below(TDI_ENDING_COUNT + 1), roll_word(NULL));
        add_written_cue(cues, PACKET, &body);
    } else if (kind == 1) {
        tdi_put_u8(&body, TDI_DEFINITIONS);
        tdi_put_definitions(&body, &wire);
        add_written_cue(cues, MESSAGE, &body);
    } else if (kind < 5) {
        tdi_put_signed(&body, (int64_t)edgy_integer() % TDI_MAX_STEP);
        add_written_cue(cues, SECTION + TDI_SECTION_CLOCK, &body);
    } else {
        const tdi_wire_trait *sent =
            one_in(2) ? roll_streamed() : wire.writable.items[below(wire.writable.count)];
        TDI_RECORD(record, sent->trait->declared);
        tdi_put(&body, (uint8_t[]){0, one_in(2)}, 2);
        tdi_put_entity(&body, roll_entity());
        tdi_put_varint(&body, sent->number);
        tdi_put_exact(&body, sent->trait->declared, record, roll_fields(sent->trait->declared, record, true));
        add_written_cue(cues, SECTION + TDI_SECTION_RULINGS, &body);
    }
}

const target client_target = {"client", seed, play, invent, improvise, .is_timed = true};
