// Which mod hears of what a step did.
#include "step/events.h"
#include "mods/ownership.h"
#include "schema/named.h"

#include <string.h>
#include <tandem/contacts.h>
#include <tandem/player.h>
#include <tandem/plugins/behaviours.h>

static bool is_listening(const tdi_tenant *tenant) {
    return tenant && tenant->instance && !tenant->is_new;
}

static bool put_player(tdi_tenant *tenant, uint32_t player, tdi_datum *argument) {
    return (argument->u32 = tdi_issue_player(tenant, player, &tenant->fault)) != 0;
}

static bool put_subject(tdi_tenant *tenant, td_entity entity, tdi_datum *argument) {
    argument->subject.id = tdi_given_id(tenant, entity);
    return (argument->subject.handle = tdi_issue_handle(tenant, entity, &tenant->fault)) != 0;
}

// `player` is whose event it is, or 0. A tenant that could not take the arguments is stopped.
static void tell(tdi_tenant *tenant, tdi_export which, uint32_t player, bool has_arguments,
                 const tdi_datum *arguments) {
    tenant->player = player;
    if (has_arguments) {
        tdi_tell_tenant(tenant, which, arguments);
    } else {
        tdi_stop_tenant(tenant);
    }
    tenant->player = 0;
}

static void tell_of_player(tdi_tenant *tenant, tdi_export which, uint32_t player) {
    tdi_datum argument;
    tell(tenant, which, player, put_player(tenant, player, &argument), &argument);
}

static void tell_all_of_player(const tdi_mods *room, tdi_export which, uint32_t player) {
    for (uint32_t i = 0; i < room->count; i++) {
        if (is_listening(room->tenants[i])) {
            tell_of_player(room->tenants[i], which, player);
        }
    }
}

// No verb seats or unseats anyone, so the walk holds still.
void tdi_introduce_players(tdi_tenant *tenant) {
    TD_READ_EACH(tenant->room->world, it, TD_WITH(td_player, seat)) {
        if (tenant->instance) {
            tell_of_player(tenant, TDI_ON_JOIN, seat->number);
        }
    }
}

// The running mod that declared the entity's archetype, or NULL.
static tdi_tenant *declarer_of(const tdi_mods *room, td_entity whole, const tdi_archetype **archetype) {
    tdi_modded modded = TD_GET(room->world, whole, tdi_modded);
    for (uint32_t i = 0; *modded.declarer && i < room->count; i++) {
        tdi_tenant *tenant = room->tenants[i];
        if (is_listening(tenant) && strcmp(tenant->name, modded.declarer) == 0) {
            *archetype = tdi_find_archetype(tenant->mod, modded.archetype);
            return *archetype ? tenant : NULL;
        }
    }
    return NULL;
}

static void route_interaction(const tdi_mods *room, td_interacted used) {
    const tdi_archetype *archetype;
    td_entity target = tdi_whole_of(room->world, used.entity);
    tdi_tenant *tenant = declarer_of(room, target, &archetype);
    if (!tenant || !archetype->prompt) {
        return;
    }
    td_vec3 point = TD_GET(room->world, used.entity, td_transform).position;
    td_transform user;
    bool has_user = td_get(room->world, used.character, TD_TRAIT_OF(td_transform), &user);
    tdi_datum arguments[] = {
        {0}, {0}, {.vec3 = point}, {.f32 = has_user ? td_v3_distance(point, user.position) : 0}};
    tell(tenant, TDI_ON_INTERACT, used.player,
         put_player(tenant, used.player, &arguments[0]) && put_subject(tenant, target, &arguments[1]),
         arguments);
}

static void route_contact(const tdi_mods *room, td_entity target, td_entity other,
                          const td_contact *contact) {
    const tdi_archetype *archetype;
    tdi_tenant *tenant = td_same(target, other) ? NULL : declarer_of(room, target, &archetype);
    if (tenant && archetype->hears_contacts) {
        tdi_datum arguments[] = {{0}, {0}, {.vec3 = contact->point}, {.boolean = contact->began}};
        tell(tenant, TDI_ON_CONTACT, 0,
             put_subject(tenant, target, &arguments[0]) && put_subject(tenant, other, &arguments[1]),
             arguments);
    }
}

static void *decode(const tdi_event *event, const td_trait *trait, void *record) {
    tdi_cursor cursor = tdi_cursor_over(event->values);
    tdi_take_named(&cursor, trait, memcpy(record, trait->defaults, trait->record_size), NULL);
    return record;
}

#define DECODE(event, T) (*(T *)decode(event, TD_TRAIT_OF(T), &(T){0}))

void tdi_route_events(tdi_mods *room) {
    const tdi_event_list *last = tdi_last_events(room->world);
    for (uint32_t i = 0; i < last->events.count; i++) {
        const tdi_event *event = &last->events.items[i];
        if (event->trait_id == room->set->events.joined) {
            tell_all_of_player(room, TDI_ON_JOIN, DECODE(event, td_joined).player);
        } else if (event->trait_id == room->set->events.left) {
            tell_all_of_player(room, TDI_ON_LEAVE, DECODE(event, td_left).player);
        } else if (event->trait_id == room->set->events.interacted) {
            route_interaction(room, DECODE(event, td_interacted));
        } else if (event->trait_id == room->set->events.contact) {
            td_contact contact = DECODE(event, td_contact);
            td_entity a = tdi_whole_of(room->world, contact.a), b = tdi_whole_of(room->world, contact.b);
            route_contact(room, a, b, &contact);
            route_contact(room, b, a, &contact);
        }
    }
}
