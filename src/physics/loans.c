// When a room lends a prop, and when it takes one back.
#include "physics/geometry.h"
#include "physics/passage.h"
#include "physics/roles.h"
#include "world/world.h"

enum {
    // Steps without a move, after which a prop has come to rest or its borrower has gone quiet.
    IDLE_STEPS = 45,
    // Steps for which a push keeps other players from borrowing.
    BUSY_STEPS = 40,
};

// Metres between a prop and a body of the player's, within which they count as touching.
static const float TOUCHING = 1;
// Metres that a prop may be taken back along its way, to where its borrower last knew it.
static const float LONGEST_RECALL = 4;

typedef struct toucher_search {
    td_world *world;
    uint32_t player;
    bool is_found;
} toucher_search;

static void weigh_toucher(void *context, uint64_t id, uint32_t role) {
    (void)role;
    toucher_search *search = context;
    search->is_found |= tdi_holder_of(search->world, tdi_entity_of_body(id)) == search->player;
}

static bool is_touched(td_world *world, uint32_t player, const tdi_record *record, td_vec3 at,
                       uint32_t roles) {
    toucher_search search = {world, player, false};
    tdi_form ball = {.shape = TDI_SHAPE_SPHERE, .half = {.x = record->reach + TOUCHING}};
    tdi_rapier_each_overlap(tdi_space_of(world)->rapier, &ball,
                            &(tdi_body_state){.position = at, .rotation = td_quat_identity()},
                            &(tdi_sieve){record->id, roles, record->layers}, weigh_toucher, &search);
    return search.is_found;
}

static bool is_in_range(td_world *world, uint32_t player, td_entity entity) {
    td_entity body = TD_GET(world, td_seat(world, player), td_player).body;
    return td_is_alive(world, body) && td_v3_distance(TD_GET(world, body, td_transform).position,
                                                      TD_GET(world, entity, td_transform).position) <=
                                           TD_GET(world, entity, td_lendable).range;
}

bool tdi_may_lend(td_world *world, uint32_t player, td_entity entity, td_transform to, int64_t known) {
    int64_t now = td_world_step_number(world);
    const tdi_record *record = tdi_record_of(tdi_history_of(world), tdi_entity_key(entity));
    bool is_the_rooms = TD_GET(world, entity, td_authority).mode == TD_AUTHORITY_SERVER ||
                        TD_GET(world, entity, tdi_passage).isLent;
    if (!record || record->role != TDI_ROLE_LOOSE || !TD_HAS(world, entity, td_lendable) || !is_the_rooms ||
        now < TD_GET(world, entity, tdi_loan).freeAt || known < now - TDI_SHORT_MEMORY ||
        known < record->born) {
        return false;
    }
    td_vec3 then = tdi_pose_at(record, known).position;
    return td_v3_distance(then, TD_GET(world, entity, td_transform).position) <= LONGEST_RECALL &&
           td_v3_distance(then, to.position) <= TOUCHING && is_in_range(world, player, entity) &&
           is_touched(world, player, record, then, TDI_ROLES_WALKER | TDI_ROLE_LOOSE | TDI_ROLE_MOVING);
}

void tdi_end_loan(td_world *world, td_entity entity, int64_t steps) {
    TD_PUT(world, entity, td_authority, TD_DEFAULTS(td_authority));
    TD_SET(world, entity, tdi_loan, .freeAt = td_world_step_number(world) + steps);
}

static void tend(td_world *world, td_entity entity, const tdi_passage *passage) {
    int64_t now = td_world_step_number(world);
    const tdi_record *record = tdi_record_of(tdi_history_of(world), tdi_entity_key(entity));
    if (!record || record->role != TDI_ROLE_LOOSE || !TD_HAS(world, entity, td_lendable) ||
        passage->movedAt <= now - IDLE_STEPS || !is_in_range(world, passage->player, entity)) {
        tdi_end_loan(world, entity, 0);
    } else if (passage->movedAt == now && TD_GET(world, entity, tdi_loan).freeAt < now + BUSY_STEPS / 2 &&
               is_touched(world, passage->player, record, passage->position, TDI_ROLES_WALKER)) {
        TD_SET(world, entity, tdi_loan, .freeAt = now + BUSY_STEPS);
    }
}

void tdi_tend_loans(td_world *world) {
    TD_READ_EACH(world, it, TD_HAVING(td_collider), TD_WITH(tdi_passage, passage)) {
        if (passage->isLent && tdi_holder_of(world, it.entity) == passage->player) {
            tend(world, it.entity, passage);
        }
    }
    TD_READ_EACH(world, it, TD_WITH(tdi_loan, loan), TD_WITHOUT(tdi_passage)) {
        if (loan->freeAt <= td_world_step_number(world)) {
            TD_REMOVE(world, it.entity, tdi_loan);
        }
    }
}

void tdi_recall_teleported(td_world *world) {
    TD_READ_EACH(world, it, TD_CHANGED(td_teleports), TD_HAVING(td_lendable)) {
        // No request that was made before this is young enough to be heard once it is free again.
        if (TD_GET(world, it.entity, td_authority).mode == TD_AUTHORITY_SERVER ||
            TD_GET(world, it.entity, tdi_passage).isLent) {
            tdi_end_loan(world, it.entity, TDI_SHORT_MEMORY);
        }
    }
}
