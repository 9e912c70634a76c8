#include "step/players.h"

#include "step/prediction.h"
#include "step/runtime.h"
#include "world/grid.h"

#include <math.h>

uint32_t td_local_player(const td_world *world) {
    const tdi_runtime *runtime = tdi_runtime_of(world);
    // Who watches a room must not change what it decides.
    return runtime->role == TD_ROLE_ROOM && world->scope == TDI_SCOPE_SHARED ? 0 : runtime->local_player;
}

td_entity td_seat(td_world *world, uint32_t player) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    const tdi_store *seats = tdi_store_of(world, TD_TRAIT_OF(td_player));
    if (seats && seats->stamp > runtime->seats_seen) {
        tdi_map_clear(&runtime->seats);
        TD_READ_EACH(world, it, TD_WITH(td_player, seat)) {
            if (!td_is_local(it.entity) &&
                !tdi_map_put(&world->allocator, &runtime->seats, seat->number, it.entity.index)) {
                tdi_world_out_of_memory(world);
                return TD_NONE;
            }
        }
        runtime->seats_seen = tdi_look(world);
    }
    uint32_t index = tdi_map_get(&runtime->seats, player);
    return index == TDI_ABSENT ? TD_NONE : tdi_entity_at(world, index);
}

uint32_t td_owner(td_world *world, td_entity entity) {
    uint32_t player = TD_GET(world, entity, td_player).number;
    player = player ? player : TD_GET(world, entity, td_control).player;
    player = player ? player : tdi_holder_of(world, entity);
    return player ? player : TD_GET(world, entity, td_spawn_key).player;
}

bool td_simulates(td_world *world, td_entity entity) {
    const tdi_runtime *runtime = tdi_runtime_of(world);
    if (runtime->role == TD_ROLE_ALONE || td_is_local(entity)) {
        return td_predicts(world, entity);
    }
    td_authority authority = TD_GET(world, entity, td_authority);
    bool has_client = authority.mode == TD_AUTHORITY_CLIENT;
    if (runtime->role == TD_ROLE_ROOM) {
        return !has_client;
    }
    return has_client ? authority.owner == runtime->local_player && !runtime->is_replaying
                      : tdi_moves_ahead(world, entity) && !TD_HAS(world, entity, td_vanished);
}

// ---- Control

static void release(td_world *world, td_entity entity) {
    td_control control = TD_GET(world, entity, td_control);
    if (control.player) {
        TD_PUT(world, entity, td_control, TD_DEFAULTS(td_control));
        TD_SET(world, control.seat, td_player, .body = TD_NONE);
    }
}

void td_release_control(td_referee *referee, td_entity entity) {
    release(referee->world, entity);
}

bool td_give_control(td_referee *referee, uint32_t player, td_entity entity) {
    td_world *world = referee->world;
    td_entity seat = td_seat(world, player);
    if (td_is_none(seat) || !td_is_alive(world, entity)) {
        return false;
    }
    release(world, entity);
    release(world, TD_GET(world, seat, td_player).body);
    return TD_SET(world, entity, td_control, .player = player, .seat = seat) &&
           TD_SET(world, seat, td_player, .body = entity);
}

// Entities that were let go come after those of every player.
static uint64_t tie_rank(td_world *world, td_entity entity) {
    return (uint64_t)(TD_GET(world, entity, td_control).player - 1) << 32 | entity.index;
}

static float keep_nearest(td_world *world, td_found found, void *context) {
    td_found *best = context;
    if (td_is_none(best->entity) || found.distance < best->distance ||
        (found.distance == best->distance && tie_rank(world, found.entity) < tie_rank(world, best->entity))) {
        *best = found;
    }
    return best->distance;
}

td_found td_nearest_controlled(td_world *world, td_vec3 point, const td_search *search) {
    td_found best = {TD_NONE, INFINITY};
    tdi_grid_search(world, TD_TRAIT_OF(td_control), point, INFINITY, search, keep_nearest, &best);
    return best;
}

// ---- Joining and leaving

bool tdi_seat_player(td_world *world, uint32_t player) {
    if (player == TD_TO_ROOM || player == TD_TO_ALL || !td_is_none(td_seat(world, player))) {
        return false;
    }
    td_entity seat = td_spawn(world);
    TD_SET(world, seat, td_player, .number = player);
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        const tdi_trait *trait = &world->schema->traits.items[id];
        if (trait->flags & TD_TRAIT_INPUT) {
            td_add(world, seat, trait->declared);
        }
    }
    return tdi_announce(world, TD_TRAIT_OF(td_joined), &(td_joined){player, seat});
}

void tdi_give_new_inputs(td_world *world) {
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        const tdi_trait *trait = &world->schema->traits.items[id];
        if ((trait->flags & TD_TRAIT_INPUT) && !world->stores[id]) {
            TD_READ_EACH(world, it, TD_HAVING(td_player)) {
                td_add(world, it.entity, trait->declared);
            }
        }
    }
}

// Nobody would simulate these again otherwise. `owner` stays, for systems that clear up after a player.
static void take_back_authority(td_world *world, uint32_t player) {
    TD_UPDATE_EACH(world, it, TD_WITH(td_authority, authority)) {
        if (authority->mode == TD_AUTHORITY_CLIENT && authority->owner == player) {
            authority->mode = TD_AUTHORITY_SERVER;
        }
    }
}

bool tdi_unseat_player(td_world *world, uint32_t player) {
    td_entity seat = td_seat(world, player);
    if (td_is_none(seat)) {
        return false;
    }
    td_entity body = TD_GET(world, seat, td_player).body;
    release(world, body);
    take_back_authority(world, player);
    return td_destroy(world, seat) && tdi_announce(world, TD_TRAIT_OF(td_left), &(td_left){player, body});
}
