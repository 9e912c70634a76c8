#include "saves/strays.h"

#include "world/world.h"

#include <stdio.h>
#include <tandem/player.h>
#include <tandem/query.h>
#include <tandem/scene.h>

static void refuse_stray(td_world *world, const td_trait *trait, td_entity entity) {
    char where[256] = "an entity";
    uint32_t player = TD_GET(world, entity, td_control).player;
    const char *place = TD_GET(world, entity, td_place).path;
    if (player) {
        (void)snprintf(where, sizeof where, "the body of player %u", player);
    } else if (*place) {
        (void)snprintf(where, sizeof where, "'%.200s'", place);
    }
    td_world_fail(world, TD_BAD_CALL,
                  "%s is TD_SAVED, but is on %s, which no save holds; keep it on a player's seat (td_seat) "
                  "or on TD_ROOT",
                  trait->type_name, where);
}

void tdi_look_for_strays(td_world *world) {
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        const tdi_trait *trait = &world->schema->traits.items[id];
        if (!(trait->flags & TD_TRAIT_SAVED)) {
            continue;
        }
        td_term terms[] = {{.trait = trait->declared},
                           {.match = TD_MATCH_WITHOUT, .trait = TD_TRAIT_OF(td_player)}};
        td_walk walk;
        td_entity entity;
        for (td_walk_begin(&walk, world, terms, TDI_COUNT(terms)); td_walk_next(&walk, &entity);) {
            if (!td_same(entity, TD_ROOT) && !td_is_local(entity)) {
                refuse_stray(world, trait->declared, entity);
                return;
            }
        }
    }
}
