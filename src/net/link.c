#include "net/link.h"

#include "base/hash.h"

static bool connect_peer(tdi_link *link, td_error *error) {
    link->peer = tdi_host_connect(link->host, tdi_line_sink(&link->down), link->player);
    return link->peer || tdi_out_of_memory(error);
}

static tdi_client *make_client(tdi_link *link, tdi_ticket ticket, td_error *error) {
    return tdi_client_create(&(tdi_client_def){link->game, tdi_line_sink(&link->up),
                                               .allocator = *link->up.allocator, .ticket = ticket,
                                               .token = link->token},
                             error);
}

bool tdi_link_open(tdi_link *link, const tdi_link_def *def, td_error *error) {
    tdi_line line = {.allocator = def->allocator, .quality = def->quality};
    *link = (tdi_link){.host = def->host,
                       .game = def->game,
                       .player = def->player,
                       .token = def->token,
                       .up = line,
                       .down = line};
    link->up.random = tdi_hash_text("up", def->seed);
    link->down.random = tdi_hash_text("down", def->seed);
    return connect_peer(link, error) && (link->client = make_client(link, (tdi_ticket){0}, error));
}

void tdi_link_drop(tdi_link *link) {
    if (link->peer) {
        tdi_host_drop(link->host, link->peer);
    }
    link->peer = NULL;
    link->up.parcels.count = link->down.parcels.count = 0;
}

bool tdi_link_reconnect(tdi_link *link, bool renews_client, td_error *error) {
    tdi_link_drop(link);
    if (renews_client) {
        tdi_client *client = make_client(link, tdi_client_ticket(link->client), error);
        if (!client) {
            return false;
        }
        tdi_client_destroy(link->client);
        link->client = client;
    } else {
        tdi_client_reconnect(link->client);
    }
    return connect_peer(link, error);
}

void tdi_link_close(tdi_link *link) {
    if (!link->host) {
        return;
    }
    if (link->peer) {
        tdi_host_disconnect(link->host, link->peer);
    }
    tdi_client_destroy(link->client);
    tdi_line_free(&link->up);
    tdi_line_free(&link->down);
    *link = (tdi_link){0};
}

void tdi_link_reach_host(tdi_link *link) {
    for (td_bytes message; tdi_line_take(&link->up, &message);) {
        tdi_host_receive(link->host, link->peer, message);
    }
}

void tdi_link_pass_time(tdi_link *link) {
    link->up.now++;
    link->down.now++;
}

bool tdi_link_step(tdi_link *link, const td_input *input, td_error *error) {
    bool ok = tdi_client_step(link->client, input, error);
    tdi_link_reach_host(link);
    return ok;
}

void tdi_link_deliver(tdi_link *link) {
    for (td_bytes message; tdi_line_take(&link->down, &message);) {
        tdi_client_receive(link->client, message);
    }
    tdi_link_pass_time(link);
}
