#include "net/motion.h"

#include "physics/checks.h"
#include "physics/edits.h"
#include "physics/geometry.h"
#include "physics/overlap.h"
#include "physics/roles.h"
#include "physics/space.h"
#include "physics/walkers.h"

#include <string.h>
#include <tandem/player.h>

// Metres from a body that a walker last stood on, past which it no longer moves with it.
static const float FURTHEST_FROM_GROUND = 2;
// Metres that a lift may go up or down in one step for a walker to stay on it by its own means.
static const float LONGEST_LIFT = 0.3F;
// Metres a step. A lift that has gone faster was put there, and takes nobody along.
static const float FASTEST_LIFT = 0.5F;

// ---- Rulings

static void take_place(td_world *world, tdi_moving_body *body, const tdi_ruling *ruling) {
    TD_PUT(world, body->entity, td_transform, (td_transform){ruling->position, ruling->rotation});
    TD_PUT(world, body->entity, td_velocity, (td_velocity){ruling->linear, ruling->angular});
    if (TD_HAS(world, body->entity, td_sensors)) {
        TD_PUT(world, body->entity, td_sensors, TD_DEFAULTS(td_sensors));
    }
    TD_REMOVE(world, body->entity, tdi_carriage);
    memset(body->pushes, 0, sizeof body->pushes);
    body->turned_at = 0;
    body->ground = TD_NONE;
}

static void take_ruling(tdi_motion *motion, td_world *world, tdi_moving_body *body,
                        const tdi_ruling *ruling) {
    if (ruling->epoch != body->epoch && ruling->isTaken) {
        // This client has replaced the one that took it, and goes on from where the stream has the body.
        memcpy(body->pushes, ruling->pushes, sizeof body->pushes);
        body->turned_at = ruling->turnedAt;
    } else if (ruling->epoch != body->epoch) {
        take_place(world, body, ruling);
    }
    body->epoch = ruling->epoch;
    motion->set_backs += ruling->setBacks > body->set_backs ? ruling->setBacks - body->set_backs : 0;
    body->set_backs = ruling->setBacks;
    if (ruling->turnedAt != body->turned_at) {
        TD_SET(world, body->entity, td_transform, .rotation = ruling->rotation);
        body->turned_at = ruling->turnedAt;
    }
    if (memcmp(body->pushes, ruling->pushes, sizeof body->pushes) != 0) {
        td_velocity push = tdi_pushes_between(body->pushes, ruling->pushes);
        td_velocity own = TD_GET(world, body->entity, td_velocity);
        TD_PUT(world, body->entity, td_velocity,
               (td_velocity){td_v3_add(own.linear, push.linear), td_v3_add(own.angular, push.angular)});
        memcpy(body->pushes, ruling->pushes, sizeof body->pushes);
    }
}

static tdi_moving_body *find_or_add(tdi_motion *motion, td_world *world, td_entity entity,
                                    const tdi_ruling *ruling) {
    for (uint32_t i = 0; i < motion->bodies.count; i++) {
        if (td_same(motion->bodies.items[i].entity, entity)) {
            return &motion->bodies.items[i];
        }
    }
    if (!TDI_PUSH(&world->allocator, &motion->bodies,
                  (tdi_moving_body){.entity = entity, .epoch = -1, .set_backs = ruling->setBacks})) {
        tdi_world_out_of_memory(world);
        return NULL;
    }
    return &motion->bodies.items[motion->bodies.count - 1];
}

static bool is_own_body(td_world *world, td_entity entity) {
    return tdi_holder_of(world, entity) == td_local_player(world) &&
           tdi_is_moved(world, entity, TD_TRAIT_OF(td_transform));
}

void tdi_motion_take_rulings(tdi_motion *motion, td_world *world, const td_entity *held, uint32_t count,
                             int64_t step) {
    motion->heard_at = step != motion->known ? motion->ticks : motion->heard_at;
    motion->known = step;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < motion->bodies.count; i++) {
        if (is_own_body(world, motion->bodies.items[i].entity)) {
            motion->bodies.items[kept++] = motion->bodies.items[i];
        }
    }
    motion->bodies.count = kept;
    for (uint32_t i = 0; i < count; i++) {
        tdi_ruling ruling;
        if (is_own_body(world, held[i]) && td_get(world, held[i], TD_TRAIT_OF(tdi_ruling), &ruling) &&
            ruling.player == td_local_player(world)) {
            tdi_moving_body *body = find_or_add(motion, world, held[i], &ruling);
            if (body) {
                take_ruling(motion, world, body, &ruling);
            }
        }
    }
}

// ---- Riding

// Where the spot that a walker last stood on is now. False if it was on no lift.
static bool find_spot(const tdi_motion *motion, td_world *world, const tdi_moving_body *body, td_vec3 *spot) {
    td_collider ground;
    if (!(body->last.numbers[TDI_MOVE_FLAGS] & TDI_ON_GROUND) ||
        !td_get(world, body->ground, TD_TRAIT_OF(td_collider), &ground) || ground.kind == TD_DYNAMIC) {
        return false;
    }
    td_transform pose = TD_GET(world, body->ground, td_transform);
    *spot = tdi_point_on(pose, body->offset);
    float steps = fmaxf((float)(td_world_step_number(world) - body->stood_at),
                        (float)(motion->known - body->stood_knowing));
    return td_v3_distance(*spot, TD_GET(world, body->entity, td_transform).position) <= FASTEST_LIFT * steps;
}

// A lift makes up all at once for updates that were lost, or for steps that the client skipped.
static void keep_up_with_lift(const tdi_motion *motion, td_world *world, const tdi_moving_body *body) {
    td_vec3 spot, feet = TD_GET(world, body->entity, td_transform).position;
    if (!find_spot(motion, world, body, &spot)) {
        return;
    }
    if (tdi_level_length(td_v3_sub(spot, feet)) > TDI_LONGEST_RIDE) {
        // Placed, it has no speed with which to carry the walker as far again.
        tdi_edit_body(world, tdi_space_of(world), body->ground,
                      (tdi_body_edit){.kind = TDI_EDIT_PLACE, .state = tdi_state_of(world, body->ground)});
        TD_SET(world, body->entity, td_transform, .position = spot);
    } else if (fabsf(spot.y - feet.y) > LONGEST_LIFT) {
        TD_SET(world, body->entity, td_transform, .position = {feet.x, spot.y, feet.z});
    }
}

// ---- Moves

static bool is_cut_off(const tdi_motion *motion, const tdi_journal *journal) {
    return motion->ticks - motion->heard_at > TDI_PATIENCE ||
           (journal->entries.count && motion->ticks - journal->entries.items[0].noted_at > TDI_PATIENCE);
}

void tdi_motion_before_step(tdi_motion *motion, td_world *world, const tdi_journal *journal) {
    motion->ticks++;
    // Those that are borrowed here join the list, and may run into more.
    for (uint32_t i = 0; i < motion->bodies.count; i++) {
        tdi_moving_body *body = &motion->bodies.items[i];
        keep_up_with_lift(motion, world, body);
        body->transform = TD_GET(world, body->entity, td_transform);
        body->velocity = TD_GET(world, body->entity, td_velocity);
        body->sensors = TD_GET(world, body->entity, td_sensors);
        if (!is_cut_off(motion, journal)) {
            tdi_borrow_ahead(motion, world, body->entity);
        }
    }
}

// The body under a walker, unless that is fixed. In the air it is the one that it left, while that is near.
static td_entity find_ground(td_world *world, const tdi_moving_body *body) {
    const tdi_space *space = tdi_space_of(world);
    tdi_summary summary;
    if (!space || !tdi_rapier_summary(space->rapier, tdi_entity_key(body->entity), &summary)) {
        return TD_NONE;
    }
    if (!TD_GET(world, body->entity, td_sensors).ground) {
        tdi_summary left;
        bool is_near = tdi_rapier_summary(space->rapier, tdi_entity_key(body->ground), &left) &&
                       tdi_bounds_meet(tdi_grow_bounds(left.bounds, FURTHEST_FROM_GROUND), summary.bounds);
        return is_near ? body->ground : TD_NONE;
    }
    td_body shape = TD_GET(world, body->entity, td_body);
    tdi_body_state state = tdi_state_of(world, body->entity);
    tdi_walker walker = tdi_walker_of(&shape, &state);
    walker.id = tdi_entity_key(body->entity);
    walker.layers = summary.layers;
    tdi_planes near;
    tdi_find_planes(space->rapier, &walker, TDI_TOUCH_GAP, TDI_ROLES_IN_THE_WAY & ~TDI_ROLE_FIXED, &near);
    const tdi_plane *under = NULL;
    for (const tdi_plane *plane = near.items; plane < near.items + near.count; plane++) {
        under =
            plane->normal.y * walker.up > (under ? under->normal.y * walker.up : TDI_LEVEL) ? plane : under;
    }
    return under ? tdi_entity_of_body(under->id) : TD_NONE;
}

static tdi_move move_of(td_world *world, tdi_moving_body *body) {
    tdi_move move = {0};
    td_transform transform = TD_GET(world, body->entity, td_transform);
    transform.rotation = td_quat_normalize(transform.rotation);
    tdi_set_move_state(&move, transform, TD_GET(world, body->entity, td_velocity));
    move.numbers[TDI_MOVE_EPOCH] = body->epoch;
    for (int i = 0; i < TDI_PUSH_PARTS; i++) {
        move.numbers[TDI_MOVE_PUSHES + i] = (int32_t)body->pushes[i];
    }
    if (!TD_HAS(world, body->entity, td_body)) {
        return move;
    }
    td_sensors sensors = TD_GET(world, body->entity, td_sensors);
    move.numbers[TDI_MOVE_FLAGS] =
        (sensors.ground ? TDI_ON_GROUND : 0) | (sensors.ceiling ? TDI_AT_CEILING : 0) |
        (sensors.wallLeft ? TDI_WALL_LEFT : 0) | (sensors.wallRight ? TDI_WALL_RIGHT : 0) |
        (sensors.wallAhead ? TDI_WALL_AHEAD : 0);
    body->ground = find_ground(world, body);
    if (!td_is_none(body->ground)) {
        move.numbers[TDI_MOVE_GROUND] = body->ground.index;
        move.numbers[TDI_MOVE_GROUND + 1] = body->ground.generation;
        td_transform ground = TD_GET(world, body->ground, td_transform);
        body->offset = td_transform_within(ground, transform).position;
        tdi_set_move_vector(&move, TDI_MOVE_OFFSET, body->offset, TDI_POSITION_UNITS);
    }
    return move;
}

// A walker that pushes something too heavy to move is news too, since the room pushes only while it hears.
static bool is_news(const tdi_moving_body *body, tdi_move move) {
    move.numbers[TDI_MOVE_STEP] = body->last.numbers[TDI_MOVE_STEP];
    move.numbers[TDI_MOVE_KNOWN] = body->last.numbers[TDI_MOVE_KNOWN];
    return !body->has_moved || move.numbers[TDI_MOVE_LINEAR] || move.numbers[TDI_MOVE_LINEAR + 2] ||
           memcmp(&move, &body->last, sizeof move) != 0;
}

// Returns whether the entity has just been borrowed. The room's answer to the next entry settles that.
static bool awaits_next_entry(td_world *world, td_entity entity, const tdi_journal *journal) {
    tdi_overlay *overlay = tdi_overlay_of(world);
    bool is_borrowed = false;
    for (uint32_t i = 0; overlay && i < overlay->layers.count; i++) {
        tdi_layer *layer = &overlay->layers.items[i];
        if (layer->is_loan && !layer->awaits && td_same(layer->entity, entity)) {
            layer->awaits = tdi_journal_end(journal) + 1;
            is_borrowed = true;
        }
    }
    return is_borrowed;
}

bool tdi_motion_after_step(tdi_motion *motion, td_world *world, tdi_journal *journal) {
    uint64_t end = tdi_journal_end(journal);
    bool holds_still = is_cut_off(motion, journal);
    for (uint32_t i = 0; i < motion->bodies.count; i++) {
        tdi_moving_body *body = &motion->bodies.items[i];
        if (holds_still) {
            td_vec3 spot;
            body->transform.position =
                find_spot(motion, world, body, &spot) ? spot : body->transform.position;
            TD_PUT(world, body->entity, td_transform, body->transform);
            TD_PUT(world, body->entity, td_velocity, body->velocity);
            if (TD_HAS(world, body->entity, td_sensors)) {
                TD_PUT(world, body->entity, td_sensors, body->sensors);
            }
            continue;
        }
        tdi_move move = move_of(world, body);
        body->stood_at = td_world_step_number(world);
        body->stood_knowing = motion->known;
        if (is_news(body, move)) {
            move.numbers[TDI_MOVE_STEP] = td_world_step_number(world);
            move.numbers[TDI_MOVE_KNOWN] = motion->known;
            move.numbers[TDI_MOVE_FLAGS] |=
                !body->has_moved && awaits_next_entry(world, body->entity, journal) ? TDI_BORROWS : 0;
            tdi_journal_add_move(journal, body->entity, &move, motion->ticks);
            body->last = move;
            body->has_moved = true;
        }
    }
    return tdi_journal_end(journal) != end;
}

void tdi_motion_free(tdi_motion *motion, const td_allocator *allocator) {
    TDI_FREE_ARRAY(allocator, &motion->bodies);
    TDI_FREE_ARRAY(allocator, &motion->attempts);
}
