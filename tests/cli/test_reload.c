// A game's library is swapped under a running world.
#include "cli/library.h"
#include "files/disk.h"
#include "schema/json.h"
#include "schema/record.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <tandem/tandem.h>

#include <cmocka.h>

#define OLD TEST_GAMES_DIR "/tally_old.so"
#define NEW TEST_GAMES_DIR "/tally_new.so"

typedef struct running {
    tdi_library library;
    td_world *world;
} running;

static void step(td_world *world, int count) {
    td_error error = {0};
    for (int i = 0; i < count; i++) {
        if (!td_world_step(world, &error)) {
            fail_msg("%s", error.message);
        }
    }
}

static void swap_to(running *game, const char *path) {
    td_error error = {0};
    running next = {0};
    if (!tdi_library_open(&next.library, path, &error)) {
        fail_msg("%s", error.message);
    }
    const td_world_def *def = TD_WORLD_DEF(.game = next.library.game, .scene = "yard");
    next.world = game->world ? td_world_migrate(game->world, def, &error) : td_world_create(def, &error);
    if (!next.world) {
        fail_msg("%s", error.message);
    }
    if (game->world) {
        td_world_destroy(game->world);
    }
    tdi_library_close(&game->library);
    *game = next;
}

static int run_old_code(void **state) {
    running *game = test_calloc(1, sizeof *game);
    swap_to(game, OLD);
    step(game->world, 10);
    *state = game;
    return 0;
}

static int stop(void **state) {
    running *game = *state;
    td_world_destroy(game->world);
    tdi_library_close(&game->library);
    test_free(game);
    return 0;
}

// The test knows the game's traits only by name, as the engine does.
static void expect_trait(td_world *world, td_entity entity, const char *name, const char *expected) {
    const td_trait *trait = td_find_trait(world, name);
    assert_non_null(trait);
    TDI_RECORD(record, trait);
    assert_true(td_get(world, entity, trait, record));
    tdi_writer json = {.allocator = &tdi_heap};
    tdi_json_record(&json, trait, record);
    assert_string_equal(tdi_written_text(&json), expected);
    tdi_writer_free(&json);
}

static void state_is_kept_by_name_and_the_new_code_runs_on(void **state) {
    running *game = *state;
    td_entity kept = td_find_place(game->world, "kept");
    expect_trait(game->world, kept, "tally",
                 "{\"count\":20,\"stride\":2,\"distance\":2.5,\"note\":\"written by the old code\","
                 "\"dropped\":true,\"limit\":100,\"token\":\"3\"}");

    swap_to(game, NEW);
    assert_null(dlopen(OLD, RTLD_NOW | RTLD_NOLOAD));
    assert_int_equal(td_world_step_number(game->world), 10);
    step(game->world, 5);

    assert_true(td_same(td_find_place(game->world, "kept"), kept));
    expect_trait(game->world, kept, "tally",
                 "{\"token\":\"3\",\"gained\":9,\"note\":\"written by the old code\",\"distance\":2.5,"
                 "\"limit\":500,\"stride\":2,\"count\":100020}");
    expect_trait(game->world, (td_entity){3, 1}, "token", "{\"madeOn\":3}");
    assert_null(td_find_trait(game->world, "retired"));
}

static void the_scene_is_reconciled_by_place(void **state) {
    running *game = *state;
    td_entity removed = td_find_place(game->world, "removed");
    assert_true(td_is_alive(game->world, removed));
    swap_to(game, NEW);
    step(game->world, 1);
    assert_false(td_is_alive(game->world, removed));
    assert_true(td_is_alive(game->world, td_find_place(game->world, "added")));
}

static void edit(td_world *world, td_entity entity, const char *name, int32_t value) {
    const td_trait *trait = td_find_trait(world, "tally");
    TDI_RECORD(record, trait);
    int field = tdi_find_field(trait, name, NULL);
    td_field_set passed = {0};
    tdi_add_to_set(&passed, (uint32_t)field);
    memcpy(record + trait->fields[field].offset, &value, sizeof value);
    assert_true(td_submit_edit(world, entity, (td_props){trait, record, NULL, &passed}));
}

static void an_edit_survives_an_unchanged_prop_and_loses_to_a_changed_one(void **state) {
    running *game = *state;
    td_entity kept = td_find_place(game->world, "kept");
    edit(game->world, kept, "stride", 3);
    edit(game->world, kept, "limit", 7);
    step(game->world, 1);
    swap_to(game, NEW);
    step(game->world, 1);
    expect_trait(game->world, kept, "tally",
                 "{\"token\":\"3\",\"gained\":9,\"note\":\"written by the old code\",\"distance\":2.75,"
                 "\"limit\":500,\"stride\":3,\"count\":30023}");
}

static void reloading_the_same_code_does_not_change_the_run(void **state) {
    running *game = *state;
    running unbroken = {0};
    swap_to(&unbroken, OLD);
    step(unbroken.world, 15);
    swap_to(game, OLD);
    step(game->world, 5);
    assert_int_equal(td_world_hash(game->world), td_world_hash(unbroken.world));
    td_world_destroy(unbroken.world);
    tdi_library_close(&unbroken.library);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(state_is_kept_by_name_and_the_new_code_runs_on, run_old_code, stop),
        cmocka_unit_test_setup_teardown(the_scene_is_reconciled_by_place, run_old_code, stop),
        cmocka_unit_test_setup_teardown(an_edit_survives_an_unchanged_prop_and_loses_to_a_changed_one,
                                        run_old_code, stop),
        cmocka_unit_test_setup_teardown(reloading_the_same_code_does_not_change_the_run, run_old_code, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
