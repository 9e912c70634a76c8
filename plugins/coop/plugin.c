#include "parts.h"

static void check_extent(td_world *world, td_entity entity, const td_trait *trait) {
    if (!TD_HAS(world, entity, td_collider)) {
        td_world_warn(world, "the %s at '%.120s' has no collider, so nothing can stand on it", trait->name,
                      TD_GET(world, entity, td_place).path);
    }
}

static void checkExtents(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_ADDED(td_pressure_plate)) {
        check_extent(step->world, it.entity, TD_TRAIT_OF(td_pressure_plate));
    }
    TD_READ_EACH(step->world, it, TD_ADDED(td_breakable_floor)) {
        check_extent(step->world, it.entity, TD_TRAIT_OF(td_breakable_floor));
    }
}

// Systems of one phase run in this order: a box goes to a character that has its type, and a door reads
// plates that have been weighed.
TD_PLUGIN(td_coop_plugin, b, .name = "coop",
          .description = "Plates, doors, boxes and gravity flips, for puzzle platformers.",
          .is_engine = true) {
    TD_NEEDS(b, td_physics_plugin);
    TD_NEEDS(b, td_characters_plugin);
    TD_LIST_TRAIT(b, td_fallen);
    TD_LIST_TRAIT(b, tdi_disabled);
    TD_SYSTEM(b, TD_INPUT, checkExtents);
    tdi_list_character_type(b);
    tdi_list_box(b);
    tdi_list_gravity_vote(b);
    tdi_list_bounds(b);
    tdi_list_plate(b);
    tdi_list_door(b);
    tdi_list_floor(b);
    tdi_list_collectible(b);
    tdi_list_storyteller(b);
}
