#include "physics/filter.h"

#include "physics/bodies.h"
#include "physics/checks.h"
#include "physics/geometry.h"
#include "physics/passage.h"
#include "step/writes.h"
#include "world/attachment.h"

#include <string.h>

enum {
    // Steps by which a body on a client may be older than its latest update, when it waits for bandwidth.
    STALE_STEPS = 20,
    // Steps for which a prop that was misreported stays with the room: enough for it to fall back.
    WITHHELD_STEPS = 60,
};

// A little over a move for each step, since two clocks never quite agree.
static const float CREDIT_RATE = 1.03F;
// Metres a second, for a collider without limits.
static const float PROP_SPEED = 30;

// ---- The step's moves

typedef struct taken_move {
    uint32_t player;
    td_entity entity;
    tdi_move move;
} taken_move;

// A passage is long, so it is read from the world once in a step, and written back once.
typedef struct held_passage {
    td_entity entity;
    tdi_passage passage;
} held_passage;

// It is empty between steps.
typedef struct docket {
    TDI_ARRAY(taken_move) moves;
    TDI_ARRAY(held_passage) held;
    tdi_map by_entity; // Into `held`.
} docket;

static void free_docket(td_world *world, void *state) {
    docket *work = state;
    TDI_FREE_ARRAY(&world->allocator, &work->moves);
    TDI_FREE_ARRAY(&world->allocator, &work->held);
    tdi_map_free(&world->allocator, &work->by_entity);
}

static const tdi_attachment_kind docket_kind = {
    .name = "moves", .size = sizeof(docket), .destroy = free_docket};

static int64_t held_between(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

// The checks subtract these, and a recording can put any numbers there.
static void bound_steps(tdi_passage *passage, int64_t now) {
    int64_t *steps[] = {&passage->step, &passage->known, &passage->saidStep, &passage->saidKnown};
    for (size_t i = 0; i < TDI_COUNT(steps); i++) {
        *steps[i] = held_between(*steps[i], -TDI_MOVE_LIMIT, now + TDI_MOVE_LIMIT);
    }
}

// The entity's passage, or the defaults if it has none, until the next call. NULL with an error kept.
static tdi_passage *hold(td_world *world, docket *work, td_entity entity) {
    uint32_t at = tdi_map_get(&work->by_entity, tdi_entity_key(entity));
    if (at == TDI_ABSENT) {
        at = work->held.count;
        if (!TDI_RESERVE(&world->allocator, &work->held, (size_t)at + 1) ||
            !tdi_map_put(&world->allocator, &work->by_entity, tdi_entity_key(entity), at)) {
            tdi_world_out_of_memory(world);
            return NULL;
        }
        work->held.items[work->held.count++].entity = entity;
        td_get(world, entity, TD_TRAIT_OF(tdi_passage), &work->held.items[at].passage);
        bound_steps(&work->held.items[at].passage, td_world_step_number(world));
    }
    return &work->held.items[at].passage;
}

bool tdi_is_moved_trait(td_world *world, td_entity entity, const td_trait *trait) {
    const tdi_store *store = tdi_store_of(world, trait);
    return tdi_has_shape(world, entity) && (store == tdi_store_of(world, TD_TRAIT_OF(td_transform)) ||
                                            store == tdi_store_of(world, TD_TRAIT_OF(td_velocity)) ||
                                            store == tdi_store_of(world, TD_TRAIT_OF(td_sensors)));
}

bool tdi_take_move_command(td_world *world, uint32_t player, td_entity entity, const tdi_move *move) {
    if (td_world_role(world) != TD_ROLE_ROOM || !tdi_has_shape(world, entity)) {
        return false;
    }
    docket *work = tdi_attach(world, &docket_kind);
    if (work && !TDI_PUSH(&world->allocator, &work->moves, (taken_move){player, entity, *move})) {
        tdi_world_out_of_memory(world);
    }
    return true;
}

// ---- Limits

static td_move_limits limits_of(td_world *world, td_entity entity, const tdi_passage *passage) {
    td_move_limits limits;
    bool is_stated = td_get(world, entity, TD_TRAIT_OF(td_move_limits), &limits);
    if (passage->isLent) {
        limits.speed = TD_GET(world, entity, td_lendable).speed;
    } else if (!is_stated && !TD_HAS(world, entity, td_body)) {
        limits.speed = PROP_SPEED;
    }
    return limits;
}

static void allow(tdi_passage *passage, const td_move_limits *limits) {
    passage->mostSpeed = fmaxf(passage->mostSpeed, limits->speed + limits->extraSpeed);
    passage->mostJump = fmaxf(passage->mostJump, limits->jumpHeight);
    passage->mostAirJumps =
        limits->airJumps > passage->mostAirJumps ? limits->airJumps : passage->mostAirJumps;
    passage->mayFly |= limits->flies;
    passage->mayPass |= limits->passesSolids;
}

static void allow_only(tdi_passage *passage, const td_move_limits *limits) {
    passage->mostSpeed = passage->mostJump = 0;
    passage->mostAirJumps = 0;
    passage->mayFly = passage->mayPass = false;
    allow(passage, limits);
}

static void note_new_limits(td_world *world) {
    TD_READ_EACH(world, it, TD_CHANGED(td_move_limits), TD_HAVING(tdi_passage)) {
        tdi_passage passage = TD_GET(world, it.entity, tdi_passage);
        td_move_limits limits;
        tdi_get_checked(world, it.entity, TD_TRAIT_OF(td_move_limits), &limits);
        allow(&passage, &limits);
        passage.limitedAt = td_world_step_number(world);
        TD_PUT(world, it.entity, tdi_passage, passage);
    }
}

// ---- Judging

bool tdi_enters_solid(const tdi_trial *trial, td_vec3 from, td_vec3 to, tdi_sieve sieve) {
    tdi_ray ray = {from, td_v3_normalize(td_v3_sub(to, from)), td_v3_distance(from, to)};
    tdi_ray_hit hit;
    // One body that is excused must not hide the wall behind it.
    for (int casts = 0; casts < 2 && ray.length > 0 && tdi_rapier_cast_ray(trial->rapier, &ray, &sieve, &hit);
         casts++) {
        if (hit.distance > 0 && tdi_is_settled(trial, tdi_record_of(trial->history, hit.id))) {
            return true;
        }
        sieve.ignored = hit.id;
    }
    return false;
}

static bool read_move(tdi_trial *trial, const tdi_move *move, int64_t epoch) {
    const int64_t *numbers = move->numbers;
    int64_t now = td_world_step_number(trial->world);
    trial->known = held_between(numbers[TDI_MOVE_KNOWN], trial->passage.known, now);
    trial->step = held_between(numbers[TDI_MOVE_STEP], trial->known, now);
    trial->earliest = held_between(trial->known - STALE_STEPS,
                                   epoch > now - TDI_LONG_MEMORY ? epoch : now - TDI_LONG_MEMORY, now);
    trial->to = tdi_move_transform(move);
    trial->velocity = tdi_move_velocity(move);
    int64_t flags = numbers[TDI_MOVE_FLAGS];
    trial->sensors = (td_sensors){(flags & TDI_ON_GROUND) != 0, (flags & TDI_AT_CEILING) != 0,
                                  (flags & TDI_WALL_LEFT) != 0, (flags & TDI_WALL_RIGHT) != 0,
                                  (flags & TDI_WALL_AHEAD) != 0};
    trial->ground = (td_entity){(uint32_t)numbers[TDI_MOVE_GROUND], (uint32_t)numbers[TDI_MOVE_GROUND + 1]};
    trial->offset = tdi_move_vector(move, TDI_MOVE_OFFSET, TDI_POSITION_UNITS);
    td_quat q = trial->to.rotation;
    trial->to.rotation = td_quat_normalize(q);
    return (tdi_is_within(trial->to.position, 2 * TD_MAX_DISTANCE) &&
            tdi_is_within(trial->offset, 4 * TD_MAX_DISTANCE) &&
            tdi_is_within(trial->velocity.linear, 2 * TD_MAX_SPEED) &&
            tdi_is_within(trial->velocity.angular, 2 * TD_MAX_SPEED) &&
            fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.01F) ||
           tdi_fails(trial, TD_REFUSED_BAD_VALUE);
}

// The pushes that a move says its client has taken must be ones that the room gave.
static bool take_pushes(tdi_trial *trial, const tdi_move *move, const tdi_ruling *ruling) {
    static const float rounding = 1.001F;
    tdi_passage *passage = &trial->passage;
    uint32_t taken[TDI_PUSH_PARTS];
    for (int i = 0; i < TDI_PUSH_PARTS; i++) {
        taken[i] = (uint32_t)move->numbers[TDI_MOVE_PUSHES + i];
    }
    trial->push = tdi_pushes_between(passage->pushes, taken).linear;
    td_velocity left = tdi_pushes_between(taken, ruling->pushes);
    passage->owedLevel = passage->owedLevel * rounding - tdi_level_length(trial->push);
    passage->owedVertical = passage->owedVertical * rounding - fabsf(trial->push.y);
    memcpy(passage->pushes, taken, sizeof taken);
    if (passage->owedLevel < tdi_level_length(left.linear) || passage->owedVertical < fabsf(left.linear.y) ||
        !tdi_is_within(left.angular, 100 * TD_MAX_SPEED)) {
        return tdi_fails(trial, TD_REFUSED_BAD_VALUE);
    }
    if (tdi_is_same_vector(left.linear, td_v3(0, 0, 0))) {
        passage->owedLevel = passage->owedVertical = 0;
    }
    return true;
}

static bool is_possible(tdi_trial *trial, const tdi_move *move, const tdi_ruling *ruling) {
    tdi_passage *passage = &trial->passage;
    if (!read_move(trial, move, ruling->epoch) || !take_pushes(trial, move, ruling)) {
        return false;
    }
    if (--passage->credit < 0) {
        return tdi_fails(trial, TD_REFUSED_TOO_FAST);
    }
    trial->limits = limits_of(trial->world, trial->entity, passage);
    (tdi_had_heard(trial, trial->known, passage->limitedAt) ? allow_only : allow)(passage, &trial->limits);
    return TD_HAS(trial->world, trial->entity, td_body) ? tdi_check_walk(trial) : tdi_check_prop(trial);
}

static void accept(tdi_trial *trial) {
    tdi_passage *passage = &trial->passage;
    passage->position = trial->to.position;
    passage->rotation = trial->to.rotation;
    passage->linear = trial->velocity.linear;
    passage->angular = trial->velocity.angular;
    passage->step = passage->saidStep = trial->step;
    passage->known = passage->saidKnown = trial->known;
    passage->movedAt = td_world_step_number(trial->world);
    passage->staleMoves = trial->known < passage->movedAt - TDI_LONG_MEMORY ? passage->staleMoves + 1 : 0;
    if (tdi_had_heard(trial, trial->known, passage->upsetAt)) {
        passage->mostGravity = fabsf(passage->gravity);
    }
    if (TD_HAS(trial->world, trial->entity, td_body)) {
        TD_PUT(trial->world, trial->entity, td_sensors, trial->sensors);
    }
}

static void lend(td_world *world, const taken_move *taken, tdi_passage *held) {
    int64_t known = held_between(taken->move.numbers[TDI_MOVE_KNOWN], 0, td_world_step_number(world));
    if (!tdi_may_lend(world, taken->player, taken->entity, tdi_move_transform(&taken->move), known)) {
        return;
    }
    tdi_passage passage = tdi_new_passage(world, taken->entity, taken->player);
    passage.isLent = true;
    tdi_start_from_world(world, taken->entity, &passage);
    // The borrower goes on from where it last knew the prop to be.
    td_transform then =
        tdi_pose_at(tdi_record_of(tdi_history_of(world), tdi_entity_key(taken->entity)), known);
    passage.position = then.position;
    passage.rotation = then.rotation;
    passage.known = passage.saidKnown = known;
    tdi_restart_prop(world, taken->entity, &passage);
    *held = passage;
    TD_PUT(world, taken->entity, tdi_passage, passage);
    tdi_ruling ruling = TD_DEFAULTS(tdi_ruling);
    ruling.player = taken->player;
    TD_PUT(world, taken->entity, tdi_ruling, ruling);
    TD_ADD(world, taken->entity, tdi_loan);
    TD_PUT(world, taken->entity, td_authority, (td_authority){TD_AUTHORITY_CLIENT, taken->player});
}

// A move from before the epoch still tells how far behind the client is, and so how much the bodies at its
// new place will make up in one step.
static void note_dropped(const taken_move *taken, tdi_passage *passage) {
    const int64_t *numbers = taken->move.numbers;
    passage->saidStep = held_between(numbers[TDI_MOVE_STEP], passage->saidStep, passage->step);
    passage->saidKnown = held_between(numbers[TDI_MOVE_KNOWN], passage->saidKnown, passage->known);
}

static void judge(td_world *world, const tdi_space *space, const taken_move *taken, tdi_passage *passage) {
    td_entity entity = taken->entity;
    if (taken->move.numbers[TDI_MOVE_FLAGS] & TDI_BORROWS && tdi_holder_of(world, entity) != taken->player) {
        lend(world, taken, passage);
    }
    if (passage->player != taken->player || tdi_holder_of(world, entity) != taken->player) {
        // A move that was sent before a handover is no fault.
        if (!TD_HAS(world, entity, td_lendable) &&
            TD_GET(world, entity, tdi_last_mover).player != taken->player) {
            tdi_refuse_player(world, taken->player, entity, TD_REFUSED_NOT_THEIRS);
        }
        return;
    }
    tdi_ruling ruling = TD_GET(world, entity, tdi_ruling);
    if (taken->move.numbers[TDI_MOVE_EPOCH] != ruling.epoch) {
        note_dropped(taken, passage);
        return;
    }
    tdi_trial trial = {world, space->rapier, tdi_history_of(world), entity, .passage = *passage};
    if (is_possible(&trial, &taken->move, &ruling)) {
        accept(&trial);
        *passage = trial.passage;
        if (!ruling.isTaken) {
            TD_SET(world, entity, tdi_ruling, .isTaken = true);
        }
    } else if (passage->isLent) {
        // Two simulations of a heap soon part, so this proves nothing against the player.
        tdi_end_loan(world, entity, WITHHELD_STEPS);
    } else {
        tdi_refuse_player(world, taken->player, entity, trial.reason);
        tdi_set_back(world, entity, passage);
    }
}

static void review_all(td_world *world, docket *work, bool is_for_walkers) {
    const td_term terms[] = {{TD_MATCH_WITH, TD_TRAIT_OF(tdi_passage), NULL},
                             {is_for_walkers ? TD_MATCH_WITH : TD_MATCH_WITHOUT, TD_TRAIT_OF(td_body), NULL}};
    td_walk walk;
    td_walk_begin(&walk, world, terms, TDI_COUNT(terms));
    for (td_entity entity; td_walk_next(&walk, &entity);) {
        tdi_passage *passage = hold(world, work, entity);
        if (passage && tdi_holder_of(world, entity) == passage->player) {
            passage->credit = fminf(passage->credit + CREDIT_RATE, TDI_MOST_CREDIT);
            tdi_review_body(world, entity, passage);
        }
    }
}

static void show_all(td_world *world, docket *work, bool is_for_walkers) {
    for (uint32_t i = 0; i < work->held.count; i++) {
        held_passage *held = &work->held.items[i];
        if (!TD_HAS(world, held->entity, tdi_passage)) {
            continue;
        }
        if (tdi_holder_of(world, held->entity) == held->passage.player) {
            tdi_show_body(world, held->entity, &held->passage);
            if (is_for_walkers) {
                tdi_place_walker(world, held->entity);
            }
        }
        td_put(world, held->entity, TD_TRAIT_OF(tdi_passage), &held->passage);
    }
    work->held.count = 0;
    tdi_map_clear(&work->by_entity);
}

static void filter(td_world *world, const tdi_space *space, bool is_for_walkers) {
    docket *work = tdi_attach(world, &docket_kind);
    if (!work) {
        return;
    }
    review_all(world, work, is_for_walkers);
    for (uint32_t i = 0; i < work->moves.count; i++) {
        const taken_move *taken = &work->moves.items[i];
        bool is_due =
            TD_HAS(world, taken->entity, td_body) == is_for_walkers && tdi_has_shape(world, taken->entity);
        tdi_passage *passage = is_due ? hold(world, work, taken->entity) : NULL;
        if (passage) {
            judge(world, space, taken, passage);
        }
    }
    show_all(world, work, is_for_walkers);
}

void tdi_filter_props(const td_step *step) {
    tdi_space *space = tdi_space_of(step->world);
    if (space && td_world_role(step->world) == TD_ROLE_ROOM) {
        tdi_age_history(step->world);
        note_new_limits(step->world);
        tdi_recall_teleported(step->world);
        filter(step->world, space, false);
        tdi_tend_loans(step->world);
    }
}

void tdi_filter_walkers(const td_step *step) {
    tdi_space *space = tdi_space_of(step->world);
    if (space && td_world_role(step->world) == TD_ROLE_ROOM) {
        filter(step->world, space, true);
    }
    docket *work = tdi_attached(step->world, &docket_kind);
    if (work) {
        work->moves.count = 0;
    }
}

void tdi_list_filter(td_builder *builder) {
    TD_LIST_TRAIT(builder, td_move_limits);
    TD_LIST_TRAIT(builder, tdi_passage);
    TD_LIST_TRAIT(builder, tdi_last_mover);
    TD_LIST_TRAIT(builder, tdi_ruling);
    TD_LIST_TRAIT(builder, tdi_footing);
    TD_LIST_TRAIT(builder, tdi_loan);
    TD_BEHAVIOUR(builder, td_lendable,
                 .description = "Is lent to the client that runs into it, so that it gives way at once.",
                 .trust = TD_BOTH);
}
