// A bob's lift is a function of the step's number, so a client that knows the height at rest needs no stream.
#include "parts.h"

#include <math.h>

// On a bobbing kinematic body that is on no track.
TD_TRAIT(tdi_bob_rest, "bobRest", TD_F32(height, 0));

// Where the room last put it. Any other height was written by someone else, and is its new rest.
TD_TRAIT(tdi_bob_placed, NULL, TD_F32(height, 0));

static float lift_at(td_bob bob, int64_t step) {
    double angle = fmod((double)bob.speed * (double)step / TD_STEPS_PER_SECOND, 2 * (double)TD_PI);
    return bob.height * td_sin((float)angle);
}

static bool is_kinematic(td_world *world, td_entity entity) {
    return TD_HAS(world, entity, td_collider) && TD_GET(world, entity, td_collider).kind == TD_KINEMATIC;
}

static bool is_on_track(td_world *world, td_entity entity) {
    return TD_HAS(world, entity, tdi_track_start);
}

static void forget_rest(td_world *world, td_entity entity, td_transform *at) {
    if (!is_on_track(world, entity) && at->position.y == TD_GET(world, entity, tdi_bob_placed).height) {
        at->position.y = TD_GET(world, entity, tdi_bob_rest).height;
    }
    if (!is_on_track(world, entity)) {
        TD_REMOVE(world, entity, td_predicted);
    }
    TD_REMOVE(world, entity, tdi_bob_rest);
    TD_REMOVE(world, entity, tdi_bob_placed);
}

static void bob_about_rest(const td_step *step, td_entity entity, float lift, td_transform *at) {
    td_world *world = step->world;
    bool was_moved = !TD_HAS(world, entity, tdi_bob_placed) ||
                     at->position.y != TD_GET(world, entity, tdi_bob_placed).height;
    if (step->referee && was_moved) {
        TD_PUT(world, entity, tdi_bob_rest, (tdi_bob_rest){at->position.y});
        TD_SET(world, entity, td_predicted, .byAll = true);
    }
    if (TD_HAS(world, entity, tdi_bob_rest)) {
        at->position.y = TD_GET(world, entity, tdi_bob_rest).height + lift;
        TD_PUT(world, entity, tdi_bob_placed, (tdi_bob_placed){at->position.y});
    }
}

static void bobBodies(const td_step *step) {
    td_world *world = step->world;
    TD_UPDATE_EACH(world, it, TD_HAVING(tdi_bob_rest), TD_WITH(td_transform, at)) {
        if (step->referee && (!TD_HAS(world, it.entity, td_bob) || !is_kinematic(world, it.entity) ||
                              is_on_track(world, it.entity))) {
            forget_rest(world, it.entity, at);
        }
    }
    TD_UPDATE_EACH(world, it, TD_WITH(td_bob, bob), TD_HAVING(td_collider), TD_WITH(td_transform, at)) {
        if (td_is_local(it.entity) || !is_kinematic(world, it.entity) ||
            !(step->referee || td_simulates(world, it.entity))) {
            continue;
        }
        if (is_on_track(world, it.entity)) {
            at->position.y += lift_at(*bob, step->number);
        } else {
            bob_about_rest(step, it.entity, lift_at(*bob, step->number), at);
        }
    }
}

static void lift_drawing(td_world *world, td_entity entity, float lift) {
    td_pose_offset offset = TD_GET(world, entity, td_pose_offset);
    offset.position.y = lift;
    TD_PUT(world, entity, td_pose_offset, offset);
}

static void bobDrawings(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_REMOVED(td_bob)) {
        lift_drawing(world, it.entity, 0);
    }
    TD_READ_EACH(world, it, TD_WITH(td_bob, bob)) {
        bool moves_itself = !td_is_local(it.entity) && is_kinematic(world, it.entity);
        lift_drawing(world, it.entity, moves_itself ? 0 : lift_at(*bob, step->number));
    }
}

void tdi_list_bob(td_builder *b) {
    TD_BEHAVIOUR(b, td_bob, .description = "Lifts and lowers the drawing, and a kinematic body with it.");
    TD_LIST_TRAIT(b, tdi_bob_rest);
    TD_LIST_TRAIT(b, tdi_bob_placed);
    TD_SYSTEM(b, TD_MOTION, bobBodies, .side = TD_BOTH);
    TD_SYSTEM(b, TD_MOTION, bobDrawings, .side = TD_CLIENT);
}
