// The room and the client that stands on a floor each keep a clock for it. So it gives way under that player
// on time, and breaks for the others even if that client says nothing.
#include "parts.h"

// The step in which this machine's clock began. A client proposes the break once.
TD_TRAIT(tdi_cracking, NULL, TD_I64(since, 0), TD_BOOL(isProposed, false));

// Seconds by which the room's clock may trail a client's, when the news of the first step was held up.
static const float LATENESS = 1;

static bool is_due(td_world *world, td_entity entity, float seconds) {
    return TD_GET(world, entity, tdi_cracking).since <= td_world_step_number(world) - td_steps(seconds);
}

static void crack_in_the_room(const td_step *step, td_entity entity, td_breakable_floor floor) {
    td_world *world = step->world;
    if (floor.broken || !(floor.cracked || tdi_load_on(world, entity, false).others)) {
        TD_REMOVE(world, entity, tdi_cracking);
        return;
    }
    if (!TD_HAS(world, entity, tdi_cracking) || !floor.cracked) {
        TD_SET(world, entity, tdi_cracking, .since = step->number);
        TD_SET(world, entity, td_breakable_floor, .cracked = true);
    }
    if (is_due(world, entity, floor.seconds)) {
        TD_SET(world, entity, td_breakable_floor, .broken = true);
    }
}

static void crack_on_a_client(const td_step *step, td_entity entity, td_breakable_floor floor) {
    td_world *world = step->world;
    uint32_t player = td_local_player(world);
    bool is_trodden = tdi_load_on(world, entity, false).mine;
    if (!TD_HAS(world, entity, tdi_cracking)) {
        if (is_trodden && !floor.cracked && !floor.broken &&
            TD_PROPOSE(step, player, entity, td_breakable_floor, .cracked = true)) {
            TD_SET(world, entity, tdi_cracking, .since = step->number);
        }
    } else if (!floor.cracked && !is_trodden) {
        TD_REMOVE(world, entity, tdi_cracking);
    } else if (floor.cracked && !TD_GET(world, entity, tdi_cracking).isProposed &&
               is_due(world, entity, floor.seconds)) {
        TD_PROPOSE(step, player, entity, td_breakable_floor, .broken = true);
        TD_SET(world, entity, tdi_cracking, .isProposed = true);
    }
}

static void crackFloors(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(td_breakable_floor, floor)) {
        if (step->referee && !TD_HAS(step->world, it.entity, tdi_disabled)) {
            crack_in_the_room(step, it.entity, *floor);
        } else if (tdi_may_propose(step)) {
            crack_on_a_client(step, it.entity, *floor);
        }
    }
}

// A client does this too, ahead of the room's collider, and puts it back if its proposal is undone.
static void openFloors(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_breakable_floor, floor)) {
        if (tdi_set_solid(world, it.entity, !floor->broken) && step->referee) {
            TD_SET(world, it.entity, td_breakable_floor, .cracked = false);
        }
    }
}

static bool may_break(const td_write *write) {
    const td_breakable_floor *old = write->old;
    const td_breakable_floor *proposed = write->proposed;
    if (proposed->broken == old->broken) {
        return proposed->cracked && tdi_is_within_reach(write->world, write->body, write->entity);
    }
    // Until the step after it cracked, it has no clock.
    bool is_late_enough = TD_HAS(write->world, write->entity, tdi_cracking)
                              ? is_due(write->world, write->entity, old->seconds - LATENESS)
                              : old->seconds <= LATENESS;
    return proposed->broken && proposed->cracked && old->cracked && is_late_enough;
}

static void draw_floor(td_view *view) {
    if (!TD_READ(view, td_breakable_floor).broken) {
        tdi_draw_own_model(view);
    }
}

void tdi_list_floor(td_builder *b) {
    TD_BEHAVIOUR(b, td_breakable_floor, .description = "Breaks some time after it is stood on.",
                 .trust = TD_BOTH, .authority = TD_AUTHORITY_SHARED);
    TD_VIEW(b, td_breakable_floor, draw_floor, .instead_of = TD_TRAIT_OF(td_model));
    TD_GUARD(b, td_breakable_floor, may_break);
    TD_LIST_TRAIT(b, tdi_cracking);
    TD_SYSTEM(b, TD_INPUT, openFloors, .side = TD_BOTH);
    TD_SYSTEM(b, TD_PHYSICS, crackFloors, .side = TD_BOTH);
}
