// A client's life, and its update.
#include "base/error.h"
#include "client/state.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

#define MOST_STEPS_AT_ONCE 30 // The rest of a longer stall is dropped.
#define SPACES " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// ---- Who the player is

// Without what surrounds text that was pasted, or read from a file. NULL is "".
static td_bytes trimmed(const char *text) {
    text = text ? text : "";
    text += strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length && strchr(SPACES, text[length - 1])) {
        length--;
    }
    return (td_bytes){(const uint8_t *)text, length};
}

static td_bytes token_in(const char *link) {
    for (const char *item = link ? strchr(link, '#') : NULL; item; item = strchr(item + 1, '&')) {
        if (strncmp(item + 1, "token=", strlen("token=")) == 0) {
            const char *token = item + 1 + strlen("token=");
            return (td_bytes){(const uint8_t *)token, strcspn(token, "&" SPACES)};
        }
    }
    return trimmed(NULL);
}

static bool keep_token(td_client *client, const char *prefix, td_bytes text, td_error *error) {
    size_t limit = TDI_MAX_JOIN_TOKEN - strlen(prefix);
    if (text.size > limit) {
        return td_fail(error, TD_BAD_DATA, "%s may have at most %zu bytes, and this one has %zu",
                       *prefix ? "a guest secret" : "a join token", limit, text.size);
    }
    (void)snprintf(client->token, sizeof client->token, "%s%.*s", prefix, (int)text.size, text.data);
    return true;
}

bool td_client_set_token(td_client *client, const char *token, td_error *error) {
    td_bytes text = trimmed(token);
    return text.size ? keep_token(client, "", text, error)
                     : td_fail(error, TD_BAD_DATA, "the join token is empty");
}

static bool take_papers(td_client *client, const td_client_def *def, td_error *error) {
    if (def->ticket.size && def->ticket.size != sizeof client->ticket) {
        return td_fail(error, TD_BAD_DATA, "the ticket has %zu bytes, and td_client_ticket gives %zu",
                       def->ticket.size, sizeof client->ticket);
    }
    if (def->ticket.size) {
        memcpy(&client->ticket, def->ticket.data, sizeof client->ticket);
    }
    td_bytes token = trimmed(def->token), secret = trimmed(def->guest_secret);
    token = token.size ? token : token_in(def->link);
    return token.size || !secret.size ? keep_token(client, "", token, error)
                                      : keep_token(client, TDI_GUEST_TOKEN, secret, error);
}

td_bytes td_client_ticket(const td_client *client) {
    bool is_none = tdi_is_same_seat(&client->ticket, &(tdi_ticket){0});
    return is_none ? (td_bytes){0} : (td_bytes){(const uint8_t *)&client->ticket, sizeof client->ticket};
}

bool td_invent_guest_secret(char secret[TD_GUEST_SECRET_SIZE], td_error *error) {
    uint8_t bits[TD_GUEST_SECRET_SIZE / 2];
    if (getentropy(bits, sizeof bits) != 0) {
        return td_fail(error, TD_IO_FAILED, "the system gave no random bytes: %s", strerror(errno));
    }
    for (size_t i = 0; i < sizeof bits; i++) {
        (void)snprintf(secret + 2 * i, 3, "%02x", bits[i]);
    }
    return true;
}

// ---- Its life

static bool take_carrier(td_client *client, const td_client_def *def, td_error *error) {
    td_carrier *carrier = &client->carrier;
    if (def->carrier) {
        tdi_copy_def(carrier, sizeof *carrier, def->carrier);
        return (carrier->open && carrier->poll && carrier->send && carrier->close) ||
               td_fail(error, TD_BAD_CALL,
                       "a carrier comes from TD_CARRIER, with open, poll, send and close");
    }
    client->websocket = tdi_websocket_create(trimmed(def->link), def->authorities, error);
    *carrier = tdi_websocket_carrier(client->websocket);
    return client->websocket != NULL;
}

td_client *td_client_create(const td_client_def *given, td_error *error) {
    td_client_def def;
    tdi_copy_def(&def, sizeof def, given);
    if (!def.game) {
        td_fail(error, TD_BAD_CALL, "a client needs a game: TD_CLIENT_DEF(.game = game, .link = link)");
        return NULL;
    }
    td_client *client = tdi_alloc(&def.allocator, sizeof *client);
    if (!client) {
        tdi_out_of_memory(error);
        return NULL;
    }
    client->game = def.game;
    client->allocator = def.allocator;
    client->status.reason = client->reason.message;
    client->heard.values.allocator = &client->allocator;
    tdi_picture_init(&client->picture, &client->allocator);
    if (!tdi_inputs_init(&client->inputs, def.game, &client->allocator, error) ||
        !take_papers(client, &def, error) || !take_carrier(client, &def, error)) {
        td_client_destroy(client);
        return NULL;
    }
    client->call = TDI_CALL_DUE;
    return client;
}

void td_client_destroy(td_client *client) {
    if (!client) {
        return;
    }
    td_allocator allocator = client->allocator;
    tdi_stop_client(client, TD_CAUSE_NONE, "");
    tdi_websocket_destroy(client->websocket);
    tdi_picture_free(&client->picture);
    tdi_client_destroy(client->shown);
    tdi_inputs_free(&client->inputs);
    TDI_FREE_ARRAY(&allocator, &client->heard.events);
    tdi_arena_free(&client->heard.values);
    tdi_free(&allocator, client);
}

const td_client_status *td_client_status_of(const td_client *client) {
    return &client->status;
}

td_world *td_client_world(const td_client *client) {
    return client->shown ? tdi_client_world(client->shown) : NULL;
}

bool tdi_keep_mistake(td_client *client, const td_error *error) {
    if (client->mistake.status == TD_OK) {
        client->mistake = *error;
    }
    return false;
}

// ---- The update

static bool show_new_world(td_client *client) {
    td_error error;
    bool is_shown = tdi_picture_show(&client->picture, tdi_client_world(client->speaking),
                                     tdi_client_content(client->speaking), &error);
    if (!is_shown) {
        tdi_stop_client(client, TD_CAUSE_FAULT, error.message);
        return tdi_keep_mistake(client, &error);
    }
    tdi_client_destroy(client->shown);
    client->shown = client->speaking;
    client->status.is_new_world = true;
    return true;
}

static void step(td_client *client) {
    tdi_client *speaking = client->speaking;
    bool has_world = tdi_client_state_of(speaking) == TDI_CLIENT_PLAYING;
    td_error error;
    tdi_inputs_give(&client->inputs, speaking);
    if (!tdi_client_step(speaking, NULL, &error)) {
        tdi_keep_mistake(client, &error);
    }
    if (has_world && (client->shown == speaking || show_new_world(client)) &&
        !tdi_stage_update(client->picture.stage, &error)) {
        tdi_keep_mistake(client, &error);
    }
    tdi_follow_answers(client);
}

static void run_due_steps(td_client *client, double seconds) {
    double steps = fmin(seconds * TD_STEPS_PER_SECOND, MOST_STEPS_AT_ONCE);
    client->steps_owed += client->call == TDI_CALL_OPEN ? tdi_client_stretch(client->speaking, steps) : steps;
    int due = (int)client->steps_owed;
    client->steps_owed -= due;
    for (int i = 0; i < due && i < MOST_STEPS_AT_ONCE; i++) {
        if (tdi_connection_allows_step(client)) {
            step(client);
        }
    }
}

bool td_client_update(td_client *client, double seconds, td_error *error) {
    td_client_status *status = &client->status;
    td_error cause;
    if (!(seconds >= 0)) {
        td_fail(&cause, TD_BAD_CALL, "an update takes the seconds since the last, and %g is no such time",
                seconds);
        tdi_keep_mistake(client, &cause);
        seconds = 0;
    }
    status->is_new_world = false;
    tdi_event_list_clear(&client->heard);
    tdi_picture_begin_frame(&client->picture);
    tdi_tend_connection(client, seconds);
    run_due_steps(client, seconds);
    tdi_picture_end_frame(&client->picture,
                          status->state == TD_CLIENT_PLAYING ? (float)client->steps_owed : 1);

    td_world *world = td_client_world(client);
    if (world) {
        status->player = td_local_player(world);
        status->character = TD_GET(world, td_seat(world, status->player), td_player).body;
    }
    cause = client->mistake;
    client->mistake = (td_error){0};
    return tdi_error_pass(error, &cause);
}
