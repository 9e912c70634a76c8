// A client's step, and the report that follows it.
#include "net/client_state.h"

#include <math.h>

#define HELLO_STEPS 12
#define MOST_STEPS_TO_CATCH_UP 60 // In one call. Any before those are skipped.

static void put_report(tdi_client *client) {
    tdi_put_u8(&client->packet, TDI_REPORT);
    tdi_put_varint(&client->packet, ++client->reports);
    tdi_put_varint(&client->packet, client->mirror.frame);
    tdi_put_receipt(&client->packet, client->channel.receipt);
    tdi_put_acts(&client->packet, &client->acts, llround(client->clock.shift));
    tdi_put_outbox(&client->packet, &client->outbox);
}

static bool send_what_is_due(tdi_client *client) {
    uint64_t step = client->steps++;
    bool is_answered = client->is_answered;
    tdi_writer_clear(&client->packet);
    if (!is_answered && step % HELLO_STEPS == 0) {
        tdi_client_put_hello(client);
    } else if (is_answered &&
               (client->acts.urgency || client->outbox.has_news || step >= client->report_due)) {
        put_report(client);
        client->report_due = step + TDI_STEPS_PER_FRAME;
        client->acts.urgency = client->def.is_lossless ? 0 : client->acts.urgency;
    }
    if (client->packet.failed) {
        return tdi_out_of_memory(&client->refusal);
    }
    if (client->packet.size) {
        client->bytes_out += client->packet.size;
        client->def.send.write(client->def.send.context, tdi_written(&client->packet));
    }
    return client->acts.queue.size <= TDI_MAX_ACT_BACKLOG ||
           td_fail(&client->refusal, TD_IO_FAILED,
                   "the room has stopped taking this client's input: more than %d MiB is waiting",
                   TDI_MAX_ACT_BACKLOG >> 20);
}

void tdi_client_set_input(tdi_client *client, td_props input) {
    if (client->state == TDI_CLIENT_PLAYING) {
        tdi_acts_set_input(&client->acts, input);
    }
}

void tdi_client_send_event(tdi_client *client, const td_trait *event, const void *record) {
    if (client->state == TDI_CLIENT_PLAYING) {
        tdi_acts_add_event(&client->acts, event, record);
    }
}

// `seen` is the step of the picture that the player is acting on.
static bool step_world(tdi_client *client, double seen, td_error *error) {
    tdi_acts_gather_inputs(&client->acts);
    tdi_rollback_before_step(&client->rollback);
    tdi_outbox_before_step(&client->outbox);
    bool ok = td_world_step(client->world, error);
    tdi_rollback_after_step(&client->rollback);
    tdi_acts_gather_events(&client->acts);
    tdi_outbox_gather(&client->outbox, seen);
    tdi_draw_riders(&client->riders, client->world, tdi_smoothing_shown_step(&client->mirror.smoothing));
    if (client->def.after_step) {
        client->def.after_step(client->def.context, client->world);
    }
    return ok && td_world_check(client->world, error);
}

// A client that is behind its last update holds that step's state already, so it runs only those after it.
static bool leap(tdi_client *client, td_error *error) {
    int64_t number = td_world_step_number(client->world);
    int64_t steps = tdi_clock_take_leap(&client->clock, number - client->mirror.step);
    int64_t behind = client->mirror.step - number;
    int64_t skipped = steps - MOST_STEPS_TO_CATCH_UP > behind ? steps - MOST_STEPS_TO_CATCH_UP : behind;
    skipped = steps < 0 ? steps : skipped;
    if (steps < 0 || skipped > 0) {
        tdi_rollback_renumber(&client->rollback, number + skipped);
        steps -= skipped;
    }
    bool ok = true;
    for (; steps > 0; steps--) {
        ok &= step_world(client, tdi_smoothing_shown_step(&client->mirror.smoothing), ok ? error : NULL);
    }
    return ok;
}

static bool play(tdi_client *client, const td_input *input, td_error *error) {
    bool has_leapt = leap(client, error);
    tdi_acts_set_input(&client->acts, (td_props){TD_TRAIT_OF(td_input), input, NULL, NULL});
    double seen = tdi_smoothing_shown_step(&client->mirror.smoothing);
    tdi_replica_tick(&client->mirror);
    return step_world(client, seen, has_leapt ? error : NULL) && has_leapt;
}

double tdi_client_stretch(tdi_client *client, double steps) {
    return tdi_clock_stretch(&client->clock, steps);
}

bool tdi_client_is_in_time(const tdi_client *client) {
    return tdi_clock_is_set(&client->clock) && td_world_step_number(client->world) >= client->mirror.step;
}

bool tdi_client_step(tdi_client *client, const td_input *input, td_error *error) {
    client->bytes_at_step = client->bytes_in;
    bool ok = client->state != TDI_CLIENT_PLAYING || play(client, input, error);
    if (client->state != TDI_CLIENT_REFUSED && !send_what_is_due(client)) {
        client->state = TDI_CLIENT_REFUSED;
    }
    return ok;
}
