// Joining a room, and staying in it through lost connections. page/src/play/room.ts has the same rules.
#include "base/hash.h"
#include "client/state.h"

#include <math.h>

#define FIRST_WAIT 0.25 // Seconds.
#define LONGEST_WAIT 8.0
#define TRIES_TO_JOIN 4
#define TRIES_TO_RETURN 40 // About four minutes.
#define SECONDS_UNHEARD 10

static void set_state(td_client *client, td_client_state state, td_cause cause, const char *reason) {
    td_error text;
    td_fail(&text, TD_IO_FAILED, "%s", reason);
    client->reason = text;
    client->status.state = state;
    client->status.cause = cause;
    tdi_inputs_forget(&client->inputs, TDI_TAPPED);
}

static void set_waiting(td_client *client, td_cause cause, const char *reason) {
    set_state(client, client->has_played ? TD_CLIENT_RECONNECTING : TD_CLIENT_JOINING, cause, reason);
}

static bool is_calling(const td_client *client) {
    return client->call == TDI_CALL_OPENING || client->call == TDI_CALL_OPEN;
}

static void hang_up(td_client *client, bool is_leaving) {
    if (is_calling(client)) {
        client->carrier.close(client->carrier.context, is_leaving);
    }
    client->call = TDI_CALL_NONE;
}

// ---- The tdi_client that speaks for the player

static bool send_message(void *context, td_bytes message) {
    td_client *client = context;
    client->status.bytes_out += message.size;
    client->carrier.send(client->carrier.context, message);
    return true;
}

static bool take_message(void *context, td_bytes message) {
    td_client *client = context;
    client->status.bytes_in += message.size;
    client->steps_unheard = 0;
    tdi_client_receive(client->speaking, message);
    return true;
}

static void dismiss_speaker(td_client *client) {
    if (client->speaking != client->shown) {
        tdi_client_destroy(client->speaking);
    }
    client->speaking = NULL;
}

void tdi_stop_client(td_client *client, td_cause cause, const char *reason) {
    set_state(client, TD_CLIENT_STOPPED, cause, reason);
    hang_up(client, cause == TD_CAUSE_LEFT);
    dismiss_speaker(client);
    client->has_played = false;
    client->failures = 0;
}

static bool appoint_speaker(td_client *client) {
    td_error error;
    client->speaking = tdi_client_create(&(tdi_client_def){.game = client->game,
                                                           .send = {send_message, client},
                                                           .allocator = client->allocator,
                                                           .ticket = client->ticket,
                                                           .token = client->token,
                                                           .is_lossless = client->carrier.is_lossless,
                                                           .after_step = tdi_hear_events,
                                                           .context = client},
                                         &error);
    if (!client->speaking) {
        tdi_stop_client(client, TD_CAUSE_FAULT, error.message);
        return tdi_keep_mistake(client, &error);
    }
    return true;
}

// ---- Calls

// The spread keeps a server's players from all returning at once. Their tickets are random.
static double back_off(const td_client *client) {
    double spread =
        (double)(tdi_hash(&client->ticket, sizeof client->ticket, client->failures) % 1024) / 1024;
    return fmin(ldexp(FIRST_WAIT, (int)client->failures - 1), LONGEST_WAIT) * (1 - spread / 4);
}

static void call_later(td_client *client, td_cause cause, const char *reason) {
    if (++client->failures >= (client->has_played ? TRIES_TO_RETURN : TRIES_TO_JOIN)) {
        tdi_stop_client(client, cause, reason);
        return;
    }
    set_waiting(client, cause, reason);
    hang_up(client, false);
    client->call = TDI_CALL_DUE;
    client->seconds_to_call = back_off(client);
}

static void call_now(td_client *client) {
    if (client->speaking || appoint_speaker(client)) {
        tdi_client_reconnect(client->speaking);
        client->call = TDI_CALL_OPENING;
        client->steps_unheard = 0;
        client->carrier.open(client->carrier.context);
    }
}

void tdi_tend_connection(td_client *client, double seconds) {
    if (client->call == TDI_CALL_DUE && (client->seconds_to_call -= seconds) <= 0) {
        call_now(client);
    }
    if (!is_calling(client)) {
        tdi_websocket_tidy(client->websocket);
        return;
    }
    td_error why = {.message = "the connection was lost"};
    td_carrier_state state =
        client->carrier.poll(client->carrier.context, (td_sink){take_message, client}, &why);
    client->call = state == TD_CARRIER_OPEN ? TDI_CALL_OPEN : client->call;
    // A refusal says more than the close that follows it.
    tdi_follow_answers(client);
    if (state == TD_CARRIER_LOST && is_calling(client)) {
        call_later(client, TD_CAUSE_UNREACHABLE, why.message);
    }
}

bool tdi_connection_allows_step(td_client *client) {
    if (is_calling(client) && ++client->steps_unheard > SECONDS_UNHEARD * TD_STEPS_PER_SECOND) {
        call_later(client, TD_CAUSE_UNREACHABLE, "the room does not answer");
    }
    return client->call == TDI_CALL_OPEN;
}

// ---- The room's answers

static td_cause cause_of(tdi_ending ending) {
    static const td_cause causes[TDI_ENDING_COUNT] = {[TDI_END_FAULT] = TD_CAUSE_FAULT,
                                                      [TDI_END_OTHER_BUILD] = TD_CAUSE_OTHER_BUILD,
                                                      [TDI_END_FULL] = TD_CAUSE_FULL,
                                                      [TDI_END_NOT_ADMITTED] = TD_CAUSE_NOT_ADMITTED,
                                                      [TDI_END_TOO_LARGE] = TD_CAUSE_PAST_LIMIT,
                                                      [TDI_END_TOO_FAST] = TD_CAUSE_PAST_LIMIT,
                                                      [TDI_END_SILENT] = TD_CAUSE_SEAT_GONE,
                                                      [TDI_END_REPLACED] = TD_CAUSE_REPLACED,
                                                      [TDI_END_SEAT_GONE] = TD_CAUSE_SEAT_GONE,
                                                      [TDI_END_RESTART] = TD_CAUSE_RESTARTING,
                                                      [TDI_END_CLOSING] = TD_CAUSE_CLOSING};
    return causes[ending] ? causes[ending] : TD_CAUSE_FAULT;
}

static void take_refusal(td_client *client) {
    td_cause cause = cause_of(tdi_client_ending(client->speaking));
    const char *reason = tdi_client_refusal(client->speaking);
    if (cause == TD_CAUSE_RESTARTING) {
        set_waiting(client, cause, reason);
        dismiss_speaker(client);
        appoint_speaker(client);
    } else if (client->has_played && (cause == TD_CAUSE_SEAT_GONE || cause == TD_CAUSE_CLOSING)) {
        call_later(client, cause, reason);
        dismiss_speaker(client);
    } else {
        tdi_stop_client(client, cause, reason);
    }
}

void tdi_follow_answers(td_client *client) {
    const tdi_client *speaking = client->speaking;
    if (!speaking) {
        return;
    }
    client->ticket = tdi_client_ticket(speaking);
    if (tdi_client_state_of(speaking) == TDI_CLIENT_REFUSED) {
        take_refusal(client);
    } else if (client->status.state != TD_CLIENT_PLAYING && client->call == TDI_CALL_OPEN &&
               speaking == client->shown && tdi_client_is_connected(speaking)) {
        set_state(client, TD_CLIENT_PLAYING, TD_CAUSE_NONE, "");
        client->has_played = true;
        client->failures = 0;
    }
}

// ---- What the program asks for

void td_client_leave(td_client *client) {
    tdi_stop_client(client, TD_CAUSE_LEFT, "the player has left");
    client->ticket = (tdi_ticket){0};
}

void td_client_join_again(td_client *client) {
    if (client->call == TDI_CALL_NONE) {
        set_waiting(client, TD_CAUSE_NONE, "");
        client->call = TDI_CALL_DUE;
    }
    client->seconds_to_call = 0;
}
