#include "net/schedule.h"

#include "net/codec.h"
#include "net/protocol.h"
#include "schema/record.h"

#include <tandem/player.h>

#define MAX_ACTS_PER_STEP 64

// Reports lost in a row that a client's lead is to cover. A longer gap is an outage, which no lead would.
#define MOST_MISSED 2

bool tdi_schedule_take(tdi_schedule *schedule, td_bytes section, uint64_t missed) {
    tdi_cursor cursor = tdi_cursor_over(section);
    uint64_t step = tdi_take_varint(&cursor);
    int64_t shift = tdi_take_signed(&cursor);
    uint64_t first = tdi_take_varint(&cursor);
    if (cursor.failed || step > TDI_MAX_STEP || shift > TDI_MAX_STEP || shift < -TDI_MAX_STEP ||
        first > schedule->acts_done) {
        return false;
    }
    for (; first < schedule->acts_done && cursor.left; first++) {
        tdi_take_varint(&cursor);
        tdi_take_bytes(&cursor);
    }
    tdi_writer_clear(&schedule->waiting);
    tdi_put(&schedule->waiting, cursor.at, cursor.left);
    schedule->reported_step = (int64_t)step;
    schedule->steady_step = (int64_t)step - shift - (int64_t)(missed < MOST_MISSED ? missed : MOST_MISSED);
    schedule->has_news = true;
    return !cursor.failed;
}

// Those of an input's `fields` that are buttons, or anything else that is not a real number.
static td_field_set buttons_among(const td_trait *trait, td_field_set fields) {
    td_field_set buttons = {0};
    for (uint32_t i = 0; i < trait->field_count; i++) {
        const td_type *type = trait->fields[i].type;
        if (tdi_in_set(fields, i) && !tdi_float_count(type) && type->kind != TD_KIND_F64) {
            tdi_add_to_set(&buttons, i);
        }
    }
    return buttons;
}

typedef struct submitted_act {
    const tdi_wire_trait *sent;
    td_field_set buttons;
} submitted_act;

// One player's acts in one step.
typedef struct intake {
    td_world *world;
    const tdi_wire *wire;
    uint32_t player;
    uint32_t count;
    submitted_act *acts; // Room for MAX_ACTS_PER_STEP.
} intake;

static bool sets_a_button_again(const intake *in, submitted_act act) {
    for (const submitted_act *earlier = in->acts; earlier < in->acts + in->count; earlier++) {
        if (earlier->sent == act.sent && (earlier->buttons.bits[0] & act.buttons.bits[0] ||
                                          earlier->buttons.bits[1] & act.buttons.bits[1])) {
            return true;
        }
    }
    return false;
}

// Returns false if the act must wait for the next step. A late press can be due together with its release,
// and the step would never see the press if both were submitted at once.
static bool submit_act(intake *in, tdi_cursor *act) {
    const tdi_wire_trait *sent = tdi_take_wire_trait(act, in->wire);
    if (!sent || sent->route < TDI_ROUTE_INPUT) {
        return tdi_cursor_fail(act);
    }
    const td_trait *trait = sent->trait->declared;
    TDI_RECORD(record, trait);
    td_field_set fields = tdi_take_exact(act, trait, record);
    submitted_act next = {.sent = sent};
    if (sent->route == TDI_ROUTE_INPUT) {
        next.buttons = buttons_among(trait, fields);
    }
    if (act->failed || in->count == MAX_ACTS_PER_STEP || sets_a_button_again(in, next)) {
        return false;
    }
    in->acts[in->count++] = next;
    td_props props = {trait, record, NULL, &fields};
    return sent->route == TDI_ROUTE_INPUT ? td_submit_input(in->world, in->player, props)
                                          : td_submit_event(in->world, in->player, props);
}

// Only the newest of the reports that came in one step is timed, so a burst after a stall is not late.
static void time_report(tdi_schedule *schedule, int64_t step) {
    int64_t need = step - schedule->steady_step;
    if (schedule->has_news && (!schedule->has_need || need > schedule->need)) {
        schedule->need = need;
        schedule->has_need = true;
    }
    schedule->has_news = false;
}

bool tdi_schedule_submit(tdi_schedule *schedule, td_world *world, const tdi_wire *wire, uint32_t player) {
    int64_t step = td_world_step_number(world) + 1;
    time_report(schedule, step);
    int64_t least_age = schedule->reported_step + 1 - step;
    tdi_cursor waiting = tdi_cursor_over(tdi_written(&schedule->waiting));
    if (!waiting.left) {
        return true;
    }
    submitted_act acts[MAX_ACTS_PER_STEP];
    for (intake in = {world, wire, player, 0, acts}; waiting.left; schedule->acts_done++) {
        tdi_cursor next = waiting;
        uint64_t age = tdi_take_varint(&next);
        tdi_cursor act = tdi_cursor_over(tdi_take_bytes(&next));
        bool is_due = least_age <= 0 || age >= (uint64_t)least_age;
        if (next.failed || !is_due || !submit_act(&in, &act)) {
            memmove(schedule->waiting.data, waiting.at, waiting.left);
            schedule->waiting.size = waiting.left;
            return !next.failed && !act.failed;
        }
        waiting = next;
    }
    schedule->waiting.size = 0;
    return true;
}

td_field_set tdi_schedule_fields_to_come(const tdi_schedule *schedule, const tdi_wire_trait *input) {
    td_field_set all = {0};
    for (tdi_cursor waiting = tdi_cursor_over(tdi_written(&schedule->waiting)); waiting.left;) {
        tdi_take_varint(&waiting);
        tdi_cursor act = tdi_cursor_over(tdi_take_bytes(&waiting));
        if (tdi_take_varint(&act) == input->number) {
            td_field_set fields =
                tdi_take_set(&(tdi_bit_reader){.bytes = &act}, input->trait->declared->field_count);
            all = tdi_set_union(all, fields);
        }
    }
    return all;
}

void tdi_put_need(tdi_writer *writer, tdi_schedule *schedule) {
    if (schedule->has_need) {
        tdi_put_signed(writer, schedule->need);
        schedule->has_need = false;
    }
}

void tdi_schedule_free(tdi_schedule *schedule) {
    tdi_writer_free(&schedule->waiting);
}
