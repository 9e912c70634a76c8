#include "traits.h"

#include <math.h>

enum { CROWD = 400, FEW = 5 };
static td_entity crowd[CROWD];

static td_vec3 somewhere(uint64_t *seed) {
    // Whole metres make ties, and a few stand very far off.
    float span = roll(seed, 50) ? 1 : 1e9f;
    return td_v3(((float)roll(seed, 120) - 60) * span, (float)roll(seed, 20), (float)roll(seed, 120) - 60);
}

static bool has_odd_index(td_world *world, td_entity entity, void *context) {
    (void)world, (void)context;
    return entity.index % 2;
}

// The best entity that comes after `after`, by trying every one.
static td_found by_brute_force(td_world *world, td_vec3 point, const td_search *search, td_found after) {
    td_found best = {TD_NONE, INFINITY};
    TD_READ_EACH(world, it, TD_WITH(td_transform, at)) {
        td_vec3 offset = td_v3_sub(at->position, point);
        offset.y = search->ignore_height ? 0 : offset.y;
        float distance = td_v3_length(offset);
        bool is_after =
            distance > after.distance || (distance == after.distance && it.entity.index > after.entity.index);
        if (is_after && distance < best.distance && (!search->having || TD_HAS(world, it.entity, Frozen)) &&
            (!search->filter || it.entity.index % 2)) {
            best = (td_found){it.entity, distance};
        }
    }
    return best;
}

static void shuffle(td_world *world, uint64_t *seed, int changes) {
    for (int i = 0; i < changes; i++) {
        td_entity *e = &crowd[roll(seed, CROWD)];
        if (roll(seed, 4) == 0) {
            td_destroy(world, *e);
            continue;
        }
        *e = td_is_alive(world, *e) ? *e : td_spawn(world);
        TD_SET(world, *e, td_transform, .position = somewhere(seed));
        (void)(roll(seed, 3) ? TD_REMOVE(world, *e, Frozen) : TD_ADD(world, *e, Frozen));
    }
}

TEST(searches_agree_with_trying_every_entity) {
    play p = play_start(list_traits, NULL);
    uint64_t seed = 3;
    td_snapshot *snapshot = td_snapshot_create(p.world, NULL);
    for (int round = 0; round < 400; round++) {
        shuffle(p.world, &seed, 12);
        assert_true(round % 50 == 30 ? td_snapshot_save(snapshot, NULL)
                                     : round % 50 != 40 || td_snapshot_restore(snapshot, NULL));
        td_vec3 point = somewhere(&seed);
        float radius = (float)roll(&seed, 30);
        const td_search *search =
            TD_SEARCH(.having = round % 2 ? TD_TRAIT_OF(Frozen) : NULL,
                      .filter = round % 3 ? NULL : has_odd_index, .ignore_height = round % 5 == 0);
        td_found wanted = by_brute_force(p.world, point, search, (td_found){TD_NONE, -1});
        assert_same(td_nearest(p.world, point, search).entity, wanted.entity);

        td_found found[FEW];
        uint32_t count = td_within(p.world, point, radius, search, found, FEW);
        uint32_t i = 0;
        for (; wanted.distance <= radius; i++, wanted = by_brute_force(p.world, point, search, wanted)) {
            assert_true(i >= FEW ||
                        (td_same(found[i].entity, wanted.entity) && found[i].distance == wanted.distance));
        }
        assert_int_equal(count, i);
    }
    play_stop(p);
}

static bool counts_calls(td_world *world, td_entity entity, void *context) {
    (void)world, (void)entity;
    return ++*(int *)context;
}

TEST(a_search_near_home_does_not_try_the_whole_world) {
    play p = play_start(list_traits, NULL);
    for (int i = 0; i < 10000; i++) {
        TD_SET(p.world, td_spawn(p.world), td_transform,
               .position = {(float)(i % 100) * 4, 0, floorf((float)i / 100) * 4});
    }
    int calls = 0;
    td_found found =
        td_nearest(p.world, td_v3(397, 0, 396), TD_SEARCH(.filter = counts_calls, .context = &calls));
    assert_true(found.distance == 1);
    assert_in_range(calls, 1, 20);
    play_stop(p);
}

TEST(a_position_that_is_not_a_number_is_never_found) {
    play p = play_start(list_traits, NULL);
    for (int i = 0; i < 40; i++) {
        TD_SET(p.world, td_spawn(p.world), td_transform, .position = {NAN, 0, 0});
    }
    td_found found = td_nearest(p.world, td_v3(0, 0, 0), NULL);
    assert_true(td_is_none(found.entity) && isinf(found.distance));
    assert_int_equal(td_within(p.world, td_v3(NAN, 0, 0), 5, NULL, NULL, 0), 0);
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_agree_with_trying_every_entity),
        cmocka_unit_test(a_search_near_home_does_not_try_the_whole_world),
        cmocka_unit_test(a_position_that_is_not_a_number_is_never_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
