// A client's greeting, and the messages that it receives. Each function fills `refusal` when it returns
// false.
#include "net/client_state.h"
#include "scene/content.h"

// Strings and events pile up until a step clears them. Past this many bytes, messages are dropped as if lost.
#define MAX_BYTES_BETWEEN_STEPS (1 << 20)

bool tdi_client_fail_damaged(tdi_client *client) {
    return td_fail(&client->refusal, TD_BAD_DATA, "the room sent a message that this client cannot read");
}

void tdi_client_put_hello(tdi_client *client) {
    tdi_put_hello(&client->packet,
                  &(tdi_hello){TDI_WIRE_VERSION, client->wire.digest, client->def.ticket,
                               .resumes = client->world != NULL, .token = client->def.token});
}

void tdi_client_reconnect(tdi_client *client) {
    client->is_answered = false;
    if (!client->world) {
        // The room will begin another welcome.
        tdi_receiver_free(&client->channel);
    }
}

bool tdi_client_is_connected(const tdi_client *client) {
    return client->state == TDI_CLIENT_PLAYING && client->is_answered;
}

tdi_ticket tdi_client_ticket(const tdi_client *client) {
    return client->def.ticket;
}

tdi_ending tdi_client_ending(const tdi_client *client) {
    return client->ending;
}

static bool take_refusal(tdi_client *client, tdi_cursor *message) {
    tdi_ending ending;
    const char *reason = tdi_take_refusal(message, &ending);
    // A client that has only said hello is new already. This was meant for the one before it.
    if (ending == TDI_END_RESTART && !client->world && !client->is_answered) {
        return true;
    }
    client->ending = ending;
    return td_fail(&client->refusal, TD_BAD_CALL, "%.400s", reason);
}

static bool take_welcome(tdi_client *client, tdi_cursor *message) {
    uint64_t player = tdi_take_varint(message);
    tdi_ticket ticket;
    tdi_take(message, &ticket, sizeof ticket);
    td_bytes content = tdi_take_bytes(message);
    if (message->failed || !player || player >= TD_TO_ALL || client->world) {
        return tdi_client_fail_damaged(client);
    }
    tdi_put(&client->content, content.data, content.size);
    if (client->content.failed) {
        return tdi_out_of_memory(&client->refusal);
    }
    if (!tdi_content_check(content, &client->refusal)) {
        return false;
    }
    // The room's seed stays in the room, where it decides outcomes.
    client->world =
        td_world_create(TD_WORLD_DEF(.game = client->def.game, .role = TD_ROLE_CLIENT,
                                     .content = tdi_written(&client->content), .seed = player,
                                     .local_player = (uint32_t)player, .allocator = client->def.allocator),
                        &client->refusal);
    if (!client->world || !tdi_client_take_first_update(client, message)) {
        return false;
    }
    client->def.ticket = ticket;
    client->state = TDI_CLIENT_PLAYING;
    return true;
}

static bool take_whole(tdi_client *client, uint8_t kind, tdi_cursor *message) {
    switch (kind) {
    case TDI_DEFINITIONS:
        client->ending = TDI_END_OTHER_BUILD;
        return tdi_fail_definitions(&client->wire, (td_bytes){message->at, message->left}, &client->refusal);
    case TDI_WELCOME:
        return take_welcome(client, message);
    case TDI_UPDATE:
        return client->world ? tdi_client_take_update(client, message) : tdi_client_fail_damaged(client);
    case TDI_RECORD_MESSAGE:
        return (client->world &&
                tdi_replica_keep_record(&client->mirror, (td_bytes){message->at, message->left})) ||
               tdi_client_fail_damaged(client);
    default:
        return tdi_client_fail_damaged(client);
    }
}

static bool take_packet(tdi_client *client, bool is_opening, tdi_cursor *packet) {
    // Without a world, other packets were meant for the client that had this connection before, and so was
    // the opening that brought this one's ticket.
    uint64_t opening = is_opening ? tdi_take_varint(packet) : client->channel.opening;
    uint64_t welcomes = client->def.ticket.welcomes;
    bool is_stale = !is_opening || (welcomes && opening == welcomes + 1);
    if (client->world ? opening != client->channel.opening : is_stale) {
        return true;
    }
    if (opening != client->channel.opening) {
        tdi_receiver_free(&client->channel);
        client->channel.opening = opening;
    }
    client->is_answered = true;
    tdi_receiver_take(&client->channel, packet);
    bool ok = !packet->failed || tdi_client_fail_damaged(client);
    uint8_t kind;
    for (tdi_cursor message; ok && tdi_receiver_next(&client->channel, &kind, &message);) {
        ok = client->channel.message.failed ? tdi_out_of_memory(&client->refusal)
                                            : take_whole(client, kind, &message);
    }
    return ok;
}

void tdi_client_receive(tdi_client *client, td_bytes message) {
    bool is_flooded = client->bytes_in - client->bytes_at_step > MAX_BYTES_BETWEEN_STEPS;
    client->bytes_in += message.size;
    tdi_cursor cursor = tdi_cursor_over(message);
    uint8_t kind = message.size <= TDI_MAX_PACKET ? tdi_take_u8(&cursor) : 0;
    if (client->state == TDI_CLIENT_REFUSED || (is_flooded && kind != TDI_REFUSAL)) {
        return;
    }
    bool ok = kind == TDI_PACKET || kind == TDI_OPENING ? take_packet(client, kind == TDI_OPENING, &cursor)
              : kind == TDI_REFUSAL                     ? take_refusal(client, &cursor)
                                                        : tdi_client_fail_damaged(client);
    if (!ok) {
        client->state = TDI_CLIENT_REFUSED;
    }
}
