// Works out what a client may hold from the rules alone, using nothing of the stream's.
#include "support/stream.h"

#include "schema/json.h"
#include "schema/record.h"
#include "world/world.h"

#include <math.h>
#include <stdio.h>

static void round_item(const td_field *field, void *item) {
    for (uint32_t k = 0; k < tdi_float_count(field->type); k++) {
        ((float *)item)[k] = (float)(round(((float *)item)[k] / field->precision) * field->precision + 0.0);
    }
    if (field->type->kind == TD_KIND_F64) {
        *(double *)item = round(*(double *)item / field->precision) * field->precision + 0.0;
    }
}

static void round_record(const td_trait *trait, unsigned char *record, bool only_writable) {
    for (const td_field *field = trait->fields; field < trait->fields + trait->field_count; field++) {
        for (uint32_t i = 0; i < tdi_item_count(field, record) && field->client_writable >= only_writable;
             i++) {
            if (field->type->record) {
                round_record(field->type->record, record + tdi_item_offset(field, i), false);
            } else if (field->precision > 0) {
                round_item(field, record + tdi_item_offset(field, i));
            }
        }
    }
}

// An entity field reads as none on a client that does not hold its target.
static void forget_unheld(const td_trait *trait, unsigned char *record, td_world *client) {
    for (const td_field *field = trait->fields; field < trait->fields + trait->field_count; field++) {
        for (uint32_t i = 0; i < tdi_item_count(field, record); i++) {
            void *item = record + tdi_item_offset(field, i);
            if (field->type->record) {
                forget_unheld(field->type->record, item, client);
            } else if (field->type->kind == TD_KIND_ENTITY && !td_is_alive(client, *(td_entity *)item)) {
                *(td_entity *)item = TD_NONE;
            }
        }
    }
}

static void describe(tdi_writer *text, td_world *world, td_entity entity, const td_trait *trait,
                     td_world *client) {
    bool is_room = world != client;
    TDI_RECORD(record, trait);
    if (td_get(world, entity, trait, record)) {
        // A client holds what it writes itself unrounded, and everything else just as it came.
        if (is_room || td_simulates(world, entity)) {
            round_record(trait, record, !is_room);
        }
        if (is_room) {
            forget_unheld(trait, record, client);
        }
        tdi_json_record(text, trait, record);
    }
}

static const char *compare_entity(td_world *room, td_world *client, td_entity entity) {
    static const td_allocator heap;
    static char mismatch[2048];
    bool is_own = td_owner(room, entity) == td_local_player(client);
    mismatch[0] = 0;
    for (uint32_t id = 0; id < room->schema->traits.count && !mismatch[0]; id++) {
        const tdi_trait *trait = &room->schema->traits.items[id];
        if (trait->flags & TD_TRAIT_EVENT || (trait->flags & TD_TRAIT_INPUT && is_own) ||
            (trait->flags & TD_TRAIT_LOCAL && !tdi_same_declaration(trait->declared, TD_TRAIT_OF(Glint))) ||
            (!trait->name && !tdi_same_declaration(trait->declared, TD_TRAIT_OF(Unnamed)))) {
            continue;
        }
        tdi_writer expected = {.allocator = &heap}, held = {.allocator = &heap};
        if (trait->name && !(trait->flags & (TD_TRAIT_SERVER_ONLY | TD_TRAIT_LOCAL | TD_TRAIT_INPUT)) &&
            (is_own || !(trait->flags & TD_TRAIT_OWNER_ONLY))) {
            describe(&expected, room, entity, trait->declared, client);
        }
        describe(&held, client, entity, trait->declared, client);
        if (strcmp(tdi_written_text(&expected), tdi_written_text(&held)) != 0) {
            (void)snprintf(mismatch, sizeof mismatch, "%s of %s should be '%.900s' and is '%.900s'",
                           tdi_title(trait->declared), tdi_id_of(entity).text, tdi_written_text(&expected),
                           tdi_written_text(&held));
        }
        tdi_writer_free(&expected);
        tdi_writer_free(&held);
    }
    return mismatch;
}

const char *stream_mismatch(stream *s, int link) {
    if (tdi_client_state_of(s->links[link].client) != TDI_CLIENT_PLAYING) {
        const char *refusal = tdi_client_refusal(s->links[link].client);
        return *refusal ? refusal : "it has not joined";
    }
    td_world *client = tdi_client_world(s->links[link].client);
    const tdi_entities *entities = &s->room->entities[TDI_SHARED_ZONE];
    uint32_t expected = 0;
    for (uint32_t index = 0; index < entities->slot_count; index++) {
        td_entity entity = tdi_entity_at(s->room, index);
        if (!td_is_alive(s->room, entity)) {
            continue;
        }
        bool is_held = td_is_alive(client, entity);
        if (s->may_hold ? !s->may_hold(s, link, entity, is_held) : !is_held) {
            return is_held ? "it holds an entity that it may not see" : "it lacks an entity";
        }
        const char *mismatch = is_held ? compare_entity(s->room, client, entity) : "";
        if (*mismatch) {
            return mismatch;
        }
        expected += is_held;
    }
    if (expected != client->entities[TDI_SHARED_ZONE].alive_count) {
        return "it holds an entity that is gone";
    }
    return "";
}
