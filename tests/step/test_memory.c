#include "busy.h"
#include "scene/stage.h"

static bool run_drawn(td_world *world, tdi_stage *stage, int steps, td_error *error) {
    for (int i = 0; i < steps; i++) {
        submit_script(world);
        if (!td_world_step(world, error) || !tdi_stage_update(stage, error)) {
            return false;
        }
        tdi_stage_take_changes(stage);
    }
    return true;
}

// Loads, steps, draws, rewinds and reloads. Returns the last hash, or 0 with the error.
static uint64_t do_everything(budget *counts, td_error *error) {
    td_allocator allocator = budget_allocator(counts);
    td_game *game = td_game_create(TD_GAME_DEF(busy, .allocator = allocator), error);
    const td_world_def *def = TD_WORLD_DEF(.game = game, .scene = "field", .allocator = allocator);
    td_world *world = game ? td_world_create(def, error) : NULL;
    tdi_stage *stage = world ? tdi_stage_create(world, error) : NULL;
    td_snapshot *snapshot =
        stage && run_drawn(world, stage, 45, error) ? td_snapshot_create(world, error) : NULL;
    bool is_rewound = snapshot && run_drawn(world, stage, 10, error) && td_snapshot_restore(snapshot, error);
    td_world *reloaded = is_rewound ? td_world_migrate(world, def, error) : NULL;
    uint64_t hash = reloaded && td_world_step(reloaded, error) ? td_world_hash(reloaded) : 0;
    tdi_stage_destroy(stage);
    td_world_destroy(reloaded);
    td_world_destroy(world);
    td_game_destroy(game);
    return hash;
}

TEST(failing_any_one_allocation_gives_an_error_or_the_same_result_and_no_leak) {
    budget all = {0};
    uint64_t hash = do_everything(&all, NULL);
    assert_true(hash && all.allocations > 100);
    for (long n = 1; n <= all.allocations; n++) {
        budget counts = {.fail_at = n};
        td_error error = {0};
        uint64_t got = do_everything(&counts, &error);
        if (got ? got != hash : error.status != TD_OUT_OF_MEMORY) {
            fail_msg("allocation %ld: %s", n, got ? "another hash, and no error" : error.message);
        }
        assert_int_equal(counts.live, 0);
    }
}

static bool discard(void *context, td_bytes bytes) {
    (void)context, (void)bytes;
    return true;
}

static void steady_field(td_scene *s) {
    td_replicas(s);
}

static void steady(td_builder *b) {
    busy(b);
    TD_SCENE(b, steady_field);
}

TEST(a_steady_step_allocates_nothing) {
    budget counts = {0};
    play p = play_start(steady, TD_WORLD_DEF(.scene = "steady_field", .allocator = budget_allocator(&counts),
                                             .recording = {discard, NULL}));
    td_snapshot *snapshot = td_snapshot_create(p.world, NULL);
    long warm = 0;
    for (int i = 0; i < 6000; i++) {
        warm = i == 4000 ? counts.allocations : warm;
        submit_script(p.world);
        run_steps(p.world, 1);
        td_snapshot_save(snapshot, NULL);
    }
    assert_int_equal(counts.allocations, warm);
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failing_any_one_allocation_gives_an_error_or_the_same_result_and_no_leak),
        cmocka_unit_test(a_steady_step_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
