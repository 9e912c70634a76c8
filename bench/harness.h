// What the native contestants share: the data, the clock and the protocol that rows/world.mjs reads.
//
//     PROGRAM ROW COUNT PASSES SAMPLES
//
// prints {"samples": [nanoseconds a pass, ...], "check": number, "kib": peak memory}.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A power of two, so that every sum is exact in float and double alike, and all contestants' checks agree.
#define BENCH_DT (1.0f / 64)

// In row E7, one entity in this many changes.
#define BENCH_FEW 1000

// What TD_VECTORISED does for Tandem's loop, for the others'.
#ifdef __x86_64__
#define BENCH_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define BENCH_VECTORISED
#endif

typedef struct bench bench;

// A workload over `count` entities. It loops on bench_next_pass and returns a check of what it computed.
typedef struct bench_row {
    const char *name;
    double (*run)(bench *b, uint32_t count);
} bench_row;

typedef struct bench_vec3 {
    float x, y, z;
} bench_vec3;

// Runs the row that the command line names.
int bench_main(int argc, char **argv, const bench_row *rows, size_t row_count);

// Whether to run another pass. The clock runs between the first call and the last.
bool bench_next_pass(bench *b);

// Leaves what lies between the two calls out of the time.
void bench_pause(bench *b);
void bench_resume(bench *b);

// Zeroed memory for the caller to free. Ends the program if there is none.
void *bench_allocate(size_t count, size_t size);

// A figure of /proc/self/status, such as "VmRSS:".
long bench_memory_kib(const char *name);

// The numbers below `count`, in one fixed shuffled order, for the caller to free.
uint32_t *bench_shuffled(uint32_t count);

static inline bench_vec3 bench_position(uint32_t index) {
    bench_vec3 position = {(float)(index % 1024), (float)(index % 7), (float)(index % 13)};
    return position;
}

// Zero, but for one entity in every `stride`.
static inline bench_vec3 bench_velocity(uint32_t index, uint32_t stride) {
    bench_vec3 moving = {(float)(1 + index % 3), 2, -1};
    bench_vec3 still = {0, 0, 0};
    return index % stride == 0 ? moving : still;
}

static inline int32_t bench_hp(uint32_t index) {
    return (int32_t)(index % 100);
}

// One entity's share of a check.
static inline double bench_weigh(float x, float y, float z, int32_t hp) {
    return (double)x + 3.0 * y + 5.0 * z + 7.0 * hp;
}

#ifdef __cplusplus
}
#endif
