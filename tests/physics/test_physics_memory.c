#include "support/play.h"

static void busy(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5F, 0}, .collider = TD_COLLIDER(.size = {20, 1, 20}, .label = "floor")) {
    }
    TD_ENTITY(s, .collider = TD_COLLIDER(.size = {4, 2, 4}, .sensor = true)) {
    }
    TD_ENTITY(s, .position = {0, 1.5F, 0},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC, .restitution = 1)) {
    }
    TD_ENTITY(s, .position = {2, 0, 0}, .body = TD_BODY()) {
    }
}

static void list_game(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_SCENE(b, busy);
}

TEST(contacts_that_come_and_go_allocate_nothing_once_they_have_been_seen) {
    budget counts = {0};
    play p = play_start(list_game, TD_WORLD_DEF(.scene = "busy", .allocator = budget_allocator(&counts)));
    run_steps(p.world, 200);
    long before = counts.allocations;
    run_steps(p.world, 200);
    assert_int_equal(counts.allocations, before);
    play_stop(p);
}

// The hash after a few steps and a snapshot, or 0 with an error.
static uint64_t play_within(const td_game *game, budget *counts, td_error *error) {
    td_world *world = td_world_create(
        TD_WORLD_DEF(.game = game, .scene = "busy", .allocator = budget_allocator(counts)), error);
    bool is_fine = world != NULL;
    for (int i = 0; world && i < 3; i++) {
        is_fine &= td_world_step(world, is_fine ? error : NULL);
    }
    uint64_t hash = is_fine && td_snapshot_create(world, error) ? td_world_hash(world) : 0;
    td_world_destroy(world);
    assert_int_equal(counts->live, 0);
    return hash;
}

TEST(a_failed_allocation_is_reported_or_does_no_harm) {
    td_game *game = td_game_create(TD_GAME_DEF(list_game), NULL);
    budget plenty = {0};
    uint64_t wanted = play_within(game, &plenty, NULL);
    assert_int_not_equal(wanted, 0);
    for (long fail_at = 1; fail_at <= plenty.allocations; fail_at++) {
        td_error error = {0};
        uint64_t hash = play_within(game, &(budget){.fail_at = fail_at}, &error);
        assert_int_equal(hash, error.status == TD_OUT_OF_MEMORY ? 0 : wanted);
    }
    td_game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contacts_that_come_and_go_allocate_nothing_once_they_have_been_seen),
        cmocka_unit_test(a_failed_allocation_is_reported_or_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
