#include "parts.h"

#include <tandem/moves.h>
#include <tandem/player.h>
#include <tandem/query.h>

void tdi_limit_characters(const td_step *step) {
    td_world *world = step->world;
    if (td_world_role(world) != TD_ROLE_ROOM) {
        return;
    }
    td_characters_options options = TD_GET(world, TD_ROOT, td_characters_options);
    TD_READ_EACH(world, it, TD_HAVING(td_control), TD_HAVING(td_body), TD_WITH(td_authority, authority)) {
        if (authority->mode == TD_AUTHORITY_CLIENT) {
            TD_SET(world, it.entity, td_move_limits,
                   .speed = options.speed * TD_GET(world, it.entity, td_pace).factor,
                   .braking = options.acceleration, .jumpHeight = options.jumpHeight,
                   .jumpLate = options.jumpLate);
        }
    }
}
