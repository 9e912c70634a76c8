#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct bench {
    uint64_t passes_a_sample;
    uint64_t sample_count;
    uint64_t passes_begun;
    double *samples; // The first warms up and is not reported.
    double elapsed;
    double resumed_at;
    double clock_cost;
};

static double cpu_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

// Reading the CPU clock is a system call, long enough to show in the shortest rows.
static double measure_clock_cost(void) {
    double least = 1e9;
    for (int i = 0; i < 100; i++) {
        double start = cpu_nanoseconds();
        double cost = cpu_nanoseconds() - start;
        least = cost < least ? cost : least;
    }
    return least;
}

void bench_pause(bench *b) {
    b->elapsed += cpu_nanoseconds() - b->resumed_at - b->clock_cost;
}

void bench_resume(bench *b) {
    b->resumed_at = cpu_nanoseconds();
}

bool bench_next_pass(bench *b) {
    uint64_t done = b->passes_begun++;
    if (done % b->passes_a_sample != 0) {
        return true;
    }
    uint64_t samples_done = done / b->passes_a_sample;
    if (samples_done > 0) {
        bench_pause(b);
        b->samples[samples_done - 1] = b->elapsed / (double)b->passes_a_sample;
    }
    b->elapsed = 0;
    bench_resume(b);
    return samples_done <= b->sample_count;
}

void *bench_allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

uint32_t *bench_shuffled(uint32_t count) {
    uint32_t *order = bench_allocate(count, sizeof *order);
    uint32_t random = 1;
    for (uint32_t i = 0; i < count; i++) {
        random = random * 1664525u + 1013904223u;
        uint32_t other = (random >> 8) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

long bench_memory_kib(const char *name) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) {
        perror("/proc/self/status");
        exit(1);
    }
    long kib = 0;
    for (char line[256]; !kib && fgets(line, sizeof line, status);) {
        kib = strncmp(line, name, strlen(name)) == 0 ? strtol(line + strlen(name), NULL, 10) : 0;
    }
    fclose(status);
    return kib;
}

static void run_row(const bench_row *row, uint32_t count, uint64_t passes, uint64_t samples) {
    bench b = {.passes_a_sample = passes, .sample_count = samples, .clock_cost = measure_clock_cost()};
    b.samples = bench_allocate(samples + 1, sizeof *b.samples);
    double check = row->run(&b, count);
    printf("{\"samples\": [");
    for (uint64_t i = 1; i <= samples; i++) {
        printf("%s%.1f", i > 1 ? ", " : "", b.samples[i]);
    }
    // getrusage would give the peak of the process that this one was forked from, if that is higher.
    printf("], \"check\": %.17g, \"kib\": %ld}\n", check, bench_memory_kib("VmHWM:"));
    free(b.samples);
}

int bench_main(int argc, char **argv, const bench_row *rows, size_t row_count) {
    for (size_t i = 0; argc == 5 && i < row_count; i++) {
        uint32_t count = (uint32_t)strtoul(argv[2], NULL, 10);
        uint64_t passes = strtoull(argv[3], NULL, 10);
        if (strcmp(argv[1], rows[i].name) == 0 && count > 0 && passes > 0) {
            run_row(&rows[i], count, passes, strtoull(argv[4], NULL, 10));
            return 0;
        }
    }
    fprintf(stderr, "usage: %s ROW COUNT PASSES SAMPLES\n", argv[0]);
    return 2;
}
