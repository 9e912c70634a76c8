#include "support/play.h"

#include <malloc.h>
#include <stdlib.h>

static td_error last_error;

void assert_near(td_vec3 got, td_vec3 wanted) {
    if (!(td_v3_distance(got, wanted) < 1e-4f)) {
        fail_msg("(%g, %g, %g) is not near (%g, %g, %g)", got.x, got.y, got.z, wanted.x, wanted.y, wanted.z);
    }
}

static play try_start(void (*build)(td_builder *), const td_world_def *def) {
    play p = {.game = td_game_create(TD_GAME_DEF(build), &last_error)};
    if (!p.game) {
        fail_msg("%s", last_error.message);
    }
    td_world_def own = def ? *def : *TD_WORLD_DEF();
    own.game = p.game;
    p.world = td_world_create(&own, &last_error);
    return p;
}

play play_start(void (*build)(td_builder *), const td_world_def *def) {
    play p = try_start(build, def);
    if (!p.world) {
        fail_msg("%s", last_error.message);
    }
    return p;
}

void play_stop(play p) {
    if (p.world && !td_world_check(p.world, &last_error)) {
        fail_msg("%s", last_error.message);
    }
    td_world_destroy(p.world);
    td_game_destroy(p.game);
}

void run_steps(td_world *world, int count) {
    for (int i = 0; i < count; i++) {
        if (!td_world_step(world, &last_error)) {
            fail_msg("%s", last_error.message);
        }
    }
}

const char *game_error(void (*build)(td_builder *)) {
    assert_null(td_game_create(TD_GAME_DEF(build), &last_error));
    return last_error.message;
}

const char *world_error(void (*build)(td_builder *), const td_world_def *def) {
    play p = try_start(build, def);
    assert_null(p.world);
    play_stop(p);
    return last_error.message;
}

const char *step_error(td_world *world) {
    assert_false(td_world_step(world, &last_error));
    return last_error.message;
}

const char *kept_error(td_world *world) {
    assert_false(td_world_check(world, &last_error));
    return last_error.message;
}

uint64_t setting_of(const char *name, uint64_t usual) {
    const char *given = getenv(name);
    return given ? strtoull(given, NULL, 10) : usual;
}

uint32_t roll(uint64_t *seed, uint32_t bound) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(((*seed >> 32) * bound) >> 32);
}

static void *resize_within_budget(void *context, void *memory, size_t size) {
    budget *counts = context;
    if (size == 0) {
        counts->live--;
        counts->bytes -= malloc_usable_size(memory);
        free(memory);
        return NULL;
    }
    if (++counts->allocations == counts->fail_at) {
        return NULL;
    }
    counts->live += memory == NULL;
    counts->bytes -= malloc_usable_size(memory);
    void *moved = realloc(memory, size);
    assert_non_null(moved);
    counts->bytes += malloc_usable_size(moved);
    return moved;
}

td_allocator budget_allocator(budget *counts) {
    return (td_allocator){resize_within_budget, counts};
}

static bool write_to_tape(void *context, td_bytes bytes) {
    tape *t = context;
    uint8_t *grown = realloc(t->data, t->size + bytes.size);
    if (grown) {
        memcpy(grown + t->size, bytes.data, bytes.size);
        *t = (tape){grown, t->size + bytes.size};
    }
    return grown != NULL;
}

td_sink tape_sink(tape *t) {
    return (td_sink){write_to_tape, t};
}

td_bytes tape_bytes(const tape *t) {
    return (td_bytes){t->data, t->size};
}

void tape_free(tape *t) {
    free(t->data);
    *t = (tape){0};
}
