#include "playground.h"

static const float OPEN_ANGLE = -1.9F; // Radians about the hinge.

// Fans them out in front of the chest, which faces +z.
static void throw_coins(td_world *world, td_transform chest, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        float angle = TD_PI * (((float)i + 0.5F) / (float)count - 0.5F);
        td_transform place = {{2 * td_sin(angle), 0, 0.5F + 2 * td_cos(angle)}, td_quat_identity()};
        TD_SPAWN_PREFAB(world, "coin", td_transform_compose(chest, place));
    }
}

static void openChests(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_interacted, use) {
        Chest chest = TD_GET(world, use->entity, Chest);
        if (TD_HAS(world, use->entity, Chest) && chest.shutTick < 0) {
            TD_SET(world, use->entity, Chest, .shutTick = step->number + td_steps(chest.seconds));
            throw_coins(world, TD_GET(world, use->entity, td_transform), chest.coins);
        }
    }
}

static void swingLids(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Chest, chest)) {
        chest->shutTick = step->number >= chest->shutTick ? -1 : chest->shutTick;
        float open = td_clamp(chest->open + (chest->shutTick < 0 ? -2.0F : 4.0F) * step->dt, 0, 1);
        if (open != chest->open) {
            chest->open = open;
            td_entity lid = td_part_of(step->world, it.entity, "lid");
            TD_SET(step->world, lid, td_parent,
                   .rotation = td_quat_from_axis(td_v3(1, 0, 0), open * OPEN_ANGLE));
        }
    }
}

TD_PLUGIN(chests_plugin, b, .name = "chests", .description = "Chests throw out coins when they are opened.") {
    TD_NEEDS(b, td_behaviours_plugin);
    TD_BEHAVIOUR(b, Chest, .description = "With `interact`, and a model that has a lid: throws out coins.",
                 .trust = TD_SERVER);
    TD_SYSTEM(b, TD_RULES, openChests);
    TD_SYSTEM(b, TD_RULES, swingLids);
}
