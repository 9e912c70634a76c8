// A client takes a td_lendable as it runs into it, and asks afterwards. If the room says no, the prop's
// layers come off, and it is where the room has it.
#include "net/motion.h"
#include "physics/geometry.h"
#include "physics/roles.h"
#include "physics/space.h"
#include "schema/record.h"

#include <tandem/moves.h>
#include <tandem/player.h>

enum {
    MOST_BODIES = 16, // That a client moves, past which it borrows no more.
    MOST_NEAR = 8,
    RETRY_STEPS = 60,
};

// Seconds before a touch at which a prop is taken, so that it is a dynamic body by then.
static const float FORESIGHT = 0.05F;
// Metres, and metres a second toward the prop.
static const float TOUCHING = 0.05F, LEAST_APPROACH = 0.2F;

typedef struct near_props {
    td_world *world;
    uint32_t count;
    td_entity entities[MOST_NEAR];
} near_props;

static bool is_free(td_world *world, td_entity entity) {
    td_authority authority = TD_GET(world, entity, td_authority);
    tdi_ruling ruling;
    bool is_lent = td_get(world, entity, TD_TRAIT_OF(tdi_ruling), &ruling) && TD_HAS(world, entity, tdi_loan);
    return TD_HAS(world, entity, td_lendable) &&
           td_world_step_number(world) >= TD_GET(world, entity, tdi_loan).freeAt &&
           (authority.mode == TD_AUTHORITY_SERVER || (is_lent && authority.owner != td_local_player(world)));
}

static void note_prop(void *context, uint64_t id, uint32_t role) {
    (void)role;
    near_props *near = context;
    if (near->count < MOST_NEAR && is_free(near->world, tdi_entity_of_body(id))) {
        near->entities[near->count++] = tdi_entity_of_body(id);
    }
}

// False if it was tried too lately. A refusal would otherwise be followed by another in each round trip.
static bool attempt(tdi_motion *motion, td_world *world, td_entity entity) {
    for (uint32_t i = motion->attempts.count; i-- > 0;) {
        if (motion->ticks - motion->attempts.items[i].tick >= RETRY_STEPS) {
            motion->attempts.items[i] = motion->attempts.items[--motion->attempts.count];
        } else if (td_same(motion->attempts.items[i].entity, entity)) {
            return false;
        }
    }
    return TDI_PUSH(&world->allocator, &motion->attempts, (tdi_attempt){entity, motion->ticks}) ||
           tdi_world_out_of_memory(world);
}

static void borrow(tdi_motion *motion, td_world *world, td_entity entity) {
    if (!TDI_PUSH(&world->allocator, &motion->bodies, (tdi_moving_body){.entity = entity})) {
        tdi_world_out_of_memory(world);
        return;
    }
    const td_trait *const covered[] = {TD_TRAIT_OF(td_authority), TD_TRAIT_OF(td_transform),
                                       TD_TRAIT_OF(td_velocity)};
    for (size_t i = 0; i < TDI_COUNT(covered); i++) {
        td_add(world, entity, covered[i]);
        tdi_layer *layer = tdi_cover(world, entity, covered[i], TDI_ALL_FIELDS);
        if (layer) {
            layer->is_loan = true;
        }
    }
    TD_PUT(world, entity, td_authority, (td_authority){TD_AUTHORITY_CLIENT, td_local_player(world)});
}

void tdi_borrow_ahead(tdi_motion *motion, td_world *world, td_entity body) {
    const tdi_space *space = tdi_space_of(world);
    td_vec3 velocity = TD_GET(world, body, td_velocity).linear;
    float reach = TOUCHING + fminf(td_v3_length(velocity), TD_MAX_SPEED) * FORESIGHT;
    tdi_summary own;
    if (!space || !(td_v3_length(velocity) > LEAST_APPROACH) ||
        !tdi_rapier_summary(space->rapier, tdi_entity_key(body), &own)) {
        return;
    }
    near_props near = {.world = world};
    tdi_bounds around = tdi_grow_bounds(own.bounds, reach);
    tdi_rapier_each_near(space->rapier, &around,
                         &(tdi_sieve){tdi_entity_key(body), TDI_ROLE_LOOSE, own.layers}, note_prop, &near);
    for (uint32_t i = 0; i < near.count && motion->bodies.count < MOST_BODIES; i++) {
        tdi_plane plane;
        // A walker pushes only sideways, so it does not borrow what it lands on.
        td_vec3 way = own.role & TDI_ROLES_WALKER ? td_v3(velocity.x, 0, velocity.z) : velocity;
        if (own.role != TDI_ROLE_FIXED &&
            tdi_rapier_between(space->rapier, tdi_entity_key(near.entities[i]), tdi_entity_key(body), reach,
                               &plane) &&
            td_v3_dot(way, plane.normal) < -LEAST_APPROACH && attempt(motion, world, near.entities[i])) {
            borrow(motion, world, near.entities[i]);
        }
    }
}
