#include "traits.h"

#include <math.h>

static void list_backwards(td_builder *b) {
    TD_LIST_TRAIT(b, Frozen);
    TD_LIST_TRAIT(b, Named);
    list_traits(b);
}

TEST(the_hash_goes_by_name_and_content_and_not_by_history) {
    play a = play_start(list_traits, NULL);
    play b = play_start(list_backwards, NULL);
    td_entity e = td_spawn(a.world);
    TD_SET(a.world, e, Named, .name = "Ada", .words = TD_ITEMS(td_string, "x"));
    TD_ADD(a.world, e, Frozen);

    td_spawn(b.world);
    TD_ADD(b.world, e, Frozen);
    TD_SET(b.world, e, Named, .name = "other", .words = TD_ITEMS(td_string, "y", "z"));
    TD_ADD(b.world, e, Count);
    assert_int_not_equal(td_world_hash(a.world), td_world_hash(b.world));
    TD_REMOVE(b.world, e, Count);
    TD_SET(b.world, e, Named, .name = "Ada", .words = {1, {"x", "unused"}});
    assert_int_equal(td_world_hash(a.world), td_world_hash(b.world));
    play_stop(a);
    play_stop(b);
}

TEST(a_rollback_leaves_no_trace_in_the_hash_or_the_handles) {
    play a = play_start(list_traits, NULL);
    play b = play_start(list_traits, NULL);
    static td_entity many[2000];
    td_snapshot *snapshot = td_snapshot_create(b.world, NULL);
    spawn_counted(b.world, many, 2000);
    td_destroy(b.world, many[0]);
    td_random_bits(b.world);
    run_steps(b.world, 3);
    td_world_hash(b.world);
    assert_true(td_snapshot_restore(snapshot, NULL));
    assert_int_equal(td_world_hash(a.world), td_world_hash(b.world));
    assert_same(td_spawn(a.world), td_spawn(b.world));
    assert_int_equal(td_random_bits(a.world), td_random_bits(b.world));
    assert_int_equal(td_entity_count(b.world), 1);
    play_stop(a);
    play_stop(b);
}

static bool moves_hash(td_world *world, uint64_t *hash) {
    uint64_t before = *hash;
    *hash = td_world_hash(world);
    return *hash != before;
}

TEST(the_hash_covers_shared_state_and_nothing_else) {
    play p = play_start(list_traits, NULL);
    td_entity pair[2];
    spawn_counted(p.world, pair, 2);
    uint64_t hash = td_world_hash(p.world);
    TD_SET(p.world, pair[0], Glow, .level = 1);
    TD_SET(p.world, pair[0], Secret, .value = 1);
    assert_false(moves_hash(p.world, &hash));

    TD_SET(p.world, pair[0], Count, .value = 1);
    TD_SET(p.world, pair[1], Count, .value = 0);
    assert_true(moves_hash(p.world, &hash));
    TD_ADD(p.world, pair[0], Frozen);
    assert_true(moves_hash(p.world, &hash));
    td_destroy(p.world, td_spawn(p.world));
    assert_true(moves_hash(p.world, &hash));
    td_random_bits(p.world);
    assert_true(moves_hash(p.world, &hash));
    play_stop(p);
}

TEST(every_nan_hashes_alike) {
    play p = play_start(list_traits, NULL);
    TD_SET(p.world, TD_ROOT, Speed, .value = NAN);
    uint64_t hash = td_world_hash(p.world);
    TD_SET(p.world, TD_ROOT, Speed, .value = -NAN);
    assert_false(moves_hash(p.world, &hash));
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_goes_by_name_and_content_and_not_by_history),
        cmocka_unit_test(a_rollback_leaves_no_trace_in_the_hash_or_the_handles),
        cmocka_unit_test(the_hash_covers_shared_state_and_nothing_else),
        cmocka_unit_test(every_nan_hashes_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
