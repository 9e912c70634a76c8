// The limit: the same work on plain arrays, with no engine.
#include "harness.h"

#include <stdlib.h>
#include <string.h>

typedef struct arrays {
    uint32_t count;
    size_t bytes;
    bench_vec3 *positions; // One allocation, which the other two share.
    bench_vec3 *velocities;
    int32_t *hps;
} arrays;

static arrays populate(uint32_t count) {
    arrays a = {.count = count, .bytes = count * (2 * sizeof(bench_vec3) + sizeof(int32_t))};
    a.positions = bench_allocate(a.bytes, 1);
    a.velocities = a.positions + count;
    a.hps = (int32_t *)(a.velocities + count);
    for (uint32_t i = 0; i < count; i++) {
        a.positions[i] = bench_position(i);
        a.velocities[i] = bench_velocity(i, 1);
        a.hps[i] = bench_hp(i);
    }
    return a;
}

static double weigh_and_free(arrays a) {
    double sum = 0;
    for (uint32_t i = 0; i < a.count; i++) {
        sum += bench_weigh(a.positions[i].x, a.positions[i].y, a.positions[i].z, a.hps[i]);
    }
    free(a.positions);
    return sum;
}

BENCH_VECTORISED static void move(bench_vec3 *restrict positions, const bench_vec3 *restrict velocities,
                                  uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        positions[i].x += velocities[i].x * BENCH_DT;
        positions[i].y += velocities[i].y * BENCH_DT;
        positions[i].z += velocities[i].z * BENCH_DT;
    }
}

static void change(bench *b, arrays a, uint32_t stride) {
    bench_pause(b);
    for (uint32_t i = 0; i < a.count; i += stride) {
        move(&a.positions[i], &a.velocities[i], 1);
        a.velocities[i].y += 1;
        a.hps[i] += 1;
    }
    bench_resume(b);
}

static double move_by_columns(bench *b, uint32_t count) {
    arrays a = populate(count);
    while (bench_next_pass(b)) {
        move(a.positions, a.velocities, count);
    }
    return weigh_and_free(a);
}

static double copy_both_ways(bench *b, uint32_t count, uint32_t stride) {
    arrays a = populate(count);
    void *saved = bench_allocate(a.bytes, 1);
    while (bench_next_pass(b)) {
        change(b, a, stride);
        memcpy(saved, a.positions, a.bytes);
        change(b, a, stride);
        memcpy(a.positions, saved, a.bytes);
    }
    free(saved);
    return weigh_and_free(a);
}

static double save_and_restore(bench *b, uint32_t count) {
    return copy_both_ways(b, count, 1);
}

// Plain arrays do not know what changed.
static double rewind_a_few(bench *b, uint32_t count) {
    return copy_both_ways(b, count, BENCH_FEW);
}

int main(int argc, char **argv) {
    const bench_row rows[] = {{"E1", move_by_columns}, {"E6", save_and_restore}, {"E7", rewind_a_few}};
    return bench_main(argc, argv, rows, sizeof rows / sizeof *rows);
}
