// What a client does with each update from its room.
#include "net/client_state.h"
#include "step/runtime.h"

static bool take_need(tdi_clock *clock, td_bytes section) {
    if (!section.size) {
        return true;
    }
    tdi_cursor cursor = tdi_cursor_over(section);
    int64_t need = tdi_take_signed(&cursor);
    bool is_sound = !cursor.failed && need >= -TDI_MAX_STEP && need <= TDI_MAX_STEP;
    if (is_sound) {
        tdi_clock_note_need(clock, need);
    }
    return is_sound;
}

static bool apply(tdi_client *client, tdi_cursor *update) {
    tdi_mirror *mirror = &client->mirror;
    bool is_first = !mirror->frame;
    tdi_rollback_before_update(&client->rollback);
    tdi_outbox_before_update(&client->outbox);
    if (!tdi_mirror_apply(mirror, update)) {
        return false;
    }
    if (is_first) {
        tdi_runtime_of(client->world)->number = mirror->step;
    }
    tdi_outbox_after_update(&client->outbox, mirror->entries_done, mirror->step);
    tdi_acts_confirm(&client->acts, mirror->acts_done);
    return take_need(&client->clock, mirror->clock) &&
           tdi_rollback_after_update(&client->rollback, mirror->step, mirror->predicted);
}

bool tdi_client_take_update(tdi_client *client, tdi_cursor *update) {
    return apply(client, update) ||
           (td_world_check(client->world, &client->refusal) && tdi_client_fail_damaged(client));
}

// Inputs are never streamed, so the client gives its own seat their defaults.
static void add_inputs(const tdi_client *client) {
    td_entity seat = td_seat(client->world, td_local_player(client->world));
    for (uint32_t i = 0; i < client->wire.traits.count; i++) {
        if (client->wire.traits.items[i].route == TDI_ROUTE_INPUT) {
            td_add(client->world, seat, client->wire.traits.items[i].trait->declared);
        }
    }
}

bool tdi_client_take_first_update(tdi_client *client, tdi_cursor *update) {
    client->mirror.world = client->acts.world = client->outbox.world = client->world;
    if (!tdi_rollback_open(&client->rollback, client->world, &client->wire)) {
        return tdi_out_of_memory(&client->refusal);
    }
    if (!tdi_client_take_update(client, update)) {
        return false;
    }
    add_inputs(client);
    return true;
}
