#include "parts.h"

// Systems of one phase run in this order: a bob rides on a track, and the fallen stop whatever else moved
// them.
TD_PLUGIN(td_behaviours_plugin, b, .name = "behaviours",
          .description = "Spin, bob, pickup, interact, trigger, health, chase and trackMover.",
          .is_engine = true) {
    TD_NEEDS(b, td_physics_plugin);
    TD_NEEDS(b, td_characters_plugin);
    tdi_list_track_mover(b);
    tdi_list_bob(b);
    tdi_list_spin(b);
    tdi_list_chase(b);
    tdi_list_interact(b);
    tdi_list_pickup(b);
    tdi_list_health(b);
    tdi_list_trigger(b);
}
