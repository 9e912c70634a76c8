// A game and a world for a test, and checks that print the engine's own message when they fail.
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>
#include <tandem/tandem.h>

// A test that takes no cmocka state.
#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(text, part)                                              \
    do {                                                                         \
        const char *text_ = (text);                                              \
        if (!text_ || !strstr(text_, part)) {                                    \
            fail_msg("\"%s\" is not in \"%s\"", part, text_ ? text_ : "(null)"); \
        }                                                                        \
    } while (0)

#define assert_same(a, b) assert_true(td_same(a, b))

void assert_near(td_vec3 got, td_vec3 wanted);

typedef struct play {
    td_game *game;
    td_world *world;
} play;

// Builds a game from its function, and a world from `def`, whose `game` it fills in. NULL is the usual world.
play play_start(void (*build)(td_builder *), const td_world_def *def);
void play_stop(play p);

// Steps, and fails the test on an error.
void run_steps(td_world *world, int count);

// Each expects a failure and returns its message, which is valid until the next call.
const char *game_error(void (*build)(td_builder *));
const char *world_error(void (*build)(td_builder *), const td_world_def *def);
const char *step_error(td_world *world);
const char *kept_error(td_world *world);

// A seeded number from 0 to `bound` - 1, apart from any world's stream.
uint32_t roll(uint64_t *seed, uint32_t bound);

// A number from the environment, or `usual` if the variable is not set.
uint64_t setting_of(const char *name, uint64_t usual);

// Counts what goes through it, and can fail one allocation.
typedef struct budget {
    long allocations, live;
    size_t bytes; // Of those that are live.
    long fail_at; // The number of the allocation to fail, from 1. 0 fails none.
} budget;

td_allocator budget_allocator(budget *counts);

// A recording in memory.
typedef struct tape {
    uint8_t *data;
    size_t size;
} tape;

td_sink tape_sink(tape *t);
td_bytes tape_bytes(const tape *t);
void tape_free(tape *t);
