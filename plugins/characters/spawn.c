#include "parts.h"

#include <string.h>
#include <tandem/prediction.h>
#include <tandem/query.h>
#include <tandem/scene.h>

static td_entity find_character(td_world *world, uint32_t player) {
    TD_READ_EACH(world, it, TD_WITH(td_character, character)) {
        if (character->player == player) {
            return it.entity;
        }
    }
    return TD_NONE;
}

static td_entity spawn_at(td_world *world, uint32_t index) {
    TD_READ_EACH(world, it, TD_HAVING(td_character_spawn)) {
        if (it.index == index) {
            return it.entity;
        }
    }
    return TD_NONE;
}

static uint32_t count_spawns(td_world *world) {
    uint32_t count = 0;
    TD_READ_EACH(world, it, TD_HAVING(td_character_spawn)) {
        count++;
    }
    return count;
}

// Player 1 has the first turn at the spawns, player 2 the next, and so on round. But one who joins after
// another has left takes a spawn that is emptier than their own, so that a game's roles stay filled.
static uint32_t choose_turn(td_world *world, uint32_t player, uint32_t spawns) {
    uint32_t best = player - 1;
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < spawns && fewest > 0; i++) {
        uint32_t turn = player - 1 + i;
        uint32_t users = 0;
        TD_READ_EACH(world, it, TD_WITH(tdi_arrival, arrival)) {
            users += arrival->turn % spawns == turn % spawns;
        }
        if (users < fewest) {
            best = turn;
            fewest = users;
        }
    }
    return best;
}

td_entity td_spawn_of(td_world *world, td_entity character) {
    td_entity seat = td_seat(world, TD_GET(world, character, td_character).player);
    uint32_t spawns = TD_HAS(world, seat, tdi_arrival) ? count_spawns(world) : 0;
    return spawns ? spawn_at(world, TD_GET(world, seat, tdi_arrival).turn % spawns) : TD_NONE;
}

void td_outfit_characters(const td_step *step, const td_trait *trait) {
    td_world *world = step->world;
    td_walk walk;
    td_entity entity;
    td_term spawns[] = {{.trait = trait}, {.trait = TD_TRAIT_OF(td_character_spawn)}};
    if (!td_walk_next(td_walk_begin(&walk, world, spawns, 2), &entity)) {
        return;
    }
    td_term lacking[] = {{.trait = TD_TRAIT_OF(td_character)}, {.match = TD_MATCH_WITHOUT, .trait = trait}};
    for (td_walk_begin(&walk, world, lacking, 2); td_walk_next(&walk, &entity);) {
        _Alignas(8) unsigned char record[trait->record_size];
        if (td_get(world, td_spawn_of(world, entity), trait, record)) {
            td_put(world, entity, trait, record);
        }
    }
}

static td_entity make_character(const td_step *step, uint32_t player) {
    td_world *world = step->world;
    td_characters_options options = TD_GET(world, TD_ROOT, td_characters_options);
    td_entity character = td_spawn(world);
    TD_SET(world, character, td_character, .player = player);
    TD_SET(world, character, td_body, .stepHeight = options.stepHeight, .maxSlope = options.maxSlope,
           .solid = options.solid, .layer = TD_LAYER_CHARACTERS, .label = "character");
    TD_ADD(world, character, td_wallet);
    TD_ADD(world, character, td_health);
    td_give_control(step->referee, player, character);
    return character;
}

// Another model has another capsule, which physics fits.
static void wear(td_world *world, td_entity character, const char *model) {
    if (strcmp(model, TD_GET(world, character, td_model).name) == 0) {
        return;
    }
    TD_SET(world, character, td_body, .radius = 0, .height = 0);
    if (*model) {
        TD_SET(world, character, td_model, .name = model);
    } else {
        TD_REMOVE(world, character, td_model);
    }
}

static void choose_mover(td_world *world, td_entity character, uint32_t player, td_mover mover) {
    bool is_predicted = mover == TD_MOVED_BY_ROOM;
    TD_SET(world, character, td_authority, .mode = is_predicted ? TD_AUTHORITY_SERVER : TD_AUTHORITY_CLIENT,
           .owner = player);
    if (is_predicted) {
        TD_ADD(world, character, td_predicted);
    } else {
        TD_REMOVE(world, character, td_predicted);
    }
}

static void bring_to_spawn(const td_step *step, uint32_t player, td_entity spawn) {
    td_world *world = step->world;
    td_entity character = find_character(world, player);
    if (td_is_none(character)) {
        character = make_character(step, player);
    }
    choose_mover(world, character, player, TD_GET(world, spawn, td_character_spawn).movedBy);
    td_teleport_character(step->referee, character, TD_GET(world, spawn, td_transform));
    wear(world, character, TD_GET(world, spawn, td_character_spawn).model);
}

bool td_return_to_spawn(td_referee *referee, td_entity character) {
    td_world *world = td_referee_world(referee);
    td_entity spawn = td_spawn_of(world, character);
    return !td_is_none(spawn) &&
           td_teleport_character(referee, character, TD_GET(world, spawn, td_transform));
}

void tdi_spawn_characters(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_left, left) {
        td_destroy(world, find_character(world, left->player));
    }
    uint32_t loads = TD_GET(world, TD_ROOT, td_current_scene).loads;
    TD_READ_EACH(world, seat, TD_WITH(td_player, player), TD_OPTIONAL(tdi_arrival, arrival)) {
        uint32_t spawns = arrival && arrival->loads == loads ? 0 : count_spawns(world);
        if (spawns > 0) {
            uint32_t turn = arrival ? arrival->turn : choose_turn(world, player->number, spawns);
            TD_SET(world, seat.entity, tdi_arrival, .loads = loads, .turn = turn);
            bring_to_spawn(step, player->number, spawn_at(world, turn % spawns));
        }
    }
}
