// The room weighs each plate itself. A proposal only tells its own screen early what the room is about to
// find.
#include "parts.h"

// On a plate that something of this client's rests on.
TD_TAG(tdi_pressed_here, NULL, TD_LOCAL);

// It also runs as a step begins, so that no other system sees a proposal which the weight does not bear out.
static void weighPlates(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(td_pressure_plate, plate)) {
        bool is_loaded = tdi_load_on(step->world, it.entity, true).others;
        if (is_loaded != plate->triggered) {
            TD_SET(step->world, it.entity, td_pressure_plate, .triggered = is_loaded);
        }
    }
}

static void press(const td_step *step, td_entity plate, bool is_triggered) {
    TD_PROPOSE(step, td_local_player(step->world), plate, td_pressure_plate, .triggered = is_triggered);
}

static void pressPlates(const td_step *step) {
    td_world *world = step->world;
    if (step->referee) {
        weighPlates(step);
    }
    if (!tdi_may_propose(step)) {
        return;
    }
    TD_READ_EACH(world, it, TD_HAVING(td_pressure_plate)) {
        tdi_load load = tdi_load_on(world, it.entity, true);
        if (load.mine && !TD_HAS(world, it.entity, tdi_pressed_here)) {
            // Whoever holds it down on this screen may have left by now. Only a change is held against the
            // news of that, so it is let up first.
            press(step, it.entity, false);
            press(step, it.entity, true);
            TD_ADD(world, it.entity, tdi_pressed_here);
        } else if (!load.mine && TD_REMOVE(world, it.entity, tdi_pressed_here) && !load.others) {
            press(step, it.entity, false);
        }
    }
}

// Anyone may say that they have left it, since by then they may have been sent far away.
static bool may_press(const td_write *write) {
    td_world *world = write->world;
    const td_pressure_plate *proposed = write->proposed;
    bool is_near = !proposed->triggered || tdi_is_within_reach(world, write->body, write->entity);
    TD_READ_EACH(world, it, TD_HAVING(td_box)) {
        is_near = is_near || (td_owner(world, it.entity) == write->player &&
                              tdi_is_within_reach(world, it.entity, write->entity));
    }
    return is_near;
}

void tdi_list_plate(td_builder *b) {
    TD_BEHAVIOUR(b, td_pressure_plate,
                 .description = "Is triggered while a character or a dynamic body rests on it.",
                 .trust = TD_BOTH, .authority = TD_AUTHORITY_SHARED);
    TD_GUARD(b, td_pressure_plate, may_press);
    TD_LIST_TRAIT(b, tdi_pressed_here);
    TD_SYSTEM(b, TD_INPUT, weighPlates);
    TD_SYSTEM(b, TD_PHYSICS, pressPlates, .side = TD_BOTH);
}
