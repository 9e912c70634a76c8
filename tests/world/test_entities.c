#include "traits.h"
#include "world/world.h"

TEST(a_stale_handle_is_never_taken_for_the_slots_next_entity) {
    play p = play_start(list_traits, NULL);
    td_entity old = td_spawn(p.world);
    TD_SET(p.world, old, Count, .value = 1);
    assert_true(td_destroy(p.world, old));
    td_entity heir = td_spawn(p.world);
    assert_int_equal(heir.index, old.index);
    assert_false(TD_HAS(p.world, heir, Count));
    TD_SET(p.world, heir, Count, .value = 2);

    assert_false(td_is_alive(p.world, old) || td_destroy(p.world, old) || TD_HAS(p.world, old, Count) ||
                 TD_ADD(p.world, old, Speed) || TD_SET(p.world, old, Count, .value = 3) ||
                 TD_PUT(p.world, old, Count, (Count){4, 0}) || TD_REMOVE(p.world, old, Count));
    assert_int_equal(TD_GET(p.world, old, Count).value, 7);
    assert_int_equal(TD_GET(p.world, heir, Count).value, 2);
    play_stop(p);
}

TEST(a_handle_that_was_never_given_out_is_safe) {
    play p = play_start(list_traits, NULL);
    td_entity dead = td_spawn(p.world);
    td_destroy(p.world, dead);
    const td_entity forged[] = {
        TD_NONE, {dead.index, dead.generation + 1}, {5, 0}, {1u << 30, 1}, {UINT32_MAX, UINT32_MAX}};
    for (size_t i = 0; i < TDI_COUNT(forged); i++) {
        assert_false(td_is_alive(p.world, forged[i]) || TD_ADD(p.world, forged[i], Count) ||
                     td_destroy(p.world, forged[i]));
    }
    play_stop(p);
}

TEST(a_slot_whose_generations_run_out_is_not_used_again) {
    play p = play_start(list_traits, NULL);
    td_entity last = {1, UINT32_MAX - 2};
    assert_true(tdi_spawn_as(p.world, last));
    td_destroy(p.world, last);
    assert_int_equal(td_spawn(p.world).index, 2);
    play_stop(p);
}

TEST(the_root_stays) {
    play p = play_start(list_traits, NULL);
    assert_false(td_destroy(p.world, TD_ROOT));
    assert_contains(kept_error(p.world), "TD_ROOT");
    assert_true(td_is_alive(p.world, TD_ROOT));
    assert_int_equal(td_entity_count(p.world), 0);
    play_stop(p);
}

TEST(a_set_writes_only_what_it_names_and_an_add_keeps_what_is_there) {
    play p = play_start(list_traits, NULL);
    td_entity e = td_spawn(p.world);
    TD_SET(p.world, e, Count, .small = 3);
    assert_int_equal(TD_GET(p.world, e, Count).value, 7);
    TD_SET(p.world, e, Count, .value = 0);
    TD_ADD(p.world, e, Count);
    Count count = TD_GET(p.world, e, Count);
    assert_true(count.value == 0 && count.small == 3);
    TD_REMOVE(p.world, e, Count);
    TD_ADD(p.world, e, Count);
    assert_int_equal(TD_GET(p.world, e, Count).value, 7);
    play_stop(p);
}

TEST(the_world_keeps_its_own_copy_of_strings_and_lists) {
    play p = play_start(list_traits, NULL);
    td_entity e = td_spawn(p.world);
    char text[] = "Ada";
    TD_SET(p.world, e, Named, .name = text, .words = TD_ITEMS(td_string, text, NULL));
    text[0] = 'X';
    Named named = TD_GET(p.world, e, Named);
    assert_string_equal(named.name, "Ada");
    assert_int_equal(named.words.count, 2);
    assert_string_equal(named.words.items[0], "Ada");
    assert_string_equal(named.words.items[1], "");
    play_stop(p);
}

TEST(a_write_past_a_limit_changes_no_field) {
    play p = play_start(list_traits, NULL);
    td_entity e = td_spawn(p.world);
    static char text[TD_MAX_TEXT + 2];
    memset(text, 'a', TD_MAX_TEXT);
    assert_true(TD_SET(p.world, e, Named, .name = text));
    text[TD_MAX_TEXT] = 'a';
    assert_false(TD_SET(p.world, e, Named, .name = text, .age = 1));
    assert_contains(kept_error(p.world), "named.name has text longer than 65535 bytes");
    assert_false(TD_SET(p.world, e, Named, .name = "b", .words = {4, {"a"}}));
    assert_contains(kept_error(p.world), "named.words has more than 3 items");
    Named named = TD_GET(p.world, e, Named);
    assert_true(strlen(named.name) == TD_MAX_TEXT && named.age == 0);
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stale_handle_is_never_taken_for_the_slots_next_entity),
        cmocka_unit_test(a_handle_that_was_never_given_out_is_safe),
        cmocka_unit_test(a_slot_whose_generations_run_out_is_not_used_again),
        cmocka_unit_test(the_root_stays),
        cmocka_unit_test(a_set_writes_only_what_it_names_and_an_add_keeps_what_is_there),
        cmocka_unit_test(the_world_keeps_its_own_copy_of_strings_and_lists),
        cmocka_unit_test(a_write_past_a_limit_changes_no_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
