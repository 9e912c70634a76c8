#include "stand_in.h"

#include "net/codec.h"
#include "net/greeting.h"
#include "net/update.h"
#include "require.h"
#include "schema/packed.h"

#include <string.h>

// Steps by which it runs ahead of its updates, as a real client on a perfect line comes to.
enum { LEAD = 1, HELLO_STEPS = 12 };

static const td_allocator heap;
static const td_error damaged = {.message = "a stand-in was refused, or cannot read its room"};

static void confirm_acts(stand_in *s, uint64_t done) {
    tdi_cursor acts = tdi_cursor_over(tdi_written(&s->acts));
    for (; s->first_act < done; s->first_act++) {
        tdi_take_varint(&acts);
        tdi_take_bytes(&acts);
    }
    if (acts.left) {
        memmove(s->acts.data, acts.at, acts.left);
    }
    s->acts.size = acts.left;
}

static void take_update(stand_in *s, tdi_cursor *update) {
    s->frame = tdi_take_varint(update);
    s->known = (int64_t)tdi_take_varint(update);
    s->step = s->step > s->known + LEAD ? s->step : s->known + LEAD;
    confirm_acts(s, tdi_take_varint(update));
    TDI_EACH_BIT(section, tdi_take_varint(update)) {
        tdi_cursor bytes = tdi_cursor_over(tdi_take_bytes(update));
        if (section == TDI_SECTION_JOURNAL) {
            tdi_journal_forget(&s->journal, tdi_take_varint(&bytes));
        }
    }
    require(!update->failed, &damaged);
}

void stand_in_receive(stand_in *s, td_bytes message) {
    tdi_cursor packet = tdi_cursor_over(message), whole;
    uint8_t kind = tdi_take_u8(&packet);
    require(kind == TDI_PACKET || (kind == TDI_OPENING && tdi_take_varint(&packet)), &damaged);
    s->channel.message.allocator = s->journal.proposals.allocator = s->acts.allocator = &heap;
    tdi_receiver_take(&s->channel, &packet);
    while (tdi_receiver_next(&s->channel, &kind, &whole)) {
        if (kind == TDI_WELCOME) {
            s->player = (uint32_t)tdi_take_varint(&whole);
            s->input = TD_DEFAULTS(td_input);
            tdi_take(&whole, &(tdi_ticket){0}, sizeof(tdi_ticket));
            tdi_take_bytes(&whole);
        }
        if (kind != TDI_RECORD_MESSAGE) {
            take_update(s, &whole);
        }
    }
}

// Returns whether the input has changed.
static bool add_act(stand_in *s, const td_input *input, tdi_writer *scratch) {
    const td_trait *trait = TD_TRAIT_OF(td_input);
    td_field_set changed = tdi_differing_fields(scratch, trait, &s->input, input);
    if (tdi_is_empty_set(changed)) {
        return false;
    }
    const tdi_wire_trait *sent = s->wire->traits.items;
    while (strcmp(sent->trait->name, trait->name) != 0) {
        sent++;
    }
    tdi_writer_clear(scratch);
    tdi_put_varint(scratch, sent->number);
    tdi_put_exact(scratch, trait, input, changed);
    tdi_put_varint(&s->acts, (uint64_t)s->step);
    tdi_put_bytes(&s->acts, tdi_written(scratch));
    s->input = *input;
    return true;
}

static void put_report(stand_in *s, tdi_writer *report, tdi_writer *scratch) {
    tdi_put_u8(report, TDI_REPORT);
    tdi_put_varint(report, ++s->reports);
    tdi_put_varint(report, s->frame);
    tdi_put_receipt(report, s->channel.receipt);
    tdi_writer_clear(scratch);
    tdi_put_varint(scratch, (uint64_t)s->step);
    tdi_put_signed(scratch, 0);
    tdi_put_varint(scratch, s->first_act);
    for (tdi_cursor acts = tdi_cursor_over(tdi_written(&s->acts)); acts.left;) {
        tdi_put_varint(scratch, (uint64_t)s->step + 1 - tdi_take_varint(&acts));
        tdi_put_bytes(scratch, tdi_take_bytes(&acts));
    }
    tdi_put_bytes(report, tdi_written(scratch));
    tdi_put_varint(report, 0);
    tdi_put_journal(report, &s->journal, TDI_REPORT_SHARE / 2, scratch);
}

void stand_in_step(stand_in *s, const td_input *input) {
    static tdi_writer message = {.allocator = &heap}, scratch = {.allocator = &heap};
    tdi_writer_clear(&message);
    if (s->player) {
        s->step++;
        bool has_acted = add_act(s, input, &scratch);
        if (has_acted || s->reported_entries < tdi_journal_end(&s->journal) || s->ticks >= s->report_due) {
            put_report(s, &message, &scratch);
            s->reported_entries = tdi_journal_end(&s->journal);
            s->report_due = s->ticks + TDI_STEPS_PER_FRAME;
        }
    } else if (s->ticks % HELLO_STEPS == 0) {
        tdi_put_hello(&message, &(tdi_hello){.version = TDI_WIRE_VERSION, .digest = s->wire->digest});
    }
    s->ticks++;
    if (message.size) {
        s->send.write(s->send.context, tdi_written(&message));
    }
}
