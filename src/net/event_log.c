#include "net/event_log.h"

#include "net/codec.h"
#include "schema/named.h"
#include "schema/record.h"
#include "step/events.h"

static void each_reference(const td_trait *trait, unsigned char *record, tdi_reference_visitor *visit,
                           void *context) {
    for (uint32_t i = 0; i < trait->field_count; i++) {
        tdi_each_reference(&trait->fields[i], record, visit, context);
    }
}

// ---- Logging

static void note_named(td_entity *reference, void *context) {
    tdi_event_log *log = context;
    log->bytes.failed |= !td_is_local(*reference) && !TDI_PUSH(log->bytes.allocator, &log->named, *reference);
}

static bool add_event(tdi_event_log *log, tdi_logged_event logged, td_bytes values) {
    const td_trait *trait = logged.sent->trait->declared;
    TDI_RECORD(record, trait);
    tdi_cursor named = tdi_cursor_over(values);
    tdi_take_named(&named, trait, record, NULL);

    size_t offset = log->bytes.size;
    tdi_bit_writer bits = {.bytes = &log->bytes};
    tdi_put_rounded(&bits, trait, record);
    logged.run = tdi_end_run(&bits, offset);
    logged.first_named = log->named.count;
    each_reference(trait, record, note_named, log);
    logged.named_count = log->named.count - logged.first_named;
    if (log->bytes.failed || !TDI_PUSH(log->bytes.allocator, &log->events, logged)) {
        log->bytes.size = offset;
        log->bytes.failed = false;
        log->named.count = logged.first_named;
        return false;
    }
    return true;
}

bool tdi_event_log_add(tdi_event_log *log, td_world *world, const tdi_wire *wire, uint64_t frame,
                       uint32_t joins) {
    const tdi_event_list *emitted = tdi_last_events(world);
    for (uint32_t i = 0; i < emitted->events.count; i++) {
        const tdi_event *event = &emitted->events.items[i];
        const tdi_wire_trait *sent = wire->by_id.items[event->trait_id];
        if (sent && event->to != TD_TO_ROOM && !(sent->trait->flags & TD_TRAIT_SERVER_ONLY) &&
            !add_event(log, (tdi_logged_event){.sent = sent, .frame = frame, .to = event->to, .joins = joins},
                       event->values)) {
            return false;
        }
    }
    return true;
}

// ---- Sending

static void blank_unless_held(td_entity *reference, void *context) {
    const tdi_listener *listener = context;
    *reference = listener->knows(listener->context, *reference) == TDI_HELD ? *reference : TD_NONE;
}

static void put_blanked(tdi_bit_writer *writer, tdi_event_log *log, const tdi_logged_event *event,
                        tdi_listener listener) {
    const td_trait *trait = event->sent->trait->declared;
    TDI_RECORD(record, trait);
    tdi_cursor fields = {.at = log->bytes.data + event->run.offset,
                         .left = log->bytes.size - event->run.offset};
    tdi_take_rounded(&(tdi_bit_reader){.bytes = &fields, .texts = &log->texts}, trait, record);
    each_reference(trait, record, blank_unless_held, &listener);
    tdi_put_rounded(writer, trait, record);
    writer->bytes->failed |= fields.failed;
    tdi_arena_clear(&log->texts);
}

static bool put_event(tdi_bit_writer *writer, tdi_event_log *log, const tdi_logged_event *event,
                      const tdi_listener *listener) {
    uint32_t counts[TDI_HELD + 1] = {0};
    for (uint32_t i = 0; i < event->named_count; i++) {
        counts[listener->knows(listener->context, log->named.items[event->first_named + i])]++;
    }
    if (event->to == TD_TO_ALL && event->named_count && counts[TDI_UNSEEN] == event->named_count) {
        return false;
    }
    uint64_t start = tdi_bits_written(writer);
    tdi_put_number(writer, event->sent->number + 1);
    if (counts[TDI_HELD] == event->named_count) {
        tdi_put_run(writer, &log->bytes, event->run);
    } else {
        put_blanked(writer, log, event, *listener);
    }
    if (listener->tally) {
        listener->tally[event->sent->trait->id] += tdi_bits_written(writer) - start;
    }
    return true;
}

bool tdi_put_events(tdi_bit_writer *writer, tdi_event_log *log, const tdi_listener *listener) {
    // From the end, so that one slow client's backlog costs the others nothing.
    uint32_t first = log->events.count;
    while (first > 0 && log->events.items[first - 1].frame > listener->since) {
        first--;
    }
    bool any = false;
    for (uint32_t i = first; i < log->events.count; i++) {
        const tdi_logged_event *event = &log->events.items[i];
        bool is_unreliable = event->sent->trait->flags & TD_TRAIT_UNRELIABLE;
        if ((event->to == TD_TO_ALL || event->to == listener->player) && event->joins >= listener->join &&
            is_unreliable == listener->takes_unreliable) {
            any |= put_event(writer, log, event, listener);
        }
    }
    return any;
}

// ---- Forgetting

void tdi_event_log_trim(tdi_event_log *log, uint64_t frame) {
    uint32_t count = 0;
    while (count < log->events.count && log->events.items[count].frame <= frame) {
        count++;
    }
    if (count == log->events.count) {
        log->events.count = log->named.count = 0;
        tdi_writer_recycle(&log->bytes);
    }
    if (!count || !log->events.count) {
        return;
    }
    tdi_logged_event *events = log->events.items;
    size_t bytes = events[count].run.offset;
    uint32_t named = events[count].first_named;
    log->events.count -= count;
    for (uint32_t i = 0; i < log->events.count; i++) {
        events[i] = events[count + i];
        events[i].run.offset -= bytes;
        events[i].first_named -= named;
    }
    if (bytes) {
        log->bytes.size -= bytes;
        memmove(log->bytes.data, log->bytes.data + bytes, log->bytes.size);
    }
    if (named) {
        log->named.count -= named;
        memmove(log->named.items, log->named.items + named, log->named.count * sizeof *log->named.items);
    }
}

bool tdi_event_log_is_full(const tdi_event_log *log) {
    return log->bytes.size + log->events.count * sizeof *log->events.items +
               log->named.count * sizeof *log->named.items >
           TDI_MAX_EVENT_BACKLOG;
}

void tdi_event_log_free(tdi_event_log *log) {
    TDI_FREE_ARRAY(log->bytes.allocator, &log->events);
    TDI_FREE_ARRAY(log->bytes.allocator, &log->named);
    tdi_writer_free(&log->bytes);
    tdi_arena_free(&log->texts);
}
