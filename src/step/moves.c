#include "step/moves.h"

#include "base/varint.h"
#include "step/runtime.h"

#include <math.h>

static const tdi_move ZEROS;

void tdi_put_move(tdi_writer *writer, const tdi_move *move, const tdi_move *last) {
    uint8_t differences[TDI_MOVE_NUMBERS * TDI_LONGEST_VARINT], *end = differences;
    const int64_t *before = (last ? last : &ZEROS)->numbers;
    uint64_t differing = 0;
#pragma GCC unroll 32
    for (int i = 0; i < TDI_MOVE_NUMBERS; i++) {
        // It wraps, since a client repeats whatever epoch its room has sent.
        uint64_t difference = (uint64_t)move->numbers[i] - (uint64_t)before[i] - (i == TDI_MOVE_STEP);
        if (difference) {
            differing |= (uint64_t)1 << i;
            end = tdi_store_varint(end, tdi_zigzag(difference));
        }
    }
    tdi_put_varint(writer, differing);
    tdi_put(writer, differences, (size_t)(end - differences));
}

bool tdi_take_move(tdi_cursor *cursor, tdi_move *move, const tdi_move *last) {
    uint64_t differing = tdi_take_varint(cursor);
    if (differing >> TDI_MOVE_NUMBERS) {
        return tdi_cursor_fail(cursor);
    }
    if (move != last) {
        *move = *(last ? last : &ZEROS);
    }
    move->numbers[TDI_MOVE_STEP]++;
    tdi_cursor rest = *cursor;
    TDI_EACH_BIT(i, differing) {
        uint64_t zigzag;
        size_t size = tdi_load_varint(rest.at, rest.left, &zigzag);
        if (!size || zigzag > 4 * TDI_MOVE_LIMIT) {
            return tdi_cursor_fail(cursor);
        }
        rest.at += size;
        rest.left -= size;
        move->numbers[i] += (int64_t)tdi_unzigzag(zigzag);
        if (move->numbers[i] > TDI_MOVE_LIMIT || move->numbers[i] < -TDI_MOVE_LIMIT) {
            return tdi_cursor_fail(cursor);
        }
    }
    *cursor = rest;
    return !rest.failed;
}

static int64_t number_of(float value, float units) {
    double scaled = round((double)value * (double)units);
    return fabs(scaled) < (double)TDI_MOVE_LIMIT ? (int64_t)scaled : TDI_MOVE_LIMIT;
}

void tdi_set_move_vector(tdi_move *move, int at, td_vec3 vector, float units) {
    move->numbers[at] = number_of(vector.x, units);
    move->numbers[at + 1] = number_of(vector.y, units);
    move->numbers[at + 2] = number_of(vector.z, units);
}

td_vec3 tdi_move_vector(const tdi_move *move, int at, float units) {
    const int64_t *parts = move->numbers + at;
    return td_v3((float)parts[0] / units, (float)parts[1] / units, (float)parts[2] / units);
}

void tdi_set_move_state(tdi_move *move, td_transform transform, td_velocity velocity) {
    td_quat q = transform.rotation;
    tdi_set_move_vector(move, TDI_MOVE_POSITION, transform.position, TDI_POSITION_UNITS);
    tdi_set_move_vector(move, TDI_MOVE_ROTATION, td_v3(q.x, q.y, q.z), TDI_ROTATION_UNITS);
    move->numbers[TDI_MOVE_ROTATION + 3] = number_of(q.w, TDI_ROTATION_UNITS);
    tdi_set_move_vector(move, TDI_MOVE_LINEAR, velocity.linear, TDI_VELOCITY_UNITS);
    tdi_set_move_vector(move, TDI_MOVE_ANGULAR, velocity.angular, TDI_VELOCITY_UNITS);
}

td_transform tdi_move_transform(const tdi_move *move) {
    td_vec3 axis = tdi_move_vector(move, TDI_MOVE_ROTATION, TDI_ROTATION_UNITS);
    float w = (float)move->numbers[TDI_MOVE_ROTATION + 3] / TDI_ROTATION_UNITS;
    return (td_transform){tdi_move_vector(move, TDI_MOVE_POSITION, TDI_POSITION_UNITS),
                          {axis.x, axis.y, axis.z, w}};
}

td_velocity tdi_move_velocity(const tdi_move *move) {
    return (td_velocity){tdi_move_vector(move, TDI_MOVE_LINEAR, TDI_VELOCITY_UNITS),
                         tdi_move_vector(move, TDI_MOVE_ANGULAR, TDI_VELOCITY_UNITS)};
}

bool tdi_is_moved(td_world *world, td_entity entity, const td_trait *trait) {
    const td_game *game = tdi_runtime_of(world)->game;
    for (uint32_t i = 0; i < game->hooks.count; i++) {
        if (game->hooks.items[i]->is_moved && game->hooks.items[i]->is_moved(world, entity, trait)) {
            return true;
        }
    }
    return false;
}
