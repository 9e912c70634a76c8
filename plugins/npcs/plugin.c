#include "parts.h"

TD_PLUGIN(td_npcs_plugin, b, .name = "npcs",
          .description = "Routines that walk, wait, say and face, and dialogue with conditional choices.",
          .is_engine = true) {
    TD_NEEDS(b, td_behaviours_plugin);
    TD_NEEDS(b, td_machines_plugin);
    tdi_list_routines(b);
    tdi_list_dialogue(b);
}
