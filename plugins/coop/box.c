#include "parts.h"

#include <string.h>

// On a box whose scene stated no authority.
TD_TAG(tdi_follows_its_player, NULL);

static void prepare(td_world *world, td_entity box) {
    td_transform at = TD_GET(world, box, td_transform);
    TD_PUT(world, box, tdi_box_home, (tdi_box_home){at.position, at.rotation});
    TD_SET(world, box, td_collider, .kind = TD_DYNAMIC);
    // The behaviour's own authority is a client's, with no owner yet.
    td_authority authority = TD_GET(world, box, td_authority);
    if (!TD_HAS(world, box, td_authority) || (authority.mode == TD_AUTHORITY_CLIENT && !authority.owner)) {
        TD_ADD(world, box, tdi_follows_its_player);
    }
}

// 0 if that player is not here.
static uint32_t named_player(td_world *world, const td_box *box) {
    if (!*box->characterType) {
        return td_is_none(td_seat(world, box->player)) ? 0 : box->player;
    }
    uint32_t first = 0;
    TD_READ_EACH(world, it, TD_WITH(td_character, character), TD_WITH(td_character_type, type)) {
        if (strcmp(type->name, box->characterType) == 0 && (!first || character->player < first)) {
            first = character->player;
        }
    }
    return first;
}

static void handOverBoxes(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_HAVING(td_box), TD_WITHOUT(tdi_box_home)) {
        prepare(world, it.entity);
    }
    TD_READ_EACH(world, it, TD_WITH(td_box, box), TD_HAVING(tdi_follows_its_player)) {
        uint32_t player = named_player(world, box);
        td_authority authority = TD_GET(world, it.entity, td_authority);
        if (authority.owner != player || (authority.mode == TD_AUTHORITY_CLIENT) != (player != 0)) {
            td_hand_over(step->referee, it.entity, player);
        }
    }
}

void tdi_list_box(td_builder *b) {
    TD_BEHAVIOUR(b, td_box, .description = "Is pushed about by one player's client, and obeys gravity flips.",
                 .trust = TD_BOTH, .authority = TD_AUTHORITY_CLIENT);
    TD_LIST_TRAIT(b, tdi_box_home);
    TD_LIST_TRAIT(b, tdi_follows_its_player);
    TD_SYSTEM(b, TD_INPUT, handOverBoxes);
}
