// What the parts of the movement filter share: filter.c takes each move, walk_checks.c and prop_checks.c say
// whether it was possible, rulings.c tells the client, and loans.c decides who moves a td_lendable.
#pragma once

#include "physics/history.h"
#include "physics/roles.h"
#include "physics/rulings.h"
#include "physics/space.h"
#include "step/moves.h"

#include <tandem/authority.h>
#include <tandem/moves.h>

#define TDI_STEP_SECONDS (1.0F / TD_STEPS_PER_SECOND)

// Moves that may come at once after a silence. An honest client holds still at three quarters of that.
#define TDI_MOST_CREDIT 240

// Moves in a row that may rest on what the room has forgotten: all that an honest client sends before it
// waits.
#define TDI_MOST_BLIND_MOVES 200

// clang-format off
// The filter's memory of a body that the client of `player` moves. Heights and vertical speeds are against
// gravity, and a walker's are of its capsule's centre, which stays put as it turns over.
TD_TRAIT(tdi_passage, NULL,
         TD_U32(player, 0),

         // The last move that was accepted, and the room's step then.
         TD_VEC3(position, 0, 0, 0), TD_QUAT(rotation), TD_VEC3(linear, 0, 0, 0), TD_VEC3(angular, 0, 0, 0),
         TD_I64(step, 0), TD_I64(known, 0), TD_I64(movedAt, 0),
         TD_REF(ground), TD_VEC3(offset, 0, 0, 0),
         TD_BOOL(isRiding, false), // Its `offset` on that ground is true.
         TD_BOOL(isStanding, false), // It said that it was on the ground, and was believed.

         // The `step` and `known` of the client's last move, even one from before the epoch.
         TD_I64(saidStep, 0), TD_I64(saidKnown, 0),

         // What the filter left in the world. Any difference is the room's own doing.
         TD_VEC3(leftPosition, 0, 0, 0), TD_QUAT(leftRotation),
         TD_VEC3(leftLinear, 0, 0, 0), TD_VEC3(leftAngular, 0, 0, 0), TD_U32(teleports, 0),

         // The pushes that the client has taken, and the sizes of those that it has not.
         TD_ARRAY(uint32_t, pushes, TDI_PUSH_PARTS), TD_F32(owedLevel, 0), TD_F32(owedVertical, 0),

         // The most that any limit has been since the client last knew them all, and when they last changed.
         TD_F32(mostSpeed, 0), TD_F32(mostJump, 0), TD_U8(mostAirJumps, 0),
         TD_BOOL(mayFly, false), TD_BOOL(mayPass, false), TD_I64(limitedAt, 0),
         TD_F32(gravity, 0), TD_F32(mostGravity, 0), TD_I64(upsetAt, 0), // Its gravity or shape changed then,
         TD_I64(reshapedAt, 0),                                          // and its shape.

         // What its next move may be.
         TD_F32(credit, 0), // Moves that may yet come at once.
         TD_F32(slack, 0),  // Metres by which they may be too long, together.
         TD_F32(speed, 0), TD_F32(rise, 0), TD_F32(fall, 0), TD_F32(top, 0),
         TD_F32(carriedLevel, 0), TD_F32(carriedUp, 0), // Speeds that moving ground may have given it.
         TD_U16(lateSteps, 0), TD_U8(airJumps, 0), TD_U16(blindMoves, 0),
         TD_U32(staleMoves, 0), // In a row, that were made on an update from before the room's memory.
         TD_BOOL(wasSupported, false), TD_BOOL(wasOnFloor, false), TD_BOOL(wasDeflected, false),

         TD_BOOL(isLent, false), TD_F32(loanTop, 0)); // A lent prop goes back if it rises above that.
// clang-format on

// On a body that a client has given up, whose moves may still be on their way.
TD_TRAIT(tdi_last_mover, NULL, TD_U32(player, 0));

// One move as it is judged. A check works on `passage`, which is kept only if the move is accepted.
typedef struct tdi_trial {
    td_world *world;
    const tdi_rapier *rapier;
    const tdi_history *history;
    td_entity entity;
    td_move_limits limits;
    tdi_passage passage;

    // The move. A check may cut the velocity and the sensors down to what it can believe.
    td_transform to;
    td_velocity velocity;
    td_sensors sensors;
    td_entity ground;
    td_vec3 offset;
    td_vec3 push; // That the client took before it.

    // The client had what it steps ahead as of `step`, and the rest as of some step from `earliest` to
    // `known`.
    int64_t step, known, earliest;

    td_refusal reason; // If a check returns false.
} tdi_trial;

static inline bool tdi_fails(tdi_trial *trial, td_refusal reason) {
    trial->reason = reason;
    return false;
}

// Whether the client must have had the body just as it is now.
static inline bool tdi_is_settled(const tdi_trial *trial, const tdi_record *record) {
    return record && record->changed_at <= trial->earliest;
}

// Whether a client that held the update of step `known` had heard of a change at step `then`. In the end it
// is taken to have, whatever it says.
static inline bool tdi_had_heard(const tdi_trial *trial, int64_t known, int64_t then) {
    return known >= then || (then < td_world_step_number(trial->world) - TDI_LONG_MEMORY &&
                             trial->passage.staleMoves >= TDI_MOST_BLIND_MOVES);
}

// 1 or -1: the direction along y that is against gravity.
static inline float tdi_up_of(const tdi_passage *passage) {
    return passage->gravity > 0 ? -1 : 1;
}

// `ground` is the record of the passage's, or NULL.
static inline bool tdi_stands_on_lift(const tdi_passage *passage, const tdi_record *ground) {
    return passage->isRiding && passage->isStanding && ground && ground->role == TDI_ROLE_MOVING;
}

static inline bool tdi_has_shape(td_world *world, td_entity entity) {
    return TD_HAS(world, entity, td_body) || TD_HAS(world, entity, td_collider);
}

// ---- rulings.c

tdi_passage tdi_new_passage(td_world *world, td_entity entity, uint32_t player);

// Takes the body as the world has it for the last move, with no push on its way.
void tdi_start_from_world(td_world *world, td_entity entity, tdi_passage *passage);

// Turns what the room's systems have written to a body into rulings.
void tdi_review_body(td_world *world, td_entity entity, tdi_passage *passage);

// Writes the last accepted move to the world.
void tdi_show_body(td_world *world, td_entity entity, tdi_passage *passage);

// Does that, and orders the client back there.
void tdi_set_back(td_world *world, td_entity entity, tdi_passage *passage);

// ---- The checks

// Whether the straight way between two points enters a settled solid from outside.
bool tdi_enters_solid(const tdi_trial *trial, td_vec3 from, td_vec3 to, tdi_sieve sieve);

bool tdi_check_walk(tdi_trial *trial);
bool tdi_check_prop(tdi_trial *trial);

// Start a body's bounds afresh from the passage's position and velocity.
void tdi_restart_walk(td_world *world, td_entity entity, tdi_passage *passage);
void tdi_restart_prop(td_world *world, td_entity entity, tdi_passage *passage);

// ---- loans.c

// Whether the room will lend the entity to the player, who has it at `to` and last knew of it at `known`.
bool tdi_may_lend(td_world *world, uint32_t player, td_entity entity, td_transform to, int64_t known);

// Once a step: keeps each loan that is in use from other players, and ends those that are over.
void tdi_tend_loans(td_world *world);

// Before the step's moves: makes a teleport of a td_lendable stand against its borrowers.
void tdi_recall_teleported(td_world *world);

// Gives a lent prop back to the room where it is. Nobody may borrow it for `steps`.
void tdi_end_loan(td_world *world, td_entity entity, int64_t steps);
