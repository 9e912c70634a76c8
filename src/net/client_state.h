// The inside of a client, shared by client.c (its life), client_connection.c (greeting and messages),
// client_update.c (the room's updates) and client_step.c (stepping and reports).
#pragma once

#include "net/acts.h"
#include "net/channel.h"
#include "net/client.h"
#include "net/clock.h"
#include "net/mirror.h"
#include "net/outbox.h"
#include "net/riders.h"
#include "net/rollback.h"

struct tdi_client {
    tdi_client_def def;
    tdi_client_state state;
    td_error refusal;
    tdi_ending ending;
    bool is_answered; // On this connection. Until then it says hello.
    tdi_wire wire;
    td_world *world;
    tdi_writer content;
    tdi_mirror mirror;
    tdi_clock clock;
    tdi_rollback rollback;
    tdi_acts acts;
    tdi_outbox outbox;
    tdi_riders riders;
    tdi_receiver channel;
    tdi_writer packet;
    uint64_t steps, reports;
    uint64_t report_due; // The value of `steps` by which it reports again, news or not.
    uint64_t bytes_in, bytes_out, bytes_at_step;
};

// Each of these three fills `refusal` when it returns false.

bool tdi_client_fail_damaged(tdi_client *client);

// Takes what follows an update's first byte.
bool tdi_client_take_update(tdi_client *client, tdi_cursor *update);

// Starts to follow the room in a new `world`, from the update in its welcome.
bool tdi_client_take_first_update(tdi_client *client, tdi_cursor *update);

// Writes a hello to `packet`.
void tdi_client_put_hello(tdi_client *client);
