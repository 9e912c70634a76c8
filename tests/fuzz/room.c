// Sends a room any bytes as a client's. It must not crash, have an error, or trouble its other player.
#include "fuzz/session.h"
#include "net/codec.h"
#include "net/host_state.h"
#include "schema/named.h"

#include <math.h>
#include <stdlib.h>
#include <tandem/tandem.h>

// Enough for the last message to be acted on, and for what came of it to reach the bystander.
#define LAST_TICKS 4

enum {
    VARIANT, // The first cue.
    TICK,    // One, and as many more as its first byte says.
    MESSAGE,
    ACT,       // These three wait for the next REPORT. An act is without its age,
    ENTRY,     // an entry is the journal's,
    WRITE,     // and so is a write.
    REPORT,    // Its step and shift. The rest is what the room expects next.
    RECONNECT, // Its first byte says whether the hello has the ticket, resumes, and is on a new connection.
};

typedef struct visitor {
    session s;
    tdi_peer *peer;
    tdi_writer acts, entries, writes;
    int ticks;
} visitor;

static void send_written(visitor *v, tdi_writer *message) {
    td_bytes tight = tight_copy(tdi_written(message));
    tdi_host_receive(v->s.host, v->peer, tight);
    free((void *)tight.data);
    tdi_writer_free(message);
}

static void report(visitor *v, td_bytes clock) {
    const tdi_peer *peer = v->peer;
    tdi_writer acts = {.allocator = &tdi_heap}, message = {.allocator = &tdi_heap};
    tdi_put(&acts, clock.data, clock.size);
    tdi_put_varint(&acts, peer->schedule.acts_done);
    tdi_put(&acts, v->acts.data, v->acts.size);
    tdi_put_u8(&message, TDI_REPORT);
    tdi_put_varint(&message, peer->report_number + 1);
    tdi_put_varint(&message, peer->sent);
    tdi_put_receipt(&message, (tdi_receipt){.first_missing = peer->channel.sent});
    tdi_put_bytes(&message, tdi_written(&acts));
    tdi_put_varint(&message, clock.size * 16);
    tdi_put_varint(&message, peer->backlog.journal.first);
    tdi_put_bytes(&message, tdi_written(&v->entries));
    tdi_put(&message, v->writes.data, v->writes.size);
    v->acts.size = v->entries.size = v->writes.size = 0;
    tdi_writer_free(&acts);
    send_written(v, &message);
}

static void reconnect(visitor *v, uint8_t how) {
    tdi_hello hello = {TDI_WIRE_VERSION, v->s.host->wire.digest,
                       how & 1 ? v->peer->seat.ticket : (tdi_ticket){0}, .resumes = how & 2};
    if (how & 4) {
        tdi_host_drop(v->s.host, v->peer);
        v->peer = tdi_host_connect(v->s.host, nowhere(), 0);
    }
    tdi_writer message = {.allocator = &tdi_heap};
    tdi_put_hello(&message, &hello);
    send_written(v, &message);
}

static void follow(visitor *v, cue next) {
    switch (next.kind) {
    case TICK:
        for (int i = 0; i <= first_byte(next) && v->ticks < MOST_TICKS; i++, v->ticks++) {
            tick_session(&v->s);
        }
        break;
    case MESSAGE:
        tdi_host_receive(v->s.host, v->peer, next.body);
        break;
    case ACT:
        tdi_put_varint(&v->acts, 100);
        tdi_put_bytes(&v->acts, next.body);
        break;
    case ENTRY:
    case WRITE:
        tdi_put(next.kind == ENTRY ? &v->entries : &v->writes, next.body.data, next.body.size);
        break;
    case REPORT:
        report(v, next.body);
        break;
    case RECONNECT:
        reconnect(v, first_byte(next));
        break;
    default:
        break;
    }
}

static bool play(const script *cues, td_error *refusal) {
    visitor v = {.acts.allocator = &tdi_heap, .entries.allocator = &tdi_heap, .writes.allocator = &tdi_heap};
    open_session(&v.s, cues->count ? first_byte(cues->items[0]) % SESSION_VARIANTS : 0, (td_sink){0});
    v.peer = tdi_host_connect(v.s.host, nowhere(), 2);
    for (uint32_t i = 1; i < cues->count && !tdi_peer_refusal(v.peer); i++) {
        follow(&v, cues->items[i]);
    }
    for (int i = 0; i < LAST_TICKS; i++) {
        tick_session(&v.s);
    }
    TD_READ_EACH(tdi_client_world(v.s.bystander.client), it, TD_WITH(td_transform, at)) {
        require_that(isfinite(td_v3_length(at->position)), "a position is not finite");
    }
    bool is_in = !tdi_peer_refusal(v.peer) || td_fail(refusal, TD_BAD_DATA, "%s", tdi_peer_refusal(v.peer));
    close_session(&v.s);
    tdi_writer_free(&v.acts);
    tdi_writer_free(&v.entries);
    tdi_writer_free(&v.writes);
    return is_in;
}

// ---- Seeds

// What the honest player was seen to do, for forgeries to start from.
static tdi_wire wire;
static TDI_ARRAY(tdi_entry) moves;

static void note_moves(td_bytes message) {
    tdi_cursor report = tdi_cursor_over(message);
    if (tdi_take_u8(&report) != TDI_REPORT) {
        return;
    }
    tdi_take_varint(&report);
    tdi_take_varint(&report);
    tdi_take_receipt(&report);
    tdi_take_bytes(&report);
    tdi_take_varint(&report);
    tdi_cursor first = report;
    tdi_journal journal = {.first = tdi_take_varint(&first), .proposals.allocator = &tdi_heap};
    tdi_take_journal(&report, &journal, UINT32_MAX, SIZE_MAX, 0);
    for (uint32_t i = 0; i < journal.entries.count; i++) {
        require_that(journal.entries.items[i].proposal_size ||
                         TDI_PUSH(&tdi_heap, &moves, journal.entries.items[i]),
                     "out of memory");
    }
    tdi_journal_free(&journal);
}

static void hear_message(void *cues, td_bytes message) {
    add_cue(cues, MESSAGE, message);
    note_moves(message);
}

static void hear_tick(void *cues, session *s) {
    (void)s;
    add_cue(cues, TICK, (td_bytes){0});
}

static bool seed(script *cues, uint32_t n) {
    if (n == SESSION_VARIANTS) {
        require_that(moves.count && tdi_wire_build(&tdi_heap, &wire, &fairground_game()->schema),
                     "the honest player has reported no move");
        return false;
    }
    session s;
    add_cue(cues, VARIANT, (td_bytes){&(uint8_t){(uint8_t)n}, 1});
    open_session(&s, (uint8_t)n, (td_sink){0});
    play_honestly(&s, &(wiretap){cues, .to_room = hear_message, .between_steps = hear_tick});
    close_session(&s);
    return true;
}

// ---- Forgeries

static void put_fields(tdi_writer *body, const tdi_wire_trait *sent, bool has_base) {
    const td_trait *trait = sent->trait->declared;
    TDI_RECORD(record, trait);
    td_field_set fields = roll_fields(trait, record, one_in(3));
    fields.bits[0] &= sent->route <= TDI_ROUTE_OWN && !one_in(8) ? sent->writable.bits[0] : UINT64_MAX;
    tdi_put_varint(body, sent->number);
    if (has_base) {
        tdi_put_u32(body, one_in(8));
    }
    tdi_put_exact(body, trait, record, fields);
}

static void put_write(tdi_writer *body, bool is_proposal) {
    tdi_put_entity(body, one_in(2) ? moves.items[below(moves.count)].entity : roll_entity());
    put_fields(body, wire.writable.items[below(wire.writable.count)], is_proposal);
}

static void put_move(tdi_writer *body) {
    tdi_entry entry = moves.items[below(moves.count)];
    for (uint32_t left = 1 + below(3); left; left--) {
        int64_t *number = &entry.move.numbers[below(TDI_MOVE_NUMBERS)];
        *number = one_in(3) ? (int64_t)edgy_integer() % TDI_MOVE_LIMIT
                            : *number / (1 + one_in(2)) + ((int64_t)below(9) - 4) * (1 << below(12));
    }
    tdi_put_varint(body, 1);
    tdi_put_entity(body, one_in(4) ? roll_entity() : entry.entity);
    tdi_put_move(body, &entry.move, NULL);
}

static void invent_part(script *cues) {
    tdi_writer body = {.allocator = &tdi_heap};
    uint32_t kind = below(6);
    if (kind < 2) {
        const tdi_trait *trait = roll_trait(TD_TRAIT_INPUT | TD_TRAIT_FROM_CLIENTS);
        put_fields(&body, wire.by_id.items[trait->id], false);
        add_written_cue(cues, ACT, &body);
    } else if (kind == 2) {
        put_write(&body, false);
        add_written_cue(cues, WRITE, &body);
    } else if (kind == 3) {
        tdi_writer proposal = {.allocator = &tdi_heap};
        put_write(&proposal, true);
        tdi_put_varint(&body, 0);
        tdi_put_bytes(&body, tdi_written(&proposal));
        tdi_writer_free(&proposal);
        add_written_cue(cues, ENTRY, &body);
    } else {
        put_move(&body);
        add_written_cue(cues, ENTRY, &body);
    }
}

static void invent(script *cues) {
    if (one_in(24)) {
        add_cue(cues, RECONNECT, (td_bytes){&(uint8_t){(uint8_t)below(8)}, 1});
        return;
    }
    for (uint32_t left = 1 + below(8); left; left--) {
        invent_part(cues);
    }
    tdi_writer clock = {.allocator = &tdi_heap};
    tdi_put_varint(&clock, one_in(8) ? edgy_integer() % TDI_MAX_STEP : below(30));
    tdi_put_signed(&clock, one_in(8) ? (int64_t)edgy_integer() % TDI_MAX_STEP : 0);
    add_written_cue(cues, REPORT, &clock);
    add_cue(cues, TICK, (td_bytes){0});
}

const target room_target = {"room", seed, play, invent, .is_timed = true};
