// What the world remembers of writes, and how little its readers, hash and snapshots then touch.
#include "traits.h"
#include "world/world.h"

enum { CROWD = 300 };

static td_entity crowd[CROWD];

static play start_crowd(const td_world_def *def) {
    play p = play_start(list_traits, def);
    spawn_counted(p.world, crowd, CROWD);
    return p;
}

// A write that the world does not know of, which only a pass over that very cell would find.
static void tamper(td_world *world, td_entity entity, int32_t value) {
    const tdi_store *store = tdi_store_of(world, TD_TRAIT_OF(Count));
    memcpy(tdi_cell(tdi_block_at(store, entity.index), entity.index, 0, sizeof value), &value, sizeof value);
}

// The sum of the changed values.
static int sum_changes(td_world *world, td_reader *reader) {
    int sum = 0;
    td_reader_look(reader);
    TD_READ_EACH(world, it, TD_WITH(Count, count), TD_CHANGED(Count), TD_SINCE(reader)) {
        sum += count->value;
    }
    return sum;
}

TEST(a_reader_compares_only_the_slots_that_were_written) {
    play p = start_crowd(NULL);
    td_reader *reader = td_reader_create(p.world);
    sum_changes(p.world, reader);
    tamper(p.world, crowd[71], 50000);
    TD_UPDATE_EACH(p.world, it, TD_WITH(Count, count)) {
        count->value = count->value == 70 || count->value == 72 ? 1000 : count->value;
    }
    assert_int_equal(sum_changes(p.world, reader), 2000);
    play_stop(p);
}

TEST(the_hash_takes_only_the_slots_that_were_written) {
    play plain = start_crowd(NULL);
    play p = start_crowd(NULL);
    td_world_hash(p.world);
    tamper(p.world, crowd[71], 50000);
    TD_SET(p.world, crowd[70], Count, .value = -1);
    TD_SET(plain.world, crowd[70], Count, .value = -1);
    assert_int_equal(td_world_hash(p.world), td_world_hash(plain.world));
    play_stop(p);
    play_stop(plain);
}

TEST(a_snapshot_copies_only_the_slots_that_were_written) {
    play p = start_crowd(NULL);
    td_snapshot *snapshot = td_snapshot_create(p.world, NULL);
    tamper(p.world, crowd[71], 50000);
    TD_SET(p.world, crowd[70], Count, .value = -1);
    assert_true(td_snapshot_restore(snapshot, NULL));
    assert_int_equal(TD_GET(p.world, crowd[70], Count).value, 70);
    assert_int_equal(TD_GET(p.world, crowd[71], Count).value, 50000);

    TD_SET(p.world, crowd[70], Count, .value = -2);
    assert_true(td_snapshot_save(snapshot, NULL));
    TD_SET(p.world, crowd[71], Count, .value = -3);
    assert_true(td_snapshot_restore(snapshot, NULL));
    assert_int_equal(TD_GET(p.world, crowd[70], Count).value, -2);
    assert_int_equal(TD_GET(p.world, crowd[71], Count).value, 71);
    play_stop(p);
}

TEST(a_reader_that_missed_several_looks_hears_every_write) {
    play p = start_crowd(NULL);
    td_reader *reader = td_reader_create(p.world);
    sum_changes(p.world, reader);
    for (int i = 70; i < 74; i++) {
        TD_SET(p.world, crowd[i], Count, .value = 1000);
        td_world_hash(p.world);
    }
    assert_int_equal(sum_changes(p.world, reader), 4000);
    play_stop(p);
}

TEST(a_look_in_the_middle_of_a_walk_hears_each_store_once) {
    play p = start_crowd(NULL);
    td_reader *reader = td_reader_create(p.world);
    sum_changes(p.world, reader);
    int heard = 0;
    TD_UPDATE_EACH(p.world, it, TD_WITH(Count, count)) {
        heard += it.index % 7 ? 0 : sum_changes(p.world, reader);
        count->value = 1000;
    }
    assert_int_equal(heard + sum_changes(p.world, reader), CROWD * 1000);
    play_stop(p);
}

TEST(the_hash_is_the_same_without_memory_to_keep_its_shares) {
    play plain = start_crowd(NULL);
    budget counts = {0};
    play p = start_crowd(TD_WORLD_DEF(.allocator = budget_allocator(&counts)));
    for (int i = 70; i < 74; i++) {
        counts.fail_at = counts.allocations + (i == 70 ? 2 : i == 71);
        assert_int_equal(td_world_hash(p.world), td_world_hash(plain.world));
        assert_true(i > 71 || counts.allocations >= counts.fail_at);
        TD_SET(p.world, crowd[i], Count, .value = -1);
        TD_SET(plain.world, crowd[i], Count, .value = -1);
    }
    play_stop(p);
    play_stop(plain);
}

TEST(every_instruction_set_finds_the_cells_that_differ) {
    enum { LARGEST = 200 };
    static unsigned char from[64 * LARGEST];
    static unsigned char to[64 * LARGEST];
    uint64_t seed = 1;
    for (tdi_cell_copier *const *copy = tdi_cell_copiers(); *copy; copy++) {
        for (uint32_t trial = 0; trial < 1000; trial++) {
            uint32_t size = 1 + (trial % 2 ? trial / 2 % 16 : roll(&seed, LARGEST));
            uint64_t differing = 0;
            for (uint32_t left = roll(&seed, trial % 3 ? 4 : 200); left > 0; left--) {
                uint32_t at = roll(&seed, 64 * size);
                from[at] = to[at] ^ (unsigned char)(1 << roll(&seed, 8));
                differing |= (uint64_t)1 << at / size;
            }
            assert_int_equal((*copy)(to, from, size), differing);
            assert_true(memcmp(to, from, sizeof to) == 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_compares_only_the_slots_that_were_written),
        cmocka_unit_test(the_hash_takes_only_the_slots_that_were_written),
        cmocka_unit_test(a_snapshot_copies_only_the_slots_that_were_written),
        cmocka_unit_test(a_reader_that_missed_several_looks_hears_every_write),
        cmocka_unit_test(a_look_in_the_middle_of_a_walk_hears_each_store_once),
        cmocka_unit_test(the_hash_is_the_same_without_memory_to_keep_its_shares),
        cmocka_unit_test(every_instruction_set_finds_the_cells_that_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
