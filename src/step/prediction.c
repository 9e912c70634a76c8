#include "step/prediction.h"

#include "step/runtime.h"

// A predicted spawn whose step is to be replayed. It keeps its handle and local traits, so its drawing goes
// on.
typedef struct parked_spawn {
    td_entity entity;
    td_spawn_key key;
} parked_spawn;

typedef struct replay {
    tdi_event_list events, earlier_events; // The real ones while it runs, and otherwise spare.
    TDI_ARRAY(parked_spawn) parked;
    uint64_t began_at; // The world's `structure`.
} replay;

static void destroy_replay(td_world *world, void *state) {
    replay *r = state;
    tdi_event_list_free(world, &r->events);
    tdi_event_list_free(world, &r->earlier_events);
    TDI_FREE_ARRAY(&world->allocator, &r->parked);
}

static const tdi_attachment_kind replay_kind = {
    .name = "rollback", .size = sizeof(replay), .destroy = destroy_replay};

bool td_is_replaying(const td_world *world) {
    return tdi_runtime_of(world)->is_replaying;
}

bool tdi_moves_ahead(td_world *world, td_entity entity) {
    return TD_HAS(world, entity, td_predicted) &&
           TD_GET(world, entity, td_authority).mode == TD_AUTHORITY_SERVER &&
           (TD_GET(world, entity, td_predicted).byAll || td_owner(world, entity) == td_local_player(world));
}

bool td_predicts(td_world *world, td_entity entity) {
    if (!world->is_replica) {
        return true;
    }
    if (td_is_local(entity)) {
        return !td_is_replaying(world) || TD_HAS(world, entity, td_spawn_key);
    }
    return td_owner(world, entity) == td_local_player(world) && !TD_HAS(world, entity, td_vanished);
}

// ---- Spawning and destroying

static bool is_in_a_both_system(td_world *world, const char *call) {
    return world->scope != TDI_SCOPE_CLIENT ||
           td_world_fail(world, TD_BAD_CALL, "%s is for Both systems, since the room must call it too", call);
}

static td_spawn_key next_key(const td_step *step, uint32_t player) {
    td_spawn_key next = {player, step->number, 0};
    TD_READ_EACH(step->world, it, TD_WITH(td_spawn_key, key)) {
        if (key->player == player && key->step == step->number && key->ordinal >= next.ordinal) {
            next.ordinal = key->ordinal + 1;
        }
    }
    return next;
}

static td_entity unpark_or_spawn(td_world *world, td_spawn_key key) {
    replay *r = tdi_attached(world, &replay_kind);
    for (uint32_t i = 0; r && i < r->parked.count; i++) {
        parked_spawn parked = r->parked.items[i];
        if (parked.key.step == key.step && parked.key.ordinal == key.ordinal) {
            r->parked.items[i] = r->parked.items[--r->parked.count];
            return parked.entity;
        }
    }
    return td_spawn(world);
}

td_entity td_spawn_predicted(const td_step *step, uint32_t player) {
    td_world *world = step->world;
    if (!is_in_a_both_system(world, __func__) || (world->is_replica && player != td_local_player(world))) {
        return TD_NONE;
    }
    if (!player) {
        return td_spawn(world);
    }
    td_spawn_key key = next_key(step, player);
    td_entity entity = unpark_or_spawn(world, key);
    TD_PUT(world, entity, td_spawn_key, key);
    TD_ADD(world, entity, td_predicted);
    return entity;
}

// Removes the traits whose flags, of those in `mask`, are `wanted`.
static void strip(td_world *world, td_entity entity, uint32_t mask, uint32_t wanted) {
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        const tdi_trait *trait = &world->schema->traits.items[id];
        if (world->stores[id] && (trait->flags & mask) == wanted && (trait->name || td_is_local(entity))) {
            td_remove(world, entity, trait->declared);
        }
    }
}

void td_destroy_predicted(const td_step *step, td_entity entity) {
    td_world *world = step->world;
    if (!is_in_a_both_system(world, __func__)) {
        return;
    }
    if (!world->is_replica || td_is_local(entity)) {
        td_destroy(world, entity);
    } else {
        strip(world, entity, TD_TRAIT_PREDICTED, TD_TRAIT_PREDICTED);
        TD_ADD(world, entity, td_vanished);
    }
}

void tdi_settle_spawns(td_world *world, int64_t step) {
    TD_READ_EACH(world, it, TD_WITH(td_spawn_key, key)) {
        if (td_is_local(it.entity) && key->step <= step) {
            td_destroy(world, it.entity);
        }
    }
}

// ---- Replaying

static void swap_lists(tdi_event_list *a, tdi_event_list *b) {
    tdi_event_list held = *a;
    *a = *b;
    *b = held;
}

static void swap_events(tdi_runtime *runtime, replay *r) {
    swap_lists(&runtime->events, &r->events);
    swap_lists(&runtime->earlier_events, &r->earlier_events);
}

static void park_spawns(td_world *world, replay *r, int64_t after) {
    TD_READ_EACH(world, it, TD_WITH(td_spawn_key, key)) {
        if (!td_is_local(it.entity) || key->step <= after) {
            continue;
        }
        if (TDI_PUSH(&world->allocator, &r->parked, (parked_spawn){it.entity, *key})) {
            strip(world, it.entity, TD_TRAIT_LOCAL, 0);
        } else {
            td_destroy(world, it.entity);
        }
    }
}

bool tdi_begin_replay(td_world *world, int64_t step) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    replay *r = tdi_attach(world, &replay_kind);
    if (!r) {
        return false;
    }
    r->events.values.allocator = r->earlier_events.values.allocator = &world->allocator;
    tdi_event_list_clear(&r->events);
    swap_events(runtime, r);
    park_spawns(world, r, step);
    r->began_at = world->structure;
    runtime->number = step;
    runtime->is_replaying = true;
    return true;
}

void tdi_run_replayed_step(td_world *world) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    runtime->number++;
    swap_lists(&runtime->events, &runtime->earlier_events);
    tdi_event_list_clear(&runtime->events);
    for (uint32_t i = 0; i < runtime->game->systems.count; i++) {
        if (runtime->game->systems.items[i].def.side == TD_BOTH) {
            tdi_run_stage(world, i + 1);
        }
    }
}

// The first run of each step made these already.
static void destroy_repeats(td_world *world, uint64_t began_at) {
    const tdi_entities *local = &world->entities[TDI_LOCAL_ZONE];
    for (uint32_t slot = 0; world->last_birth > began_at && slot < local->slot_count; slot++) {
        td_entity entity = tdi_entity_at(world, TDI_LOCAL_BIT | slot);
        if (tdi_is_alive(world, entity) && local->births[slot] > began_at &&
            !TD_HAS(world, entity, td_spawn_key)) {
            td_destroy(world, entity);
        }
    }
}

void tdi_end_replay(td_world *world) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    replay *r = tdi_attached(world, &replay_kind);
    runtime->is_replaying = false;
    swap_events(runtime, r);
    while (r->parked.count) {
        td_destroy(world, r->parked.items[--r->parked.count].entity);
    }
    destroy_repeats(world, r->began_at);
}
