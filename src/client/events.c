// The events that a program sends to its room, and those that it hears.
#include "client/state.h"
#include "schema/named.h"
#include "schema/record.h"
#include "step/game.h"

// NULL, with the mistake kept, unless it is one of the game's events.
static const tdi_trait *find_event(td_client *client, const td_trait *type) {
    td_error error;
    const tdi_trait *listed = tdi_game_find_trait(client->game, type, &error);
    if (listed && (listed->flags & TD_TRAIT_EVENT)) {
        return listed;
    }
    if (listed) {
        td_fail(&error, TD_BAD_CALL, "'%s' is a trait; declare an event with TD_EVENT", tdi_title(type));
    }
    tdi_keep_mistake(client, &error);
    return NULL;
}

bool td_client_send(td_client *client, td_props event) {
    const tdi_trait *listed = find_event(client, event.trait);
    if (!listed) {
        return false;
    }
    td_error error;
    if (!listed->name || !(listed->flags & TD_TRAIT_FROM_CLIENTS) || (listed->flags & TD_TRAIT_LOCAL)) {
        td_fail(&error, TD_BAD_CALL, "a client may send '%s' only if it is TD_FROM_CLIENTS, and not TD_LOCAL",
                tdi_title(event.trait));
        return tdi_keep_mistake(client, &error);
    }
    TDI_RECORD(record, event.trait);
    if (!tdi_props_resolve(event, record, NULL, &error) ||
        !tdi_check_fields(event.trait, record, TDI_ALL_FIELDS, &error)) {
        return tdi_keep_mistake(client, &error);
    }
    if (!client->shown || client->shown != client->speaking) {
        return false;
    }
    tdi_client_send_event(client->shown, listed->declared, record);
    return td_world_check(td_client_world(client), &error) || tdi_keep_mistake(client, &error);
}

void tdi_hear_events(void *context, td_world *world) {
    td_client *client = context;
    const tdi_event_list *last = tdi_last_events(world);
    for (uint32_t i = 0; i < last->events.count; i++) {
        const tdi_event *event = &last->events.items[i];
        bool is_local = client->game->schema.traits.items[event->trait_id].flags & TD_TRAIT_LOCAL;
        bool is_audible = is_local || event->to == TD_TO_ALL || event->to == td_local_player(world);
        td_error error;
        if (is_audible && !tdi_event_list_add(world, &client->heard, *event)) {
            tdi_out_of_memory(&error);
            tdi_keep_mistake(client, &error);
        }
    }
}

bool td_client_next_event(td_client *client, td_event_cursor *cursor, const td_trait *type, void *record) {
    const tdi_trait *wanted = find_event(client, type);
    while (wanted && cursor->next_ < client->heard.events.count) {
        const tdi_event *event = &client->heard.events.items[cursor->next_++];
        if (event->trait_id == wanted->id) {
            tdi_cursor values = tdi_cursor_over(event->values);
            memcpy(record, type->defaults, type->record_size);
            cursor->sender = event->sender;
            return tdi_take_named(&values, type, record, NULL);
        }
    }
    return false;
}
