// A client's side of the movement filter: it journals each step of the bodies that it simulates, takes the
// room's rulings on them, and borrows the props that they run into.
#pragma once

#include "net/journal.h"
#include "physics/rulings.h"
#include "step/overlay.h"

#include <tandem/physics.h>

// Steps without an answer, after which a client's bodies hold still. The room believes only so many late
// moves, so a client that ran on through a longer outage would be set back.
#define TDI_PATIENCE 180

typedef struct tdi_moving_body {
    td_entity entity;
    int64_t epoch, turned_at; // Of the rulings taken,
    uint32_t set_backs;
    uint32_t pushes[TDI_PUSH_PARTS];
    bool has_moved; // Then `last` is its latest move.
    tdi_move last;
    td_entity ground;
    td_vec3 offset;                  // Of its feet, in the ground's frame,
    int64_t stood_at, stood_knowing; // as of this step of the client's, and the update of that one.
    td_transform transform;          // As the step began.
    td_velocity velocity;
    td_sensors sensors;
} tdi_moving_body;

typedef struct tdi_attempt {
    td_entity entity;
    int64_t tick;
} tdi_attempt;

// Zeroed, it is ready. Its functions keep their errors in the world.
typedef struct tdi_motion {
    TDI_ARRAY(tdi_moving_body) bodies;
    TDI_ARRAY(tdi_attempt) attempts; // To borrow, lately.
    int64_t ticks, heard_at;         // Steps that this client has run: in all, and by its latest update.
    int64_t known;                   // That update's step.
    uint64_t set_backs;
} tdi_motion;

// After an update, with `held` the entities that the client now has authority over.
void tdi_motion_take_rulings(tdi_motion *motion, td_world *world, const td_entity *held, uint32_t count,
                             int64_t step);

// Around a step. The second returns whether it added to the journal.
void tdi_motion_before_step(tdi_motion *motion, td_world *world, const tdi_journal *journal);
bool tdi_motion_after_step(tdi_motion *motion, td_world *world, tdi_journal *journal);

// For motion.c: borrows what `body` is about to run into. Each such prop gets layers in the overlay, which
// await nothing yet, and is added to `bodies`.
void tdi_borrow_ahead(tdi_motion *motion, td_world *world, td_entity body);

void tdi_motion_free(tdi_motion *motion, const td_allocator *allocator);
