#include "net/acts.h"

#include "net/codec.h"
#include "schema/named.h"
#include "schema/packed.h"
#include "schema/record.h"
#include "step/events.h"
#include "world/world.h"

#include <tandem/player.h>

// Reports in a row that follow a new act. The next usual one would be too late to make up for a lost one.
#define URGENT_REPORTS 3

static void add_act(tdi_acts *acts, const tdi_wire_trait *sent, const void *record, td_field_set fields) {
    tdi_writer *act = &acts->scratch;
    tdi_writer_clear(act);
    tdi_put_varint(act, sent->number);
    tdi_put_exact(act, sent->trait->declared, record, fields);
    if (act->failed) {
        acts->queue.failed = true;
    } else if (act->size > TDI_REPORT_SHARE) {
        td_world_fail(acts->world, TD_BAD_CALL, "%s: %zu bytes, but a client sends at most %d at once",
                      sent->trait->name, act->size, TDI_REPORT_SHARE);
    } else {
        tdi_put_varint(&acts->queue, (uint64_t)td_world_step_number(acts->world) + 1);
        tdi_put_bytes(&acts->queue, tdi_written(act));
        acts->urgency = URGENT_REPORTS;
    }
}

static td_entity own_seat(td_world *world) {
    return td_seat(world, td_local_player(world));
}

static void set_input(td_world *world, const td_trait *trait, const void *given, td_field_set passed) {
    TDI_RECORD(record, trait);
    td_get(world, own_seat(world), trait, record);
    tdi_copy_fields(trait, record, given, passed);
    tdi_quantise(trait, record);
    td_put(world, own_seat(world), trait, record);
}

void tdi_acts_set_input(tdi_acts *acts, td_props input) {
    const tdi_store *store = input.trait && input.record ? tdi_store_of(acts->world, input.trait) : NULL;
    if (!store) {
        return;
    }
    const tdi_wire_trait *sent = acts->wire->by_id.items[store->trait->id];
    td_field_set passed;
    td_error error;
    if (!sent || sent->route != TDI_ROUTE_INPUT) {
        td_world_fail(acts->world, TD_BAD_CALL, "'%s' is no input that a room takes", tdi_title(input.trait));
    } else if (!tdi_props_passed(input, &passed, &error)) {
        tdi_world_keep(acts->world, &error);
    } else {
        set_input(acts->world, sent->trait->declared, input.record, passed);
    }
}

void tdi_put_inputs(tdi_writer *writer, td_world *world, const tdi_wire *wire) {
    for (const tdi_wire_trait *sent = wire->traits.items; sent < wire->traits.items + wire->traits.count;
         sent++) {
        if (sent->route == TDI_ROUTE_INPUT) {
            TDI_RECORD(record, sent->trait->declared);
            td_get(world, own_seat(world), sent->trait->declared, record);
            tdi_put_varint(writer, sent->number);
            tdi_put_exact(writer, sent->trait->declared, record, TDI_ALL_FIELDS);
        }
    }
}

void tdi_take_inputs(td_bytes inputs, td_world *world, const tdi_wire *wire) {
    for (tdi_cursor cursor = tdi_cursor_over(inputs); cursor.left;) {
        const td_trait *trait = tdi_take_wire_trait(&cursor, wire)->trait->declared;
        TDI_RECORD(record, trait);
        tdi_take_exact(&cursor, trait, record);
        td_put(world, own_seat(world), trait, record);
    }
}

// With nothing `told` yet, every field counts: a seat that a client returns to still holds its old inputs.
static void add_input(tdi_acts *acts, const tdi_wire_trait *sent, tdi_cursor *told) {
    const td_trait *trait = sent->trait->declared;
    TDI_RECORD(before, trait);
    TDI_RECORD(now, trait);
    td_get(acts->world, own_seat(acts->world), trait, now);
    td_field_set changed = TDI_ALL_FIELDS;
    if (told->left) {
        tdi_take_varint(told);
        tdi_take_exact(told, trait, before);
        changed = tdi_differing_fields(&acts->scratch, trait, before, now);
    }
    if (!tdi_is_empty_set(changed)) {
        add_act(acts, sent, now, changed);
    }
}

void tdi_acts_gather_inputs(tdi_acts *acts) {
    tdi_cursor told = tdi_cursor_over(tdi_written(&acts->inputs));
    for (uint32_t number = 0; number < acts->wire->traits.count; number++) {
        if (acts->wire->traits.items[number].route == TDI_ROUTE_INPUT) {
            add_input(acts, &acts->wire->traits.items[number], &told);
        }
    }
    tdi_writer_clear(&acts->inputs);
    tdi_put_inputs(&acts->inputs, acts->world, acts->wire);
    acts->queue.failed |= acts->inputs.failed;
}

static void add_event(tdi_acts *acts, const tdi_wire_trait *sent, td_bytes values) {
    TDI_RECORD(record, sent->trait->declared);
    tdi_cursor named = tdi_cursor_over(values);
    tdi_take_named(&named, sent->trait->declared, record, NULL);
    add_act(acts, sent, record, TDI_ALL_FIELDS);
}

void tdi_acts_add_event(tdi_acts *acts, const td_trait *event, const void *record) {
    add_act(acts, acts->wire->by_id.items[tdi_schema_event(acts->world->schema, event->name)->id], record,
            TDI_ALL_FIELDS);
}

void tdi_acts_gather_events(tdi_acts *acts) {
    const tdi_event_list *emitted = tdi_last_events(acts->world);
    for (uint32_t i = 0; i < emitted->events.count; i++) {
        const tdi_event *event = &emitted->events.items[i];
        const tdi_wire_trait *sent = acts->wire->by_id.items[event->trait_id];
        if (event->is_outgoing && sent) {
            add_event(acts, sent, event->values);
        }
    }
}

void tdi_acts_confirm(tdi_acts *acts, uint64_t done) {
    tdi_cursor queue = tdi_cursor_over(tdi_written(&acts->queue));
    for (; acts->first < done && queue.left; acts->first++) {
        tdi_take_varint(&queue);
        tdi_take_bytes(&queue);
    }
    if (queue.left && queue.left < acts->queue.size) {
        memmove(acts->queue.data, queue.at, queue.left);
    }
    acts->queue.size = queue.left;
}

void tdi_put_acts(tdi_writer *report, tdi_acts *acts, int64_t shift) {
    uint64_t next = acts->world ? (uint64_t)td_world_step_number(acts->world) + 1 : 1;
    tdi_writer *section = &acts->scratch;
    tdi_writer_clear(section);
    tdi_put_varint(section, next - 1);
    tdi_put_signed(section, shift);
    tdi_put_varint(section, acts->first);
    size_t start = section->size;
    for (tdi_cursor queue = tdi_cursor_over(tdi_written(&acts->queue)); queue.left;) {
        uint64_t step = tdi_take_varint(&queue);
        td_bytes act = tdi_take_bytes(&queue);
        if (section->size > start && section->size + act.size > TDI_REPORT_SHARE) {
            break;
        }
        // An act is ahead of the clock only if that has been put back.
        tdi_put_varint(section, step < next ? next - step : 0);
        tdi_put_bytes(section, act);
    }
    tdi_put_bytes(report, tdi_written(section));
    report->failed |= acts->queue.failed || section->failed;
    acts->urgency -= acts->urgency > 0;
}

void tdi_acts_free(tdi_acts *acts) {
    tdi_writer_free(&acts->queue);
    tdi_writer_free(&acts->inputs);
    tdi_writer_free(&acts->scratch);
}
