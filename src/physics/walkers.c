#include "physics/walkers.h"

#include "physics/checks.h"
#include "physics/contacts.h"
#include "physics/edits.h"
#include "physics/geometry.h"
#include "physics/overlap.h"
#include "physics/roles.h"
#include "world/world.h"

#include <math.h>
#include <tandem/prediction.h>
#include <tandem/query.h>

// A wall counts as ahead, left or right when it faces the walker from within 60 degrees of there.
static const float WALL_COSINE = 0.5F;
// Seconds by which a client's picture of a body may trail the room's, for its pushes to count.
static const float LONGEST_LAG = 0.5F;
// Metres that such a body may have gone, whatever speed the client claims.
static const float LONGEST_REACH = 4;
// Metres. A walker that is further than this from where its last move ended was teleported.
static const float LONGEST_NUDGE = 0.5F;
// Metres a second. A slower carriage is none.
static const float LEAST_CARRIAGE = 1e-3F;

tdi_walker tdi_walker_of(const td_body *body, const tdi_body_state *state) {
    return (tdi_walker){.feet = state->position,
                        .velocity = state->linear,
                        .up = tdi_is_upside_down(state->rotation) ? -1 : 1,
                        .radius = body->radius,
                        .height = body->height,
                        .step_height = body->stepHeight,
                        .slope_cosine = td_cos(body->maxSlope),
                        .is_solid = body->solid};
}

tdi_body_edit tdi_placing_of(const tdi_walker *walker) {
    return (tdi_body_edit){
        .kind = TDI_EDIT_PLACE,
        .state = {.position = tdi_capsule_of(walker).centre, .rotation = td_quat_identity()}};
}

// Rolls the walker half a turn within its own capsule, so that its feet are where its head was.
static void turn_over(tdi_walker *walker, td_quat *rotation) {
    *rotation = td_quat_mul(*rotation, (td_quat){0, 0, 1, 0});
    walker->feet.y += walker->up * walker->height;
    walker->up = -walker->up;
    walker->is_grounded = false;
}

static td_sensors sense(const tdi_walker *walker, td_quat rotation, const tdi_planes *near) {
    td_sensors sensors = {.ground = walker->is_grounded};
    for (size_t i = 0; i < near->count; i++) {
        const tdi_plane *plane = &near->items[i];
        if (plane->gap > TDI_TOUCH_GAP || tdi_is_walkable(walker, plane->normal)) {
            continue;
        }
        if (tdi_is_walkable(walker, td_v3_scale(plane->normal, -1))) {
            sensors.ceiling = true;
            continue;
        }
        td_vec3 facing = td_quat_rotate(td_quat_inverse(rotation), tdi_level_direction(plane->normal));
        sensors.wallLeft |= facing.x > WALL_COSINE;
        sensors.wallRight |= facing.x < -WALL_COSINE;
        sensors.wallAhead |= facing.z > WALL_COSINE;
    }
    return sensors;
}

// Speeds a body up toward the walker's own speed into it. It acts on the centre, so crates slide and stay
// upright.
static void push(const td_step *step, const tdi_walker *walker, float force, const tdi_plane *plane) {
    td_world *world = step->world;
    td_entity entity = tdi_entity_of_body(plane->id);
    td_vec3 direction = td_v3_scale(tdi_level_direction(plane->normal), -1);
    float speed = td_v3_dot(walker->velocity, direction);
    if (speed <= 0 || fabsf(plane->normal.y) >= walker->slope_cosine || !td_simulates(world, entity)) {
        return;
    }
    td_velocity velocity = TD_GET(world, entity, td_velocity);
    float most = force * step->dt / TD_GET(world, entity, td_collider).mass;
    float gain = td_clamp(speed - td_v3_dot(velocity.linear, direction), 0, most);
    velocity.linear = td_v3_add(velocity.linear, td_v3_scale(direction, gain));
    TD_PUT(world, entity, td_velocity, velocity);
}

static void push_all(const td_step *step, const tdi_walker *walker, float force, const tdi_planes *bumped) {
    for (size_t i = 0; i < bumped->count; i++) {
        push(step, walker, force, &bumped->items[i]);
    }
}

static td_vec3 carriage_of(td_world *world, td_entity entity, td_vec3 feet) {
    tdi_carriage carriage = TD_GET(world, entity, tdi_carriage);
    return td_v3_distance(carriage.position, feet) < LONGEST_NUDGE ? carriage.velocity : td_v3(0, 0, 0);
}

static void keep_carriage(td_world *world, td_entity entity, const tdi_walker *walker) {
    if (td_v3_length(walker->carriage) > LEAST_CARRIAGE) {
        TD_PUT(world, entity, tdi_carriage, (tdi_carriage){walker->carriage, walker->feet});
    } else {
        TD_REMOVE(world, entity, tdi_carriage);
    }
}

static void move_walker(const td_step *step, tdi_space *space, tdi_walker walker, tdi_body_state state,
                        float force) {
    td_world *world = step->world;
    td_entity entity = tdi_entity_of_body(walker.id);
    walker.carriage = carriage_of(world, entity, walker.feet);
    walker.is_grounded = TD_GET(world, entity, td_sensors).ground;
    float gravity = td_gravity_on(world, entity);
    if (gravity * walker.up > 0) {
        turn_over(&walker, &state.rotation);
    }
    if (walker.velocity.y * walker.up > -TDI_TERMINAL_SPEED) {
        walker.velocity.y += gravity * step->dt;
    }

    tdi_walk_contacts contacts;
    tdi_walk(space->rapier, &walker, step->dt, &contacts);
    push_all(step, &walker, force, &contacts.bumped);
    if (contacts.turn != 0) {
        state.rotation = td_quat_normalize(td_quat_mul(td_quat_from_yaw(contacts.turn), state.rotation));
    }
    tdi_edit_body(world, space, entity, tdi_placing_of(&walker));
    keep_carriage(world, entity, &walker);
    TD_PUT(world, entity, td_transform, (td_transform){walker.feet, state.rotation});
    TD_PUT(world, entity, td_velocity, (td_velocity){walker.velocity, state.angular});
    TD_PUT(world, entity, td_sensors, sense(&walker, state.rotation, &contacts.near));
    TD_REMOVE(world, entity, tdi_trail);
}

// A client runs up against where a body was a round trip ago. If it says that it touches something ahead, the
// nearest body that has lately rolled away from there is the one that it means.
static void push_what_was_seen(const td_step *step, const tdi_rapier *rapier, const tdi_walker *walker,
                               float force) {
    tdi_planes near;
    tdi_find_planes(rapier, walker, fminf(td_v3_length(walker->velocity) * LONGEST_LAG, LONGEST_REACH),
                    TDI_ROLE_LOOSE, &near);
    const tdi_plane *nearest = NULL;
    for (size_t i = 0; i < near.count; i++) {
        const tdi_plane *plane = &near.items[i];
        bool was_touching =
            plane->gap <= TDI_TOUCH_GAP - td_v3_dot(plane->velocity, plane->normal) * LONGEST_LAG;
        if (was_touching && (!nearest || plane->gap < nearest->gap)) {
            nearest = plane;
        }
    }
    if (nearest && nearest->gap > TDI_TOUCH_GAP) {
        push(step, walker, force, nearest);
    }
}

// Reports come late and in bursts, so the walker pushes all that lay on its way since the last step.
static void follow_walker(const td_step *step, const tdi_rapier *rapier, tdi_walker walker, float force) {
    td_world *world = step->world;
    td_entity entity = tdi_entity_of_body(walker.id);
    if (walker.velocity.x != 0 || walker.velocity.z != 0) {
        tdi_trail trail;
        bool has_trail = td_get(world, entity, TD_TRAIT_OF(tdi_trail), &trail);
        tdi_planes bumped;
        tdi_retrace_walk(rapier, &walker, has_trail ? trail.position : walker.feet, &bumped);
        push_all(step, &walker, force, &bumped);
        if (TD_GET(world, entity, td_sensors).wallAhead) {
            push_what_was_seen(step, rapier, &walker, force);
        }
    }
    TD_PUT(world, entity, tdi_trail, (tdi_trail){walker.feet});
}

void tdi_move_walkers(const td_step *step) {
    tdi_space *space = tdi_space_of(step->world);
    if (!space) {
        return;
    }
    const tdi_touches *touches = tdi_touches_of(step->world);
    TD_READ_EACH(step->world, it, TD_HAVING(td_body)) {
        tdi_layers layers;
        if (!tdi_find_layers_of(touches, tdi_entity_key(it.entity), &layers)) {
            continue;
        }
        td_body body;
        tdi_get_without_lists(step->world, it.entity, TD_TRAIT_OF(td_body), &body);
        tdi_body_state state = tdi_state_of(step->world, it.entity);
        tdi_walker walker = tdi_walker_of(&body, &state);
        walker.id = tdi_entity_key(it.entity);
        walker.layers = layers;
        if (td_simulates(step->world, it.entity)) {
            move_walker(step, space, walker, state, body.pushForce);
        } else if (!td_is_replaying(step->world)) {
            follow_walker(step, space->rapier, walker, body.pushForce);
        }
    }
}
