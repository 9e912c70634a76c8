#include "net/client_state.h"
#include "step/game.h"

tdi_client *tdi_client_create(const tdi_client_def *def, td_error *error) {
    tdi_client *client = tdi_alloc(&def->allocator, sizeof *client);
    if (!client) {
        tdi_out_of_memory(error);
        return NULL;
    }
    tdi_writer empty = {.allocator = &client->def.allocator};
    *client = (tdi_client){.def = *def,
                           .content = empty,
                           .mirror = {.wire = &client->wire},
                           .acts = {.wire = &client->wire, .queue = empty, .inputs = empty, .scratch = empty},
                           .outbox = tdi_empty_outbox(&client->wire, empty.allocator),
                           .channel = {.message = empty},
                           .packet = empty};
    if (!tdi_wire_build(&def->allocator, &client->wire, &def->game->schema)) {
        tdi_client_destroy(client);
        tdi_out_of_memory(error);
        return NULL;
    }
    return client;
}

void tdi_client_destroy(tdi_client *client) {
    if (!client) {
        return;
    }
    td_allocator allocator = client->def.allocator;
    tdi_rollback_free(&client->rollback);
    if (client->world) {
        td_world_destroy(client->world);
    }
    tdi_mirror_free(&client->mirror, &allocator);
    tdi_acts_free(&client->acts);
    tdi_outbox_free(&client->outbox);
    tdi_riders_free(&client->riders, &allocator);
    tdi_wire_free(&allocator, &client->wire);
    tdi_writer_free(&client->content);
    tdi_receiver_free(&client->channel);
    tdi_writer_free(&client->packet);
    tdi_free(&allocator, client);
}

tdi_client_state tdi_client_state_of(const tdi_client *client) {
    return client->state;
}

const char *tdi_client_refusal(const tdi_client *client) {
    return client->state == TDI_CLIENT_REFUSED ? client->refusal.message : "";
}

td_world *tdi_client_world(const tdi_client *client) {
    return client->world;
}

td_bytes tdi_client_content(const tdi_client *client) {
    return client->world ? tdi_written(&client->content) : (td_bytes){0};
}

td_client_stats tdi_client_stats_of(const tdi_client *client) {
    return (td_client_stats){.bytes_in = client->bytes_in,
                             .bytes_out = client->bytes_out,
                             .corrections = client->mirror.corrections + client->outbox.motion.set_backs +
                                            client->rollback.corrections,
                             .replayed_steps = client->rollback.replayed_steps};
}
