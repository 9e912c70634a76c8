#include "room/bot.h"

#include "base/hash.h"
#include "net/protocol.h"
#include "room/door.h"
#include "schema/record.h"
#include "step/actions.h"
#include "step/game.h"

#include <tandem/controls.h>
#include <tandem/physics.h>

#define NS_PER_SECOND UINT64_C(1000000000)
#define SECONDS_UNHEARD 10

static void fail(tdi_bot *bot, const char *what, const char *why) {
    if (!bot->is_leaving) {
        td_fail(&bot->failure, TD_IO_FAILED, "%s: %.400s", what, why);
        tdi_bot_leave(bot);
    }
}

static void follow_client(tdi_bot *bot) {
    tdi_client_state state = tdi_client_state_of(bot->client);
    if (state == TDI_CLIENT_REFUSED) {
        fail(bot, bot->joined_at ? "turned out" : "refused", tdi_client_refusal(bot->client));
    } else if (state == TDI_CLIENT_PLAYING && !bot->joined_at) {
        bot->joined_at = uv_hrtime();
    }
}

// ---- Its socket

static void *on_open(void *context, tdi_socket *socket, const char *rest) {
    (void)rest;
    tdi_bot *bot = context;
    bot->socket = bot->is_leaving ? NULL : socket;
    return bot->socket ? bot : NULL;
}

static void on_message(void *context, td_bytes message, bool is_text) {
    (void)is_text;
    tdi_bot *bot = context;
    uint64_t now = uv_hrtime();
    if (bot->joined_at && now - bot->heard_at > bot->longest_wait) {
        bot->longest_wait = now - bot->heard_at;
    }
    bot->heard_at = now;
    tdi_client_receive(bot->client, message);
    follow_client(bot);
}

static void on_close(void *context, uint16_t code) {
    (void)code;
    tdi_bot *bot = context;
    bot->socket = NULL;
    fail(bot, "cut off", "the connection ended");
}

static void on_failure(void *context, const char *reason) {
    fail(context, "could not connect", reason);
}

static bool send_message(void *context, td_bytes message) {
    const tdi_bot *bot = context;
    return bot->socket && tdi_socket_send(bot->socket, message, false);
}

void tdi_bot_start(tdi_bot *bot, const tdi_bot_def *def, tdi_dialer *dialer, const tdi_room_url *url) {
    *bot = (tdi_bot){.def = *def,
                     .call = {.channel = {.context = bot,
                                          .max_message = TDI_MAX_PACKET,
                                          .max_queue = TDI_MAX_SOCKET_QUEUE,
                                          .open = on_open,
                                          .receive = on_message,
                                          .close = on_close},
                              .fail = on_failure},
                     .started_at = uv_hrtime()};
    bot->client = tdi_client_create(
        &(tdi_client_def){
            .game = def->game, .send = {send_message, bot}, .token = def->token, .is_lossless = true},
        &bot->failure);
    bot->is_leaving = !bot->client;
    if (bot->client) {
        tdi_dial(dialer, url, &bot->call);
    }
}

void tdi_bot_leave(tdi_bot *bot) {
    bot->is_leaving = true;
    if (bot->socket) {
        tdi_socket_end(bot->socket, TDI_CLOSE_LEAVING, "");
    }
}

void tdi_bot_drop(tdi_bot *bot) {
    bot->is_leaving = true;
    if (bot->socket) {
        shutdown(lws_get_socket_fd(bot->socket->wsi), SHUT_RDWR);
    }
}

void tdi_bot_free(tdi_bot *bot) {
    tdi_client_destroy(bot->client);
}

// ---- Playing

static uint32_t roll(tdi_bot *bot, uint32_t sides) {
    bot->def.seed = tdi_hash_u64(bot->def.seed, 1);
    return (uint32_t)(bot->def.seed >> 32) % sides;
}

// Holds each boolean of the game's own inputs, or lets it go.
static void press_own_buttons(tdi_bot *bot) {
    const tdi_schema *schema = &bot->def.game->schema;
    for (uint32_t id = 0; id < schema->traits.count; id++) {
        const td_trait *input = schema->traits.items[id].declared;
        bool is_own = (input->flags & TD_TRAIT_INPUT) && !tdi_same_declaration(input, TD_TRAIT_OF(td_input));
        for (uint32_t i = 0; is_own && i < input->field_count; i++) {
            if (input->fields[i].type->kind == TD_KIND_BOOL && input->fields[i].arity == TD_ARITY_ONE) {
                TDI_RECORD(record, input);
                tdi_client_set_input(bot->client, tdi_action_props((tdi_action){input, i}, roll(bot, 2),
                                                                   record, &(td_field_set){0}));
            }
        }
    }
}

static bool is_nobodys(td_world *world, td_entity entity, void *context) {
    (void)context;
    return !TD_HAS(world, entity, td_control);
}

// In a game that lists td_pointer, it looks at the nearest walker that no player controls.
static void point(tdi_bot *bot) {
    td_world *world = tdi_client_world(bot->client);
    if (!world || !td_find_trait(world, TD_TRAIT_OF(td_pointer)->name) ||
        !td_find_trait(world, TD_TRAIT_OF(td_body)->name)) {
        return;
    }
    td_entity body = TD_GET(world, td_seat(world, td_local_player(world)), td_player).body;
    td_vec3 from = TD_GET(world, body, td_transform).position;
    td_entity target =
        td_nearest(world, from, TD_SEARCH(.having = TD_TRAIT_OF(td_body), .filter = is_nobodys)).entity;
    if (td_is_none(target)) {
        return;
    }
    td_pose pose;
    td_vec3 at = td_get(world, target, TD_TRAIT_OF(td_pose), &pose)
                     ? pose.position
                     : TD_GET(world, target, td_transform).position;
    at.y += TD_GET(world, target, td_body).height / 2;
    bot->input.yaw = td_atan2(from.x - at.x, from.z - at.z);
    tdi_client_set_input(bot->client, TD_PROPS(td_pointer, .from = from, .at = at));
}

// It holds one of the eight directions, or none, for up to two seconds, and may tap a button as it turns.
static void wander(tdi_bot *bot) {
    td_input *input = &bot->input;
    bool turns = bot->steps_to_turn-- == 0;
    if (turns) {
        bot->steps_to_turn = 15 + roll(bot, 105);
        input->moveX = (float)roll(bot, 3) - 1;
        input->moveZ = (float)roll(bot, 3) - 1;
        press_own_buttons(bot);
    }
    point(bot);
    input->jump = turns && roll(bot, 3) == 0;
    input->interact = turns && roll(bot, 6) == 0;
    input->action = turns && roll(bot, 6) == 0;
}

void tdi_bot_step(tdi_bot *bot) {
    if (bot->is_leaving || !bot->client) {
        return;
    }
    uint64_t now = uv_hrtime();
    if (!bot->joined_at && now - bot->started_at > TDI_SECONDS_TO_JOIN * NS_PER_SECOND) {
        fail(bot, "could not join", "the room did not answer in time");
    } else if (bot->joined_at && now - bot->heard_at > SECONDS_UNHEARD * NS_PER_SECOND) {
        fail(bot, "cut off", "the room stopped sending");
    } else if (bot->socket) {
        if (bot->joined_at && !bot->def.stands_still) {
            wander(bot);
        }
        td_error error;
        if (!tdi_client_step(bot->client, &bot->input, &error)) {
            fail(bot, "a step failed", error.message);
        }
        follow_client(bot);
    }
}
