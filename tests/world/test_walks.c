// A game's own macros must not reach into the engine's.
#define NONE (-1)
#define VALUE 1
#define TEXT "text"
#define LIST 2
#define FLAG 4
#define RECORD 5
#define FILTER 6

#include "traits.h"

enum { MANY = 27000 }; // Enough for pages of every size.
static td_entity all[MANY];

TEST(terms_pick_entities_and_give_records_in_order) {
    play p = play_start(list_traits, NULL);
    spawn_counted(p.world, all, 200);
    TD_ADD(p.world, all[1], Frozen);
    TD_SET(p.world, all[130], Speed, .value = 9);
    int next = 0;
    TD_READ_EACH(p.world, it, TD_WITHOUT(Frozen), TD_WITH(Count, count), TD_OPTIONAL(Speed, speed)) {
        assert_int_equal(it.index, next - (next > 0));
        assert_int_equal(count->value, next);
        assert_same(it.entity, all[next]);
        assert_true(next == 130 ? speed && speed->value == 9 : !speed);
        count->value = -1;
        next += next ? 1 : 2;
    }
    assert_int_equal(next, 200);
    assert_int_equal(TD_GET(p.world, all[5], Count).value, 5);
    play_stop(p);
}

TEST(a_walk_meets_the_first_holder_of_a_trait_that_was_added_after_it_began) {
    play p = play_start(list_traits, NULL);
    spawn_counted(p.world, all, 3);
    td_walk walk;
    td_walk_begin(&walk, p.world, &(td_term){.trait = TD_TRAIT_OF(Speed)}, 1);
    TD_ADD(p.world, all[2], Speed);
    td_entity met;
    assert_true(td_walk_next(&walk, &met));
    assert_same(met, all[2]);
    play_stop(p);
}

static void bump_until_return(td_world *world, int last) {
    TD_UPDATE_EACH(world, it, TD_WITH(Count, count)) {
        count->small++;
        if (count->value == last) {
            return;
        }
    }
}

TEST(a_record_is_stored_however_its_body_ends) {
    play p = play_start(list_traits, NULL);
    spawn_counted(p.world, all, 200);
    TD_UPDATE_EACH(p.world, it, TD_WITH(Count, count)) {
        count->small++;
        if (count->value < 70) {
            continue;
        }
        break;
    }
    bump_until_return(p.world, 3);
    for (int i = 0; i < 200; i++) {
        assert_int_equal(TD_GET(p.world, all[i], Count).small, (i <= 70) + (i <= 3));
    }
    play_stop(p);
}

TEST(a_direct_set_on_the_walked_trait_loses_and_any_other_stands) {
    play p = play_start(list_traits, NULL);
    spawn_counted(p.world, all, 3);
    TD_ADD(p.world, all[1], Named);
    TD_UPDATE_EACH(p.world, it, TD_WITH(Count, count), TD_OPTIONAL(Named, named)) {
        if (it.index == 1) {
            assert_int_equal(TD_GET(p.world, all[0], Count).small, 1);
            TD_SET(p.world, it.entity, Count, .value = 50);
            TD_SET(p.world, it.entity, Named, .name = "lost");
            TD_SET(p.world, it.entity, Speed, .value = 51);
            TD_SET(p.world, all[0], Count, .value = 52);
            TD_SET(p.world, all[2], Count, .value = 53);
        } else {
            count->small = 1;
        }
    }
    assert_int_equal(TD_GET(p.world, all[1], Count).value, 1);
    assert_string_equal(TD_GET(p.world, all[1], Named).name, "nobody");
    assert_true(TD_GET(p.world, all[1], Speed).value == 51);
    assert_int_equal(TD_GET(p.world, all[0], Count).value, 52);
    assert_int_equal(TD_GET(p.world, all[2], Count).value, 53);
    assert_false(TD_HAS(p.world, all[0], Named));
    play_stop(p);
}

TEST(nothing_is_stored_for_what_the_body_destroyed_or_removed) {
    play p = play_start(list_traits, NULL);
    spawn_counted(p.world, all, 2);
    td_entity heir = TD_NONE;
    TD_UPDATE_EACH(p.world, it, TD_WITH(Count, count)) {
        count->value = 99;
        if (it.index == 0) {
            td_destroy(p.world, it.entity);
            TD_ADD(p.world, heir = td_spawn(p.world), Count);
        } else {
            TD_REMOVE(p.world, it.entity, Count);
        }
    }
    assert_int_equal(heir.index, all[0].index);
    assert_int_equal(TD_GET(p.world, heir, Count).value, 7);
    assert_false(TD_HAS(p.world, all[1], Count));
    play_stop(p);
}

TEST(each_survivor_is_visited_once_while_the_walk_destroys_and_spawns) {
    play p = play_start(list_traits, NULL);
    spawn_counted(p.world, all, MANY);
    int visits = 0;
    TD_UPDATE_EACH(p.world, it, TD_WITH(Count, count)) {
        assert_int_equal(count->value, 3 * visits++);
        td_destroy(p.world, all[count->value + 1]);
        td_destroy(p.world, all[count->value + 2]);
        for (int i = 0; i < 3; i++) {
            TD_SET(p.world, td_spawn(p.world), Count, .value = -1);
        }
    }
    assert_int_equal(visits, MANY / 3);
    play_stop(p);
}

TEST(chunks_cover_exactly_the_matching_entities) {
    play p = play_start(list_traits, NULL);
    spawn_counted(p.world, all, MANY);
    for (int i = 0; i < MANY; i++) {
        if (i % 500 != 62) {
            TD_SET(p.world, all[i], Speed, .value = 2);
        }
    }
    uint32_t seen = 0;
    uint32_t longest = 0;
    TD_EACH_CHUNK(p.world, it, TD_HAVING(Count), TD_HAVING(Speed)) {
        int32_t *values = TD_COLUMN(it, Count, value);
        const float *speeds = TD_CONST_COLUMN(it, Speed, value);
        assert_int_equal(it.index, seen);
        for (uint32_t i = 0; i < it.count; i++) {
            assert_same(td_chunk_entity(&it, i), all[values[i]]);
            values[i] *= (int32_t)speeds[i];
        }
        seen += it.count;
        longest = it.count > longest ? it.count : longest;
    }
    assert_int_equal(seen, MANY - MANY / 500);
    assert_true(longest > 256);
    for (int i = 0; i < MANY; i++) {
        assert_int_equal(TD_GET(p.world, all[i], Count).value, i % 500 == 62 ? i : 2 * i);
    }
    play_stop(p);
}

TEST(a_change_in_a_page_of_any_size_is_heard_hashed_and_rewound) {
    play p = play_start(list_traits, NULL);
    spawn_counted(p.world, all, MANY);
    td_reader *reader = td_reader_create(p.world);
    TD_READ_EACH(p.world, it, TD_CHANGED(Count), TD_SINCE(reader)) {
    }
    td_snapshot *snapshot = td_snapshot_create(p.world, NULL);
    uint64_t before = td_world_hash(p.world);
    TD_UPDATE_EACH(p.world, it, TD_WITH(Count, count)) {
        count->small += count->value % 100 == 0;
    }
    td_reader_look(reader);
    int heard = 0;
    TD_READ_EACH(p.world, it, TD_CHANGED(Count), TD_WITH(Count, count), TD_SINCE(reader)) {
        assert_int_equal(count->value, 100 * heard++);
        assert_int_equal(count->small, 1);
    }
    assert_int_equal(heard, MANY / 100);
    assert_int_not_equal(td_world_hash(p.world), before);
    assert_true(td_snapshot_restore(snapshot, NULL));
    assert_int_equal(td_world_hash(p.world), before);
    assert_int_equal(TD_GET(p.world, all[MANY - 100], Count).small, 0);
    play_stop(p);
}

TEST(a_column_that_cannot_be_handed_out_says_why) {
    play p = play_start(list_traits, NULL);
    TD_ADD(p.world, td_spawn(p.world), Named);
    TD_EACH_CHUNK(p.world, it, TD_HAVING(Named)) {
        TD_COLUMN(it, Named, age)[0] = 3;
        assert_true(td_world_check(p.world, NULL));
        assert_null(TD_COLUMN(it, Named, name)[0]);
        assert_contains(kept_error(p.world), "no raw column");
        assert_int_equal(TD_COLUMN(it, Count, value)[0], 0);
    }
    assert_contains(kept_error(p.world), "TD_HAVING(Count)");
    play_stop(p);
}

// The Count values of the entities that changed since the reader last looked, as digits.
static int changed(td_world *world, td_reader *reader) {
    int digits = 0;
    td_reader_look(reader);
    TD_READ_EACH(world, it, TD_WITH(Count, count), TD_CHANGED(Count), TD_SINCE(reader)) {
        digits = digits * 10 + count->value;
    }
    return digits;
}

TEST(a_reader_hears_once_and_only_of_real_changes) {
    play p = play_start(list_traits, NULL);
    td_reader *reader = td_reader_create(p.world);
    td_reader *other = td_reader_create(p.world);
    spawn_counted(p.world, all, 5);
    assert_int_equal(changed(p.world, reader), 1234);
    assert_int_equal(changed(p.world, reader), 0);
    TD_UPDATE_EACH(p.world, it, TD_WITH(Count, count)) {
        count->small = count->value == 2;
    }
    TD_EACH_CHUNK(p.world, it, TD_HAVING(Count)) {
        TD_COLUMN(it, Count, small)[4] = 1;
    }
    TD_SET(p.world, all[1], Count, .small = 5);
    assert_int_equal(changed(p.world, other), 1234);
    TD_SET(p.world, all[1], Count, .small = 0);
    assert_int_equal(changed(p.world, reader), 24);
    assert_int_equal(changed(p.world, other), 1);
    play_stop(p);
}

TEST(a_column_written_after_a_look_in_the_same_body_is_still_heard) {
    play p = play_start(list_traits, NULL);
    td_reader *reader = td_reader_create(p.world);
    spawn_counted(p.world, all, 5);
    TD_EACH_CHUNK(p.world, it, TD_HAVING(Count)) {
        uint8_t *small = TD_COLUMN(it, Count, small);
        changed(p.world, reader);
        small[3] = 1;
    }
    assert_int_equal(changed(p.world, reader), 3);
    play_stop(p);
}

TEST(a_walk_over_changes_outside_a_system_needs_a_reader) {
    play p = play_start(list_traits, NULL);
    spawn_counted(p.world, all, 1);
    TD_READ_EACH(p.world, it, TD_ADDED(Count)) {
        fail();
    }
    assert_contains(kept_error(p.world), "TD_SINCE");
    play_stop(p);
}

TEST(a_column_is_heard_when_its_body_breaks_or_takes_another_column_after_the_look) {
    play p = play_start(list_traits, NULL);
    td_reader *reader = td_reader_create(p.world);
    spawn_counted(p.world, all, 5);
    TD_ADD(p.world, all[2], Speed);
    TD_EACH_CHUNK(p.world, it, TD_HAVING(Count)) {
        uint8_t *small = TD_COLUMN(it, Count, small);
        changed(p.world, reader);
        small[3] = 1;
        break;
    }
    assert_int_equal(changed(p.world, reader), 3);
    TD_EACH_CHUNK(p.world, it, TD_HAVING(Count), TD_HAVING(Speed)) {
        uint8_t *small = TD_COLUMN(it, Count, small);
        changed(p.world, reader);
        small[0] = (uint8_t)TD_COLUMN(it, Speed, value)[0];
    }
    assert_int_equal(changed(p.world, reader), 2);
    play_stop(p);
}

TEST(a_walk_goes_on_after_a_spawn_that_ran_out_of_memory) {
    budget counts = {0};
    play p = play_start(list_traits, TD_WORLD_DEF(.allocator = budget_allocator(&counts)));
    spawn_counted(p.world, all, 63);
    TD_READ_EACH(p.world, it, TD_HAVING(Count)) {
        assert_same(it.entity, all[it.index]);
        counts.fail_at = counts.allocations + 2;
        assert_true(td_is_none(td_spawn(p.world)));
    }
    assert_contains(kept_error(p.world), "out of memory");
    play_stop(p);
}

TEST(a_refused_column_is_safe_to_loop_over_and_changes_nothing) {
    play p = play_start(list_traits, NULL);
    spawn_counted(p.world, all, MANY);
    uint64_t hash = td_world_hash(p.world);
    TD_EACH_CHUNK(p.world, it, TD_HAVING(Count)) {
        float *speeds = TD_COLUMN(it, Speed, value);
        const td_string *names = TD_CONST_COLUMN(it, Named, name);
        for (uint32_t i = 0; i < it.count; i++) {
            speeds[i] += (float)(names[i] != NULL);
        }
    }
    assert_contains(kept_error(p.world), "TD_HAVING(Speed)");
    assert_int_equal(td_world_hash(p.world), hash);
    play_stop(p);
}

TEST(text_in_a_list_has_the_same_limit_as_any_other) {
    static char text[TD_MAX_TEXT + 2];
    play p = play_start(list_traits, NULL);
    memset(text, 'a', TD_MAX_TEXT);
    assert_true(TD_SET(p.world, TD_ROOT, Named, .words = TD_ITEMS(td_string, text, text)));
    text[TD_MAX_TEXT] = 'a';
    assert_false(TD_SET(p.world, TD_ROOT, Named, .words = TD_ITEMS(td_string, "short", text)));
    assert_contains(kept_error(p.world), "named.words");
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terms_pick_entities_and_give_records_in_order),
        cmocka_unit_test(a_walk_meets_the_first_holder_of_a_trait_that_was_added_after_it_began),
        cmocka_unit_test(a_record_is_stored_however_its_body_ends),
        cmocka_unit_test(a_direct_set_on_the_walked_trait_loses_and_any_other_stands),
        cmocka_unit_test(nothing_is_stored_for_what_the_body_destroyed_or_removed),
        cmocka_unit_test(each_survivor_is_visited_once_while_the_walk_destroys_and_spawns),
        cmocka_unit_test(chunks_cover_exactly_the_matching_entities),
        cmocka_unit_test(a_change_in_a_page_of_any_size_is_heard_hashed_and_rewound),
        cmocka_unit_test(a_column_that_cannot_be_handed_out_says_why),
        cmocka_unit_test(a_reader_hears_once_and_only_of_real_changes),
        cmocka_unit_test(a_column_written_after_a_look_in_the_same_body_is_still_heard),
        cmocka_unit_test(a_walk_over_changes_outside_a_system_needs_a_reader),
        cmocka_unit_test(a_column_is_heard_when_its_body_breaks_or_takes_another_column_after_the_look),
        cmocka_unit_test(a_walk_goes_on_after_a_spawn_that_ran_out_of_memory),
        cmocka_unit_test(a_refused_column_is_safe_to_loop_over_and_changes_nothing),
        cmocka_unit_test(text_in_a_list_has_the_same_limit_as_any_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
