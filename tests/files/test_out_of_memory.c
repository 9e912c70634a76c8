// Fails allocations in turn while a game's files are loaded and played: only that one, and then all from that
// one on. This program has a malloc of its own, so cJSON's, zlib's, zstd's and the C library's count too. It
// takes every fifth allocation, or with TANDEM_STRIDE=1 each.
#include "base/hash.h"
#include "cli/model_table.h"
#include "fuzz/fairground.h"
#include "mods/set.h"
#include "support/play.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

// ---- The heap

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
// The real ones are a sanitizer's, or else glibc's.
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)
#define DECLARE_REAL(result, name, ...)                             \
    result __interceptor_##name(__VA_ARGS__) __attribute__((weak)); \
    result __libc_##name(__VA_ARGS__)
DECLARE_REAL(void *, malloc, size_t);
DECLARE_REAL(void *, calloc, size_t, size_t);
DECLARE_REAL(void *, realloc, void *, size_t);
DECLARE_REAL(void *, memalign, size_t, size_t);
DECLARE_REAL(void, free, void *);

// They run before a sanitizer has started.
#define UNWATCHED __attribute__((no_sanitize("address", "undefined", "thread"), visibility("default")))

static struct {
    long asked, live;
    long first_failed, last_failed; // From 1.
    bool spares_rapier;
} heap;

// Rapier ends the process when it gets no memory. It never calls realloc, and the engine calls nothing else.
UNWATCHED bool is_refused(bool could_be_rapier);
UNWATCHED bool is_refused(bool could_be_rapier) {
    bool counts = !(could_be_rapier && heap.spares_rapier);
    heap.asked += counts;
    bool refuses = counts && heap.asked >= heap.first_failed && heap.asked <= heap.last_failed;
    if (refuses) {
        errno = ENOMEM;
    }
    return refuses;
}

UNWATCHED void *malloc(size_t size) {
    return is_refused(true) ? NULL : (heap.live++, REAL(malloc)(size));
}

UNWATCHED void *calloc(size_t count, size_t size) {
    return is_refused(true) ? NULL : (heap.live++, REAL(calloc)(count, size));
}

UNWATCHED void *aligned_alloc(size_t alignment, size_t size) {
    return is_refused(true) ? NULL : (heap.live++, REAL(memalign)(alignment, size));
}

UNWATCHED void *realloc(void *memory, size_t size) {
    return is_refused(false) ? NULL : (heap.live += !memory, REAL(realloc)(memory, size));
}

UNWATCHED void free(void *memory) {
    heap.live -= memory != NULL;
    REAL(free)(memory);
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)

// ---- Failing each

// Frees all that it made. Returns a digest of the result, or 0 with an error.
typedef uint64_t job(td_error *error);

static int lowest_free_descriptor(void) {
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

// Returns what is wrong, or NULL.
static const char *try_failing(job *run, long first, long last, uint64_t wanted, td_error *error) {
    long live = heap.live;
    int descriptor = lowest_free_descriptor();
    heap.asked = 0;
    heap.first_failed = first;
    heap.last_failed = last;
    uint64_t got = run(error);
    heap.last_failed = 0;
    if (heap.live != live || lowest_free_descriptor() != descriptor) {
        return "a leak";
    }
    if (got) {
        return got == wanted ? NULL : "another result, and no error";
    }
    return error->status == TD_OUT_OF_MEMORY && strstr(error->message, "out of memory") ? NULL
                                                                                        : "another error";
}

static void fail_each_allocation(job *run, bool uses_rapier) {
    td_error error = {0};
    heap.spares_rapier = uses_rapier;
    uint64_t wanted = run(&error); // This also lets the C library make what it keeps.
    assert_string_equal(error.message, "");
    assert_null(try_failing(run, 0, 0, wanted, &error));
    long count = heap.asked, runs = 0, faults = 0, reported = 0;
    long stride = count < 100 ? 1 : (long)setting_of("TANDEM_STRIDE", 5);
    for (long n = 1; n <= count; n += stride) {
        for (int is_lasting = 0; is_lasting < 2; is_lasting++, runs++) {
            error = (td_error){0};
            const char *fault = try_failing(run, n, is_lasting ? LONG_MAX : n, wanted, &error);
            reported += error.status == TD_OUT_OF_MEMORY;
            if (fault && faults++ < 20) {
                print_error("allocation %ld%s: %s. %s\n", n, is_lasting ? " on" : "", fault, error.message);
            }
        }
    }
    print_message("%ld allocations; %ld of %ld runs ended in the error\n", count, reported, runs);
    assert_int_equal(faults, 0);
    assert_true(reported > runs / 2);
}

static uint64_t digest_of(const tdi_writer *bytes) {
    return tdi_hash(bytes->data, bytes->size, 0) | 1;
}

// ---- The jobs. Each starts from what the one before it makes.

static uint64_t make_game(td_error *error) {
    td_game *game = td_game_create(TD_GAME_DEF(list_fairground), error);
    uint64_t digest = game ? (uint64_t)game->schema.traits.count << 32 | game->systems.count : 0;
    td_game_destroy(game);
    return digest;
}

static const char *file;

static uint64_t bake_file(td_error *error) {
    baking baked = {0};
    tdi_mod_set *set =
        bake_fair(&baked, file, error)
            ? tdi_mod_set_create(fairground_game(), (td_bytes){0}, &baked.settings.mods.modding, error)
            : NULL;
    uint64_t digest = set ? digest_of(&baked.bakery.content) + baked.bakery.models.assets.count : 0;
    tdi_mod_set_destroy(set);
    free_baking(&baked);
    return digest;
}

static uint64_t list_scenes(td_error *error) {
    tdi_arena arena = {.allocator = &tdi_heap};
    tdi_bakery bakery;
    uint64_t count = tdi_bakery_open(&bakery, fairground_game(), fair_path("").text, &arena, error)
                         ? 1 + bakery.scenes.count
                         : 0;
    tdi_bakery_free(&bakery);
    tdi_arena_free(&arena);
    return count;
}

static baking listed;

static uint64_t add_models(td_error *error) {
    tdi_writer content = {.allocator = &tdi_heap};
    tdi_models models = listed.bakery.models;
    tdi_arena arena = {.allocator = &tdi_heap};
    models.arena = &arena;
    uint64_t digest =
        tdi_add_model_table(&content, &models, fair_path("").text, error) ? digest_of(&content) : 0;
    tdi_arena_free(&arena);
    tdi_writer_free(&content);
    return digest;
}

static const char *scene;

static uint64_t play_scene(td_error *error) {
    td_world *world = td_world_create(
        TD_WORLD_DEF(.game = fairground_game(), .scene = scene, .content = fair_content()), error);
    bool ok = world != NULL;
    for (int i = 0; ok && i < 7; i++) {
        td_input input = honest_input(i);
        for (uint32_t player = 1; player <= 2; player++) {
            (void)(i ? td_submit_input(world, player, TD_WHOLE(td_input, input))
                     : td_submit_join(world, player, NULL, 0));
        }
        ok = td_world_step(world, error);
    }
    uint64_t hash = ok ? td_world_hash(world) : 0;
    hash = ok && td_world_check(world, error) ? hash : 0;
    td_world_destroy(world);
    return hash;
}

TEST(making_a_game) {
    fail_each_allocation(make_game, false);
}

TEST(listing_a_folder_of_scenes) {
    fail_each_allocation(list_scenes, false);
}

TEST(baking_a_json_scene) {
    file = "scenes/market.json";
    fail_each_allocation(bake_file, false);
}

TEST(baking_a_tiled_map) {
    file = "scenes/cellar.tmj";
    fail_each_allocation(bake_file, false);
}

TEST(adding_measured_models) {
    assert_true(bake_fair(&listed, "parts/corner.json", NULL));
    fail_each_allocation(add_models, false);
    free_baking(&listed);
}

TEST(stepping_a_json_scene) {
    scene = "market";
    fail_each_allocation(play_scene, true);
}

TEST(stepping_a_tiled_map) {
    scene = "cellar";
    fail_each_allocation(play_scene, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(making_a_game),          cmocka_unit_test(listing_a_folder_of_scenes),
        cmocka_unit_test(baking_a_json_scene),    cmocka_unit_test(baking_a_tiled_map),
        cmocka_unit_test(adding_measured_models), cmocka_unit_test(stepping_a_json_scene),
        cmocka_unit_test(stepping_a_tiled_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
