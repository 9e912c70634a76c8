#include "parts.h"

static void credit(td_world *world, td_entity character, uint32_t reward) {
    uint32_t coins = TD_GET(world, character, td_wallet).coins;
    TD_SET(world, character, td_wallet, .coins = reward > UINT32_MAX - coins ? UINT32_MAX : coins + reward);
}

static void collectPickups(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_pickup, pickup), TD_WITH(td_transform, at), TD_WITHOUT(td_fallen)) {
        td_found nearest = td_nearest_character(world, at->position);
        if (td_is_none(nearest.entity) || !(nearest.distance <= pickup->radius)) {
            continue;
        }
        credit(world, nearest.entity, pickup->reward);
        TD_EMIT(step, TD_TO_ALL, td_picked_up, .entity = it.entity, .character = nearest.entity,
                .player = TD_GET(world, nearest.entity, td_character).player, .reward = pickup->reward,
                .position = at->position);
        td_destroy(world, it.entity);
    }
}

void tdi_list_pickup(td_builder *b) {
    TD_BEHAVIOUR(b, td_pickup, .description = "Pays the nearest character in reach, once, and goes.",
                 .trust = TD_SERVER);
    TD_LIST_TRAIT(b, td_picked_up);
    TD_SYSTEM(b, TD_RULES, collectPickups);
}
