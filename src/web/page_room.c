// Playing in a room: a client, whose messages page/src/play/room.ts carries.
#include "net/client.h"
#include "web/page.h"

#include <string.h>

typedef struct in_room {
    tdi_client *client;
    tdi_writer outbox; // What the last step sent, a section a message.
    tdi_cursor unsent; // Over the outbox.
    td_bytes message;  // The last that was taken from it.
    tdi_ticket ticket;
} in_room;

static bool queue_message(void *context, td_bytes message) {
    tdi_writer *outbox = context;
    size_t mark = tdi_begin_section(outbox);
    tdi_put(outbox, message.data, message.size);
    tdi_end_section(outbox, mark);
    return !outbox->failed;
}

static bool step(tdi_page *page, const td_input *input, td_error *error) {
    in_room *room = page->state;
    tdi_writer_clear(&room->outbox);
    bool stepped = tdi_client_step(room->client, input, error);
    room->unsent = tdi_cursor_over(tdi_written(&room->outbox));
    page->world = tdi_client_world(room->client);
    page->content = tdi_client_content(room->client);
    return stepped;
}

static void set_input(tdi_page *page, td_props input) {
    const in_room *room = page->state;
    tdi_client_set_input(room->client, input);
}

static void send_event(tdi_page *page, const td_trait *event, const void *record) {
    const in_room *room = page->state;
    tdi_client_send_event(room->client, event, record);
}

static const tdi_play play = {step, set_input, send_event};

// Makes the client. The inbox holds an earlier one's ticket, and a join token with a zero after it; either
// size may be 0. The exports below need this to have succeeded.
TDI_EXPORT("page_join") bool tdi_page_join(tdi_page *page, uint32_t ticket_size, uint32_t token_size) {
    in_room *room = tdi_page_begin(page, &play, sizeof *room);
    if (!room) {
        return false;
    }
    room->outbox.allocator = &tdi_page_heap;
    tdi_client_def def = {.game = page->game, .send = {queue_message, &room->outbox}, .is_lossless = true};
    const uint8_t *papers = tdi_page_keep_inbox(page, ticket_size + token_size).data;
    if (ticket_size == sizeof def.ticket) {
        memcpy(&def.ticket, papers, sizeof def.ticket);
    }
    def.token = token_size ? (const char *)papers + ticket_size : NULL;
    room->client = tdi_client_create(&def, &page->error);
    return room->client != NULL;
}

TDI_EXPORT("page_reconnect") void tdi_page_reconnect(tdi_page *page) {
    const in_room *room = page->state;
    tdi_client_reconnect(room->client);
}

TDI_EXPORT("page_stretch") double tdi_page_stretch(tdi_page *page, double steps) {
    const in_room *room = page->state;
    return tdi_client_stretch(room->client, steps);
}

TDI_EXPORT("page_is_connected") bool tdi_page_is_connected(const tdi_page *page) {
    const in_room *room = page->state;
    return tdi_client_is_connected(room->client);
}

TDI_EXPORT("page_ticket") const tdi_ticket *tdi_page_ticket(tdi_page *page) {
    in_room *room = page->state;
    room->ticket = tdi_client_ticket(room->client);
    return &room->ticket;
}

TDI_EXPORT("page_ticket_size") uint32_t tdi_page_ticket_size(void) {
    return sizeof(tdi_ticket);
}

// The name of the refusal's kind.
TDI_EXPORT("page_ending") const char *tdi_page_ending(const tdi_page *page) {
    const in_room *room = page->state;
    return tdi_ending_name(tdi_client_ending(room->client));
}

// Why the room turned the player away, or NULL.
TDI_EXPORT("page_refusal") const char *tdi_page_refusal(const tdi_page *page) {
    const in_room *room = page->state;
    return tdi_client_state_of(room->client) == TDI_CLIENT_REFUSED ? tdi_client_refusal(room->client) : NULL;
}

// Takes the message in the inbox.
TDI_EXPORT("page_receive") void tdi_page_receive(tdi_page *page, uint32_t size) {
    const in_room *room = page->state;
    tdi_client_receive(room->client, (td_bytes){page->inbox.items, size});
}

// The next message that the last step sent, or NULL.
TDI_EXPORT("page_next_message") const uint8_t *tdi_page_next_message(tdi_page *page) {
    in_room *room = page->state;
    room->message = room->unsent.left > 0 ? tdi_take_section(&room->unsent) : (td_bytes){0};
    return room->message.data;
}

TDI_EXPORT("page_message_size") uint32_t tdi_page_message_size(const tdi_page *page) {
    const in_room *room = page->state;
    return room->message.size;
}
