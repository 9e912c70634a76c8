#include "parts.h"

static bool is_entered(td_world *world, td_entity entity, td_entity character) {
    return !td_is_none(character) && TD_HAS(world, entity, td_trigger) && !TD_HAS(world, entity, td_fallen) &&
           td_v3_distance(tdi_position_of(world, entity), tdi_position_of(world, character)) <=
               TD_GET(world, entity, td_trigger).radius;
}

static void watchTriggers(const td_step *step) {
    td_world *world = step->world;
    td_entity character = tdi_local_character(world);
    TD_READ_EACH(world, it, TD_HAVING(td_entered)) {
        if (!is_entered(world, it.entity, character)) {
            TD_REMOVE(world, it.entity, td_entered);
        }
    }
    TD_READ_EACH(world, it, TD_HAVING(td_trigger), TD_HAVING(td_transform), TD_WITHOUT(td_entered)) {
        if (is_entered(world, it.entity, character)) {
            TD_ADD(world, it.entity, td_entered);
        }
    }
    tdi_notify_span(step, (tdi_callback_span){TD_TRAIT_OF(td_trigger), TD_TRAIT_OF(td_entered),
                                              TD_TRAIT_OF(td_trigger), "enter", "exit"});
}

void tdi_list_trigger(td_builder *b) {
    TD_BEHAVIOUR(b, td_trigger, .description = "Calls back as this screen's character comes and goes.",
                 .callbacks = {"enter", "exit"});
    TD_LIST_TRAIT(b, td_entered);
    TD_SYSTEM(b, TD_PHYSICS, watchTriggers, .side = TD_CLIENT);
}
