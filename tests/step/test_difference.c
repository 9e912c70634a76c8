#include "busy.h"

static int64_t gust_step;
static int gusts;

// Depends on how often it has run, as a system with a static counter does.
static void gust(const td_step *step) {
    if (step->number == gust_step && gusts++ == 0) {
        TD_SET(step->world, td_find_place(step->world, "post1"), Drifter, .mood = "windy");
    }
}

TD_PLUGIN(gusts_plugin, b, .name = "gusts") {
    TD_SYSTEM(b, TD_MOTION, gust);
}

static void gusty(td_builder *b) {
    busy(b);
    TD_USE_PLUGIN(b, gusts_plugin);
}

TEST(stepping_twice_changes_nothing_in_a_sound_game) {
    uint64_t hashes[121];
    tape plain = {0}, checked = {0};
    play a = play_start(busy, TD_WORLD_DEF(.scene = "field", .recording = tape_sink(&plain)));
    play b = play_start(busy, TD_WORLD_DEF(.scene = "field", .recording = tape_sink(&checked)));
    play_script(a.world, 120, hashes);
    for (int i = 0; i < 120; i++) {
        td_difference difference;
        submit_script(b.world);
        assert_true(td_step_twice(b.world, &difference, NULL));
        assert_false(difference.found);
    }
    play_stop(a);
    play_stop(b);
    assert_int_equal(plain.size, checked.size);
    assert_memory_equal(plain.data, checked.data, plain.size);
    tape_free(&plain);
    tape_free(&checked);
}

static void assert_blames_the_gust(const td_difference *difference, td_world *world) {
    assert_int_equal(difference->step, 5);
    assert_string_equal(difference->system, "gusts.gust");
    assert_same(difference->entity, td_find_place(world, "post1"));
    assert_string_equal(difference->trait, "drifter");
    assert_string_equal(difference->field, "mood");
}

TEST(stepping_twice_names_the_step_system_entity_trait_and_field) {
    gust_step = 5;
    gusts = 0;
    play p = play_start(gusty, TD_WORLD_DEF(.scene = "field"));
    td_difference difference = {0};
    for (int i = 0; i < 10 && !difference.found; i++) {
        assert_true(td_step_twice(p.world, &difference, NULL));
    }
    assert_blames_the_gust(&difference, p.world);
    assert_string_equal(difference.message, "the runs part on step 5, in gusts.gust: drifter.mood of entity "
                                            "2 at 'post1' is \"windy\" in the first and \"\" in the second");
    assert_int_equal(td_world_step_number(p.world), 5);
    play_stop(p);
}

TEST(two_builds_are_compared_by_name_on_one_recording) {
    gust_step = 5;
    gusts = 0;
    uint64_t hashes[21];
    tape t = {0};
    play p = play_start(busy, TD_WORLD_DEF(.scene = "field", .recording = tape_sink(&t)));
    play_script(p.world, 20, hashes);
    td_game *later = td_game_create(TD_GAME_DEF(gusty), NULL);
    td_replay *a = td_replay_open(p.game, tape_bytes(&t), NULL);
    td_replay *b = td_replay_open(later, tape_bytes(&t), NULL);
    td_difference difference;
    assert_true(td_replay_compare(a, b, &difference, NULL));
    assert_blames_the_gust(&difference, td_replay_world(a));
    td_replay_close(a);
    td_replay_close(b);
    td_game_destroy(later);
    play_stop(p);
    tape_free(&t);
}

static const char *first_difference(void (*disturb)(td_world *)) {
    static td_difference difference;
    play a = play_start(busy, TD_WORLD_DEF(.scene = "field"));
    play b = play_start(busy, TD_WORLD_DEF(.scene = "field"));
    disturb(b.world);
    assert_true(td_step_together(a.world, b.world, &difference, NULL));
    play_stop(a);
    play_stop(b);
    return difference.message;
}

static void draw_a_number(td_world *world) {
    td_random_bits(world);
}

static void seat_a_player(td_world *world) {
    td_submit_join(world, 1, NULL, 0);
}

static void add_a_trait(td_world *world) {
    td_submit_edit(world, td_find_place(world, "post0"), TD_PROPS(td_velocity));
}

TEST(differences_outside_a_field_are_named_too) {
    assert_contains(first_difference(draw_a_number), "in start: the random streams differ");
    assert_contains(first_difference(seat_a_player),
                    "in commands: entity 3 is not spawned in the first and alive in the second");
    assert_contains(first_difference(add_a_trait),
                    "velocity of entity 1 at 'post0' is absent in the first and present in the second");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stepping_twice_changes_nothing_in_a_sound_game),
        cmocka_unit_test(stepping_twice_names_the_step_system_entity_trait_and_field),
        cmocka_unit_test(two_builds_are_compared_by_name_on_one_recording),
        cmocka_unit_test(differences_outside_a_field_are_named_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
