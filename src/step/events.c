#include "schema/named.h"
#include "schema/record.h"
#include "step/runtime.h"

#include <tandem/player.h>

void tdi_event_list_clear(tdi_event_list *list) {
    list->events.count = 0;
    tdi_arena_clear(&list->values);
}

void tdi_event_list_free(td_world *world, tdi_event_list *list) {
    TDI_FREE_ARRAY(&world->allocator, &list->events);
    tdi_arena_free(&list->values);
}

bool tdi_event_list_add(td_world *world, tdi_event_list *list, tdi_event event) {
    event.values.data = tdi_arena_copy(&list->values, event.values.data, event.values.size);
    return event.values.data && TDI_PUSH(&world->allocator, &list->events, event);
}

const tdi_event_list *tdi_last_events(td_world *world) {
    return &tdi_runtime_of(world)->events;
}

bool tdi_add_event(td_world *world, tdi_event event, const void *record) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    tdi_writer_clear(&world->scratch);
    tdi_put_named(&world->scratch, world->schema->traits.items[event.trait_id].declared, record,
                  TDI_ALL_FIELDS);
    event.stage = runtime->stage;
    event.values = tdi_written(&world->scratch);
    return (!world->scratch.failed && tdi_event_list_add(world, &runtime->events, event)) ||
           tdi_world_out_of_memory(world);
}

bool tdi_announce(td_world *world, const td_trait *event, const void *record) {
    return tdi_add_event(world, (tdi_event){.trait_id = tdi_schema_event(world->schema, event->name)->id},
                         record);
}

// NULL, with an error kept, if it is not one of the game's events. These are not kept with the world's known
// traits, where an inline read would take an event for a trait.
static const tdi_trait *event_type(td_world *world, const td_trait *trait) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    uint32_t id = tdi_map_get(&runtime->event_types, (uintptr_t)trait);
    if (id != TDI_ABSENT) {
        return &world->schema->traits.items[id];
    }
    td_error error;
    const tdi_trait *type = tdi_game_find_trait(runtime->game, trait, &error);
    if (!type) {
        tdi_world_keep(world, &error);
    } else if (!(type->flags & TD_TRAIT_EVENT)) {
        td_world_fail(world, TD_BAD_CALL, "'%s' is a trait; declare an event with TD_EVENT",
                      tdi_title(trait));
        type = NULL;
    } else {
        // Without the memory to note it, it is only found again.
        tdi_map_put(&world->allocator, &runtime->event_types, (uintptr_t)trait, type->id);
    }
    return type;
}

static bool send_to_room(td_world *world, const tdi_trait *type, uint32_t to, const void *record) {
    if (to != TD_TO_ROOM || !(type->flags & TD_TRAIT_FROM_CLIENTS)) {
        return td_world_fail(
            world, TD_BAD_CALL,
            "a Client system may emit '%s' only if it is TD_LOCAL, or TD_FROM_CLIENTS and sent TD_TO_ROOM",
            type->name);
    }
    uint32_t player = td_local_player(world);
    if (world->is_replica) {
        return tdi_add_event(world, (tdi_event){.trait_id = type->id, .sender = player, .is_outgoing = true},
                             record);
    }
    return td_submit_event(world, player, (td_props){.trait = type->declared, .record = record});
}

bool td_emit(const td_step *step, uint32_t to, td_props event) {
    td_world *world = step->world;
    const tdi_trait *type = event_type(world, event.trait);
    if (!type) {
        return false;
    }
    TDI_RECORD(record, event.trait);
    td_error error;
    if (!tdi_props_resolve(event, record, NULL, &error)) {
        return tdi_world_keep(world, &error);
    }
    bool is_local = type->flags & TD_TRAIT_LOCAL;
    if (!is_local && world->scope == TDI_SCOPE_CLIENT) {
        return send_to_room(world, type, to, record);
    }
    // The room runs the same Both system, and its copy is the one that players hear.
    if (!is_local && world->is_replica && to != TD_TO_ROOM) {
        return true;
    }
    return tdi_add_event(world, (tdi_event){.trait_id = type->id, .to = to}, record);
}

static bool is_audible(const td_world *world, const tdi_event *event, bool is_local) {
    if (world->scope != TDI_SCOPE_CLIENT || event->is_outgoing) {
        return !is_local && !event->is_outgoing;
    }
    return is_local || event->to == TD_TO_ALL || event->to == td_local_player(world);
}

bool td_next_event(const td_step *step, td_event_cursor *cursor, const td_trait *type, void *record) {
    td_world *world = step->world;
    const tdi_runtime *runtime = tdi_runtime_of(world);
    uint32_t earlier = runtime->earlier_events.events.count;
    uint32_t count = earlier + runtime->events.events.count;
    const tdi_trait *wanted = cursor->next_ < count ? event_type(world, type) : NULL;
    while (wanted && cursor->next_ < count) {
        uint32_t i = cursor->next_++;
        const tdi_event *event = i < earlier ? &runtime->earlier_events.events.items[i]
                                             : &runtime->events.events.items[i - earlier];
        bool is_new = (event->stage < runtime->stage) != (i < earlier);
        if (event->trait_id == wanted->id && is_new &&
            is_audible(world, event, wanted->flags & TD_TRAIT_LOCAL)) {
            tdi_cursor values = tdi_cursor_over(event->values);
            memcpy(record, type->defaults, type->record_size);
            cursor->sender = event->sender;
            return tdi_take_named(&values, type, record, NULL);
        }
    }
    return false;
}
