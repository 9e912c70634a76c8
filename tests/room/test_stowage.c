// A sleeping room's world, packed away and brought back.
#include "support/play.h"

#include "room/stowage.h"

#include <stdlib.h>

TD_TRAIT(Tag, "tag", TD_U32(number, 0), TD_STRING(word, ""));
TD_TRAIT(Tally, "tally", TD_U32(changes, 0));

static void yard(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {100, 1, 100})) {
    }
    for (int i = 0; i < 5; i++) {
        TD_ENTITY(s, .position = {0.1f * (float)i, 1.0f + (float)i, 0},
                  .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC)) {
        }
    }
    for (int i = 0; i < 200; i++) {
        TD_ENTITY(s, .position = {(float)i, 0, 5}) {
            TD_USE(s, Tag, .word = "bystander");
        }
    }
}

// What it counts depends on its reader's copies.
static void countChanges(const td_step *step) {
    Tally tally = TD_GET(step->world, TD_ROOT, Tally);
    TD_READ_EACH(step->world, it, TD_CHANGED(Tag)) {
        tally.changes++;
    }
    TD_PUT(step->world, TD_ROOT, Tally, tally);
    TD_UPDATE_EACH(step->world, it, TD_WITH(Tag, tag)) {
        tag->number += td_random_below(step->world, 20) == 0;
    }
}

TD_PLUGIN(tags_plugin, b, .name = "tags") {
    TD_LIST_TRAIT(b, Tag);
    TD_LIST_TRAIT(b, Tally);
    TD_SYSTEM(b, TD_RULES, countChanges);
}

static void list_parts(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, tags_plugin);
    TD_SCENE(b, yard);
}

static struct {
    td_game *game;
    budget counts;
    td_world *world, *twin;
    tdi_stowage stowage;
} the;

static td_world *open_world(td_allocator allocator, td_sink recording) {
    td_world *world = td_world_create(TD_WORLD_DEF(.game = the.game, .scene = "yard", .role = TD_ROLE_ROOM,
                                                   .allocator = allocator, .recording = recording),
                                      NULL);
    assert_non_null(world);
    return world;
}

static void step_both(int steps) {
    for (int i = 0; i < steps; i++) {
        assert_true(td_world_step(the.world, NULL) && td_world_step(the.twin, NULL));
    }
    assert_int_equal(td_world_hash(the.world), td_world_hash(the.twin));
}

static int start(void **state) {
    (void)state;
    the.game = td_game_create(TD_GAME_DEF(list_parts), NULL);
    the.counts = (budget){0};
    the.world = open_world(budget_allocator(&the.counts), (td_sink){0});
    the.twin = open_world((td_allocator){0}, (td_sink){0});
    step_both(3);
    return 0;
}

static int stop(void **state) {
    (void)state;
    td_world_destroy(the.world);
    td_world_destroy(the.twin);
    td_game_destroy(the.game);
    tdi_stowage_free(&the.stowage);
    return the.counts.bytes != 0;
}

TEST(a_world_that_is_stowed_at_any_step_goes_on_to_the_same_bits) {
    for (int round = 0; round < 40; round++) {
        tdi_stow_world(&the.stowage, the.world);
        assert_non_null(the.stowage.packed);
        assert_true(tdi_unstow_world(&the.stowage, the.world));
        step_both(1 + round % 7);
    }
    assert_true(TD_GET(the.world, TD_ROOT, Tally).changes > 1000);
}

TEST(a_stowed_world_is_a_third_smaller_and_can_be_destroyed_so) {
    size_t awake = the.counts.bytes;
    tdi_stow_world(&the.stowage, the.world);
    assert_in_range(the.counts.bytes + the.stowage.size, 1, awake * 2 / 3);
}

TEST(a_world_stays_stowed_and_whole_while_memory_is_short) {
    tdi_stow_world(&the.stowage, the.world);
    size_t stowed = the.counts.bytes;
    int failures = 0;
    the.counts.fail_at = the.counts.allocations + 1;
    while (!tdi_unstow_world(&the.stowage, the.world)) {
        assert_int_equal(the.counts.bytes, stowed);
        the.counts.fail_at = the.counts.allocations + 1 + ++failures;
    }
    the.counts.fail_at = 0;
    assert_true(failures > 10);
    step_both(30);
}

TEST(a_recorded_world_or_a_large_one_is_left_as_it_is) {
    tape recording = {0};
    td_world *recorded = open_world((td_allocator){0}, tape_sink(&recording));
    tdi_stow_world(&the.stowage, recorded);
    assert_null(the.stowage.packed);
    td_world_destroy(recorded);
    free(recording.data);
    for (int i = 0; i < 100000; i++) {
        td_add(the.world, td_spawn(the.world), TD_TRAIT_OF(td_transform));
    }
    tdi_stow_world(&the.stowage, the.world);
    assert_null(the.stowage.packed);
    assert_true(td_world_step(the.world, NULL));
}

#define WITH_TWINS(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_TWINS(a_world_that_is_stowed_at_any_step_goes_on_to_the_same_bits),
        WITH_TWINS(a_stowed_world_is_a_third_smaller_and_can_be_destroyed_so),
        WITH_TWINS(a_world_stays_stowed_and_whole_while_memory_is_short),
        WITH_TWINS(a_recorded_world_or_a_large_one_is_left_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
