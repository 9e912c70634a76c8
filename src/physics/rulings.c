// What a room does to a body that a client moves: it shows the accepted moves, and rules on its own changes.
#include "physics/checks.h"
#include "physics/filter.h"
#include "physics/geometry.h"
#include "physics/passage.h"
#include "physics/walkers.h"
#include "world/world.h"

#include <string.h>

enum {
    // Steps without a move, after which a body no longer has the velocity that it was reported with.
    SILENT_STEPS = 60,
    // Steps for which a rider is carried along without a move, unless it stands on a lift.
    CARRIED_STEPS = 120,
};

td_velocity tdi_pushes_between(const uint32_t from[TDI_PUSH_PARTS], const uint32_t to[TDI_PUSH_PARTS]) {
    float parts[TDI_PUSH_PARTS];
    for (int i = 0; i < TDI_PUSH_PARTS; i++) {
        parts[i] = (float)(int32_t)(to[i] - from[i]) / TDI_VELOCITY_UNITS;
    }
    return (td_velocity){{parts[0], parts[1], parts[2]}, {parts[3], parts[4], parts[5]}};
}

static void note_left(td_world *world, td_entity entity, tdi_passage *passage) {
    td_transform transform = TD_GET(world, entity, td_transform);
    td_velocity velocity = TD_GET(world, entity, td_velocity);
    passage->leftPosition = transform.position;
    passage->leftRotation = transform.rotation;
    passage->leftLinear = velocity.linear;
    passage->leftAngular = velocity.angular;
}

void tdi_start_from_world(td_world *world, td_entity entity, tdi_passage *passage) {
    tdi_body_state state = tdi_state_of(world, entity);
    passage->position = state.position;
    passage->rotation = state.rotation;
    passage->linear = state.linear;
    passage->angular = state.angular;
    passage->step = passage->known = passage->movedAt = td_world_step_number(world);
    passage->ground = TD_NONE;
    passage->isRiding = false;
    passage->teleports = TD_GET(world, entity, td_teleports).count;
    memset(passage->pushes, 0, sizeof passage->pushes);
    passage->owedLevel = passage->owedVertical = 0;
    note_left(world, entity, passage);
    TD_REMOVE(world, entity, tdi_footing);
    TD_REMOVE(world, entity, tdi_trail);
}

static void begin_epoch(td_world *world, td_entity entity, tdi_passage *passage, bool is_set_back) {
    tdi_start_from_world(world, entity, passage);
    tdi_ruling ruling = {.player = passage->player,
                         .epoch = td_world_step_number(world),
                         .setBacks = TD_GET(world, entity, tdi_ruling).setBacks + is_set_back,
                         .position = passage->position,
                         .rotation = passage->rotation,
                         .linear = passage->linear,
                         .angular = passage->angular};
    TD_PUT(world, entity, tdi_ruling, ruling);
}

static void restart(td_world *world, td_entity entity, tdi_passage *passage) {
    (TD_HAS(world, entity, td_body) ? tdi_restart_walk : tdi_restart_prop)(world, entity, passage);
}

tdi_passage tdi_new_passage(td_world *world, td_entity entity, uint32_t player) {
    tdi_passage passage = TD_DEFAULTS(tdi_passage);
    passage.player = player;
    passage.saidStep = passage.saidKnown = td_world_step_number(world);
    passage.credit = TDI_MOST_CREDIT;
    passage.gravity = td_gravity_on(world, entity);
    passage.mostGravity = fabsf(passage.gravity);
    return passage;
}

static void forget(td_world *world, td_entity entity) {
    if (TD_HAS(world, entity, tdi_passage)) {
        TD_SET(world, entity, tdi_last_mover, .player = TD_GET(world, entity, tdi_passage).player);
    }
    TD_REMOVE(world, entity, tdi_passage);
    TD_REMOVE(world, entity, tdi_ruling);
    TD_REMOVE(world, entity, tdi_footing);
}

// Returns whether the entity had the same mover already.
static bool keep_mover(td_world *world, td_entity entity) {
    uint32_t player = tdi_has_shape(world, entity) ? tdi_holder_of(world, entity) : 0;
    if (player == TD_GET(world, entity, tdi_passage).player) {
        return player != 0;
    }
    forget(world, entity);
    if (player) {
        tdi_passage passage = tdi_new_passage(world, entity, player);
        begin_epoch(world, entity, &passage, false);
        restart(world, entity, &passage);
        TD_PUT(world, entity, tdi_passage, passage);
    }
    return false;
}

void tdi_follow_mover(td_world *world, td_entity entity) {
    // A loan changes authority too, but the borrower has heard of that already.
    if (td_world_role(world) == TD_ROLE_ROOM && keep_mover(world, entity) &&
        !TD_GET(world, entity, tdi_passage).isLent) {
        int64_t now = td_world_step_number(world);
        TD_SET(world, entity, tdi_passage, .upsetAt = now, .reshapedAt = now);
    }
}

static void rule_push(td_world *world, td_entity entity, tdi_passage *passage, const tdi_body_state *state) {
    tdi_ruling before = TD_GET(world, entity, tdi_ruling);
    tdi_ruling ruling = before;
    td_vec3 linear = td_v3_sub(state->linear, passage->leftLinear);
    td_vec3 angular = td_v3_sub(state->angular, passage->leftAngular);
    const float parts[TDI_PUSH_PARTS] = {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
    for (int i = 0; i < TDI_PUSH_PARTS; i++) {
        float part = isnan(parts[i]) ? 0 : td_clamp(parts[i], -2 * TD_MAX_SPEED, 2 * TD_MAX_SPEED);
        ruling.pushes[i] += (uint32_t)(int32_t)roundf(part * TDI_VELOCITY_UNITS);
    }
    td_vec3 push = tdi_pushes_between(before.pushes, ruling.pushes).linear;
    passage->owedLevel += tdi_level_length(push);
    passage->owedVertical += fabsf(push.y);
    TD_PUT(world, entity, tdi_ruling, ruling);
}

void tdi_review_body(td_world *world, td_entity entity, tdi_passage *passage) {
    int64_t now = td_world_step_number(world);
    float gravity = td_gravity_on(world, entity);
    if (gravity != passage->gravity) {
        passage->mostGravity = fmaxf(passage->mostGravity, fabsf(gravity));
        passage->gravity = gravity;
        passage->upsetAt = now;
    }
    td_transform transform = TD_GET(world, entity, td_transform);
    td_velocity velocity = TD_GET(world, entity, td_velocity);
    td_quat q = transform.rotation;
    td_quat left = passage->leftRotation;
    bool is_turned = q.x != left.x || q.y != left.y || q.z != left.z || q.w != left.w;
    bool is_pushed = !tdi_is_same_vector(velocity.linear, passage->leftLinear) ||
                     !tdi_is_same_vector(velocity.angular, passage->leftAngular);
    if (!tdi_is_same_vector(transform.position, passage->leftPosition) ||
        TD_GET(world, entity, td_teleports).count != passage->teleports ||
        (is_turned && tdi_is_upside_down(q) != tdi_is_upside_down(left))) {
        begin_epoch(world, entity, passage, false);
        restart(world, entity, passage);
    } else if (is_turned || is_pushed) {
        tdi_body_state state = tdi_state_of(world, entity);
        rule_push(world, entity, passage, &state);
        if (is_turned) {
            TD_SET(world, entity, tdi_ruling, .rotation = state.rotation, .turnedAt = now);
        }
        note_left(world, entity, passage);
    }
}

// ---- Writing to the world

// The velocity includes the pushes that are still on their way to the client. So a system that holds a
// velocity at some value pushes once, and not again in each step of the round trip.
void tdi_show_body(td_world *world, td_entity entity, tdi_passage *passage) {
    int64_t now = td_world_step_number(world);
    tdi_ruling ruling = TD_GET(world, entity, tdi_ruling);
    td_velocity velocity = tdi_pushes_between(passage->pushes, ruling.pushes);
    if (passage->movedAt > now - SILENT_STEPS) {
        velocity.linear = td_v3_add(velocity.linear, passage->linear);
        velocity.angular = td_v3_add(velocity.angular, passage->angular);
    }
    td_transform transform = {passage->position,
                              passage->known < ruling.turnedAt ? ruling.rotation : passage->rotation};
    const tdi_record *ground =
        passage->isRiding ? tdi_record_of(tdi_history_of(world), tdi_entity_key(passage->ground)) : NULL;
    if (ground && (passage->movedAt > now - CARRIED_STEPS || tdi_stands_on_lift(passage, ground))) {
        transform.position = tdi_point_on(ground->pose, passage->offset);
        TD_PUT(world, entity, tdi_footing, (tdi_footing){passage->ground});
    } else {
        transform.position = passage->isRiding ? passage->leftPosition : transform.position;
        TD_REMOVE(world, entity, tdi_footing);
    }
    TD_PUT(world, entity, td_transform, transform);
    TD_PUT(world, entity, td_velocity, velocity);
    note_left(world, entity, passage);
}

// It keeps its bounds, or each refusal would be another jump.
void tdi_set_back(td_world *world, td_entity entity, tdi_passage *passage) {
    float up = tdi_up_of(passage);
    passage->isRiding = false;
    passage->linear = td_v3(0, up * fminf(passage->linear.y * up, fminf(passage->rise, 0)), 0);
    passage->angular = td_v3(0, 0, 0);
    tdi_show_body(world, entity, passage);
    td_vec3 pushed = td_v3_sub(passage->leftLinear, passage->linear);
    passage->speed += tdi_level_length(pushed);
    passage->rise += fmaxf(pushed.y * up, 0);
    passage->fall += fmaxf(-pushed.y * up, 0);
    begin_epoch(world, entity, passage, true);
}
