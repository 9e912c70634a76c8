// A move: where one step of a client left a body that it simulates. It is whole numbers from the moment that
// the client notes it, so the wire and a recording hold the same thing.
//
// It is written against another move, or against zeros: a varint whose bit `i` says that number `i` differs,
// then each of those differences as a zigzag varint. TDI_MOVE_STEP is compared with the other's plus 1.
#pragma once

#include "base/bytes.h"

#include <tandem/transform.h>
#include <tandem/world.h>

#define TDI_POSITION_UNITS 512  // In a metre,
#define TDI_ROTATION_UNITS 2048 // in a quaternion's length,
#define TDI_VELOCITY_UNITS 64   // and in a metre or a radian a second.

// Those that change most often come first, so a run's mask is one byte. Vectors are x, y, z.
enum {
    TDI_MOVE_POSITION = 0,
    TDI_MOVE_KNOWN = 3, // The step of the latest update that the client held.
    TDI_MOVE_LINEAR = 4,
    TDI_MOVE_ROTATION = 7, // x, y, z, w
    TDI_MOVE_FLAGS = 11,
    TDI_MOVE_STEP = 12,
    TDI_MOVE_ANGULAR = 13,
    TDI_MOVE_OFFSET = 16, // Its position in the frame of its ground.
    TDI_MOVE_GROUND = 19, // Index and generation of the body that it last stood on, unless that is fixed.
    TDI_MOVE_EPOCH = 21,  // The `epoch` of the last ruling that the client took (physics/rulings.h),
    TDI_MOVE_PUSHES = 22, // and its six `pushes`.
    TDI_MOVE_NUMBERS = 28,
};

// Bits of TDI_MOVE_FLAGS: the fields of td_sensors, and whether the move asks for a loan of the body.
enum {
    TDI_ON_GROUND = 1 << 0,
    TDI_AT_CEILING = 1 << 1,
    TDI_WALL_LEFT = 1 << 2,
    TDI_WALL_RIGHT = 1 << 3,
    TDI_WALL_AHEAD = 1 << 4,
    TDI_BORROWS = 1 << 5,
};

// No number is this far from 0, so sums of a few cannot overflow. It also stands for what is not finite.
#define TDI_MOVE_LIMIT (INT64_C(1) << 53)

typedef struct tdi_move {
    int64_t numbers[TDI_MOVE_NUMBERS];
} tdi_move;

// `last` may be NULL, for zeros. Numbers past the limit fail the cursor.
void tdi_put_move(tdi_writer *writer, const tdi_move *move, const tdi_move *last);
bool tdi_take_move(tdi_cursor *cursor, tdi_move *move, const tdi_move *last);

// `at` is the number at which the vector starts.
void tdi_set_move_vector(tdi_move *move, int at, td_vec3 vector, float units);
td_vec3 tdi_move_vector(const tdi_move *move, int at, float units);

// The rotation is read as it was written, at whatever length.
void tdi_set_move_state(tdi_move *move, td_transform transform, td_velocity velocity);
td_transform tdi_move_transform(const tdi_move *move);
td_velocity tdi_move_velocity(const tdi_move *move);

// Whether the entity's owner reports this trait in moves, because the entity has a body, and not in writes.
bool tdi_is_moved(td_world *world, td_entity entity, const td_trait *trait);
